use kdscope_core::analysis;
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::Slot;

use crate::state::Action;
use crate::view::bits::Editor;
use crate::view::element::{El, el};
use crate::view::parts::{anchor, button, captioned, div, paragraph, table, text_row};

const HINT: &str = "Point at any byte, bit or field to see what it does. \
    Click a bit to flip it, or type in any box: counts take real units, such as “40 VGPRs”.";

/// The hovered field, or else the selected one.
pub fn field_help(Editor { scene, marks }: &Editor) -> El {
    let help = div(if marks.selected.is_empty() {
        "field-help stack"
    } else {
        "field-help stack chosen"
    })
    .attr("tabindex", "0");
    let marked = [&marks.hovered, &marks.selected]
        .into_iter()
        .filter(|bits| !bits.is_empty())
        .find_map(|bits| scene.slot_at(bits.start));
    match marked {
        Some(slot) => explain(help, &scene.descriptor, slot),
        None => help
            .child(el("h2", "unseen").text("Explanation"))
            .child(paragraph("muted", HINT)),
    }
}

fn explain(help: El, descriptor: &Descriptor, slot: &Slot) -> El {
    let field = slot.field;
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
    let title = div("row")
        .child(el("h2", "grow").text(&slot.name()))
        .child(button("small dismiss", "Close", Action::Select(None)));
    let working = descriptor.arithmetic(slot);
    let generations = analysis::slot_across_generations(descriptor, slot);
    let readings = generations
        .iter()
        .map(|generation| text_row(&[&generation.families.to_string(), &generation.text(slot)]));
    let is_in_reference = slot
        .word
        .word
        .fields
        .as_ptr_range()
        .contains(&std::ptr::from_ref(field));
    help.child(
        div("")
            .child(title)
            .child(paragraph("muted origin", &place)),
    )
    .child(paragraph("", field.about))
    .maybe((!working.is_empty()).then(|| el("pre", "working").text(&working.join("\n"))))
    .maybe((!field.directives.is_empty()).then(|| {
        captioned(
            "",
            "Set by",
            el("code", "").text(&field.directives.join(" ")),
        )
    }))
    .maybe(
        (generations.len() > 1)
            .then(|| captioned("", "These bits on other processors", table(&[], readings))),
    )
    .maybe(is_in_reference.then(|| {
        anchor(
            "",
            &format!("#reference/field/{}", slot.id()),
            "Open in the reference",
        )
    }))
}
