//! Strips what chat, mail, logs, diffs, tests and string literals put around each line.
//!
//! Nothing here calls a reader. Where a wrapping may be part of the text, both forms are offered.

mod characters;
mod forms;
mod hunks;
mod line;
mod marks;
mod prefixes;
pub mod variants;

pub use characters::normalise;
pub use forms::{Form, PrefixCut};
pub use line::{Line, Lines};
pub use marks::strip;
