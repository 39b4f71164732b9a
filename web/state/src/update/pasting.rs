//! The paste box, and asking for text to be read.

use std::rc::Rc;

use kdscope_link as link;
use kdscope_model::descriptor::ProcessorSource;
use kdscope_model::target::Target;
use kdscope_text::Options;

use crate::document::DocumentId;
use crate::effect::Effect;
use crate::examples::{Content, Example};
use crate::jobs::{Purpose, Task, TextRequest};
use crate::library::FileId;
use crate::paste::{JobInput, Refusal};
use crate::state::{State, Visit};

impl State {
    pub(super) fn open_example(&mut self, example: &'static Example) {
        self.end_brought_comparison();
        self.log = None;
        if let Content::Text(text) | Content::Crash(text, _) = example.content {
            self.paste_box.options = Options::default();
            self.paste(text.into());
        }
        if !example.files().is_empty() {
            self.emit(Effect::FetchExample(example));
        }
    }

    pub(super) fn focus_paste_box(&mut self) {
        self.show_paste_box();
        self.emit(Effect::FocusPasteBox);
    }

    pub(super) fn show_paste_box(&mut self) {
        self.paste_box.is_open = true;
        if !self.page.takes_input() {
            self.return_to_work();
        }
    }

    pub(super) fn paste(&mut self, text: Rc<str>) {
        self.paste_box.replace_text(text);
        self.read_paste_box(Purpose::Pasted);
    }

    pub(super) fn type_text(&mut self, text: Rc<str>) {
        self.paste_box.edit_text(text);
        self.read_paste_box(Purpose::Typed);
    }

    pub(super) fn calculate(&mut self, text: Rc<str>) {
        self.paste_box.options = Options::default();
        self.show_paste_box();
        self.emit(Effect::TypeOnInPasteBox);
        self.type_text(text);
    }

    pub(super) fn set_paste_options(&mut self, options: Options) {
        self.paste_box.options = options;
        self.read_paste_box(Purpose::Typed);
    }

    fn read_paste_box(&mut self, purpose: Purpose) {
        self.give_up_texts(|it| matches!(it, Purpose::Pasted | Purpose::Typed));
        let text = self.paste_box.text.clone();
        if text.trim().is_empty() {
            self.paste_box.refusal = None;
        } else if link::is_link(&text) {
            self.open_pasted_link(&text);
        } else {
            self.jobs.texts.push_back(TextRequest {
                text: JobInput::Text(text),
                options: self.paste_box.options.clone(),
                purpose,
            });
        }
    }

    fn give_up_texts(&mut self, is_stale: impl Fn(Purpose) -> bool) {
        self.jobs.texts.retain(|request| !is_stale(request.purpose));
        self.end_jobs(|_, _, task| {
            matches!(task, Task::ReadText(it) if is_stale(it.purpose) && it.text.is_long())
        });
        for task in self.jobs.running.values_mut() {
            if matches!(task, Task::ReadText(request) if is_stale(request.purpose)) {
                *task = Task::StaleText;
            }
        }
    }

    fn open_pasted_link(&mut self, text: &str) {
        match link::decode(text) {
            Ok(mut view) => {
                view.embed = None;
                self.paste_box.refusal = None;
                self.paste_box.hide();
                self.open_view(view, None);
                self.visit = Visit::New;
            }
            Err(error) => {
                self.paste_box.refusal = Some(Refusal::Link(error));
                self.show_paste_box();
            }
        }
    }

    /// Reads the text again with another answer to a guess, for the processor on screen.
    pub(super) fn read_otherwise(&mut self, answer: impl Fn(&mut Options)) {
        if let Some(options) = self.paste_options_of_shown() {
            answer(options);
        }
        let shown = self.workspace.shown().map(|document| document.current());
        let stated = shown.filter(|it| it.facts.processor == ProcessorSource::Stated);
        let target = stated.map(|descriptor| descriptor.target);
        self.read_again(|options| {
            options.target = target;
            answer(options);
        });
    }

    /// Naming the processor of untouched text that names none means reading that text for it.
    pub(super) fn read_for(&mut self, target: Target) -> Option<()> {
        let id = self.workspace.shown_id()?;
        let reading = self.workspace.reading(id)?.clone();
        let is_choice = reading.lacks_processor || reading.options.target.is_some();
        if let Some(options) = self.paste_options_of_shown().filter(|_| is_choice) {
            options.target = Some(target);
        }
        let layout = self.workspace.document(id)?.current().layout();
        let order = reading.paste.byte_order;
        let is_lone_dump = order.is_some() && self.workspace.kernel(id).is_none();
        if !reading.lacks_processor || is_lone_dump || self.text_holds_work(id) {
            return None;
        }
        self.read_again(|options| {
            options.target = Some(target);
            // A dump must keep its bytes, whatever would be guessed for the new processor.
            if order.is_some() {
                (options.byte_order, options.layout) = (order, Some(layout));
            }
        })
    }

    /// The paste box's choices, if the descriptor on screen came from its text. They last while the user types on.
    fn paste_options_of_shown(&mut self) -> Option<&mut Options> {
        let reading = self.workspace.reading(self.workspace.shown_id()?)?;
        (self.paste_box.holds(&reading.text)).then_some(&mut self.paste_box.options)
    }

    fn read_again(&mut self, change: impl FnOnce(&mut Options)) -> Option<()> {
        let id = self.workspace.shown_id()?;
        let reading = self.workspace.reading(id)?;
        let mut request = TextRequest {
            text: reading.text.clone(),
            options: reading.options.clone(),
            purpose: Purpose::Again(id),
        };
        change(&mut request.options);
        self.give_up_texts(|it| matches!(it, Purpose::Again(_)));
        self.jobs.texts.push_back(request);
        Some(())
    }

    /// Whether a document, or another from the same text, holds work.
    pub(super) fn text_holds_work(&self, id: DocumentId) -> bool {
        let reading = self.workspace.reading(id);
        let mut all = self.workspace.documents();
        all.any(|(other, it)| self.workspace.reading(other) == reading && it.holds_work())
    }

    pub(super) fn read_file_as_text(&mut self, id: FileId, short: Option<String>) {
        let incoming = self.incoming.iter().find(|it| it.build.id == id.build);
        if let Some(disk) = incoming.and_then(|it| it.build.disk(id)) {
            let text = short.map_or(JobInput::File(disk.handle.clone()), |it| {
                JobInput::Text(it.into())
            });
            self.jobs.texts.push_back(TextRequest {
                text,
                options: Options::default(),
                purpose: Purpose::File(id),
            });
        }
    }
}
