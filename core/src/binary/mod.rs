//! Files to descriptors, and edits back into files.
//!
//! [`read`] takes a file that is in memory. [`Scan`] takes one that is not: it does no I/O itself, but
//! names the ranges it needs, so the caller can fetch them in whatever way it has.

mod census;
mod code;
mod container;
mod item;
mod magic;
mod msgpack;
mod object;
mod region;
mod repack;
mod scan;
mod stored;
mod task;
mod unpack;
mod write;
mod write_back;

use alloc::vec::Vec;

#[allow(deprecated)]
pub use crate::deprecated::pieces;
pub use census::Census;
pub use item::{CodeObject, Elf, Item, Kernel, Location, Note, Notice, NoticeKind};
pub use magic::{SNIFF_BYTES, is_binary, is_container};
pub use repack::Attempt;
pub use scan::{Detail, Scan, Step};
pub(crate) use write::compose;
pub use write::{Patch, Piece, WayOut, WriteError};
pub use write_back::{Edit, KernelRef, WriteBack};

use crate::descriptor::Descriptor;

/// Everything that a file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    /// The code objects, in the order of their containers' entries.
    pub objects: Vec<CodeObject>,
    /// What could not be read. Never empty when there is no descriptor.
    pub notices: Vec<Notice>,
}

impl Contents {
    /// The descriptors of every code object.
    pub fn descriptors(&self) -> impl Iterator<Item = &Descriptor> {
        let kernels = self.objects.iter().flat_map(|object| &object.kernels);
        kernels.map(|kernel| &kernel.descriptor)
    }
}

/// Reads a whole file, metadata and code included. This never fails: what is wrong becomes a notice.
pub fn read(file: &[u8]) -> Contents {
    let mut contents = Contents::default();
    for item in Scan::new(file.len() as u64, Detail::Full)
        .with_code()
        .over(file)
    {
        match item {
            Item::Object(mut object) => {
                object.read_code(0..object.kernels.len());
                contents.objects.push(object);
            }
            Item::Notice(notice) => contents.notices.push(notice),
        }
    }
    contents
}
