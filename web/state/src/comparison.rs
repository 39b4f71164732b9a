//! The two sides of a comparison.

use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;

use crate::document::{DocumentId, Origin};
use crate::library::BuildId;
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

    /// The builds that the two sides are from, if those differ.
    pub fn compared_builds(&self) -> Option<[BuildId; 2]> {
        let before = self.kernel(self.pin.as_ref()?.document)?.0.build;
        let after = self.shown_kernel()?.0.build;
        (before != after).then_some([before, after])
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
