//! The three editable views of the bytes, and the marks that tie them together.

mod bytes;
mod field_row;
mod strip;
mod word;

use std::ops::Range;

pub use bytes::Bytes;
use kdscope_core::layout::PlacedWord;
pub use word::Words;
use yew::prelude::*;

use crate::shared::Shared;
use crate::state::{Edit, Scene};

pub type Bits = Range<usize>;

pub fn overlap(a: &Bits, b: &Bits) -> bool {
    a.start < b.end && b.start < a.end
}

fn bits_of(word: &PlacedWord) -> Bits {
    word.bytes().start * 8..word.bytes().end * 8
}

/// The `data-bits` attribute. One listener on the explorer turns it into hovering and selecting.
pub fn attribute(bits: &Bits) -> AttrValue {
    format!("{}-{}", bits.start, bits.end).into()
}

/// The same for the field with this id.
pub fn field_attribute(scene: &Scene, id: Option<&str>) -> Option<AttrValue> {
    Some(attribute(&scene.descriptor.slot(id?)?.bits()))
}

/// The bits that the element under an event stands for.
pub fn under(event: &Event) -> Option<Bits> {
    let element = event
        .target_dyn_into::<web_sys::Element>()?
        .closest("[data-bits]")
        .ok()??;
    let value = element.get_attribute("data-bits")?;
    let (start, end) = value.split_once('-')?;
    Some(start.parse().ok()?..end.parse().ok()?)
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
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    pub selected: Bits,
    pub hovered: Bits,
}

impl Marks {
    fn classes(&self, bits: &Bits) -> Classes {
        classes!(
            overlap(&self.selected, bits).then_some("selected"),
            overlap(&self.hovered, bits).then_some("hovered")
        )
    }

    /// Without the marks that lie elsewhere, so that moving the mouse redraws only the word under it.
    fn within(&self, words: &[PlacedWord]) -> Self {
        let keep = |mark: &Bits| {
            if words.iter().any(|word| overlap(mark, &bits_of(word))) {
                mark.clone()
            } else {
                0..0
            }
        };
        Self {
            selected: keep(&self.selected),
            hovered: keep(&self.hovered),
        }
    }
}

#[derive(Properties, Clone, PartialEq)]
pub struct Editor {
    pub scene: Shared<Scene>,
    pub marks: Marks,
    pub edit: Callback<Edit>,
}

impl Editor {
    /// The classes of a byte or a bit.
    fn cell_classes(&self, bits: &Bits) -> Classes {
        let descriptor = &self.scene.descriptor;
        let mut classes = self.marks.classes(bits);
        classes.push((!descriptor.any_set(bits.clone())).then_some("zero"));
        classes.push(
            (descriptor.read(bits.clone()) != self.scene.unedited.read(bits.clone()))
                .then_some("changed"),
        );
        classes.push(self.scene.problem_at(bits).map(|_| "flagged"));
        classes
    }
}

fn tint(index: usize) -> &'static str {
    ["tint-0", "tint-1", "tint-2", "tint-3"][index % 4]
}
