//! A routine's control flow, and the budget that bounds the work on it.

use alloc::vec::Vec;
use core::ops::Range;

use super::addresses::Addresses;
use super::register_set::RegisterSet;

/// Instructions that follow one another with no branch out, under one `s_set_vgpr_msb` setting.
///
/// Unlike a basic block, a run can be entered in the middle. So none is ever split, and no instruction is decoded twice.
#[derive(Debug)]
pub(super) struct Run {
    pub bytes: Range<usize>,
    pub vgpr_msb: u8,
    /// What was read or written by its end, on the path by which it was found.
    pub touched: RegisterSet,
    /// What it writes itself, and after [`Graph::spread_writes`] what any path to its end does.
    pub written: RegisterSet,
    /// What the SGPRs hold at its end, on the path by which it was found.
    pub addresses: Addresses,
}

/// A way from the end of one run to an instruction of another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub target: usize,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub runs: Vec<Run>,
    /// Once the walk is over, in the order of `to`.
    pub edges: Vec<Edge>,
}

impl Graph {
    pub fn edges_into(&self, run: usize) -> &[Edge] {
        let start = self.edges.partition_point(|edge| edge.to < run);
        let count = self.edges[start..].partition_point(|edge| edge.to == run);
        &self.edges[start..start + count]
    }

    /// Carries the writes along the edges until nothing changes, or gives `None` if the budget ends first.
    pub fn spread_writes(&mut self, budget: &mut Budget) -> Option<()> {
        loop {
            budget.spend(self.edges.len())?;
            let mut changed = false;
            for edge in &self.edges {
                let arriving = self.runs[edge.from].written;
                changed |= self.runs[edge.to].written.absorb(&arriving);
            }
            if !changed {
                return Some(());
            }
        }
    }
}

/// The steps that a reader may still take. A step costs about as much as decoding an instruction.
#[derive(Debug)]
pub(super) struct Budget(pub usize);

impl Budget {
    /// Enough to read every instruction several times over: real kernels share little but the functions that they call.
    pub fn for_code(bytes: usize) -> Self {
        Self(bytes.saturating_mul(6).saturating_add(1 << 16))
    }

    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}
