use std::collections::BTreeMap;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::library::Summary;
use kdscope_protocol::Row;

use super::file::{File, FileId, KernelId};
use crate::shared::Shared;

/// The open files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    files: Shared<BTreeMap<FileId, Shared<File>>>,
    /// The figures of kernels whose documents know more than the listing: edits, or the metadata.
    followed: Shared<BTreeMap<KernelId, Summary>>,
}

impl Library {
    /// In the order in which they were opened.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Shared<File>> + Clone {
        self.files.values()
    }

    pub fn file(&self, id: FileId) -> Option<&Shared<File>> {
        self.files.get(&id)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// A kernel's figures, with its edits.
    pub fn summary(&self, id: KernelId) -> Option<&Summary> {
        Some(self.summary_of(id, self.file(id.file)?.row(id)?))
    }

    pub(super) fn summary_of<'a>(&'a self, id: KernelId, row: &'a Row) -> &'a Summary {
        self.followed.get(&id).unwrap_or(&row.summary)
    }

    pub(crate) fn file_mut(&mut self, id: FileId) -> Option<&mut File> {
        self.file(id)?;
        self.files.make_mut().get_mut(&id).map(Shared::make_mut)
    }

    pub(crate) fn add(&mut self, mut file: Shared<File>) {
        let is_taken = |title: &String| self.files().any(|other| other.title == *title);
        if is_taken(&file.title) {
            let mut numbered = (2..).map(|number| format!("{} ({number})", file.title));
            file.make_mut().title = numbered.find(|title| !is_taken(title)).unwrap_or_default();
        }
        self.files.make_mut().insert(file.id, file);
    }

    pub(crate) fn remove(&mut self, id: FileId) -> Option<Shared<File>> {
        self.followed.make_mut().retain(|it, _| it.file != id);
        self.files.make_mut().remove(&id)
    }

    /// Gives a kernel's row the figures of this version of it.
    pub(crate) fn follow(&mut self, id: KernelId, version: &Descriptor) {
        let Some(file) = self.file(id.file) else {
            return;
        };
        // A row keeps its own target, whatever its document is being read as.
        let mut version = version.clone();
        version.target = file.target(id).unwrap_or(version.target);
        self.followed.make_mut().insert(id, Summary::of(&version));
    }
}
