//! Counts without bytes: what compilers, drivers, profilers and people say of a kernel's registers and LDS.
//!
//! Each becomes a descriptor with no bit known, whose metadata holds the counts.

mod line;
pub mod metadata;
mod neighbours;
mod record;
pub mod units;

pub use line::{LabelledCount, LineCounts, amount, value};
pub use record::{KernelCounts, descriptor, were_skipped, without_kd};
