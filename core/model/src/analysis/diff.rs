//! Two descriptors, field by field.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::checks::has_bad_entry;
use super::kernel::Kernel;
use crate::descriptor::{Contents, Descriptor, Metadata, Origin, printable};
use crate::layout::{Role, Setting, Slot};

/// How a field compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Side {
    pub fn of(descriptor: &Descriptor, slot: &Slot) -> Self {
        Self {
            id: slot.id(),
            bits: slot.bits(),
            raw: descriptor.raw_text(slot),
            meaning: descriptor.meaning(slot),
        }
    }
}

/// The raw value with its meaning: `1 (16 SGPRs)`.
impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.raw {
            Some(raw) if *raw != self.meaning => write!(f, "{raw} ({})", self.meaning),
            _ => f.write_str(&self.meaning),
        }
    }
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

impl FieldDiff {
    /// Both sides in words.
    pub fn values(&self) -> [String; 2] {
        let text = |side: &Option<Side>| side.as_ref().map(Side::to_string);
        [&self.left, &self.right].map(|side| text(side).unwrap_or_else(|| "no such field".into()))
    }
}

/// A field on its way into a comparison.
struct Candidate {
    common_id: String,
    side: Side,
    /// Whether it is a difference by itself, should the other descriptor lack it.
    is_notable: bool,
    /// A zero that one layout leaves to the dispatch, or reserves, and another spells out is the same zero.
    is_left_open: bool,
    is_entry: bool,
}

impl Candidate {
    fn alone(&self) -> Change {
        match self.side.raw {
            Some(_) if self.is_notable => Change::OneSided,
            Some(_) => Change::Same,
            None => Change::Unknown,
        }
    }

    fn against(&self, other: &Self, may_move: bool) -> Change {
        let (left, right) = (&self.side, &other.side);
        let has_meaning = !self.is_entry && !self.is_left_open && !other.is_left_open;
        match left.raw.as_ref().zip(right.raw.as_ref()) {
            None => Change::Unknown,
            Some((a, b)) if a != b && self.is_entry && may_move => Change::Moved,
            Some((a, b)) if a != b => Change::Value,
            Some(_) if has_meaning && left.meaning != right.meaning => Change::Meaning,
            Some(_) => Change::Same,
        }
    }
}

fn candidates(descriptor: &Descriptor, other: &Descriptor) -> Vec<Candidate> {
    let layout = descriptor.layout();
    let are_lists = layout.row().is_keyed() && other.layout() == layout;
    let mut found = Vec::new();
    for word in descriptor.words() {
        // A register that only one list writes is a difference even when it is zero.
        let is_empty_register =
            are_lists && !descriptor.any_set(word.offset * 8..word.offset * 8 + 32);
        found.extend(word.slots().iter().map(|slot| Candidate {
            common_id: (layout.row().common_id)(slot),
            side: Side::of(descriptor, slot),
            is_notable: descriptor.any_set(slot.bits()) || (is_empty_register && slot.low == 0),
            is_left_open: matches!(descriptor.role(slot), Role::Dispatch | Role::Reserved)
                && !descriptor.any_set(slot.bits()),
            is_entry: slot.field.setting == Some(Setting::Entry),
        }));
    }
    // A pasted list has no metadata, which is no difference.
    let is_comparable = descriptor.bytes().is_empty() || other.facts.metadata.is_some();
    let named = named_values(descriptor).filter(|_| is_comparable).cloned();
    // Where a side has no bits, the counts that both give are all there is to compare.
    let has_no_bits = is_compared_by_counts(descriptor) || is_compared_by_counts(other);
    let counts = (counts(descriptor).into_iter().zip(counts(other)))
        .filter(|(_, theirs)| has_no_bits && theirs.1.is_some())
        .filter_map(|((id, own), _)| Some((id.into(), format!("{}", own?))));
    for (key, value) in &Vec::from_iter(named.chain(counts)) {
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
            is_left_open: false,
            is_entry: false,
        });
    }
    found
}

/// PAL's shaders without registers have their counts among their named values.
pub(super) fn is_compared_by_counts(descriptor: &Descriptor) -> bool {
    let is_from_pal = |it: &Metadata| it.origin == Origin::Note && !it.named.is_empty();
    matches!(descriptor.contents(), Contents::Counts(counts) if !is_from_pal(counts))
}

/// A kernel's counts, under the ids of their columns.
pub(super) fn counts(descriptor: &Descriptor) -> [(&'static str, Option<u32>); 7] {
    let kernel = Kernel::new(descriptor);
    [
        ("used_vgprs", kernel.used_vgprs()),
        ("used_sgprs", kernel.used_sgprs()),
        ("lds_bytes", kernel.lds),
        ("scratch_bytes", kernel.scratch),
        ("wave_size", kernel.stated_lanes),
        ("vgpr_spills", kernel.metadata.vgpr_spills),
        ("sgpr_spills", kernel.metadata.sgpr_spills),
    ]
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
        .any(|side| !side.layout().row().moving_bytes.is_empty());
    let may_move = has_moving_entry && has_bad_entry(left) == has_bad_entry(right);
    let (lefts, rights) = (candidates(left, right), candidates(right, left));
    let ids = rights.iter().map(|right| right.common_id.clone());
    let places: BTreeMap<String, usize> = ids.zip(0..).collect();
    let mut unmatched: Vec<_> = rights.into_iter().map(Some).collect();
    let mut rows = Vec::new();
    for left in lefts {
        let right = places
            .get(&left.common_id)
            .and_then(|&at| unmatched[at].take());
        rows.push(FieldDiff {
            id: left.side.id.clone(),
            change: right
                .as_ref()
                .map_or(left.alone(), |right| left.against(right, may_move)),
            left: Some(left.side),
            right: right.map(|right| right.side),
        });
    }
    rows.extend(unmatched.into_iter().flatten().map(|right| FieldDiff {
        id: right.side.id.clone(),
        change: right.alone(),
        left: None,
        right: Some(right.side),
    }));
    rows.sort_by_key(|row| !row.change.counts());
    rows
}
