//! Where a document's listing comes from.

use std::sync::Arc;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::Listing;

use super::Content;
use crate::document::DocumentId;
use crate::library::KernelId;
use crate::workspace::Workspace;

/// The shown kernel's and the pinned one's. Listings are bulky, and quick to fetch again.
const KEPT: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Fetched {
    /// The latest last. `None` where the worker found no code.
    kernels: Vec<(KernelId, Option<Arc<Listing>>)>,
    /// What a saved page holds, with the descriptor that it is of.
    pub saved: Option<(Arc<Descriptor>, Arc<Listing>)>,
}

impl Fetched {
    pub fn take(&mut self, kernel: KernelId, listing: Option<Arc<Listing>>, workspace: &Workspace) {
        let pinned = workspace.pin.as_ref().map(|pin| pin.document);
        let is_in_use =
            |kernel| [workspace.shown_id(), pinned].contains(&Some(DocumentId::Kernel(kernel)));
        if self.kernels.len() >= KEPT {
            self.kernels.retain(|it| is_in_use(it.0));
        }
        self.kernels.push((kernel, listing));
    }

    pub fn of(&self, workspace: &Workspace, id: DocumentId) -> Content<Arc<Listing>> {
        let Some(document) = workspace.document(id) else {
            return Content::Missing;
        };
        let descriptor = document.current();
        let in_binary = workspace
            .kernel(id)
            .filter(|(build, kernel)| build.code_object(*kernel).is_some());
        let is_saved = |it: &&(Arc<Descriptor>, _)| {
            it.0.facts.name == descriptor.facts.name && it.0.facts.code == descriptor.facts.code
        };
        let own = match in_binary {
            _ if document.awaits_details() => return Content::Awaited,
            _ if descriptor.code().is_err() => None,
            Some((_, kernel)) => match self.kernels.iter().find(|it| it.0 == kernel) {
                Some((_, listing)) => listing.clone(),
                None => return Content::Awaited,
            },
            None => (self.saved.as_ref().filter(is_saved).map(|it| it.1.clone()))
                .or_else(|| descriptor.code_extras()?.listing.clone()),
        };
        own.map_or(Content::Missing, Content::Present)
    }
}
