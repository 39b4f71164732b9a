//! Opening files, and the worker jobs that read them.

use gloo::timers::callback::Timeout;
use kdscope_worker::{Job, Message, Reply, Running, Source};
use web_sys::File;

use super::message::{deliver, send_later};
use super::{App, Input, Msg, Task, send};
use crate::browser;
use crate::examples::{Content, Example};
use crate::state::{KernelId, Listing};

/// Each job is a thread with its own memory.
const FILES_AT_ONCE: usize = 2;
/// Short enough to leave room for a keystroke in the same frame.
const INDEXING_MS: f64 = 6.0;

struct OpenFile {
    listing: u32,
    handle: File,
    source: Source,
    is_started: bool,
    checksum_job: Option<Running>,
    job: Option<Running>,
}

#[derive(Default)]
pub struct Files {
    open: Vec<OpenFile>,
    /// The job that fetches a kernel's metadata.
    details: Option<Running>,
    indexing: Option<Timeout>,
}

impl Files {
    fn get(&mut self, listing: u32) -> Option<&mut OpenFile> {
        self.open.iter_mut().find(|file| file.listing == listing)
    }

    /// Starts a job on a listing's file.
    pub fn start(&mut self, job: &Job, listing: u32, task: Task) -> Option<Running> {
        Some(start(job, &self.get(listing)?.source, task))
    }
}

pub fn worker_url() -> String {
    browser::asset("worker_loader.js")
}

pub fn start(job: &Job, source: &Source, task: Task) -> Running {
    kdscope_worker::start(&worker_url(), job, source, move |message| {
        deliver(Input::Worker(task.clone(), Box::new(message)))
    })
}

fn index_soon() -> Timeout {
    Timeout::new(0, || send(Msg::Index))
}

impl App {
    pub(super) fn open(&mut self, files: Vec<File>, is_pair: bool) {
        if files.is_empty()
            || ((is_pair || self.state.opening_replaces()) && !self.may_drop_edits())
        {
            return;
        }
        let ids = self
            .state
            .expect(files.iter().map(File::name).collect(), is_pair);
        self.files
            .open
            .extend(ids.zip(files).map(|(listing, handle)| OpenFile {
                listing,
                source: Source::new(handle.clone().into()),
                checksum_job: None,
                handle,
                is_started: false,
                job: None,
            }));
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
        send_later(async move {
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
        let Some(file) = self.files.get(id) else {
            return;
        };
        browser::publish("worker-memory", Some(&message.memory.to_string()));
        match message.reply {
            Reply::IsText => {
                Self::read_text_file(id, file.handle.clone());
                self.state
                    .update_listing(id, &mut |listing| listing.is_text = true);
            }
            reply => {
                let (mut reply, size) = (Some(reply), file.handle.size() as u64);
                self.state.update_listing(id, &mut |listing| {
                    reply
                        .take()
                        .into_iter()
                        .for_each(|reply| listing.receive(reply, size))
                });
            }
        }
    }

    pub(super) fn detailed(&mut self, id: KernelId, reply: Reply) {
        match reply {
            Reply::Kernel(full, _) => self.state.learn(id, Some(&full)),
            Reply::Failed(cause) => {
                self.files.details = None;
                self.state.learn(id, None);
                self.state.problem = Some(format!(
                    "This kernel's metadata could not be read, so the checks that need it are off: {cause}."
                ));
            }
            _ => self.files.details = None,
        }
    }

    /// Demangles names for a moment, and says whether more remain.
    pub(super) fn index_names(&mut self) -> bool {
        let end = js_sys::Date::now() + INDEXING_MS;
        let is_unfinished = self.state.library.listings.iter_mut().any(|listing| {
            while listing.index_next_name() && js_sys::Date::now() < end {}
            listing.is_indexing()
        });
        self.files.indexing = is_unfinished.then(index_soon);
        if !is_unfinished {
            self.state.library.refresh();
        }
        is_unfinished
    }

    /// Starts the jobs that the state calls for, and ends those that it no longer does.
    pub(super) fn settle_files(&mut self) {
        let (state, files) = (&self.state, &mut self.files);
        let mut free = FILES_AT_ONCE;
        files.open.retain_mut(|file| {
            let Some(listing) = state.listings().find(|listing| listing.id == file.listing) else {
                return false;
            };
            if !listing.is_reading() {
                file.job = None;
                if listing.is_whole() && file.checksum_job.is_none() {
                    file.checksum_job = Some(start(&Job::Checksum, &file.source, Task::Checksum));
                }
            } else if free > 0 {
                free -= 1;
                if !std::mem::replace(&mut file.is_started, true) {
                    file.job = Some(start(&Job::List, &file.source, Task::List(file.listing)));
                }
            }
            true
        });
        // One request at a time: holding an arrow key down must not start a worker for every row passed.
        if files.details.is_none() {
            files.details = state.wants_facts().and_then(|id| {
                let kernel = state.library.listing(id.listing)?.kernel_ref(id.row)?;
                files.start(&Job::Kernel(kernel), id.listing, Task::Details(id))
            });
        }
        if files.indexing.is_none() && state.library.listings.iter().any(Listing::is_indexing) {
            files.indexing = Some(index_soon());
        }
    }
}
