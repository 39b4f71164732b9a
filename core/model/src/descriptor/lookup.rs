//! Fields by the names that people type.

use alloc::string::String;
use alloc::vec::Vec;

use super::Descriptor;
use crate::layout::{Layout, Slot};
use crate::names::{distance, is_slip};

const SUGGESTIONS: usize = 6;

/// No field goes by a name, or several do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no such field in this {} on {processor}", .layout.title())]
pub struct UnknownField {
    /// The descriptor's layout.
    pub layout: Layout,
    /// The processor's name.
    pub processor: &'static str,
    /// The ids of the fields that may have been meant.
    pub suggestions: Vec<String>,
}

impl Descriptor {
    /// The field with this id, or the only one that goes by this name or alias, in any case.
    pub fn find_slot(&self, name: &str) -> Result<Slot, UnknownField> {
        let name = name.trim().to_ascii_lowercase();
        if let Some(slot) = self.slot(&name) {
            return Ok(slot);
        }
        let slots = self.slots();
        let goes_by = |slot: &&Slot| {
            let mut aliases = slot.field.aliases.iter();
            slot.name() == name || aliases.any(|alias| alias.eq_ignore_ascii_case(&name))
        };
        if let [&only] = slots.iter().filter(goes_by).collect::<Vec<_>>()[..] {
            return Ok(only);
        }
        let tail = name.rsplit('.').next().unwrap_or_default();
        let similar = (slots.iter()).filter(|slot| goes_by(slot) || slot.id().contains(tail));
        let mut suggestions: Vec<_> = similar.map(Slot::id).take(SUGGESTIONS).collect();
        if suggestions.is_empty() {
            let distances = slots.iter().map(|it| (distance(tail, &it.name()), it.id()));
            let nearest = distances.min().filter(|&(edits, _)| is_slip(tail, edits));
            suggestions.extend(nearest.map(|(_, id)| id));
        }
        Err(UnknownField {
            layout: self.layout(),
            processor: self.target.processor.name,
            suggestions,
        })
    }
}
