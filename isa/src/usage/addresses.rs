//! Follows code addresses through the SGPRs, from `s_getpc` to the call or long branch that uses them.
//!
//! The walk knows only the path by which it came. So each use of a value is recorded as a [`Claim`], which
//! [`Claims::holds_on_every_path`] tests once the whole routine is known.

use alloc::vec;
use alloc::vec::Vec;

use super::Relocation;
use super::graph::{Budget, Graph};
use crate::operand::Place;
use crate::table::Effect;
use crate::{File, Instruction};

/// The most halves of addresses that are kept at once, which bounds the work for each instruction.
const CAPACITY: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// An offset in the code.
    Address(i64),
    /// Where the routine was called from.
    Return,
}

/// An SGPR, or the lane of a VGPR where a compiler has spilt one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct AddressSlot {
    register: Place,
    lane: Option<u8>,
}

impl AddressSlot {
    fn sgpr(number: u16) -> Self {
        Self {
            register: Place::of_register(File::Sgpr, number),
            lane: None,
        }
    }
}

/// Half of an address, in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Half {
    place: AddressSlot,
    is_high: bool,
    target: Target,
}

/// The places that hold a function's return address, each with whether it has the high half.
///
/// There is room for the pair that it came in and for one copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ReturnAddress([Option<(AddressSlot, bool)>; 4]);

impl ReturnAddress {
    /// The pair from this SGPR up.
    pub fn pair(first: u16) -> Self {
        let half = |part| Some((AddressSlot::sgpr(first + part), part == 1));
        Self([None, None, half(0), half(1)])
    }
}

/// An instruction, by its run and offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProgramPoint {
    pub run: usize,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug)]
struct KnownHalf {
    half: Half,
    since: ProgramPoint,
    /// The claim on the value that this one was made from.
    basis: Option<usize>,
    /// Whether it was shown to be there at the end of the run that has this copy.
    is_proved: bool,
}

/// That a value is in its place when an instruction reads it.
#[derive(Clone, Copy, Debug)]
struct Claim {
    known: KnownHalf,
    at: ProgramPoint,
}

#[derive(Debug, Default)]
pub(super) struct Claims(Vec<Claim>);

/// A target in a pair of SGPRs, with the claims on its halves.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub target: Target,
    pub claims: [usize; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Addresses {
    known: Vec<KnownHalf>,
    /// After an addition to a low half: the address before and after, which the carry into the high half completes.
    carry: Option<(i64, i64)>,
}

/// An instruction on its way through [`Addresses::step`].
pub(super) struct Step<'a> {
    pub instruction: &'a Instruction,
    pub at: ProgramPoint,
    pub relocations: &'a [Relocation],
    pub claims: &'a mut Claims,
}

impl Step<'_> {
    fn sgpr(&self, index: usize, part: u16) -> Option<AddressSlot> {
        let registers = self.instruction.operands().get(index)?.registers()?;
        let is_there = registers.file == File::Sgpr && part < registers.count.into();
        is_there.then(|| AddressSlot::sgpr(registers.first + part))
    }

    /// The lane that `v_readlane` or `v_writelane` names, in the VGPR of operand `index`.
    fn lane(&self, index: usize) -> Option<AddressSlot> {
        let register = self.instruction.operands().get(index)?.place;
        let lane = Some(self.instruction.constant(2)?.try_into().ok()?);
        register.is_vgpr().then_some(AddressSlot { register, lane })
    }

    fn relocation(&self) -> Option<&Relocation> {
        let index = self
            .relocations
            .binary_search_by_key(&(self.at.offset + 4), |each| each.literal);
        self.relocations.get(index.ok()?)
    }

    /// Where an address ends up after the instruction's constant is added or subtracted.
    fn moved(&self, from: i64) -> Option<i64> {
        if let Some(distance) = self.instruction.label() {
            return Some(self.at.offset as i64 + distance);
        }
        if let Some(relocation) = self.relocation() {
            return relocation.target?.try_into().ok();
        }
        let distance = self.instruction.constant(2)?;
        match self.instruction.effect {
            // A literal 0 is a relocation that nobody applied.
            _ if distance == 0 && self.instruction.operands[2].place == Place::LITERAL => None,
            Effect::Subtract if distance >= 0 => from.checked_sub(distance),
            Effect::Subtract => None,
            _ => from.checked_add(distance),
        }
    }
}

impl Addresses {
    /// What a function starts with: its return address.
    pub fn called(link: ReturnAddress) -> Self {
        let known = link
            .0
            .into_iter()
            .flatten()
            .map(|(place, is_high)| KnownHalf {
                half: Half {
                    place,
                    is_high,
                    target: Target::Return,
                },
                // No instruction made it, so a branch back to the entry has to bring it too.
                since: ProgramPoint {
                    run: usize::MAX,
                    offset: 0,
                },
                basis: None,
                is_proved: false,
            });
        Self {
            known: known.collect(),
            carry: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    fn claim(&self, place: AddressSlot, step: &mut Step) -> Option<(Half, usize)> {
        let known = *self.known.iter().find(|known| known.half.place == place)?;
        step.claims.0.push(Claim { known, at: step.at });
        Some((known.half, step.claims.0.len() - 1))
    }

    /// The address that operand `index` holds.
    pub fn pair(&self, index: usize, step: &mut Step) -> Option<Pair> {
        let (low, low_claim) = self.claim(step.sgpr(index, 0)?, step)?;
        let (high, high_claim) = self.claim(step.sgpr(index, 1)?, step)?;
        (!low.is_high && high.is_high && low.target == high.target).then_some(Pair {
            target: low.target,
            claims: [low_claim, high_claim],
        })
    }

    pub fn forget_overwritten(&mut self, instruction: &Instruction) {
        for written in instruction.operands().iter().filter(|it| it.is_written()) {
            self.known
                .retain(|known| !written.contains(known.half.place.register));
        }
    }

    /// Forgets what the instruction overwrites, and learns what it computes.
    pub fn step(&mut self, step: &mut Step) {
        let results = [0, 1].map(|part| self.result(part, step));
        match step
            .lane(0)
            .filter(|_| step.instruction.effect == Effect::WriteLane)
        {
            Some(lane) => self.known.retain(|known| known.half.place != lane),
            None => self.forget_overwritten(step.instruction),
        }
        for (half, basis) in results.into_iter().flatten() {
            if self.known.len() == CAPACITY {
                let oldest = self
                    .known
                    .iter()
                    .position(|known| known.half.target != Target::Return);
                self.known.remove(oldest.unwrap_or(0));
            }
            self.known.push(KnownHalf {
                half,
                since: step.at,
                basis,
                is_proved: false,
            });
        }
    }

    /// What the instruction leaves in the first or second register of its destination, and the claim behind that.
    fn result(&mut self, part: u16, step: &mut Step) -> Option<(Half, Option<usize>)> {
        let effect = step.instruction.effect;
        let (from, place) = match effect {
            Effect::GetPc => {
                let target = Target::Address(step.at.offset as i64 + 4);
                return Some((
                    Half {
                        place: step.sgpr(0, part)?,
                        is_high: part == 1,
                        target,
                    },
                    None,
                ));
            }
            Effect::WriteLane => (step.sgpr(1, part)?, step.lane(0)?),
            Effect::ReadLane => (step.lane(1)?, step.sgpr(0, part)?),
            Effect::Move
            | Effect::Add
            | Effect::AddCarry
            | Effect::Subtract
            | Effect::SubtractBorrow
            | Effect::Add64 => (step.sgpr(1, part)?, step.sgpr(0, part)?),
            _ => return None,
        };
        let (half, claim) = self.claim(from, step)?;
        let target = match (effect, half.target) {
            (Effect::Move | Effect::WriteLane | Effect::ReadLane, target) => target,
            (_, Target::Address(address)) => {
                Target::Address(self.sum(address, half.is_high, step)?)
            }
            (_, Target::Return) => return None,
        };
        Some((
            Half {
                place,
                target,
                ..half
            },
            Some(claim),
        ))
    }

    fn sum(&mut self, address: i64, is_high: bool, step: &Step) -> Option<i64> {
        match (step.instruction.effect, is_high) {
            (Effect::Add64, _) => step.moved(address),
            (Effect::Add | Effect::Subtract, false) => {
                self.carry = step.moved(address).map(|after| (address, after));
                self.carry.map(|(_, after)| after)
            }
            (effect @ (Effect::AddCarry | Effect::SubtractBorrow), true) => {
                let (_, after) = self.carry.take().filter(|&(before, _)| before == address)?;
                let sign = -i64::from(effect == Effect::AddCarry && after < address);
                let is_symbolic = step.relocation().is_some() || step.instruction.label().is_some();
                (is_symbolic || step.instruction.constant(2) == Some(sign)).then_some(after)
            }
            _ => None,
        }
    }
}

impl Claims {
    /// Whether every path brings the claimed value, and those that it was made from. `None` if the budget ends first.
    pub fn holds_on_every_path(
        &self,
        claim: usize,
        graph: &mut Graph,
        budget: &mut Budget,
    ) -> Option<bool> {
        self.prove(self.0[claim], graph, budget)
    }

    /// Where every path leaves the return address at the end of a run.
    pub fn link_after(&self, run: usize, graph: &mut Graph, budget: &mut Budget) -> ReturnAddress {
        let at = ProgramPoint {
            run,
            offset: graph.runs[run].bytes.end,
        };
        let known = graph.runs[run].addresses.known.clone().into_iter().rev();
        let proved = known.filter(|&known| {
            known.half.target == Target::Return
                && self.prove(Claim { known, at }, graph, budget) == Some(true)
        });
        let mut places = proved.map(|known| (known.half.place, known.half.is_high));
        let mut link = ReturnAddress(core::array::from_fn(|_| places.next()));
        link.0.sort_unstable();
        link
    }

    /// Keeps the steps of a proof for later claims, unless it fails.
    fn prove(&self, claim: Claim, graph: &mut Graph, budget: &mut Budget) -> Option<bool> {
        let mut marked = Vec::new();
        let holds = self.search(claim, graph, budget, &mut marked);
        if holds != Some(true) {
            for (run, index) in marked {
                graph.runs[run].addresses.known[index].is_proved = false;
            }
        }
        holds
    }

    fn search(
        &self,
        claim: Claim,
        graph: &mut Graph,
        budget: &mut Budget,
        marked: &mut Vec<(usize, usize)>,
    ) -> Option<bool> {
        let mut open = vec![claim];
        while let Some(Claim { known, at }) = open.pop() {
            open.extend(known.basis.map(|basis| self.0[basis]));
            let edges = graph.edges_into(at.run).to_vec();
            budget.spend(1 + edges.len())?;
            let is_made_before = |target| known.since.run == at.run && target <= known.since.offset;
            for edge in edges
                .iter()
                .filter(|edge| edge.target <= at.offset && !is_made_before(edge.target))
            {
                let source = &mut graph.runs[edge.from];
                let held = &mut source.addresses.known;
                let Some(index) = held.iter().position(|other| other.half == known.half) else {
                    return Some(false);
                };
                let brought = &mut held[index];
                if !core::mem::replace(&mut brought.is_proved, true) {
                    marked.push((edge.from, index));
                    let end = ProgramPoint {
                        run: edge.from,
                        offset: source.bytes.end,
                    };
                    open.push(Claim {
                        known: *brought,
                        at: end,
                    });
                }
            }
        }
        Some(true)
    }
}
