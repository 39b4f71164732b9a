//! Whether a build may pass.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Comparison, KernelChange};
use crate::library::Column;
use crate::numbers::several;

/// A comparison, judged by its [watched](super::Matching::watched) columns alone. It displays as one sentence.
///
/// A kernel that was added or removed got neither worse nor better.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// None of these columns got worse.
    Passed(Vec<&'static Column>),
    /// These did, each in so many kernels.
    Failed(Vec<(&'static Column, usize)>),
    /// Part of a build could not be read or checked.
    Incomplete,
    /// The builds have no kernel in common, so a pass would mean nothing.
    NothingCompared,
    /// Only one build gives this column, for so many kernels.
    NotGiven(&'static Column, usize),
    /// Neither build gives this column for any kernel.
    NeverGiven(&'static Column),
}

impl Comparison {
    /// The judgement, if any columns are watched.
    pub fn gate(&self) -> Option<Gate> {
        let trends = self.headline.trends.iter();
        let mut watched = trends.filter(|trend| self.watched.contains(&trend.column));
        let losses = watched.clone().filter(|trend| trend.worse > 0);
        let losses = Vec::from_iter(losses.map(|trend| (trend.column, trend.worse)));
        Some(
            match watched.find(|trend| trend.not_compared > 0 || trend.compared == 0) {
                _ if self.watched.is_empty() => return None,
                _ if !losses.is_empty() => Gate::Failed(losses),
                _ if self.is_incomplete => Gate::Incomplete,
                _ if self.headline.compared == 0 => Gate::NothingCompared,
                Some(trend) if trend.not_compared == 0 => Gate::NeverGiven(trend.column),
                Some(trend) => Gate::NotGiven(trend.column, trend.not_compared),
                None => Gate::Passed(self.watched.clone()),
            },
        )
    }

    /// Whether a watched column got worse in this kernel.
    pub fn fails(&self, change: &KernelChange) -> bool {
        let mut shifts = self
            .watched
            .iter()
            .filter_map(|column| change.shift(column));
        shifts.any(|shift| shift.is_worse())
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Passed(columns) => {
                let ids = Vec::from_iter(columns.iter().map(|column| column.id));
                write!(f, "Passed: no kernel got worse in {}.", ids.join(", "))
            }
            Self::Failed(losses) => {
                let loss = |&(column, count): &(&Column, usize)| -> String {
                    format!("{} got worse in {}", column.id, several(count, "kernels"))
                };
                write!(
                    f,
                    "Failed: {}.",
                    Vec::from_iter(losses.iter().map(loss)).join("; ")
                )
            }
            Self::Incomplete => {
                f.write_str("Undecided: part of a build could not be read or checked.")
            }
            Self::NothingCompared => {
                f.write_str("Undecided: the builds have no kernel and target in common.")
            }
            Self::NeverGiven(column) => write!(f, "Undecided: neither build gives {}.", column.id),
            Self::NotGiven(column, count) => write!(
                f,
                "Undecided: only one build {} for {}. A baseline needs `list --json --columns all`.",
                column.giving(),
                several(*count, "kernels")
            ),
        }
    }
}
