//! The columns. One row of [`COLUMNS`] serves the page's table, the filter, `list` and `diff`.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_model::analysis::Limit;
use kdscope_model::descriptor::printable;
use kdscope_model::names;
use kdscope_model::numbers::{grouped, size};

use super::{Row, Stage, Summary};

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
    #[doc(hidden)]
    pub source: Cell,
    pub(super) verdict: Option<Wording>,
}

/// Where a column's value comes from.
#[derive(Debug)]
pub enum Cell {
    File,
    Symbol,
    Demangled,
    Target,
    Limiter,
    Advice,
    IsUpperBound,
    Figure(Figure),
}

/// A number of a [`Summary`].
#[derive(Debug)]
pub struct Figure {
    pub unit: Unit,
    pub get: fn(&Summary) -> Option<u32>,
    /// For a summary that is read back from JSON.
    pub set: fn(&mut Summary, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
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
        Cell::Figure(Figure {
            unit: Unit::$unit,
            get: |it| Some(it.findings?.$count),
            set: |it, value| it.findings.get_or_insert_default().$count = value,
        })
    };
    ($unit:ident, $($member:ident).+) => {
        Cell::Figure(Figure {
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
    source: Cell,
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

use Stage::{Complete, Descriptor, Listing, Metadata};

/// Every column, in the order in which they are shown.
#[rustfmt::skip]
pub static COLUMNS: &[Column] = &[
    column("file", "File", Descriptor, Cell::File, "the file that holds the kernel"),
    column("name", "Symbol", Descriptor, Cell::Symbol, "the symbol without .kd, not demangled").or(&["symbol"]),
    column("demangled", "Kernel", Descriptor, Cell::Demangled, "the name as its source spells it").or(&["kernel"]),
    column("target", "Target", Descriptor, Cell::Target, "the processor, with its xnack and sramecc settings"),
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
    column("limiter", "Limiter", Metadata, Cell::Limiter, "what holds occupancy down: vgprs, sgprs, lds, workgroup or scratch"),
    column("advice", "Limited by", Metadata, Cell::Advice, "what to cut for more resident waves"),
    column("errors", "Errors", Complete, figure!(Count, findings.errors), "findings that are errors")
        .judged(["Errors", "grow", "shrink"], ["new errors", "more errors", "fewer errors", "no errors left"]),
    column("warnings", "Warnings", Complete, figure!(Count, findings.warnings), "findings that are warnings"),
    column("occupancy_is_upper_bound", "Upper bound", Metadata, Cell::IsUpperBound, "whether fewer waves may fit, as when the launch gives the LDS"),
    column("instructions", "Instructions", Listing, figure!(Count, code.instructions), "instructions that the kernel can reach"),
    column("live_vgprs", "Live VGPRs", Listing, figure!(Count, code.live_vgprs), "the most VGPRs and AGPRs that are live at once"),
    column("loop_spills", "Loop spills", Listing, figure!(Count, code.loop_spills), "spill and reload instructions that lie inside loops"),
];

/// What a cell holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// It is still being read.
    Pending,
    /// It does not apply, or the input does not say.
    Unknown,
    /// A count, or bytes.
    Number(u32),
    /// Yes or no.
    Flag(bool),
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

    #[doc(hidden)]
    pub fn unit(&self) -> Option<Unit> {
        match &self.source {
            Cell::Figure(figure) => Some(figure.unit),
            _ => None,
        }
    }

    /// Whether it holds numbers.
    pub fn is_number(&self) -> bool {
        self.unit().is_some()
    }

    /// Whether it holds names, which anyone may have chosen.
    pub fn is_from_file(&self) -> bool {
        matches!(self.source, Cell::File | Cell::Symbol | Cell::Demangled)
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
            Cell::Figure(figure) => (figure.get)(summary),
            _ => None,
        }
    }

    /// Whether its figure should be zero, so that a kernel with no older self can be judged by it.
    pub(super) fn counts_faults(&self) -> bool {
        self.stage == Stage::Complete
            || self.id == "loop_spills"
            || (self.decides_verdict() && self.unit() != Some(Unit::Waves))
    }

    /// Whether its value depends on the launch.
    #[doc(hidden)]
    pub fn depends_on_launch(&self) -> bool {
        self.stage == Stage::Complete || self.depends_on_occupancy()
    }

    /// Whether its value comes from the occupancy, for which a kernel's code [may be needed](kdscope_model::analysis::occupancy_needs_code).
    pub fn depends_on_occupancy(&self) -> bool {
        self.unit() == Some(Unit::Waves)
            || matches!(
                self.source,
                Cell::Limiter | Cell::Advice | Cell::IsUpperBound
            )
    }

    /// These columns for a program to read, which must be told where an occupancy is only an upper bound.
    pub fn for_export(columns: &[&'static Self]) -> Vec<&'static Self> {
        let has_occupancy = columns.iter().any(|it| it.unit() == Some(Unit::Waves));
        let bound = COLUMNS
            .iter()
            .filter(|it| matches!(it.source, Cell::IsUpperBound));
        let lacking = bound.filter(|it| has_occupancy && !columns.contains(it));
        columns.iter().copied().chain(lacking).collect()
    }

    /// Whether it counts errors, which differ in kind as well as in number.
    #[doc(hidden)]
    pub fn counts_errors(&self) -> bool {
        self.id == "errors"
    }

    /// The cell of a row.
    pub fn value<'a>(&self, row: &'a Row) -> Value<'a> {
        let summary = &row.summary;
        let value = match &self.source {
            Cell::File => Some(Value::Text(Cow::Borrowed(&row.file))),
            Cell::Symbol => Some(Value::Text(row.name.symbol().into())),
            Cell::Demangled => Some(Value::Text(row.name.demangled().into())),
            Cell::Target => Some(Value::Text(row.target.to_string().into())),
            Cell::Limiter => {
                (summary.limits).map(|limits| Value::List(limits.iter().map(Limit::id).collect()))
            }
            Cell::Advice => summary.advice().map(|advice| Value::Text(advice.into())),
            Cell::IsUpperBound => (summary.resources.occupancy)
                .map(|_| Value::Flag(summary.resources.occupancy_is_upper_bound)),
            Cell::Figure(figure) => (figure.get)(summary).map(Value::Number),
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
            (Cell::Demangled, _) => row.name.shown().into(),
            (_, Value::Pending) => "…".into(),
            (_, Value::Unknown) => "–".into(),
            (_, Value::Number(number)) if self.is_upper_bound(&row.summary) => {
                alloc::format!("≤ {number}")
            }
            (_, Value::Number(number)) => self.format(number),
            (_, Value::Flag(flag)) => if flag { "yes" } else { "no" }.into(),
            (_, Value::Text(text)) => printable(&text).into(),
            (_, Value::List(ids)) => ids.join(", "),
        }
    }

    /// Whether the true figure may be lower, as when the launch gives the LDS.
    pub fn is_upper_bound(&self, summary: &Summary) -> bool {
        self.unit() == Some(Unit::Waves) && summary.resources.occupancy_is_upper_bound
    }
}
