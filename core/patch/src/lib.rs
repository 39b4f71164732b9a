//! Edits back into files.
//!
//! [`WriteBack`] works out a patched copy of a file as a list of [`Piece`]s. Like a scan, it does no I/O.
#![no_std]

extern crate alloc;

mod cells;
mod edit;
mod editor;
mod elf;
mod error;
mod msgpack;
mod notes;
mod pieces;
mod repack;
mod write_back;
mod yaml;

pub use edit::{Edit, KernelRef};
pub use error::{Fallback, WriteError};
pub use pieces::Piece;
pub use repack::Attempt;
pub use write_back::WriteBack;
