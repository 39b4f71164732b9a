//! The root component, which joins the state to the browser.

mod runtime;

use runtime::Runtime;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser::dom;
use crate::components::{Dispatch, Focused, Shell, use_window_event};

#[component]
pub fn App() -> Html {
    let redraw = use_force_update();
    // Rendering waits until the event's handlers are done with the elements.
    let redraw = move || {
        let redraw = redraw.clone();
        spawn_local(async move { redraw.force_update() });
    };
    let runtime = use_memo((), |()| Runtime::start(redraw));
    let runtime = Runtime::clone(&runtime);
    let dispatch = use_callback((), {
        let runtime = runtime.clone();
        move |action, ()| runtime.update(action)
    });
    let state = runtime.state();

    use_window_event("popstate", {
        let runtime = runtime.clone();
        move |_: &Event| runtime.follow_address()
    });
    use_window_event("click", {
        let runtime = runtime.clone();
        move |event: &Event| {
            if dom::is_within(event, "a") {
                runtime.flush_address();
            }
        }
    });
    use_effect_with(state.has_unsaved_work(), |&has_unsaved_work| {
        let guard = has_unsaved_work.then(|| dom::listen("beforeunload", Event::prevent_default));
        move || drop(guard)
    });
    let focused = Focused::now();
    use_effect(move || {
        runtime.rendered();
        focused.keep_near();
    });

    html! {
        <ContextProvider<Dispatch> context={Dispatch::new(dispatch)}>
            <Shell {state} />
        </ContextProvider<Dispatch>>
    }
}
