use kdscope_present::teach::TermMarker;
use kdscope_present::{Tile, TileKind};
use kdscope_state::{Action, Decoded, Panel, Shared, View};
use yew::prelude::*;

use crate::browser::dom;
use crate::components::common::with_terms;
use crate::components::editor::field_bits;
use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct TilesProps {
    pub decoded: Shared<Decoded>,
}

/// The headline figures, each beside what it was before the edits.
#[component]
pub fn Tiles(TilesProps { decoded }: &TilesProps) -> Html {
    let dispatch = use_dispatch();
    let mut terms = TermMarker::default();
    let tile = |(now, before): (&Tile, &Tile)| {
        let onclick = panel_for(now.kind)
            .filter(|&panel| decoded.offers(panel))
            .map(|panel| {
                dispatch.callback(move |_| {
                    // On a narrow screen the panels lie below all the fields.
                    dom::find(".inspector").inspect(dom::reveal);
                    Action::ShowPanel(panel)
                })
            });
        let leads_to_code = now.kind == TileKind::Spills;
        let onclick = onclick
            .or_else(|| leads_to_code.then(|| dispatch.sender(Action::ShowView(View::Code))));
        let style = format!("--letters:{}", now.detail.len().max(1));
        let bits = field_bits(decoded, now.field.as_deref());
        html! {
            <div class="card tile" {style} data-bits={bits}>
                <span class="muted">{ with_terms(now.label, &mut terms) }</span>
                <button type="button" class="plain" aria-label={format!("{} {}", now.label, now.value)} {onclick}>
                    <strong>
                        { &now.value }
                        if before.value != now.value {
                            <s title="Before the edits">{ &before.value }</s>
                        }
                    </strong>
                </button>
                <span class="tile-detail">{ &now.detail }</span>
            </div>
        }
    };
    let tiles = decoded.tiles.iter().zip(&decoded.unedited_tiles);
    html! { <div class="tiles">{ for tiles.map(tile) }</div> }
}

/// The panel that explains a figure.
fn panel_for(kind: TileKind) -> Option<Panel> {
    match kind {
        TileKind::Vgprs | TileKind::Sgprs => Some(Panel::Registers),
        TileKind::Occupancy => Some(Panel::Occupancy),
        _ => None,
    }
}
