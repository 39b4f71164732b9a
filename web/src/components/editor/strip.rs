use kdscope_model::layout::{PlacedWord, Slot};
use kdscope_state::{Decoded, Edit};
use yew::prelude::*;

use super::marks::{Look, Mark, Marks, bits_of, data_bits, overlap, tint};
use crate::browser::dom;
use crate::components::hooks::use_dispatch;

/// A word's bits, highest first, each field as wide as it is in bits.
pub fn strip(decoded: &Decoded, marks: &Marks, word: &PlacedWord) -> Html {
    let all = bits_of(word);
    let tab_stop = match overlap(&marks.selected, &all) {
        true => marks.selected.end - 1,
        false => all.end - 1,
    };
    let bit = |at: usize| Bit {
        at,
        value: decoded.descriptor.read(at..at + 1).map(|value| value == 1),
        look: Look::of(decoded, marks, at..at + 1),
        is_tab_stop: at == tab_stop,
    };
    let onkeydown = |event: KeyboardEvent| {
        dom::leave_by_tab(&event, ".strip", "button");
        dom::sideways(&event).and_then(|step| dom::move_focus(&event, ".strip", "button", step));
    };
    let label = format!("Bits of {}", word.word.label);
    html! {
        <div class="strip" role="group" aria-label={label} {onkeydown}>
            for (place, slot) in word.slots().into_iter().enumerate().rev() {
                <StripField
                    {slot}
                    tint={(!slot.field.label.is_empty()).then(|| tint(place))}
                    mark={marks.on(&slot.bits())}
                    bits={slot.bits().rev().map(bit).collect::<Vec<_>>()}
                />
            }
        </div>
    }
}

#[derive(PartialEq)]
struct Bit {
    at: usize,
    value: Option<bool>,
    look: Look,
    is_tab_stop: bool,
}

#[derive(PartialEq, Properties)]
struct StripFieldProps {
    slot: Slot,
    tint: Option<&'static str>,
    mark: Mark,
    bits: Vec<Bit>,
}

#[component]
fn StripField(props: &StripFieldProps) -> Html {
    let (dispatch, slot, word) = (use_dispatch(), &props.slot, bits_of(&props.slot.word));
    let button = |bit: &Bit| {
        let number = bit.at - word.start;
        let is_numbered = word.len() <= 32 || number.is_multiple_of(8);
        let (digit, pressed, flipped) = match bit.value {
            Some(false) => ("0", "false", 1),
            Some(true) => ("1", "true", 0),
            None => ("?", "mixed", 1),
        };
        html! {
            <button
                type="button"
                class={classes!("bit", bit.look)}
                aria-label={format!("bit {number}")}
                aria-pressed={pressed}
                data-number={is_numbered.then(|| number.to_string())}
                tabindex={(!bit.is_tab_stop).then_some("-1")}
                onclick={dispatch.sender(Edit::Write(bit.at..bit.at + 1, flipped))}
            >
                { digit }
            </button>
        }
    };
    html! {
        <div
            class={classes!("strip-field", props.tint, props.mark)}
            style={format!("--bits:{}", slot.width)}
            data-bits={data_bits(&slot.bits())}
        >
            <div class="strip-bits">{ for props.bits.iter().map(button) }</div>
            <span class="strip-label" style={format!("--letters:{}", slot.field.label.len().max(1))}>
                <span>{ slot.field.label }</span>
            </span>
        </div>
    }
}
