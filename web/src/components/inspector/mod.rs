//! The right column: one panel of detail, and the field's explanation.

mod allocation;
mod assembly;
mod field_help;
mod file;
mod metadata;
mod occupancy;
mod registers;

use assembly::AssemblyPanel;
pub use field_help::FieldHelp;
use file::FilePanel;
use kdscope_state::{Action, Build, Decoded, KernelId, Panel, Panels, Shared};
use metadata::MetadataPanel;
pub use metadata::NamedValues;
pub use occupancy::OccupancyPanel;
pub use registers::RegistersPanel;
use yew::prelude::*;

use super::editor::Marks;
use super::hooks::use_dispatch;
use crate::browser::dom;

#[derive(PartialEq, Properties)]
pub struct InspectorProps {
    pub panel: Panel,
    pub decoded: Shared<Decoded>,
    pub marks: Marks,
    pub kernel: Option<(Shared<Build>, KernelId)>,
}

#[component]
pub fn Inspector(props: &InspectorProps) -> Html {
    let (decoded, selected) = (props.decoded.clone(), props.marks.selected.clone());
    let panels = decoded.panels;
    let chosen = if decoded.offers(props.panel) {
        props.panel
    } else {
        panels[0].0
    };
    let content = match chosen {
        Panel::Registers => html! { <RegistersPanel {decoded} /> },
        Panel::Occupancy => html! { <OccupancyPanel {decoded} /> },
        Panel::Assembly => html! { <AssemblyPanel {decoded} {selected} /> },
        Panel::Metadata => html! { <MetadataPanel {decoded} /> },
        Panel::File => html! { <FilePanel {decoded} kernel={props.kernel.clone()} /> },
    };
    html! {
        <section class="inspector" aria-label="Details">
            <h2 class="unseen">{ "Details" }</h2>
            <Tabs {panels} {chosen} />
            // With a key, each panel starts at its top.
            <div key={chosen as u8} class="panel" role="tabpanel" aria-labelledby="chosen-tab" tabindex="0">
                { content }
            </div>
            if props.decoded.has_fields() {
                <FieldHelp decoded={props.decoded.clone()} marks={props.marks.clone()} />
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct TabsProps {
    panels: Panels,
    chosen: Panel,
}

#[component]
fn Tabs(&TabsProps { panels, chosen }: &TabsProps) -> Html {
    let dispatch = use_dispatch();
    let onkeydown = |event: KeyboardEvent| {
        let step = dom::sideways(&event);
        if let Some(tab) = step.and_then(|step| dom::move_focus(&event, ".tabs", "button", step)) {
            tab.click();
        }
    };
    html! {
        <div class="tabs" role="tablist" {onkeydown}>
            for &(panel, title) in panels {
                <button
                    type="button"
                    role="tab"
                    id={(panel == chosen).then_some("chosen-tab")}
                    aria-selected={(panel == chosen).to_string()}
                    tabindex={(panel != chosen).then_some("-1")}
                    onclick={dispatch.sender(Action::ShowPanel(panel))}
                >
                    { title }
                </button>
            }
        </div>
    }
}
