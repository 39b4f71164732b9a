//! Which reads come before any write, and how sure that is.

use alloc::vec::Vec;

use super::graph::{Budget, Graph};
use super::register_set::{RegisterSet, Span};
use super::{Line, Need};
use crate::Registers;

/// A read of an operand with registers that nothing touched on the path by which it was found.
pub(super) struct EarlyRead {
    pub line: Line,
    pub run: usize,
    pub operand: Registers,
    pub span: Span,
    pub is_address: bool,
    /// A bit for each of those registers.
    pub untouched: u32,
    /// A bit for each register of the operand that its own run wrote before it.
    pub written: u32,
}

/// An [`Input`](super::Input) without its text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Read {
    pub register: Registers,
    pub operand: Registers,
    pub need: Need,
    pub line: Line,
    /// The operand's place in a set, and the register's bit in that.
    pub span: Span,
    pub bit: u32,
    pub is_address: bool,
}

impl Read {
    pub fn is_in(&self, set: &RegisterSet) -> bool {
        set.get(self.span) & self.bit != 0
    }

    /// Lowers the need, given a bit for each register of the operand that a path may write first.
    pub fn after_writes(self, written: u32) -> Self {
        let need = if self.is_address && written & self.bit == 0 {
            Need::Register
        } else if written == 0 {
            Need::PartOfOperand
        } else {
            Need::Perhaps
        };
        Self {
            need: need.min(self.need),
            ..self
        }
    }
}

/// For each need, the registers that have a read with it.
pub(super) struct ReadsByNeed([RegisterSet; Need::Register as usize + 1]);

impl ReadsByNeed {
    pub const NONE: Self = Self([RegisterSet::NONE; _]);

    /// Adds a read, unless its register has one that shows as much.
    pub fn insert(&mut self, read: &Read) -> bool {
        let sets = &mut self.0[read.need as usize..];
        let is_new = !sets.iter().any(|set| read.is_in(set));
        if is_new {
            sets[0].insert(read.span, read.bit);
        }
        is_new
    }
}

impl EarlyRead {
    /// A bit for each register of the operand that some path writes before it.
    fn written_on_any_path(&self, graph: &Graph, budget: &mut Budget) -> Option<u32> {
        let edges = graph.edges_into(self.run);
        budget.spend(edges.len())?;
        let before = edges.iter().filter(|edge| edge.target <= self.line.offset);
        Some(before.fold(self.written, |written, edge| {
            written | graph.runs[edge.from].written.get(self.span)
        }))
    }
}

/// The first read of each register, and later ones that show more. Where paths were lost, only the first run is sure.
///
/// `is_settled` says that [`Graph::spread_writes`] came to its end.
pub(super) fn judge(
    reads: &[EarlyRead],
    graph: &Graph,
    is_settled: bool,
    has_lost_paths: bool,
    budget: &mut Budget,
) -> Vec<Read> {
    let mut judged = Vec::new();
    let mut listed = ReadsByNeed::NONE;
    for early in reads {
        let written = (is_settled && (early.run == 0 || !has_lost_paths))
            .then(|| early.written_on_any_path(graph, budget))
            .flatten()
            .unwrap_or(u32::MAX);
        for (index, register) in early.operand.each().enumerate() {
            let read = Read {
                register,
                operand: early.operand,
                need: Need::Register,
                line: early.line,
                span: early.span,
                bit: 1 << index,
                is_address: early.is_address,
            }
            .after_writes(written);
            if early.untouched & read.bit != 0 && listed.insert(&read) {
                judged.push(read);
            }
        }
    }
    judged
}
