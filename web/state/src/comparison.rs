//! The two sides of a comparison, and how their files compare.

use std::rc::Rc;

use kdscope_core::analysis::{self, FileDiff};
use kdscope_core::descriptor::Descriptor;

use crate::document::{DocumentId, Origin};
use crate::library::{File, KernelId, Progress};
use crate::shared::Shared;
use crate::workspace::Workspace;

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub descriptor: Rc<Descriptor>,
    /// Where it came from; may be empty.
    pub source: String,
    pub is_edited: bool,
}

impl Workspace {
    /// The pinned side and the shown one, once there are two.
    pub fn sides(&self) -> Option<[Side; 2]> {
        let (pin, shown_id) = (self.pin.as_ref()?, self.shown_id()?);
        let shown = self.side(shown_id, self.shown()?.current())?;
        if pin.document != shown_id {
            let pinned = self.document(pin.document)?.current();
            return Some([self.side(pin.document, pinned)?, shown]);
        }
        let (then, now) = (&pin.snapshot, &shown.descriptor);
        let has_changed = !then.same_bits(now) || then.target != now.target;
        has_changed.then_some([self.side(shown_id, then)?, shown])
    }

    fn side(&self, id: DocumentId, version: &Rc<Descriptor>) -> Option<Side> {
        let document = self.document(id)?;
        let source = match &document.origin {
            Origin::File(_) => &self.kernel(id)?.0.title,
            Origin::ClosedFile(title) => title,
            Origin::Link => "from the link",
            Origin::BeforeEdits => "before the edits",
            Origin::Text(_) | Origin::Lesson(_) | Origin::Sample => "",
        };
        Some(Side {
            descriptor: version.clone(),
            source: source.into(),
            is_edited: !version.same_bits(document.original()),
        })
    }
}

/// How the files of the two sides compare.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum FileComparison {
    /// The sides are not from two open files.
    #[default]
    None,
    StillReading,
    Cancelled,
    Ready(Shared<FileChanges>),
}

/// The changes from one file to another, as they were read.
#[derive(Debug)]
pub struct FileChanges {
    pub files: [Shared<File>; 2],
    /// Kernels that differ, the largest change first, each as it is in both files.
    pub changed: Vec<[(KernelId, Descriptor); 2]>,
    pub added: Vec<KernelId>,
    pub removed: Vec<KernelId>,
    pub unchanged: usize,
}

impl FileComparison {
    /// The comparison that a workspace calls for. It is costly, so this one is kept where it
    /// serves.
    pub(crate) fn follow(&self, workspace: &Workspace) -> Self {
        let pinned = workspace.pin.as_ref().map(|pin| pin.document);
        let Some((before, _)) = pinned.and_then(|id| workspace.kernel(id)) else {
            return Self::None;
        };
        let after = workspace.shown_kernel().map_or(before, |(file, _)| file);
        if let Self::Ready(changes) = self {
            let known = changes.files.each_ref().map(|file| file.id);
            let are_open = known.iter().all(|&id| workspace.library.file(id).is_some());
            // Looking at a kernel that only one of the files has keeps their comparison on screen.
            let is_within = before.id == after.id && known.contains(&before.id);
            if are_open && (known == [before.id, after.id] || is_within) {
                return self.clone();
            }
        }
        let files = [before, after];
        let is_cancelled =
            |file: &&Shared<File>| !file.is_reading() && file.progress != Progress::Done;
        if before.id == after.id {
            Self::None
        } else if files.iter().any(is_cancelled) {
            Self::Cancelled
        } else if files.iter().any(|file| file.is_reading()) {
            Self::StillReading
        } else {
            Self::Ready(Shared::new(FileChanges::between(files.map(Shared::clone))))
        }
    }
}

impl FileChanges {
    fn between(files: [Shared<File>; 2]) -> Self {
        let [before, after] = files.each_ref().map(|file| file.descriptors());
        let [left, right] = [&before, &after].map(|side| side.iter().map(|(_, it)| it));
        let FileDiff {
            changed,
            added,
            removed,
            unchanged,
            ..
        } = analysis::diff_files(left, right);
        let pair = |(old, new): (usize, usize)| [before[old].clone(), after[new].clone()];
        Self {
            files,
            changed: changed.into_iter().map(pair).collect(),
            added: added.into_iter().map(|new| after[new].0).collect(),
            removed: removed.into_iter().map(|old| before[old].0).collect(),
            unchanged,
        }
    }
}
