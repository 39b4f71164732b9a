use kdscope_core::layout::{Role, Slot};
use yew::prelude::*;

use super::{Editor, attribute};
use crate::state::{Edit, Input};
use crate::view::controls::{Checkbox, LiveInput, Menu, button, option, span};
use crate::view::severity;

pub fn field_row(editor: &Editor, slot: &Slot) -> Html {
    let (descriptor, unedited) = (&editor.scene.descriptor, &editor.scene.unedited);
    let bits = slot.bits();
    let is_idle = descriptor.role(slot) != Role::Compiler && !descriptor.any_set(bits.clone());
    let place = if slot.word.is_packed() {
        slot.range()
    } else {
        format!("{:#04x}", slot.word.offset)
    };
    let old = unedited.raw_text(slot);
    let was = (old != descriptor.raw_text(slot)).then(|| match (old, slot.max()) {
        (None, _) => "unknown".to_string(),
        (Some(_), None) => unedited.meaning(slot),
        (Some(raw), _) => raw,
    });
    html! {
        <tr class={classes!(editor.marks.classes(&bits), is_idle.then_some("idle"))} data-bits={attribute(&bits)} data-field={slot.id()}>
            <td class="field-bits mono">{ place }</td>
            <th class="field-name mono" scope="row">{ breakable(&slot.name()) }</th>
            <td class="field-editor">{ raw_editor(editor, slot) }</td>
            <td class="field-meaning">
                { meaning(editor, slot) }
                { was.map(|was| span("tag edited", format!(" ● was {was}"))) }
                if descriptor.is_default(slot) && descriptor.value(slot) == unedited.value(slot) {
                    { span("tag muted", " default") }
                }
                { editor.scene.problem_at(&bits).map(|finding| severity::mark(finding.severity)) }
            </td>
        </tr>
    }
}

/// Lets a long name wrap after an underscore rather than inside a word.
fn breakable(name: &str) -> Html {
    if name.len() < 28 {
        return name.into();
    }
    name.split_inclusive('_')
        .map(|part| html! { <>{ part }<wbr /></> })
        .collect()
}

fn raw_editor(editor: &Editor, slot: &Slot) -> Html {
    let descriptor = &editor.scene.descriptor;
    let (value, bits) = (descriptor.value(slot), slot.bits());
    if slot.field.is_flag() {
        let onchange = editor
            .edit
            .reform(move |on: bool| Edit::Write(bits.clone(), on.into()));
        return html! { <Checkbox label={slot.id()} checked={value.map(|value| value == 1)} {onchange} /> };
    }
    let text = descriptor.raw_text(slot).unwrap_or_default();
    if let (Some(names), Some(max @ ..=255)) = (slot.field.choices(), slot.max()) {
        let name = |raw: u64| {
            names
                .get(raw as usize)
                .filter(|name| !name.is_empty())
                .unwrap_or(&"undefined")
        };
        let known = (0..=max).map(|raw| option(raw, format!("{raw} {}", name(raw))));
        let options: Vec<_> = value
            .is_none()
            .then(|| option("", "?"))
            .into_iter()
            .chain(known)
            .collect();
        let onchange = editor
            .edit
            .filter_reform(move |raw: String| Some(Edit::Write(bits.clone(), raw.parse().ok()?)));
        return html! { <Menu label={slot.id()} {options} value={text} onchange={Callback::from(move |raw| _ = onchange.emit(raw))} /> };
    }
    LiveInput::new(
        Input::Raw(*slot),
        slot.id(),
        text,
        &editor.scene.draft,
        &editor.edit,
    )
    .view()
}

/// The meaning; a count turns into an input for real units when it is clicked.
fn meaning(editor: &Editor, slot: &Slot) -> Html {
    let scene = &editor.scene;
    let (meaning, input) = (scene.descriptor.meaning(slot), Input::Amount(*slot));
    let Some(unit) = scene
        .descriptor
        .unit(slot)
        .filter(|_| meaning.starts_with(|c: char| c.is_ascii_digit()))
    else {
        return html! { <span>{ meaning }</span> };
    };
    if scene
        .draft
        .as_ref()
        .is_some_and(|draft| draft.input == input)
    {
        let mut input = LiveInput::new(
            input,
            format!("Number of {unit}"),
            meaning,
            &scene.draft,
            &editor.edit,
        );
        input.class = classes!("amount");
        return input.view();
    }
    button(
        "plain",
        meaning.clone(),
        editor
            .edit
            .reform(move |_| Edit::Begin(input.clone(), meaning.clone())),
    )
}
