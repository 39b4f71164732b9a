//! A descriptor as text for programs and for people.

mod json;
mod markdown;

pub use json::{Assumption, Keys, assumptions, json, write_json, write_missing_json};
pub use markdown::markdown;
