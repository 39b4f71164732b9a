//! What a document is called, and where it came from.

use kdscope_core::teach::{Lesson, Step, lessons};
use serde::{Deserialize, Serialize};

use crate::library::KernelId;
use crate::paste::Reading;
use crate::shared::Shared;

/// Never reused, so history entries can keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DocumentId {
    Kernel(KernelId),
    /// One that was never in a list.
    Lone(u32),
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// A kernel of an open file.
    File(Details),
    /// A kernel whose file, of this title, has been closed.
    ClosedFile(String),
    Text(Shared<Reading>),
    Link,
    /// A copy of another document as it was before some edits.
    BeforeEdits,
    Lesson(LessonStep),
    /// From the reference, or from a lesson that was left.
    Sample,
}

/// A file is listed without its kernels' metadata, which is fetched when one is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Details {
    Awaited,
    Present,
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LessonStep {
    /// The lesson's place in [`lessons`].
    pub(crate) lesson: usize,
    pub index: usize,
}

impl LessonStep {
    pub fn lesson(self) -> &'static Lesson {
        &lessons()[self.lesson]
    }

    pub fn step(self) -> &'static Step {
        &self.lesson().steps[self.index]
    }

    pub fn next_lesson(self) -> Option<&'static Lesson> {
        lessons().get(self.lesson + 1)
    }
}
