//! The keyboard shortcuts: what they do, and the dialog that lists them.

use kdscope_state::{Action, Edit, Export};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::common::{Table, focus_search_box};
use super::focus::Place;
use super::hooks::{Dispatch, use_dispatch, use_window_event};
use crate::browser::dom;

const SHORTCUTS: [(&str, &str); 18] = [
    ("o", "Open a file"),
    ("p", "Show the paste box"),
    ("Ctrl V", "Read the clipboard, from anywhere"),
    ("/", "Filter kernels, or search the code or the reference"),
    ("f  d", "Go to the fields, or to the panels of detail"),
    ("j  k", "Next and previous kernel"),
    ("]  [", "The same kernel for the next and previous target"),
    ("← → ↑ ↓", "Move among bytes, bits, tabs and kernels"),
    ("Space", "Flip the bit that has focus"),
    (
        "Enter  Backspace",
        "In the code, take a branch and come back",
    ),
    ("← →", "In the code, follow the next register"),
    ("n  N", "In the code, the next and previous match"),
    ("Shift ↑ ↓  Ctrl C", "In the code, select and copy"),
    ("Ctrl Z", "Undo; with Shift, redo"),
    ("Esc", "Drop a refused value, close a menu"),
    ("c", "Start or stop comparing"),
    ("l", "Copy the link"),
    ("?", "This list"),
];

#[component]
pub fn Shortcuts() -> Html {
    let dispatch = use_dispatch();
    use_window_event("keydown", move |event| press(event, &dispatch));
    html! {
        <dialog id="shortcuts" class="card" aria-label="Keyboard shortcuts">
            <form class="stack" method="dialog">
                <h2>{ "Keyboard shortcuts" }</h2>
                <Table>
                    for (keys, does) in SHORTCUTS {
                        <tr>
                            <th scope="row"><kbd>{ keys }</kbd></th>
                            <td>{ does }</td>
                        </tr>
                    }
                </Table>
                <button>{ "Close" }</button>
            </form>
        </dialog>
    }
}

pub fn show_shortcuts() {
    if let Some(dialog) = dom::find::<HtmlDialogElement>("#shortcuts") {
        _ = dialog.show_modal();
    }
}

fn press(event: &KeyboardEvent, dispatch: &Dispatch) {
    // AltGr, which many layouts need for brackets, reports as Ctrl and Alt together.
    let is_command = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    // Text boxes that do not edit the descriptor keep the browser's own undo.
    let has_own_undo = dom::is_within(event, ":is(textarea, [type=text]):not([data-edits])");
    let can_undo = is_command && !has_own_undo;
    match &*event.key().to_ascii_lowercase() {
        // Its default closes the dialog.
        "escape" => return dispatch.send(Edit::Escape),
        "z" if can_undo && event.shift_key() => dispatch.send(Edit::Redo),
        "z" if can_undo => dispatch.send(Edit::Undo),
        "y" if can_undo && event.ctrl_key() => dispatch.send(Edit::Redo),
        _ if is_command || dom::is_typing(event) || dom::is_within(event, "dialog") => return,
        "j" => dispatch.send(Action::StepKernel(1)),
        "k" => dispatch.send(Action::StepKernel(-1)),
        "]" => dispatch.send(Action::StepTarget(1)),
        "[" => dispatch.send(Action::StepTarget(-1)),
        "c" => dispatch.send(Action::ToggleCompare),
        "p" => dispatch.send(Action::ShowPasteBox),
        "l" => dispatch.send(Action::Copy(Export::Link)),
        "o" => dispatch.send(Action::PickFiles),
        "f" => Place::Fields.focus(),
        "d" => Place::Panels.focus(),
        "/" => focus_search_box(),
        "?" => show_shortcuts(),
        _ => return,
    }
    event.prevent_default();
}
