//! Starting the jobs that the state calls for, and ending those that it does not.

use std::mem::take;

use kdscope_protocol::{Checksums, Job};

use crate::code::Instructions;
use crate::document::DocumentId;
use crate::effect::Effect;
use crate::jobs::{JobId, Purpose, Task};
use crate::library::{File, FileId, Progress};
use crate::paste::JobInput;
use crate::route::Panel;
use crate::state::State;

/// Each job is a thread with its own memory.
const FILES_AT_ONCE: usize = 2;

type Plan = (Task, Job, JobInput);

fn needs_listing(file: &File) -> bool {
    matches!(file.progress, Progress::Listing(_) | Progress::Checking(_))
}

fn input_of(file: &File) -> Option<JobInput> {
    Some(JobInput::File(file.disk.as_ref()?.handle.clone()))
}

impl State {
    pub(super) fn start_job(&mut self, (task, job, input): Plan) {
        let id = JobId(self.next_id());
        self.jobs.running.insert(id, task);
        self.emit(Effect::StartJob { id, job, input });
    }

    pub(super) fn end_jobs(&mut self, is_over: impl Fn(&Self, JobId, &Task) -> bool) {
        let running = self.jobs.running.iter();
        let over = running.filter(|&(&id, task)| is_over(self, id, task));
        for id in over.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.jobs.running.remove(&id);
            self.emit(Effect::EndJob(id));
        }
    }

    pub(super) fn cancel_reading(&mut self) {
        for incoming in take(&mut self.incoming) {
            if let Some(folder) = self.workspace.library.folder_mut(incoming.file.build) {
                folder.unread += 1;
            }
        }
        self.jobs.texts.clear();
        self.end_jobs(|_, _, task| matches!(task, Task::ReadText(_)));
        let reading = self.workspace.library.files().filter(|it| it.is_reading());
        for id in reading.map(|file| file.id).collect::<Vec<_>>() {
            self.change_file(id, File::cancel);
        }
    }

    pub(super) fn schedule_jobs(&mut self) {
        self.end_jobs(|state, _, task| !state.still_wants(task));
        while let Some(plan) = self.next_listing() {
            self.start_job(plan);
        }
        if let Some(plan) = self.next_kernel_job() {
            self.start_job(plan);
            self.give_way_to_user();
        }
        let plans = [self.next_text(), self.next_checksum()];
        plans
            .into_iter()
            .flatten()
            .for_each(|it| self.start_job(it));
    }

    fn still_wants(&self, task: &Task) -> bool {
        let file = |id: FileId| self.files().find(|file| file.id == id);
        match task {
            // A text file's job ends by itself, and its worker is kept.
            Task::List(id) | Task::ReadCode(id) => file(*id).is_some_and(|file| file.is_reading()),
            Task::Checksum(id) => file(*id).is_some(),
            Task::Details(kernel) | Task::Instructions(kernel) => file(kernel.file).is_some(),
            Task::ReadText(request) => match request.purpose {
                Purpose::File(id) => file(id).is_some(),
                _ => true,
            },
            Task::StaleText | Task::Assemble(..) | Task::Save { .. } => true,
        }
    }

    /// Code takes far longer than the rest, so it waits until no file needs listing.
    fn next_listing(&self) -> Option<Plan> {
        let file_of = |task: &Task| match *task {
            Task::List(id) | Task::ReadCode(id) => Some(id),
            _ => None,
        };
        let busy = Vec::from_iter(self.jobs.running.values().filter_map(file_of));
        let mut free = self.files().filter(|file| !busy.contains(&file.id));
        if let Some(file) = free.find(|file| needs_listing(file)) {
            let has_room = self.jobs.count(|task| matches!(task, Task::List(_))) < FILES_AT_ONCE;
            let job = match self.workspace.library.folder(file.build) {
                Some(_) => Job::ListMember,
                None => Job::List,
            };
            return has_room.then_some((Task::List(file.id), job, input_of(file)?));
        }
        let mut free = self
            .workspace
            .library
            .files()
            .filter(|it| !busy.contains(&it.id));
        let file = free.find(|it| matches!(it.progress, Progress::ReadingCode(_)));
        let file = file.filter(|_| busy.len() < FILES_AT_ONCE)?;
        Some((
            Task::ReadCode(file.id),
            Job::ReadCode(file.objects()),
            input_of(file)?,
        ))
    }

    /// One at a time: holding an arrow key down must not start a worker for every row passed.
    fn next_kernel_job(&self) -> Option<Plan> {
        let is_on_kernel = |task: &Task| matches!(task, Task::Details(_) | Task::Instructions(_));
        if self.jobs.count(is_on_kernel) > 0 {
            return None;
        }
        self.next_details().or_else(|| self.next_instructions())
    }

    fn next_instructions(&self) -> Option<Plan> {
        let is_in_view = self.panel == Panel::Code && self.visible().is_some();
        if !is_in_view || self.code().instructions != Instructions::Awaited {
            return None;
        }
        let (file, kernel) = self.workspace.shown_kernel()?;
        let job = Job::Instructions(file.kernel_ref(kernel)?);
        Some((Task::Instructions(kernel), job, input_of(file)?))
    }

    fn next_details(&self) -> Option<Plan> {
        let workspace = &self.workspace;
        let pinned = workspace.pin.as_ref().map(|pin| pin.document);
        let reviewed = self.saving.iter().flat_map(|it| it.kernels(workspace));
        let reviewed = reviewed.map(|(kernel, _)| DocumentId::Kernel(kernel));
        let mut sides = workspace
            .shown_id()
            .into_iter()
            .chain(pinned)
            .chain(reviewed);
        let id = sides.find(|&id| workspace.document(id).is_some_and(|it| it.awaits_details()))?;
        let (file, kernel) = workspace.kernel(id)?;
        let job = Job::Kernel(file.kernel_ref(kernel)?);
        Some((Task::Details(kernel), job, input_of(file)?))
    }

    fn next_text(&mut self) -> Option<Plan> {
        let is_text = |task: &Task| {
            matches!(
                task,
                Task::ReadText(_) | Task::StaleText | Task::Assemble(..)
            )
        };
        if self.jobs.count(is_text) > 0 {
            return None;
        }
        let unassembled =
            (self.workspace.documents()).find_map(|(id, it)| Some((id, it.unassembled()?)));
        if let Some((id, (text, before))) = unassembled {
            let task = Task::Assemble(id, text.clone());
            let job = Job::Reassemble(Box::new(before.clone()));
            return Some((task, job, JobInput::Text(text.clone())));
        }
        let request = self.jobs.texts.pop_front()?;
        let (job, input) = (Job::ReadText(request.options.clone()), request.text.clone());
        Some((Task::ReadText(request), job, input))
    }

    /// Checksums read the whole file, so they wait for every listing, and after Cancel for an edit.
    fn next_checksum(&mut self) -> Option<Plan> {
        if self
            .jobs
            .count(|it| matches!(it, Task::List(_) | Task::Checksum(_)))
            > 0
        {
            return None;
        }
        let is_due = |file: &File| {
            !Checksums::ends_cover(file.size)
                && !self.jobs.checksummed.contains(&file.id)
                && (matches!(file.progress, Progress::ReadingCode(_) | Progress::Done)
                    || self.workspace.unsaved_files().any(|id| id == file.id))
        };
        let file = self.workspace.library.files().find(|file| is_due(file))?;
        self.jobs.checksummed.insert(file.id);
        Some((Task::Checksum(file.id), Job::Checksum, input_of(file)?))
    }
}
