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

/// Each field with the id to match it by, and whether it is worth a mention when it has no partner.
fn sides(descriptor: &Descriptor, other: &Descriptor) -> Vec<(String, Side, bool)> {
    let layout = descriptor.layout();
    let others: Vec<String> = other.words().iter().map(|word| word.id()).collect();
    let mut sides = Vec::new();
    for word in descriptor.words() {
        let is_extra =
            layout == Layout::Registers && other.layout() == layout && !others.contains(&word.id());
        for (index, slot) in word.slots().into_iter().enumerate() {
            let side = Side {
                id: slot.id(),
                bits: slot.bits(),
                raw: descriptor.raw_text(&slot),
                meaning: descriptor.meaning(&slot),
            };
            let is_empty_register = is_extra
                && index == 0
                && !descriptor.any_set(word.offset * 8..word.offset * 8 + 32);
            sides.push((
                common_id(layout, &slot),
                side,
                descriptor.any_set(slot.bits()) || is_empty_register,
            ));
        }
    }
    for (key, value) in named_values(descriptor) {
        let (id, value) = (String::from(printable(key)), String::from(printable(value)));
        sides.push((
            id.clone(),
            Side {
                id,
                bits: 0..0,
                raw: Some(value.clone()),
                meaning: value,
            },
            true,
        ));
    }
    sides
}

/// What stands for the registers of a shader that has none.
pub(super) fn named_values(descriptor: &Descriptor) -> &[(String, String)] {
    let metadata = descriptor
        .facts
        .metadata
        .as_ref()
        .filter(|_| descriptor.bytes().is_empty());
    metadata.map_or(&[], |metadata| &metadata.named)
}

/// Every field of both descriptors, those that differ first. Their processors and layouts may differ.
pub fn diff(left: &Descriptor, right: &Descriptor) -> Vec<FieldDiff> {
    let has_moving_entry = [left, right]
        .iter()
        .any(|side| side.layout() == Layout::KernelDescriptor);
    let may_move = has_moving_entry && has_bad_entry(left) == has_bad_entry(right);
    let alone = |side: &Side, is_set: bool| match side.raw {
        Some(_) if is_set => Change::OneSided,
        Some(_) => Change::Same,
        None => Change::Unknown,
    };
    let mut unmatched = sides(right, left);
    let mut rows = Vec::new();
    for (common, left, is_set) in sides(left, right) {
        let right = unmatched
            .iter()
            .position(|other| other.0 == common)
            .map(|at| unmatched.remove(at).1);
        let is_entry = common == Part::ENTRY.0;
        let change = match &right {
            None => alone(&left, is_set),
            Some(right) if left.raw.is_none() || right.raw.is_none() => Change::Unknown,
            Some(right) if left.raw != right.raw && is_entry && may_move => Change::Moved,
            Some(right) if left.raw != right.raw => Change::Value,
            Some(right) if !is_entry && means_otherwise(&left, right) => Change::Meaning,
            Some(_) => Change::Same,
        };
        rows.push(FieldDiff {
            id: left.id.clone(),
            left: Some(left),
            right,
            change,
        });
    }
    rows.extend(unmatched.into_iter().map(|(_, right, is_set)| FieldDiff {
        id: right.id.clone(),
        change: alone(&right, is_set),
        left: None,
        right: Some(right),
    }));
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
