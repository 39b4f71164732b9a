//! The forms of text that a layout is exported in.

use crate::descriptor::Descriptor;

/// A way to write a descriptor as text. Each pastes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One string of digits.
    Hex,
    /// Rows as `llvm-objdump -s` prints them.
    ObjdumpRows,
    /// Those rows for an LLVM test, with the fields named in comments.
    FileCheck,
    /// An array of bytes.
    CArray,
    /// The layout's own directives, or else data directives.
    Assembly,
    /// `.long` and its kin, which can give every bit.
    Data,
    /// A shader's registers by dword index, as PAL's metadata has them.
    PalMetadata,
    /// A shader's registers by byte address, as Mesa's `.AMDGPU.config` has them.
    LongPairs,
}

impl Format {
    /// The formats that suit a descriptor.
    pub fn for_descriptor(descriptor: &Descriptor) -> &'static [Format] {
        match descriptor.contents().has_bits() && !descriptor.bytes().is_empty() {
            true => descriptor.layout().row().formats,
            false => &[],
        }
    }

    /// The name in a menu.
    pub fn title(self) -> &'static str {
        match self {
            Self::Hex => "Hex",
            Self::ObjdumpRows => "llvm-objdump -s rows",
            Self::FileCheck => "FileCheck lines",
            Self::CArray => "C array",
            Self::Assembly => "Assembly",
            Self::Data => "Exact data directives",
            Self::PalMetadata => "PAL metadata lines",
            Self::LongPairs => ".long pairs",
        }
    }
}

/// The directives that an assembler has for a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// An `.amdhsa_kernel` block.
    Amdhsa,
    /// An `.amd_kernel_code_t` block.
    KernelCode,
    /// PAL's metadata or Mesa's section, whichever the keys belong to.
    RegisterList,
    /// Only `.long` and its kin.
    Data,
}
