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
pub(super) fn judge(
    reads: &[EarlyRead],
    graph: &mut Graph,
    has_lost_paths: bool,
    budget: &mut Budget,
) -> Vec<Read> {
    let is_settled = graph.spread_writes(budget).is_some();
    let mut judged = Vec::new();
    let mut listed = [RegisterSet::NONE; Need::Register as usize + 1];
    for read in reads {
        let written = (is_settled && (read.run == 0 || !has_lost_paths))
            .then(|| read.written_on_any_path(graph, budget))
            .flatten()
            .unwrap_or(u32::MAX);
        for (bit, register) in read.operand.each().enumerate() {
            if read.untouched >> bit & 1 == 0 {
                continue;
            }
            let need = if read.is_address && written >> bit & 1 == 0 {
                Need::Register
            } else if written == 0 {
                Need::PartOfOperand
            } else {
                Need::Perhaps
            };
            if listed[need as usize..]
                .iter()
                .all(|set| set.get(read.span) >> bit & 1 == 0)
            {
                listed[need as usize].insert(read.span, 1 << bit);
                judged.push(Read {
                    register,
                    operand: read.operand,
                    need,
                    line: read.line,
                });
            }
        }
    }
    judged
}
