//! Two files, kernel by kernel.

use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};

use super::checks::has_bad_entry;
use super::diff::{diff, named_values};
use super::summary::resources;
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
type Order = fn(&Descriptor, &Descriptor) -> Ordering;

fn by_identity(a: &Descriptor, b: &Descriptor) -> Ordering {
    (a.target.to_bytes(), &a.facts.name).cmp(&(b.target.to_bytes(), &b.facts.name))
}

/// The bytes before and after an entry offset that may move.
fn compared_bytes(descriptor: &Descriptor) -> [&[u8]; 2] {
    let (bytes, moving) = (descriptor.bytes(), &descriptor.layout().row().moving_bytes);
    [&bytes[..moving.start], &bytes[moving.end..]]
}

fn by_content(a: &Descriptor, b: &Descriptor) -> Ordering {
    by_identity(a, b)
        .then_with(|| compared_bytes(a).cmp(&compared_bytes(b)))
        .then_with(|| named_values(a).cmp(named_values(b)))
        .then(a.facts.wave_size.cmp(&b.facts.wave_size))
        .then_with(|| has_bad_entry(a).cmp(&has_bad_entry(b)))
}

/// Takes out the entries that `order` finds equal, pairing repeats in the order of their files.
fn take_pairs<'a>(sides: &mut [Vec<Entry<'a>>; 2], order: Order) -> Vec<[Entry<'a>; 2]> {
    for side in sides.iter_mut() {
        side.sort_unstable_by(|a, b| order(a.1, b.1).then(a.0.cmp(&b.0)));
    }
    let [mut left, mut right] = core::mem::take(sides).map(|side| side.into_iter().peekable());
    let mut pairs = Vec::new();
    while let (Some(&a), Some(&b)) = (left.peek(), right.peek()) {
        match order(a.1, b.1) {
            Ordering::Less => sides[0].extend(left.next()),
            Ordering::Greater => sides[1].extend(right.next()),
            Ordering::Equal => pairs.extend(left.next().zip(right.next()).map(<[_; 2]>::from)),
        }
    }
    sides[0].extend(left);
    sides[1].extend(right);
    pairs
}

/// Waves of occupancy outweigh the resources' relative changes, and those the number of bits flipped.
fn size_of_change(left: &Descriptor, right: &Descriptor) -> u64 {
    let (a, b) = (resources(left), resources(right));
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
    let bytes = |side| compared_bytes(side).into_iter().flatten();
    let bits: u64 = bytes(left)
        .zip(bytes(right))
        .map(|(a, b)| u64::from((a ^ b).count_ones()))
        .sum();
    distance(a.occupancy, b.occupancy) << 48 | pairs.map(per_mille).iter().sum::<u64>() << 32 | bits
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
            changed.push((Reverse(size_of_change(a, b)), left, right));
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
