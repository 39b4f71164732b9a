use std::ops::Range;
use std::rc::Rc;

use kdscope_link::Panel;
use kdscope_model::analysis::{self, Finding, Severity};
use kdscope_model::descriptor::{Contents, Descriptor, ProcessorSource};
use kdscope_model::layout::{PlacedWord, Slot};
use kdscope_present::Tile;
use kdscope_present::{self as present, Titles};

use super::draft::{Draft, Input};
use super::editing::Document;

/// What several parts of the screen need of a document, worked out once for each change.
pub struct Decoded {
    pub descriptor: Rc<Descriptor>,
    pub unedited: Descriptor,
    pub awaits_details: bool,
    pub titles: Titles,
    pub panels: Panels,
    pub findings: Vec<Finding>,
    pub verdicts: Vec<analysis::Verdict>,
    pub launch: Vec<analysis::LaunchVerdict>,
    pub needs: Vec<present::Need>,
    /// The rules that fired before the edits and do not after them.
    pub cleared: Vec<&'static str>,
    pub tiles: Vec<Tile>,
    pub unedited_tiles: Vec<Tile>,
    pub drafts: Vec<Draft>,
    slots: Vec<Slot>,
}

/// The inspector's tabs.
pub type Panels = &'static [(Panel, &'static str)];

/// Counts have no directives, and their occupancy stands in the middle of the page.
fn panels_of(descriptor: &Descriptor) -> Panels {
    use Panel::*;
    match descriptor.contents() {
        Contents::Counts(_) => &[(Registers, "Registers"), (Metadata, "Counts")],
        _ if !descriptor.layout().describes_code() => &[(Assembly, "Assembly"), (File, "File")],
        Contents::Whole | Contents::Fragment => &[
            (Registers, "Registers"),
            (Occupancy, "Occupancy"),
            (Assembly, "Assembly"),
            (Metadata, "Metadata"),
            (File, "File"),
        ],
    }
}

impl Decoded {
    pub fn of(document: &Document) -> Self {
        let (descriptor, unedited) = (document.current().clone(), document.unedited());
        let findings = analysis::check(&descriptor);
        let cleared = analysis::cleared(&unedited, &descriptor);
        let mut cleared = Vec::from_iter(cleared.iter().map(|finding| finding.id));
        cleared.dedup();
        let verdicts = present::verdict_rows(&descriptor, &findings);
        Self {
            needs: if verdicts.is_empty() {
                Vec::new()
            } else {
                present::needs(&descriptor, &verdicts)
            },
            verdicts,
            launch: present::launch_rows(&descriptor, &findings),
            titles: present::titles(&descriptor),
            panels: panels_of(&descriptor),
            slots: descriptor.slots(),
            tiles: present::tiles(&descriptor),
            unedited_tiles: present::tiles(&unedited),
            drafts: document.drafts().cloned().collect(),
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
        let has_bits = self.descriptor.contents().has_bits() && !self.descriptor.is_only_a_crash();
        self.is_readable() && !self.slots.is_empty() && has_bits
    }

    pub fn offers(&self, panel: Panel) -> bool {
        self.panels.iter().any(|&(offered, _)| offered == panel)
    }

    pub fn is_edited(&self) -> bool {
        !self.descriptor.same_bits(&self.unedited)
    }

    pub fn draft_of(&self, input: &Input) -> Option<Draft> {
        self.drafts.iter().find(|it| it.input == *input).cloned()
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
