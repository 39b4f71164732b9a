//! What a scan finds.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, Range};

use super::code::MachineCode;
use super::region::Chunk;
use super::stored::Stored;
use super::unpack::Layer;
use super::write::Storage;
use crate::analysis::Repeated;
use crate::descriptor::{Descriptor, ProcessorSource, printable};
use crate::target::{ElfFlags, Target};

/// One result of a scan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant)]
pub enum Item {
    /// A code object, which may have no kernels.
    Object(CodeObject),
    /// Something that gave no descriptors, and why.
    Notice(Notice),
}

/// Where a code object is: enough to read it again without the containers around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Location {
    /// The containers around it, outermost first: `.hip_fatbin › bundle 2 › hipv4-…-gfx90a`. Empty for a bare one.
    pub place: String,
    /// Its bytes in the file or, if it is compressed, in the decompressed data.
    pub range: Range<u64>,
    pub(super) layers: Vec<Layer>,
    /// The path of the member of a zip archive that holds it, if one does.
    pub(super) member: String,
}

impl Location {
    /// The file that holds it, given the input's name: that, or a member of it such as `a.whl/a/liba.so`.
    pub fn file(&self, input: &str) -> String {
        match self.member.is_empty() {
            true => input.into(),
            false => [input, &self.member].join("/"),
        }
    }

    /// Whether it lies in compressed data, so that edits need a compressor to go back into the file.
    pub fn is_compressed(&self) -> bool {
        !self.layers.is_empty()
    }

    /// Where it starts, layer by layer. No two code objects of a file share these.
    pub(super) fn starts(&self) -> Vec<u64> {
        let layers = self.layers.iter().map(|layer| layer.stored.start);
        layers.chain([self.range.start]).collect()
    }

    /// Where in the file its compressed data starts, and its location if that data, unpacked, were a file.
    ///
    /// With [`CodeObject::take_unpacked`] kept, this lets it be read again without decompressing.
    pub fn in_unpacked(&self) -> Option<(u64, Self)> {
        let [layer] = &self.layers[..] else {
            return None;
        };
        let within = Self {
            layers: Vec::new(),
            ..self.clone()
        };
        Some((layer.stored.start, within))
    }
}

/// One AMDGPU ELF file, or a file of raw descriptors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CodeObject {
    /// Where it came from.
    pub location: Location,
    /// What it was built for.
    pub target: Target,
    /// How sure the target is.
    pub processor: ProcessorSource,
    /// Its header and notes; `None` for raw descriptors.
    pub elf: Option<Elf>,
    /// Kernels in the order of their bytes, then shaders.
    pub kernels: Vec<Kernel>,
    /// Kernels that the metadata lists but the symbols lack, without `.kd`.
    ///
    /// With [`Detail::Names`](super::Detail::Names) they are looked for only if the two differ in number.
    pub missing: Vec<String>,
    /// Its own bytes, with [`Detail::Bytes`](super::Detail::Bytes) only.
    pub bytes: Vec<u8>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) unpacked: Option<Arc<Chunk>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) code: MachineCode,
}

impl CodeObject {
    /// Gives up all the decompressed data that it is part of, which it has with [`Scan::with_unpacked`](super::Scan::with_unpacked) only.
    pub fn take_unpacked(&mut self) -> Option<impl Deref<Target = [u8]> + use<>> {
        self.unpacked.take().map(Unpacked)
    }
}

struct Unpacked(Arc<Chunk>);

impl Deref for Unpacked {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

/// What a code object says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Elf {
    /// `e_flags`, with the code object version.
    pub flags: ElfFlags,
    /// `EI_OSABI`.
    pub os_abi: u8,
    /// `EI_ABIVERSION`.
    pub abi_version: u8,
    /// Whether it has yet to be linked.
    pub relocatable: bool,
    /// The compiler, from `.comment`. Needs [`Detail::Full`](super::Detail::Full).
    pub producer: Option<String>,
    /// Its notes. Needs [`Detail::Full`](super::Detail::Full).
    pub notes: Vec<Note>,
}

impl Elf {
    pub(super) const HSA: u8 = 64;
    pub(super) const PAL: u8 = 65;
    pub(super) const MESA: u8 = 66;

    /// The producer for a heading, without the address of its source: `AMD clang 19.0.0git`.
    pub fn compiler(&self) -> Option<String> {
        let name = self.producer.as_ref()?.split(" (").next()?;
        Some(printable(name).replace(" version", ""))
    }

    /// The runtime that the OS ABI stands for.
    pub fn os_name(&self) -> &'static str {
        match self.os_abi {
            0 => "none",
            Self::HSA => "HSA",
            Self::PAL => "PAL",
            Self::MESA => "Mesa",
            _ => "unknown",
        }
    }
}

/// One ELF note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Note {
    /// `AMD`, `AMDGPU` or another vendor's name.
    pub owner: String,
    /// The type number.
    pub kind: u32,
    /// The size of its contents in bytes.
    pub size: u32,
    /// What kind of note it is, in words.
    pub title: String,
    /// What it says, in a line; may be empty.
    pub summary: String,
}

/// A kernel or shader of a code object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Kernel {
    /// Its bytes and what is known about them.
    pub descriptor: Descriptor,
    pub(super) storage: Storage,
    /// Where its metadata repeats the descriptor.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) repeats: Vec<(Repeated, Stored)>,
    /// Where in the code object's code it starts, if that was kept.
    pub(super) entry: Option<usize>,
}

impl Kernel {
    /// Where its bytes start within the code object, if they are stored in one piece.
    pub fn offset(&self) -> Option<u64> {
        match self.storage {
            Storage::Whole(offset) => Some(offset),
            Storage::Scattered(_) => None,
        }
    }
}

/// Why part of a file gave no descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum NoticeKind {
    /// It is sound but holds none, as with bitcode.
    NoDescriptors,
    /// It is damaged or past a limit, so descriptors may have been lost.
    Unreadable,
    /// Its descriptors were read, but their metadata was not.
    Metadata,
    /// Its descriptors were read, but their code was not.
    Code,
}

/// Part of a file that gave no descriptors. It displays as one printable line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Notice {
    /// Whether anything is wrong.
    pub kind: NoticeKind,
    /// The containers around it, as in [`Location::place`].
    pub place: String,
    /// Where in the file, or in the decompressed data.
    pub offset: u64,
    /// Whether `offset` counts in decompressed data.
    pub compressed: bool,
    /// The cause, and what to do about it.
    pub message: String,
    /// As in [`Location`].
    pub(super) member: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.place.is_empty() {
            write!(f, "{}: ", printable(&self.place))?;
        }
        f.write_str(&printable(&self.message))?;
        match (self.kind, self.compressed) {
            (NoticeKind::NoDescriptors, _) => Ok(()),
            (_, false) => write!(f, " (at offset {:#x})", self.offset),
            (_, true) => write!(f, " (at offset {:#x} after decompression)", self.offset),
        }
    }
}
