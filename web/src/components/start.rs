//! The start screen, above and below the paste box.

use kdscope_state::{Action, EXAMPLES};
use yew::prelude::*;

use super::common::{Button, Choice, Destination};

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

#[component]
pub fn Examples() -> Html {
    html! {
        <div class="page stack">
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
                { " or look a field up in the " }
                <a href="#reference">{ "reference" }</a>
                { ". Results are checked against LLVM and released binaries, not on a GPU." }
            </p>
        </div>
    }
}
