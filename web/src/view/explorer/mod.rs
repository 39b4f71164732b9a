//! One descriptor: the middle and right columns.

mod compare;
mod findings;
mod heading;
mod tiles;

use std::rc::Rc;

pub use heading::edited;

use super::bits::{self, Editor};
use super::element::El;
use super::parts::div;
use super::{banners, inspector};
use crate::state::{Scene, State};

pub fn view(state: &State, scene: &Rc<Scene>) -> El {
    let editor = Editor::new(state, scene);
    let is_readable = scene.is_readable();
    let sheet = div("sheet stack")
        .child(heading::view(state, scene))
        .each(banners::guesses(state, &scene.descriptor))
        .maybe(compare::view(state, scene))
        .maybe(is_readable.then(|| tiles::view(scene)))
        .maybe(is_readable.then(|| findings::view(scene)))
        .child(bits::bytes(&editor))
        .maybe(is_readable.then(|| bits::words(&editor, &state.screen, None)))
        .maybe(inspector::named_values(scene));
    bits::marking(div("explorer"), &editor)
        .child(sheet)
        .maybe(is_readable.then(|| inspector::view(state, &editor)))
}
