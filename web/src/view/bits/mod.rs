//! The three editable views of the bytes, and the marks that tie them together.

mod bytes;
mod field_row;
mod strip;
mod word;

use std::ops::Range;
use std::rc::Rc;

pub use bytes::bytes;
use kdscope_core::layout::PlacedWord;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, PointerEvent};
pub use word::words;

use super::element::{El, On};
use super::shortcuts::is_within;
use crate::state::{Action, Scene, Screen, State};

pub type Bits = Range<usize>;

const TINTS: [&str; 4] = ["tint-0", "tint-1", "tint-2", "tint-3"];

fn overlap(a: &Bits, b: &Bits) -> bool {
    a.start < b.end && b.start < a.end
}

pub fn bits_of(word: &PlacedWord) -> Bits {
    word.bytes().start * 8..word.bytes().end * 8
}

impl El {
    /// Makes hovering or clicking this element mark these bits; see [`marking`].
    pub fn stands_for(self, bits: &Bits) -> Self {
        self.set("data-bits", &format!("{}-{}", bits.start, bits.end))
    }

    /// The same for the field with this id, if there is one.
    pub fn stands_for_field(self, scene: &Scene, id: Option<&str>) -> Self {
        match id.and_then(|id| scene.descriptor.slot(id)) {
            Some(slot) => self.stands_for(&slot.bits()),
            None => self,
        }
    }
}

/// The bits that the element under an event stands for.
fn under(event: &Event) -> Option<Bits> {
    let element = event
        .target()?
        .dyn_into::<Element>()
        .ok()?
        .closest("[data-bits]")
        .ok()??;
    let value = element.get_attribute("data-bits")?;
    let (start, end) = value.split_once('-')?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

/// Lets everything within `container` that stands for some bits move the marks.
pub fn marking(container: El, editor: &Editor) -> El {
    let selected = editor.marks.selected.clone();
    let select = move |event: &Event| {
        let bits = under(event)?;
        // These only name a field, so a click on them goes to its row.
        if is_within(event, ".finding, .compare") && !is_within(event, "button, a") {
            reveal(bits.start);
        }
        (!overlap(&bits, &selected)).then(|| Action::Select(Some(bits.start)).into())
    };
    let hovered = editor.marks.hovered.clone();
    let hover = move |event: &Event| {
        let bits = under(event)
            .filter(|_| event.unchecked_ref::<PointerEvent>().pointer_type() != "touch")
            .unwrap_or_default();
        (bits != hovered).then(|| Screen::Hover(bits).into())
    };
    // Not `pointerover`: that also fires when the page moves under a mouse at rest.
    container
        .on(On::onclick, select.clone())
        .on(On::onfocusin, select)
        .on(On::onpointermove, hover)
        .on(On::onpointerout, |event| {
            let to = event
                .unchecked_ref::<PointerEvent>()
                .related_target()
                .and_then(|to| to.dyn_into::<Element>().ok());
            to.and_then(|to| to.closest("[data-bits]").ok()?)
                .is_none()
                .then(|| Screen::Hover(0..0).into())
        })
}

/// Scrolls to the row of the field that starts at this bit.
pub fn reveal(bit: usize) {
    if let Ok(Some(row)) =
        gloo::utils::document().query_selector(&format!(".fields [data-bits^='{bit}-']"))
    {
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        row.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// The selected and the hovered bits; either may be empty.
pub struct Marks {
    pub selected: Bits,
    pub hovered: Bits,
}

/// For signatures; see [`super::memo`].
impl std::fmt::Display for Marks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { selected, hovered } = self;
        write!(
            f,
            "{} {} {} {}",
            selected.start, selected.end, hovered.start, hovered.end
        )
    }
}

pub struct Editor {
    pub scene: Rc<Scene>,
    pub marks: Marks,
}

impl Editor {
    pub fn new(state: &State, scene: &Rc<Scene>) -> Self {
        let selected = state
            .selected_bit
            .and_then(|bit| scene.slot_at(bit))
            .map(|slot| slot.bits())
            .unwrap_or_default();
        Self {
            scene: scene.clone(),
            marks: Marks {
                selected,
                hovered: state.screen.hovered.clone(),
            },
        }
    }

    /// Without the marks that lie elsewhere, so that moving the mouse redraws only the word under it.
    fn within(&self, parts: &[Bits]) -> Self {
        let keep = |mark: &Bits| {
            if parts.iter().any(|part| overlap(mark, part)) {
                mark.clone()
            } else {
                0..0
            }
        };
        Self {
            scene: self.scene.clone(),
            marks: Marks {
                selected: keep(&self.marks.selected),
                hovered: keep(&self.marks.hovered),
            },
        }
    }

    /// All that the cells of these whole bytes show, for a signature; see [`super::memo`].
    fn signature(&self, parts: &[Bits]) -> String {
        let Scene {
            descriptor,
            unedited,
            findings,
            ..
        } = &*self.scene;
        let mut signature = self.marks.to_string();
        for bytes in [
            Some(descriptor.bytes()),
            Some(unedited.bytes()),
            descriptor.unknown_mask(),
            unedited.unknown_mask(),
        ] {
            signature.push('|');
            for part in parts {
                let part = bytes.and_then(|bytes| bytes.get(part.start / 8..part.end / 8));
                signature.extend(
                    part.unwrap_or_default()
                        .iter()
                        .map(|&byte| char::from(byte)),
                );
            }
        }
        for finding in findings {
            for bits in &finding.bits {
                if parts.iter().any(|part| overlap(bits, part)) {
                    signature +=
                        &format!("{} {} {}", finding.severity.name(), bits.start, bits.end);
                }
            }
        }
        signature
    }

    /// Gives an element these classes, empty ones aside, and those of the marks on its bits.
    fn marked(&self, element: El, bits: &Bits, classes: &[&str]) -> El {
        let mark = |marked: &Bits, class| if overlap(marked, bits) { class } else { "" };
        let marks = [
            mark(&self.marks.selected, "selected"),
            mark(&self.marks.hovered, "hovered"),
        ];
        let classes: Vec<&str> = classes
            .iter()
            .chain(&marks)
            .copied()
            .filter(|class| !class.is_empty())
            .collect();
        element.set("class", &classes.join(" "))
    }

    /// The same for a byte or a bit, which also shows what its value is like.
    fn cell(&self, element: El, bits: &Bits, class: &str, tint: &str) -> El {
        let Scene {
            descriptor,
            unedited,
            ..
        } = &*self.scene;
        let zero = if descriptor.any_set(bits.clone()) {
            ""
        } else {
            "zero"
        };
        let changed = if descriptor.read(bits.clone()) == unedited.read(bits.clone()) {
            ""
        } else {
            "changed"
        };
        self.marked(
            element,
            bits,
            &[
                class,
                tint,
                zero,
                changed,
                self.scene.problem_at(bits).map_or("", |_| "flagged"),
            ],
        )
    }
}
