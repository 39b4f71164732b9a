//! Builds on their way into the list. What is on screen stays until one has a kernel to show.

use crate::library::{Build, BuildId, KernelId};
use crate::shared::Shared;

#[derive(Clone, Debug)]
pub struct Incoming {
    pub build: Shared<Build>,
    pub arrival: Arrival,
}

/// What happens when a build joins the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    /// It is shown, and the open files are closed unless a comparison is under way.
    Replace,
    /// It is shown.
    Show,
    /// It came with the file before it, which stays on screen.
    Join,
    /// The same for an example, which is about a descriptor rather than a table.
    Accompany,
    /// It is for a side of the Changes view, which stays on screen.
    Side,
    /// It came with this file, and is compared with it.
    CompareWith(BuildId),
    /// It is another reading of this kernel's text, and takes its file's place.
    Succeed(KernelId),
    /// It is a new version of an open build that is served, and takes its place.
    Rebuild,
}

impl Arrival {
    pub fn follows_another(self) -> bool {
        matches!(self, Self::Join | Self::Accompany | Self::CompareWith(_))
    }
}

/// What the user has been asked to give up unsaved edits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Admit(BuildId),
    CloseFiles,
}
