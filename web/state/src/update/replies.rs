//! What the worker sends back.

use std::sync::Arc;

use kdscope_protocol::Reply;

use crate::document::Mistake;
use crate::handle::Handle;
use crate::jobs::{JobId, Purpose, Task, TextRequest};
use crate::library::FileId;
use crate::state::State;

impl State {
    pub(super) fn take_reply(&mut self, job: JobId, reply: Reply, blob: Option<Handle>) {
        let Some(task) = self.jobs.running.get(&job).cloned() else {
            return;
        };
        if matches!(reply, Reply::Done | Reply::Failed(_)) {
            self.end_jobs(|_, id, _| id == job);
        }
        match (task, reply, blob) {
            (Task::Save { name, edits }, _, Some(blob)) => self.save(name, blob, edits),
            (Task::Save { .. }, reply, None) => self.take_saving_news(reply),
            (task, Reply::Failed(cause), _) => self.take_failure(task, cause),
            (Task::Read(file, _), reply, _) => self.take_reading(file, reply),
            (Task::ReadLaunch(build, source), Reply::Launch(Some(packet)), _) => {
                self.change_build(build, |it| it.engine.take_launch(source, *packet));
            }
            (Task::Stop(kernel, counter), Reply::Stop(stop), _) => {
                self.take_stop(kernel, &counter, *stop);
            }
            (Task::Details(kernel), Reply::Kernel(full), _) => {
                self.workspace.add_details(kernel, Some(&full));
            }
            (Task::Listing(kernel), Reply::Listing(listing), _) => {
                let listing = listing.map(|it| Arc::new((*it).into()));
                self.fetched.take(kernel, listing, &self.workspace)
            }
            (Task::Align(listings), Reply::Aligned(rows), _) => {
                self.take_alignment(&listings, rows)
            }
            (Task::ReadSource(name), Reply::Source(text), _) => self.take_source(name, &text),
            (Task::ReadText(request), Reply::Text(Ok(paste)), _) => self.take_text(request, *paste),
            (Task::ReadText(request), Reply::Text(Err(it)), _) => self.refuse_text(request, it),
            (Task::Assemble(id, text), Reply::Reassembled(result), _) => {
                let result = result.as_deref().map_err(|it| Mistake::new(it, it.line));
                self.workspace
                    .change(id, |it| it.take_assembled(text, result));
            }
            _ => {}
        }
    }

    fn take_reading(&mut self, id: FileId, reply: Reply) {
        match reply {
            Reply::Size(size) => self.change_file(id, |it| _ = it.sizes.insert(id.number, size)),
            Reply::IsText(short) => self.read_file_as_text(id, short),
            Reply::Reports(reports) => self.change_file(id, |build| {
                reports
                    .into_iter()
                    .for_each(|report| build.engine.take(id.number, report));
            }),
            Reply::Done => self.change_file(id, |build| build.engine.end_job(id.number)),
            _ => {}
        }
    }

    fn take_failure(&mut self, task: Task, cause: String) {
        match task {
            Task::Read(id, _)
            | Task::ReadText(TextRequest {
                purpose: Purpose::File(id),
                ..
            }) => self.fail_file(id, cause),
            Task::ReadText(_) => self.report(format!("The text could not be read: {cause}.")),
            Task::Details(kernel) => {
                self.workspace.add_details(kernel, None);
                self.report(format!(
                    "This kernel's metadata and code could not be read, so the checks that need \
                     them are off: {cause}."
                ));
            }
            Task::Stop(kernel, _) => {
                self.jobs.unreadable.insert(kernel);
                self.report(format!(
                    "The place of the crash could not be looked up: {cause}."
                ));
            }
            // Without its launch, a kernel's occupancy stays marked as an upper bound.
            Task::ReadLaunch(..) => {}
            Task::Align(listings) => {
                self.take_alignment(&listings, Vec::new());
                self.report(format!("The two builds could not be aligned: {cause}."));
            }
            Task::ReadSource(name) => self.report(format!("{name} could not be read: {cause}.")),
            Task::Listing(kernel) => {
                self.fetched.take(kernel, None, &self.workspace);
                self.report(format!("This kernel's code could not be listed: {cause}."));
            }
            Task::Assemble(id, text) => {
                self.workspace.change(id, |it| {
                    it.take_assembled(text, Err(Mistake::new(cause, None)))
                });
            }
            // A file that has changed fails the next job that the user waits for.
            Task::Checksum(_) | Task::StaleText | Task::Save { .. } => {}
        }
    }
}
