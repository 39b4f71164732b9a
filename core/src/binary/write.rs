//! Edits as replacements of ranges, so that a file is never copied through memory.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::region::little_endian;
use super::{CodeObject, Location};
use crate::analysis::Repeated;

/// Where a descriptor's bytes are within its code object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Storage {
    Whole(u64),
    /// A cell for each 32-bit word.
    Scattered(Vec<Cell>),
}

/// One stored integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cell {
    pub offset: u64,
    pub size: u8,
    /// The bits that a value may use.
    pub bits: u8,
    pub big_endian: bool,
}

impl Cell {
    pub fn little_endian(offset: u64, size: u8) -> Self {
        Self {
            offset,
            size,
            bits: size * 8,
            big_endian: false,
        }
    }

    pub fn most(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn patch(self, value: u64) -> Result<Patch, WriteError> {
        let most = self.most();
        if value > most {
            return Err(WriteError::WouldGrow { value, most });
        }
        let mut bytes: Vec<u8> = value
            .to_le_bytes()
            .into_iter()
            .take(self.size.into())
            .collect();
        if self.big_endian {
            bytes.reverse();
        }
        Ok(Patch {
            offset: self.offset,
            bytes,
        })
    }
}

/// Bytes that replace as many others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Patch {
    /// Where they go.
    pub offset: u64,
    /// The new bytes.
    pub bytes: Vec<u8>,
}

/// Why edits cannot be written back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The code object is compressed twice over, or there is no compressor.
    #[error(
        "this code object is stored compressed, and cannot be compressed again here; save the patched code object instead"
    )]
    Compressed,
    /// The patched data compresses to more than the original did.
    #[error(
        "the patched bundle does not fit: it compresses to {needed} bytes, and the file has room for {room}; save the patched code object instead"
    )]
    #[non_exhaustive]
    NoRoom {
        /// The least that it came to, with the header of its padding.
        needed: u64,
        /// What the original takes.
        room: u64,
    },
    /// What the compressor made does not decompress to what it was given.
    #[error(
        "the repacked bundle does not read back as it was written, which is a fault in kdscope; save the patched code object instead"
    )]
    Unverified,
    /// A value needs more bytes than the metadata note has for it.
    #[error(
        "the {what} of {value} does not fit in place: the metadata of {kernel} has room for at most {most}, and a longer number would move the rest of the file; rebuild the kernel, or leave the metadata as it is"
    )]
    #[non_exhaustive]
    MetadataWouldGrow {
        /// The kernel and its target.
        kernel: String,
        /// Which value.
        what: Repeated,
        /// The new value.
        value: u64,
        /// The largest that fits.
        most: u64,
    },
    /// The metadata note does not have a value as a plain number.
    #[error(
        "the metadata has the {0} in a form that cannot be changed in place; rebuild the kernel, or leave the metadata as it is"
    )]
    MetadataNotPlain(Repeated),
    /// A register's value needs a longer MessagePack integer than the note has there.
    #[error(
        "{value:#x} does not fit: the PAL note stores this register as a MessagePack integer of at most {most:#x}, and a longer one would move the rest of the file; export the registers as PAL metadata and reassemble"
    )]
    #[non_exhaustive]
    WouldGrow {
        /// The new value.
        value: u64,
        /// The largest that fits.
        most: u64,
    },
    /// The edit is for a kernel that is not there, or has another size.
    #[error("the edited bytes do not match a kernel of this code object")]
    Mismatch,
    /// The file no longer holds the kernel as it was read.
    #[error("the file changed on disk after it was read; open it again")]
    Changed,
}

/// How edits that were refused can still be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WayOut {
    /// As the code object alone.
    CodeObject,
    /// Without keeping the metadata in step.
    LeaveMetadata,
}

impl WriteError {
    /// What its message ends by advising, if that is another way to save.
    pub fn way_out(&self) -> Option<WayOut> {
        match self {
            Self::Compressed | Self::NoRoom { .. } | Self::Unverified => Some(WayOut::CodeObject),
            Self::MetadataWouldGrow { .. } | Self::MetadataNotPlain(_) => {
                Some(WayOut::LeaveMetadata)
            }
            _ => None,
        }
    }
}

impl CodeObject {
    /// The changes to this code object, given the index and new bytes of each edited kernel.
    ///
    /// Offsets count from the code object's start. Where shaders share a register, the bits that each changed are merged.
    pub(crate) fn changes<'a>(
        &self,
        edits: impl IntoIterator<Item = (usize, &'a [u8])>,
    ) -> Result<Vec<Patch>, WriteError> {
        let mut changes = Vec::new();
        for (index, new) in edits {
            let kernel = self.kernels.get(index).ok_or(WriteError::Mismatch)?;
            let old = kernel.descriptor.bytes();
            if old.len() != new.len() {
                return Err(WriteError::Mismatch);
            }
            let (cells, unit) = match &kernel.storage {
                Storage::Whole(start) => (
                    (*start..)
                        .take(old.len())
                        .map(|at| Cell::little_endian(at, 1))
                        .collect(),
                    1,
                ),
                Storage::Scattered(cells) => (cells.clone(), 4),
            };
            for (cell, (old, new)) in cells
                .into_iter()
                .zip(old.chunks(unit).zip(new.chunks(unit)))
            {
                let (old, new) = (little_endian(old), little_endian(new));
                if old != new {
                    changes.push((cell, old, old ^ new));
                }
            }
        }
        let merge = |changes: &[(Cell, u64, u64)]| {
            let (cell, old, _) = changes[0];
            cell.patch(old ^ changes.iter().fold(0, |all, (.., flipped)| all | flipped))
        };
        changes.sort_unstable();
        changes.chunk_by(|a, b| a.0 == b.0).map(merge).collect()
    }

    /// A copy of [`Self::bytes`] with the changes made.
    pub(crate) fn copy_with(&self, patches: &[Patch]) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        apply(patches, &mut bytes);
        bytes
    }
}

pub(super) fn apply(patches: &[Patch], bytes: &mut [u8]) {
    for patch in patches {
        let old = bytes.iter_mut().skip(patch.offset as usize);
        old.zip(&patch.bytes).for_each(|(old, new)| *old = *new);
    }
}

impl Location {
    /// Turns changes to the code object into changes to the file.
    pub(crate) fn relative_to_file(
        &self,
        mut patches: Vec<Patch>,
    ) -> Result<Vec<Patch>, WriteError> {
        if self.is_compressed() && !patches.is_empty() {
            return Err(WriteError::Compressed);
        }
        patches
            .iter_mut()
            .for_each(|patch| patch.offset += self.range.start);
        Ok(patches)
    }
}

/// Part of a patched copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// This range of the original.
    Keep(Range<u64>),
    /// These bytes.
    New(Vec<u8>),
}

/// The pieces that make up `range` of the original with the patches applied. Patches outside it are left out.
pub(crate) fn compose(range: Range<u64>, mut patches: Vec<Patch>) -> Vec<Piece> {
    patches.sort_unstable();
    let mut pieces = Vec::new();
    let mut at = range.start;
    for Patch { offset, bytes } in patches {
        let end = offset + bytes.len() as u64;
        if offset < at || end > range.end {
            continue;
        }
        match pieces.last_mut() {
            Some(Piece::New(last)) if offset == at => last.extend(bytes),
            _ => pieces.extend([Piece::Keep(at..offset), Piece::New(bytes)]),
        }
        at = end;
    }
    pieces.push(Piece::Keep(at..range.end));
    pieces
}
