//! The blocks of a kernel and of all the functions that it calls, as one graph.

use alloc::vec;
use alloc::vec::Vec;

use super::{Listing, Routine};
use crate::dataflow::{self, Analysis, LimitReached};
use crate::program::{BlockId, Exit, Graph, Step};

/// A call has two ways on: through the function, and past it for the registers that it leaves alone.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    /// Where the wave starts.
    Root,
    Block(&'a Routine, BlockId),
    Enter(&'a Routine),
    /// Where the returns of a function meet.
    Returns,
    Leave(&'a Routine),
    Past(&'a Routine),
    PastUnknownFunction {
        line: usize,
    },
}

pub(super) struct Joined<'a> {
    pub listing: &'a Listing,
    pub nodes: Vec<Node<'a>>,
    graph: Graph,
}

impl Routine {
    /// A block's instructions, each with its line.
    pub(super) fn steps_of(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
        self.lines[self.function.blocks[block].steps.clone()]
            .iter()
            .copied()
            .zip(self.function.steps_of(block))
    }
}

impl<'a> Joined<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let (mut nodes, mut firsts) = (vec![Node::Root], Vec::new());
        for routine in &listing.routines {
            firsts.push(nodes.len());
            nodes.extend(
                (0..routine.function.blocks.len()).map(|block| Node::Block(routine, block)),
            );
            nodes.push(Node::Returns);
        }
        let returns = |index: usize| firsts[index] + listing.routines[index].function.blocks.len();
        let mut edges = Vec::from_iter(firsts[..listing.roots].iter().map(|&entry| (0, entry)));
        for (index, (routine, &first)) in listing.routines.iter().zip(&firsts).enumerate() {
            for (block, own) in routine.function.blocks.iter().enumerate() {
                let (from, onward) = (
                    first + block,
                    routine
                        .function
                        .graph
                        .successors
                        .of(block)
                        .iter()
                        .map(|to| first + to),
                );
                let mut between =
                    |from: BlockId, node: Node<'a>, onward: &mut dyn Iterator<Item = BlockId>| {
                        edges.push((from, nodes.len()));
                        edges.extend(onward.map(|to| (nodes.len(), to)));
                        nodes.push(node);
                    };
                match own.exit {
                    Exit::Call(Some(callee)) => {
                        let place = listing.places[&callee];
                        let callee = &listing.routines[place];
                        between(
                            from,
                            Node::Enter(callee),
                            &mut core::iter::once(firsts[place]),
                        );
                        between(returns(place), Node::Leave(callee), &mut onward.clone());
                        between(from, Node::Past(callee), &mut onward.clone());
                    }
                    Exit::Call(None) => {
                        let line = routine.lines[own.steps.end - 1];
                        between(
                            from,
                            Node::PastUnknownFunction { line },
                            &mut onward.clone(),
                        );
                    }
                    Exit::IndirectJump(None) => edges.push((from, returns(index))),
                    _ => edges.extend(onward.map(|to| (from, to))),
                }
            }
        }
        Self {
            listing,
            graph: Graph::new(nodes.len(), 0, &edges),
            nodes,
        }
    }

    pub fn solve(&self, analysis: &mut impl Analysis) -> Result<(), LimitReached> {
        dataflow::solve(&self.graph, self.listing.lines.len(), analysis)
    }
}
