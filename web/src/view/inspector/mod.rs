//! The right column: the field's explanation, and one panel of detail.

mod assembly;
mod field_help;
mod file;
mod metadata;
mod occupancy;
mod registers;

pub use field_help::FieldHelp;
pub use file::file_facts;
pub use metadata::named_values;
use yew::prelude::*;

use super::bits::Bits;
use super::controls::{move_focus, sideways};
use crate::app::Msg;
use crate::shared::Shared;
use crate::state::{Edit, Scene};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Registers,
    Occupancy,
    Assembly,
    Metadata,
    File,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Registers, "Registers"),
    (Tab::Occupancy, "Occupancy"),
    (Tab::Assembly, "Assembly"),
    (Tab::Metadata, "Metadata"),
    (Tab::File, "File"),
];

#[derive(Properties, PartialEq)]
pub struct PanelProps {
    pub scene: Shared<Scene>,
    pub selected: Bits,
    pub tab: Tab,
    pub choose_tab: Callback<Tab>,
    pub edit: Callback<Edit>,
    pub send: Callback<Msg>,
    pub file: Html,
}

#[function_component]
pub fn Panel(props: &PanelProps) -> Html {
    let tab = |(tab, title): (Tab, &'static str)| {
        let is_chosen = tab == props.tab;
        html! {
            <button
                type="button" role="tab" id={is_chosen.then_some("chosen-tab")} aria-selected={is_chosen.to_string()}
                tabindex={(!is_chosen).then_some("-1")} onclick={props.choose_tab.reform(move |_| tab)}
            >{ title }</button>
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        if let Some(tab) =
            sideways(&event).and_then(|step| move_focus(&event, ".tabs", "button", step))
        {
            tab.click();
        }
    };
    html! {
        <>
            <div class="tabs" role="tablist" {onkeydown}>{ for TABS.map(tab) }</div>
            <div class="panel stack" role="tabpanel" aria-labelledby="chosen-tab" tabindex="0">
                { match props.tab {
                    Tab::Registers => registers::view(&props.scene),
                    Tab::Occupancy => occupancy::view(&props.scene, &props.edit),
                    Tab::Assembly => assembly::view(props),
                    Tab::Metadata => metadata::view(&props.scene),
                    Tab::File => props.file.clone(),
                } }
            </div>
        </>
    }
}
