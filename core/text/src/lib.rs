//! Pasted text to descriptors, counts and launches.
//!
//! 1. `wrapping` takes quotes, fences and the marks of diffs and tests off the lines, and offers the text with and
//!    without each prefix that a log may have added.
//! 2. `parts` and `mentions` cut the lines into parts that each have one processor. `fit` assumes one where none is named.
//! 3. Each of the `readers` may offer a candidate with its evidence, and `choice` takes the strongest.
//!
//! Only `choice` calls a reader. What several readers need is in `dump`, `fields`, `counts` and `vocabulary`.
#![no_std]

extern crate alloc;

mod choice;
mod code_object_uri;
mod counts;
mod dump;
mod error;
mod evidence;
mod fields;
mod fit;
mod log;
mod mentions;
mod options;
mod parts;
mod paste;
mod program;
mod readers;
mod reading;
mod reassemble;
mod registers;
mod text_kind;
mod vocabulary;
mod wrapping;
mod yaml;

pub use code_object_uri::CodeObjectUri;
pub use error::{Error, ErrorKind};
pub use log::RuntimeLog;
pub use options::{ByteOrder, Options};
pub use paste::{Paste, read, read_log};
pub use readers::log::triton_launch;
pub use readers::own::json::descriptor as descriptor_in_json;
pub use reassemble::reassemble;
pub use vocabulary::register_choices;
