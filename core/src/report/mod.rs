//! What is said about a descriptor: its row in a list, what was assumed, and text for programs and for people.

mod assumption;
mod json;
mod markdown;
mod summary;

pub use assumption::{Assumption, Guess, assumptions, text_assumptions};
pub use json::{Keys, json, write_json, write_missing_json};
pub use markdown::markdown;
pub use summary::{COLUMNS, Column, Findings, Summary};
