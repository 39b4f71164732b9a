//! What a document is called, and where it came from.

use kdscope_model::descriptor::Descriptor;
use kdscope_present::teach::{Lesson, Step, lessons};
use serde::{Deserialize, Serialize};

use crate::ids::KernelId;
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
    /// Made from a launch: its packet, or the kernel that a packet knows.
    Log,
    /// The packet that launches this document's kernel, which gets its edits.
    Packet(DocumentId),
    /// An earlier version of another document.
    Copy,
    /// Built from counts that came without bytes.
    Counts,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepProgress {
    ToDo,
    Done,
    /// The target or other bits have changed too, so what the step says may not hold.
    Strayed,
}

impl LessonStep {
    pub fn lesson(self) -> &'static Lesson {
        &lessons()[self.lesson]
    }

    pub fn step(self) -> &'static Step {
        &self.lesson().steps[self.index]
    }

    /// The descriptor as the step finds it, and as it leaves it.
    fn ends(self) -> Option<[Descriptor; 2]> {
        let start = self.lesson().descriptor_at(self.index)?;
        let mut goal = start.clone();
        self.step().perform(&mut goal);
        Some([start, goal])
    }

    pub(crate) fn changes_target(self) -> bool {
        (self.ends()).is_some_and(|[start, goal]| start.target != goal.target)
    }

    pub fn progress(self, descriptor: &Descriptor) -> StepProgress {
        let Some([_, goal]) = self.ends() else {
            return StepProgress::Strayed;
        };
        let chip = |it: &Descriptor| (it.target.processor, it.target.xnack);
        let is_on_target = chip(descriptor) == chip(&goal);
        match self.step().is_done(descriptor) {
            true if is_on_target && descriptor.same_bits(&goal) => StepProgress::Done,
            // A change of target may take more than one menu.
            false if is_on_target || self.changes_target() => StepProgress::ToDo,
            _ => StepProgress::Strayed,
        }
    }

    pub fn next_lesson(self) -> Option<&'static Lesson> {
        lessons().get(self.lesson + 1)
    }
}
