//! The state as HTML.

mod banners;
mod bits;
mod controls;
mod embedded;
mod explorer;
mod export_menu;
mod generations;
mod inspector;
mod lessons;
mod library;
mod paste_box;
mod reference;
mod severity;
mod shortcuts;
mod start;
mod target_menus;
mod top_bar;

pub use bits::reveal as reveal_field;
pub use export_menu::Export;
pub use library::reveal as reveal_kernel;
pub use shortcuts::{by_id, is_typing, press};
pub use top_bar::close_menu;
use yew::prelude::*;

use crate::app::Msg;
use crate::shared::Shared;
use crate::state::{Page, Scene, State};

pub fn app(
    state: &State,
    scene: Option<&Shared<Scene>>,
    scroll_top: i32,
    toast: &str,
    send: &Callback<Msg>,
) -> Html {
    if let (Some(embed), Some(scene)) = (&state.embed, scene) {
        return embedded::view(state, embed, scene, send);
    }
    let is_exploring = state.page == Page::Explorer;
    let is_starting = is_exploring && scene.is_none();
    // Each part keeps its position, so that the paste box keeps its caret when its text starts to decode.
    html! {
        <div class="app">
            { top_bar::view(state, send) }
            <div class="columns">
                { (is_exploring && !state.library.listings.is_empty()).then(|| library::view(state, scroll_top, send)) }
                <main id="work" class={classes!("work", (is_starting || state.page == Page::Lessons).then_some("starting"))} tabindex="-1">
                    { is_starting.then(start::hero) }
                    { banners::general(state, send) }
                    { (is_starting || (is_exploring && state.paste.is_open)).then(|| paste_box::view(&state.paste, !is_starting, send)) }
                    { state.lesson.as_ref().zip(scene).filter(|_| is_exploring).map(|(progress, scene)| lessons::card(progress, scene, send)) }
                    { match (&state.page, scene) {
                        (Page::Explorer, Some(scene)) => explorer::view(state, scene, send),
                        (Page::Explorer, None) => start::examples(send),
                        (Page::Reference(address), _) => html! { <reference::Reference address={address.clone()} {send} /> },
                        (Page::Lessons, _) => lessons::list(),
                    } }
                </main>
            </div>
            <div class="toast" role="status">{ toast }</div>
            { shortcuts::dialog() }
        </div>
    }
}
