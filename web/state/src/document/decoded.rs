use std::ops::Range;
use std::rc::Rc;

use kdscope_core::analysis::{self, Finding, Severity, Tile};
use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::layout::{PlacedWord, Slot};
use kdscope_core::library::Name;

use super::draft::{Draft, Input};
use super::editing::Document;

/// What several parts of the screen need of a document, worked out once for each change.
pub struct Decoded {
    pub descriptor: Rc<Descriptor>,
    pub unedited: Descriptor,
    pub awaits_details: bool,
    pub title: String,
    pub findings: Vec<Finding>,
    /// The rules that fired before the edits and do not after them.
    pub cleared: Vec<&'static str>,
    pub tiles: Vec<Tile>,
    pub unedited_tiles: Vec<Tile>,
    pub draft: Option<Draft>,
    slots: Vec<Slot>,
}

/// The kernel's name or, where it has none, what kind of thing it is.
pub fn title_of(descriptor: &Descriptor) -> String {
    match &*descriptor.facts.name {
        "" if descriptor.is_counts_only() => "Register counts".into(),
        "" => format!("Unnamed {}", descriptor.layout().title()),
        name => Name::new(name.into()).shown().into(),
    }
}

impl Decoded {
    pub fn of(document: &Document) -> Self {
        let (descriptor, unedited) = (document.current().clone(), document.unedited());
        let findings = analysis::check(&descriptor);
        let cleared = analysis::cleared(&unedited, &descriptor);
        let mut cleared = Vec::from_iter(cleared.iter().map(|finding| finding.id));
        cleared.dedup();
        Self {
            title: title_of(&descriptor),
            slots: descriptor.slots(),
            tiles: analysis::summary(&descriptor),
            unedited_tiles: analysis::summary(&unedited),
            draft: document.draft().cloned(),
            awaits_details: document.awaits_details(),
            descriptor,
            unedited,
            findings,
            cleared,
        }
    }

    /// With only a placeholder for a processor, any meaning shown would be a guess.
    pub fn is_readable(&self) -> bool {
        !matches!(self.descriptor.facts.processor, ProcessorSource::Unknown(_))
    }

    /// Whether there are bits to show as fields.
    pub fn has_fields(&self) -> bool {
        self.is_readable() && !self.slots.is_empty() && !self.descriptor.is_counts_only()
    }

    pub fn is_edited(&self) -> bool {
        !self.descriptor.same_bits(&self.unedited)
    }

    pub fn draft_of(&self, input: &Input) -> Option<Draft> {
        self.draft.clone().filter(|draft| draft.input == *input)
    }

    /// The words in the order of their bytes.
    pub fn words(&self) -> impl Iterator<Item = PlacedWord> {
        let firsts = self.slots.iter().filter(|slot| slot.low == 0);
        firsts.map(|slot| slot.word)
    }

    pub fn slot_at(&self, bit: usize) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.bits().contains(&bit))
    }

    pub fn edited_fields(&self) -> impl Iterator<Item = &Slot> {
        let differs = |slot: &&Slot| self.descriptor.raw_text(slot) != self.unedited.raw_text(slot);
        self.slots.iter().filter(differs)
    }

    /// The severity of the worst error or warning that marks any of these bits.
    pub fn problem_at(&self, bits: &Range<usize>) -> Option<Severity> {
        let overlaps = |marked: &Range<usize>| marked.start < bits.end && bits.start < marked.end;
        let marking = self
            .findings
            .iter()
            .filter(|it| it.bits.iter().any(overlaps));
        let worst = marking.map(|finding| finding.severity).max();
        worst.filter(|&severity| severity > Severity::Note)
    }
}
