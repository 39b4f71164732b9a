//! Work that is out of sight. Back can lose its way there, as a new history entry takes the place
//! of those ahead, so the page lists it.

use kdscope_present as present;

use crate::document::DocumentId;
use crate::workspace::Workspace;

/// A document that holds work, and that neither the screen nor the kernel list shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Aside {
    pub id: DocumentId,
    pub title: String,
    /// Its target and where it came from.
    pub about: String,
}

impl Workspace {
    /// The latest first. What is tried in a lesson is left out.
    pub fn work_aside(&self) -> Vec<Aside> {
        let aside = self.documents().filter(|&(id, document)| {
            self.shown_id() != Some(id)
                && self.kernel(id).is_none()
                && document.lesson_step().is_none()
                && document.holds_work()
        });
        let mut aside = Vec::from_iter(aside.map(|(id, document)| {
            let (descriptor, source) = (document.current(), self.source(id));
            Aside {
                id,
                title: present::titles(descriptor).name,
                about: format!("{} {source}", descriptor.target).trim_end().into(),
            }
        }));
        aside.reverse();
        aside
    }
}
