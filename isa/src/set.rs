//! Instruction sets and wave sizes.

use core::fmt;

use crate::table::{SETS, VERSIONS};

pub(crate) const PRELOAD_PROLOGUE: usize = 256;

/// Processors that the table does not list, and one whose instructions include theirs.
const READ_AS: &[(&str, &str)] = &[
    ("gfx940", "gfx942"),
    ("gfx941", "gfx942"),
    ("gfx1250-strict", "gfx1250"),
    ("gfx9-generic", "gfx900"),
    ("gfx9-4-generic", "gfx942"),
    ("gfx10-1-generic", "gfx1010"),
    ("gfx10-3-generic", "gfx1030"),
    ("gfx11-generic", "gfx1100"),
    ("gfx11-7-generic", "gfx1170"),
    ("gfx12-generic", "gfx1200"),
    ("gfx12-5-generic", "gfx1250"),
    ("gfx13-generic", "gfx1310"),
];

/// The instructions that one or more processors have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct InstructionSet(pub(crate) u8);

impl InstructionSet {
    /// The instruction set of a processor such as `gfx90a` or `gfx11-generic`, or `None` if its code cannot be read.
    pub fn of(processor: &str) -> Option<Self> {
        let listed = READ_AS
            .iter()
            .find(|(name, _)| *name == processor)
            .map_or(processor, |(_, listed)| listed);
        Self::all().find(|set| set.processors().contains(&listed))
    }

    /// Every instruction set, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SETS.len() as u8).map(Self)
    }

    /// The processors that have exactly these instructions, without the generic and withdrawn ones.
    pub fn processors(self) -> &'static [&'static str] {
        SETS[usize::from(self.0)]
    }

    /// The wave size that code is read with.
    pub(crate) fn wave(self, asked: Wave) -> Wave {
        match self.version() {
            (..=9, _) => Wave::Wave64,
            (12, 5) => Wave::Wave32,
            _ => asked,
        }
    }

    /// How far behind its entry a kernel starts if its arguments were preloaded.
    ///
    /// Only gfx9 has firmware that may not preload, and so a prologue to skip.
    pub fn preload_entry(self) -> Option<usize> {
        (self.version().0 == 9).then_some(PRELOAD_PROLOGUE)
    }

    /// Whether the hardware sets up flat scratch by itself.
    pub(crate) fn has_architected_flat_scratch(self) -> bool {
        self.version().0 >= 11 || matches!(self.version(), (9, 4 | 5))
    }

    /// Whether v0 starts with all three work-item ids, in ten bits each.
    pub(crate) fn packs_work_item_ids(self) -> bool {
        self.version().0 >= 11 || matches!(self.processors()[0], "gfx90a" | "gfx942" | "gfx950")
    }

    /// The major and minor version: `(12, 5)` for gfx1250.
    pub(crate) fn version(self) -> (u8, u8) {
        VERSIONS[usize::from(self.0)]
    }
}

impl fmt::Debug for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.processors()[0])
    }
}

/// The number of lanes, which decides whether a lane mask takes one SGPR or two.
///
/// A processor that has one wave size is read with that, whichever is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Wave {
    /// 32 lanes.
    Wave32,
    /// 64 lanes.
    #[default]
    Wave64,
}
