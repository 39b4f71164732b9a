//! The user's work: the open files, every descriptor with its history, and what is pinned.
//!
//! Pages only point into this, so leaving one loses nothing. A document that holds work is never
//! removed: it outlives even its file, and Back finds it by its id.

use std::collections::BTreeMap;
use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;
use serde::{Deserialize, Serialize};

use crate::document::{Details, Document, DocumentId, Edit, Origin};
use crate::library::{Build, BuildId, FileId, KernelId, Library};
use crate::paste::Reading;
use crate::shared::Shared;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    pub library: Library,
    pub pin: Option<Pin>,
    documents: Shared<BTreeMap<DocumentId, Shared<Document>>>,
    /// The document that the Descriptor page has, whether or not that page is on screen.
    shown: Option<DocumentId>,
}

/// The document that the shown one is compared with.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub document: DocumentId,
    pub by: PinnedBy,
    /// What it was when pinned, which is the other side while it is itself being edited.
    pub(crate) snapshot: Rc<Descriptor>,
    /// The pin that one [`PinnedBy::Row`] stands in for.
    pub covered: Option<Rc<Pin>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PinnedBy {
    User,
    /// An example or a link that is a comparison. Such a pin gives way to the next of those.
    Input,
    /// A row of the Changes view. Leaving the pair brings back the pin from before.
    Row,
}

impl Workspace {
    pub fn shown_id(&self) -> Option<DocumentId> {
        self.shown
    }

    pub fn shown(&self) -> Option<&Shared<Document>> {
        self.document(self.shown?)
    }

    pub fn document(&self, id: DocumentId) -> Option<&Shared<Document>> {
        self.documents.get(&id)
    }

    pub fn documents(&self) -> impl Iterator<Item = (DocumentId, &Shared<Document>)> {
        self.documents.iter().map(|(&id, document)| (id, document))
    }

    /// A document's place in the open files, if it has one.
    pub fn kernel(&self, id: DocumentId) -> Option<(&Shared<Build>, KernelId)> {
        match id {
            DocumentId::Kernel(kernel) => Some((self.library.build(kernel.build)?, kernel)),
            DocumentId::Lone(_) => None,
        }
    }

    pub fn shown_kernel(&self) -> Option<(&Shared<Build>, KernelId)> {
        self.kernel(self.shown?)
    }

    /// The documents of the open files' kernels.
    pub(crate) fn kernel_documents(&self) -> impl Iterator<Item = (KernelId, &Shared<Document>)> {
        self.documents()
            .filter_map(|(id, document)| Some((self.kernel(id)?.1, document)))
    }

    pub fn edited_kernels(&self) -> impl Iterator<Item = (KernelId, &Shared<Document>)> {
        self.kernel_documents().filter(|(_, it)| it.is_edited())
    }

    /// The open files that have edits which were not downloaded; one may come more than once.
    pub fn unsaved_files(&self) -> impl Iterator<Item = FileId> {
        let unsaved = self
            .kernel_documents()
            .filter(|(_, it)| it.has_unsaved_edits());
        unsaved.map(|(kernel, _)| kernel.file())
    }

    /// How a document was got from text, if it was.
    pub fn reading(&self, id: DocumentId) -> Option<&Shared<Reading>> {
        match &self.document(id)?.origin {
            Origin::Text(reading) => Some(reading),
            _ => self.kernel(id)?.0.reading.as_ref(),
        }
    }

    pub(crate) fn insert(&mut self, id: DocumentId, document: Document) {
        self.documents.make_mut().insert(id, Shared::new(document));
    }

    /// The document of a listed kernel, which is made when it is first wanted.
    pub(crate) fn open_kernel(&mut self, kernel: KernelId) -> Option<DocumentId> {
        let id = DocumentId::Kernel(kernel);
        let build = self.library.build(kernel.build)?;
        if self.document(id).is_none() {
            let details = build
                .code_object(kernel)
                .map_or(Details::Present, |_| Details::Awaited);
            let mut document =
                Document::new(build.kernel(kernel)?.descriptor(), Origin::File(details));
            if let (None, Some(target)) = (build.target(kernel), build.read_as) {
                document.apply(Edit::Retarget(target));
            }
            self.insert(id, document);
        }
        Some(id)
    }

    /// Changes a document, and makes its row in the list follow.
    pub(crate) fn change(&mut self, id: DocumentId, change: impl FnOnce(&mut Document)) {
        let Some(document) = self.documents.make_mut().get_mut(&id) else {
            return;
        };
        let before = document.current().clone();
        change(document.make_mut());
        if let DocumentId::Kernel(kernel) = id
            && !Rc::ptr_eq(&before, document.current())
        {
            self.library.follow(kernel, document);
        }
    }

    /// Takes what the file says about a kernel, whenever that arrives; `None` if it could not be
    /// read.
    pub(crate) fn add_details(&mut self, kernel: KernelId, full: Option<&Descriptor>) {
        let id = DocumentId::Kernel(kernel);
        let Some(full) = full else {
            return self.change(id, |it| it.origin = Origin::File(Details::Unreadable));
        };
        let complete = |version: &mut Descriptor| {
            let listed = std::mem::replace(&mut version.facts, full.facts.clone());
            // These are the user's to choose.
            version.facts.processor = listed.processor;
            version.facts.code_object_version = listed.code_object_version;
            version.facts.wave_size = listed.wave_size.or(full.facts.wave_size);
            (version.facts.launch, version.facts.crash) = (listed.launch, listed.crash);
        };
        self.change(id, |document| {
            document.origin = Origin::File(Details::Present);
            document.amend(complete);
        });
        if let Some(pin) = self.pin.as_mut().filter(|pin| pin.document == id) {
            complete(Rc::make_mut(&mut pin.snapshot));
        }
    }

    pub(crate) fn show(&mut self, id: DocumentId) {
        if let Some(left) = self.shown.replace(id).filter(|&left| left != id) {
            self.change(left, Document::leave);
            self.relaunch_kernel_of(left);
        }
    }

    /// Gives a packet's edits to the kernel that it was opened from.
    fn relaunch_kernel_of(&mut self, id: DocumentId) -> Option<()> {
        let document = self.document(id)?;
        let (&Origin::Packet(kernel), packet) = (&document.origin, document.current().clone())
        else {
            return None;
        };
        let own = self.document(kernel)?.current().launching_packet()?;
        // The kernel may have had another log since.
        if own.facts.crash == packet.facts.crash && !own.same_bits(&packet) {
            self.change(kernel, |it| it.change(|it| it.launch_by(&packet)));
        }
        Some(())
    }

    pub(crate) fn pin(&mut self, document: DocumentId, by: PinnedBy) {
        self.end_row_comparison();
        let covered = self.pin.take().filter(|_| by == PinnedBy::Row).map(Rc::new);
        self.pin = self.document(document).map(|pinned| Pin {
            document,
            by,
            snapshot: pinned.current().clone(),
            covered,
        });
    }

    /// Whether the two sides are those of a row of the Changes view.
    pub fn compares_row(&self) -> bool {
        self.pin.as_ref().is_some_and(|pin| pin.by == PinnedBy::Row)
    }

    pub(crate) fn end_row_comparison(&mut self) {
        if let Some(pin) = self.pin.take_if(|pin| pin.by == PinnedBy::Row) {
            self.pin = pin.covered.map(Rc::unwrap_or_clone);
        }
    }

    /// Removes a document, unless it is in use or holds work.
    pub(crate) fn forget_if_idle(&mut self, id: DocumentId) {
        let mut pins = std::iter::successors(self.pin.as_ref(), |pin| pin.covered.as_deref());
        let is_pinned = pins.any(|pin| pin.document == id);
        let is_in_use = is_pinned || self.shown == Some(id) || self.kernel(id).is_some();
        if !is_in_use && self.document(id).is_some_and(|it| !it.holds_work()) {
            self.documents.make_mut().remove(&id);
        }
    }

    pub(crate) fn close(&mut self, id: BuildId) {
        let own = self.kernel_documents().map(|(kernel, _)| kernel);
        let own = Vec::from_iter(own.filter(|kernel| kernel.build == id));
        let Some(build) = self.library.remove(id) else {
            return;
        };
        for kernel in own {
            let (id, title) = (DocumentId::Kernel(kernel), build.file_title(kernel.file()));
            self.change(id, |it| it.origin = Origin::ClosedFile(title.into()));
            self.forget_if_idle(id);
        }
    }
}
