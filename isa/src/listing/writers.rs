//! The instructions that may have written what is live at one line.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Listing;
use super::joined::{Joined, Node};
use super::liveness::Halves;
use crate::dataflow::{Analysis, Direction, LimitReached, Meeting};
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::BlockId;
use crate::{Access, Registers};

/// A live register, and where its value may come from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveValue {
    /// One register.
    pub register: Registers,
    /// The lines that may have written it, or part of it. A call of an unknown function counts as a write.
    pub writers: Vec<usize>,
    /// Whether it may still be as the wave started.
    pub is_from_start: bool,
}

/// Carries the registers whose writers are sought backwards, until a write ends the search for each.
struct Search<'a> {
    joined: &'a Joined<'a>,
    line: usize,
    live: Halves,
    writers: BTreeMap<Place, BTreeSet<usize>>,
    at_start: PlaceSet,
}

impl Analysis for Search<'_> {
    type State = Halves;
    const DIRECTION: Direction = Direction::Backward;

    fn start(&mut self) -> Halves {
        Halves::default()
    }

    fn transfer(&mut self, node: BlockId, sought: &mut Halves) {
        match self.joined.nodes[node] {
            Node::Root => self.at_start = sought.registers(),
            Node::Block(routine, block) => {
                for (line, step) in routine.steps_of(block).rev() {
                    for operand in step
                        .instruction
                        .operands()
                        .iter()
                        .filter(|it| it.is_written())
                    {
                        for place in operand.places() {
                            if sought.contains(place, operand.half) {
                                self.writers.entry(place).or_default().insert(line);
                                sought.set(place, operand.half, operand.access == Access::Merge);
                            }
                        }
                    }
                    if line == self.line {
                        sought.absorb(&self.live);
                    }
                }
            }
            Node::Leave(callee) => sought.keep(&callee.effect.changed),
            Node::Past(callee) => sought.drop(&callee.effect.changed),
            Node::PastUnknownFunction { line } => {
                let changed = &self.joined.listing.of_unknown_function.changed;
                for place in sought.registers().intersection(changed).iter() {
                    self.writers.entry(place).or_default().insert(line);
                }
                sought.drop(changed);
            }
            Node::Enter(_) | Node::Returns => {}
        }
    }

    fn join(&mut self, into: &mut Halves, other: &Halves, _: Meeting) -> bool {
        into.absorb(other)
    }
}

impl Listing {
    /// Each register that is live before a line, with the instructions that may have written its value.
    pub fn live_values(&self, line: usize) -> Result<Vec<LiveValue>, LimitReached> {
        let (joined, mut live) = (&Joined::of(self), Halves::default());
        joined.visit_live(|own, halves, _| _ = (own == line).then(|| live.absorb(halves)))?;
        let mut search = Search {
            joined,
            line,
            live,
            writers: BTreeMap::new(),
            at_start: PlaceSet::NONE,
        };
        joined.solve(&mut search)?;
        let at_start = search.at_start.intersection(&self.starting_registers());
        let values = search.live.registers().iter().filter_map(|place| {
            let writers = search
                .writers
                .remove(&place)
                .into_iter()
                .flatten()
                .collect();
            Some(LiveValue {
                register: place.registers(1)?,
                writers,
                is_from_start: at_start.contains(place),
            })
        });
        Ok(values.collect())
    }
}
