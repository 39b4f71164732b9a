//! The right column: the field's explanation, and one panel of detail.

mod assembly;
mod field_help;
mod file;
mod metadata;
mod occupancy;
mod registers;

pub use assembly::reveal_line;
pub use field_help::field_help;
pub use metadata::named_values;

use super::bits::Editor;
use super::controls::{move_focus, sideways};
use super::element::{El, el};
use super::memo::memo;
use super::parts::{button, div};
use crate::state::{Screen, State, Tab};

const TABS: [(Tab, &str); 5] = [
    (Tab::Registers, "Registers"),
    (Tab::Occupancy, "Occupancy"),
    (Tab::Assembly, "Assembly"),
    (Tab::Metadata, "Metadata"),
    (Tab::File, "File"),
];

pub fn view(state: &State, editor: &Editor) -> El {
    let chosen = state.screen.tab;
    let tab = |&(tab, title): &(Tab, &str)| {
        button("", title, Screen::Tab(tab))
            .attr("role", "tab")
            .state("aria-selected", tab == chosen)
            .flag(tab == chosen, "id", "chosen-tab")
            .flag(tab != chosen, "tabindex", "-1")
    };
    let tabs = div("tabs")
        .attr("role", "tablist")
        .each(TABS.iter().map(tab))
        .on_key(|event| {
            move_focus(event, ".tabs", "button", sideways(event)?)?.click();
            None
        });
    let (scene, selected) = (&editor.scene, &editor.marks.selected);
    let content = match chosen {
        Tab::File => file::view(state, scene).into(),
        _ => memo(
            ("panel", chosen as usize),
            format!("{} {} {}", scene.serial, selected.start, selected.end),
            &|| match chosen {
                Tab::Occupancy => occupancy::view(scene),
                Tab::Assembly => assembly::view(editor),
                Tab::Metadata => metadata::view(scene),
                _ => registers::view(scene),
            },
        ),
    };
    let panel = div("panel")
        .attr("role", "tabpanel")
        .attr("aria-labelledby", "chosen-tab")
        .attr("tabindex", "0")
        .node(content);
    el("section", "inspector")
        .label("Details")
        .child(field_help(editor))
        .child(tabs)
        .child(panel)
}
