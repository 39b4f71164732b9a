//! A descriptor as text for programs and for people.

mod json;

pub use json::{Assumption, Keys, assumptions, json, write_json, write_missing_json};
