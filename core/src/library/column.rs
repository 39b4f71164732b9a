//! The columns. One row of [`COLUMNS`] serves the page's table, the filter, `list` and `diff`.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Row, Stage, Summary};
use crate::analysis::Limit;
use crate::descriptor::printable;
use crate::names;
use crate::numbers::{grouped, size};

/// One column of a table of kernels.
#[derive(Debug)]
#[non_exhaustive]
pub struct Column {
    /// The stable id, such as `lds_bytes`.
    pub id: &'static str,
    /// A word or two to put above it.
    pub heading: &'static str,
    /// What it holds, in a line.
    pub about: &'static str,
    /// How far a file has to be read for it.
    pub stage: Stage,
    /// Other ids that people type.
    aliases: &'static [&'static str],
    pub(crate) source: Source,
    pub(super) verdict: Option<Wording>,
}

/// Where a column's value comes from.
#[derive(Debug)]
pub(crate) enum Source {
    File,
    Symbol,
    Demangled,
    Target,
    Limiter,
    Advice,
    Figure(Figure),
}

/// A number of a [`Summary`].
#[derive(Debug)]
pub(crate) struct Figure {
    pub unit: Unit,
    pub get: fn(&Summary) -> Option<u32>,
    /// For a summary that is read back from JSON.
    pub set: fn(&mut Summary, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    Count,
    Bytes,
    /// The only unit of which more is better.
    Waves,
    /// Neither more nor fewer are better.
    Lanes,
}

/// How to say that a figure which decides verdicts moved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wording {
    /// For a headline: the subject, then its verb for worse and for better.
    pub trend: [&'static str; 3],
    /// For one kernel: worse from zero, worse, better, and better down to zero.
    pub reasons: [&'static str; 4],
}

macro_rules! figure {
    ($unit:ident, findings.$count:ident) => {
        Source::Figure(Figure {
            unit: Unit::$unit,
            get: |it| Some(it.findings?.$count),
            set: |it, value| it.findings.get_or_insert_default().$count = value,
        })
    };
    ($unit:ident, $($member:ident).+) => {
        Source::Figure(Figure {
            unit: Unit::$unit,
            get: |it| it.$($member).+,
            set: |it, value| it.$($member).+ = Some(value),
        })
    };
}

const fn column(
    id: &'static str,
    heading: &'static str,
    stage: Stage,
    source: Source,
    about: &'static str,
) -> Column {
    Column {
        id,
        heading,
        about,
        stage,
        aliases: &[],
        source,
        verdict: None,
    }
}

use Stage::{Complete, Descriptor, Metadata};

/// Every column, in the order in which they are shown.
#[rustfmt::skip]
pub static COLUMNS: &[Column] = &[
    column("file", "File", Descriptor, Source::File, "the file that holds the kernel"),
    column("name", "Symbol", Descriptor, Source::Symbol, "the symbol without .kd, not demangled").or(&["symbol"]),
    column("demangled", "Kernel", Descriptor, Source::Demangled, "the name as its source spells it").or(&["kernel"]),
    column("target", "Target", Descriptor, Source::Target, "the processor, with its xnack and sramecc settings"),
    column("wave_size", "Wave", Descriptor, figure!(Lanes, resources.wave_size), "lanes in a wave").or(&["wave"]),
    column("vgprs", "VGPRs", Descriptor, figure!(Count, resources.vgprs), "VGPRs that the descriptor grants").or(&["vgpr"]),
    column("used_vgprs", "Used VGPRs", Metadata, figure!(Count, used_vgprs), "VGPRs by the compiler's count").or(&["vgpr_count"]),
    column("sgprs", "SGPRs", Descriptor, figure!(Count, resources.sgprs), "SGPRs that the descriptor grants, before gfx10").or(&["sgpr"]),
    column("used_sgprs", "Used SGPRs", Metadata, figure!(Count, used_sgprs), "SGPRs by the compiler's count").or(&["sgpr_count"]),
    column("vgpr_spills", "VGPR spills", Metadata, figure!(Count, vgpr_spills), "VGPRs that the compiler spilled").or(&["vgpr_spill_count"])
        .judged(["VGPR spills", "grow", "shrink"], ["now spills VGPRs", "spills more VGPRs", "spills fewer VGPRs", "spills no VGPRs"]),
    column("sgpr_spills", "SGPR spills", Metadata, figure!(Count, sgpr_spills), "SGPRs that the compiler spilled").or(&["sgpr_spill_count"])
        .judged(["SGPR spills", "grow", "shrink"], ["now spills SGPRs", "spills more SGPRs", "spills fewer SGPRs", "spills no SGPRs"]),
    column("lds_bytes", "LDS", Descriptor, figure!(Bytes, resources.lds_bytes), "LDS for a work-group, without what a launch adds").or(&["lds"]),
    column("scratch_bytes", "Scratch", Descriptor, figure!(Bytes, resources.scratch_bytes), "scratch for a lane").or(&["scratch"])
        .judged(["Scratch", "grows", "shrinks"], ["now uses scratch", "more scratch", "less scratch", "uses no scratch"]),
    column("code_bytes", "Code", Metadata, figure!(Bytes, code_bytes), "the size of the kernel's function, without those that it calls").or(&["code"]),
    column("occupancy", "Occupancy", Metadata, figure!(Waves, resources.occupancy), "waves per SIMD, as the compiler counts them").or(&["waves"])
        .judged(["Occupancy", "falls", "rises"], ["fewer waves", "fewer waves", "more waves", "more waves"]),
    column("limiter", "Limiter", Metadata, Source::Limiter, "what holds occupancy down: vgprs, sgprs, lds or workgroup"),
    column("advice", "Limited by", Metadata, Source::Advice, "what to cut for more resident waves"),
    column("errors", "Errors", Complete, figure!(Count, findings.errors), "findings that are errors")
        .judged(["Errors", "grow", "shrink"], ["new errors", "more errors", "fewer errors", "no errors left"]),
    column("warnings", "Warnings", Complete, figure!(Count, findings.warnings), "findings that are warnings"),
];

/// What a cell holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// It is still being read.
    Pending,
    /// It does not apply, or the input does not say.
    Unknown,
    /// A count, or bytes.
    Number(u32),
    /// Text from a file, which is not yet [`printable`].
    Text(Cow<'a, str>),
    /// Ids.
    List(Vec<&'static str>),
}

/// No column has this id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no column {typed:?}; {}", match &.suggestions[..] {
    [] => alloc::format!("the columns are {}", Vec::from_iter(COLUMNS.iter().map(|it| it.id)).join(", ")),
    near => alloc::format!("did you mean {}?", near.join(" or ")),
})]
#[non_exhaustive]
pub struct UnknownColumn {
    /// What was asked for.
    pub typed: String,
    /// The ids that it may stand for.
    pub suggestions: Vec<&'static str>,
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Column {}

impl Column {
    const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn judged(self, trend: [&'static str; 3], reasons: [&'static str; 4]) -> Self {
        let verdict = Some(Wording { trend, reasons });
        Self { verdict, ..self }
    }

    /// The column with this id or short name, such as `lds`, in any case.
    pub fn named(typed: &str) -> Result<&'static Self, UnknownColumn> {
        let id = typed.trim().to_ascii_lowercase().replace('-', "_");
        let is_named = |column: &&Self| column.ids().any(|own| own == id);
        COLUMNS.iter().find(is_named).ok_or_else(|| {
            let nearest = names::nearest(&id, &Vec::from_iter(COLUMNS.iter().flat_map(Self::ids)));
            let is_slip = names::is_slip(&id, names::distance(&id, nearest));
            let is_meant = |own: &str| match is_slip {
                true => own == nearest,
                false => id.len() > 2 && own.contains(&id),
            };
            let meant = COLUMNS.iter().filter(|column| column.ids().any(is_meant));
            UnknownColumn {
                typed: typed.into(),
                suggestions: meant.map(|column| column.id).collect(),
            }
        })
    }

    fn ids(&self) -> impl Iterator<Item = &'static str> {
        self.aliases.iter().copied().chain([self.id])
    }

    pub(crate) fn unit(&self) -> Option<Unit> {
        match &self.source {
            Source::Figure(figure) => Some(figure.unit),
            _ => None,
        }
    }

    /// Whether it holds numbers.
    pub fn is_number(&self) -> bool {
        self.unit().is_some()
    }

    /// Whether it holds names, which anyone may have chosen.
    pub fn is_from_file(&self) -> bool {
        matches!(
            self.source,
            Source::File | Source::Symbol | Source::Demangled
        )
    }

    /// Whether a change in it is for better or worse.
    pub fn can_worsen(&self) -> bool {
        self.unit().is_some_and(|unit| unit != Unit::Lanes)
    }

    /// Whether it decides a kernel's [`Verdict`](super::Verdict).
    pub fn decides_verdict(&self) -> bool {
        self.verdict.is_some()
    }

    /// How much worse `after` is than `before`; negative if it is better.
    pub(super) fn worsening(&self, before: u32, after: u32) -> i64 {
        let growth = i64::from(after) - i64::from(before);
        match self.unit() {
            Some(Unit::Waves) => -growth,
            _ => growth,
        }
    }

    /// The figure, where the column holds numbers and this one is known.
    pub fn number(&self, summary: &Summary) -> Option<u32> {
        match &self.source {
            Source::Figure(figure) => (figure.get)(summary),
            _ => None,
        }
    }

    /// What a build does that has a [comparable](Self::comparable) figure: `gives vgpr_spills`.
    pub(super) fn giving(&self) -> String {
        match self.stage {
            Stage::Complete => {
                alloc::format!("gives {}, or the metadata and code behind them,", self.id)
            }
            _ => alloc::format!("gives {}", self.id),
        }
    }

    /// The figures before and after, if both are known and can be held against each other.
    ///
    /// The same bytes get more findings where there is metadata or code to hold them against.
    pub(super) fn comparable(&self, [before, after]: [&Summary; 2]) -> Option<(u32, u32)> {
        let is_fair = self.stage < Stage::Complete || before.was_checked_like(after);
        (self.number(before).zip(self.number(after))).filter(|(old, new)| is_fair || old == new)
    }

    /// Whether it counts errors, which differ in kind as well as in number.
    pub(crate) fn counts_errors(&self) -> bool {
        self.id == "errors"
    }

    /// The cell of a row.
    pub fn value<'a>(&self, row: &'a Row) -> Value<'a> {
        let summary = &row.summary;
        let value = match &self.source {
            Source::File => Some(Value::Text(Cow::Borrowed(&row.file))),
            Source::Symbol => Some(Value::Text(row.name.symbol().into())),
            Source::Demangled => Some(Value::Text(row.name.demangled().into())),
            Source::Target => Some(Value::Text(row.target.to_string().into())),
            Source::Limiter => {
                (summary.limits).map(|limits| Value::List(limits.iter().map(Limit::id).collect()))
            }
            Source::Advice => summary.advice().map(|advice| Value::Text(advice.into())),
            Source::Figure(figure) => (figure.get)(summary).map(Value::Number),
        };
        value.unwrap_or(match summary.stage < self.stage {
            true => Value::Pending,
            false => Value::Unknown,
        })
    }

    /// One of its numbers for people: `1,024`, `24.5 KiB`.
    pub fn format(&self, number: u32) -> String {
        match self.unit() {
            Some(Unit::Bytes) => size(number),
            _ => grouped(number as usize),
        }
    }

    /// The cell of a row for people: printable, `…` while it is pending and `–` where it is unknown.
    pub fn text(&self, row: &Row) -> String {
        match (&self.source, self.value(row)) {
            (Source::Demangled, _) => row.name.shown().into(),
            (_, Value::Pending) => "…".into(),
            (_, Value::Unknown) => "–".into(),
            (_, Value::Number(number)) if self.is_upper_bound(&row.summary) => {
                alloc::format!("≤ {number}")
            }
            (_, Value::Number(number)) => self.format(number),
            (_, Value::Text(text)) => printable(&text).into(),
            (_, Value::List(ids)) => ids.join(", "),
        }
    }

    /// Whether the true figure may be lower, as the kernel takes LDS at launch.
    pub fn is_upper_bound(&self, summary: &Summary) -> bool {
        self.unit() == Some(Unit::Waves) && summary.resources.occupancy_is_upper_bound
    }
}
