//! Two builds, kernel by kernel.

use alloc::vec::Vec;

use kdscope_library::{Comparison, Gate, Matching, Row, Stage};
use kdscope_model::descriptor::{Descriptor, Metadata};

use super::{Build, Gap, KernelKey, Outcome};

/// A comparison, with the kernels that its places stand for.
#[derive(Clone, Debug)]
pub struct Compared {
    /// What changed.
    pub comparison: Comparison,
    /// The kernel at each place of the older build, and of the newer.
    pub keys: [Vec<KernelKey>; 2],
    /// Their rows and descriptors.
    pub sides: [Vec<(Row, Descriptor)>; 2],
    /// Whether the builds are one kernel each, which are a pair whatever their names.
    pub is_pair: bool,
    /// What keeps the answer from being final, if anything does.
    pub gap: Option<Gap>,
    /// Whether targets were matched that differ, though the user did not ask for that.
    is_retargeted: bool,
}

impl Compared {
    /// The gate's answer if columns are watched, and otherwise whether anything differs.
    pub fn outcome(&self) -> Outcome {
        let Comparison {
            changes, one_sided, ..
        } = &self.comparison;
        let differs = self.is_retargeted || !changes.is_empty() || !one_sided.is_empty();
        match (self.comparison.gate(), self.gap) {
            (Some(Gate::Failed(_)), _) => Outcome::Failed,
            (_, Some(gap)) => Outcome::Incomplete(gap),
            (Some(Gate::Undecided(doubt)), _) => Outcome::Undecided(doubt),
            (None, _) if differs => Outcome::Failed,
            (Some(Gate::Passed(..)) | None, _) => Outcome::Passed,
        }
    }
}

impl Build {
    /// Whether it is one kernel that was named as such, and not a folder or baseline that has only one.
    pub fn is_one_kernel(&self) -> bool {
        !self.is_collection && self.kernel_count() == 1
    }

    /// Compares it with a newer build. Where `matching` pairs targets, only those are compared.
    pub fn compare(&self, newer: &Self, matching: &Matching) -> Compared {
        let builds = [self, newer];
        let is_pair = builds.iter().all(|build| build.is_one_kernel());
        let [old_gaps, new_gaps] = builds.map(Self::gaps);
        // A kernel that the older build had lost is merely new.
        let old_gaps = old_gaps
            .into_iter()
            .filter(|&gap| gap != Gap::MissingDescriptor);
        // A list of differences needs every kernel, and a gate every figure too.
        let matters = |gap: &Gap| gap.hides_kernels() || !matching.watched.is_empty();
        let gap = old_gaps.chain(new_gaps).filter(matters).min();
        // Errors that one side alone has been searched for would pass as new.
        let is_checked = |it: &&Self| it.pass().or(it.cancelled_pass()).is_none();
        let has_findings = builds.iter().all(is_checked);
        let [(old_keys, old), (new_keys, new)] = [0, 1].map(|side| {
            let is_chosen = |row: &Row| {
                let mut chosen = matching.targets.iter().map(|&(old, new)| [old, new][side]);
                let own = row.target.known();
                matching.targets.is_empty()
                    || own.is_some_and(|own| chosen.any(|it| it.selects(&own)))
            };
            let rows = builds[side].rows().filter(|(_, row)| is_chosen(row));
            let kernels = rows.map(|(kernel, mut row)| {
                if !has_findings {
                    row.summary.findings = None;
                    row.summary.stage = row.summary.stage.min(Stage::Metadata);
                }
                let descriptor = with_counts(kernel.descriptor(), &row);
                (kernel.key, (row, descriptor))
            });
            kernels.unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let mut matching = matching.clone();
        matching.pairs_lone_kernels = is_pair;
        matching.is_incomplete = gap.is_some();
        let comparison = Comparison::new(&old, &new, &matching);
        Compared {
            is_retargeted: !is_pair
                && matching.targets.is_empty()
                && !comparison.matched_targets.is_empty(),
            comparison,
            keys: [old_keys, new_keys],
            sides: [old, new],
            is_pair,
            gap,
        }
    }
}

/// Gives a descriptor that was kept as bytes its metadata's counts back, as the other side may have only counts.
fn with_counts(
    mut descriptor: Descriptor,
    Row {
        summary,
        is_from_baseline,
        ..
    }: &Row,
) -> Descriptor {
    if summary.basis.is_some_and(|basis| basis.metadata) && !is_from_baseline {
        descriptor.facts.metadata.get_or_insert_with(|| Metadata {
            vgprs: summary.used_vgprs,
            sgprs: summary.used_sgprs,
            wave_size: summary.resources.wave_size,
            vgpr_spills: summary.vgpr_spills,
            sgpr_spills: summary.sgpr_spills,
            ..Metadata::default()
        });
    }
    descriptor
}
