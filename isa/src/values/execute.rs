//! What each instruction does to a state. What is not written down here gives unknown results.

use smallvec::SmallVec;

use super::exec::ExecSources;
use super::machine::Machine;
use super::masks::MaskBits;
use super::value::{Base, Content, Offset, ValueId};
use crate::operation::{Binary, Direction, Operation, TruthTable, Unit};
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::{Access, ModifierKind, Operand, Wave};

/// The bit of `gpr_idx(..)` for the destination, and all of its bits.
const INDEXED_DESTINATION: u8 = 8;
const ALL_INDEXED: u8 = 15;

/// What an instruction writes. All is read before any of it is stored.
pub(super) type Writes = SmallVec<[(Place, ValueId, MaskBits); 8]>;

/// What an operation says of its results. The destinations that it leaves out become unknown.
#[derive(Default)]
pub(super) struct Results {
    pub writes: Writes,
    made_from: Option<ExecSources>,
    keeps_lanes_apart: bool,
}

impl Results {
    pub fn set(&mut self, destination: &Operand, dword: u8, value: ValueId) {
        self.set_mask(destination, dword, value, MaskBits::UNKNOWN);
    }

    fn set_mask(&mut self, destination: &Operand, dword: u8, value: ValueId, bits: MaskBits) {
        if destination.place.is_register() && dword < destination.count {
            self.writes
                .push((destination.place.plus(dword), value, bits));
        }
    }
}

impl Machine<'_> {
    pub(super) fn execute(&mut self) {
        let instruction = &*self.step.instruction;
        let has_side_effects =
            self.state.indexed != 0 || instruction.operation.writes_unnamed_registers();
        if !instruction.footprint.has_results && !has_side_effects {
            return;
        }
        let (mut results, mut unknowns) = (Results::default(), [ValueId::UNKNOWN; 2]);
        let is_indexed = self.state.indexed != 0 && instruction.footprint.names_vgprs();
        for ((row, operands), unknown) in instruction.halves().zip(&mut unknowns) {
            let operation = if instruction.second.is_some() {
                row.operation()
            } else {
                instruction.operation
            };
            // What is loaded is not made from its address.
            if !matches!(operation, Operation::Memory(_)) {
                let inputs = self.inputs(operands);
                *unknown = self.pool.unknown(inputs);
            }
            if operation != Operation::Other && !instruction.has_unknown_modifier && !is_indexed {
                self.evaluate(operation, operands, *unknown, &mut results);
            }
        }
        let mut writes_exec = false;
        for ((_, operands), unknown) in instruction.halves().zip(unknowns) {
            for destination in operands.iter().filter(|it| it.is_written()) {
                writes_exec |= destination.place.0 / 2 == Place::EXEC.0 / 2;
                if instruction.operation != Operation::WriteLane {
                    self.fill(destination, unknown);
                }
            }
        }
        for &(place, value, bits) in &results.writes {
            self.set(place, value, bits);
        }
        if has_side_effects {
            self.side_effects(unknowns[0]);
        }
        if writes_exec {
            let Results {
                made_from,
                keeps_lanes_apart,
                ..
            } = results;
            self.state.exec_changed(
                self.layout.wave,
                self.step.offset,
                made_from,
                keeps_lanes_apart,
                self.pool,
            );
        }
    }

    /// `None` where the operands are not as the operation has them, which assembly from another generation can cause.
    fn evaluate(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        unknown: ValueId,
        results: &mut Results,
    ) -> Option<()> {
        let (destination, rest) = operands.split_first()?;
        let is_plain = self.step.instruction.modifiers.is_empty();
        match (operation, rest) {
            (Operation::Move, [source, ..]) if is_plain => {
                for dword in 0..destination.count {
                    results.set_mask(
                        destination,
                        dword,
                        self.source(source, dword),
                        self.mask(source, dword),
                    );
                }
                self.note_exec_sources(TruthTable::AND, [source, source], destination, results);
                results.keeps_lanes_apart = source.integer() == Some(-1);
            }
            (Operation::PackedMove, [first, second, ..]) => {
                let instruction = &self.step.instruction;
                let halves = instruction.modifier(ModifierKind::OpSel).unwrap_or(0) as u8;
                let is_negated = [ModifierKind::NegLo, ModifierKind::NegHi]
                    .iter()
                    .any(|&it| instruction.modifier(it).is_some());
                for (dword, source) in [(0, first), (1, second)] {
                    let half = halves >> dword & 1;
                    if !is_negated
                        && (half == 0 || source.place.is_register() || source.integer() == Some(0))
                    {
                        results.set(destination, dword, self.source(source, half));
                    }
                }
            }
            (Operation::Swap, [other, ..]) if is_plain => {
                results.set(destination, 0, self.source(other, 0));
                results.set(other, 0, self.source(destination, 0));
            }
            (Operation::Select, [first, second, condition, ..]) if is_plain => {
                let decided = self.source(condition, 0);
                for dword in 0..destination.count {
                    let either = [first, second].map(|it| self.source(it, dword));
                    let joined = self.pool.join(either[0], either[1]);
                    let value = self.pool.opaque(
                        self.pool[joined].content,
                        self.pool[joined].inputs | self.pool[decided].inputs,
                    );
                    results.set_mask(
                        destination,
                        dword,
                        value,
                        self.mask(first, dword)
                            .join(!0, self.mask(second, dword), !0),
                    );
                }
            }
            (Operation::Bitwise(table), [first, second, ..]) if is_plain => {
                let second = if table == TruthTable::NOT {
                    first
                } else {
                    second
                };
                self.bitwise(table, [first, second], destination, results);
            }
            (Operation::SaveExec(table) | Operation::WriteExec(table), [source, exec, ..]) => {
                self.bitwise(table, [source, exec], exec, results);
                for dword in 0..destination.count {
                    let (_, value, bits) = match operation {
                        Operation::SaveExec(_) => {
                            (exec.place, self.source(exec, dword), self.mask(exec, dword))
                        }
                        _ => *results.writes.get(usize::from(dword))?,
                    };
                    results.set_mask(destination, dword, value, bits);
                }
                if let Some(made_from) = &mut results.made_from {
                    made_from.sources[0]
                        .0
                        .take_if(|it| *it == destination.place);
                }
                results.keeps_lanes_apart = table == TruthTable::OR || source.integer() == Some(-1);
            }
            (Operation::Compare(_), _)
                if operands
                    .iter()
                    .any(|it| it.place == Place::EXEC && it.is_implicit()) =>
            {
                // The bit of an inactive lane is 0.
                for mask in operands.iter().filter(|it| it.is_written()) {
                    for dword in 0..mask.count.min(2) {
                        results.set_mask(
                            mask,
                            dword,
                            unknown,
                            MaskBits::new(dword.into(), 0, !self.state.active),
                        );
                    }
                }
            }
            (Operation::ReadLane, [source, lane, ..]) => match self.lane(source, lane) {
                Some(lane) => results.set_mask(
                    destination,
                    0,
                    self.state.scalars[lane],
                    self.state.masks[lane],
                ),
                None => results.set(destination, 0, self.any_lane(source, self.state.present)?),
            },
            (Operation::ReadFirstLane, [source, ..]) => {
                // With no lane active, it reads lane 0.
                let lanes = if self.state.is_any_lane_active {
                    self.state.active
                } else {
                    self.state.present
                };
                results.set(destination, 0, self.any_lane(source, lanes)?);
            }
            (Operation::GetPc, _) => {
                let next = Offset::exactly(self.step.offset as i64 + 4);
                for (dword, half) in [
                    (0, Content::Low(Base::Code, next)),
                    (1, Content::High(Base::Code, next)),
                ] {
                    results.set(
                        destination,
                        dword,
                        self.pool.opaque(half, Default::default()),
                    );
                }
            }
            (Operation::Memory(transfer), _)
                if transfer.direction == Direction::Load && destination.access == Access::Write =>
            {
                if transfer.unit == Unit::Scalar && transfer.bytes >= 4 {
                    self.load_arguments(destination, results);
                } else if transfer.is_zero_extended && destination.count == 1 {
                    let value = self.pool.with_constant(
                        Binary::LowBits,
                        ValueId::UNKNOWN,
                        8 * u32::from(transfer.bytes),
                    );
                    results.set(destination, 0, value);
                }
            }
            _ => self.arithmetic(operation, operands, results)?,
        }
        Some(())
    }

    fn bitwise(
        &mut self,
        table: TruthTable,
        sources: [&Operand; 2],
        destination: &Operand,
        results: &mut Results,
    ) {
        for dword in 0..destination.count {
            let [a, b] = sources.map(|it| self.source(it, dword));
            let bits = self
                .mask(sources[0], dword)
                .combine(table, self.mask(sources[1], dword));
            results.set_mask(destination, dword, self.truth_table(table, a, b), bits);
        }
        self.note_exec_sources(table, sources, destination, results);
    }

    fn note_exec_sources(
        &mut self,
        table: TruthTable,
        sources: [&Operand; 2],
        destination: &Operand,
        results: &mut Results,
    ) {
        let is_whole_mask = |it: &Operand| it.count == 1 + self.layout.wave as u8;
        if destination.place == Place::EXEC && is_whole_mask(destination) {
            let sources = sources.map(|it| {
                let place = Some(it.place).filter(|&place| place < Place::M0);
                (place, [0, 1].map(|dword| self.mask(it, dword)))
            });
            results.made_from = Some(ExecSources { table, sources });
        }
    }

    /// The scalar that stands for a lane of a VGPR, if both are known.
    fn lane(&mut self, vgpr: &Operand, lane: &Operand) -> Option<usize> {
        let lane = self.source(lane, 0);
        let lanes = if self.layout.wave == Wave::Wave32 {
            32
        } else {
            64
        };
        Some(
            self.layout.lanes(vgpr.place)?.start
                + self.pool.bounds(lane).constant()? as usize % lanes,
        )
    }

    fn any_lane(&mut self, vgpr: &Operand, partitions: u8) -> Option<ValueId> {
        let column = vgpr
            .place
            .is_vector()
            .then(|| self.layout.column(vgpr.place))??;
        let value = self.state.vector(partitions, column, self.pool);
        Some(self.pool.uniform(value))
    }

    /// What an instruction writes beyond its destinations.
    fn side_effects(&mut self, unknown: ValueId) {
        let instruction = &*self.step.instruction;
        let operands = instruction.operands();
        // An index only counts up from the register that is named.
        let from = |operand: &Operand, end| PlaceSet::between(operand.place..end);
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
                    self.state
                        .set_vector(self.state.present, column, ValueId::UNKNOWN);
                }
            }
            (Operation::StartIndexing, [_, mode, ..]) => {
                self.state.indexed = mode.integer().map_or(ALL_INDEXED, |it| it as u8)
            }
            (Operation::StopIndexing, _) => self.state.indexed = 0,
            (Operation::IndexSgprs, [destination, ..]) if destination.access == Access::Merge => {
                self.overwrite(&from(destination, Place::VCC), unknown);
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
                let is_indexed = |it: &Operand| match operation {
                    Operation::IndexVgprs => it.access != Access::Write,
                    _ => self.state.indexed & INDEXED_DESTINATION != 0,
                };
                if let Some(first) = operands
                    .iter()
                    .filter(|it| it.is_written() && it.place.is_vector() && is_indexed(it))
                    .min_by_key(|it| it.place)
                {
                    self.overwrite(
                        &from(
                            first,
                            if first.place.is_vgpr() {
                                Place::AGPRS
                            } else {
                                Place::CONSTANTS
                            },
                        ),
                        unknown,
                    );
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
