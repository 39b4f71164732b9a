//! What the user asks of the kernel list.

use kdscope_core::analysis::Severity;
use kdscope_core::library::{self, Findings, Summary};
use kdscope_core::target::Target;

/// One of the core's columns, as the list beside a descriptor shows it.
#[derive(Debug, PartialEq)]
pub struct ListColumn {
    /// Its id in [`library::COLUMNS`].
    id: &'static str,
    /// Short enough for a narrow list.
    pub heading: &'static str,
    pub about: &'static str,
    more_is_better: bool,
}

#[rustfmt::skip]
pub static COLUMNS: &[ListColumn] = &[
    ListColumn { id: "vgprs", heading: "VGPR", about: "VGPRs", more_is_better: false },
    ListColumn { id: "sgprs", heading: "SGPR", about: "SGPRs", more_is_better: false },
    ListColumn { id: "lds_bytes", heading: "LDS", about: "LDS bytes", more_is_better: false },
    ListColumn { id: "scratch_bytes", heading: "Scratch", about: "scratch bytes", more_is_better: false },
    ListColumn { id: "occupancy", heading: "Occ.", about: "occupancy, in waves per SIMD", more_is_better: true },
];

impl ListColumn {
    pub fn figure(&self) -> &'static library::Column {
        let column = library::COLUMNS.iter().find(|column| column.id == self.id);
        column.expect("the core has each of the list's columns")
    }

    pub fn doubt(&self, summary: &Summary) -> Option<Doubt> {
        let resources = &summary.resources;
        match self.id {
            "vgprs" | "occupancy" if resources.wave_size_assumed => Some(Doubt::WaveSizeAssumed),
            "occupancy" if resources.occupancy_is_upper_bound => Some(Doubt::UpperBound),
            _ => None,
        }
    }
}

/// Why a figure may not be the true one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    UpperBound,
    WaveSizeAssumed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sort {
    /// As in the files.
    #[default]
    Place,
    Name,
    Column(&'static ListColumn),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FindingFilter {
    #[default]
    All,
    ErrorsAndWarnings,
    Rule(&'static str),
}

impl FindingFilter {
    pub(super) fn admits(self, findings: Option<Findings>) -> bool {
        match self {
            Self::All => true,
            Self::ErrorsAndWarnings => findings.is_some_and(|it| it.worst() > Some(Severity::Note)),
            Self::Rule(id) => findings.is_some_and(|it| it.has(id)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Words that must all be in the name, demangled or not.
    pub text: String,
    pub target: Option<Target>,
    pub findings: FindingFilter,
    pub sort: Sort,
    /// The first click on a column puts the worst case on top; this is the second.
    pub is_reversed: bool,
}

impl Query {
    pub fn ascends(&self) -> bool {
        let at_first = match self.sort {
            Sort::Place | Sort::Name => true,
            Sort::Column(column) => column.more_is_better,
        };
        at_first != self.is_reversed
    }

    /// The query after a click on a heading.
    pub fn sorted_by(&self, sort: Sort) -> Self {
        Self {
            sort,
            is_reversed: self.sort == sort && !self.is_reversed,
            ..self.clone()
        }
    }
}
