//! Whether a build may pass.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use kdscope_model::numbers::several;

use super::{Comparison, Incomparable, KernelChange, Lost, Trend, Verdict};
use crate::{Column, Line};

/// A comparison, judged by its [watched](super::Matching::watched) columns alone. It displays as a sentence or two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gate {
    /// None of these got worse, of so many kernels that both builds have.
    Passed(Vec<Trend>, usize),
    /// These did.
    Failed(Vec<Loss>),
    /// No loss was seen, but one may be hidden.
    Undecided(Doubt),
}

/// A watched column that got worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    /// The column.
    pub column: &'static Column,
    /// In how many kernels that both builds have.
    pub worse: usize,
    /// In how many new kernels it is above zero.
    pub new: usize,
}

/// Why a gate can neither pass nor fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Part of a build could not be read or checked.
    Incomplete,
    /// The builds have no kernel in common, so a pass would mean nothing.
    NothingCompared,
    /// This, and perhaps more, has lost all its kernels.
    Lost(Lost),
    /// This column could not be compared in so many kernels.
    NotCompared(&'static Column, Incomparable, usize),
    /// So many new kernels do not give this column.
    NotGivenByNew(&'static Column, usize),
    /// Neither build gives this column for any kernel.
    NeverGiven(&'static Column),
}

impl Comparison {
    /// The judgement, if any columns are watched.
    pub fn gate(&self) -> Option<Gate> {
        let trends = self.headline.trends.iter().copied();
        let trends = Vec::from_iter(trends.filter(|trend| self.watched.contains(&trend.column)));
        let loss = |&Trend { column, worse, .. }: &Trend| {
            let new = self.all_changes().filter_map(|it| it.fault_of_new(column));
            let new = new.count();
            (worse + new > 0).then_some(Loss { column, worse, new })
        };
        let losses = Vec::from_iter(trends.iter().filter_map(loss));
        Some(match self.doubt(&trends) {
            _ if trends.is_empty() => return None,
            _ if !losses.is_empty() => Gate::Failed(losses),
            Some(doubt) => Gate::Undecided(doubt),
            None => Gate::Passed(trends, self.headline.compared),
        })
    }

    fn doubt(&self, trends: &[Trend]) -> Option<Doubt> {
        if self.is_incomplete {
            return Some(Doubt::Incomplete);
        } else if self.headline.compared == 0 {
            return Some(Doubt::NothingCompared);
        } else if let Some(lost) = self.lost.first() {
            return Some(Doubt::Lost(lost.clone()));
        }
        trends.iter().find_map(|trend @ &Trend { column, .. }| {
            let new = self.all_changes().filter(|it| it.verdict == Verdict::Added);
            let silent = new.filter(|it| column.number(&it.row().summary).is_none());
            match (trend.not_compared().next(), silent.count()) {
                (Some((cause, kernels)), _) => Some(Doubt::NotCompared(column, cause, kernels)),
                _ if trend.compared == 0 => Some(Doubt::NeverGiven(column)),
                (_, kernels @ 1..) if column.counts_faults() => {
                    Some(Doubt::NotGivenByNew(column, kernels))
                }
                _ => None,
            }
        })
    }

    /// Whether a watched column got worse in this kernel.
    pub fn fails(&self, change: &KernelChange) -> bool {
        self.watched.iter().any(|column| {
            change.shift(column).is_some_and(|shift| shift.is_worse())
                || change.fault_of_new(column).is_some()
        })
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Passed(trends, kernels) => {
                let ids = Vec::from_iter(trends.iter().map(|trend| trend.column.id));
                write!(f, "Passed: no kernel got worse in {}.", ids.join(", "))?;
                for trend in trends {
                    let (id, count) = (trend.column.id, |count| several(count, "kernels"));
                    if trend.bounds > 0 {
                        let bounds = count(trend.bounds);
                        write!(f, " For {bounds}, only upper bounds of {id} were compared.")?;
                    }
                    if let silent @ 1.. = kernels - trend.compared {
                        write!(f, " For {}, neither build gives {id}.", count(silent))?;
                    }
                }
                Ok(())
            }
            Self::Failed(losses) => {
                let losses = Vec::from_iter(losses.iter().map(Loss::clause));
                write!(f, "Failed: {}.", losses.join("; "))
            }
            Self::Undecided(doubt) => write!(f, "Undecided: {doubt}"),
        }
    }
}

impl Loss {
    fn clause(&self) -> String {
        let worse = format!("got worse in {}", several(self.worse, "kernels"));
        let new = format!("is above zero in {}", several(self.new, "new kernels"));
        match (self.column.id, self.worse, self.new) {
            (id, _, 0) => format!("{id} {worse}"),
            (id, 0, _) => format!("{id} {new}"),
            (id, ..) => format!("{id} {worse} and {new}"),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Incomplete => f.write_str("part of a build could not be read or checked."),
            Self::NothingCompared => f.write_str("the builds have no kernel and target in common."),
            Self::Lost(lost) => write!(f, "{lost}."),
            Self::NotCompared(column, cause, kernels) => {
                write!(f, "{}. {}", cause.cause(column, *kernels), cause.remedy())
            }
            Self::NotGivenByNew(column, kernels) => {
                let kernels = several(*kernels, "new kernels");
                write!(f, "{} is not given for {kernels}.", column.id)
            }
            Self::NeverGiven(column) => write!(f, "neither build gives {}.", column.id),
        }
    }
}
