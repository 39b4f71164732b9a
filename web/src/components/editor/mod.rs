//! The three editable views of the bytes, and the marks that tie them together.

mod bytes;
mod field_row;
mod generations;
mod marks;
mod strip;
mod words;

pub use bytes::Bytes;
pub use marks::{Bits, Marks, data_bits, field_bits, reveal_field, use_marks};
pub use words::Words;
