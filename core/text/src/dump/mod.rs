//! Dumped bytes, for every reader that finds some: their rows, their order, and the descriptors in them.

mod decode;
pub mod gdb;
mod rows;
mod run;
mod section;

pub use decode::decode;
pub use rows::{has_text_column, hex_rows};
pub use run::{ByteRun, DumpStyle, check_typo, too_wide};
