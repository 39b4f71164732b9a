//! Getting text to the worker, which has the reader, one text at a time.

use std::rc::Rc;

use kdscope_core::link;
use kdscope_core::text::Options;
use kdscope_worker::{Job, Reply, Running, Source};
use web_sys::File;

use super::files::start;
use super::message::send_later;
use super::{App, Msg, Task};
use crate::state::{Action, Destination, Edit, LONG_TEXT, Request};

enum Work {
    Read(Request),
    Assemble(String),
}

#[derive(Default)]
pub struct Texts {
    running: Option<(Work, Running)>,
    queue: Vec<Request>,
}

fn is_from_box(request: &Request) -> bool {
    matches!(
        request.destination,
        Destination::Pasted | Destination::Typed
    )
}

impl App {
    pub(super) fn pasted(&mut self, text: Rc<str>) {
        // These two answered questions about the previous text.
        let options = &mut self.state.paste.options;
        (options.byte_order, options.register) = (None, None);
        let options = options.clone();
        self.read(Request {
            text,
            options,
            destination: Destination::Pasted,
        });
    }

    pub(super) fn read(&mut self, request: Request) {
        let paste = &mut self.state.paste;
        if is_from_box(&request) {
            self.texts.queue.retain(|waiting| !is_from_box(waiting));
            self.texts.running.take_if(|(work, _)| matches!(work, Work::Read(old) if is_from_box(old) && old.text.len() >= LONG_TEXT));
            paste.options = request.options.clone();
            paste.text = request.text.clone();
            if request.text.trim().is_empty() {
                (paste.error, paste.asks_register) = (None, false);
                return;
            }
            if link::is_link(&request.text) {
                return self.state.take_link(&request.text);
            }
        }
        self.texts.queue.push(request);
    }

    pub(super) fn read_text_file(id: u32, file: File) {
        send_later(async move {
            // The worker reads a long file itself: copying it through this thread would freeze the page.
            let text = if file.size() >= LONG_TEXT as f64 {
                Ok(String::new())
            } else {
                gloo::file::futures::read_as_text(&gloo::file::File::from(file))
                    .await
                    .map_err(|error| error.to_string())
            };
            match text {
                Ok(text) => Msg::Read(Request {
                    text: text.into(),
                    options: Options::default(),
                    destination: Destination::Listing(id),
                }),
                Err(cause) => Action::FailListing(id, cause).into(),
            }
        });
    }

    pub(super) fn text_read(&mut self, reply: Reply) {
        let Some((work, _)) = &self.texts.running else {
            return;
        };
        match (work, reply) {
            // The box has moved on.
            (Work::Read(request), Reply::Text(_))
                if is_from_box(request) && !Rc::ptr_eq(&request.text, &self.state.paste.text) => {}
            (Work::Read(request), Reply::Text(result)) => {
                if !self.state.text_replaces(request, &result) || self.may_drop_edits() {
                    self.state.take_text(request.clone(), result);
                }
            }
            (Work::Assemble(text), Reply::Reassembled(result)) => {
                let result = result.map(Rc::from).map_err(|error| error.to_string());
                self.state
                    .apply(Action::Edit(Edit::Assembled(text.clone(), result)));
            }
            (work, Reply::Failed(cause)) => {
                match work {
                    Work::Assemble(text) => self
                        .state
                        .apply(Action::Edit(Edit::Assembled(text.clone(), Err(cause)))),
                    Work::Read(Request {
                        destination: Destination::Listing(id),
                        ..
                    }) => self.state.apply(Action::FailListing(*id, cause)),
                    Work::Read(_) => {
                        self.state.problem = Some(format!("The text could not be read: {cause}."))
                    }
                }
                self.texts.running = None;
            }
            _ => self.texts.running = None,
        }
    }

    pub(super) fn settle_texts(&mut self) {
        let run = |job: Job, text: &str| {
            start(
                &job,
                &Source::new(gloo::file::Blob::new(text).into()),
                Task::Text,
            )
        };
        if self.texts.running.is_none() {
            self.texts.running = if let Some((text, before)) =
                self.state.sheet().and_then(|sheet| sheet.unassembled())
            {
                Some((
                    Work::Assemble(text.into()),
                    run(Job::Reassemble(Box::new(before.clone())), text),
                ))
            } else {
                (!self.texts.queue.is_empty()).then(|| {
                    let request = self.texts.queue.remove(0);
                    let job = Job::ReadText(request.options.clone());
                    let from_file = match request.destination {
                        Destination::Listing(id) if request.text.is_empty() => {
                            self.files.start(&job, id, Task::Text)
                        }
                        _ => None,
                    };
                    let job = from_file.unwrap_or_else(|| run(job, &request.text));
                    (Work::Read(request), job)
                })
            };
        }
        self.state.paste.is_reading = matches!(&self.texts.running, Some((Work::Read(request), _)) if request.text.len() >= LONG_TEXT);
    }
}
