//! Two descriptors, field by field.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::checks::has_bad_entry;
use super::kernel::Part;
use super::summary::resources;
use crate::descriptor::{Descriptor, counted, printable};
use crate::layout::{Layout, Slot};

/// How a field compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The raw values differ.
    Value,
    /// The raw values are equal but mean different things.
    Meaning,
    /// Only one side has the field, and it is not zero there.
    OneSided,
    /// The code lies at another distance from its descriptor, which says nothing about the kernel.
    Moved,
    /// One side does not give the bits.
    Unknown,
    /// Nothing differs, or only one side has the field and it is zero.
    Same,
}

impl Change {
    /// Whether it makes the two descriptors differ.
    pub fn counts(self) -> bool {
        matches!(self, Self::Value | Self::Meaning | Self::OneSided)
    }

    /// A few words for it.
    pub fn name(self) -> &'static str {
        [
            "differs",
            "same bits, other meaning",
            "on one side only",
            "only moved",
            "not known",
            "same",
        ][self as usize]
    }
}

/// A field in one of the two descriptors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// Its id on this side.
    pub id: String,
    /// Its bits; empty for a shader's named value.
    pub bits: Range<usize>,
    /// The raw value as one would type it, if it is known.
    pub raw: Option<String>,
    /// What that means.
    pub meaning: String,
}

/// One row of a comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldDiff {
    /// The id on the left, or else on the right.
    pub id: String,
    /// The first descriptor's field.
    pub left: Option<Side>,
    /// The second's.
    pub right: Option<Side>,
    /// How they compare.
    pub change: Change,
}

/// The id that a field has in the kernel descriptor, by which other layouts' fields are matched.
fn common_id(layout: Layout, slot: &Slot) -> String {
    let id = slot.id();
    let renamed = [Part::LDS, Part::SCRATCH, Part::KERNARG, Part::DYNAMIC_STACK];
    match (layout, slot.field.aliases.first()) {
        (Layout::AmdKernelCode, _) => match renamed.iter().find(|part| part.1 == id) {
            Some(part) => part.0.into(),
            None if id.starts_with("code_properties.") => format!("kernel_{id}"),
            None => id,
        },
        (Layout::Registers, Some(alias)) if alias.starts_with(char::is_lowercase) => {
            format!("{}.{alias}", slot.word.id())
        }
        (Layout::BufferResource, _) if !slot.is_filler() => slot.name(),
        _ => id,
    }
}

/// A field on its way into a comparison.
struct Candidate {
    common_id: String,
    side: Side,
    /// Whether it is a difference by itself, should the other descriptor lack it.
    is_notable: bool,
}

impl Candidate {
    fn alone(&self) -> Change {
        match self.side.raw {
            Some(_) if self.is_notable => Change::OneSided,
            Some(_) => Change::Same,
            None => Change::Unknown,
        }
    }
}

fn candidates(descriptor: &Descriptor, other: &Descriptor) -> Vec<Candidate> {
    let layout = descriptor.layout();
    let are_lists = layout == Layout::Registers && other.layout() == layout;
    let mut found = Vec::new();
    for word in descriptor.words() {
        // A register that only one list writes is a difference even when it is zero.
        let is_empty_register =
            are_lists && !descriptor.any_set(word.offset * 8..word.offset * 8 + 32);
        found.extend(word.slots().iter().map(|slot| Candidate {
            common_id: common_id(layout, slot),
            side: Side {
                id: slot.id(),
                bits: slot.bits(),
                raw: descriptor.raw_text(slot),
                meaning: descriptor.meaning(slot),
            },
            is_notable: descriptor.any_set(slot.bits()) || (is_empty_register && slot.low == 0),
        }));
    }
    // A pasted list has no metadata, which is no difference.
    let is_comparable = descriptor.bytes().is_empty() || other.facts.metadata.is_some();
    for (key, value) in named_values(descriptor).filter(|_| is_comparable) {
        let (id, value) = (String::from(printable(key)), String::from(printable(value)));
        let side = Side {
            id: id.clone(),
            bits: 0..0,
            raw: Some(value.clone()),
            meaning: value,
        };
        found.push(Candidate {
            common_id: id,
            side,
            is_notable: true,
        });
    }
    found
}

/// What stands for the registers of a shader that has none, or else the sizes that PAL keeps out of them.
pub(super) fn named_values(descriptor: &Descriptor) -> impl Iterator<Item = &(String, String)> {
    let metadata = descriptor.facts.metadata.as_ref();
    let named = metadata.map_or(&[][..], |metadata| &metadata.named);
    named.iter().filter(|(key, _)| {
        descriptor.bytes().is_empty() || key == ".scratch_memory_size" || key == ".lds_size"
    })
}

/// Every field of both descriptors, those that differ first. Their processors and layouts may differ.
pub fn diff(left: &Descriptor, right: &Descriptor) -> Vec<FieldDiff> {
    let has_moving_entry = [left, right]
        .iter()
        .any(|side| side.layout().row().lies_apart_from_code);
    let may_move = has_moving_entry && has_bad_entry(left) == has_bad_entry(right);
    let (lefts, rights) = (candidates(left, right), candidates(right, left));
    let places = crate::order::sorted(
        rights
            .iter()
            .map(|right| right.common_id.as_str())
            .zip(0usize..),
    );
    let mut is_matched = alloc::vec![false; rights.len()];
    let mut rows = Vec::new();
    for candidate in lefts {
        let found = places.binary_search_by_key(&candidate.common_id.as_str(), |place| place.0);
        let partner = found.ok().map(|at| places[at].1);
        let right = partner.map(|index| {
            is_matched[index] = true;
            rights[index].side.clone()
        });
        let (left, is_entry) = (&candidate.side, candidate.common_id == Part::ENTRY.0);
        let change = match &right {
            None => candidate.alone(),
            Some(right) if left.raw.is_none() || right.raw.is_none() => Change::Unknown,
            Some(right) if left.raw != right.raw && is_entry && may_move => Change::Moved,
            Some(right) if left.raw != right.raw => Change::Value,
            Some(right) if !is_entry && means_otherwise(left, right) => Change::Meaning,
            Some(_) => Change::Same,
        };
        rows.push(FieldDiff {
            id: left.id.clone(),
            left: Some(candidate.side),
            right,
            change,
        });
    }
    for (right, _) in rights
        .into_iter()
        .zip(is_matched)
        .filter(|(_, is_matched)| !is_matched)
    {
        rows.push(FieldDiff {
            id: right.side.id.clone(),
            change: right.alone(),
            left: None,
            right: Some(right.side),
        });
    }
    let (mut differing, rest): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.change.counts());
    differing.extend(rest);
    differing
}

/// A zero that one layout leaves to the dispatch and another spells out is the same zero.
fn means_otherwise(left: &Side, right: &Side) -> bool {
    let is_left_open =
        |side: &Side| side.meaning == "filled in at dispatch" || side.meaning == "reserved";
    left.meaning != right.meaning && !is_left_open(left) && !is_left_open(right)
}

/// A change in one line: the resources that changed, and which fields did.
pub fn describe_change(left: &Descriptor, right: &Descriptor) -> String {
    let figures = |descriptor| {
        let found = resources(descriptor);
        [
            found.occupancy,
            found.vgprs,
            found.sgprs,
            found.lds_bytes,
            found.scratch_bytes,
            found.wave_size,
        ]
    };
    let names = ["occupancy", "VGPRs", "SGPRs", "LDS", "scratch", "wave size"];
    let mut parts = Vec::new();
    for (name, pair) in names
        .into_iter()
        .zip(figures(left).into_iter().zip(figures(right)))
    {
        if let (Some(before), Some(after)) = pair
            && before != after
        {
            parts.push(format!("{name} {before} → {after}"));
        }
    }
    let mut rows = diff(left, right);
    rows.retain(|row| row.change.counts());
    parts.push(match &rows[..] {
        [] => "no field differs".into(),
        [only] if parts.is_empty() => only.id.clone(),
        _ => counted(rows.len() as u64, "fields"),
    });
    parts.join(", ")
}
