//! The root component. It turns messages into changes of state, and state into effects.

mod files;
mod listeners;
mod message;
mod saving;
mod sharing;
mod texts;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use kdscope_worker::{Message, Running};
pub use message::{Msg, send};
pub use saving::Save;
use wasm_bindgen::JsCast;
use yew::{Component, Context, Html};

use crate::browser::address::{self, AddressBar};
use crate::browser::{self, theme};
use crate::state::{Action, Edit, KernelId, Page, Scene, State, Tab};
use crate::view;

const TOAST_MS: u32 = 2500;

pub enum Input {
    User(Msg),
    Worker(Task, Box<Message>),
}

/// What a worker's reply is about.
#[derive(Clone)]
pub enum Task {
    List(u32),
    Details(KernelId),
    Text,
    Checksum,
    Download(Rc<saving::Download>),
}

#[derive(Default)]
pub struct App {
    state: State,
    scene: Option<Rc<Scene>>,
    files: files::Files,
    texts: texts::Texts,
    save_job: Option<Running>,
    address: AddressBar,
    /// The fragment and history note last written.
    written: (String, Option<String>),
    /// The kernel that the list last scrolled to.
    revealed: Option<KernelId>,
    /// The selection and panel that the assembly last scrolled for.
    marked: (Option<usize>, Tab),
    toast: Option<(String, Timeout)>,
    /// A control to give focus to once it is drawn.
    focus: Option<&'static str>,
    leaving_guard: Option<EventListener>,
}

impl Component for App {
    type Message = Input;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        message::APP.with(|app| _ = app.set(context.link().clone()));
        listeners::attach();
        let mut app = Self {
            state: State::new(js_sys::Date::now() as u64 as u32),
            ..Self::default()
        };
        app.handle(Msg::Navigated);
        app.settle();
        // A link is shown without the worker, so it is fetched early only where input is expected.
        if app.state.subject.is_none() {
            kdscope_worker::warm_up(&files::worker_url());
        }
        app
    }

    fn update(&mut self, _: &Context<Self>, input: Input) -> bool {
        self.address.is_busy = matches!(
            input,
            Input::User(Msg::Do(Action::Edit(Edit::Type {
                continues: true,
                ..
            })))
        );
        match input {
            Input::User(Msg::Screen(change)) => {
                self.state.screen.apply(change);
                return true;
            }
            Input::User(Msg::Index) if self.index_names() => return false,
            Input::User(message) => self.handle(message),
            Input::Worker(Task::List(id), message) => self.listed(id, *message),
            Input::Worker(Task::Details(id), message) => self.detailed(id, message.reply),
            Input::Worker(Task::Checksum, _) => browser::publish("idle", Some("true")),
            Input::Worker(Task::Text, message) => self.text_read(message.reply),
            Input::Worker(Task::Download(download), message) => self.composed(&download, *message),
        }
        self.settle();
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        view::app(
            &self.state,
            self.scene.as_ref(),
            self.toast.as_ref().map_or("", |(text, _)| text),
        )
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        view::sync_menus();
        if let Some(control) = self.focus.take().and_then(view::by_id) {
            _ = control.focus();
            control
                .dyn_ref::<web_sys::HtmlInputElement>()
                .inspect(|input| input.select());
            control
                .dyn_ref::<web_sys::HtmlTextAreaElement>()
                .inspect(|area| area.select());
        }
        if let Some(bit) = self.state.bit_to_reveal.take() {
            view::reveal_field(bit);
        }
        let marked = (self.state.selected_bit, self.state.screen.tab);
        if std::mem::replace(&mut self.marked, marked) != marked {
            view::reveal_assembly_line();
        }
        let kernel = self
            .state
            .kernel()
            .filter(|_| self.state.page == Page::Explorer);
        if std::mem::replace(&mut self.revealed, kernel) != kernel
            && let Some(position) = kernel.and_then(|id| self.state.library.position(id))
        {
            view::reveal_kernel(position, self.state.library.shown.len());
        }
    }
}

impl App {
    fn handle(&mut self, message: Msg) {
        match message {
            Msg::Do(action) => self.act(action),
            Msg::Navigated => {
                self.address.moved();
                self.written = (address::fragment(), address::stored());
                self.state
                    .navigate(&self.written.0, self.written.1.as_deref());
            }
            Msg::Leaving => self.address.flush(),
            Msg::Explore => (self.state.page, self.state.has_moved) = (Page::Explorer, true),
            Msg::ChooseFile => _ = view::by_id("file").inspect(|input| input.click()),
            Msg::Open(files) => self.open(files, false),
            Msg::OpenPair(files) => self.open(files, true),
            Msg::Example(example) => self.open_example(example),
            Msg::Cancel => {
                self.texts = Default::default();
                self.state.cancel_reading();
            }
            Msg::CloseLibrary if self.may_drop_edits() => self.state.close_library(),
            Msg::ShowPasteBox => {
                self.state.has_moved = self.state.page != Page::Explorer;
                (self.state.page, self.state.paste.is_open, self.focus) =
                    (Page::Explorer, true, Some("paste"));
            }
            Msg::Pasted(text) => self.pasted(text),
            Msg::Read(request) => self.read(request),
            Msg::Save(save) => self.save(save),
            Msg::CopyLink => self.copy_link(),
            Msg::Export(export) => self.copy(export.text(&self.state), "Copied"),
            Msg::Toast(text) => {
                self.toast = (!text.is_empty()).then(|| {
                    (
                        text,
                        Timeout::new(TOAST_MS, || send(Msg::Toast(String::new()))),
                    )
                });
            }
            Msg::Problem(problem) => self.state.problem = Some(problem),
            Msg::ToggleTheme => theme::toggle(),
            Msg::ShowShortcuts => view::show_shortcuts(),
            Msg::CloseLibrary | Msg::Screen(_) | Msg::Index | Msg::Resized => {}
        }
    }

    fn act(&mut self, action: Action) {
        match &action {
            Action::Edit(Edit::Begin(..)) => self.focus = Some("amount"),
            Action::Edit(edit) if let Some(request) = self.state.reread_for(edit) => {
                self.read(request)
            }
            Action::Ask(_) => _ = view::by_id("kernels").inspect(|list| list.set_scroll_top(0)),
            _ => {}
        }
        self.state.apply(action);
    }

    /// Brings everything that follows from the state up to date.
    fn settle(&mut self) {
        self.state.settle();
        self.settle_files();
        self.settle_texts();
        let sheet = self.state.sheet();
        if !self
            .scene
            .as_ref()
            .zip(sheet)
            .is_some_and(|(scene, sheet)| scene.shows(sheet))
        {
            self.scene = sheet.map(|sheet| Rc::new(Scene::of(sheet)));
            let title = self.scene.as_ref().map_or("kdscope".into(), |scene| {
                format!("{} · kdscope", scene.title)
            });
            gloo::utils::document().set_title(&title);
        }
        // A list that is drawn anew starts at its top.
        if self.state.library.listings.is_empty() || self.state.page != Page::Explorer {
            self.state.screen.list_top = 0;
        }
        let guard = self.leaving_guard.take();
        self.leaving_guard = self
            .state
            .library
            .has_unsaved_edits()
            .then(|| guard.unwrap_or_else(listeners::guard_leaving));
        self.write_address();
    }

    fn may_drop_edits(&self) -> bool {
        !self.state.library.has_unsaved_edits()
            || gloo::dialogs::confirm(
                "The open file has edits that you have not downloaded. Drop them?",
            )
    }
}
