//! What the page and the CLI show of a descriptor and of a table, as data that they only draw.
#![no_std]

extern crate alloc;

mod allocation;
mod budget;
mod code;
mod coverage;
mod crash;
mod fitting;
mod generations;
mod labels;
mod landmarks;
mod launch;
mod metadata;
mod moved;
mod overview;
mod resource_use;
pub mod teach;
mod tiles;
mod titles;
mod verdicts;

pub use allocation::{Span, SpanKind, Strip, allocation};
pub use budget::{Budget, budget};
pub use code::*;
pub use coverage::{CodeTally, Coverage, coverage, shortened_note};
pub use crash::{Account, Claim, ClaimKind, account};
pub use fitting::{fitted, fitted_names};
pub use generations::{FieldReading, Generation, across_generations, slot_across_generations};
pub use kdscope_model::layout::{Tile, TileKind};
pub use labels::{Label, Labels, path_label};
pub use landmarks::{Landmark, LandmarkKind, landmarks_in};
pub use launch::{
    LAUNCH_COLUMNS, LAUNCH_TITLE, device_scratch, launch_cells, launch_outcome, launch_rows,
};
pub use metadata::{Agreement, MetadataRow, metadata_rows};
pub use moved::{moved, moved_figures, moving_columns};
pub use overview::{Bar, Count, Overview};
pub use resource_use::{ResourceUse, resource_use};
pub use tiles::tiles;
pub use titles::{Titles, titles};
pub use verdicts::{
    VERDICT_COLUMNS, VERDICTS_TITLE, VerdictTally, verdict_cells, verdict_outcome, verdict_rows,
};
