//! Saving a patched file: the review, the worker's job, and the download.

use kdscope_protocol::{Job, Reply, Save, Stage};

use crate::document::DocumentId;
use crate::effect::{Contents, Effect};
use crate::handle::Handle;
use crate::jobs::Task;
use crate::library::KernelId;
use crate::paste::JobInput;
use crate::saving::{Extent, SaveAction, SaveStatus, Saving};
use crate::state::State;

impl State {
    pub(super) fn advance_saving(&mut self, action: SaveAction) {
        // Whatever is under way is for choices that no longer hold.
        self.end_jobs(|_, _, task| matches!(task, Task::Save { .. }));
        if let Some(saving) = &mut self.saving {
            (saving.status, saving.fallback) = (SaveStatus::Reviewing, None);
        }
        match (action, &mut self.saving) {
            (SaveAction::Open(extent), _) => _ = self.open_saving(extent),
            (SaveAction::Choose(extent), Some(saving)) => {
                saving.extent = extent;
                self.check_edits();
            }
            (SaveAction::SyncMetadata(syncs), Some(saving)) => {
                saving.syncs_metadata = syncs;
                self.check_edits();
            }
            (SaveAction::Confirm, _) => _ = self.start_saving(),
            (SaveAction::Cancel, _) | (_, None) => self.saving = None,
        }
    }

    fn open_saving(&mut self, extent: Extent) -> Option<()> {
        let (file, kernel) = self.workspace.shown_kernel()?;
        file.code_object(kernel)?;
        let saving = self.saving.insert(Saving {
            kernel,
            extent,
            syncs_metadata: true,
            status: SaveStatus::Reviewing,
            fallback: None,
            refusals: Vec::new(),
        });
        let has_edits = saving.kernels(&self.workspace).next().is_some();
        if !has_edits && saving.left_out(&self.workspace) == 0 {
            self.start_saving()
        } else {
            self.check_edits()
        }
    }

    /// Has the worker try the edits, so that the review can say which will be left out.
    fn check_edits(&mut self) -> Option<()> {
        let saving = self.saving.as_mut()?;
        saving.refusals.clear();
        let job = Save {
            is_dry_run: true,
            ..saving.job(&self.workspace)?
        };
        self.start_save_job(job, SaveStatus::Checking)
    }

    fn start_saving(&mut self) -> Option<()> {
        let saving = (self.saving.as_ref()).filter(|it| it.is_ready(&self.workspace))?;
        let job = saving.job(&self.workspace)?;
        self.start_save_job(job, SaveStatus::Working(Stage::Reading))
    }

    fn start_save_job(&mut self, job: Save, status: SaveStatus) -> Option<()> {
        let (saving, workspace) = (self.saving.as_mut()?, &self.workspace);
        let disk = (workspace.library.build(saving.kernel.build)?).disk(saving.kernel.file())?;
        let edits = saving.accepted(workspace);
        let task = Task::Save {
            name: saving.name(workspace)?,
            edits: (edits.map(|(id, it)| (id, it.current().bytes().into()))).collect(),
        };
        saving.status = status;
        self.start_job((task, Job::Save(job), JobInput::File(disk.handle.clone())));
        Some(())
    }

    /// The dialog goes with its file.
    pub(super) fn follow_saved_file(&mut self) {
        let is_orphan = |it: &Saving| self.workspace.library.build(it.kernel.build).is_none();
        if self.saving.as_ref().is_some_and(is_orphan) {
            self.advance_saving(SaveAction::Cancel);
        }
    }

    pub(super) fn take_saving_news(&mut self, reply: Reply) {
        match (&mut self.saving, reply) {
            (Some(saving), Reply::Saving(stage)) => saving.status = SaveStatus::Working(stage),
            (Some(saving), Reply::Refusals(refusals)) => saving.refusals = refusals,
            (Some(saving), Reply::Done) => saving.status = SaveStatus::Reviewing,
            (Some(saving), Reply::Fallback(fallback)) => saving.fallback = Some(fallback),
            (Some(saving), Reply::Failed(cause)) => saving.status = SaveStatus::Refused(cause),
            _ => {}
        }
    }

    pub(super) fn save(&mut self, name: String, blob: Handle, edits: Vec<(KernelId, Vec<u8>)>) {
        for (kernel, bytes) in edits {
            self.workspace
                .change(DocumentId::Kernel(kernel), |it| it.mark_saved(bytes));
        }
        let refused = self.saving.take().map_or(0, |it| it.refusals.len());
        self.say(match refused {
            0 => format!("Saving {name}"),
            _ => format!("Saving {name}, without the edits that were left out"),
        });
        self.emit(Effect::Download(name, Contents::Blob(blob)));
    }
}
