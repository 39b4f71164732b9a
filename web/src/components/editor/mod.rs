//! The three editable views of the bytes, and the marks that tie them together.

mod bytes;
mod field_row;
mod generations;
mod marks;
mod steady;
mod strip;
mod words;

pub use bytes::Bytes;
pub use field_row::wrappable;
pub use marks::{Bits, Marks, data_bits, field_bits, reveal_field, use_marks};
pub use steady::Steady;
pub use words::Words;
