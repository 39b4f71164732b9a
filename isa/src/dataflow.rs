//! The solver that every analysis runs on.
//!
//! It visits each block that is in no loop once, and passes over an outermost loop until nothing changes. An analysis notes
//! its results as it goes, so the last visit of a block has the last word.

use alloc::vec;
use alloc::vec::Vec;

use crate::program::{BlockId, Graph};

/// A loop that has not settled after so many passes ends the analysis.
const MOST_PASSES: usize = 32;
/// The bytes of the states that may wait for their blocks at one time.
const MOST_HELD_BYTES: usize = 64 << 20;
/// For each instruction, the bytes of states that may be copied or joined.
const MOVED_BYTES_PER_STEP: usize = 32 << 10;

/// The place in the order of a block that no path leads to.
const UNREACHED: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// What a state is joined for.
#[derive(Clone, Copy)]
pub(crate) enum Meeting<'a> {
    /// Paths meet on the way.
    Paths,
    /// A path comes round a loop, in so many earlier passes over these blocks. The state must stop growing.
    Loop(usize, &'a [BlockId]),
}

pub(crate) trait Analysis {
    type State: Clone;
    const DIRECTION: Direction;

    /// The state at the entry, or backwards at a block that nothing has reached.
    fn start(&mut self) -> Self::State;

    /// Carries the state through a block.
    fn transfer(&mut self, block: BlockId, state: &mut Self::State);

    /// Carries it along an edge, in the direction of the analysis. Only a block's edge to itself may be refused.
    fn follow(&mut self, _from: BlockId, _to: BlockId, _state: &mut Self::State) -> bool {
        true
    }

    /// Makes `into` hold for the paths of `other` too, and tells whether it changed.
    fn join(&mut self, into: &mut Self::State, other: &Self::State, meeting: Meeting) -> bool;

    /// The most memory that a state takes.
    fn state_bytes(&self) -> usize {
        size_of::<Self::State>()
    }
}

/// An analysis reached its limit on passes over a loop, or on the work or the memory for each instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LimitReached;

struct Solver<'a, A: Analysis> {
    analysis: &'a mut A,
    /// What has arrived at each block.
    states: Vec<Option<A::State>>,
    /// How many more states may be held, and how many more edges followed.
    room: usize,
    edges_left: usize,
}

/// Runs an analysis over a graph that has `steps` instructions.
pub(crate) fn solve<A: Analysis>(
    graph: &Graph,
    steps: usize,
    analysis: &mut A,
) -> Result<(), LimitReached> {
    let is_forward = A::DIRECTION == Direction::Forward;
    let (onward, count) = (
        if is_forward {
            &graph.successors
        } else {
            &graph.predecessors
        },
        graph.successors.count(),
    );
    let (mut order, mut components) = (graph.order.clone(), graph.components.clone());
    if !is_forward {
        order.reverse();
        components.reverse();
        components
            .iter_mut()
            .for_each(|it| *it = order.len() - it.end..order.len() - it.start);
    }
    let mut places = vec![UNREACHED; count];
    order
        .iter()
        .enumerate()
        .for_each(|(place, &block)| places[block] = place);
    // In a loop, each pass makes most states anew. Those stay that an edge from outside, or round the loop, adds to.
    let mut stays = vec![false; count];
    for component in &components {
        for &from in &order[component.clone()] {
            for &to in onward.of(from) {
                stays[to] |= graph.loops.of_block[to].is_some()
                    && !(places[from] + 1..component.end).contains(&places[to]);
            }
        }
    }

    let bytes = analysis.state_bytes().max(1);
    let edges_left = (steps + count + 64).saturating_mul(MOVED_BYTES_PER_STEP) / bytes;
    let mut solver = Solver {
        analysis,
        states: vec![None; count],
        room: MOST_HELD_BYTES / bytes,
        edges_left,
    };
    if is_forward {
        let start = solver.analysis.start();
        solver.arrive(graph.entry, start, Meeting::Paths)?;
    }
    for component in components {
        let blocks = &order[component];
        for pass in 0.. {
            let mut has_changed = false;
            for &from in blocks {
                let mut state = solver.take(from, stays[from]);
                solver.analysis.transfer(from, &mut state);
                let targets = onward.of(from);
                for (&to, mut state) in targets
                    .iter()
                    .zip(core::iter::repeat_n(state, targets.len()))
                {
                    if places[to] == UNREACHED || !solver.analysis.follow(from, to, &mut state) {
                        continue;
                    }
                    let is_round = places[to] <= places[from];
                    let meeting = if is_round {
                        Meeting::Loop(pass, blocks)
                    } else {
                        Meeting::Paths
                    };
                    has_changed |= solver.arrive(to, state, meeting)? && is_round;
                }
            }
            if !has_changed {
                break;
            } else if pass + 1 == MOST_PASSES {
                return Err(LimitReached);
            }
        }
        blocks
            .iter()
            .filter(|&&block| stays[block])
            .for_each(|&block| solver.release(block));
    }
    Ok(())
}

impl<A: Analysis> Solver<'_, A> {
    fn take(&mut self, block: BlockId, stays: bool) -> A::State {
        let state = if stays {
            self.states[block].clone()
        } else {
            self.states[block].take().inspect(|_| self.room += 1)
        };
        state.unwrap_or_else(|| self.analysis.start())
    }

    fn release(&mut self, block: BlockId) {
        self.room += usize::from(self.states[block].take().is_some());
    }

    /// Tells whether the block's state changed.
    fn arrive(
        &mut self,
        block: BlockId,
        state: A::State,
        meeting: Meeting,
    ) -> Result<bool, LimitReached> {
        self.edges_left = self.edges_left.checked_sub(1).ok_or(LimitReached)?;
        if let Some(held) = &mut self.states[block] {
            return Ok(self.analysis.join(held, &state, meeting));
        }
        self.room = self.room.checked_sub(1).ok_or(LimitReached)?;
        self.states[block] = Some(state);
        Ok(true)
    }
}
