//! Events, focus and attributes that `html!` does not reach.

use std::iter::successors;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, document_element, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, FocusOptions, HtmlElement, KeyboardEvent};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

/// Listens on the window until the result is dropped.
pub fn listen(name: &'static str, handle: impl FnMut(&Event) + 'static) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), name, options, handle)
}

pub fn find<T: JsCast>(selector: &str) -> Option<T> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) {
    if let Some(element) = find::<HtmlElement>(selector) {
        _ = element.focus();
    }
}

/// Focuses an element that need be no control, without scrolling.
pub fn focus_in_place(element: &Element) -> Option<()> {
    let element: &HtmlElement = element.dyn_ref()?;
    if element.tab_index() < 0 {
        element.set_tab_index(-1);
    }
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).ok()
}

/// Scrolls no further than it takes to show the element.
pub fn reveal(element: &Element) {
    // The browser's own way scrolls every page around a frame too.
    if window()
        .parent()
        .is_ok_and(|parent| parent != Some(window()))
    {
        return reveal_within_frame(element);
    }
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

fn reveal_within_frame(element: &Element) {
    for around in successors(element.parent_element(), |it| it.parent_element()) {
        let top = match around == document_element() {
            true => 0.0,
            false => around.get_bounding_client_rect().top(),
        };
        let (own, height) = (element.get_bounding_client_rect(), around.client_height());
        if own.top() < top || own.bottom() > top + f64::from(height) {
            around.set_scroll_top(around.scroll_top() + (own.top() - top) as i32 - height / 2);
        }
    }
}

/// The event's target, or the nearest element around it, that matches.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok()?
}

pub fn is_within(event: &Event, selector: &str) -> bool {
    closest(event, selector).is_some()
}

/// Whether keys and pastes belong to the control that has focus.
pub fn is_typing(event: &Event) -> bool {
    is_within(event, "textarea, select, input[type=text]")
}

/// -1 and 1 for the left and right arrow keys.
pub fn sideways(event: &KeyboardEvent) -> Option<i32> {
    match &*event.key() {
        _ if event.alt_key() || event.shift_key() || event.meta_key() => None,
        "ArrowLeft" => Some(-1),
        "ArrowRight" => Some(1),
        _ => None,
    }
}

/// Moves focus by `step` among the `items` of the nearest `group`, and returns where it went.
pub fn move_focus(event: &Event, group: &str, items: &str, step: i32) -> Option<HtmlElement> {
    let from = closest(event, items)?;
    let all = closest(event, group)?.query_selector_all(items).ok()?;
    let index = (0..all.length()).find(|&index| from.is_same_node(all.get(index).as_ref()))?;
    let to: HtmlElement = all.get(index.checked_add_signed(step)?)?.unchecked_into();
    event.prevent_default();
    to.focus().ok()?;
    Some(to)
}

/// Makes Tab leave the nearest `group` from its one tab stop, wherever in it the focus is.
pub fn leave_by_tab(event: &KeyboardEvent, group: &str, items: &str) -> Option<()> {
    let group = closest(event, group).filter(|_| event.key() == "Tab")?;
    let stop = group
        .query_selector(&format!("{items}:not([tabindex])"))
        .ok()??;
    stop.unchecked_into::<HtmlElement>().focus().ok()
}

/// Leaves a value on the root element, for scripts outside the wasm module.
pub fn publish(key: &str, value: &str) {
    _ = document_element().set_attribute(&format!("data-{key}"), value);
}
