//! What is said about a descriptor: its row in a list, what was assumed, and text for programs and for people.

mod assumption;
mod file_name;
mod json;
mod markdown;
pub(crate) mod markup;
mod summary;

pub use assumption::{Assumption, Guess, assumptions, text_assumptions};
pub use file_name::file_stem;
pub use json::{Keys, json, write_json, write_missing_json};
pub use markdown::{markdown, markdown_overview};
pub use summary::{COLUMNS, Column, Findings, Summary};
