//! What is said about a descriptor: what was assumed, and text for programs and for people.

mod assumption;
mod file_name;
mod json;
mod markdown;
pub(crate) mod markup;
mod table;

pub use assumption::{Assumption, Guess, assumptions, text_assumptions};
pub use file_name::file_stem;
pub use json::{Keys, json, write_json, write_missing_json};
pub use markdown::{markdown, markdown_overview};
pub use table::{Table, TableFormat};
