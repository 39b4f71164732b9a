//! What the Code view shows of a listing, and what `show` and reports say of it.

mod change;
mod live;
mod needs;
mod rows;
mod search;
mod why;
mod words;

pub use change::{change_figures, change_sentences};
pub use live::{LiveGroup, Trace, live_groups};
pub use needs::{Need, needs};
pub use rows::{CodeRow, code_rows};
pub use search::search;
pub use why::{Why, why};
pub use words::{
    listing_text, loop_summary, part_figures, part_title, remark, source_line, source_place,
};
