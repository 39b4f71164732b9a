//! Where the user is.

use kdscope_link::Embed;
use serde::{Deserialize, Serialize};

use crate::document::DocumentId;
use crate::library::BuildId;
use crate::workspace::PinnedBy;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Start,
    Library,
    Descriptor,
    Code,
    Changes,
    /// The descriptor with nothing around it, for an iframe.
    Embed(Embed),
    /// The entry at this address; the index when it is empty.
    Reference(String),
    Lessons,
}

impl Page {
    pub fn shows_descriptor(&self) -> bool {
        matches!(self, Self::Descriptor | Self::Code | Self::Embed(_))
    }

    pub fn shows_code(&self) -> bool {
        matches!(self, Self::Code | Self::Embed(_))
    }

    /// Whether the paste box has a place on it.
    pub fn takes_input(&self) -> bool {
        *self == Self::Start || self.view().is_some()
    }

    pub fn shows_table(&self) -> bool {
        matches!(self, Self::Library | Self::Changes)
    }

    pub fn view(&self) -> Option<View> {
        match self {
            Self::Library => Some(View::Library),
            Self::Descriptor => Some(View::Descriptor),
            Self::Code => Some(View::Code),
            Self::Changes => Some(View::Changes),
            _ => None,
        }
    }
}

/// The ways of looking at what is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Library,
    Descriptor,
    Code,
    Changes,
}

/// What the user takes for one view. Moving among the kernels of a build stays within it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scene {
    Page(Page),
    Build(BuildId),
    Document(DocumentId),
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
