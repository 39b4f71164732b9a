//! The dialog that comes before a patched file is saved.

use kdscope_model::analysis::{self, Review};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_patch::{Edit, Fallback};
use kdscope_present as present;
use kdscope_protocol::{Refusal, Save, Stage};
use kdscope_report::file_stem;

use crate::document::Document;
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
    pub fallback: Option<Fallback>,
    /// The edits that stay out of the download, as their code objects cannot take them.
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SaveStatus {
    /// The worker finds out which edits can be saved.
    Checking,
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
    /// Why they stay out of the download, if they do.
    pub refusal: Option<Refusal>,
}

impl Saving {
    /// The edited kernels that the dialog lists.
    pub(crate) fn kernels<'a>(
        &self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = (KernelId, &'a Shared<Document>)> {
        let location = |id: KernelId| {
            let build = workspace.library.build(id.build)?;
            Some(&build.code_object(id)?.location)
        };
        workspace.edited_kernels().filter(move |&(id, _)| {
            id.file() == self.kernel.file()
                && (self.extent == Extent::File || location(id) == location(self.kernel))
        })
    }

    /// Those of them that go into the download.
    pub(crate) fn accepted<'a>(
        &self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = (KernelId, &'a Shared<Document>)> {
        (self.kernels(workspace)).filter(move |(id, _)| self.refusal(*id, workspace).is_none())
    }

    fn refusal(&self, id: KernelId, workspace: &Workspace) -> Option<&Refusal> {
        let kernel = workspace.library.build(id.build)?.kernel(id)?.reference()?;
        self.refusals.iter().find(|it| it.kernel == kernel)
    }

    /// Whether Save can be chosen: the worker is idle, and not every edit was refused.
    pub fn is_ready(&self, workspace: &Workspace) -> bool {
        !matches!(self.status, SaveStatus::Checking | SaveStatus::Working(_))
            && (self.refusals.is_empty() || self.accepted(workspace).next().is_some())
    }

    /// How many edited kernels of the file lie in other code objects than the one that is saved.
    pub fn left_out(&self, workspace: &Workspace) -> usize {
        let in_file =
            (workspace.edited_kernels()).filter(|(id, _)| id.file() == self.kernel.file());
        in_file.count() - self.kernels(workspace).count()
    }

    pub fn edits(&self, workspace: &Workspace) -> Vec<KernelEdits> {
        let edits = |(id, document): (_, &Shared<Document>)| {
            let (before, after) = (as_in_file(document), document.current());
            KernelEdits {
                title: present::titles(after).name,
                target: before.target.to_string(),
                is_retargeted: document.given_target().is_some(),
                awaits_details: document.awaits_details(),
                review: analysis::review(&before, after, self.syncs_metadata, &[]),
                refusal: self.refusal(id, workspace).cloned(),
            }
        };
        self.kernels(workspace).map(edits).collect()
    }

    /// What the download is called.
    pub fn name(&self, workspace: &Workspace) -> Option<String> {
        let build = workspace.library.build(self.kernel.build)?;
        let name = &build.disk(self.kernel.file())?.name;
        let prefix = self.kernels(workspace).next().map_or("", |_| "patched-");
        Some(match self.extent {
            Extent::File => format!("{prefix}{name}"),
            Extent::CodeObject => {
                let stem = file_stem(&build.kernel(self.kernel)?.descriptor());
                format!("{prefix}{name}-{stem}.hsaco")
            }
        })
    }

    /// Whether the download has compressed bundles that the edits change.
    pub fn repacks(&self, workspace: &Workspace) -> bool {
        self.job(workspace).is_some_and(|job| job.repacks())
    }

    pub(crate) fn job(&self, workspace: &Workspace) -> Option<Save> {
        let build = workspace.library.build(self.kernel.build)?;
        let edit = |(id, document): (_, &Shared<Document>)| {
            let bytes = document.current().bytes().into();
            let edit = Edit::new(build.kernel(id)?.reference()?, bytes);
            // The worker cannot work out the changes for a processor that only the user named.
            let before = as_in_file(document);
            Some(
                match before.facts.metadata.is_some() && document.given_target().is_some() {
                    true => edit.with_metadata(
                        analysis::review(&before, document.current(), true, &[]).metadata,
                    ),
                    false => edit,
                },
            )
        };
        let location = &build.code_object(self.kernel)?.location;
        Some(Save {
            object: (self.extent == Extent::CodeObject).then(|| location.clone()),
            edits: self.accepted(workspace).map(edit).collect::<Option<_>>()?,
            syncs_metadata: self.syncs_metadata,
            is_dry_run: false,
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
    before.facts.launch = document.current().facts.launch.clone();
    before
}
