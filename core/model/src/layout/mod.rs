//! The field tables. Decoding, editing, diffing, directives and the reference all walk them.

mod amd_kernel_code;
mod buffer;
mod compute;
mod field;
mod format;
mod kernel_descriptor;
mod packet;
mod registers;
mod row;
mod setting;
mod signs;
mod slot;
mod tile;

use alloc::vec::Vec;

pub(crate) use compute::{DENORMALS, ROUNDING};
pub use field::Reading;
pub use field::{Field, Role, Word};
pub use format::Format;
pub use format::Syntax;
use once_cell::race::OnceBox;
pub(crate) use packet::{EXTENDED, STANDARD};
pub use registers::{Stage, byte_address, dword_index, is_known_register, register_with_key};
pub(crate) use row::LayoutRow;
pub use row::Subject;
pub use setting::Setting;
pub use signs::RawBytes;
pub(crate) use signs::Signs;
pub use slot::{PlacedWord, Slot};
pub use tile::{Tile, TileKind};
pub use tile::{Tiles, tile};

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
    /// The 64 bytes in a queue that launch a kernel.
    DispatchPacket,
}

impl Layout {
    /// Every layout.
    pub const ALL: &'static [Layout] = &[
        Self::KernelDescriptor,
        Self::AmdKernelCode,
        Self::Registers,
        Self::BufferResource,
        Self::DispatchPacket,
    ];

    /// What the layout is and can do.
    #[doc(hidden)]
    pub fn row(self) -> &'static LayoutRow {
        match self {
            Self::KernelDescriptor => &kernel_descriptor::ROW,
            Self::AmdKernelCode => &amd_kernel_code::ROW,
            Self::Registers => &registers::ROW,
            Self::BufferResource => &buffer::ROW,
            Self::DispatchPacket => &packet::ROW,
        }
    }

    /// The name in `--layout` and in JSON.
    pub fn id(self) -> &'static str {
        self.row().id
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        self.row().title
    }

    /// The size in bytes, where it is fixed.
    pub fn size(self) -> Option<usize> {
        self.row().size
    }

    /// The code object versions that use the layout.
    pub fn code_object_versions(self) -> core::ops::Range<u8> {
        self.row().code_object_versions.clone()
    }

    /// Every word the layout can hold, the most asked-about first.
    pub fn table(self) -> &'static [Word] {
        self.row().words
    }

    /// Whether it says how to run code, and so has resources, an occupancy and starting registers.
    pub fn describes_code(self) -> bool {
        matches!(self.row().subject, Subject::Kernel | Subject::Shader)
    }

    /// The bits of a fixed layout that hold a setting on the processors that have it.
    pub(crate) fn bits_of(self, setting: Setting) -> Option<core::ops::Range<usize>> {
        self.table().iter().find_map(|word| {
            let field = word.fields.iter().find(|it| it.setting == Some(setting))?;
            let first = word.at * 8 + field.low;
            Some(first..first + field.width)
        })
    }

    /// The fields of a fixed layout that hold a setting. The analyses ask for dozens of them for each kernel.
    pub(crate) fn settings(self, family: Family) -> &'static [(Setting, Slot)] {
        type ByFamily = [OnceBox<Vec<(Setting, Slot)>>; Family::ALL.len()];
        static SETTINGS: [ByFamily; Layout::ALL.len()] =
            [const { [const { OnceBox::new() }; Family::ALL.len()] }; Layout::ALL.len()];
        SETTINGS[self as usize][family as usize].get_or_init(|| {
            let words = self.table().iter();
            let slots = words.flat_map(|word| PlacedWord::fixed(word, family).named_slots());
            Vec::from_iter(slots.filter_map(|slot| Some((slot.field.setting?, slot)))).into()
        })
    }

    /// The words that `bytes` holds.
    #[doc(hidden)]
    pub fn place(self, bytes: &[u8], family: Family) -> Vec<PlacedWord> {
        if self.row().is_keyed() {
            return registers::place(bytes, family);
        }
        let words = self.words_in(bytes);
        words.map(|word| PlacedWord::fixed(word, family)).collect()
    }

    /// The words of a fixed layout that belong to the variant of these bytes.
    pub(crate) fn words_in(self, bytes: &[u8]) -> impl Iterator<Item = &'static Word> + use<> {
        let variant = (self.row().variant)(bytes);
        let words = self.table().iter();
        words.filter(move |word| word.variants.is_empty() || word.variants.contains(&variant))
    }
}
