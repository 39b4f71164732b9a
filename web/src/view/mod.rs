//! The state as HTML.

mod banners;
mod bits;
mod controls;
mod element;
mod embedded;
mod explorer;
mod export_menu;
mod generations;
mod inspector;
mod lessons;
mod library;
mod memo;
mod parts;
mod paste_box;
mod reference;
mod severity;
mod shortcuts;
mod start;
mod target_menus;
mod top_bar;

use std::rc::Rc;

pub use bits::reveal as reveal_field;
pub use controls::sync_menus;
use element::el;
pub use export_menu::Export;
pub use inspector::reveal_line as reveal_assembly_line;
pub use library::reveal as reveal_kernel;
use parts::div;
pub use shortcuts::{by_id, is_typing, press, show as show_shortcuts};
pub use top_bar::close_menu;
use yew::Html;

use crate::state::{Page, Scene, State};

pub fn app(state: &State, scene: Option<&Rc<Scene>>, toast: &str) -> Html {
    if let (Some(embed), Some(scene)) = (&state.embed, scene) {
        return embedded::view(state, embed, scene).into();
    }
    let is_exploring = state.page == Page::Explorer;
    let is_starting = is_exploring && scene.is_none();
    let lesson = state.lesson.as_ref().zip(scene).filter(|_| is_exploring);
    // Each part keeps its position, so that the paste box keeps its caret when its text starts to decode.
    let work = el(
        "main",
        if is_starting || state.page == Page::Lessons {
            "work starting"
        } else {
            "work"
        },
    )
    .attr("id", "work")
    .attr("tabindex", "-1")
    .maybe(is_starting.then(start::hero))
    .each(banners::general(state))
    .maybe(
        (is_starting || (is_exploring && state.paste.is_open))
            .then(|| paste_box::view(&state.paste, !is_starting)),
    )
    .maybe(lesson.map(|(progress, scene)| lessons::card(progress, scene)))
    .maybe(
        scene
            .filter(|_| is_exploring)
            .map(|scene| explorer::view(state, scene)),
    )
    .maybe(match &state.page {
        Page::Explorer => is_starting.then(start::examples),
        Page::Reference(address) => Some(reference::view(&state.screen, address)),
        Page::Lessons => Some(lessons::list()),
    });
    let library = (is_exploring && !state.library.listings.is_empty())
        .then(|| library::view(state, scene.map(Rc::as_ref)));
    div("app")
        .child(top_bar::view(state))
        .child(div("columns").maybe(library).child(work))
        .child(div("toast").attr("role", "status").text(toast))
        .node(memo::memo(
            ("shortcuts", 0),
            String::new(),
            &shortcuts::dialog,
        ))
        .into()
}
