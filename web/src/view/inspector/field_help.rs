use kdscope_core::analysis;
use kdscope_core::layout::Slot;
use yew::prelude::*;

use crate::app::Msg;
use crate::shared::Shared;
use crate::state::{Action, Scene};
use crate::view::bits::Marks;
use crate::view::controls::{anchor, button, caption, paragraph, table};

#[derive(Properties, PartialEq)]
pub struct FieldHelpProps {
    pub scene: Shared<Scene>,
    pub marks: Marks,
    pub send: Callback<Msg>,
}

/// The hovered field, or else the selected one.
#[function_component]
pub fn FieldHelp(FieldHelpProps { scene, marks, send }: &FieldHelpProps) -> Html {
    let slot = [&marks.hovered, &marks.selected]
        .into_iter()
        .filter(|bits| !bits.is_empty())
        .find_map(|bits| scene.slot_at(bits.start));
    let content = match slot {
        Some(slot) => explain(
            scene,
            slot,
            button(
                "small dismiss",
                "Close",
                send.reform(|_| Msg::Do(Action::Select(None))),
            ),
        ),
        None => html! {
            <>
                <h2 class="unseen">{ "Explanation" }</h2>
                { paragraph("muted", "Point at any byte, bit or field to see what it does. Click a bit to flip it, or type in any box: \
                    counts take real units, such as “40 VGPRs”.") }
            </>
        },
    };
    html! { <div class={classes!("field-help", "stack", (!marks.selected.is_empty()).then_some("chosen"))} tabindex="0">{ content }</div> }
}

fn explain(scene: &Scene, slot: &Slot, close: Html) -> Html {
    let (descriptor, field) = (&scene.descriptor, slot.field);
    let mut place = match slot.word.is_packed() {
        true => format!(
            "{}, {} {}",
            slot.word.id(),
            if slot.width == 1 { "bit" } else { "bits" },
            slot.range()
        ),
        false => format!("{} bits at offset {:#x}", slot.width, slot.word.offset),
    };
    if !field.aliases.is_empty() {
        place += &format!(" · also {}", field.aliases.join(", "));
    }
    let working = descriptor.arithmetic(slot);
    let generations = analysis::slot_across_generations(descriptor, slot);
    let generation = |generation: &analysis::Generation| {
        vec![
            generation.families.to_string().into(),
            generation.text(slot).into(),
        ]
    };
    html! {
        <>
            <div>
                <div class="row"><h2 class="grow">{ slot.name() }</h2>{ close }</div>
                { paragraph("muted origin", place) }
            </div>
            { paragraph("", field.about) }
            if !working.is_empty() { <pre class="working">{ working.join("\n") }</pre> }
            if !field.directives.is_empty() {
                <div>{ caption("Set by") }<pre style="white-space:pre-wrap;overflow-wrap:anywhere">{ field.directives.join("\n") }</pre></div>
            }
            if generations.len() > 1 {
                <div>{ caption("These bits on other processors") }{ table(&[], generations.iter().map(generation).collect()) }</div>
            }
            if slot.word.word.fields.contains(field) { { anchor(format!("#reference/field/{}", slot.id()), "Open in the reference") } }
        </>
    }
}
