//! How one kernel changed, and why that is better or worse.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_model::analysis::{FieldDiff, Limit, listed};
use kdscope_model::numbers::{several, size};

use super::Cause;
use super::comparable;
use crate::column::Unit;
use crate::{COLUMNS, Column, Line, Row, Summary};

/// What became of a kernel, judged by occupancy, spills, scratch and errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// Some of those got worse, and none better.
    Worse,
    /// Some got worse and some better.
    Mixed,
    /// Some got better, and none worse.
    Better,
    /// Something else changed.
    Neutral,
    /// Only the older build has it.
    Removed,
    /// Only the newer build has it.
    Added,
}

impl Verdict {
    /// All of them, in order.
    pub const ALL: &[Self] = &[
        Self::Worse,
        Self::Mixed,
        Self::Better,
        Self::Neutral,
        Self::Removed,
        Self::Added,
    ];

    /// Its name in JSON and in the filter's `verdict=`.
    pub fn id(self) -> &'static str {
        ["worse", "mixed", "better", "neutral", "removed", "added"][self as usize]
    }
}

/// A figure that is known on both sides, and differs or counts other errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    /// Which figure.
    pub column: &'static Column,
    /// In the older build.
    pub before: u32,
    /// In the newer.
    pub after: u32,
    /// Whether there are errors of a new kind, which is a loss however many others went.
    has_new_errors: bool,
}

impl Shift {
    /// Whether it is a loss rather than a gain, for a column that [can worsen](Column::can_worsen).
    pub fn is_worse(&self) -> bool {
        self.has_new_errors || self.column.worsening(self.before, self.after) > 0
    }
}

/// A kernel that is not the same in two builds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelChange {
    /// What became of it.
    pub verdict: Verdict,
    /// Its place in the older build and its row there, unless it was added.
    pub before: Option<(usize, Row)>,
    /// The same in the newer build, unless it was removed.
    pub after: Option<(usize, Row)>,
    /// The fields that differ, but for those that changed nearly everywhere.
    pub fields: Arc<[FieldDiff]>,
}

impl Line for KernelChange {
    fn row(&self) -> &Row {
        let side = self.after.as_ref().or(self.before.as_ref());
        &side.expect("a change has at least one side").1
    }

    fn change(&self) -> Option<&KernelChange> {
        Some(self)
    }
}

impl KernelChange {
    pub(super) fn paired(sides: [(usize, &Row); 2], fields: Arc<[FieldDiff]>) -> Self {
        let [before, after] = sides.map(|(place, row)| Some((place, row.clone())));
        let mut change = Self {
            verdict: Verdict::Neutral,
            before,
            after,
            fields,
        };
        let has = |is_worse| change.deciding().any(|shift| shift.is_worse() == is_worse);
        change.verdict = match (has(true), has(false)) {
            (true, true) => Verdict::Mixed,
            (true, false) => Verdict::Worse,
            (false, true) => Verdict::Better,
            (false, false) => Verdict::Neutral,
        };
        change
    }

    pub(super) fn added(place: usize, row: &Row) -> Self {
        Self {
            verdict: Verdict::Added,
            before: None,
            after: Some((place, row.clone())),
            fields: Arc::default(),
        }
    }

    pub(super) fn removed(place: usize, row: &Row) -> Self {
        Self {
            verdict: Verdict::Removed,
            before: Some((place, row.clone())),
            after: None,
            fields: Arc::default(),
        }
    }

    /// The older row and the newer, if there are both.
    pub fn rows(&self) -> Option<[&Row; 2]> {
        Some([&self.before.as_ref()?.1, &self.after.as_ref()?.1])
    }

    /// Why its verdict is what it is, where the figures show that.
    pub fn cause(&self) -> Option<Cause> {
        Cause::between(self.rows()?.map(|row| &row.summary))
            .filter(|_| self.verdict != Verdict::Neutral)
    }

    /// The same as a sentence.
    pub fn cause_sentence(&self) -> Option<String> {
        Some(self.cause()?.sentence(self.rows()?.map(|row| &row.summary)))
    }

    /// How a column's figure moved, if it did.
    pub fn shift(&self, column: &'static Column) -> Option<Shift> {
        let [old, new] = self.rows()?.map(|row| &row.summary);
        let (before, after) = comparable::figures(column, [old, new])?.ok()?;
        let has_new_errors = after > 0 && column.counts_errors() && new.has_new_errors_since(old);
        if column.unit() == Some(Unit::Waves) && !self.share_of_slots_moves_with(before, after) {
            return None;
        }
        (before != after || has_new_errors).then_some(Shift {
            column,
            before,
            after,
            has_new_errors,
        })
    }

    /// Processors differ in their wave slots, and 8 of 8 to 16 of 16 is no gain.
    fn share_of_slots_moves_with(&self, before: u32, after: u32) -> bool {
        match self.rows().map(|rows| rows.map(Row::wave_slots)) {
            Some([Some(old), Some(new)]) => {
                let [before, after, old, new] = [before, after, old, new].map(u64::from);
                (after * old).cmp(&(before * new)) == after.cmp(&before)
            }
            _ => true,
        }
    }

    /// Every figure that moved.
    pub fn shifts(&self) -> impl Iterator<Item = Shift> {
        COLUMNS.iter().filter_map(|column| self.shift(column))
    }

    fn deciding(&self) -> impl Iterator<Item = Shift> {
        self.shifts().filter(|shift| shift.column.decides_verdict())
    }

    /// New errors outweigh all else.
    pub(super) fn weight(&self) -> Option<(bool, u64)> {
        let [before, after] = self.rows()?.map(|row| &row.summary);
        let is_broken = |shift: Shift| shift.column.counts_errors() && shift.is_worse();
        // Waves of occupancy outweigh the resources' relative changes.
        let waves = before.resources.occupancy.zip(after.resources.occupancy);
        let waves = waves.map_or(0, |(old, new)| u64::from(old.abs_diff(new)));
        Some((
            self.shifts().any(is_broken),
            waves << 16 | relative_change(before, after),
        ))
    }

    pub(super) fn has_other_parameters(&self) -> bool {
        self.rows().is_some_and(|[old, new]| {
            old.name.without_unit_hash() != new.name.without_unit_hash()
                && old.name.without_parameters().is_some()
                && old.name.without_parameters() == new.name.without_parameters()
        })
    }

    /// A kernel that is new has no older figure, and is held against zero.
    pub fn fault_of_new(&self, column: &Column) -> Option<u32> {
        let is_judged = self.verdict == Verdict::Added && column.counts_faults();
        (column.number(&self.row().summary)).filter(|&figure| is_judged && figure > 0)
    }

    /// A cell for people: `16 → 12` where the sides differ, else as [`Column::text`].
    pub fn text(&self, column: &Column) -> String {
        match self.rows().map(|rows| rows.map(|row| column.text(row))) {
            Some([before, after]) if before != after => format!("{before} → {after}"),
            _ => column.text(self.row()),
        }
    }

    /// The reason for the verdict, losses first: `fewer waves: past 64 VGPRs; less scratch`.
    pub fn why(&self) -> String {
        let mut shifts = Vec::from_iter(self.deciding());
        shifts.sort_by_key(|shift| (!shift.is_worse(), shift.column.unit() != Some(Unit::Waves)));
        let reasons = Vec::from_iter(shifts.iter().filter_map(|shift| self.reason(shift)));
        match (self.verdict, &self.fields[..]) {
            (Verdict::Added, _) => "only in the newer build".into(),
            (Verdict::Removed, _) => "only in the older build".into(),
            _ if !reasons.is_empty() => reasons.join("; "),
            _ if self.has_other_parameters() => "its parameters changed".into(),
            (_, []) => match Vec::from_iter(self.shifts().map(|it| it.column.id))[..] {
                [] => "only what changed nearly everywhere".into(),
                ref ids => listed(ids) + " changed",
            },
            (_, [only]) => format!("{} changed", only.id),
            (_, fields) => several(fields.len(), "fields") + " changed",
        }
    }

    fn reason(&self, shift: &Shift) -> Option<String> {
        let [appears, grows, shrinks, goes] = shift.column.verdict?.reasons;
        let reason = match (shift.is_worse(), shift.before, shift.after) {
            _ if shift.has_new_errors => appears,
            (true, 0, _) => appears,
            (true, ..) => grows,
            (false, _, 0) => goes,
            (false, ..) => shrinks,
        };
        let causes = match shift.column.unit() {
            Some(Unit::Waves) => self.causes(shift.is_worse())?,
            _ => Vec::new(),
        };
        Some(match causes.is_empty() {
            true => reason.into(),
            false => format!("{reason}: {}", causes.join(" and ")),
        })
    }

    /// The limits of the side with fewer waves, as the line that the kernel crossed where that is known.
    fn causes(&self, is_loss: bool) -> Option<Vec<String>> {
        let [before, after] = self.rows()?;
        let lanes = |row: &Row| row.summary.resources.wave_size;
        if let Some((old, new)) = lanes(before).zip(lanes(after)).filter(|(a, b)| a != b) {
            return Some(Vec::from([format!("wave{new} in place of wave{old}")]));
        }
        let (low, high) = if is_loss {
            (after, before)
        } else {
            (before, after)
        };
        let cause = |limit| {
            let amount = |row: &Row| match limit {
                Limit::Vgprs => row.summary.resources.vgprs,
                Limit::Sgprs => row.summary.resources.sgprs,
                _ => row.summary.resources.lds_bytes,
            };
            let most = low.summary.next_wave.and_then(|next| next.most(limit));
            let side = if is_loss { "past" } else { "within" };
            match most.filter(|&most| amount(high).is_some_and(|amount| amount <= most)) {
                Some(most) if limit == Limit::Lds => format!("{side} {} of LDS", size(most)),
                Some(most) => format!("{side} {most} {}", limit.name()),
                None if is_loss => format!("limited by {}", limit.name()),
                None => format!("was limited by {}", limit.name()),
            }
        };
        let limits = low.summary.limits.unwrap_or_default();
        Some(limits.iter().map(cause).collect())
    }
}

/// How far two figures lie apart, in thousandths of the larger.
pub(super) fn per_mille(a: Option<u32>, b: Option<u32>) -> u64 {
    let distance = a.zip(b).map_or(0, |(a, b)| u64::from(a.abs_diff(b)));
    (distance * 1000).div_ceil(a.max(b).unwrap_or(0).max(1).into())
}

/// The same, summed over the registers, LDS and scratch.
pub(super) fn relative_change(a: &Summary, b: &Summary) -> u64 {
    let [a, b] = [a, b]
        .map(|Summary { resources: it, .. }| [it.vgprs, it.sgprs, it.lds_bytes, it.scratch_bytes]);
    a.into_iter().zip(b).map(|(a, b)| per_mille(a, b)).sum()
}
