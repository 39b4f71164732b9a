//! Descriptors as text: directives, dumps, arrays and FileCheck lines. Each form can be pasted back.
#![no_std]

extern crate alloc;

mod directives;
mod dumps;
mod format;
mod header;
pub mod labels;
mod lines;

pub use directives::assembly;
pub use directives::round_trip;
pub use format::to_text;
pub use header::Header;
pub use kdscope_model::layout::Format;
pub use lines::{Assembly, AssemblyLine};
