//! Starting the jobs that the state calls for, and ending those that it does not.

use kdscope_engine::Depth;
use kdscope_model::descriptor::Descriptor;
use kdscope_protocol::{Checksums, Job};

use crate::code::Content;
use crate::document::DocumentId;
use crate::effect::Effect;
use crate::jobs::{JobId, Purpose, Task};
use crate::library::{Build, BuildId, FileId};
use crate::paste::JobInput;
use crate::shared::Shared;
use crate::state::State;

/// Each job is a thread with its own memory.
const FILES_AT_ONCE: usize = 2;

type Plan = (Task, Job, JobInput);

fn input_of(build: &Build, file: FileId) -> Option<JobInput> {
    Some(JobInput::File(build.disk(file)?.handle.clone()))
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
        self.incoming.clear();
        self.jobs.texts.clear();
        self.end_jobs(|_, _, task| {
            matches!(
                task,
                Task::ReadText(_) | Task::Read(..) | Task::ReadLaunch(..)
            )
        });
        let reading = self.builds().filter(|it| it.engine.pass().is_some());
        for build in Vec::from_iter(reading.cloned()) {
            let listing = build.engine.files().filter(|file| file.is_listing());
            let names = Vec::from_iter(listing.flat_map(|file| file.names()).cloned());
            self.change_build(build.id, |build| build.engine.cancel());
            self.index_names(build.id, names);
        }
    }

    pub(super) fn schedule_jobs(&mut self) {
        self.end_jobs(|state, _, task| !state.still_wants(task));
        self.ask_for_listings();
        while let Some(plan) = self.next_launch().or_else(|| self.next_reading()) {
            self.start_job(plan);
        }
        if let Some(plan) = self.next_kernel_job() {
            self.start_job(plan);
            self.give_way_to_user();
        }
        let plans = [self.next_text(), self.next_source(), self.next_checksum()];
        plans
            .into_iter()
            .flatten()
            .for_each(|it| self.start_job(it));
    }

    /// Adds the pass for the columns that need a listing, once a table has one of them.
    fn ask_for_listings(&mut self) {
        if !self.list.table.needs_listings() && !self.changes.table.needs_listings() {
            return;
        }
        let is_due = |build: &&Shared<Build>| {
            let reads_it =
                |task: &Task| matches!(task, Task::Read(file, _) if file.build == build.id);
            build.engine.depth() < Depth::Listings && self.jobs.count(reads_it) == 0
        };
        let due = self.workspace.library.builds().filter(is_due);
        for id in Vec::from_iter(due.map(|build| build.id)) {
            self.change_build(id, |build| build.engine.deepen(Depth::Listings));
        }
    }

    fn still_wants(&self, task: &Task) -> bool {
        let is_open = |id: BuildId| self.builds().any(|build| build.id == id);
        match task {
            Task::Read(file, _) | Task::Checksum(file) => is_open(file.build),
            Task::ReadLaunch(build, _) => is_open(*build),
            Task::Details(kernel) | Task::Listing(kernel) | Task::Stop(kernel, _) => {
                is_open(kernel.build)
            }
            Task::ReadText(request) => match request.purpose {
                Purpose::File(file) => is_open(file.build),
                _ => true,
            },
            Task::StaleText
            | Task::Assemble(..)
            | Task::Save { .. }
            | Task::Align(_)
            | Task::ReadSource(_) => true,
        }
    }

    fn launches_under_way(&self) -> usize {
        self.jobs.count(|it| matches!(it, Task::ReadLaunch(..)))
    }

    fn next_launch(&mut self) -> Option<Plan> {
        let has_room = self.launches_under_way() < FILES_AT_ONCE;
        let mut builds = self.incoming.iter_mut().map(|it| &mut it.build);
        let build = builds
            .find(|it| has_room && !it.launch_files.is_empty())?
            .make_mut();
        let source = build.launch_files.make_mut().pop()?;
        let input = input_of(build, build.file(source.file))?;
        Some((Task::ReadLaunch(build.id, source), Job::ReadLaunch, input))
    }

    /// Code takes far longer than the rest, so it waits until no file needs listing, and its build is open.
    fn next_reading(&mut self) -> Option<Plan> {
        let waiting = self
            .builds()
            .filter_map(|it| Some((it.engine.next_depth()?, it.id)));
        let (depth, id) = waiting.min()?;
        let is_code = depth >= Depth::Checks;
        let is_in_the_way =
            |task: &Task| matches!(*task, Task::Read(_, own) if is_code || own < Depth::Checks);
        if self.jobs.count(is_in_the_way) >= FILES_AT_ONCE
            || self.launches_under_way() > 0
            || (is_code && self.workspace.library.build(id).is_none())
        {
            return None;
        }
        let build = self.build_mut(id)?;
        let job = build.engine.next_job()?;
        let file = build.file(job.file());
        Some((
            Task::Read(file, depth),
            Job::Read(job),
            input_of(build, file)?,
        ))
    }

    /// One at a time: holding an arrow key down must not start a worker for every row passed.
    fn next_kernel_job(&self) -> Option<Plan> {
        let is_on_kernel = |task: &Task| {
            matches!(
                task,
                Task::Details(_) | Task::Stop(..) | Task::Listing(_) | Task::Align(_)
            )
        };
        if self.jobs.count(is_on_kernel) > 0 {
            return None;
        }
        self.next_details()
            .or_else(|| self.next_stop())
            .or_else(|| self.next_listing())
            .or_else(|| self.next_alignment())
    }

    fn next_stop(&self) -> Option<Plan> {
        let (build, kernel) = self.workspace.shown_kernel()?;
        let descriptor = self.workspace.shown()?.current();
        let counter = descriptor.awaited_counter()?;
        if descriptor.code().is_err() || self.jobs.unreadable.contains(&kernel) {
            return None;
        }
        let reference = build.kernel(kernel)?.reference()?;
        Some((
            Task::Stop(kernel, counter.clone().into()),
            Job::Stop(reference, Descriptor::clone(descriptor).into()),
            input_of(build, kernel.file())?,
        ))
    }

    fn next_listing(&self) -> Option<Plan> {
        let workspace = &self.workspace;
        let sides = workspace
            .shown_id()
            .into_iter()
            .chain(workspace.pin.as_ref().map(|pin| pin.document));
        let mut awaited = sides.filter(|&id| {
            self.page.shows_code() && matches!(self.fetched.of(workspace, id), Content::Awaited)
        });
        let (build, kernel) = workspace.kernel(awaited.next()?)?;
        let job = Job::Listing(build.kernel(kernel)?.reference()?);
        Some((Task::Listing(kernel), job, input_of(build, kernel.file())?))
    }

    fn next_alignment(&self) -> Option<Plan> {
        let listings = &self
            .code
            .pair
            .as_ref()
            .filter(|it| it.rows.is_none())?
            .listings;
        Some((
            Task::Align(listings.clone()),
            Job::Align(listings.clone()),
            JobInput::Text("".into()),
        ))
    }

    fn next_source(&mut self) -> Option<Plan> {
        let is_busy = self.jobs.count(|it| matches!(it, Task::ReadSource(_))) > 0;
        let file = self.jobs.sources.pop_front_if(|_| !is_busy)?;
        Some((
            Task::ReadSource(file.name),
            Job::ReadSource,
            JobInput::File(file.handle),
        ))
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
        let (build, kernel) = workspace.kernel(id)?;
        let job = Job::Kernel(build.kernel(kernel)?.reference()?);
        Some((Task::Details(kernel), job, input_of(build, kernel.file())?))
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
        if self.jobs.count(|it| {
            matches!(
                it,
                Task::Read(_, Depth::Descriptors | Depth::Metadata) | Task::Checksum(_)
            )
        }) > 0
        {
            return None;
        }
        let is_due = |build: &Build, file: FileId, size: u64| {
            let is_cut_short = || build.engine.cancelled_pass().is_some();
            // A server notices a change by itself.
            build.served_as.is_none()
                && !Checksums::ends_cover(size)
                && !self.jobs.checksummed.contains(&file)
                && build.engine.file(file.number).has_descriptors()
                && (!is_cut_short() || self.workspace.unsaved_files().any(|id| id == file))
        };
        let (build, file) = self.workspace.library.builds().find_map(|build| {
            let mut files = build
                .sizes
                .iter()
                .map(|(&number, &size)| (build.file(number), size));
            Some((
                build,
                files.find(|&(file, size)| is_due(build, file, size))?.0,
            ))
        })?;
        let input = input_of(build, file)?;
        self.jobs.checksummed.insert(file);
        Some((Task::Checksum(file), Job::Checksum, input))
    }
}
