//! What a scan finds.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use kdscope_model::analysis::Repeated;
use kdscope_model::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_model::target::{ElfFlags, Target};

use super::location::Location;
use super::machine_code::MachineCode;
use super::notice::{Notice, NoticeKind};
use super::region::Chunk;
use super::storage::Storage;

/// One result of a scan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant)]
pub enum Item {
    /// A code object, which may have no kernels.
    Object(CodeObject),
    /// Something that gave no descriptors, and why.
    Notice(Notice),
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
    /// All but the kernels and their code.
    #[doc(hidden)]
    pub fn header(&self) -> Self {
        Self {
            location: self.location.clone(),
            elf: self.elf.clone(),
            kernels: Vec::new(),
            missing: self.missing.clone(),
            bytes: Vec::new(),
            unpacked: None,
            code: MachineCode::default(),
            ..*self
        }
    }

    /// Gives up all the decompressed data that it is part of, which it has with [`Scan::with_unpacked`](super::Scan::with_unpacked) only.
    pub fn take_unpacked(&mut self) -> Option<impl Deref<Target = [u8]> + use<>> {
        self.unpacked.take().map(Unpacked)
    }

    /// The same data to edit. It is copied only if another code object still shares it.
    #[doc(hidden)]
    pub fn into_unpacked(self) -> Option<Vec<u8>> {
        Some(Arc::unwrap_or_clone(self.unpacked?).bytes)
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
    /// Where those bytes are.
    #[doc(hidden)]
    pub storage: Storage,
    /// The offset in the code object of each value of its metadata that repeats the descriptor.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[doc(hidden)]
    pub metadata_offsets: Vec<(Repeated, u64)>,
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

impl Notice {
    #[doc(hidden)]
    pub fn of_object(kind: NoticeKind, object: &CodeObject, message: String) -> Self {
        Self {
            place: object.location.place.clone(),
            ..Self::of_file(kind, message)
        }
    }
}
