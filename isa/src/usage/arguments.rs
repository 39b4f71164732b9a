//! Scalar loads through a starting pointer. Compilers widen them, so a dword counts only if its register is read.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::collector::works_with;
use super::needs::{Needs, Span};
use crate::Access;
use crate::operation::{Direction, Operation, Transfer, Unit};
use crate::place::Place;
use crate::program::{BlockId, Exit, Function, Site};
use crate::values::{Address, Base, Content, Inputs, Machine, Offset, Space};

/// Each search may cover the whole function. Further loads are taken to be read whole.
const MOST_SEARCHES: usize = 4;

#[derive(Clone, Copy)]
struct Load {
    pointer: Place,
    first: i64,
    dwords: u8,
    block: BlockId,
    step: usize,
    site: Site,
}

impl Load {
    fn end(&self) -> i64 {
        self.first + 4 * i64::from(self.dwords)
    }
}

#[derive(Clone, Default)]
pub(super) struct ArgumentLoads {
    loads: Vec<Load>,
    /// For each pointer, the end of the highest dword that an instruction surely needs.
    needed: BTreeMap<Place, i64>,
}

impl ArgumentLoads {
    /// Tells whether the access is such a load.
    pub fn add(
        &mut self,
        block: BlockId,
        step: usize,
        transfer: Transfer,
        address: &Address,
        site: Site,
    ) -> bool {
        if let Some(Base::Loaded(pointer, at)) = address
            .base
            .filter(|_| matches!(address.space, Space::Global { .. }))
        {
            self.need(pointer, at + 4);
        }
        let is_load = transfer.unit == Unit::Scalar
            && transfer.direction == Direction::Load
            && transfer.bytes >= 4;
        let (Some(Base::Start(pointer)), Some(first)) = (
            address.base,
            address
                .offset
                .constant()
                .filter(|it| is_load && it % 4 == 0),
        ) else {
            return false;
        };
        self.loads.push(Load {
            pointer,
            first,
            dwords: transfer.bytes / 4,
            block,
            step,
            site,
        });
        true
    }

    fn need(&mut self, pointer: Place, dword_at: u32) {
        let end = self.needed.entry(pointer).or_default();
        *end = (*end).max(i64::from(dword_at) + 4);
    }

    pub fn note_reads(&mut self, machine: &mut Machine) {
        let instruction = &*machine.step.instruction;
        for operand in instruction.operands.iter().filter(|it| it.is_read()) {
            for (dword, place) in (0..).zip(operand.places()) {
                // A whole run of registers may be spilt or copied with its unused end, but no single one is.
                let is_single = operand.count == 1 && instruction.operation != Operation::WriteLane;
                let id = machine.register(place);
                if let Content::Low(Base::Loaded(pointer, at), Offset::ZERO) =
                    machine.pool[id].content
                    && (is_single || works_with(machine, operand, dword))
                {
                    self.need(pointer, at);
                }
            }
        }
    }

    pub fn add_to(mut self, needs: &mut Needs, function: &Function) {
        self.loads
            .sort_by_key(|load| core::cmp::Reverse(load.end()));
        let (mut searches, mut may_end) = (0, self.needed.clone());
        for load in &self.loads {
            let needed = self
                .needed
                .get(&load.pointer)
                .map_or(0, |&it| it)
                .min(load.end());
            let may_end = may_end.entry(load.pointer).or_default();
            let read = match load.end() > *may_end && searches < MOST_SEARCHES {
                true => {
                    searches += 1;
                    read_dwords(function, load)
                }
                false => None,
            };
            let end = match read {
                Some(0) => 0,
                Some(read) => load.first + 4 * i64::from(u32::BITS - read.leading_zeros()),
                None => load.end(),
            };
            // Only the end of a load is widened.
            let least = needed.max(if read.is_some_and(|read| read & 1 == 1) {
                load.first + 4
            } else {
                0
            });
            *may_end = end.max(*may_end);
            let span = Span {
                lowest: load.first.min(0),
                width: (least - load.first).max(0) as u32,
                least: (least > load.first).then_some((least, load.site)),
                most: (
                    if least > load.first {
                        end.max(least)
                    } else {
                        end
                    },
                    load.site,
                ),
            };
            needs.add(
                Space::Global { is_flat: false },
                (Some(Base::Start(load.pointer)), Offset::ZERO),
                span,
                Inputs::NONE,
            );
        }
    }
}

/// A bit for each register of the load that some path reads before it is written again.
fn read_dwords(function: &Function, load: &Load) -> Option<u32> {
    let destination = function.steps[load.step].instruction.operands.first()?;
    let all = (1u32 << load.dwords) - 1;
    let bits =
        |place: Place| 1u32.unbounded_shl(place.0.wrapping_sub(destination.place.0).into()) & all;
    let (mut read, mut tried) = (0, vec![0; function.blocks.len()]);
    let mut open = vec![(load.block, load.step + 1, all)];
    while let Some((block, first, mut held)) = open.pop().filter(|_| read >> (load.dwords - 1) == 0)
    {
        for step in &function.steps[first..function.blocks[block].steps.end] {
            let own = || {
                step.instruction
                    .operands
                    .iter()
                    .filter(|it| it.place.is_scalar())
            };
            read |= own()
                .filter(|it| it.is_read())
                .flat_map(|it| it.places())
                .fold(0, |all, it| all | bits(it))
                & held;
            held &= !own()
                .filter(|it| it.access == Access::Write)
                .flat_map(|it| it.places())
                .fold(0, |all, it| all | bits(it));
        }
        if function.blocks[block].exit != Exit::None {
            read |= held;
        }
        for &next in function.graph.successors.of(block) {
            let new = held & !tried[next];
            tried[next] |= new;
            open.extend((new != 0).then(|| (next, function.blocks[next].steps.start, new)));
        }
    }
    Some(read)
}
