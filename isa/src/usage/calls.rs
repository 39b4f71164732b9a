//! The routines that were read, and the sum of each with all that it leads to.
//!
//! Routines that lead to one another have one sum, which is built from those of the others that they lead to. The search for
//! such cycles is Gabow's, and takes each call once however many kernels come by.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::decode_cache::DecodeCache;
use super::graph::Budget;
use super::program::Program;
use super::total::{Successor, Total};
use super::walk::{Routine, Start, Walk};

/// Bounds the memory that the pieces of shared code take, to some hundreds of megabytes.
const MOST_ROUTINES: usize = 1 << 18;

#[derive(Clone, Copy, Debug)]
enum State {
    Unvisited,
    /// At this place among the routines whose cycle is not yet closed.
    Open(usize),
    /// With the index of its total.
    Summed(usize),
}

#[derive(Debug)]
struct Node {
    start: Start,
    routine: Routine,
    /// The nodes of its callees and then of its tails, as far as the search has come.
    successors: Vec<usize>,
    state: State,
}

#[derive(Debug)]
pub(super) struct CallGraph {
    pub budget: Budget,
    /// With less than this left, the code was read several times over, and walks stop where others have been.
    pub share_below: usize,
    owners: Vec<u32>,
    /// For each dword, whether a routine has it.
    is_read: Vec<bool>,
    cache: DecodeCache,
    indices: BTreeMap<Start, usize>,
    nodes: Vec<Node>,
    totals: Vec<Total>,
}

impl CallGraph {
    pub fn new(code: &Program) -> Self {
        let budget = Budget::for_code(code.len);
        Self {
            share_below: budget.0 / 3 * 2,
            budget,
            owners: vec![0; code.len / 4 + 1],
            is_read: vec![false; code.len / 4 + 1],
            cache: DecodeCache::for_program(code),
            indices: BTreeMap::new(),
            nodes: Vec::new(),
            totals: Vec::new(),
        }
    }

    /// What the routine at `start` uses, with all that it leads to.
    pub fn total(&mut self, code: &Program, start: Start) -> &Total {
        let root = self.node(code, start);
        // `cycles` has the place in `open` at which each unfinished cycle begins.
        let (mut path, mut open, mut cycles) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let node = path.last().copied().unwrap_or(root);
            let place = match self.nodes[node].state {
                State::Summed(total) => return &self.totals[total],
                State::Open(place) => place,
                State::Unvisited => {
                    self.nodes[node].state = State::Open(open.len());
                    cycles.push(open.len());
                    open.push(node);
                    continue;
                }
            };
            match self.next_successor(code, node) {
                Some(next) => match self.nodes[next].state {
                    State::Unvisited => path.push(next),
                    State::Open(back) => cycles.truncate(cycles.partition_point(|&it| it <= back)),
                    State::Summed(_) => {}
                },
                None => {
                    if cycles.pop_if(|first| *first == place).is_some() {
                        self.sum(open.split_off(place));
                    }
                    path.pop();
                }
            }
        }
    }

    /// The routines at `starts`, and all that they lead to.
    pub fn reachable(
        &mut self,
        code: &Program,
        starts: &[Start],
    ) -> impl Iterator<Item = &Routine> {
        let (mut open, mut found) = (Vec::new(), BTreeSet::new());
        for &start in starts {
            self.total(code, start);
            open.push(self.node(code, start));
        }
        while let Some(node) = open.pop() {
            if found.insert(node) {
                open.extend(&self.nodes[node].successors);
            }
        }
        found.into_iter().map(|node| &self.nodes[node].routine)
    }

    /// The routine's node, which is read if it is not there.
    fn node(&mut self, code: &Program, start: Start) -> usize {
        *self.indices.entry(start).or_insert_with(|| {
            let shares = self.budget.0 < self.share_below && self.nodes.len() < MOST_ROUTINES;
            let routine = Walk::routine(
                code,
                start,
                &mut self.budget,
                &mut self.owners,
                if shares { &self.is_read } else { &[] },
                &mut self.cache,
            );
            for (bytes, _) in &routine.stretches {
                self.is_read[bytes.start / 4..bytes.end / 4].fill(true);
            }
            self.nodes.push(Node {
                start,
                routine,
                successors: Vec::new(),
                state: State::Unvisited,
            });
            self.nodes.len() - 1
        })
    }

    fn next_successor(&mut self, code: &Program, node: usize) -> Option<usize> {
        let Node {
            routine,
            successors,
            ..
        } = &self.nodes[node];
        let start = match successors.len().checked_sub(routine.callees.len()) {
            None => routine.callees[successors.len()],
            Some(tail) => routine.tails.get(tail)?.start,
        };
        // Past the limit, the next walk stops at once and has the gap.
        self.budget.spend(1);
        let next = self.node(code, start);
        self.nodes[node].successors.push(next);
        Some(next)
    }

    /// Gives one total to routines that lead only to one another and to those that have theirs.
    fn sum(&mut self, mut members: Vec<usize>) {
        // What is cited must not depend on where a cycle was entered first.
        members.sort_unstable_by_key(|&node| self.nodes[node].start);
        let (mut routines, mut onward, mut is_cycle) = (Vec::new(), Vec::new(), false);
        for node in members.iter().map(|&node| &self.nodes[node]) {
            routines.push(&node.routine);
            let calls = node.routine.callees.iter().map(|_| None);
            let ways = calls.chain(node.routine.tails.iter().map(Some));
            for (&next, tail) in node.successors.iter().zip(ways) {
                match self.nodes[next].state {
                    State::Summed(total) => onward.push(Successor {
                        total: &self.totals[total],
                        tail,
                    }),
                    _ => is_cycle = true,
                }
            }
        }
        let total = Total::of(&routines, is_cycle, &onward);
        for node in members {
            self.nodes[node].state = State::Summed(self.totals.len());
        }
        self.totals.push(total);
    }
}
