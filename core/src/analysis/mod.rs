//! What a descriptor amounts to: resources, occupancy, starting registers, findings and differences.
//!
//! Every function takes every layout. What rests on bits that the input did not give comes back as
//! unknown, never as zero.

mod allocation;
mod budget;
mod buffer;
mod checks;
mod coverage;
mod diff;
mod figures;
mod file_diff;
mod generations;
mod kernel;
mod landmarks;
mod metadata;
mod occupancy;
mod review;
pub(crate) mod sample;
mod starting;
mod summary;
mod witnesses;

#[allow(deprecated)]
pub use crate::deprecated::describe_change;
pub use allocation::{Span, SpanKind, Strip, allocation};
pub use budget::{Budget, budget};
pub(crate) use checks::RULE_COUNT;
pub use checks::{Example, Finding, Fix, Rule, Severity, check, missing_descriptor, rules};
pub use coverage::{CodeTally, Coverage, coverage};
pub use diff::{Change, FieldDiff, Side, diff};
pub use file_diff::{FileDiff, diff_files};
pub use generations::{FieldReading, Generation, across_generations, slot_across_generations};
pub use landmarks::{Landmark, LandmarkKind, landmarks};
pub use metadata::{Agreement, MetadataRow, metadata_rows};
pub use occupancy::{Cut, Limit, Occupancy, OccupancyStep, SizeSource, occupancy};
pub(crate) use review::sync_metadata;
pub use review::{MetadataChange, Repeated, Review, cleared, review};
pub use starting::{RegisterKind, StartingRegister, starting_registers};
pub use summary::{Resources, Tile, TileKind, resources, summary};
pub use witnesses::{Testimony, witnesses};

pub(crate) use figures::figures;
pub(crate) use file_diff::{Content, size_of_change, take_pairs};
pub(crate) use occupancy::{Limits, NextWave};

use alloc::string::String;

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: &[&str]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => alloc::format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
