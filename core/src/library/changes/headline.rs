//! The totals of a comparison, and the sentences that its first screen says.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use super::{Comparison, KernelChange, Verdict};
use crate::analysis::listed;
use crate::library::{COLUMNS, Column, Row, RowTarget, grouped};
use crate::numbers::several;

/// The totals of a comparison. It displays as `250 worse, 4 mixed, 45 better, 2,151 the same`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Headline {
    /// How many kernels both builds have.
    pub compared: usize,
    /// How many of those did not change.
    pub same: usize,
    verdicts: [usize; Verdict::ALL.len()],
    /// One for each column that [can worsen](Column::can_worsen), the most losses first.
    pub trends: Vec<Trend>,
}

/// How one figure moved. It displays as `Scratch grows in 242 kernels, 234 of them from zero, and shrinks in none.`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// The kernels for which only one side gives it or, of findings, has the metadata or code to find them in.
    pub not_compared: usize,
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
            let is_known = |row: &&Row| column.number(&row.summary).is_some();
            let given = pairs.iter().filter(|pair| pair.iter().any(is_known));
            let figures = given.map(|pair| column.comparable(pair.map(|row| &row.summary)));
            let compared = figures.clone().flatten().count();
            Trend {
                column,
                worse: losses().count(),
                from_zero: losses().filter(|shift| shift.before == 0).count(),
                better: shifts().filter(|shift| !shift.is_worse()).count(),
                compared,
                not_compared: figures.count() - compared,
            }
        };
        let mut trends = Vec::from_iter(COLUMNS.iter().filter(|it| it.can_worsen()).map(trend));
        trends.sort_by_key(|trend| Reverse(trend.worse));
        let mut verdicts = [0; Verdict::ALL.len()];
        for change in &changes {
            verdicts[change.verdict as usize] += 1;
        }
        Self {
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

    /// All that a report says below the headline: the trends, what changed nearly everywhere, and the notes.
    pub fn sentences(&self) -> Vec<String> {
        let trends = self.headline.deciding_trends().map(Trend::to_string);
        let common = self
            .common
            .iter()
            .map(|it| format!("Nearly everywhere: {it}."));
        trends.chain(common).chain(self.notes()).collect()
    }

    /// What to know beside the headline, a sentence each: targets that one side lacks, targets that
    /// were matched although they differ, and figures that could not be compared.
    pub fn notes(&self) -> Vec<String> {
        let join = |items: Vec<String>| listed(&Vec::from_iter(items.iter().map(String::as_str)));
        let mut notes = Vec::new();
        for (is_added, build) in [(false, "older"), (true, "newer")] {
            let alone = || self.one_sided.iter().filter(|it| it.is_added == is_added);
            let kernels = alone().map(|it| it.places.len()).sum();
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
        for trend in &self.headline.trends {
            if trend.column.decides_verdict() && trend.not_compared > 0 {
                notes.push(format!(
                    "Only one build {} for {}, so that is not compared.",
                    trend.column.giving(),
                    several(trend.not_compared, "kernels")
                ));
            }
        }
        notes
    }
}
