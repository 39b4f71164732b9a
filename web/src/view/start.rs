//! The start screen, above and below the paste box.

use yew::prelude::*;

use super::controls::{anchor, paragraph, span};
use crate::app::Msg;
use crate::examples::{EXAMPLES, Example};

pub fn hero() -> Html {
    html! {
        <div class="page hero stack">
            <h1>{ "Every bit of an AMDGPU kernel descriptor, explained" }</h1>
            { paragraph("muted", "See what the 64 bytes that launch a kernel mean on the chip they were built for, \
                find the wrong bit, change it, and share it all as a link.") }
            <div class="drop-zone row">
                <strong>{ "Drop a file anywhere, or" }</strong>
                <label class="button primary" for="file">{ "choose one" }</label>
                { span("muted", "A library, code object, DLL, archive or dump. It never leaves this computer.") }
            </div>
        </div>
    }
}

pub fn examples(send: &Callback<Msg>) -> Html {
    let card = |example: &'static Example| {
        html! {
            <li>
                <button type="button" class="card choice" style="width:100%" onclick={send.reform(move |_| Msg::Example(example))}>
                    <strong>{ example.title }</strong>
                    { span("muted", example.about) }
                </button>
            </li>
        }
    };
    html! {
        <div class="page stack">
            <h2 class="caption">{ "Or try an example" }</h2>
            <ul class="choices">{ for EXAMPLES.iter().map(card) }</ul>
            <p class="muted">
                { "New to the format? Take a " }{ anchor("#lessons", "short lesson") }
                { " or look a field up in the " }{ anchor("#reference", "reference") }
                { ". Results are checked against LLVM and released binaries, not on a GPU." }
            </p>
        </div>
    }
}
