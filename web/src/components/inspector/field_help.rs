use kdscope_model::layout::Slot;
use kdscope_present as present;
use kdscope_state::{Action, Decoded, Shared};
use yew::prelude::*;

use crate::components::common::{Button, Captioned, InstructionLink, Table, TextRow};
use crate::components::editor::Marks;

const HINT: &str = "Point at any byte, bit or field to see what it does. \
    Click a bit to flip it, or type in any box: counts take real units, such as “40 VGPRs”.";

#[derive(PartialEq, Properties)]
pub struct FieldHelpProps {
    pub decoded: Shared<Decoded>,
    pub marks: Marks,
}

/// Explains the hovered field, or else the selected one.
#[component]
pub fn FieldHelp(FieldHelpProps { decoded, marks }: &FieldHelpProps) -> Html {
    let marked = marks.hovered.clone().chain(marks.selected.clone()).next();
    let chosen = (!marks.selected.is_empty()).then_some("chosen");
    let slot = marked.and_then(|bit| decoded.slot_at(bit));
    html! {
        <section
            class={classes!("field-help", "stack", chosen, slot.map(|_| "filled"))}
            aria-label="Explanation"
            tabindex="0"
        >
            if let Some(slot) = slot {
                { explanation(decoded, slot) }
            } else {
                <p class="muted">{ HINT }</p>
            }
        </section>
    }
}

fn explanation(decoded: &Decoded, slot: &Slot) -> Html {
    let (descriptor, id) = (&*decoded.descriptor, slot.id());
    let (field, working) = (slot.field, descriptor.arithmetic(slot));
    let generations = present::slot_across_generations(descriptor, slot);
    // Reserved ranges are in no table.
    let is_in_reference = slot
        .word
        .word
        .fields
        .iter()
        .any(|it| std::ptr::eq(it, field));
    html! {
        <>
            <div>
                <div class="row">
                    <h2 class="grow">{ slot.name() }</h2>
                    <Button class="small dismiss" action={Action::Select(None)}>{ "Close" }</Button>
                </div>
                <p class="muted origin">{ place(slot) }</p>
            </div>
            <p>{ field.about }</p>
            if !working.is_empty() {
                <pre class="working">{ working.join("\n") }</pre>
            }
            for need in decoded.needs.iter().filter(|it| it.field == id) {
                <p>{ format!("The code needs {}, at ", need.what) }<InstructionLink to={need.at.clone()} />{ "." }</p>
            }
            if !field.directives.is_empty() {
                <Captioned caption="Set by"><code>{ field.directives.join(" ") }</code></Captioned>
            }
            if generations.len() > 1 {
                <Captioned caption="These bits on other processors">
                    <Table>
                        for it in &generations {
                            <TextRow name={it.families.to_string()} text={it.text(slot)} />
                        }
                    </Table>
                </Captioned>
            }
            if is_in_reference {
                <a href={format!("#reference/field/{id}")}>{ "Open in the reference" }</a>
            }
        </>
    }
}

fn place(slot: &Slot) -> String {
    let place = match slot.width {
        _ if !slot.word.is_packed() => {
            format!("{} bits at offset {:#x}", slot.width, slot.word.offset)
        }
        1 => format!("{}, bit {}", slot.word.id(), slot.range()),
        _ => format!("{}, bits {}", slot.word.id(), slot.range()),
    };
    match slot.field.aliases {
        [] => place,
        aliases => format!("{place} · also {}", aliases.join(", ")),
    }
}
