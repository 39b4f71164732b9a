//! Two files, kernel by kernel.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};

use super::checks::has_bad_entry;
use super::diff::{counts, diff, is_compared_by_counts, named_values};
use super::summary::{Resources, resources};
use crate::descriptor::Descriptor;

/// How two files' kernels compare. The numbers are places in the sequences that were given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FileDiff {
    /// Kernels in both files that differ, as left and right, the largest change first.
    pub changed: Vec<(usize, usize)>,
    /// Kernels only on the right.
    pub added: Vec<usize>,
    /// Kernels only on the left.
    pub removed: Vec<usize>,
    /// How many are the same in both.
    pub unchanged: usize,
}

impl FileDiff {
    /// Whether nothing was changed, added or removed.
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.added.is_empty() && self.removed.is_empty()
    }
}

type Entry<'a> = (usize, &'a Descriptor);

fn by_identity((_, a): &Entry, (_, b): &Entry) -> Ordering {
    (a.target.to_bytes(), &a.facts.name).cmp(&(b.target.to_bytes(), &b.facts.name))
}

/// The bytes before and after an entry offset that may move.
fn compared_bytes(descriptor: &Descriptor) -> [&[u8]; 2] {
    let (bytes, moving) = (descriptor.bytes(), &descriptor.layout().row().moving_bytes);
    [&bytes[..moving.start], &bytes[moving.end..]]
}

/// All that [`diff`] looks at besides the target: where two are equal, no field differs.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Content<'a> {
    bytes: [&'a [u8]; 2],
    unknown: Option<&'a [u8]>,
    layout: u8,
    named: Vec<&'a (String, String)>,
    counts: Option<[Option<u32>; 7]>,
    wave_size: Option<u32>,
    has_bad_entry: bool,
}

impl<'a> Content<'a> {
    pub fn of(descriptor: &'a Descriptor) -> Self {
        Self {
            bytes: compared_bytes(descriptor),
            unknown: descriptor.unknown_mask(),
            layout: descriptor.layout().row().link_number,
            named: named_values(descriptor).collect(),
            counts: is_compared_by_counts(descriptor).then(|| counts(descriptor).map(|it| it.1)),
            wave_size: descriptor.facts.wave_size,
            has_bad_entry: has_bad_entry(descriptor),
        }
    }
}

fn by_content(a: &Entry, b: &Entry) -> Ordering {
    by_identity(a, b).then_with(|| Content::of(a.1).cmp(&Content::of(b.1)))
}

/// Takes out the entries that `order` finds equal, pairing repeats in the order of their places.
pub(crate) fn take_pairs<T: Copy>(
    sides: &mut [Vec<(usize, T)>; 2],
    order: impl Fn(&(usize, T), &(usize, T)) -> Ordering,
) -> Vec<[(usize, T); 2]> {
    for side in sides.iter_mut() {
        side.sort_unstable_by(|a, b| order(a, b).then(a.0.cmp(&b.0)));
    }
    let [mut left, mut right] = core::mem::take(sides).map(|side| side.into_iter().peekable());
    let mut pairs = Vec::new();
    while let (Some(&a), Some(&b)) = (left.peek(), right.peek()) {
        match order(&a, &b) {
            Ordering::Less => sides[0].extend(left.next()),
            Ordering::Greater => sides[1].extend(right.next()),
            Ordering::Equal => pairs.extend(left.next().zip(right.next()).map(<[_; 2]>::from)),
        }
    }
    sides[0].extend(left);
    sides[1].extend(right);
    pairs
}

/// Waves of occupancy outweigh the resources' relative changes.
pub(crate) fn size_of_change(a: &Resources, b: &Resources) -> u64 {
    let distance =
        |a: Option<u32>, b: Option<u32>| a.zip(b).map_or(0, |(a, b)| u64::from(a.abs_diff(b)));
    let per_mille = |(a, b): (Option<u32>, Option<u32>)| {
        (distance(a, b) * 1000).div_ceil(a.max(b).unwrap_or(0).max(1).into())
    };
    let pairs = [
        (a.vgprs, b.vgprs),
        (a.sgprs, b.sgprs),
        (a.lds_bytes, b.lds_bytes),
        (a.scratch_bytes, b.scratch_bytes),
    ];
    distance(a.occupancy, b.occupancy) << 16 | pairs.map(per_mille).iter().sum::<u64>()
}

fn flipped_bits(left: &Descriptor, right: &Descriptor) -> u32 {
    let bytes = |side| compared_bytes(side).into_iter().flatten();
    let pairs = bytes(left).zip(bytes(right));
    pairs.map(|(a, b)| (a ^ b).count_ones()).sum()
}

fn compare(mut sides: [Vec<Entry>; 2]) -> FileDiff {
    // Equal kernels pair up first, so that a repeated name does not pair with the wrong twin.
    let mut unchanged = take_pairs(&mut sides, by_content).len();
    let mut changed = Vec::new();
    for [(left, a), (right, b)] in take_pairs(&mut sides, by_identity) {
        // Other bytes may still say the same where bits are unknown or keys are spelt another way.
        let is_plain = |side: &Descriptor| {
            side.layout() == a.layout()
                && !side.layout().row().is_keyed()
                && side.unknown_mask().is_none()
        };
        if (is_plain(a) && is_plain(b)) || diff(a, b).iter().any(|row| row.change.counts()) {
            let size = size_of_change(&resources(a), &resources(b));
            changed.push((Reverse((size, flipped_bits(a, b))), left, right));
        } else {
            unchanged += 1;
        }
    }
    changed.sort_unstable();
    let [removed, added] = sides.map(|side| {
        let mut places: Vec<_> = side.into_iter().map(|(place, _)| place).collect();
        places.sort_unstable();
        places
    });
    let changed = changed
        .into_iter()
        .map(|(_, left, right)| (left, right))
        .collect();
    FileDiff {
        changed,
        added,
        removed,
        unchanged,
    }
}

/// Matches kernels by name and target. An entry offset that merely moved is no change.
pub fn diff_files<'a>(
    left: impl IntoIterator<Item = &'a Descriptor>,
    right: impl IntoIterator<Item = &'a Descriptor>,
) -> FileDiff {
    compare([
        left.into_iter().enumerate().collect(),
        right.into_iter().enumerate().collect(),
    ])
}
