//! The dialog that comes before a patched file is saved.

use kdscope_model::analysis::{self, Review};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_patch::{Edit, Fallback, KernelRef};
use kdscope_present as present;
use kdscope_protocol::{Refusal, Save, Stage};
use kdscope_report::file_stem;

use crate::document::Document;
use crate::library::KernelId;
use crate::outputs::Output;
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
    /// The same for the whole file that holds this kernel.
    OpenFor(KernelId),
    Choose(Extent),
    SyncMetadata(bool),
    Confirm,
    /// Closes the dialog, and stops any work.
    Cancel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Saving {
    /// The file, by the kernel whose code object is meant.
    pub output: Output,
    /// The other files with unsaved edits, which are offered after this one.
    pub others: Vec<Output>,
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
            self.holds(id, workspace)
                && (self.extent == Extent::File || location(id) == location(self.output.kernel))
        })
    }

    fn holds(&self, id: KernelId, workspace: &Workspace) -> bool {
        Output::of(id, workspace).as_ref() == Some(&self.output)
    }

    /// Those of them that go into the download.
    pub(crate) fn accepted<'a>(
        &self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = (KernelId, &'a Shared<Document>)> {
        (self.kernels(workspace)).filter(move |(id, _)| self.refusal(*id, workspace).is_none())
    }

    fn refusal(&self, id: KernelId, workspace: &Workspace) -> Option<&Refusal> {
        let kernel = reference(id, workspace)?;
        self.refusals.iter().find(|it| it.kernel == kernel)
    }

    /// Whether Save can be chosen: the worker is idle, and not every edit was refused.
    pub fn is_ready(&self, workspace: &Workspace) -> bool {
        !matches!(self.status, SaveStatus::Checking | SaveStatus::Working(_))
            && (self.refusals.is_empty() || self.accepted(workspace).next().is_some())
    }

    /// How many edited kernels of the file lie in other code objects than the one that is saved.
    pub fn left_out(&self, workspace: &Workspace) -> usize {
        let in_file = (workspace.edited_kernels()).filter(|&(id, _)| self.holds(id, workspace));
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
        let kernel = self.output.kernel;
        let build = workspace.library.build(kernel.build)?;
        let name = match &self.output.member {
            Some(_) => self.output.path.rsplit(['/', '\\']).next()?,
            None => &build.disk(kernel.file())?.name,
        };
        let prefix = self.kernels(workspace).next().map_or("", |_| "patched-");
        Some(match self.extent {
            Extent::File => format!("{prefix}{name}"),
            Extent::CodeObject => {
                let stem = file_stem(&build.kernel(kernel)?.descriptor());
                format!("{prefix}{name}-{stem}.hsaco")
            }
        })
    }

    /// Whether the download has compressed bundles that the edits change.
    pub fn repacks(&self, workspace: &Workspace) -> bool {
        let is_refused = matches!(self.status, SaveStatus::Refused(_));
        !is_refused && self.job(workspace).is_some_and(|job| job.repacks())
    }

    pub(crate) fn job(&self, workspace: &Workspace) -> Option<Save> {
        let edit = |(id, document): (_, &Shared<Document>)| {
            let bytes = document.current().bytes().into();
            let edit = Edit::new(reference(id, workspace)?, bytes);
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
        let location = reference(self.output.kernel, workspace)?.location;
        Some(Save {
            member: self.output.member.clone(),
            object: (self.extent == Extent::CodeObject).then_some(location),
            edits: self.accepted(workspace).map(edit).collect::<Option<_>>()?,
            syncs_metadata: self.syncs_metadata,
            is_dry_run: false,
        })
    }
}

/// A kernel as it lies in its [`Output`].
fn reference(id: KernelId, workspace: &Workspace) -> Option<KernelRef> {
    let mut kernel = workspace.library.build(id.build)?.kernel(id)?.reference()?;
    if let Some((_, within)) = kernel.location.in_member() {
        kernel.location = within;
    }
    Some(kernel)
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
