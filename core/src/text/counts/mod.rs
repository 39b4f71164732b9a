//! Counts without bytes: what compilers, drivers, profilers and people say of a kernel's registers and LDS.
//!
//! Each becomes a descriptor with no bit known, whose metadata holds the counts.

mod compiler;
mod labels;
mod mesa;
mod metadata;
mod phrases;
mod table;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub(super) use compiler::{read_comments, read_remarks};
pub(super) use labels::is_label_word;
pub(super) use mesa::read as read_statistics;
pub(super) use metadata::{attach as attach_metadata, read as read_metadata};
pub(super) use phrases::read as read_phrases;
pub(super) use table::read as read_table;

use self::labels::{Item, Key};
use super::reading::Notes;
use super::scan::excerpt;
use crate::descriptor::{Descriptor, Metadata, Origin};
use crate::layout::Layout;
use crate::target::Target;

/// What a text says of one kernel.
#[derive(Default)]
struct Record<'a> {
    name: String,
    items: Vec<Item<'a>>,
}

impl<'a> Record<'a> {
    /// Keeps the first of each kind.
    fn take(&mut self, items: impl IntoIterator<Item = Item<'a>>) {
        for item in items {
            if !self.has(item.key) {
                self.items.push(item);
            }
        }
    }

    fn has(&self, key: Key) -> bool {
        self.items.iter().any(|item| item.key == key)
    }

    fn get(&self, key: Key) -> Option<u32> {
        self.items.iter().find(|item| item.key == key)?.value.ok()
    }

    fn has_registers(&self) -> bool {
        [Key::Vgprs, Key::AllVgprs, Key::Sgprs]
            .into_iter()
            .any(|key| self.get(key).is_some())
    }

    /// The counts, with a note on each that is no number.
    fn metadata(&self, target: Target, origin: Origin, notes: &mut Notes) -> Metadata {
        for item in &self.items {
            if let Err(text) = item.value {
                notes.add(&format!(
                    "{} was skipped: \"{}\" is no count of it.",
                    item.label,
                    excerpt(text)
                ));
            }
        }
        let agprs = self.get(Key::Agprs);
        // AGPRs of unknown number leave the sum unknown.
        let vgprs = self
            .get(Key::Vgprs)
            .filter(|_| agprs.is_some() || !self.has(Key::Agprs));
        let with_agprs = |vgprs| target.processor.vgprs_with_agprs(vgprs, agprs.unwrap_or(0));
        Metadata {
            origin,
            vgprs: self.get(Key::AllVgprs).or(vgprs.map(with_agprs)),
            agprs,
            sgprs: self.get(Key::Sgprs),
            lds_bytes: self.get(Key::Lds),
            scratch_bytes: self.get(Key::Scratch),
            vgpr_spills: self.get(Key::VgprSpills),
            sgpr_spills: self.get(Key::SgprSpills),
            dynamic_stack: self.get(Key::DynamicStack).map(|flag| flag != 0),
            reported_occupancy: self.get(Key::Occupancy).filter(|&waves| waves > 0),
            wave_size: self.get(Key::WaveSize),
            max_workgroup_size: self.get(Key::LargestWorkgroup),
            ..Metadata::default()
        }
    }

    fn entry(&self, target: Target, origin: Origin, notes: &mut Notes) -> Descriptor {
        let mut entry = entry(target, &self.name, self.metadata(target, origin, notes));
        entry.facts.launch.workgroup_size = self.get(Key::Workgroup);
        entry
    }
}

/// A kernel of which only counts are known.
pub(super) fn entry(target: Target, name: &str, counts: Metadata) -> Descriptor {
    let mut entry = Descriptor::unknown(Layout::KernelDescriptor, target);
    entry.facts.name = name.into();
    entry.facts.wave_size = counts.wave_size;
    entry.facts.metadata = Some(counts);
    entry
}

/// A kernel's name without what rocprof makes of the `.kd`.
fn profiled_name(name: &str) -> &str {
    let endings = [" [clone .kd]", " (.kd)", ".kd"];
    (endings.iter().find_map(|end| name.strip_suffix(end))).unwrap_or(name)
}
