//! What is said about a descriptor: what was assumed, and text for programs and for people.
#![no_std]

extern crate alloc;

mod assumption;
mod comment;
mod file_name;
mod json;
mod markdown;
pub(crate) mod markup;
mod table;

pub use assumption::{Assumption, Guess, assumptions, text_assumptions};
pub use comment::comment;
pub use file_name::file_stem;
pub use json::{JsonLine, Keys, change_json, json};
pub use markdown::{markdown, markdown_overview};
pub use table::{Table, TableFormat};
