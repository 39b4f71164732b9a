//! The counts above a table. Each is what its own filter finds, so a click cannot disagree with it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_library::{Column, FEW_REGISTERS, Filter, Row, RowTarget, Stage, Value};
use kdscope_model::analysis::rules;
use kdscope_model::numbers::{grouped, several};

/// A library at a glance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overview {
    /// How many kernels there are.
    pub kernels: usize,
    /// How many of them each target has, the oldest generation first.
    pub targets: Vec<(RowTarget, usize)>,
    /// The usual questions.
    pub counts: Vec<Count>,
    /// Kernels by waves per SIMD, from 1 to the most that any of their processors has slots for.
    pub histogram: Vec<Bar>,
    /// The rules that fire, and in how many kernels. The filter's term is `rule=ID`.
    pub rules: Vec<(&'static str, usize)>,
    /// Whether the histogram has every kernel.
    pub is_histogram_final: bool,
}

/// The kernels that one term of the filter finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// What they have in common.
    pub label: &'static str,
    /// For [`Filter::toggle_term`].
    pub term: &'static str,
    /// How many there are so far.
    pub kernels: usize,
    /// Whether more may come.
    pub is_pending: bool,
    /// Whether no kernel gives the figure that it asks about, so that zero would be a guess.
    pub is_unknown: bool,
    /// A few words to go below the number; may be empty.
    pub remark: String,
}

/// One bar of the histogram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bar {
    /// Waves per SIMD.
    pub waves: u32,
    /// The kernels with that occupancy.
    pub kernels: usize,
    /// For [`Filter::toggle_term`].
    pub term: String,
}

/// Only a kernel that is listed can have edits.
const EDITED: &str = "is=edited";

const FLAGGED: &str = "is=flagged";

type Remark = fn(&[&Row]) -> Option<String>;

#[rustfmt::skip]
const COUNTS: [(&str, &str, Remark); 5] = [
    ("Spill VGPRs", "vgpr_spills>0", |rows| worst(rows, "vgpr_spills")),
    ("Use scratch", "scratch_bytes>0", |rows| worst(rows, "scratch_bytes")),
    ("Close to another wave", "is=close", |_| Some(format!("{FEW_REGISTERS} registers or fewer"))),
    ("Errors and warnings", FLAGGED, severities),
    ("Edited", EDITED, |_| None),
];

fn worst(rows: &[&Row], id: &str) -> Option<String> {
    let column = Column::named(id).ok()?;
    let numbers = rows.iter().filter_map(|row| column.number(&row.summary));
    Some(format!("worst: {}", column.format(numbers.max()?)))
}

fn severities(rows: &[&Row]) -> Option<String> {
    let findings = rows.iter().filter_map(|row| row.summary.findings);
    let errors = findings.filter(|findings| findings.errors > 0).count();
    (!rows.is_empty()).then(|| match errors {
        0 => "warnings only".into(),
        _ => several(errors, "kernels") + " with errors",
    })
}

impl Overview {
    /// Counts the rows at `places`: all of them, or those of one target.
    ///
    /// With `lacks_kernels`, as when a gap hides some, no count is final.
    pub fn of(rows: &[Row], places: &[usize], lacks_kernels: bool) -> Self {
        let chosen = || places.iter().map(|&place| &rows[place]);
        let count = |(label, term, remark): (_, _, Remark)| {
            let filter = Filter::parse(term).expect("the counts' terms are sound");
            let found = filter.select(rows, places);
            let members = Vec::from_iter(found.places.iter().map(|&place| &rows[place]));
            let silent_on = |column: &Column| {
                chosen()
                    .filter(|row| column.value(row) == Value::Unknown)
                    .count()
            };
            // No check has run on a kernel that does not give its errors.
            let errors = Column::named("errors").ok().filter(|_| term == FLAGGED);
            let silent = filter.columns().chain(errors).map(silent_on).sum();
            let silence = (silent > 0).then(|| format!("not given for {}", grouped(silent)));
            Count {
                label,
                term,
                kernels: members.len(),
                is_pending: found.undecided > 0 || (lacks_kernels && term != EDITED),
                is_unknown: silent > 0 && silent == places.len(),
                remark: silence.or_else(|| remark(&members)).unwrap_or_default(),
            }
        };
        let mut targets = BTreeMap::new();
        let mut fired = BTreeMap::<&str, usize>::new();
        for row in chosen() {
            targets.entry(row.target.key()).or_insert((row.target, 0)).1 += 1;
            for rule in row.summary.findings.iter().flat_map(|it| it.rules()) {
                *fired.entry(rule.id).or_default() += 1;
            }
        }
        let bar = |waves| Bar {
            waves,
            kernels: 0,
            term: format!("occupancy={waves}"),
        };
        let most = chosen().filter_map(Row::wave_slots).max().unwrap_or(0);
        let mut histogram = Vec::from_iter((0..=most).map(bar));
        for waves in chosen().filter_map(|row| row.summary.resources.occupancy) {
            if let Some(bar) = histogram.get_mut(waves as usize) {
                bar.kernels += 1;
            }
        }
        // Only a kernel that cannot start has no wave, which is too rare to keep a place for.
        histogram.retain(|bar| bar.waves > 0 || bar.kernels > 0);
        let ids = rules().iter().map(|rule| rule.id);
        Self {
            kernels: places.len(),
            targets: targets.into_values().collect(),
            counts: COUNTS.map(count).into(),
            histogram,
            rules: ids.filter_map(|id| Some((id, *fired.get(id)?))).collect(),
            is_histogram_final: !lacks_kernels
                && chosen().all(|row| row.summary.stage >= Stage::Metadata),
        }
    }
}
