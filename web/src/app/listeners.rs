//! Events that belong to the whole window.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{body, window};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Event};

use super::{Msg, send};
use crate::browser::files_of;
use crate::view;

fn listen(name: &'static str, handle: impl FnMut(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(
        &window(),
        name,
        EventListenerOptions::enable_prevent_default(),
        handle,
    )
}

pub fn attach() {
    let on = |name, handle: fn(&Event) -> Option<Msg>| {
        listen(name, move |event| handle(event).into_iter().for_each(send)).forget()
    };
    on("popstate", |_| Some(Msg::Navigated));
    on("resize", |_| Some(Msg::Resized));
    on("keydown", |event| view::press(event.dyn_ref()?));
    on("click", clicked);
    on("paste", pasted);
    on("dragover", |event| dragging(event, true).and(None));
    on("dragleave", |event| dragging(event, false).and(None));
    on("drop", |event| {
        dragging(event, false).map(|data| Msg::Open(files_of(data.files())))
    });
}

/// Makes the browser ask before the page is closed.
pub fn guard_leaving() -> EventListener {
    listen("beforeunload", Event::prevent_default)
}

fn clicked(event: &Event) -> Option<Msg> {
    let target: web_sys::Element = event.target()?.dyn_into().ok()?;
    view::close_menu(Some(&target));
    target.closest("a").ok()?.map(|_| Msg::Leaving)
}

fn pasted(event: &Event) -> Option<Msg> {
    let data = event
        .dyn_ref::<ClipboardEvent>()?
        .clipboard_data()
        .filter(|_| !view::is_typing(event))?;
    let files = files_of(data.files());
    let text = data.get_data("text/plain").unwrap_or_default();
    // Some programs put a picture of copied text on the clipboard beside it.
    Some(if text.is_empty() {
        Msg::Open(files)
    } else {
        Msg::Pasted(text.into())
    })
}

/// The data of a drag that carries files. Dragged text is left to the text boxes.
fn dragging(event: &Event, is_over: bool) -> Option<web_sys::DataTransfer> {
    let data = event
        .dyn_ref::<DragEvent>()?
        .data_transfer()
        .filter(|data| data.types().includes(&"Files".into(), 0))?;
    event.prevent_default();
    _ = body().class_list().toggle_with_force("dropping", is_over);
    Some(data)
}
