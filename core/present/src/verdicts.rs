//! The table of verdicts, for one kernel and for many.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_model::analysis::{Answer, Finding, Promise, Verdict, verdicts};
use kdscope_model::descriptor::{Citation, Descriptor, cited};
use kdscope_model::numbers::grouped;

/// What stands above the table.
pub const VERDICTS_TITLE: &str = "The descriptor, held against the code";
/// The headings of the columns between a row's name and its answer.
pub const VERDICT_COLUMNS: [&str; 2] = ["Code needs", "Descriptor gives"];

/// The rows of the table. Without code there is none, as every answer would be the same.
pub fn verdict_rows(descriptor: &Descriptor, findings: &[Finding]) -> Vec<Verdict> {
    match descriptor.code() {
        Ok(_) => verdicts(descriptor, findings),
        Err(_) => Vec::new(),
    }
}

pub(super) fn outcome(answer: Answer, reason: &str) -> String {
    match answer {
        Answer::Fits => answer.name().into(),
        _ => format!("{}: {reason}", answer.name()),
    }
}

pub(super) fn cells(
    leading: [&str; 3],
    outcome: String,
    shown_by: Option<&Citation>,
) -> [String; 4] {
    let [title, one, other] = leading.map(|it| if it.is_empty() { "-" } else { it }.to_string());
    let shown = shown_by.map(|at| format!(", by {}", cited(at)));
    [title, one, other, outcome + &shown.unwrap_or_default()]
}

/// The answer with its reason: `short: too small`.
pub fn verdict_outcome(verdict: &Verdict) -> String {
    outcome(verdict.answer, &verdict.reason)
}

/// A row as text, with the instruction that shows its answer.
pub fn verdict_cells(verdict: &Verdict) -> [String; 4] {
    let leading = [verdict.promise.title(), &verdict.needs, &verdict.gives];
    cells(leading, verdict_outcome(verdict), verdict.shown_by.as_ref())
}

/// How often each promise got each answer, over many kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VerdictTally([[usize; 3]; Promise::ALL.len()]);

impl VerdictTally {
    /// Counts one kernel's rows.
    pub fn add(&mut self, verdicts: &[Verdict]) {
        for verdict in verdicts {
            self.0[verdict.promise as usize][verdict.answer as usize] += 1;
        }
    }

    /// A heading and a row for each promise, or nothing if no kernel had code.
    pub fn rows(&self) -> Vec<[String; 4]> {
        let answers = [Answer::Fits, Answer::Short, Answer::Unknown].map(|it| it.name().into());
        let row =
            |title: &str, [fits, short, unknown]: [String; 3]| [title.into(), fits, short, unknown];
        let counts = Promise::ALL
            .into_iter()
            .zip(self.0)
            .map(|(promise, counts)| row(promise.title(), counts.map(grouped)));
        let all = [row("Held against the code", answers)]
            .into_iter()
            .chain(counts);
        all.filter(|_| *self != Self::default()).collect()
    }
}
