use kdscope_core::layout::{PlacedWord, Role, Slot};
use yew::prelude::*;

use super::{Editor, attribute, bits_of, overlap, tint};
use crate::state::Edit;
use crate::view::controls::{move_focus, sideways, span};

/// A word's bits, highest first, each field as wide as it is in bits.
pub fn strip(editor: &Editor, word: &PlacedWord) -> Html {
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
        html! {
            <button
                type="button" class={classes!("bit", editor.cell_classes(&(at..at + 1)))}
                aria-label={format!("bit {number}")} aria-pressed={pressed} tabindex={(at != tab_stop).then_some("-1")}
                data-number={number.to_string()} data-eighth={number.is_multiple_of(8).then_some("")}
                onclick={editor.edit.reform(move |_| Edit::Write(at..at + 1, u64::from(value != Some(1))))}
            >{ digit }</button>
        }
    };
    let field = |(index, slot): (usize, &Slot)| {
        let tint = (slot.field.role != Role::Reserved).then(|| tint(index));
        html! {
            <div
                class={classes!("strip-field", tint, editor.marks.classes(&slot.bits()))}
                style={format!("--bits:{}", slot.width)} data-bits={attribute(&slot.bits())}
            >
                <div class="strip-bits">{ for slot.bits().rev().map(bit) }</div>
                { span("strip-label", slot.field.label) }
            </div>
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        sideways(&event).and_then(|step| move_focus(&event, ".strip", "button", step));
    };
    html! {
        <div class={classes!("strip", (all.len() > 32).then_some("wide"))} role="group" aria-label={format!("Bits of {}", word.word.label)} {onkeydown}>
            { for word.slots().iter().enumerate().rev().map(field) }
        </div>
    }
}
