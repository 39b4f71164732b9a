//! A reader for each shape of text. Only `choice` calls them, and none calls another.

pub mod buffer;
pub mod compiler;
pub mod digits;
pub mod directives;
pub mod log;
pub mod mesa;
pub mod metadata;
pub mod named_values;
pub mod own;
pub mod pal;
pub mod phrases;
pub mod rows;
pub mod table;
