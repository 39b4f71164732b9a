//! Saving a patched file: the review, the worker's job, and the download.

use kdscope_protocol::{Job, Reply, Stage};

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
            (saving.status, saving.way_out) = (SaveStatus::Reviewing, None);
        }
        match (action, &mut self.saving) {
            (SaveAction::Open(extent), _) => _ = self.open_saving(extent),
            (SaveAction::Choose(extent), Some(saving)) => saving.extent = extent,
            (SaveAction::SyncMetadata(syncs), Some(saving)) => saving.syncs_metadata = syncs,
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
            syncs_metadata: false,
            status: SaveStatus::Reviewing,
            way_out: None,
        });
        let has_edits = saving.kernels(&self.workspace).next().is_some();
        if !has_edits && saving.left_out(&self.workspace) == 0 {
            self.start_saving();
        }
        Some(())
    }

    fn start_saving(&mut self) -> Option<()> {
        let (saving, workspace) = (self.saving.as_mut()?, &self.workspace);
        let disk = workspace.library.file(saving.kernel.file)?.disk.as_ref()?;
        let edits = saving.kernels(workspace);
        let task = Task::Save {
            name: saving.name(workspace)?,
            edits: (edits.map(|(id, it)| (id, it.current().bytes().into()))).collect(),
        };
        let job = Job::Save(saving.job(workspace)?);
        saving.status = SaveStatus::Working(Stage::Reading);
        self.start_job((task, job, JobInput::File(disk.handle.clone())));
        Some(())
    }

    /// The dialog goes with its file.
    pub(super) fn follow_saved_file(&mut self) {
        let is_orphan = |it: &Saving| self.workspace.library.file(it.kernel.file).is_none();
        if self.saving.as_ref().is_some_and(is_orphan) {
            self.advance_saving(SaveAction::Cancel);
        }
    }

    pub(super) fn take_saving_news(&mut self, reply: Reply) {
        match (&mut self.saving, reply) {
            (Some(saving), Reply::Saving(stage)) => saving.status = SaveStatus::Working(stage),
            (Some(saving), Reply::WayOut(way_out)) => saving.way_out = Some(way_out),
            (Some(saving), Reply::Failed(cause)) => saving.status = SaveStatus::Refused(cause),
            _ => {}
        }
    }

    pub(super) fn save(&mut self, name: String, blob: Handle, edits: Vec<(KernelId, Vec<u8>)>) {
        for (kernel, bytes) in edits {
            self.workspace
                .change(DocumentId::Kernel(kernel), |it| it.mark_saved(bytes));
        }
        self.saving = None;
        self.say(format!("Saving {name}"));
        self.emit(Effect::Download(name, Contents::Blob(blob)));
    }
}
