//! The dialog that comes before a patched file is saved.

use kdscope_core::analysis::{self, Review};
use kdscope_core::binary::{Edit, WayOut};
use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::report::file_stem;
use kdscope_protocol::{Save, Stage};

use crate::document::{Document, title_of};
use crate::library::KernelId;
use crate::shared::Shared;
use crate::workspace::Workspace;

/// How much of a file is saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    File,
    CodeObject,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SaveAction {
    /// Opens the dialog for the shown kernel's file. With no edits to list, it saves at once.
    Open(Extent),
    Choose(Extent),
    SyncMetadata(bool),
    Confirm,
    /// Closes the dialog, and stops any work.
    Cancel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Saving {
    /// The kernel whose file or code object it is.
    pub kernel: KernelId,
    pub extent: Extent,
    pub syncs_metadata: bool,
    pub status: SaveStatus,
    /// What the worker advised before it failed.
    pub way_out: Option<WayOut>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SaveStatus {
    Reviewing,
    Working(Stage),
    /// With the cause.
    Refused(String),
}

/// The edits of one kernel.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelEdits {
    pub title: String,
    /// The file's own.
    pub target: String,
    /// Whether the page shows it for another target, which saving ignores.
    pub is_retargeted: bool,
    pub awaits_details: bool,
    pub review: Review,
}

impl Saving {
    /// The edited kernels that go into the download.
    pub(crate) fn kernels<'a>(
        &self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = (KernelId, &'a Shared<Document>)> {
        let location = |id: KernelId| {
            let file = workspace.library.file(id.file)?;
            Some(&file.code_object(id)?.location)
        };
        workspace.edited_kernels().filter(move |&(id, _)| {
            id.file == self.kernel.file
                && (self.extent == Extent::File || location(id) == location(self.kernel))
        })
    }

    /// How many edited kernels of the file lie in other code objects than the one that is saved.
    pub fn left_out(&self, workspace: &Workspace) -> usize {
        let in_file = (workspace.edited_kernels()).filter(|(id, _)| id.file == self.kernel.file);
        in_file.count() - self.kernels(workspace).count()
    }

    pub fn edits(&self, workspace: &Workspace) -> Vec<KernelEdits> {
        let edits = |(_, document): (_, &Shared<Document>)| {
            let (before, after) = (as_in_file(document), document.current());
            KernelEdits {
                title: title_of(after),
                target: before.target.to_string(),
                is_retargeted: document.given_target().is_some(),
                awaits_details: document.awaits_details(),
                review: analysis::review(&before, after, self.syncs_metadata),
            }
        };
        self.kernels(workspace).map(edits).collect()
    }

    /// What the download is called.
    pub fn name(&self, workspace: &Workspace) -> Option<String> {
        let file = workspace.library.file(self.kernel.file)?;
        let name = &file.disk.as_ref()?.name;
        let prefix = self.kernels(workspace).next().map_or("", |_| "patched-");
        Some(match self.extent {
            Extent::File => format!("{prefix}{name}"),
            Extent::CodeObject => {
                let stem = file_stem(&file.descriptor(self.kernel)?);
                format!("{prefix}{name}-{stem}.hsaco")
            }
        })
    }

    /// Whether the download has compressed bundles that the edits change.
    pub fn repacks(&self, workspace: &Workspace) -> bool {
        self.job(workspace).is_some_and(|job| job.repacks())
    }

    pub(crate) fn job(&self, workspace: &Workspace) -> Option<Save> {
        let file = workspace.library.file(self.kernel.file)?;
        let edit = |(id, document): (_, &Shared<Document>)| {
            let bytes = document.current().bytes().into();
            Some(Edit::new(file.kernel_ref(id)?, bytes))
        };
        let location = &file.code_object(self.kernel)?.location;
        Some(Save {
            object: (self.extent == Extent::CodeObject).then(|| location.clone()),
            edits: self.kernels(workspace).map(edit).collect::<Option<_>>()?,
            syncs_metadata: self.syncs_metadata,
        })
    }
}

/// The unedited kernel for the file's own target or, where the file names none, for the chosen one.
fn as_in_file(document: &Document) -> Descriptor {
    let original = document.original();
    if original.facts.processor != ProcessorSource::Stated {
        return document.unedited();
    }
    let mut before = Descriptor::clone(original);
    before.facts.launch = document.current().facts.launch;
    before
}
