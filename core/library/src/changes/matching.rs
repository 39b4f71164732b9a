//! Which kernel of the older build is which of the newer.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kdscope_model::analysis::Content;
use kdscope_model::target::Target;

use super::namesakes::{self, Candidate};
use super::{KernelChange, Matching, Side};
use crate::{Name, Row, RowTarget};

/// A target that only one build has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OneSided {
    /// The target.
    pub target: RowTarget,
    /// Whether that build is the newer.
    pub is_added: bool,
    /// Its kernels, each as added or removed.
    pub changes: Vec<KernelChange>,
}

#[derive(Default)]
pub(super) struct Matched {
    pub pairs: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
    pub targets: Vec<(RowTarget, RowTarget)>,
    pub one_sided: Vec<OneSided>,
}

/// The forms of a name that kernels pair up by, the surest first. Each serves those that are left.
const NAMES: [fn(&Name) -> Option<&str>; 3] = [
    |name| Some(name.symbol()),
    |name| Some(name.without_unit_hash()),
    Name::without_parameters,
];

/// `roots` is how much to cut from the start of each build's paths.
pub(super) fn pair(
    builds @ [before, after]: [&Side; 2],
    contents: &[Vec<Content>; 2],
    roots: [usize; 2],
    matching: &Matching,
) -> Matched {
    let mut pairs = Vec::new();
    let mut is_paired = builds.map(|build| vec![false; build.len()]);
    if matching.pairs_lone_kernels && before.len() == 1 && after.len() == 1 {
        return account(builds, vec![(0, 0)], &[vec![true], vec![true]]);
    }
    for form in NAMES {
        if is_paired.iter().any(|side| !side.contains(&false)) {
            break;
        }
        let mut sets = HashMap::<_, [Vec<Candidate>; 2]>::new();
        for (side, build) in builds.into_iter().enumerate() {
            let free = build.iter().enumerate().filter(|it| !is_paired[side][it.0]);
            for (place, (row, _)) in free {
                let candidate = Candidate {
                    place,
                    target: row.target.key(),
                    path: &row.file[roots[side]..],
                    content: &contents[side][place],
                    summary: &row.summary,
                };
                for key in form(&row.name).into_iter().flat_map(|name| {
                    let processors = processors(row, side, matching).into_iter();
                    processors.map(move |processor| (processor, name))
                }) {
                    sets.entry(key).or_default()[side].push(candidate);
                }
            }
        }
        // Of several overloads that changed, nothing tells which became which.
        let is_one_kernel = |side: usize, set: &[Candidate]| {
            let name = |it: &Candidate| builds[side][it.place].0.name.without_unit_hash();
            set.iter().all(|it| name(it) == name(&set[0]))
        };
        let sets = sets.into_values();
        let sets = sets.filter(|[old, new]| is_one_kernel(0, old) && is_one_kernel(1, new));
        for (old, new) in sets.flat_map(namesakes::pair) {
            (is_paired[0][old], is_paired[1][new]) = (true, true);
            pairs.push((old, new));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    account(builds, pairs, &is_paired)
}

/// Kernels pair only within one processor, or within one pair of targets that the user chose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Processor {
    Own(u32),
    Chosen(usize),
}

fn processors(row: &Row, side: usize, matching: &Matching) -> Vec<Processor> {
    let is_chosen = |&(_, &(old, new)): &(usize, &(Target, Target))| {
        (row.target.known()).is_some_and(|own| [old, new][side].selects(&own))
    };
    let choices = matching.targets.iter().enumerate().filter(is_chosen);
    match Vec::from_iter(choices.map(|(choice, _)| Processor::Chosen(choice))) {
        none if none.is_empty() => vec![Processor::Own(row.target.key() >> 8)],
        chosen => chosen,
    }
}

/// Sorts the kernels that found no partner into those of a one-sided target and the others.
fn account(
    builds @ [before, after]: [&Side; 2],
    pairs: Vec<(usize, usize)>,
    is_paired: &[Vec<bool>; 2],
) -> Matched {
    let mut targets = BTreeMap::new();
    for &(old, new) in &pairs {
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
                changes: Vec::new(),
            });
            let change = [KernelChange::removed, KernelChange::added][side];
            whole.changes.push(change(place, &build[place].0));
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
