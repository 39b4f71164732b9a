use kdscope_core::layout::{Role, Slot};

use super::Editor;
use crate::state::{Edit, Input, Scene};
use crate::view::controls::{Menu, live_input, refusal};
use crate::view::element::{El, On, el};
use crate::view::parts::{button, span};
use crate::view::severity;

pub fn field_row(editor: &Editor, slot: &Slot) -> El {
    let scene = &*editor.scene;
    let (descriptor, unedited, bits) = (&scene.descriptor, &scene.unedited, slot.bits());
    let is_idle = descriptor.role(slot) != Role::Compiler && !descriptor.any_set(bits.clone());
    let place = if slot.word.is_packed() {
        slot.range()
    } else {
        format!("{:#04x}", slot.word.offset)
    };
    let history = match unedited.raw_text(slot) {
        old if old == descriptor.raw_text(slot) => descriptor
            .is_default(slot)
            .then(|| span("tag muted", " default")),
        old => {
            let was = old
                .filter(|_| slot.max().is_some())
                .unwrap_or_else(|| unedited.meaning(slot));
            Some(span("tag edited", &format!(" ● was {was}")))
        }
    };
    let meaning = el("td", "field-meaning")
        .child(meaning(scene, slot))
        .maybe(history)
        .maybe(
            scene
                .problem_at(&bits)
                .map(|finding| severity::mark(finding.severity)),
        )
        .maybe(refusal(
            scene
                .draft_of(&Input::Amount(*slot))
                .or(scene.draft_of(&Input::Raw(*slot))),
        ));
    (editor.marked(el("tr", ""), &bits, &[if is_idle { "idle" } else { "" }]))
        .stands_for(&bits)
        .set("data-field", &slot.id())
        .child(el("td", "field-bits mono").text(&place))
        .child(name(&slot.name()))
        .child(el("td", "field-editor").child(raw_editor(scene, slot)))
        .child(meaning)
}

/// A long name wraps after an underscore rather than inside a word.
fn name(name: &str) -> El {
    let cell = el("th", "field-name mono").attr("scope", "row");
    if name.len() < 30 {
        cell.text(name)
    } else {
        name.split_inclusive('_')
            .fold(cell, |cell, part| cell.text(part).child(el("wbr", "")))
    }
}

fn raw_editor(scene: &Scene, slot: &Slot) -> El {
    let (value, bits) = (scene.descriptor.value(slot), slot.bits());
    if slot.field.is_flag() {
        return el("input", "")
            .attr("type", "checkbox")
            .label(&slot.id())
            .checked(value == Some(1))
            .property("indeterminate", value.is_none().into())
            .sends(
                On::onchange,
                Edit::Write(bits, u64::from(value != Some(1))).into(),
            );
    }
    let text = scene.descriptor.raw_text(slot).unwrap_or_default();
    let (Some(names), Some(max @ ..=255)) = (slot.field.choices(), slot.max()) else {
        return live_input(scene, &Input::Raw(*slot), "mono", &slot.id(), &text);
    };
    let mut menu = Menu::new(&text);
    if value.is_none() {
        menu.add("", "?");
    }
    for raw in 0..=max as usize {
        let name = names
            .get(raw)
            .filter(|name| !name.is_empty())
            .unwrap_or(&"undefined");
        menu.add(&raw.to_string(), &format!("{raw}: {name}"));
    }
    menu.view(&slot.id(), move |raw| {
        Some(Edit::Write(bits.clone(), raw.parse().ok()?).into())
    })
}

/// The meaning; a count turns into an input for real units when it is clicked.
fn meaning(scene: &Scene, slot: &Slot) -> El {
    let (meaning, input) = (scene.descriptor.meaning(slot), Input::Amount(*slot));
    match scene.descriptor.unit(slot) {
        Some(unit) if scene.draft_of(&input).is_some() => {
            live_input(scene, &input, "amount", &format!("Number of {unit}"), "")
                .attr("id", "amount")
        }
        Some(_) if meaning.starts_with(|c: char| c.is_ascii_digit()) => {
            button("plain", &meaning, Edit::Begin(input, meaning.clone()))
                .attr("title", "Click to type a count")
        }
        _ => span("", &meaning),
    }
}
