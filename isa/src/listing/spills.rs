//! Spills and reloads. No bit marks them, so they are told by how their home is used.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::{Listing, Routine};
use crate::operation::{Direction, Operation, Unit};
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::BlockId;
use crate::table::Field;
use crate::values::{Address, Base, Machine, Observer, Pool, Space};
use crate::{Instruction, LimitReached, Operand};

/// An instruction that puts a register aside, or brings it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spill {
    /// Whether it brings it back.
    pub is_reload: bool,
    /// Where the value waits.
    pub home: SpillHome,
}

/// Where a spilt value waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpillHome {
    /// An SGPR's, in a lane of a VGPR.
    Lane,
    /// A VGPR's, in an AGPR.
    Agpr,
    /// A VGPR's or an AGPR's, on the stack.
    Scratch,
}

/// The steps that may spill to one home, and reload from it.
#[derive(Default)]
struct Home {
    stores: Vec<usize>,
    loads: Vec<usize>,
}

impl Home {
    fn add(&mut self, step: usize, is_load: bool) {
        if is_load {
            &mut self.loads
        } else {
            &mut self.stores
        }
        .push(step);
    }

    fn is_used_both_ways(&self) -> bool {
        !self.stores.is_empty() && !self.loads.is_empty()
    }
}

/// The addresses of a function's accesses to the stack, by step.
#[derive(Default)]
struct StackAccesses {
    addresses: BTreeMap<usize, Address>,
    is_repeat: bool,
}

impl Observer for StackAccesses {
    fn enter(&mut self, _: BlockId) {
        self.is_repeat = false;
    }

    fn repeat(&mut self) {
        self.is_repeat = true;
    }

    fn observe(&mut self, index: usize, machine: &mut Machine) {
        if !may_reach_stack(&machine.step.instruction) {
            return;
        }
        let earlier = self.addresses.remove(&index).filter(|_| self.is_repeat);
        if let Some(mut address) = machine.address().filter(|it| it.space == Space::Stack) {
            earlier.inspect(|it| address.offset = address.offset.hull(it.offset));
            self.addresses.insert(index, address);
        }
    }
}

fn may_reach_stack(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Memory(it) if matches!(it.unit, Unit::Buffer | Unit::Scratch))
}

fn data(instruction: &Instruction) -> Option<&Operand> {
    instruction
        .operands
        .iter()
        .find(|it| it.slot().field == Field::Value && it.place.is_vector())
}

impl Listing {
    /// For each line, whether it is a spill or a reload.
    ///
    /// `spilt_vgprs` is the compiler's count for the kernel, if the metadata has it. It settles what the code leaves open:
    /// whether fixed slots behind a private array belong to it, and whether a copy to an AGPR is a spill.
    pub fn spills(&self, spilt_vgprs: Option<u32>) -> Result<Vec<Option<Spill>>, LimitReached> {
        let (mut spills, mut pool) = (vec![None; self.lines.len()], None);
        for (index, routine) in self.routines.iter().enumerate() {
            let mut accesses = StackAccesses::default();
            let mut left = spilt_vgprs.filter(|_| index < self.roots);
            if left != Some(0)
                && routine
                    .function
                    .steps
                    .iter()
                    .any(|it| may_reach_stack(&it.instruction))
            {
                self.follow_values(routine, pool.get_or_insert_with(Pool::new), &mut accesses)?;
            }
            let (lanes, agprs) = register_homes(routine);
            let slots = stack_slots(routine, &accesses, left.is_some());
            for (kind, homes) in [
                (SpillHome::Lane, lanes),
                (SpillHome::Scratch, slots),
                (SpillHome::Agpr, agprs),
            ] {
                // The compiler gives out the homes of spills last.
                for home in homes.iter().rev().filter(|it| it.is_used_both_ways()) {
                    match &mut left {
                        Some(0) if kind != SpillHome::Lane => break,
                        Some(left) if kind != SpillHome::Lane => {
                            *left = left.saturating_sub(home.stores.len() as u32)
                        }
                        _ => {}
                    }
                    for (steps, is_reload) in [(&home.stores, false), (&home.loads, true)] {
                        steps.iter().for_each(|&step| {
                            spills[routine.lines[step]] = Some(Spill {
                                is_reload,
                                home: kind,
                            })
                        });
                    }
                }
            }
        }
        Ok(spills)
    }
}

/// The VGPRs that are only ever used lane by lane, and the AGPRs that are only ever copied to and from VGPRs.
fn register_homes(routine: &Routine) -> (Vec<Home>, Vec<Home>) {
    let steps = || routine.function.steps.iter().map(|it| &*it.instruction);
    if !steps().any(|it| it.operation == Operation::WriteLane || it.footprint.agprs > 0) {
        return Default::default();
    }
    let (mut homes, mut in_use) = (BTreeMap::<Place, Home>::new(), PlaceSet::NONE);
    for (step, instruction) in steps().enumerate() {
        let is_agpr = |it: &Operand| it.place.is_vector() && !it.place.is_vgpr();
        match (instruction.operation, instruction.operands()) {
            (Operation::WriteLane, [vgpr, source, lane, ..])
                if source.place.is_scalar() && lane.integer().is_some() =>
            {
                homes.entry(vgpr.place).or_default().add(step, false);
            }
            (Operation::ReadLane, [_, vgpr, lane, ..]) if lane.integer().is_some() => {
                homes.entry(vgpr.place).or_default().add(step, true)
            }
            (Operation::Move, [to, from, ..]) if is_agpr(to) && from.place.is_vgpr() => {
                homes.entry(to.place).or_default().add(step, false)
            }
            (Operation::Move, [to, from, ..]) if is_agpr(from) && to.place.is_vgpr() => {
                homes.entry(from.place).or_default().add(step, true)
            }
            (operation, operands) => {
                // A VGPR full of spilt SGPRs may itself be copied or spilt.
                let is_copy = operation == Operation::Move && instruction.modifiers.is_empty()
                    || may_reach_stack(instruction);
                let uses = operands
                    .iter()
                    .filter(|it| is_agpr(it) || it.is_read() && !is_copy);
                uses.for_each(|it| in_use.insert_operand(it));
            }
        }
    }
    let agprs = homes.split_off(&Place::AGPRS);
    let unused = |homes: BTreeMap<Place, Home>| {
        homes
            .into_iter()
            .filter(|it| !in_use.contains(it.0))
            .map(|it| it.1)
            .collect()
    };
    (unused(homes), unused(agprs))
}

/// The dwords of the frame that only fixed addresses reach, by rising offset.
///
/// An array whose index has no bound is taken to reach to the end, unless a count of the spills will say where it stops.
fn stack_slots(routine: &Routine, accesses: &StackAccesses, is_counted: bool) -> Vec<Home> {
    let (mut slots, mut arrays) = (
        BTreeMap::<(Option<Base>, i64), Home>::new(),
        BTreeSet::new(),
    );
    for (&step, address) in &accesses.addresses {
        let instruction = &routine.function.steps[step].instruction;
        let Operation::Memory(transfer) = instruction.operation else {
            continue;
        };
        match address
            .offset
            .constant()
            .filter(|_| data(instruction).is_some() && transfer.direction != Direction::Atomic)
        {
            Some(first) => {
                for offset in (first..first + i64::from(address.bytes)).step_by(4) {
                    slots
                        .entry((address.base, offset))
                        .or_default()
                        .add(step, transfer.direction == Direction::Load);
                }
            }
            None if is_counted && address.offset.max >= 1 << 20 => {}
            None => {
                _ = arrays.insert((
                    address.offset.min,
                    address.offset.max + i64::from(address.bytes),
                ))
            }
        }
    }
    let (mut arrays, mut end) = (arrays.into_iter().peekable(), i64::MIN);
    let outside = slots.into_iter().filter(|&((_, offset), _)| {
        while let Some((_, own)) = arrays.next_if(|array| array.0 <= offset) {
            end = end.max(own);
        }
        offset >= end
    });
    outside.map(|it| it.1).collect()
}
