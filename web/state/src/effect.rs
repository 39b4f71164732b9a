//! What comes out of the state.

use std::sync::Arc;

use kdscope_library::Name;
use kdscope_protocol::Job;

use crate::examples::Example;
use crate::export::Export;
use crate::handle::Handle;
use crate::jobs::JobId;
use crate::library::BuildId;
use crate::paste::JobInput;
use crate::route::Bookmark;

/// Something for the browser to do. What comes of it returns as an event.
#[derive(Clone, Debug)]
pub enum Effect {
    StartJob {
        id: JobId,
        job: Job,
        input: JobInput,
    },
    /// Stops a job, or lets go of one that has ended.
    EndJob(JobId),
    /// Has a job stand still for as long as a `Pause` takes.
    RestJob(JobId),
    FetchExample(&'static Example),
    /// Calls [`Name::prepare`] on each, between the user's keystrokes.
    IndexNames(BuildId, Vec<Arc<Name>>),
    /// Waits for about as long as a person does between keystrokes.
    Pause,
    /// Adds a history entry, so that Back returns to the present one.
    PushAddress(Address),
    ReplaceAddress(Address),
    /// The link to offer if the page crashes.
    KeepLink(String),
    Ask(&'static str),
    /// `None` is for rows of a table or of a listing.
    Copy(Option<Export>, String),
    Download(String, Contents),
    /// Puts the whole app into one file of this name, which opens on this fragment.
    ComposePage {
        name: String,
        fragment: String,
        /// Packed as a link's payload is. It may be empty.
        listing: String,
    },
    PickFiles,
    /// Selects its text, for the next to replace.
    FocusPasteBox,
    /// Puts the caret after its text.
    TypeOnInPasteBox,
    /// Another view is on screen: it starts at its top, and takes the focus.
    EnterView,
    /// Scrolls to the field that starts at this bit.
    RevealField(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    /// Without its `#`.
    pub fragment: String,
    pub bookmark: Option<Bookmark>,
}

#[derive(Clone, Debug)]
pub enum Contents {
    Bytes(Vec<u8>),
    Blob(Handle),
}
