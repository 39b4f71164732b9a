//! What views and browser events ask of the app.

use std::cell::OnceCell;
use std::rc::Rc;

use web_sys::File;
use yew::html::Scope;

use super::{App, Input, Save};
use crate::examples::Example;
use crate::state::{Action, Edit, Request, Screen};
use crate::view::Export;

#[derive(Clone)]
pub enum Msg {
    Do(Action),
    Screen(Screen),
    /// The address changed under the page: Back, Forward, a link followed or typed.
    Navigated,
    /// A link was clicked, so the current history entry is about to be left.
    Leaving,
    Explore,
    ChooseFile,
    Open(Vec<File>),
    OpenPair(Vec<File>),
    Example(&'static Example),
    Cancel,
    CloseLibrary,
    /// Time to demangle some more names for the filter.
    Index,
    ShowPasteBox,
    /// A whole new text from the clipboard, or an example.
    Pasted(Rc<str>),
    Read(Request),
    Save(Save),
    CopyLink,
    Export(Export),
    Toast(String),
    Problem(String),
    ToggleTheme,
    ShowShortcuts,
    Resized,
}

impl From<Action> for Msg {
    fn from(action: Action) -> Self {
        Self::Do(action)
    }
}

impl From<Edit> for Msg {
    fn from(edit: Edit) -> Self {
        Self::Do(Action::Edit(edit))
    }
}

impl From<Screen> for Msg {
    fn from(change: Screen) -> Self {
        Self::Screen(change)
    }
}

thread_local! {
    /// There is one app, so views need not hand a callback down.
    pub(super) static APP: OnceCell<Scope<App>> = const { OnceCell::new() };
}

pub fn send(message: Msg) {
    deliver(Input::User(message));
}

pub(super) fn deliver(input: Input) {
    APP.with(|app| {
        app.get()
            .expect("the app exists before its listeners")
            .send_message(input)
    });
}

/// Sends the message that some work ends in.
pub(super) fn send_later(work: impl Future<Output = Msg> + 'static) {
    wasm_bindgen_futures::spawn_local(async move { send(work.await) });
}
