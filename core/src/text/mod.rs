//! Pasted text to descriptors, and descriptors to directives and dumps.
//!
//! `wrapping` strips what surrounds each line, and `variants` and `naming` cut the lines into parts that each have one
//! processor. Each reader may offer a candidate for a part, with its evidence, and `choice` takes the strongest.
//!
//! ```
//! use kdscope_core::text;
//!
//! let paste = text::read("gfx942 rsrc1=0x00af0084", &text::Options::default()).unwrap();
//! let descriptor = &paste.descriptors[0];
//! assert_eq!(descriptor.get("compute_pgm_rsrc1.granulated_workitem_vgpr_count"), Some(4));
//! assert_eq!(descriptor.get("kernarg_size"), None);
//! ```

mod buffer;
mod choice;
mod counts;
mod dump;
mod error;
mod fields;
mod fit;
mod hunks;
mod log;
mod names;
mod naming;
mod outline;
mod own;
mod pal;
mod reader;
mod reading;
mod registers;
mod scan;
mod seems;
mod source;
mod variants;
mod wrapping;
mod write;

use alloc::string::String;
use alloc::vec::Vec;

pub use error::{Error, ErrorKind};
pub use log::{RuntimeError, RuntimeLog};
pub use names::register_choices;
pub(crate) use own::descriptor_in_json;
pub use reader::read;
pub(crate) use source::amdhsa::directive_default;
pub use write::{
    Assembly, AssemblyLine, Format, assembly, descriptor_from_counts, export, reassemble,
};

use crate::descriptor::Descriptor;
use crate::layout::Layout;
use crate::target::Target;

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
    /// Which of [`register_choices`] a bare number is.
    pub register: Option<String>,
}

impl Options {
    fn chosen_radix(&self) -> Option<u32> {
        self.radix.map(|radix| if radix == 16 { 16 } else { 10 })
    }
}

/// What a group of digits such as `8400af00` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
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

/// What a text holds: descriptors, a runtime log, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Paste {
    /// In the order of the text. Empty only beside a log. Some may be [counts without bytes](Descriptor::is_counts_only).
    pub descriptors: Vec<Descriptor>,
    /// What the text was taken for, such as "llvm-objdump -s rows".
    pub recognised: String,
    /// How the digits were read, if the text is a dump.
    pub byte_order: Option<ByteOrder>,
    /// Whether the text could equally be in the other order.
    pub byte_order_guessed: bool,
    /// 10 or 16, where a register's value could have been in either.
    pub guessed_radix: Option<u32>,
    /// What was skipped or assumed, a sentence each.
    pub notes: Vec<String>,
    /// The launch that a runtime reported.
    pub log: Option<RuntimeLog>,
}
