//! What a new build made worse, and what better.

mod cause;
mod comparable;
mod fields;
mod gate;
mod headline;
mod lost;
mod matching;
mod namesakes;
mod roots;
mod verdict;

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

pub use cause::Cause;
pub use comparable::Incomparable;
pub use fields::CommonChange;
pub use gate::{Doubt, Gate, Loss};
pub use headline::{Headline, Trend};
use kdscope_model::analysis::Content;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Target;
pub use lost::Lost;
pub use matching::OneSided;
pub use verdict::{KernelChange, Shift, Verdict};

use super::{Column, Filter, Line, Row, RowTarget};

/// One side of a comparison: each kernel's row and descriptor.
pub type Side = [(Row, Descriptor)];

/// What the user says about a comparison.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matching {
    /// The text of a [filter for changes](Filter::parse_for_changes). Only the kernels that meet it are compared.
    pub filter: String,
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
    /// The parts of the older build that have no kernel left.
    pub lost: Vec<Lost>,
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
    pub fn new(before: &Side, after: &Side, matching: &Matching) -> Self {
        let builds = [before, after];
        let contents = builds.map(|build| build.iter().map(|(_, it)| Content::of(it)).collect());
        let roots = roots::root_lengths(builds);
        let mut matched = matching::pair(builds, &contents, roots, matching);
        let lost = lost::lost(builds, roots, &matched);
        let rows = |&(old, new): &(usize, usize)| {
            let (mut a, mut b) = (before[old].0.clone(), after[new].0.clone());
            let is_same = contents[0][old] == contents[1][new];
            comparable::infer_basis(&mut a.summary, &before[old].1, &b.summary, is_same);
            comparable::infer_basis(&mut b.summary, &after[new].1, &a.summary, is_same);
            [a, b]
        };
        if let Some(filter) = Filter::parse_for_changes(&matching.filter)
            .ok()
            .filter(|_| !matching.filter.is_empty())
        {
            matched.pairs.retain(|pair @ &(old, new)| {
                let [a, b] = rows(pair);
                filter.admits(&KernelChange::paired(
                    [(old, &a), (new, &b)],
                    Default::default(),
                ))
            });
            matched
                .removed
                .retain(|&it| filter.admits(&KernelChange::removed(it, &before[it].0)));
            matched
                .added
                .retain(|&it| filter.admits(&KernelChange::added(it, &after[it].0)));
            for target in &mut matched.one_sided {
                target.changes.retain(|it| filter.admits(it));
            }
            matched.one_sided.retain(|it| !it.changes.is_empty());
        }
        let rows = Vec::from_iter(matched.pairs.iter().map(rows));
        let mut differences = fields::Differences::default();
        let mut changes = Vec::new();
        for (&(old, new), [old_row, new_row]) in matched.pairs.iter().zip(&rows) {
            let fields = differences.between(
                [&before[old], &after[new]],
                [&contents[0][old], &contents[1][new]],
            );
            let change = KernelChange::paired([(old, old_row), (new, new_row)], fields);
            let counts = |Shift { column, .. }| {
                column.decides_verdict() || matching.watched.contains(&column)
            };
            if !change.fields.is_empty()
                || change.shifts().any(counts)
                || (change.has_other_parameters() && !matching.pairs_lone_kernels)
            {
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
        let pairs = rows.iter().map(<[Row; 2]>::each_ref);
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
            lost,
            watched: matching.watched.clone(),
            is_incomplete: matching.is_incomplete,
        }
    }

    /// The [changes](Self::changes), and then the kernels of the targets that only one side has.
    pub fn all_changes(&self) -> impl Iterator<Item = &KernelChange> + Clone {
        let one_sided = self.one_sided.iter().flat_map(|target| &target.changes);
        self.changes.iter().chain(one_sided)
    }
}
