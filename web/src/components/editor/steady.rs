//! Keeps the control that makes an edit where it is, while findings come and go above it.
//!
//! The browsers' own scroll anchoring does nothing at the top of a page, and WebKit has none.

use std::iter::successors;

use gloo::utils::window;
use kdscope_state::DocumentId;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::dom;

#[derive(PartialEq, Properties)]
pub struct SteadyProps {
    pub document: Option<DocumentId>,
    pub children: Html,
}

#[component]
pub fn Steady(props: &SteadyProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), props.document), |(node, _)| {
        node.cast().inspect(|block| set_gap(block, 0.0));
    });
    html! {
        <div
            ref={node}
            class="steady stack"
            onclick={|event: MouseEvent| _ = hold(&event)}
            oninput={|event: InputEvent| _ = hold(&event)}
        >
            { props.children.clone() }
        </div>
    }
}

/// The next frame is painted after the render that the event leads to.
fn hold(event: &Event) -> Option<i32> {
    let block = dom::closest(event, ".steady")?;
    let control = dom::closest(event, ".bit, input, select")?;
    let top = control.get_bounding_client_rect().top();
    let restore = Closure::once_into_js(move || restore(&block, &control, top));
    window()
        .request_animation_frame(restore.unchecked_ref())
        .ok()
}

fn restore(block: &Element, control: &Element, top: f64) {
    let drift = || control.get_bounding_client_rect().top() - top;
    if !control.is_connected() || drift().abs() < 1.0 {
        return;
    }
    set_gap(block, 0.0);
    for around in successors(block.parent_element(), |it| it.parent_element()) {
        around.set_scroll_top(around.scroll_top() + drift().round() as i32);
    }
    // The page cannot scroll above its top.
    set_gap(block, (-drift()).max(0.0));
}

fn set_gap(block: &Element, pixels: f64) {
    _ = block.set_attribute("style", &format!("margin-top:{}px", pixels.round() as i32));
}
