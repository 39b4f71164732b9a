//! What a descriptor amounts to: resources, occupancy, starting registers, findings and differences.
//!
//! Every function takes every layout. What rests on bits that the input did not give comes back as
//! unknown, never as zero.

mod allocation;
pub mod checks;
mod content;
mod diff;
mod excess;
mod figures;
mod kernel;
mod launch;
mod occupancy;
mod pressure;
mod programs;
mod resources;
mod review;
pub mod sample;
mod sizes;
mod starting;
mod unread;
mod verdicts;

use alloc::string::String;

pub use allocation::Pair;
pub use checks::{Example, Finding, Fix, Rule, Severity, check, missing_descriptor, rules};
pub use content::{Content, is_compared_by_facts};
pub use diff::{Change, FieldDiff, Side, diff};
pub use figures::figures;
pub use kernel::Kernel;
pub use launch::{Aspect, LaunchVerdict, PacketFault, launch_verdicts, packet_faults};
pub use occupancy::{
    Cut, LARGEST_WORKGROUP, Limit, Occupancy, OccupancyStep, SizeSource, occupancy,
    occupancy_needs_code,
};
pub use occupancy::{Limits, Model, NextWave, UnknownLds, waves_by_vgprs};
pub use pressure::{LaunchBound, VgprCap};
pub use resources::{Resources, resources};
pub use review::sync_metadata;
pub use review::{MetadataChange, Repeated, Review, cleared, review};
pub(crate) use starting::{KERNARG_POINTER, Place, places};
pub use starting::{RegisterKind, StartingRegister, starting_registers};
pub use unread::unread_code;
pub use verdicts::{Answer, Promise, Verdict, verdicts};

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[&str]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => alloc::format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
