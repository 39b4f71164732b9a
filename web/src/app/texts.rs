//! Getting text to the reader: at once if it is short, through the worker if it is long.

use std::rc::Rc;

use kdscope_core::text::{self, Options, Paste};
use kdscope_core::{limits, link};
use kdscope_worker::{Job, Reply};
use web_sys::File;

use super::{App, Msg, Task};
use crate::state::{Destination, LONG_TEXT, Request};

impl App {
    pub(super) fn pasted(&mut self, text: Rc<str>) {
        // These two answered questions about the previous text.
        let mut options = self.state.paste.options.clone();
        (options.byte_order, options.register) = (None, None);
        self.read(Request {
            text,
            options,
            destination: Destination::Pasted,
        });
    }

    pub(super) fn read(&mut self, request: Request) {
        let paste = &mut self.state.paste;
        if !matches!(request.destination, Destination::Listing(_)) {
            (self.text_job, paste.is_reading) = (None, false);
            let is_reread = Rc::ptr_eq(&paste.text, &request.text) && !paste.is_open;
            paste.text = request.text.clone();
            // A processor chosen for the descriptor on screen is not meant for the next paste too.
            if !is_reread {
                paste.options = request.options.clone();
            }
            if request.text.trim().is_empty() {
                (paste.error, paste.asks_register) = (None, false);
                return;
            }
            if link::is_link(&request.text) {
                return self.state.take_link(&request.text);
            }
        }
        if (LONG_TEXT..=limits::TEXT_BYTES).contains(&request.text.len()) {
            paste.is_reading = true;
            let job = Job::ReadText(request.options.clone());
            let blob = gloo::file::Blob::new(&*request.text);
            let (destination, job) = (
                request.destination,
                self.start_on(&job, Some(blob.as_ref()), Task::Text(request)),
            );
            match destination {
                Destination::Listing(id) => self.keep_job(id, job),
                _ => self.text_job = Some(job),
            }
        } else {
            let result = text::read(&request.text, &request.options);
            self.take_text(request, result);
        }
    }

    pub(super) fn text_read(&mut self, request: Request, reply: Reply) {
        self.state.paste.is_reading = false;
        match (reply, request.destination) {
            (Reply::Text(result), _) => self.take_text(request, result),
            (Reply::Failed(cause), Destination::Listing(id)) => {
                self.state.update_listing(id, |listing| listing.fail(cause))
            }
            (Reply::Failed(cause), _) => {
                self.state.problem = Some(format!("The text could not be read: {cause}."))
            }
            _ => {}
        }
    }

    fn take_text(&mut self, request: Request, result: Result<Paste, text::Error>) {
        if !self.state.text_replaces(&request, &result) || self.may_drop_edits() {
            self.state.take_text(request, result);
        }
    }

    pub(super) fn read_text_file(&mut self, id: u32, file: File) {
        let fail = move |cause: String| {
            Msg::Worker(
                Task::List(id),
                kdscope_worker::Message {
                    reply: Reply::Failed(cause),
                    memory: 0,
                    blob: None,
                },
            )
        };
        self.scope.send_future(async move {
            if file.size() > limits::TEXT_BYTES as f64 {
                return fail(format!(
                    "the text is past the limit of {} MiB",
                    limits::TEXT_BYTES >> 20
                ));
            }
            match gloo::file::futures::read_as_text(&gloo::file::File::from(file)).await {
                Ok(text) => Msg::Read(Request {
                    text: text.into(),
                    options: Options::default(),
                    destination: Destination::Listing(id),
                }),
                Err(error) => fail(error.to_string()),
            }
        });
    }
}
