//! Collects the counts of one kernel, and makes its entry.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::excerpt;
use kdscope_model::descriptor::{Descriptor, Metadata, Origin};
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;

use super::line::LabelledCount;
use crate::reading::Notes;
use crate::vocabulary::CountKind;

/// What a text says of one kernel.
#[derive(Default)]
pub struct KernelCounts<'a> {
    pub name: String,
    pub items: Vec<LabelledCount<'a>>,
}

impl<'a> KernelCounts<'a> {
    /// Keeps the first of each kind.
    pub fn take(&mut self, items: impl IntoIterator<Item = LabelledCount<'a>>) {
        for item in items {
            if !self.has(item.key) {
                self.items.push(item);
            }
        }
    }

    pub fn has(&self, key: CountKind) -> bool {
        self.items.iter().any(|item| item.key == key)
    }

    pub fn get(&self, key: CountKind) -> Option<u32> {
        self.items.iter().find(|item| item.key == key)?.value.ok()
    }

    pub fn has_registers(&self) -> bool {
        [CountKind::Vgprs, CountKind::AllVgprs, CountKind::Sgprs]
            .into_iter()
            .any(|key| self.get(key).is_some())
    }

    /// The fixed LDS. Whoever gives only some dynamic LDS has given it all.
    pub fn lds(&self) -> Option<u32> {
        match self.has(CountKind::Lds) {
            true => self.get(CountKind::Lds),
            false => self
                .get(CountKind::DynamicLds)
                .filter(|&it| it > 0)
                .map(|_| 0),
        }
    }

    /// Notes each value that is no count.
    pub fn note_skipped(&self, notes: &mut Notes) {
        let whose = match excerpt(&self.name) {
            "" => String::new(),
            name => format!(" of {name}"),
        };
        for item in &self.items {
            if let Err(text) = item.value {
                let (label, text) = (excerpt(item.label), excerpt(text));
                notes.add(&format!(
                    "{label}{whose} was skipped: \"{text}\" is no count of it."
                ));
            }
        }
    }

    /// The counts, with a note on each that is no number.
    pub fn metadata(&self, target: Target, origin: Origin, notes: &mut Notes) -> Metadata {
        self.note_skipped(notes);
        let agprs = self.get(CountKind::Agprs);
        // AGPRs of unknown number leave the sum unknown.
        let vgprs = self
            .get(CountKind::Vgprs)
            .filter(|_| agprs.is_some() || !self.has(CountKind::Agprs));
        let with_agprs = |vgprs| target.processor.vgprs_with_agprs(vgprs, agprs.unwrap_or(0));
        Metadata {
            origin,
            vgprs: self.get(CountKind::AllVgprs).or(vgprs.map(with_agprs)),
            agprs,
            sgprs: self.get(CountKind::Sgprs),
            lds_bytes: self.lds(),
            scratch_bytes: self.get(CountKind::Scratch),
            vgpr_spills: self.get(CountKind::VgprSpills),
            sgpr_spills: self.get(CountKind::SgprSpills),
            dynamic_stack: self.get(CountKind::DynamicStack).map(|flag| flag != 0),
            reported_occupancy: self.get(CountKind::Occupancy).filter(|&waves| waves > 0),
            wave_size: self.get(CountKind::WaveSize),
            max_workgroup_size: self.get(CountKind::LargestWorkgroup),
            ..Metadata::default()
        }
    }

    pub fn descriptor(&self, target: Target, origin: Origin, notes: &mut Notes) -> Descriptor {
        let mut entry = descriptor(target, &self.name, self.metadata(target, origin, notes));
        let lanes = (self.get(CountKind::WaveSize)).unwrap_or(target.processor.wave_sizes()[0]);
        let waves = self.get(CountKind::WorkgroupWaves).filter(|&it| it > 0);
        if waves.is_some()
            && !self.has(CountKind::WaveSize)
            && target.processor.wave_sizes().len() > 1
        {
            notes.add(&format!("The work-group's waves are taken to have {lanes} lanes; add wave32 or wave64 to say."));
        }
        let by_waves = waves.map(|waves| waves.saturating_mul(lanes));
        entry.facts.launch.workgroup_size = self.get(CountKind::Workgroup).or(by_waves);
        entry.facts.launch.dynamic_lds = self.get(CountKind::DynamicLds);
        entry
    }
}

/// A kernel of which only counts are known.
pub fn descriptor(target: Target, name: &str, counts: Metadata) -> Descriptor {
    let mut entry = Descriptor::unknown(Layout::KernelDescriptor, target);
    entry.facts.name = name.into();
    entry.facts.wave_size = counts.wave_size;
    entry.facts.metadata = Some(counts);
    entry
}

/// "a, b were skipped". Of a long list, the rest are counted.
pub fn were_skipped<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    const MOST_NAMES: usize = 100;
    let named = Vec::from_iter(names.by_ref().take(MOST_NAMES).map(excerpt));
    match (named.len(), names.count()) {
        (1, _) => format!("{} was skipped", named[0]),
        (_, 0) => format!("{} were skipped", named.join(", ")),
        (_, more) => format!("{} and {more} more were skipped", named.join(", ")),
    }
}

/// A kernel's name without the `.kd`, or what a demangler makes of it.
pub fn without_kd(name: &str) -> &str {
    let endings = [" [clone .kd]", " (.kd)", ".kd"];
    (endings.iter().find_map(|end| name.strip_suffix(end))).unwrap_or(name)
}
