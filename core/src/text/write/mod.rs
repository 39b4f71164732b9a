//! Descriptors as text.

mod assembly;
mod counts;
mod dumps;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub use assembly::{assembly, reassemble};
pub use counts::descriptor_from_counts;

use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::{Layout, Slot, byte_address, dword_index};

/// A descriptor as assembler source. It displays as its lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The text.
    pub lines: Vec<AssemblyLine>,
    /// Whether LLVM 22 and 23 make the same bytes of it, apart from a kernel descriptor's entry offset.
    pub exact: bool,
    /// The ids of the fields whose values no directive can give.
    pub lost: Vec<String>,
    /// Why the text is not exact, in a sentence.
    pub caveat: Option<String>,
}

/// One line of an [`Assembly`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyLine {
    /// Without a line end.
    pub text: String,
    /// The ids of the fields that it decides or is about.
    pub fields: Vec<String>,
}

impl Assembly {
    /// All lines, each with its line end.
    pub fn text(&self) -> String {
        self.lines
            .iter()
            .fold(String::new(), |text, line| text + &line.text + "\n")
    }

    fn push(&mut self, text: &str, slots: &[Slot]) {
        self.lines.push(AssemblyLine {
            text: text.into(),
            fields: slots.iter().map(Slot::id).collect(),
        });
    }

    /// Starts with what the digits or directives cannot say, so that pasting the text restores it.
    fn with_header(descriptor: &Descriptor, comment: &str) -> Self {
        let facts = &descriptor.facts;
        let mut header = format!(
            "{comment} kdscope: {} for {}",
            descriptor.layout().id(),
            descriptor.target
        );
        if let Some(lanes) = facts.wave_size {
            header += &format!(" wave{lanes}");
        }
        if !facts.name.is_empty() {
            header += &format!(" \"{}\"", escaped(&facts.name));
        }
        if facts.processor != ProcessorSource::Stated {
            header += " (assumed)";
        }
        let mut text = Self::default();
        text.push(&header, &[]);
        text
    }

    fn comment_on(&mut self, descriptor: &Descriptor, slot: Slot, comment: &str) {
        let value = match descriptor.value(&slot) {
            Some(value) if value > 0xffff => format!("{value:#x}"),
            Some(value) => format!("{value}"),
            None => "not zero".into(),
        };
        let meaning = descriptor.meaning(&slot);
        let mut text = format!("{comment} {} = {value}", slot.id());
        if !meaning.is_empty() && meaning != value {
            text += &format!(" ({meaning})");
        }
        self.push(&text, &[slot]);
    }

    /// Gives the known fields of the words that are only partly known.
    fn comment_on_partial_words(&mut self, descriptor: &Descriptor, comment: &str) {
        for slot in descriptor
            .unknown_mask()
            .map_or(Vec::new(), |_| descriptor.slots())
        {
            if is_in_partial_word(descriptor, &slot) {
                self.comment_on(descriptor, slot, comment);
            }
        }
    }
}

fn is_in_partial_word(descriptor: &Descriptor, slot: &Slot) -> bool {
    let bytes = slot.word.bytes();
    descriptor.value(slot).is_some() && descriptor.read(bytes.start * 8..bytes.end * 8).is_none()
}

/// A name in which nothing can end a string, a comment or a line, or mean something to HTML or Markdown.
fn escaped(name: &str) -> String {
    let mut text = String::new();
    for byte in name.bytes() {
        if byte.is_ascii_alphanumeric() || b"_.$ ".contains(&byte) {
            text.push(byte.into());
        } else {
            text += &format!("\\{}{}{}", byte >> 6, byte >> 3 & 7, byte & 7);
        }
    }
    text
}

/// The kernel's name and a suffix as an assembler symbol.
fn symbol(descriptor: &Descriptor, suffix: &str) -> String {
    let name = escaped(&descriptor.facts.name);
    match name.as_bytes() {
        [] => format!("kernel{suffix}"),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if !name.contains(['\\', ' ']) => name + suffix,
        _ => format!("\"{name}{suffix}\""),
    }
}

/// A way to write a descriptor as text. Each pastes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One string of digits.
    Hex,
    /// Rows as `llvm-objdump -s` prints them.
    ObjdumpRows,
    /// Those rows for an LLVM test, with the fields named in comments.
    FileCheck,
    /// An array of bytes.
    CArray,
    /// The text of [`assembly`].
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
        use Format::*;
        match descriptor.layout() {
            _ if descriptor.bytes().is_empty() || descriptor.is_counts_only() => &[],
            Layout::Registers => &[Hex, ObjdumpRows, FileCheck, CArray, PalMetadata, LongPairs],
            Layout::BufferResource => &[Hex, ObjdumpRows, FileCheck, CArray, Assembly],
            _ => &[Hex, ObjdumpRows, FileCheck, CArray, Assembly, Data],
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

/// The descriptor in a format, ending with a line end. An unknown digit is written `?`.
pub fn export(descriptor: &Descriptor, format: Format) -> String {
    let is_registers = descriptor.layout() == Layout::Registers;
    match format {
        Format::Hex => return descriptor.hex() + "\n",
        Format::ObjdumpRows => dumps::objdump_rows(descriptor),
        Format::FileCheck => dumps::file_check(descriptor),
        Format::CArray => dumps::c_array(descriptor),
        Format::Assembly => assembly(descriptor),
        Format::PalMetadata if is_registers => dumps::pal_metadata(descriptor, dword_index),
        Format::LongPairs if is_registers => dumps::data(descriptor, byte_address),
        Format::Data | Format::PalMetadata | Format::LongPairs => {
            dumps::data(descriptor, |key| key)
        }
    }
    .text()
}
