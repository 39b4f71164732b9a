//! Two builds, kernel by kernel.

use anyhow::{Result, anyhow};
use kdscope_cli::args::gate_column;
use kdscope_engine::Outcome;
use kdscope_library::{Filter, Matching};
use kdscope_report as report;
use pyo3::prelude::*;

use crate::build::Build;
use crate::call::call;

#[pyclass(frozen, get_all, module = "kdscope._native")]
pub struct Comparison {
    /// The lines of `diff --json`.
    changes: Vec<String>,
    outcome: &'static str,
    summary: String,
    markdown: String,
}

#[pyfunction]
pub fn compare(
    py: Python,
    before: &Build,
    after: &Build,
    fail_on: Vec<String>,
    filter: String,
) -> PyResult<Comparison> {
    call(py, || {
        Filter::parse_for_changes(&filter).map_err(|error| anyhow!("where: {error}"))?;
        let mut matching = Matching::default();
        matching.filter = filter;
        matching.watched = fail_on
            .iter()
            .map(|id| gate_column(id))
            .collect::<Result<_>>()?;
        let compared = before.build.compare(&after.build, &matching);
        let comparison = &compared.comparison;
        let mut summary = vec![comparison.headline.to_string()];
        summary.extend(comparison.sentences());
        summary.extend(comparison.gate().map(|gate| gate.to_string()));
        summary.extend(compared.gap.map(|gap| gap.to_string()));
        Ok(Comparison {
            changes: comparison.all_changes().map(report::change_json).collect(),
            outcome: match compared.outcome() {
                Outcome::Passed => "passed",
                Outcome::Failed => "failed",
                Outcome::Incomplete(_) | Outcome::Undecided(_) => "undecided",
            },
            summary: summary.join("\n"),
            markdown: report::comment(comparison),
        })
    })
}
