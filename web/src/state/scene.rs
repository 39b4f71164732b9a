//! What the views need of a sheet, worked out once for each change.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use kdscope_core::analysis::{self, Finding, Severity, Tile};
use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::layout::{PlacedWord, Slot};

use super::{Draft, Input, Sheet, shown_name};

pub struct Scene {
    /// Different for every scene, and never zero.
    pub serial: u32,
    pub descriptor: Rc<Descriptor>,
    pub unedited: Descriptor,
    pub draft: Option<Draft>,
    pub awaits_facts: bool,
    pub title: String,
    pub findings: Vec<Finding>,
    /// The rules that fired before the edits and no longer do.
    pub cleared: Vec<&'static str>,
    pub tiles: Vec<Tile>,
    pub unedited_tiles: Vec<Tile>,
    slots: Vec<Slot>,
}

/// The kernel's name or, where it has none, what kind of thing it is.
pub fn title_of(descriptor: &Descriptor) -> String {
    match &*descriptor.facts.name {
        "" => format!("Unnamed {}", descriptor.layout().title()),
        name => shown_name(name),
    }
}

static SERIALS: AtomicU32 = AtomicU32::new(1);

impl Scene {
    pub fn of(sheet: &Sheet) -> Self {
        let (descriptor, unedited) = (sheet.current.clone(), sheet.unedited());
        let findings = analysis::check(&descriptor);
        let mut cleared: Vec<_> = analysis::check(&unedited)
            .iter()
            .map(|finding| finding.id)
            .collect();
        cleared.retain(|&id| findings.iter().all(|finding| finding.id != id));
        cleared.dedup();
        Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            title: title_of(&descriptor),
            slots: descriptor.slots(),
            tiles: analysis::summary(&descriptor),
            unedited_tiles: analysis::summary(&unedited),
            draft: sheet.draft.clone(),
            awaits_facts: sheet.awaits_facts,
            descriptor,
            unedited,
            findings,
            cleared,
        }
    }

    pub fn shows(&self, sheet: &Sheet) -> bool {
        Rc::ptr_eq(&self.descriptor, &sheet.current)
            && self.draft == sheet.draft
            && self.awaits_facts == sheet.awaits_facts
    }

    /// With only a placeholder for a processor, any meaning shown would be a guess.
    pub fn is_readable(&self) -> bool {
        !matches!(self.descriptor.facts.processor, ProcessorSource::Unknown(_))
    }

    pub fn draft_of(&self, input: &Input) -> Option<&Draft> {
        self.draft.as_ref().filter(|draft| draft.input == *input)
    }

    pub fn words_in_order(&self) -> Vec<PlacedWord> {
        self.slots
            .iter()
            .filter(|slot| slot.low == 0)
            .map(|slot| slot.word)
            .collect()
    }

    pub fn slot_at(&self, bit: usize) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.bits().contains(&bit))
    }

    pub fn edited_fields(&self) -> impl Iterator<Item = &Slot> {
        self.slots
            .iter()
            .filter(|slot| self.descriptor.raw_text(slot) != self.unedited.raw_text(slot))
    }

    /// The worst error or warning that marks any of these bits.
    pub fn problem_at(&self, bits: &Range<usize>) -> Option<&Finding> {
        let marks = |finding: &&Finding| {
            finding
                .bits
                .iter()
                .any(|marked| marked.start < bits.end && bits.start < marked.end)
        };
        self.findings
            .iter()
            .filter(|finding| finding.severity > Severity::Note)
            .find(marks)
    }
}
