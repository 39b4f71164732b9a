//! Files to descriptors.
//!
//! [`read`] takes a file that is in memory. [`Scan`] takes one that is not: it does no I/O itself, but
//! names the ranges it needs, so the caller can fetch them in whatever way it has.
#![no_std]

extern crate alloc;

mod census;
mod code;
mod container;
mod context;
mod decompress;
mod elf;
mod item;
mod lister;
mod location;
mod machine_code;
mod magic;
mod msgpack;
mod notice;
mod object;
mod region;
mod scan;
mod storage;
mod task;

use alloc::vec::Vec;

pub use census::Census;
pub use context::Detail;
pub use item::{CodeObject, Elf, Item, Kernel, Note};
use kdscope_model::descriptor::Descriptor;
pub use lister::Lister;
pub use location::{Location, Member};
pub use magic::{is_container, is_thin_archive};
pub use notice::{Notice, NoticeKind};
pub use scan::{Scan, Step};
// Writing edits back needs these parts of the formats too.
pub use {
    decompress::{SKIPPABLE_MAGIC, bundle_hash, decompresses_to},
    elf::{extent, is_loaded},
    location::{Layer, Method},
    msgpack::Value as MessagePack,
    object::{NoteKind, note_at},
    region::little_endian,
    storage::{Cell, Storage},
};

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
