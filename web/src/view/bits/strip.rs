use kdscope_core::layout::{PlacedWord, Slot};

use super::{Editor, TINTS, bits_of, overlap};
use crate::state::Edit;
use crate::view::controls::{move_focus, sideways};
use crate::view::element::El;
use crate::view::parts::{button, div, span};

/// A word's bits, highest first, each field as wide as it is in bits.
pub fn strip(editor: &Editor, word: &PlacedWord) -> El {
    let all = bits_of(word);
    let selected = &editor.marks.selected;
    let tab_stop = if overlap(selected, &all) {
        selected.end
    } else {
        all.end
    } - 1;

    let bit = |at: usize| {
        let value = editor.scene.descriptor.read(at..at + 1);
        let number = at - all.start;
        let (digit, pressed) = value.map_or(("?", "mixed"), |value| {
            [("0", "false"), ("1", "true")][value as usize]
        });
        let flip = button(
            "",
            digit,
            Edit::Write(at..at + 1, u64::from(value != Some(1))),
        );
        (editor.cell(flip, &(at..at + 1), "bit", ""))
            .label(&format!("bit {number}"))
            .attr("aria-pressed", pressed)
            .set(
                "data-number",
                &if all.len() <= 32 || number.is_multiple_of(8) {
                    number.to_string()
                } else {
                    String::new()
                },
            )
            .flag(at != tab_stop, "tabindex", "-1")
    };
    let field = |(index, slot): (usize, &Slot)| {
        let tint = if slot.field.label.is_empty() {
            ""
        } else {
            TINTS[index % TINTS.len()]
        };
        (editor.marked(div(""), &slot.bits(), &["strip-field", tint]))
            .set("style", &format!("--bits:{}", slot.width))
            .stands_for(&slot.bits())
            .child(div("strip-bits").each(slot.bits().rev().map(bit)))
            .child(span("strip-label", slot.field.label))
    };
    div("strip")
        .attr("role", "group")
        .label(&format!("Bits of {}", word.word.label))
        .on_key(|event| move_focus(event, ".strip", "button", sideways(event)?).and(None))
        .each(word.slots().iter().enumerate().rev().map(field))
}
