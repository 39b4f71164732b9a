//! A live word or descriptor with nothing around it, for an iframe.

use std::rc::Rc;

use kdscope_core::link::{self, Embed};

use super::bits::{self, Editor};
use super::element::{El, el};
use super::parts::{anchor, div, span};
use super::{banners, explorer, inspector, target_menus};
use crate::browser::address;
use crate::state::{Scene, State};

pub fn view(state: &State, embed: &Embed, scene: &Rc<Scene>) -> El {
    let editor = Editor::new(state, scene);
    let only = match embed {
        Embed::Word(id) => Some(id.as_str()),
        _ => None,
    };
    let whole = state.view().and_then(|mut view| {
        view.embed = None;
        link::encode(&view).ok()
    });
    let heading = div("row")
        .child(el("h1", "").text(&scene.title))
        .node(target_menus::view(&scene.descriptor))
        .maybe(explorer::edited(scene))
        .child(span("grow", ""))
        .child(
            anchor(
                "",
                &address::url(&whole.unwrap_or_default()),
                "Open in kdscope",
            )
            .attr("target", "_blank"),
        );
    bits::marking(el("main", "embedded stack"), &editor)
        .child(heading)
        .each(banners::guesses(state, &scene.descriptor))
        .maybe(only.is_none().then(|| bits::bytes(&editor)))
        .maybe(
            scene
                .is_readable()
                .then(|| bits::words(&editor, &state.screen, only)),
        )
        .maybe(scene.is_readable().then(|| inspector::field_help(&editor)))
}
