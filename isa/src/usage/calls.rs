//! The functions that were read, and the sum of each with all that it leads to.
//!
//! Functions that lead to one another have one sum, which is built from those of the others that they lead to. The search for
//! such cycles is Gabow's, and takes each call once however many kernels come by.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::GapKind;
use super::collector::Collector;
use super::exits::{self, FunctionReader};
use super::needs::Needs;
use super::tally::Tally;
use super::total::Total;
use crate::program::{Block, Budget, Exit, Function, Program, Start, Walker};
use crate::values::{self, Effect, Pool};

/// Bounds the memory that the pieces of shared code take, to some hundreds of megabytes.
const MOST_FUNCTIONS: usize = 1 << 18;

#[derive(Clone, Copy, Debug)]
enum State {
    Unvisited,
    /// At this place among the functions whose cycle is not yet closed.
    Open(usize),
    /// With the index of its total.
    Summed(usize),
}

#[derive(Debug)]
struct Node {
    /// Until it is summed.
    function: Option<Box<Function>>,
    /// The functions that it leads to, and the search has yet to go to.
    unvisited: Vec<Start>,
    state: State,
}

#[derive(Debug)]
pub(crate) struct CallGraph {
    pub budget: Budget,
    /// With less than this left, the code was read several times over, and walks stop where others have been.
    pub share_below: usize,
    pub reader: FunctionReader,
    indices: BTreeMap<Start, usize>,
    nodes: Vec<Node>,
    totals: Vec<Total>,
    of_unknown_function: Effect,
}

impl CallGraph {
    pub fn new(code: &Program) -> Self {
        let budget = Budget::for_code(code.len);
        Self {
            share_below: budget.0 / 3 * 2,
            budget,
            reader: FunctionReader {
                walker: Walker::new(code),
                pool: Pool::new(),
            },
            indices: BTreeMap::new(),
            nodes: Vec::new(),
            totals: Vec::new(),
            of_unknown_function: Effect::of_unknown_function(),
        }
    }

    /// What the function at `start` uses, with all that it leads to.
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

    /// The function's node, which is read if it is not there.
    fn node(&mut self, code: &Program, start: Start) -> usize {
        *self.indices.entry(start).or_insert_with(|| {
            let shares = self.budget.0 < self.share_below && self.nodes.len() < MOST_FUNCTIONS;
            let function = self.reader.read(code, start, shares, &mut self.budget);
            self.reader.walker.mark_as_read(&function);
            let mut unvisited = Vec::from_iter(function.successors());
            unvisited.dedup();
            unvisited.reverse();
            self.nodes.push(Node {
                function: Some(Box::new(function)),
                unvisited,
                state: State::Unvisited,
            });
            self.nodes.len() - 1
        })
    }

    fn next_successor(&mut self, code: &Program, node: usize) -> Option<usize> {
        let start = self.nodes[node].unvisited.pop()?;
        // Past the limit, the next walk stops at once and has the gap.
        self.budget.spend(1);
        Some(self.node(code, start))
    }

    /// Gives one total to functions that lead only to one another and to those that have theirs.
    fn sum(&mut self, members: Vec<usize>) {
        let mut functions = Vec::from_iter(
            members
                .iter()
                .filter_map(|&node| self.nodes[node].function.take()),
        );
        // What is cited must not depend on where a cycle was entered first.
        functions.sort_unstable_by_key(|function| function.start);
        let (indices, nodes, totals) = (&self.indices, &self.nodes, &self.totals);
        let summed = |start: Start| match nodes[indices[&start]].state {
            State::Summed(total) => Some(&totals[total]),
            _ => None,
        };
        let successors = || functions.iter().flat_map(|function| function.successors());
        let is_cycle = successors().any(|start| summed(start).is_none());

        let needs_of = |start| summed(start).map(|it| &it.needs);

        let mut total = Total::default();
        let mut tallies = Vec::from_iter(functions.iter().map(|function| Tally::of(function)));
        // The functions of a cycle are first taken to change nothing, and are read again until that holds.
        loop {
            let assumed = total.effect.clone();
            let effect_of = |start: Option<Start>| match start {
                Some(start) => summed(start).map_or(&assumed, |it| &it.effect),
                None => &self.of_unknown_function,
            };
            total.needs = Needs::default();
            for (function, tally) in functions.iter().zip(&mut tallies) {
                let (pool, mut collector) =
                    (&mut self.reader.pool, Collector::new(function, &needs_of));
                let outcome = values::analyse(function, pool, &effect_of, &mut collector);
                match outcome {
                    Ok(_) if is_cycle => total.needs.absorb(&collector.finish(pool)),
                    Ok(_) => total.needs = collector.finish(pool),
                    Err(_) => {}
                }
                exits::prove(function, outcome, &effect_of, &mut total.effect, tally);
            }
            let steps = functions.iter().map(|it| it.steps.len()).sum();
            if !is_cycle || total.effect == assumed {
                break;
            } else if self.budget.spend(steps).is_none() {
                break tallies[0].gap(GapKind::Limit, functions[0].start.site);
            }
        }
        if is_cycle {
            let call = functions.iter().find_map(|function| {
                let leads_back =
                    |it: &Block| matches!(it.exit, Exit::Call(Some(to)) if summed(to).is_none());
                Some(function.last_site(function.blocks.iter().position(leads_back)?))
            });
            total.needs.close_cycle(functions.len(), call);
        }

        for (function, tally) in functions.iter().zip(&tallies) {
            total.tally.absorb(tally);
            total.add_code(function);
            for block in &function.blocks {
                if let Exit::Tail(tail) = block.exit
                    && let Some(bytes) = summed(tail).and_then(|it| it.extent.as_ref())
                {
                    total.cover(bytes);
                }
            }
        }
        for next in successors().filter_map(summed) {
            total.tally.absorb(&next.tally);
            total.named.absorb(&next.named);
        }

        for node in members {
            self.nodes[node].state = State::Summed(self.totals.len());
        }
        self.totals.push(total);
    }
}
