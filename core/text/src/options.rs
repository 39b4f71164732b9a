//! What the caller can settle about a text.

use alloc::string::String;

use kdscope_model::layout::Layout;
use kdscope_model::listing::CodeDetail;
use kdscope_model::target::Target;

/// What the user has settled. Each setting wins over what the text says or suggests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Options {
    /// The processor to read for.
    pub target: Option<Target>,
    /// The layout of bytes and loose words.
    pub layout: Option<Layout>,
    /// How to read a dump's groups of digits.
    pub byte_order: Option<ByteOrder>,
    /// 10 or 16: how to read a register's value that has no `0x` and no letters.
    pub radix: Option<u32>,
    /// Which of [`register_choices`](super::register_choices) a bare number is.
    pub register: Option<String>,
    /// How much to work out about the instructions of assembly.
    #[doc(hidden)]
    pub code_detail: CodeDetail,
}

impl Options {
    pub(super) fn chosen_radix(&self) -> Option<u32> {
        self.radix.map(|radix| if radix == 16 { 16 } else { 10 })
    }
}

/// What a group of digits such as `8400af00` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ByteOrder {
    /// Bytes as they lie in memory: 0x84 comes first.
    Memory,
    /// A little-endian number: 0x84 comes last.
    Value,
}

impl ByteOrder {
    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Memory => "memory order",
            Self::Value => "little-endian values",
        }
    }

    /// The alternative.
    pub fn other(self) -> Self {
        match self {
            Self::Memory => Self::Value,
            Self::Value => Self::Memory,
        }
    }
}
