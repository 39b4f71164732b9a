//! How far a build is read, in how many passes, and how much of it is kept.

use kdscope_library::{Column, Filter, Stage};
use kdscope_model::layout::Layout;
use kdscope_model::listing::CodeDetail;

/// How much a pass reads of each kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Depth {
    /// Its name, target and bytes: a few percent of a library.
    Descriptors,
    /// Its metadata too.
    Metadata,
    /// Its code too, where the occupancy depends on that.
    Occupancy,
    /// All of its code, and the checks run.
    Checks,
    /// Its instructions are listed too, for the columns `instructions`, `live_vgprs` and `loop_spills`.
    Listings,
}

impl Depth {
    /// The least that fills these columns and decides this filter.
    pub fn for_table(columns: &[&Column], filter: &Filter) -> Self {
        let needs_occupancy =
            filter.depends_on_occupancy() || columns.iter().any(|it| it.depends_on_occupancy());
        match columns
            .iter()
            .map(|it| it.stage)
            .fold(filter.stage(), Stage::max)
        {
            Stage::Descriptor => Self::Descriptors,
            Stage::Metadata if needs_occupancy => Self::Occupancy,
            Stage::Metadata => Self::Metadata,
            Stage::Complete => Self::Checks,
            Stage::Listing => Self::Listings,
        }
    }

    /// How much it works out about the code that it reads.
    #[doc(hidden)]
    pub fn code_detail(self) -> CodeDetail {
        match self {
            Self::Listings => CodeDetail::Figures,
            _ => CodeDetail::Usage,
        }
    }
}

/// What a build keeps of each kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Keep {
    /// Nothing, for a front end that prints each [`Work`](super::Work) as it comes.
    Nothing,
    /// Enough for a table and a comparison.
    Rows,
    /// Its descriptor with every fact.
    Everything,
}

/// How a build is read. By default, one pass reads all that the checks need, and keeps the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Plan {
    /// The depth of the last pass.
    pub depth: Depth,
    /// Whether a quick pass for the names comes first.
    pub lists_first: bool,
    /// Whether the metadata has a pass of its own before the code, which takes far longer.
    pub defers_code: bool,
    /// Whether the machine code is left unread at any depth.
    pub skips_code: bool,
    /// Whether each kernel's arguments are read. No figure needs them, and they are most of the metadata.
    pub reads_arguments: bool,
    /// Whether the code is kept for listings: with the names of its functions, and its DWARF.
    pub lists_code: bool,
    /// Whether the output of `list --json` with figures is taken as recorded, rather than read as a text.
    pub takes_baselines: bool,
    /// What stays in the build.
    pub keep: Keep,
    /// The layout of a file that has no magic.
    pub raw_layout: Option<Layout>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            depth: Depth::Checks,
            lists_first: false,
            defers_code: false,
            skips_code: false,
            reads_arguments: false,
            lists_code: false,
            takes_baselines: true,
            keep: Keep::Rows,
            raw_layout: None,
        }
    }
}

impl Plan {
    /// Three passes, for a screen that shows rows as soon as there are any.
    pub fn progressive() -> Self {
        Self {
            lists_first: true,
            defers_code: true,
            ..Self::default()
        }
    }

    /// The pass that follows one of this depth, or else the first.
    pub(super) fn after(&self, done: Option<Depth>) -> Option<Depth> {
        let passes = [
            self.lists_first.then_some(Depth::Descriptors),
            self.defers_code.then_some(Depth::Metadata),
            Some(self.depth),
        ];
        let mut passes = passes.into_iter().flatten();
        passes.find(|&pass| Some(pass) > done && pass <= self.depth)
    }

    pub(super) fn reads_code_at(&self, depth: Depth) -> bool {
        depth >= Depth::Occupancy && !self.skips_code
    }
}
