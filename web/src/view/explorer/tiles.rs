use kdscope_core::analysis::Tile;

use crate::state::{Scene, Screen, Tab};
use crate::view::element::{El, el};
use crate::view::parts::{div, idle_button, span};

/// The headline figures, each beside what it was before the edits.
pub fn view(scene: &Scene) -> El {
    let tile = |(now, before): (&Tile, &Tile)| {
        let was = (before.value != now.value).then(|| {
            el("s", "")
                .attr("title", "Before the edits")
                .text(&before.value)
        });
        let tile = idle_button("card tile")
            .stands_for_field(scene, now.field.as_deref())
            .child(span("muted", now.label))
            .child(el("strong", "").text(&now.value).maybe(was))
            .child(span("tile-detail", &now.detail));
        match now.label {
            "Occupancy" => tile.click(Screen::Tab(Tab::Occupancy)),
            "VGPRs" | "SGPRs" => tile.click(Screen::Tab(Tab::Registers)),
            _ => tile,
        }
    };
    div("tiles").each(scene.tiles.iter().zip(&scene.unedited_tiles).map(tile))
}
