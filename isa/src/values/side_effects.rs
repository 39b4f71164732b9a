//! What instructions write beyond their destinations.

use super::inputs::Inputs;
use super::machine::Machine;
use super::masks::MaskBits;
use super::value::ValueId;
use crate::operation::Operation;
use crate::place::{Place, WIDEST};
use crate::place_set::PlaceSet;
use crate::{Access, Operand, OperandValue};

/// The bit of `gpr_idx(..)` for the destination, and all of its bits.
const INDEXED_DESTINATION: u8 = 8;
const ALL_INDEXED: u8 = 15;

/// On gfx10, the ids of the hardware registers that hold the halves of FLAT_SCRATCH.
const FLAT_SCRATCH_IDS: [u8; 2] = [20, 21];

impl Machine<'_> {
    /// What an indexed read may get was made from. Compilers index no longer runs than an operand can name.
    pub(super) fn indexed_inputs(&mut self) -> Inputs {
        let mut inputs = Inputs::NONE;
        for first in self
            .step
            .instruction
            .operands
            .iter()
            .filter(|it| it.is_read() && it.place.is_vgpr())
        {
            for place in (0..WIDEST).map(|index| first.place.plus(index)) {
                let value = self.register(place);
                inputs = inputs | self.pool[value].inputs;
            }
        }
        inputs
    }

    /// Any one of the registers from an operand's on may get a value. An index only counts up.
    fn write_indexed(&mut self, first: Place, value: ValueId) {
        for place in (first.0..self.layout.end_of(first).0).map(Place) {
            let old = self.register(place);
            let either = self
                .pool
                .unknown(self.pool[old].inputs | self.pool[value].inputs);
            self.set(place, either, MaskBits::UNKNOWN);
        }
    }

    pub(super) fn side_effects(&mut self, unknown: ValueId) {
        let instruction = &*self.step.instruction;
        let operands = instruction.operands();
        match (instruction.operation, operands) {
            (Operation::WriteLane, [vgpr, source, lane, ..]) => {
                let (value, bits) = (self.source(source, 0), self.mask(source, 0));
                match self
                    .lane(vgpr, lane)
                    .filter(|_| !instruction.has_unknown_modifier)
                {
                    Some(lane) => self.state.set_scalar(lane, value, bits),
                    None => self.forget_lanes(vgpr.place),
                }
                if let Some(column) = self.layout.column(vgpr.place) {
                    let old = self.state.vector(self.state.present, column, self.pool);
                    // A register that nothing has written is chosen for spills, so its starting value is of no account.
                    let kept = self.pool[old].inputs.without(Inputs::of(vgpr.place));
                    let mixed = self.pool.unknown(kept | self.pool[value].inputs);
                    self.state.set_vector(self.state.present, column, mixed);
                }
            }
            (Operation::SetRegister, [register, ..]) => {
                if let OperandValue::HardwareRegister { id, .. } = register.value()
                    && let Some(half) = FLAT_SCRATCH_IDS.iter().position(|&it| it == id)
                {
                    self.set(
                        Place::FLAT_SCRATCH.plus(half as u8),
                        unknown,
                        MaskBits::UNKNOWN,
                    );
                }
            }
            (Operation::StartIndexing, [_, mode, ..]) => {
                self.state.indexed = mode.integer().map_or(ALL_INDEXED, |it| it as u8)
            }
            (Operation::StopIndexing, _) => self.state.indexed = 0,
            (Operation::IndexSgprs, [destination, ..]) if destination.access == Access::Merge => {
                self.write_indexed(destination.place, unknown);
            }
            (Operation::Unread | Operation::UnknownTarget, _) => {
                self.overwrite(&PlaceSet::ALL, ValueId::UNKNOWN);
                (0..2u8).for_each(|half| {
                    self.set(Place::EXEC.plus(half), ValueId::UNKNOWN, MaskBits::UNKNOWN)
                });
                self.state
                    .exec_changed(self.layout.wave, self.step.offset, None, false, self.pool);
            }
            (operation, _) => {
                let is_indexed = |it: &&Operand| match operation {
                    Operation::IndexVgprs => it.access != Access::Write,
                    _ => self.state.indexed & INDEXED_DESTINATION != 0,
                };
                let written = operands
                    .iter()
                    .filter(|it| it.is_written() && it.place.is_vector());
                if let Some(first) = written.filter(is_indexed).map(|it| it.place).min() {
                    self.write_indexed(first, unknown);
                }
                // M0 holds the mode too.
                if self.state.indexed != 0
                    && operands
                        .iter()
                        .any(|it| it.is_written() && it.place == Place::M0)
                {
                    self.state.indexed = ALL_INDEXED;
                }
            }
        }
    }
}
