//! The selected and the hovered field, which every view of the bytes marks.
//!
//! Any element can stand for some bits by having `data-bits`. One set of listeners around them all
//! moves the marks, so that hundreds of cells need none of their own.

use std::ops::Range;

use kdscope_model::layout::PlacedWord;
use kdscope_state::{Action, Decoded};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::dom;
use crate::components::hooks::use_dispatch;

pub type Bits = Range<usize>;

pub fn overlap(a: &Bits, b: &Bits) -> bool {
    a.start < b.end && b.start < a.end
}

pub fn bits_of(word: &PlacedWord) -> Bits {
    word.bytes().start * 8..word.bytes().end * 8
}

/// The class that colours the word or field at this place among its neighbours.
pub fn tint(place: usize) -> &'static str {
    ["tint-0", "tint-1", "tint-2", "tint-3"][place % 4]
}

/// The `data-bits` of an element that stands for these bits.
pub fn data_bits(bits: &Bits) -> AttrValue {
    format!("{}-{}", bits.start, bits.end).into()
}

/// The same for the field with this id, if there is one.
pub fn field_bits(decoded: &Decoded, id: Option<&str>) -> Option<AttrValue> {
    Some(data_bits(&decoded.descriptor.slot(id?)?.bits()))
}

fn bits_under(event: &Event) -> Option<Bits> {
    let value = dom::closest(event, "[data-bits]")?.get_attribute("data-bits")?;
    let (start, end) = value.split_once('-')?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

/// Scrolls to the row of the field that starts at this bit.
pub fn reveal_field(bit: usize) {
    let row = dom::find(&format!(".fields [data-bits^='{bit}-']"));
    row.iter().for_each(dom::reveal);
}

/// Either may be empty.
#[derive(Clone, PartialEq)]
pub struct Marks {
    pub selected: Bits,
    pub hovered: Bits,
}

impl Marks {
    /// Without the marks that lie elsewhere, so that moving the mouse redraws only the word under
    /// it.
    pub(super) fn within(&self, words: &[PlacedWord]) -> Self {
        let keep = |mark: &Bits| match words.iter().any(|word| overlap(mark, &bits_of(word))) {
            true => mark.clone(),
            false => Bits::default(),
        };
        Self {
            selected: keep(&self.selected),
            hovered: keep(&self.hovered),
        }
    }

    pub(super) fn on(&self, bits: &Bits) -> Mark {
        Mark {
            is_selected: overlap(&self.selected, bits),
            is_hovered: overlap(&self.hovered, bits),
        }
    }
}

/// The marks on one element.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    is_selected: bool,
    is_hovered: bool,
}

impl From<Mark> for Classes {
    fn from(mark: Mark) -> Self {
        classes!(
            mark.is_selected.then_some("selected"),
            mark.is_hovered.then_some("hovered"),
        )
    }
}

/// How a byte or a bit is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    mark: Mark,
    is_zero: bool,
    is_changed: bool,
    is_flagged: bool,
}

impl Look {
    pub fn of(decoded: &Decoded, marks: &Marks, bits: Bits) -> Self {
        let (now, before) = (&decoded.descriptor, &decoded.unedited);
        Self {
            mark: marks.on(&bits),
            is_flagged: decoded.problem_at(&bits).is_some(),
            is_changed: now.read(bits.clone()) != before.read(bits.clone()),
            is_zero: !now.any_set(bits),
        }
    }
}

impl From<Look> for Classes {
    fn from(look: Look) -> Self {
        classes!(
            look.is_zero.then_some("zero"),
            look.is_changed.then_some("changed"),
            look.is_flagged.then_some("flagged"),
            look.mark,
        )
    }
}

/// The listeners for an element around all that has `data-bits`.
pub struct MarkListeners {
    pub onclick: Callback<MouseEvent>,
    pub onfocusin: Callback<FocusEvent>,
    /// Not `pointerover`: that also fires when the page moves under a mouse at rest.
    pub onpointermove: Callback<PointerEvent>,
    pub onpointerout: Callback<PointerEvent>,
}

#[hook]
pub fn use_marks(decoded: &Decoded, selected_bit: Option<usize>) -> (Marks, MarkListeners) {
    let (dispatch, hovered) = (use_dispatch(), use_state_eq(Bits::default));
    let hover = hovered.setter().to_callback();
    // A mouse at rest must not hide what the keyboard moves to.
    use_effect_with((selected_bit, decoded.descriptor.layout()), {
        let hover = hover.clone();
        move |_| hover.emit(Bits::default())
    });
    let slot = selected_bit.and_then(|bit| decoded.slot_at(bit));
    let marks = Marks {
        selected: slot.map(|slot| slot.bits()).unwrap_or_default(),
        hovered: Bits::clone(&hovered),
    };

    let selected = marks.selected.clone();
    let select = Callback::from(move |event: Event| {
        let Some(bits) = bits_under(&event).filter(|bits| !bits.is_empty()) else {
            return;
        };
        // The field's explanation would rise over the link before the click ends, and then over the code.
        if dom::is_within(&event, ".instruction-link") {
            return;
        }
        // These only name a field, so a click on them goes to its row.
        let is_on_name = event.type_() == "click" && dom::is_within(&event, ".finding, .compare");
        if is_on_name && !dom::is_within(&event, "button, a") {
            reveal_field(bits.start);
        }
        if !overlap(&bits, &selected) {
            dispatch.send(Action::Select(Some(bits.start)));
        }
    });
    let listeners = MarkListeners {
        onclick: select.reform(|event: MouseEvent| event.unchecked_into()),
        onfocusin: select.reform(|event: FocusEvent| event.unchecked_into()),
        onpointermove: hover.reform(|event: PointerEvent| {
            let bits = bits_under(&event).filter(|_| event.pointer_type() != "touch");
            bits.unwrap_or_default()
        }),
        onpointerout: Callback::from(move |event: PointerEvent| {
            let to = event
                .related_target()
                .and_then(|it| it.dyn_into::<Element>().ok());
            if to.and_then(|to| to.closest("[data-bits]").ok()?).is_none() {
                hover.emit(Bits::default());
            }
        }),
    };
    (marks, listeners)
}
