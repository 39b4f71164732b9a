//! The root component. It turns browser events into changes of state, and state into effects.

mod files;
mod listeners;
mod saving;
mod texts;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use kdscope_core::link;
use kdscope_worker::{Message, Running};
pub use saving::Save;
use wasm_bindgen::JsCast;
use web_sys::File;
use yew::html::Scope;
use yew::prelude::*;

use crate::browser;
use crate::browser::address::{self, AddressBar};
use crate::examples::Example;
use crate::shared::Shared;
use crate::state::{Action, Edit, KernelId, Page, Request, Scene, State};
use crate::view;

const TOAST_MS: u32 = 2500;

pub enum Msg {
    Do(Action),
    /// The address changed under the page: Back, Forward, a link followed or typed.
    Navigated,
    Explore,
    ChooseFile,
    Open(Vec<File>),
    OpenPair(Vec<File>),
    Example(&'static Example),
    Worker(Task, Message),
    Cancel,
    CloseLibrary,
    ShowPasteBox,
    /// A whole new text from the clipboard, or an example.
    Pasted(Rc<str>),
    Read(Request),
    Save(Save),
    CopyLink,
    Export(view::Export),
    Toast(String),
    Problem(String),
    Scrolled(i32),
    Resized,
    /// A link was clicked, so the current history entry is about to be left.
    Leaving,
}

/// What a worker's reply is about.
#[derive(Clone)]
pub enum Task {
    List(u32),
    Details(KernelId),
    Text(Request),
    Download(Rc<saving::Download>),
}

pub struct App {
    state: State,
    scope: Scope<App>,
    scene: Option<Shared<Scene>>,
    files: files::Files,
    /// The text being read, and the download being composed. A new one cancels the last.
    text_job: Option<Running>,
    save_job: Option<Running>,
    address: AddressBar,
    /// The fragment and history note last written.
    written: (String, Option<String>),
    /// The kernel that the list last scrolled to.
    revealed: Option<KernelId>,
    scroll_top: i32,
    toast: Option<(String, Timeout)>,
    /// A control to give focus to once it is drawn.
    focus: Option<&'static str>,
    send: Callback<Msg>,
    _listeners: Vec<EventListener>,
    leaving_guard: Option<EventListener>,
}

impl Component for App {
    type Message = Msg;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let send = context.link().callback(|message| message);
        let mut app = Self {
            state: State::default(),
            scope: context.link().clone(),
            scene: None,
            files: files::Files::default(),
            text_job: None,
            save_job: None,
            address: AddressBar::default(),
            written: Default::default(),
            revealed: None,
            scroll_top: 0,
            toast: None,
            focus: None,

            _listeners: listeners::attach(&send),
            leaving_guard: None,
            send,
        };
        app.handle(Msg::Navigated);
        app.settle();
        if app.state.subject.is_none() {
            kdscope_worker::warm_up(&files::worker_url());
        }
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Msg) -> bool {
        let changes_state = !matches!(message, Msg::Scrolled(_) | Msg::Resized | Msg::Toast(_));
        self.handle(message);
        if changes_state {
            self.settle();
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let toast = self.toast.as_ref().map_or("", |(text, _)| text);
        view::app(
            &self.state,
            self.scene.as_ref(),
            self.scroll_top,
            toast,
            &self.send,
        )
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if let Some(control) = self.focus.take().and_then(view::by_id) {
            _ = control.focus();
            control
                .dyn_ref::<web_sys::HtmlInputElement>()
                .inspect(|input| input.select());
        }
        if let Some(bit) = self.state.bit_to_reveal.take() {
            view::reveal_field(bit);
        }
        if std::mem::replace(&mut self.revealed, self.state.kernel()) != self.revealed
            && let Some(position) = self.revealed.and_then(|id| self.state.library.position(id))
        {
            view::reveal_kernel(position, self.state.library.shown.len());
        }
    }
}

impl App {
    fn handle(&mut self, message: Msg) {
        match message {
            Msg::Do(action @ Action::Edit(Edit::Begin(..))) => {
                self.state.apply(action);
                self.focus = Some("amount");
            }
            Msg::Do(Action::Edit(edit)) => match self.state.reread_for(&edit) {
                Some(request) => self.read(request),
                None => self.state.apply(Action::Edit(edit)),
            },
            Msg::Do(Action::Ask(query)) => {
                self.state.apply(Action::Ask(query));
                self.scroll_top = 0;
                view::by_id("kernels").inspect(|list| list.set_scroll_top(0));
            }
            Msg::Do(action) => self.state.apply(action),
            Msg::Navigated => {
                self.address.moved();
                self.written = (address::fragment(), address::stored());
                self.state
                    .navigate(&self.written.0, self.written.1.as_deref());
            }
            Msg::Explore => (self.state.page, self.state.has_moved) = (Page::Explorer, true),
            Msg::ChooseFile => _ = view::by_id("file").inspect(|input| input.click()),
            Msg::Open(files) => self.open(files, false),
            Msg::OpenPair(files) => self.open(files, true),
            Msg::Example(example) => self.open_example(example),
            Msg::Worker(Task::List(id), message) => self.listed(id, message),
            Msg::Worker(Task::Details(id), message) => self.detailed(id, message.reply),
            Msg::Worker(Task::Text(request), message) => self.text_read(request, message.reply),
            Msg::Worker(Task::Download(download), message) => self.composed(&download, message),
            Msg::Cancel => {
                self.text_job = None;
                self.state.cancel_reading();
            }
            Msg::CloseLibrary if self.may_drop_edits() => self.state.close_library(),
            Msg::CloseLibrary | Msg::Resized => {}
            Msg::ShowPasteBox => {
                self.state.has_moved = self.state.page != Page::Explorer;
                (self.state.page, self.state.paste.is_open, self.focus) =
                    (Page::Explorer, true, Some("paste"));
            }
            Msg::Pasted(text) => self.pasted(text),
            Msg::Read(request) => self.read(request),
            Msg::Save(save) => self.save(save),
            Msg::CopyLink => {
                let url = self
                    .state
                    .view()
                    .map(|view| link::encode(&view).map(|fragment| address::url(&fragment)));
                self.copy(url, "Link copied");
            }
            Msg::Export(export) => self.copy(export.text(&self.state), "Copied"),
            Msg::Toast(text) => {
                let scope = self.scope.clone();
                let clear = move || scope.send_message(Msg::Toast(String::new()));
                self.toast = (!text.is_empty()).then(|| (text, Timeout::new(TOAST_MS, clear)));
            }
            Msg::Problem(problem) => self.state.problem = Some(problem),
            Msg::Scrolled(top) => self.scroll_top = top,
            Msg::Leaving => self.address.flush(),
        }
    }

    /// Brings everything that follows from the state up to date.
    fn settle(&mut self) {
        self.state.settle();
        self.settle_files();
        let sheet = self.state.sheet();
        if !self
            .scene
            .as_ref()
            .zip(sheet)
            .is_some_and(|(scene, sheet)| scene.shows(sheet))
        {
            self.scene = sheet.map(|sheet| Shared::new(Scene::of(sheet)));
            let title = self.scene.as_ref().map_or("kdscope".into(), |scene| {
                format!("{} · kdscope", scene.title)
            });
            document().set_title(&title);
        }
        if self.state.library.listings.is_empty() {
            self.scroll_top = 0;
        }
        let guard = self.leaving_guard.take();
        self.leaving_guard = self
            .state
            .library
            .has_unsaved_edits()
            .then(|| guard.unwrap_or_else(listeners::guard_leaving));
        self.write_address();
    }

    fn write_address(&mut self) {
        let permalink = self
            .state
            .view()
            .map(|view| link::encode(&view).unwrap_or_default());
        browser::publish(
            "permalink",
            permalink
                .as_ref()
                .map(|fragment| address::url(fragment))
                .as_deref(),
        );
        let is_step = std::mem::take(&mut self.state.has_moved);
        // With nothing on screen the address stays as it is, so that a damaged link can be mended by hand.
        let Some(fragment) = self
            .state
            .page_fragment()
            .or(permalink)
            .or(is_step.then(String::new))
        else {
            return;
        };
        let entry = (fragment, self.state.history_note());
        if entry != self.written {
            self.address.show(&entry.0, entry.1.clone(), is_step);
            self.written = entry;
        }
    }

    fn copy(&mut self, text: Option<Result<String, link::Error>>, done: &'static str) {
        match text {
            Some(Ok(text)) => self.scope.send_future(async move {
                if browser::copy(&text).await {
                    Msg::Toast(done.into())
                } else {
                    Msg::Problem(format!(
                        "The browser did not allow copying. Select the text here instead:\n{text}"
                    ))
                }
            }),
            Some(Err(error)) => self.state.problem = Some(format!("Cannot make a link: {error}.")),
            None => {}
        }
    }

    fn may_drop_edits(&self) -> bool {
        !self.state.library.has_unsaved_edits()
            || gloo::dialogs::confirm(
                "The open file has edits that you have not downloaded. Drop them?",
            )
    }
}
