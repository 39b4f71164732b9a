//! What the worker sends back.

use kdscope_protocol::Reply;

use crate::code::Instructions;
use crate::handle::Handle;
use crate::jobs::{JobId, Purpose, Task, TextRequest};
use crate::library::{File, FileId, Progress};
use crate::shared::Shared;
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
            (Task::List(file) | Task::ReadCode(file), reply, _) => self.take_listing(file, reply),
            (Task::Details(kernel), Reply::Kernel(full), _) => {
                self.workspace.add_details(kernel, Some(&full));
            }
            (Task::Instructions(kernel), Reply::Instructions(all), _) => {
                self.last_code.instructions = Some((kernel, Instructions::Read(Shared::new(all))));
            }
            (Task::ReadText(request), Reply::Text(Ok(paste)), _) => self.take_text(request, paste),
            (Task::ReadText(request), Reply::Text(Err(it)), _) => self.refuse_text(request, it),
            (Task::Assemble(id, text), Reply::Reassembled(result), _) => {
                let result = result.as_deref().map_err(ToString::to_string);
                self.workspace
                    .change(id, |it| it.take_assembled(text, result));
            }
            _ => {}
        }
    }

    fn take_listing(&mut self, id: FileId, reply: Reply) {
        match reply {
            Reply::Size(size) => self.change_file(id, |file| file.size = size),
            Reply::IsText => self.read_file_as_text(id),
            Reply::Rows(batch) => self.change_file(id, |file| file.add_batch(batch)),
            Reply::Listed => self.change_file(id, |file| file.progress = Progress::Checking(0)),
            Reply::Checked(objects, notices) => self.change_file(id, |file| {
                objects.into_iter().for_each(|it| file.add_checks(it));
                file.add_notices(notices);
            }),
            Reply::CodeRead(objects, notices) => self.change_file(id, |file| {
                for (object, summaries) in objects {
                    file.add_findings(object, summaries);
                }
                file.add_notices(notices);
            }),
            Reply::Done => self.change_file(id, File::finish_pass),
            _ => {}
        }
    }

    fn take_failure(&mut self, task: Task, cause: String) {
        match task {
            Task::List(id)
            | Task::ReadCode(id)
            | Task::ReadText(TextRequest {
                purpose: Purpose::File(id),
                ..
            }) => self.change_file(id, |file| file.fail(cause)),
            Task::ReadText(_) => self.report(format!("The text could not be read: {cause}.")),
            Task::Details(kernel) => {
                self.workspace.add_details(kernel, None);
                self.report(format!(
                    "This kernel's metadata and code could not be read, so the checks that need \
                     them are off: {cause}."
                ));
            }
            Task::Instructions(kernel) => {
                self.last_code.instructions = Some((kernel, Instructions::Unavailable));
                self.report(format!("This kernel's code could not be listed: {cause}."));
            }
            Task::Assemble(id, text) => {
                self.workspace
                    .change(id, |it| it.take_assembled(text, Err(cause)));
            }
            // A file that has changed fails the next job that the user waits for.
            Task::Checksum(_) | Task::StaleText | Task::Save { .. } => {}
        }
    }
}
