//! Pairing the kernels that two builds have under one name.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;

use kdscope_model::analysis::Content;

use crate::{COLUMNS, Summary};

/// The nearest of each are searched for while there are no more pairs than this to try.
const MOST_TRIALS: usize = 1 << 16;

/// A kernel, and what tells it from its namesakes.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    /// In its build.
    pub place: usize,
    pub target: u32,
    /// Below the root of its build.
    pub path: &'a str,
    pub content: &'a Content<'a>,
    pub summary: &'a Summary,
}

type Sides<'a> = [Vec<Candidate<'a>>; 2];

impl Candidate<'_> {
    /// A cache names its folders by hashes, which change with every build.
    fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Twins can differ in their metadata alone.
    fn by_content(&self, other: &Self) -> Ordering {
        let figures = |it: &Self| {
            let deciding = COLUMNS.iter().filter(|it| it.decides_verdict());
            let summary = it.summary;
            deciding.map(move |column| column.number(summary))
        };
        (self.content.cmp(other.content)).then_with(|| figures(self).cmp(figures(other)))
    }

    /// The work-group size is the source's choice, so it counts before what the compiler decides.
    fn distance(&self, other: &Self) -> (bool, u64) {
        let [a, b] = [self.summary, other.summary];
        let sizes = [a, b].map(|it| it.basis.and_then(|basis| basis.workgroup_size));
        let is_resized = matches!(sizes, [Some(a), Some(b)] if a != b);
        let code = super::verdict::per_mille(a.code_bytes, b.code_bytes);
        (is_resized, code + super::verdict::relative_change(a, b))
    }
}

/// How the namesakes that a rule finds equal are paired.
#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    InOrder,
    Nearest,
}

type Rule = (fn(&Candidate, &Candidate) -> Ordering, Pairing);

/// Namesakes for one processor pair up by the first of these that finds them equal.
#[rustfmt::skip]
const RULES: [Rule; 9] = [
    (|a, b| (a.target, a.path).cmp(&(b.target, b.path)).then_with(|| a.by_content(b)), Pairing::InOrder),
    (|a, b| (a.target, a.path).cmp(&(b.target, b.path)), Pairing::InOrder),
    (|a, b| (a.target, a.file_name()).cmp(&(b.target, b.file_name())).then_with(|| a.by_content(b)), Pairing::Nearest),
    (|a, b| (a.target, a.file_name()).cmp(&(b.target, b.file_name())), Pairing::Nearest),
    (|a, b| a.target.cmp(&b.target).then_with(|| a.by_content(b)), Pairing::Nearest),
    (|a, b| a.target.cmp(&b.target), Pairing::Nearest),
    (|a, b| a.path.cmp(b.path).then_with(|| a.by_content(b)), Pairing::InOrder),
    (|a, b| a.path.cmp(b.path), Pairing::InOrder),
    (|_, _| Ordering::Equal, Pairing::Nearest),
];

/// The places of the pairs, as before and after.
pub(super) fn pair(mut sides: Sides) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for rule in RULES {
        if sides.iter().all(|side| !side.is_empty()) {
            take_pairs(&mut sides, rule, &mut pairs);
        }
    }
    // One build for any xnack setting stands against both of a build that has one for each.
    let inexact = Vec::from_iter(pairs.iter().copied().filter(|[a, b]| a.target != b.target));
    for (side, left_over) in sides.into_iter().enumerate() {
        let mut partners = BTreeMap::<u32, _>::new();
        for kernel in left_over {
            let others = partners.entry(kernel.target).or_insert_with(|| {
                let is_other = move |pair: &&[Candidate; 2]| pair[side].target != kernel.target;
                inexact.iter().filter(is_other)
            });
            if let Some(mut pair) = others.next().copied() {
                pair[side] = kernel;
                pairs.push(pair);
            }
        }
    }
    pairs.iter().map(|[a, b]| (a.place, b.place)).collect()
}

/// Moves the kernels that a rule finds equal from `sides` to `pairs`.
fn take_pairs<'a>(
    sides: &mut Sides<'a>,
    (order, pairing): Rule,
    pairs: &mut Vec<[Candidate<'a>; 2]>,
) {
    let [old, new] = core::mem::take(sides);
    let mut all = Vec::from_iter(old.into_iter().map(|it| (0, it)));
    all.extend(new.into_iter().map(|it| (1, it)));
    all.sort_unstable_by(|a, b| order(&a.1, &b.1).then((a.0, a.1.place).cmp(&(b.0, b.1.place))));
    for equals in all.chunk_by(|a, b| order(&a.1, &b.1).is_eq()) {
        let first_new = equals.partition_point(|&(side, _)| side == 0);
        let (old, new) = (0..first_new, first_new..equals.len());
        let mut trials = Vec::from_iter(old.clone().zip(new.clone()));
        if pairing == Pairing::Nearest && old.len().saturating_mul(new.len()) <= MOST_TRIALS {
            trials = old.flat_map(|a| new.clone().map(move |b| (a, b))).collect();
            trials.sort_by_cached_key(|&(a, b)| equals[a].1.distance(&equals[b].1));
        }
        let mut is_free = vec![true; equals.len()];
        for (a, b) in trials {
            if is_free[a] && is_free[b] {
                (is_free[a], is_free[b]) = (false, false);
                pairs.push([equals[a].1, equals[b].1]);
            }
        }
        for (&(side, kernel), _) in equals.iter().zip(is_free).filter(|&(_, is_free)| is_free) {
            sides[side].push(kernel);
        }
    }
}
