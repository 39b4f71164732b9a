//! All that differs between layouts. Each layout's file fills in one [`LayoutRow`], and other code asks the row.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Field, Format, PlacedWord, Signs, Slot, Syntax, Tiles, Word};
use crate::analysis::Rule;
use crate::descriptor::Descriptor;
use crate::target::{Family, Processor};

/// What a layout's bytes describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A kernel that a dispatch packet launches. The bytes hold all that it needs.
    Kernel,
    /// A shader stage that a driver launches. The driver supplies what the bytes leave out.
    Shader,
    /// One launch of a kernel. Its words have everyday names, so a text that has them is not taken for it.
    Launch,
    /// Anything else, such as a region of memory. It has no resources, and its row brings its tiles and rules.
    Data,
}

/// One layout.
pub struct LayoutRow {
    /// The name in `--layout` and in JSON.
    pub id: &'static str,
    /// The name in a sentence.
    pub title: &'static str,
    /// What headers and tools call it.
    pub other_names: &'static [&'static str],
    /// What it is, for the reference.
    pub about: &'static str,
    pub subject: Subject,
    /// Its number in links, which never changes and is never used again.
    pub link_number: u8,
    /// The size in bytes. Without one it is a list of keys and values.
    pub size: Option<usize>,
    pub code_object_versions: Range<u8>,
    /// The bytes of an entry offset that the linker fills in. Comparisons ignore them. Empty if there is none.
    pub moving_bytes: Range<usize>,
    /// The id by which a comparison matches a field: the kernel descriptor's, if that has the field too.
    pub common_id: fn(&Slot) -> String,
    /// Every word that it can hold, the most asked-about first.
    pub words: &'static [Word],
    /// Which of its [variants](Word::variants) some bytes are, if the first of them decide what the others mean.
    pub variant: fn(&[u8]) -> &'static str,
    /// Whether an HSA runtime launches it, given the code object version. Otherwise a graphics driver does.
    pub is_for_hsa: fn(Option<u8>) -> bool,
    /// Whether a field that HSA fills in at dispatch is the compiler's to write outside HSA.
    pub compiler_writes: fn(&Field) -> bool,
    /// The cards above it.
    pub tiles: Tiles,
    /// The checks that judge it.
    pub rules: &'static [Rule],
    /// Why a word's value makes no sense on the descriptor's processor, to compare generations by.
    pub word_problems: fn(&Descriptor, &PlacedWord) -> Vec<String>,
    /// How to tell it from other bytes.
    pub signs: Signs,
    /// The formats that it is exported in.
    pub formats: &'static [Format],
    /// How [`Format::Assembly`] writes it.
    pub syntax: Syntax,
    /// The lines in front of its data directives. `NAME` stands for its `.kd` symbol.
    pub data_header: &'static [&'static str],
    /// The families to show it on, the best known first.
    pub best_known_on: &'static [Family],
    /// Realistic bytes that hold this word.
    pub example: fn(&Processor, &Word) -> Vec<u8>,
}

impl LayoutRow {
    /// Whether each word comes after a key, rather than at a fixed offset.
    pub fn is_keyed(&self) -> bool {
        self.size.is_none()
    }
}

/// `size` zero bytes, with these 32-bit values at these offsets.
pub(super) fn bytes_with(size: usize, values: &[(usize, u32)]) -> Vec<u8> {
    let mut bytes = alloc::vec![0; size];
    for &(offset, value) in values {
        bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    }
    bytes
}
