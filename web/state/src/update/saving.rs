//! Saving a patched file: the review, the worker's job, and the download.

use kdscope_protocol::{Job, Reply, Save, Stage};

use crate::document::DocumentId;
use crate::effect::{Contents, Effect};
use crate::handle::Handle;
use crate::jobs::Task;
use crate::library::KernelId;
use crate::outputs::Output;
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
            (SaveAction::Open(extent), _) => {
                let shown = self.workspace.shown_kernel().map(|(_, kernel)| kernel);
                shown.and_then(|kernel| self.open_saving(kernel, extent));
            }
            (SaveAction::OpenFor(kernel), _) => _ = self.open_saving(kernel, Extent::File),
            (SaveAction::Choose(extent), Some(saving)) => {
                let edited = Vec::from_iter(saving.kernels(&self.workspace).map(|(id, _)| id));
                saving.extent = extent;
                // The kernel on screen may lie in a code object that has no edits.
                if saving.kernels(&self.workspace).next().is_none() {
                    saving.output.kernel = edited.first().copied().unwrap_or(saving.output.kernel);
                }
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

    fn open_saving(&mut self, kernel: KernelId, extent: Extent) -> Option<()> {
        let output = Output::of(kernel, &self.workspace)?;
        let mut others = self.workspace.unsaved_outputs();
        others.retain(|other| *other != output);
        let saving = self.saving.insert(Saving {
            output,
            others,
            extent,
            syncs_metadata: true,
            status: SaveStatus::Reviewing,
            fallback: None,
            refusals: Vec::new(),
        });
        let has_edits = saving.kernels(&self.workspace).next().is_some();
        if !has_edits && saving.others.is_empty() && saving.left_out(&self.workspace) == 0 {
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
        let file = saving.output.file();
        let disk = workspace.library.build(file.build)?.disk(file)?;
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
        let is_orphan = |it: &Saving| {
            self.workspace
                .library
                .build(it.output.kernel.build)
                .is_none()
        };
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
        let Some(saved) = self.saving.take() else {
            return;
        };
        self.say(match saved.refusals.len() {
            0 => format!("Saving {name}"),
            _ => format!("Saving {name}, without the edits that were left out"),
        });
        self.emit(Effect::Download(name, Contents::Blob(blob)));
        if let [next, rest @ ..] = &saved.others[..] {
            self.advance_saving(SaveAction::OpenFor(next.kernel));
            // A file that keeps unsaved edits, as some were refused, must not come round again.
            self.saving
                .iter_mut()
                .for_each(|it| it.others = rest.into());
        }
    }
}
