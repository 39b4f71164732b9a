//! The totals of a comparison, and the sentences that its first screen says.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use kdscope_model::analysis::listed;
use kdscope_model::numbers::several;

use super::{Cause, Comparison, Incomparable, KernelChange, Lost, Verdict, comparable};
use crate::{COLUMNS, Column, Row, RowTarget, grouped};

/// A cache of thousands of files may lose them all.
const NAMED_FILES: usize = 10;

/// The totals of a comparison. It displays as `250 worse, 4 mixed, 45 better, 2,151 the same`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headline {
    /// How many kernels both builds have.
    pub compared: usize,
    /// How many of those did not change.
    pub same: usize,
    verdicts: [usize; Verdict::ALL.len()],
    /// One for each column that [can worsen](Column::can_worsen), the most losses first.
    pub trends: Vec<Trend>,
    /// How many kernels have each cause, the commonest first.
    pub causes: Vec<(Cause, usize)>,
}

/// How one figure moved. It displays as `Scratch grows in 242 kernels, 234 of them from zero, and shrinks in none.`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trend {
    /// The figure. The filter's terms are `worse=ID` and `better=ID`.
    pub column: &'static Column,
    /// The kernels in which it got worse.
    pub worse: usize,
    /// Those of them in which it had been zero.
    pub from_zero: usize,
    /// The kernels in which it got better.
    pub better: usize,
    /// The kernels for which both sides give it.
    pub(super) compared: usize,
    /// Those of them in which both sides are only upper bounds.
    pub(super) bounds: usize,
    /// The kernels in which it could not be compared, for each of [`Incomparable::ALL`].
    incomparable: [usize; Incomparable::ALL.len()],
}

impl Trend {
    /// Why it could not be compared, and in how many kernels.
    pub fn not_compared(&self) -> impl Iterator<Item = (Incomparable, usize)> + use<> {
        let counts = Incomparable::ALL.into_iter().zip(self.incomparable);
        counts.filter(|&(_, kernels)| kernels > 0)
    }
}

impl Headline {
    pub(super) fn of<'a>(
        changes: impl Iterator<Item = &'a KernelChange>,
        pairs: impl Iterator<Item = [&'a Row; 2]>,
    ) -> Self {
        let (changes, pairs) = (Vec::from_iter(changes), Vec::from_iter(pairs));
        let trend = |column: &'static Column| {
            let shifts = || changes.iter().filter_map(|change| change.shift(column));
            let losses = || shifts().filter(|shift| shift.is_worse());
            let mut trend = Trend {
                column,
                worse: losses().count(),
                from_zero: losses().filter(|shift| shift.before == 0).count(),
                better: shifts().filter(|shift| !shift.is_worse()).count(),
                compared: 0,
                bounds: 0,
                incomparable: Default::default(),
            };
            for sides in pairs.iter().map(|pair| pair.map(|row| &row.summary)) {
                match comparable::figures(column, sides) {
                    Some(Ok(_)) => {
                        trend.compared += 1;
                        trend.bounds +=
                            usize::from(sides.iter().all(|it| column.is_upper_bound(it)));
                    }
                    Some(Err(cause)) => trend.incomparable[cause as usize] += 1,
                    None => {}
                }
            }
            trend
        };
        let mut trends = Vec::from_iter(COLUMNS.iter().filter(|it| it.can_worsen()).map(trend));
        trends.sort_by_key(|trend| Reverse(trend.worse));
        let mut verdicts = [0; Verdict::ALL.len()];
        for change in &changes {
            verdicts[change.verdict as usize] += 1;
        }
        let mut causes = Vec::from_iter(changes.iter().filter_map(|it| it.cause()));
        causes.sort_unstable();
        let mut causes = Vec::from_iter(causes.chunk_by(|a, b| a == b).map(|it| (it[0], it.len())));
        causes.sort_by_key(|it| Reverse(it.1));
        Self {
            causes,
            compared: pairs.len(),
            same: pairs.len() - changes.iter().filter_map(|it| it.rows()).count(),
            verdicts,
            trends,
        }
    }

    /// How many of the changes have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    /// The trends that a first screen shows: those of the columns that decide verdicts, where anything moved.
    pub fn deciding_trends(&self) -> impl Iterator<Item = &Trend> {
        let trends = self.trends.iter();
        trends.filter(|it| it.column.decides_verdict() && it.worse + it.better > 0)
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Verdict::{Added, Better, Mixed, Neutral, Removed, Worse};
        let counts = |verdicts: &[Verdict]| {
            let is_said = |&&it: &&Verdict| self.count(it) > 0 || matches!(it, Worse | Better);
            let count = |&it: &Verdict| format!("{} {}", grouped(self.count(it)), it.id());
            Vec::from_iter(verdicts.iter().filter(is_said).map(count)).join(", ")
        };
        let paired = counts(&[Worse, Mixed, Better, Neutral]);
        write!(f, "{paired}, {} the same", grouped(self.same))?;
        match &*counts(&[Removed, Added]) {
            "" => Ok(()),
            unpaired => write!(f, "; also {unpaired}"),
        }
    }
}

impl fmt::Display for Trend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plainly = [self.column.id, "grows", "shrinks"];
        let [subject, worsens, improves] = self.column.verdict.map_or(plainly, |it| it.trend);
        let (worse, better) = match (self.worse, self.better) {
            (0, better) => ("no kernel".into(), better),
            (worse, better) => (several(worse, "kernels"), better),
        };
        let from_zero = match self.from_zero {
            0 => String::new(),
            all if all == self.worse => ", from zero,".into(),
            some => format!(", {} of them from zero,", grouped(some)),
        };
        let better = if better == 0 {
            "none".into()
        } else {
            grouped(better)
        };
        write!(
            f,
            "{subject} {worsens} in {worse}{from_zero} and {improves} in {better}."
        )
    }
}

impl Comparison {
    /// The totals of the kernels that have this target in the newer build, or else of all.
    pub fn headline_of(&self, target: Option<RowTarget>) -> &Headline {
        let own = self.by_target.iter().find(|(it, _)| Some(*it) == target);
        own.map_or(&self.headline, |(_, headline)| headline)
    }

    /// All that a report says below the headline: the trends, the causes, what changed nearly everywhere, and the notes.
    pub fn sentences(&self) -> Vec<String> {
        let trends = self.headline.deciding_trends().map(Trend::to_string);
        let common = self
            .common
            .iter()
            .map(|it| format!("Nearly everywhere: {it}."));
        let causes = self.headline.causes.iter().map(|&(cause, kernels)| {
            format!(
                "Cause {}, in {}: {}.",
                cause.id(),
                several(kernels, "kernels"),
                cause.title()
            )
        });
        trends
            .chain(causes)
            .chain(common)
            .chain(self.notes())
            .collect()
    }

    /// What to know beside the headline, a sentence each: targets that one side lacks, targets that
    /// were matched although they differ, and figures that could not be compared.
    pub fn notes(&self) -> Vec<String> {
        let join = |items: Vec<String>| listed(&Vec::from_iter(items.iter().map(String::as_str)));
        let mut notes = Vec::new();
        if self.is_incomplete && self.watched.is_empty() {
            notes.push("Part of a build could not be read, so kernels counted as added or removed may be neither.".into());
        }
        for (is_added, build) in [(false, "older"), (true, "newer")] {
            let alone = || self.one_sided.iter().filter(|it| it.is_added == is_added);
            let kernels = alone().map(|it| it.changes.len()).sum();
            if kernels > 0 {
                notes.push(format!(
                    "Only the {build} build has {}, with {}.",
                    join(alone().map(|it| it.target.to_string()).collect()),
                    several(kernels, "kernels")
                ));
            }
        }
        let matched = self.matched_targets.iter();
        let matched = Vec::from_iter(matched.map(|(old, new)| format!("{old} with {new}")));
        if !matched.is_empty() {
            notes.push(format!("Compared across targets: {}.", join(matched)));
        }
        // A lost target has its sentence above.
        let files = self.lost.iter().filter(|it| !matches!(it, Lost::Target(_)));
        notes.extend(
            files
                .clone()
                .take(NAMED_FILES)
                .map(|lost| format!("{lost}.")),
        );
        if let more @ 1.. = files.count().saturating_sub(NAMED_FILES) {
            notes.push(format!("The same goes for {} more.", grouped(more)));
        }
        notes.extend(self.not_compared());
        notes
    }

    /// A sentence for each figure that decides verdicts and could not be compared.
    pub fn not_compared(&self) -> impl Iterator<Item = String> {
        let trends = self.headline.trends.iter();
        trends
            .filter(|it| it.column.decides_verdict())
            .flat_map(|trend| {
                let sentence = |(cause, kernels): (Incomparable, usize)| {
                    format!("Not compared: {}.", cause.cause(trend.column, kernels))
                };
                trend.not_compared().map(sentence)
            })
    }
}
