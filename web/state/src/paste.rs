//! Text on its way to becoming descriptors.

use std::rc::Rc;

use kdscope_link as link;
use kdscope_model::descriptor::Launch;
use kdscope_model::target::Target;
pub use kdscope_protocol::LONG_TEXT;
use kdscope_text::{self as text, ErrorKind, Options, Paste};

use crate::handle::Handle;

/// What a job reads.
#[derive(Clone, Debug, PartialEq)]
pub enum JobInput {
    File(Handle),
    Text(Rc<str>),
}

impl JobInput {
    pub(crate) fn is_long(&self) -> bool {
        match self {
            Self::File(_) => true,
            Self::Text(text) => text.len() >= LONG_TEXT,
        }
    }
}

/// How some descriptors were got from text, so that it can be read another way.
#[derive(Debug)]
pub struct Reading {
    pub(crate) text: JobInput,
    pub(crate) options: Options,
    /// Without its descriptors.
    pub paste: Paste,
    /// Whether the text was typed in the box, so that the next keystroke carries on from it.
    pub(crate) is_typed: bool,
    /// Whether the text names no processor. Directives must then be assembled again for another.
    pub(crate) lacks_processor: bool,
    /// Whether the text leaves the byte order to the user.
    pub is_order_open: bool,
    /// What the text itself says of its first kernel's launch.
    pub(crate) launch: Launch,
}

impl Reading {
    /// The radix that was taken, if the text leaves that to the user.
    pub fn open_radix(&self) -> Option<u32> {
        self.options.radix.or(self.paste.guessed_radix)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PasteBox {
    pub text: Rc<str>,
    pub options: Options,
    /// The start screen shows it regardless.
    pub is_open: bool,
    pub(crate) refusal: Option<Refusal>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Refusal {
    Text(text::Error),
    Link(link::Error),
}

impl PasteBox {
    /// Why the text cannot be read.
    pub fn error(&self) -> Option<String> {
        Some(match self.refusal.as_ref()? {
            Refusal::Text(error) => error.to_string(),
            Refusal::Link(error) => error.to_string(),
        })
    }

    /// Whether the text is a bare number, which could be any register.
    pub fn asks_register(&self) -> bool {
        let is_bare = |error: &text::Error| error.kind == ErrorKind::WhichRegister;
        self.options.register.is_some()
            || matches!(&self.refusal, Some(Refusal::Text(error)) if is_bare(error))
    }

    /// The processors that the text could mean, if its name for one covers several.
    pub fn processor_choices(&self) -> &[Target] {
        match &self.refusal {
            Some(Refusal::Text(error)) => &error.choices,
            _ => &[],
        }
    }

    pub(crate) fn hide(&mut self) {
        self.is_open = false;
        // A choice that waits for its text must not steer one from out of sight.
        if self.text.trim().is_empty() {
            self.options = Options::default();
        }
    }

    /// The choices belong to the text that they were made for. Those made in an empty box are for the next one.
    pub(crate) fn replace_text(&mut self, text: Rc<str>) {
        if text != self.text && !self.text.trim().is_empty() {
            self.options = Options::default();
        }
        self.text = text;
    }

    /// The choices last while the text is edited, but not when it is cleared or typed over.
    pub(crate) fn edit_text(&mut self, text: Rc<str>) {
        match is_edit(&self.text, &text) {
            true => self.text = text,
            false => self.replace_text(text),
        }
    }

    pub(crate) fn holds(&self, text: &JobInput) -> bool {
        matches!(text, JobInput::Text(text) if *text == self.text)
    }
}

/// Whether `new` keeps at least half of `old`, or is what remains of it after a deletion.
fn is_edit(old: &str, new: &str) -> bool {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let end = old
        .bytes()
        .rev()
        .zip(new.bytes().rev())
        .take_while(is_same)
        .count();
    let kept = (start + end).min(old.len()).min(new.len());
    // One character is what typing over a selection leaves.
    !new.trim().is_empty() && (kept * 2 >= old.len() || kept == new.len() && kept > 1)
}
