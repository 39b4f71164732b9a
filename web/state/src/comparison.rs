//! The two sides of a comparison.

use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Target;

use crate::document::{DocumentId, Origin};
use crate::library::BuildId;
use crate::workspace::Workspace;

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub descriptor: Rc<Descriptor>,
    /// Where it came from; may be empty.
    pub source: String,
    /// What it was before its edits, if it has any.
    pub unedited: Option<Descriptor>,
    pub given_target: Option<Target>,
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

    /// The builds that the two sides are from, if those differ.
    pub fn compared_builds(&self) -> Option<[BuildId; 2]> {
        let before = self.kernel(self.pin.as_ref()?.document)?.0.id;
        let after = self.shown_kernel()?.0.id;
        (before != after).then_some([before, after])
    }

    /// Where a document came from; may be empty.
    pub(crate) fn source(&self, id: DocumentId) -> &str {
        let document = self.document(id);
        match document.map(|document| &document.origin) {
            Some(Origin::File(_)) => self
                .kernel(id)
                .map_or("", |(build, kernel)| build.file_title(kernel.file())),
            Some(Origin::ClosedFile(title)) => title,
            Some(Origin::Link) => "from the link",
            Some(Origin::Copy) if document.is_some_and(|it| it.is_edited()) => "a copy",
            Some(Origin::Copy) => "before the edits",
            Some(Origin::Counts) => "built from counts",
            Some(Origin::Log | Origin::Packet(_)) => "from the log",
            Some(Origin::Text(_) | Origin::Lesson(_) | Origin::Sample) | None => "",
        }
    }

    fn side(&self, id: DocumentId, version: &Rc<Descriptor>) -> Option<Side> {
        let document = self.document(id)?;
        Some(Side {
            descriptor: version.clone(),
            source: self.source(id).into(),
            unedited: Some(document.unedited_of(version)).filter(|it| !it.same_bits(version)),
            given_target: document.given_target_of(version),
        })
    }
}
