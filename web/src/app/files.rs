//! Opening files, and the worker jobs that read them.

use std::collections::BTreeMap;

use kdscope_worker::{Job, Message, Reply, Running};
use web_sys::{Blob, File};

use super::{App, Msg, Task};
use crate::browser;
use crate::examples::{Content, Example};
use crate::state::{KernelId, Listing};

/// Each job is a thread with its own memory.
const FILES_AT_ONCE: usize = 2;

#[derive(Default)]
pub struct Files {
    /// By listing id.
    handles: BTreeMap<u32, File>,
    /// Listings that have been started. One that turned out to be text has no job.
    jobs: BTreeMap<u32, Option<Running>>,
    /// The kernel whose metadata is being fetched.
    details: Option<Running>,
    detailed: Option<KernelId>,
}

pub fn worker_url() -> String {
    browser::asset("worker_loader.js")
}

impl App {
    /// Starts a job on a listing's file.
    pub(super) fn start(&self, job: &Job, listing: u32, task: Task) -> Running {
        self.start_on(
            job,
            self.files.handles.get(&listing).map(AsRef::as_ref),
            task,
        )
    }

    pub(super) fn start_on(&self, job: &Job, blob: Option<&Blob>, task: Task) -> Running {
        let scope = self.scope.clone();
        kdscope_worker::start(&worker_url(), job, blob, move |message| {
            scope.send_message(Msg::Worker(task.clone(), message))
        })
    }

    /// Lets a job run for as long as its listing is there.
    pub(super) fn keep_job(&mut self, listing: u32, job: Running) {
        self.files.jobs.insert(listing, Some(job));
    }

    pub(super) fn open(&mut self, files: Vec<File>, is_pair: bool) {
        if files.is_empty()
            || ((is_pair || self.state.opening_replaces()) && !self.may_drop_edits())
        {
            return;
        }
        let ids = self.state.expect(files.iter().map(File::name), is_pair);
        self.files.handles.extend(ids.into_iter().zip(files));
    }

    pub(super) fn open_example(&mut self, example: &'static Example) {
        let (names, opened): (&[&str], fn(_) -> _) = match &example.content {
            Content::Text(text) => {
                self.state.paste.options = Default::default();
                return self.pasted((*text).into());
            }
            Content::Files(names) => (names, Msg::Open),
            Content::Pair(names) => (names, Msg::OpenPair),
        };
        self.scope.send_future(async move {
            let mut files = Vec::new();
            for name in names {
                let Ok(file) = browser::fetch_example(name).await else {
                    return Msg::Problem(format!(
                        "The example {name} could not be fetched from this site."
                    ));
                };
                files.push(file);
            }
            opened(files)
        });
    }

    pub(super) fn listed(&mut self, id: u32, message: Message) {
        let Some(file) = self.files.handles.get(&id).cloned() else {
            return;
        };
        browser::publish("worker-memory", Some(&message.memory.to_string()));
        match message.reply {
            Reply::IsText => {
                self.files.jobs.insert(id, None);
                self.read_text_file(id, file);
            }
            reply => self
                .state
                .update_listing(id, |listing| listing.receive(reply, file.size() as u64)),
        }
    }

    pub(super) fn detailed(&mut self, id: KernelId, reply: Reply) {
        match reply {
            Reply::Kernel(full, _) => {
                if let Some(sheet) = self
                    .state
                    .library
                    .listing_mut(id.listing)
                    .and_then(|listing| listing.sheets.get_mut(&id.row))
                {
                    sheet.learn(&full);
                }
            }
            Reply::Failed(cause) => {
                self.files.details = None;
                self.state.problem = Some(format!(
                    "This kernel's metadata could not be read, so the checks that need it are off: {cause}."
                ));
            }
            _ => self.files.details = None,
        }
    }

    /// Starts the jobs that the state calls for, and ends those that it no longer does.
    pub(super) fn settle_files(&mut self) {
        let state = &self.state;
        self.files
            .handles
            .retain(|&id, _| state.listings().any(|listing| listing.id == id));
        let is_rereading = |listing: &Listing| listing.reading.is_some() && state.paste.is_reading;
        self.files.jobs.retain(|&id, _| {
            state
                .listings()
                .any(|listing| listing.id == id && (listing.is_reading() || is_rereading(listing)))
        });
        let waiting = state
            .listings()
            .filter(|listing| listing.is_listing() && !self.files.jobs.contains_key(&listing.id));
        let free = FILES_AT_ONCE.saturating_sub(self.files.jobs.len());
        for id in waiting
            .take(free)
            .map(|listing| listing.id)
            .collect::<Vec<_>>()
        {
            let job = self.start(&Job::List, id, Task::List(id));
            self.files.jobs.insert(id, Some(job));
        }
        // One request at a time: holding an arrow key down must not start a worker for every row passed.
        if self.files.details.is_none() && self.files.detailed != state.kernel() {
            self.files.detailed = state.kernel();
            let wanted = state
                .kernel()
                .and_then(|id| Some((id, state.listing()?.kernel_ref(id.row)?)));
            self.files.details = wanted.map(|(id, kernel)| {
                self.start(&Job::Kernel(kernel), id.listing, Task::Details(id))
            });
        }
    }
}
