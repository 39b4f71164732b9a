//! Exported lines, each with the fields that it is about.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Slot;

use super::header;

/// A descriptor as assembler source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

    pub(super) fn push(&mut self, text: &str, slots: &[Slot]) {
        self.lines.push(AssemblyLine {
            text: text.into(),
            fields: slots.iter().map(Slot::id).collect(),
        });
    }

    /// Starts with a comment that gives the layout, target and name, so that pasting the text restores them.
    pub(super) fn with_header(descriptor: &Descriptor, comment: &str) -> Self {
        let mut text = Self::default();
        text.push(&format!("{comment} {}", header::line(descriptor)), &[]);
        text
    }

    pub(super) fn comment_on(&mut self, descriptor: &Descriptor, slot: Slot, comment: &str) {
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
    pub(super) fn comment_on_partial_words(&mut self, descriptor: &Descriptor, comment: &str) {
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

pub fn is_in_partial_word(descriptor: &Descriptor, slot: &Slot) -> bool {
    let bytes = slot.word.bytes();
    descriptor.value(slot).is_some() && descriptor.read(bytes.start * 8..bytes.end * 8).is_none()
}
