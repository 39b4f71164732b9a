//! Which kernel of the older build is which of the newer.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::cmp::Ordering;

use hashbrown::HashMap;

use super::roots::root_lengths;
use super::{Build, Matching};
use crate::analysis::{Content, take_pairs};
use crate::library::{COLUMNS, RowTarget, Summary};
use crate::target::Target;

/// A target that only one build has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OneSided {
    /// The target.
    pub target: RowTarget,
    /// Whether that build is the newer.
    pub is_added: bool,
    /// The places of its kernels in that build.
    pub places: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Matched {
    pub pairs: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
    pub targets: Vec<(RowTarget, RowTarget)>,
    pub one_sided: Vec<OneSided>,
}

#[derive(Clone, Copy)]
struct Traits<'a> {
    target: u32,
    /// Below the root of its build.
    path: &'a str,
    content: &'a Content<'a>,
    summary: &'a Summary,
}

impl Traits<'_> {
    /// Twins can differ in their metadata alone.
    fn by_content(&self, other: &Self) -> Ordering {
        let figures = |it: &Self| {
            let (summary, deciding) =
                (it.summary, COLUMNS.iter().filter(|it| it.decides_verdict()));
            deciding.map(move |column| column.number(summary))
        };
        (self.content.cmp(other.content)).then_with(|| figures(self).cmp(figures(other)))
    }
}

/// A kernel's place in its build, and what tells it from its namesakes.
type Entry<'a> = (usize, Traits<'a>);

/// Namesakes for one processor pair up by the first of these that finds them equal.
const LIKENESSES: [fn(&Traits, &Traits) -> Ordering; 7] = [
    |a, b| {
        (a.target, a.path)
            .cmp(&(b.target, b.path))
            .then_with(|| a.by_content(b))
    },
    |a, b| (a.target, a.path).cmp(&(b.target, b.path)),
    |a, b| a.target.cmp(&b.target).then_with(|| a.by_content(b)),
    |a, b| a.target.cmp(&b.target),
    |a, b| a.path.cmp(b.path).then_with(|| a.by_content(b)),
    |a, b| a.path.cmp(b.path),
    |_, _| Ordering::Equal,
];

pub(super) fn pair(
    [before, after]: [&Build; 2],
    contents: &[Vec<Content>; 2],
    matching: &Matching,
) -> Matched {
    if matching.pairs_lone_kernels && before.len() == 1 && after.len() == 1 {
        return account(before, after, Vec::from([(0, 0)]));
    }
    // Kernels can pair only within a set: the same name, and the same processor or the same chosen pair.
    let mut sets = HashMap::<(Result<usize, u32>, &str), [Vec<Entry>; 2]>::new();
    let roots = root_lengths([before, after]);
    for (side, build) in [before, after].into_iter().enumerate() {
        for (place, (row, _)) in build.iter().enumerate() {
            let is_chosen = |&(_, &(old, new)): &(usize, &(Target, Target))| {
                (row.target.known()).is_some_and(|own| [old, new][side].selects(&own))
            };
            let choices = matching.targets.iter().enumerate().filter(is_chosen);
            let mut keys = Vec::from_iter(choices.map(|(choice, _)| Ok(choice)));
            if keys.is_empty() {
                keys.push(Err(row.target.key() >> 8));
            }
            for key in keys {
                let traits = Traits {
                    target: row.target.key(),
                    path: &row.file[roots[side]..],
                    content: &contents[side][place],
                    summary: &row.summary,
                };
                sets.entry((key, row.name.symbol())).or_default()[side].push((place, traits));
            }
        }
    }
    let mut pairs: Vec<_> = sets.into_values().flat_map(pair_namesakes).collect();
    pairs.sort_unstable();
    pairs.dedup();
    account(before, after, pairs)
}

fn pair_namesakes(mut sides: [Vec<Entry>; 2]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for likeness in LIKENESSES {
        if sides.iter().all(|side| !side.is_empty()) {
            pairs.extend(take_pairs(&mut sides, |a, b| likeness(&a.1, &b.1)));
        }
    }
    // One build for any xnack setting stands against both of a build that has one for each.
    let inexact = Vec::from_iter(
        pairs
            .iter()
            .copied()
            .filter(|[a, b]| a.1.target != b.1.target),
    );
    for (side, left_over) in sides.into_iter().enumerate() {
        let mut partners = BTreeMap::<u32, _>::new();
        for entry in left_over {
            let others = partners.entry(entry.1.target).or_insert_with(|| {
                let is_other = move |pair: &&[Entry; 2]| pair[side].1.target != entry.1.target;
                inexact.iter().filter(is_other)
            });
            if let Some(mut pair) = others.next().copied() {
                pair[side] = entry;
                pairs.push(pair);
            }
        }
    }
    pairs.iter().map(|[a, b]| (a.0, b.0)).collect()
}

/// Sorts the kernels that found no partner into those of a one-sided target and the others.
fn account(before: &Build, after: &Build, pairs: Vec<(usize, usize)>) -> Matched {
    let builds = [before, after];
    let mut is_paired = builds.map(|build| alloc::vec![false; build.len()]);
    let mut targets = BTreeMap::new();
    for &(old, new) in &pairs {
        (is_paired[0][old], is_paired[1][new]) = (true, true);
        let (old, new) = (before[old].0.target, after[new].0.target);
        targets.insert([old.key(), new.key()], (old, new));
    }
    let present = builds.map(|it| BTreeSet::from_iter(it.iter().map(|(row, _)| row.target.key())));
    let compared = [0, 1].map(|side| BTreeSet::from_iter(targets.keys().map(|keys| keys[side])));
    let (mut alone, mut one_sided) = ([Vec::new(), Vec::new()], BTreeMap::new());
    for (side, build) in builds.into_iter().enumerate() {
        for place in (0..build.len()).filter(|&place| !is_paired[side][place]) {
            let target = build[place].0.target;
            let key = target.key();
            // The other side may have this target too, but have it matched with another by choice.
            let is_free = present[1 - side].contains(&key) && !compared[1 - side].contains(&key);
            if compared[side].contains(&key) || is_free {
                alone[side].push(place);
                continue;
            }
            let whole = one_sided.entry((side, key)).or_insert(OneSided {
                target,
                is_added: side == 1,
                places: Vec::new(),
            });
            whole.places.push(place);
        }
    }
    let [removed, added] = alone;
    Matched {
        pairs,
        removed,
        added,
        targets: targets.into_values().filter(|(a, b)| a != b).collect(),
        one_sided: one_sided.into_values().collect(),
    }
}
