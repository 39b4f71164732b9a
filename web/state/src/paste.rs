//! Text on its way to becoming descriptors.

use std::rc::Rc;

use kdscope_core::descriptor::Launch;
use kdscope_core::link;
use kdscope_core::target::Target;
use kdscope_core::text::{self, ErrorKind, Options, Paste};

use crate::handle::Handle;

/// Text this long stays off the main thread and out of the paste box, or it would freeze the page.
pub const LONG_TEXT: usize = 200_000;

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

    /// A choice that is out of sight must not steer the next paste.
    pub(crate) fn hide(&mut self) {
        self.is_open = false;
        self.options = Options::default();
    }
}
