//! The keyboard shortcuts: what they do and the dialog that lists them.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlDialogElement, HtmlElement, KeyboardEvent};

use super::element::{El, el};
use super::parts::{span, table, table_row};
use crate::app::Msg;
use crate::state::{Action, Edit};

const SHORTCUTS: [(&str, &str); 13] = [
    ("o", "Open a file"),
    ("p", "Show the paste box"),
    ("Ctrl V", "Read the clipboard, from anywhere"),
    ("/", "Filter kernels, or search the reference"),
    ("j  k", "Next and previous kernel"),
    ("]  [", "The same kernel for the next and previous target"),
    ("← → ↑ ↓", "Move among bytes, bits, tabs and kernels"),
    ("Space", "Flip the bit that has focus"),
    ("Ctrl Z", "Undo; with Shift, redo"),
    ("Esc", "Drop refused text, close a menu"),
    ("c", "Start or stop comparing"),
    ("l", "Copy the link"),
    ("?", "This list"),
];

pub fn by_id(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn is_within(event: &Event, selector: &str) -> bool {
    event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok())
        .is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

/// Whether keys and pastes belong to the control that has focus.
pub fn is_typing(event: &Event) -> bool {
    is_within(event, "textarea, select, input[type=text]")
}

pub fn show() {
    if let Some(dialog) = by_id("shortcuts") {
        _ = dialog.unchecked_into::<HtmlDialogElement>().show_modal();
    }
}

/// Carries out a shortcut, or returns the message that will.
pub fn press(event: &KeyboardEvent) -> Option<Msg> {
    let key = event.key().to_ascii_lowercase();
    let edit = |edit| Some(Msg::Do(Action::Edit(edit)));
    // AltGr, which many layouts need for brackets, reports as Ctrl and Alt together.
    let is_command = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    // Text boxes that do not edit the descriptor keep the browser's own undo.
    let has_own_undo = is_within(event, "#paste, #filter");
    let message = match &*key {
        "escape" => {
            super::close_menu(None);
            return edit(Edit::Discard);
        }
        "z" if is_command && !has_own_undo => edit(if event.shift_key() {
            Edit::Redo
        } else {
            Edit::Undo
        }),
        "y" if event.ctrl_key() && !has_own_undo => edit(Edit::Redo),
        _ if is_command || is_typing(event) || is_within(event, "dialog") => return None,
        "j" => Some(Msg::Do(Action::Step(1))),
        "k" => Some(Msg::Do(Action::Step(-1))),
        "]" => Some(Msg::Do(Action::StepCopy(1))),
        "[" => Some(Msg::Do(Action::StepCopy(-1))),
        "c" => Some(Msg::Do(Action::ToggleCompare)),
        "p" => Some(Msg::ShowPasteBox),
        "l" => Some(Msg::CopyLink),
        "o" => Some(Msg::ChooseFile),
        "/" => by_id("filter")?.focus().ok().and(None),
        "?" => Some(Msg::ShowShortcuts),
        _ => return None,
    };
    event.prevent_default();
    message
}

pub fn dialog() -> El {
    let rows = SHORTCUTS
        .iter()
        .map(|(keys, does)| table_row([el("kbd", "").text(keys), span("", does)]));
    let form = el("form", "stack")
        .attr("method", "dialog")
        .child(el("h2", "").text("Keyboard shortcuts"))
        .child(table(&[], rows));
    el("dialog", "card")
        .attr("id", "shortcuts")
        .label("Keyboard shortcuts")
        .child(form.child(el("button", "").text("Close")))
}
