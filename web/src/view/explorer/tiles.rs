use kdscope_core::analysis::{self, Tile};
use yew::prelude::*;

use crate::state::Scene;
use crate::view::bits::field_attribute;
use crate::view::controls::span;
use crate::view::inspector::Tab;

/// The headline figures, each beside what it was before the edits.
pub fn view(scene: &Scene, choose_tab: &Callback<Tab>) -> Html {
    let tile = |(now, before): (Tile, Tile)| {
        let tab = match now.label {
            "Occupancy" => Some(Tab::Occupancy),
            "VGPRs" | "SGPRs" => Some(Tab::Registers),
            _ => None,
        };
        let choose_tab = choose_tab.clone();
        html! {
            <button type="button" class="card tile" data-bits={field_attribute(scene, now.field.as_deref())} onclick={move |_| _ = tab.map(|tab| choose_tab.emit(tab))}>
                { span("muted", now.label) }
                <strong>{ &now.value }if before.value != now.value { <s title="Before the edits">{ before.value }</s> }</strong>
                { span("tile-detail", now.detail) }
            </button>
        }
    };
    let pairs = analysis::summary(&scene.descriptor)
        .into_iter()
        .zip(analysis::summary(&scene.unedited));
    html! { <div class="tiles">{ for pairs.map(tile) }</div> }
}
