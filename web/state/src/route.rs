//! Where the user is.

use kdscope_core::link::Embed;
use serde::{Deserialize, Serialize};

use crate::document::DocumentId;
use crate::workspace::PinnedBy;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Start,
    Descriptor,
    /// The descriptor with nothing around it, for an iframe.
    Embed(Embed),
    /// The entry at this address; the index when it is empty.
    Reference(String),
    Lessons,
}

impl Page {
    pub fn shows_descriptor(&self) -> bool {
        matches!(self, Self::Descriptor | Self::Embed(_))
    }

    /// Whether the kernel list and the paste box have a place on it.
    pub fn takes_input(&self) -> bool {
        matches!(self, Self::Start | Self::Descriptor)
    }
}

/// The panels beside a descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Panel {
    #[default]
    Registers,
    Code,
    Occupancy,
    Assembly,
    Metadata,
    File,
}

/// What a history entry keeps beside its link, so that Back finds the very documents again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// Ids mean nothing after a reload.
    pub(crate) session: u32,
    pub(crate) shown: DocumentId,
    pub(crate) pin: Option<(DocumentId, PinnedBy)>,
    pub(crate) lesson_step: Option<usize>,
}

impl Bookmark {
    pub fn shown(&self) -> DocumentId {
        self.shown
    }
}
