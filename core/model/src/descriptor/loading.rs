//! What a code object shows about whether ROCm's loader will take a kernel.

use alloc::string::String;
use alloc::vec::Vec;

/// What stands between a kernel's file and a launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Loading {
    /// Whether the file is relocatable. That is normal in a build folder, and no fault.
    pub needs_linking: bool,
    /// Those of the whole file, then those of the kernel's own symbols.
    pub faults: Vec<LoadFault>,
}

/// A reason why the loader refuses a file, or does not find a kernel in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LoadFault {
    /// The header has this OS ABI, which is not HSA's.
    OsAbi(u8),
    /// The header's ABI version is 0, which leaves the code object's version to a note, and there is none.
    NoVersion,
    /// The file is linked, but has no `PT_LOAD` segment.
    NoSegments,
    /// The program header with this index has more bytes than its memory or the file holds.
    OversizedSegment(u16),
    /// The one with this index lies outside the span from the first segment to the last.
    UnorderedSegment(u16),
    /// The file needs symbols that it does not define.
    Undefined {
        /// The first of them.
        name: String,
        /// How many more there are.
        others: u32,
    },
    /// The descriptor's symbol is local.
    LocalSymbol,
    /// The descriptor's symbol is not of the type `STT_OBJECT`.
    UntypedSymbol,
    /// The kernel's code is exported under this other name, which has no `.kd` symbol.
    BareAlias(String),
}

impl LoadFault {
    /// The text in it that came from the file.
    pub fn name_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Undefined { name, .. } | Self::BareAlias(name) => Some(name),
            _ => None,
        }
    }
}
