//! Which registers hold a value that may still be read.
//!
//! As in the compiler, a write under a partial EXEC counts as a whole write. Compilers also read registers that nothing has
//! written, so a register is live only where some path has given it a value.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::Listing;
use super::joined::{Joined, Node};
use crate::dataflow::{Analysis, Direction, LimitReached, Meeting};
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::BlockId;
use crate::{Access, Half, Operand, Registers};

/// No descriptor fills more SGPRs.
const STARTING_SGPRS: u16 = 40;

/// How many registers are live before an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveCounts {
    /// A VGPR counts if either half is live.
    pub vgprs: u16,
    /// The AGPRs.
    pub agprs: u16,
    /// Without VCC and the other named registers.
    pub sgprs: u16,
}

impl LiveCounts {
    /// The VGPRs and the AGPRs.
    pub fn vector(self) -> u16 {
        self.vgprs + self.agprs
    }

    #[inline]
    fn of(&mut self, place: Place) -> Option<&mut u16> {
        match place {
            _ if place >= Place::AGPRS => Some(&mut self.agprs),
            _ if place >= Place::VGPRS => Some(&mut self.vgprs),
            _ => (place < Place::VCC).then_some(&mut self.sgprs),
        }
    }
}

/// A set of the 16-bit halves of registers.
#[derive(Clone, Default)]
pub(super) struct Halves {
    low: PlaceSet,
    high: PlaceSet,
}

impl Halves {
    pub fn registers(&self) -> PlaceSet {
        self.low.union(&self.high)
    }

    #[inline]
    pub fn contains(&self, place: Place, half: Half) -> bool {
        half != Half::High && self.low.contains(place)
            || half != Half::Low && self.high.contains(place)
    }

    #[inline]
    pub fn set(&mut self, place: Place, half: Half, is_in: bool) {
        for (set, other) in [(&mut self.low, Half::High), (&mut self.high, Half::Low)] {
            match is_in {
                _ if half == other => {}
                true => set.insert(place),
                false => set.remove(place),
            }
        }
    }

    pub fn keep(&mut self, places: &PlaceSet) {
        (self.low, self.high) = (
            self.low.intersection(places),
            self.high.intersection(places),
        );
    }

    pub fn drop(&mut self, places: &PlaceSet) {
        (self.low, self.high) = (self.low.without(places), self.high.without(places));
    }

    pub fn absorb(&mut self, other: &Self) -> bool {
        self.low.absorb(&other.low) | self.high.absorb(&other.high)
    }
}

/// The registers that some path has given a value.
struct Defined<'a> {
    joined: &'a Joined<'a>,
    /// For each node: the set at its end, and the lines that read a register that is not in it yet.
    found: Vec<(PlaceSet, Vec<(usize, Place)>)>,
}

impl Listing {
    pub(super) fn starting_registers(&self) -> PlaceSet {
        let Some(kernel) = self
            .routines
            .first()
            .map(|it| &it.function)
            .filter(|it| it.start.work_items.is_some())
        else {
            return PlaceSet::ALL;
        };
        let ids: u16 = if kernel.set.packs_work_item_ids() {
            1
        } else {
            3
        };
        let never_filled = [
            Place(STARTING_SGPRS)..Place::TTMPS,
            Place::VGPRS.plus(ids)..Place::CONSTANTS,
        ];
        never_filled
            .into_iter()
            .fold(PlaceSet::ALL, |rest, places| {
                rest.without(&PlaceSet::between(places))
            })
    }
}

impl Analysis for Defined<'_> {
    type State = PlaceSet;
    const DIRECTION: Direction = Direction::Forward;

    fn start(&mut self) -> PlaceSet {
        self.joined.listing.starting_registers()
    }

    fn transfer(&mut self, node: BlockId, defined: &mut PlaceSet) {
        let (at_end, undefined) = &mut self.found[node];
        undefined.clear();
        match self.joined.nodes[node] {
            Node::Block(routine, block) => {
                for (line, step) in routine.steps_of(block) {
                    let operands = step.instruction.operands();
                    let read = operands
                        .iter()
                        .filter(|it| it.access != Access::Write)
                        .flat_map(Operand::places);
                    undefined.extend(
                        read.filter(|&it| !defined.contains(it))
                            .map(|place| (line, place)),
                    );
                    operands
                        .iter()
                        .filter(|it| it.is_written())
                        .for_each(|it| defined.insert_operand(it));
                    if !step.instruction.is_understood() {
                        *defined = PlaceSet::ALL;
                    }
                }
            }
            Node::Leave(callee) => *defined = defined.intersection(&callee.effect.changed),
            Node::PastUnknownFunction { .. } => {
                _ = defined.absorb(&self.joined.listing.of_unknown_function.changed)
            }
            _ => {}
        }
        *at_end = *defined;
    }

    fn join(&mut self, into: &mut PlaceSet, other: &PlaceSet, _: Meeting) -> bool {
        into.absorb(other)
    }
}

struct Live<'a, F> {
    defined: Defined<'a>,
    /// Is shown what is live before each line. That only grows from one call to the next.
    visit: F,
}

impl<F: FnMut(usize, &Halves, LiveCounts)> Analysis for Live<'_, F> {
    type State = Halves;
    const DIRECTION: Direction = Direction::Backward;

    fn start(&mut self) -> Halves {
        Halves::default()
    }

    fn transfer(&mut self, node: BlockId, live: &mut Halves) {
        let (defined, undefined) = &self.defined.found[node];
        let (routine, block) = match self.defined.joined.nodes[node] {
            Node::Block(routine, block) => (routine, block),
            // The rest is live across some call, but not through what the function does.
            Node::Enter(callee) => return live.keep(&callee.named),
            Node::Past(callee) => return live.drop(&callee.effect.changed),
            Node::PastUnknownFunction { .. } => {
                return live.drop(&self.defined.joined.listing.of_unknown_function.changed);
            }
            _ => return,
        };
        live.keep(defined);
        let (registers, mut undefined) = (live.registers(), &undefined[..]);
        let count = |places| registers.count_between(places);
        let mut counts = LiveCounts {
            vgprs: count(Place::VGPRS..Place::AGPRS),
            agprs: count(Place::AGPRS..Place::CONSTANTS),
            sgprs: count(Place(0)..Place::VCC),
        };
        let set = |live: &mut Halves, counts: &mut LiveCounts, place, half, is_live| {
            let was_live = live.contains(place, Half::Whole);
            live.set(place, half, is_live);
            if let Some(count) = counts.of(place) {
                *count =
                    *count + u16::from(live.contains(place, Half::Whole)) - u16::from(was_live);
            }
        };
        for (line, step) in routine.steps_of(block).rev() {
            let operands = step.instruction.operands();
            for operand in operands.iter().filter(|it| it.access == Access::Write) {
                operand
                    .places()
                    .for_each(|place| set(live, &mut counts, place, operand.half, false));
            }
            for operand in operands.iter().filter(|it| it.access != Access::Write) {
                operand
                    .places()
                    .for_each(|place| set(live, &mut counts, place, operand.half, true));
            }
            while let [earlier @ .., (own, place)] = undefined
                && *own == line
            {
                set(live, &mut counts, *place, Half::Whole, false);
                undefined = earlier;
            }
            (self.visit)(line, live, counts);
        }
    }

    fn join(&mut self, into: &mut Halves, other: &Halves, _: Meeting) -> bool {
        into.absorb(other)
    }
}

impl Joined<'_> {
    pub(super) fn visit_live(
        &self,
        visit: impl FnMut(usize, &Halves, LiveCounts),
    ) -> Result<(), LimitReached> {
        let mut defined = Defined {
            joined: self,
            found: vec![Default::default(); self.nodes.len()],
        };
        self.solve(&mut defined)?;
        self.solve(&mut Live { defined, visit })
    }
}

impl Listing {
    /// For each line, how many registers are live before it. In a called function, that includes what its callers keep.
    ///
    /// Where the code indexes registers or calls an unknown function, more may be live.
    pub fn live_counts(&self) -> Result<Vec<LiveCounts>, LimitReached> {
        let mut all = vec![LiveCounts::default(); self.lines.len()];
        Joined::of(self).visit_live(|line, _, counts| {
            let own = &mut all[line];
            (own.vgprs, own.agprs, own.sgprs) = (
                own.vgprs.max(counts.vgprs),
                own.agprs.max(counts.agprs),
                own.sgprs.max(counts.sgprs),
            );
        })?;
        Ok(all)
    }

    /// The single registers of any file that are live before each line that `is_wanted` accepts.
    pub fn live_registers(
        &self,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<BTreeMap<usize, Vec<Registers>>, LimitReached> {
        let mut sets = BTreeMap::<usize, PlaceSet>::new();
        Joined::of(self).visit_live(|line, live, _| {
            if is_wanted(line) {
                sets.entry(line).or_default().absorb(&live.registers());
            }
        })?;
        Ok(sets
            .into_iter()
            .map(|(line, set)| (line, set.iter().filter_map(|it| it.registers(1)).collect()))
            .collect())
    }
}
