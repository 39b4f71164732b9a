//! The start screen, above and below the paste box.

use kdscope_state::{Action, EXAMPLES};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::common::{Button, Choice, Destination};
use super::hooks::use_dispatch;

const SAMPLE_COUNTS: &str = "gfx942 140 vgprs 8 KiB lds 256 threads";

#[component]
pub fn Hero() -> Html {
    html! {
        <div class="page hero stack">
            <h1>{ "Every bit of an AMDGPU kernel descriptor, explained" }</h1>
            <p class="muted">
                { "See what the 64 bytes that launch a kernel mean on the chip they were built \
                   for, find the wrong bit, change it, and share it all as a link." }
            </p>
            <div class="drop-zone row">
                <strong>{ "Drop a file or folder anywhere, or" }</strong>
                <Button class="primary" action={Action::PickFiles}>{ "Choose one" }</Button>
                <span class="muted">
                    { "A library, code object, DLL, wheel, archive or dump. It never leaves this \
                       computer." }
                </span>
            </div>
        </div>
    }
}

/// Its text goes on in the paste box, where each keystroke gives the next answer.
#[component]
fn Calculator() -> Html {
    let input = use_node_ref();
    let onsubmit = use_dispatch().callback({
        let input = input.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            let text = input.cast::<HtmlInputElement>().map(|input| input.value());
            let text = text.filter(|text| !text.trim().is_empty());
            Action::Calculate(text.as_deref().unwrap_or(SAMPLE_COUNTS).into())
        }
    });
    html! {
        <form class="calculator card row" {onsubmit}>
            <label for="counts"><strong>{ "Occupancy calculator" }</strong></label>
            <input
                id="counts"
                ref={input}
                class="mono grow"
                type="text"
                placeholder={SAMPLE_COUNTS}
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
            />
            <button>{ "Calculate" }</button>
        </form>
    }
}

#[component]
pub fn Examples() -> Html {
    html! {
        <div class="page stack">
            <Calculator />
            <h2 class="caption">{ "Or try an example" }</h2>
            <ul class="choices">
                for example in EXAMPLES {
                    <Choice
                        title={example.title}
                        about={example.about}
                        to={Destination::Action(Action::OpenExample(example))}
                    />
                }
            </ul>
            <p class="muted">
                { "New to the format? Take a " }
                <a href="#lessons">{ "short lesson" }</a>
                { ", or look up a field in the " }
                <a href="#reference">{ "reference" }</a>
                { " or a term in the " }
                <a href="#reference/glossary">{ "glossary" }</a>
                { ". Results are checked against LLVM and released binaries, not on a GPU." }
            </p>
        </div>
    }
}
