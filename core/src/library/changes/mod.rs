//! What a new build made worse, and what better.

mod fields;
mod gate;
mod headline;
mod matching;
mod roots;
mod verdict;

use alloc::vec::Vec;
use core::cmp::Reverse;

pub use fields::CommonChange;
pub use gate::Gate;
pub use headline::{Headline, Trend};
pub use matching::OneSided;
pub use verdict::{KernelChange, Shift, Verdict};

use super::{Column, Line, Row, RowTarget};
use crate::analysis::Content;
use crate::descriptor::Descriptor;
use crate::target::Target;

/// One side of a comparison: each kernel's row, and its descriptor with at least the
/// [abridged](crate::descriptor::Facts::abridged) facts.
pub type Build = [(Row, Descriptor)];

/// What the user says about a comparison.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matching {
    /// Targets to compare with one another, as before and after: gfx90a with gfx942.
    pub targets: Vec<(Target, Target)>,
    /// The columns of the [`Gate`]. A change in one counts even if neither the descriptor nor the verdict shows it.
    pub watched: Vec<&'static Column>,
    /// Whether two builds of one kernel each are a pair, whatever their names and targets.
    pub pairs_lone_kernels: bool,
    /// Whether part of a build could not be read or checked, so that no gate may pass.
    pub is_incomplete: bool,
}

/// Two builds, kernel by kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The kernels that are not the same: by verdict, and the largest change first.
    pub changes: Vec<KernelChange>,
    /// The totals.
    pub headline: Headline,
    /// The fields that changed in nearly every kernel. No kernel's own fields repeat them.
    pub common: Vec<CommonChange>,
    /// The targets that were compared although they differ, as before and after.
    pub matched_targets: Vec<(RowTarget, RowTarget)>,
    /// The targets that only one side has. Their kernels are not among the changes.
    pub one_sided: Vec<OneSided>,
    /// As in the [`Matching`].
    pub watched: Vec<&'static Column>,
    /// For each target that has a change.
    by_target: Vec<(RowTarget, Headline)>,
    is_incomplete: bool,
}

impl Comparison {
    /// Matches kernels by name and target, and judges each pair. An entry offset that merely moved is no change.
    ///
    /// Targets that differ only in xnack or sramecc are matched where no equal one is left.
    pub fn new(before: &Build, after: &Build, matching: &Matching) -> Self {
        let builds = [before, after];
        let contents = builds.map(|build| build.iter().map(|(_, it)| Content::of(it)).collect());
        let matched = matching::pair(builds, &contents, matching);
        let mut differences = fields::Differences::default();
        let mut changes = Vec::new();
        for &(old, new) in &matched.pairs {
            let fields = differences.between(
                [&before[old], &after[new]],
                [&contents[0][old], &contents[1][new]],
            );
            let sides = [(old, &before[old].0), (new, &after[new].0)];
            let change = KernelChange::paired(sides, fields);
            let counts = |Shift { column, .. }| {
                column.decides_verdict() || matching.watched.contains(&column)
            };
            if !change.fields.is_empty() || change.shifts().any(counts) {
                changes.push(change);
            }
        }
        changes.sort_by_cached_key(|change| (change.verdict, Reverse(change.weight())));
        let common = differences.common();
        fields::leave_out(&common, &mut changes);
        let removed = matched.removed.iter();
        changes.extend(removed.map(|&old| KernelChange::removed(old, &before[old].0)));
        let added = matched.added.iter();
        changes.extend(added.map(|&new| KernelChange::added(new, &after[new].0)));
        let rows = |&(old, new): &(usize, usize)| [&before[old].0, &after[new].0];
        let pairs = matched.pairs.iter().map(rows);
        let mut by_target = Vec::new();
        for target in changes.iter().map(|change| change.row().target) {
            if by_target.iter().all(|&(known, _)| known != target) {
                let own = changes.iter().filter(|it| it.row().target == target);
                let pairs = pairs.clone().filter(|[_, new]| new.target == target);
                by_target.push((target, Headline::of(own, pairs)));
            }
        }
        Self {
            headline: Headline::of(changes.iter(), pairs),
            by_target,
            changes,
            common,
            matched_targets: matched.targets,
            one_sided: matched.one_sided,
            watched: matching.watched.clone(),
            is_incomplete: matching.is_incomplete,
        }
    }

    /// The kernels of the targets that only one side has, each as added or removed.
    pub fn one_sided_changes<'a>(
        &'a self,
        before: &'a Build,
        after: &'a Build,
    ) -> impl Iterator<Item = KernelChange> {
        self.one_sided.iter().flat_map(move |target| {
            target
                .places
                .iter()
                .map(move |&place| match target.is_added {
                    true => KernelChange::added(place, &after[place].0),
                    false => KernelChange::removed(place, &before[place].0),
                })
        })
    }
}
