//! Where the states of one function keep each register. They have room only for those that it names.

use alloc::vec::Vec;
use core::ops::Range;

use super::masks::PARTITIONS;
use crate::Wave;
use crate::operation::{Direction, Operation};
use crate::place::Place;
use crate::program::Function;

pub(super) const SCALARS: usize = Place::SCALARS_END.0 as usize;
const LANES: usize = 64;
/// A call's arguments lie below this, so these are followed even where the function does not name them.
const ARGUMENT_VGPRS: u16 = 32;
const MOST_SPILL_VGPRS: usize = 32;
const MOST_SAVES: usize = 512;

/// Where a function's states keep each register.
#[derive(Debug)]
pub(super) struct Layout {
    pub wave: Wave,
    vgprs: u16,
    agprs: u16,
    /// The VGPRs whose lanes are written one by one. Each lane is kept as a scalar.
    spill_vgprs: Vec<Place>,
    /// Room behind the vector registers for those that a prologue saves on the stack.
    pub saves: usize,
}

impl Layout {
    pub fn of(function: &Function) -> Self {
        let wave = function.start.site.wave;
        let mut layout = Self {
            wave,
            vgprs: ARGUMENT_VGPRS,
            agprs: 0,
            spill_vgprs: Vec::new(),
            saves: 0,
        };
        for instruction in function.steps.iter().map(|step| &step.instruction) {
            layout.vgprs = layout.vgprs.max(instruction.footprint.vgprs);
            layout.agprs = layout.agprs.max(instruction.footprint.agprs);
            if instruction.operation == Operation::WriteLane
                && let Some(place) = instruction.operands.first().map(|it| it.place)
                && layout.spill_vgprs.len() < MOST_SPILL_VGPRS
                && !layout.spill_vgprs.contains(&place)
            {
                layout.spill_vgprs.push(place);
            }
        }
        if function.start.work_items.is_none() {
            let stored = function.steps_of(function.graph.entry).iter().map(|step| {
                match step.instruction.operation {
                    Operation::Memory(it) if it.direction == Direction::Store => {
                        usize::from(it.bytes / 4)
                    }
                    _ => 0,
                }
            });
            layout.saves = stored.sum::<usize>().min(MOST_SAVES);
        }
        layout
    }

    /// The places of the vector registers, in the order of their columns.
    pub fn vectors(&self) -> impl Iterator<Item = Place> + use<> {
        let (vgprs, agprs) = (
            (0..self.vgprs).map(|it| Place::VGPRS.plus(it)),
            (0..self.agprs).map(|it| Place::AGPRS.plus(it)),
        );
        vgprs.chain(agprs)
    }

    pub fn column(&self, place: Place) -> Option<usize> {
        match place.0.checked_sub(Place::AGPRS.0) {
            None => Some(place.0 - Place::VGPRS.0).filter(|&it| it < self.vgprs),
            Some(agpr) => (agpr < self.agprs).then_some(self.vgprs + agpr),
        }
        .map(usize::from)
    }

    /// The place behind the last register of this one's file.
    pub fn end_of(&self, place: Place) -> Place {
        match place {
            _ if place.is_scalar() => Place::VCC,
            _ if place.is_vgpr() => Place::VGPRS.plus(self.vgprs),
            _ => Place::AGPRS.plus(self.agprs),
        }
    }

    pub fn first_save(&self) -> usize {
        usize::from(self.vgprs + self.agprs)
    }

    pub fn width(&self) -> usize {
        self.first_save() + self.saves
    }

    /// The scalars that hold the lanes of a VGPR.
    pub fn lanes(&self, place: Place) -> Option<Range<usize>> {
        let first = SCALARS + LANES * self.spill_vgprs.iter().position(|&it| it == place)?;
        Some(first..first + LANES)
    }

    pub fn scalars(&self) -> usize {
        SCALARS + LANES * self.spill_vgprs.len()
    }

    pub fn state_bytes(&self) -> usize {
        8 * self.scalars() + 4 * PARTITIONS * self.width()
    }
}
