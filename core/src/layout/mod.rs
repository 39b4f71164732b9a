//! The field tables. Decoding, editing, diffing, directives and the reference all walk them.

mod amd_kernel_code;
mod buffer;
mod compute;
mod field;
mod kernel_descriptor;
mod registers;
mod slot;

use alloc::vec::Vec;

pub(crate) use compute::{DENORMALS, ROUNDING};
pub(crate) use field::Reading;
pub use field::{Field, Role, Word};
pub(crate) use registers::{Stage, byte_address, dword_index, is_pseudo_key, register_with_key};
pub use slot::{PlacedWord, Slot};

use crate::target::Family;

/// How a descriptor's bytes are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Layout {
    /// The 64 bytes of code object v3 and later.
    KernelDescriptor,
    /// The 256-byte header of code object v2 and of Mesa's compute kernels.
    AmdKernelCode,
    /// A shader's registers: 8 bytes each, a key and then the value, both little-endian.
    Registers,
    /// The 16 bytes that describe a buffer to the memory instructions.
    BufferResource,
}

impl Layout {
    /// Every layout.
    pub const ALL: &'static [Layout] = &[
        Self::KernelDescriptor,
        Self::AmdKernelCode,
        Self::Registers,
        Self::BufferResource,
    ];

    /// The name in `--layout` and in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::KernelDescriptor => "kernel-descriptor",
            Self::AmdKernelCode => "amd-kernel-code",
            Self::Registers => "registers",
            Self::BufferResource => "buffer-resource",
        }
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::KernelDescriptor => "kernel descriptor",
            Self::AmdKernelCode => "amd_kernel_code_t",
            Self::Registers => "shader registers",
            Self::BufferResource => "buffer resource",
        }
    }

    /// The size in bytes, where it is fixed.
    pub fn size(self) -> Option<usize> {
        match self {
            Self::KernelDescriptor => Some(64),
            Self::AmdKernelCode => Some(256),
            Self::Registers => None,
            Self::BufferResource => Some(16),
        }
    }

    /// The code object versions that use the layout.
    pub fn code_object_versions(self) -> core::ops::Range<u8> {
        match self {
            Self::KernelDescriptor => 3..7,
            Self::AmdKernelCode => 2..3,
            Self::Registers | Self::BufferResource => 0..0,
        }
    }

    /// Every word the layout can hold, the most asked-about first.
    pub fn table(self) -> &'static [Word] {
        match self {
            Self::KernelDescriptor => kernel_descriptor::WORDS,
            Self::AmdKernelCode => amd_kernel_code::WORDS,
            Self::Registers => registers::WORDS,
            Self::BufferResource => buffer::WORDS,
        }
    }

    /// The words that `bytes` holds.
    pub(crate) fn place(self, bytes: &[u8], family: Family) -> Vec<PlacedWord> {
        match self {
            Self::Registers => registers::place(bytes, family),
            _ => self
                .table()
                .iter()
                .map(|word| PlacedWord::fixed(word, family))
                .collect(),
        }
    }
}
