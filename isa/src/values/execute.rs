//! What each instruction does to a state. What is not written down here gives unknown results.

use smallvec::SmallVec;

use super::exec::{ExecSources, MaskSource};
use super::inputs::Inputs;
use super::machine::{Machine, Reads};
use super::masks::MaskBits;
use super::value::{Aperture, Base, Content, Offset, STACK_POINTER, ValueId};
use crate::operation::{Binary, Direction, Formula, Operation, Relation, TruthTable, Unit};
use crate::place::Place;
use crate::{Access, ModifierKind, Operand, OperandValue, Wave};

/// The hardware register that holds the top bits of both apertures, the stack's first.
const MEMORY_BASES: u8 = 15;

/// What an instruction writes. All is read before any of it is stored.
pub(super) type Writes = SmallVec<[(Place, ValueId, MaskBits); 8]>;

/// What an operation says of its results. The destinations that it leaves out become unknown.
#[derive(Default)]
pub(super) struct Results {
    pub writes: Writes,
    /// A bit for each scalar register that gets a carry or a comparison for every active lane.
    pub fresh: u128,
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
    #[inline]
    pub(super) fn execute(&mut self, reads: &Reads) {
        let instruction = &*self.step.instruction;
        let has_side_effects =
            self.state.indexed != 0 || instruction.operation.writes_unnamed_registers();
        // Most instructions work on floats. Only what their results were made from is followed.
        if instruction.operation == Operation::Other
            && instruction.second.is_none()
            && !has_side_effects
            && !instruction.footprint.writes_exec
        {
            let unknown = self.pool.unknown(reads.inputs[0]);
            instruction
                .operands
                .iter()
                .filter(|it| it.is_written())
                .for_each(|it| self.fill(it, unknown));
        } else if instruction.footprint.has_results || has_side_effects {
            self.work_out(reads, has_side_effects);
        }
    }

    fn work_out(&mut self, reads: &Reads, has_side_effects: bool) {
        let instruction = &*self.step.instruction;
        let (mut results, mut unknowns) = (Results::default(), [ValueId::UNKNOWN; 2]);
        let is_indexed = instruction.operation == Operation::IndexVgprs
            || self.state.indexed != 0 && instruction.footprint.names_vgprs();
        for (half, (row, operands)) in instruction.halves().enumerate() {
            let operation = if half == 0 {
                instruction.operation
            } else {
                row.operation()
            };
            let inputs = match operation {
                // What is loaded is not made from its address, but some of the LDS unit's instructions only move lanes.
                Operation::Memory(it) if it.unit == Unit::Lds && !instruction.accesses_lds => {
                    reads.inputs[half]
                }
                Operation::Memory(_) | Operation::Send => Inputs::NONE,
                _ if is_indexed => reads.inputs[half] | self.indexed_inputs(),
                _ => reads.inputs[half],
            };
            unknowns[half] = self.pool.unknown(inputs);
            if operation != Operation::Other && !instruction.has_unknown_modifier && !is_indexed {
                self.evaluate(operation, operands, unknowns[half], &mut results);
            }
        }
        if instruction.operation != Operation::WriteLane {
            for ((_, operands), unknown) in instruction.halves().zip(unknowns) {
                operands
                    .iter()
                    .filter(|it| it.is_written())
                    .for_each(|it| self.fill(it, unknown));
            }
        }
        for &(place, value, bits) in &results.writes {
            self.set(place, value, bits);
        }
        self.state.fresh |= results.fresh;
        if has_side_effects {
            self.side_effects(unknowns[0]);
        }
        if instruction.footprint.writes_exec {
            let (wave, offset) = (self.layout.wave, self.step.offset);
            self.state.exec_changed(
                wave,
                offset,
                results.made_from,
                results.keeps_lanes_apart,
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
        let is_plain = self.modifiers().is_empty();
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
                if destination.place == STACK_POINTER
                    && self.function.start.work_items.is_some()
                    && source.integer().is_some()
                {
                    let (_, value, _) = results.writes.first_mut()?;
                    *value = self
                        .pool
                        .opaque(self.pool[*value].content, Inputs::STACK_POINTER);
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
                let [first, second] = match self.takes_first(condition) {
                    Some(true) => [first; 2],
                    Some(false) => [second; 2],
                    None => [first, second],
                };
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
                self.test_result(unknown, results);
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
                        .place
                        .take_if(|it| *it == destination.place);
                }
                results.keeps_lanes_apart = table == TruthTable::OR || source.integer() == Some(-1);
            }
            (Operation::Compare(relation), _)
                if operands
                    .iter()
                    .any(|it| it.place == Place::EXEC && it.is_implicit()) =>
            {
                self.compare(relation, operands, unknown, results);
            }
            (Operation::Compare(Some(relation)), [second, ..]) => {
                self.scalar_comparison(relation, [destination, second], unknown, results);
            }
            (
                Operation::Integer(Formula {
                    first: Binary::ShiftLeft | Binary::ShiftRight,
                    ..
                }),
                _,
            ) => {
                self.arithmetic(operation, operands, results)?;
                self.test_result(unknown, results);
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
                let lanes = if self.state.is_any_lane_active() {
                    self.state.active
                } else {
                    self.state.present
                };
                results.set(destination, 0, self.any_lane(source, lanes)?);
            }
            (Operation::GetRegister, [register, ..]) => {
                if let OperandValue::HardwareRegister {
                    id: MEMORY_BASES,
                    offset,
                    ..
                } = register.value()
                {
                    let aperture = if offset < 16 {
                        Aperture::Private
                    } else {
                        Aperture::Shared
                    };
                    results.set(
                        destination,
                        0,
                        self.pool.unknown(Inputs::of_aperture(aperture)),
                    );
                }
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
        if destination.place == Place::EXEC && destination.count == 1 + self.layout.wave as u8 {
            let sources = sources.map(|it| MaskSource {
                place: Some(it.place).filter(|&place| place < Place::M0),
                bits: [0, 1].map(|dword| self.mask(it, dword)),
                value: (
                    self.source(it, 0),
                    (destination.count == 2).then(|| self.source(it, 1)),
                ),
                is_fresh: self.state.is_fresh(it.place, destination.count),
            });
            results.made_from = Some(ExecSources { table, sources });
        }
    }

    /// A vector comparison, in whose mask the bit of an inactive lane is 0.
    fn compare(
        &mut self,
        relation: Option<Relation>,
        operands: &[Operand],
        unknown: ValueId,
        results: &mut Results,
    ) {
        let mut sources = operands.iter().filter(|it| it.access == Access::Read);
        let is_plain = self.step.instruction.modifiers.is_empty();
        let compared = relation
            .filter(|_| is_plain)
            .zip(sources.next().zip(sources.next()));
        let compared =
            compared.map(|(relation, (a, b))| (relation, self.source(a, 0), self.source(b, 0)));
        let bits = [0, 1].map(|half| MaskBits::new(half, 0, !self.state.active));
        let [low, high] = [0, 1].map(|half| {
            compared
                .and_then(|(relation, a, b)| self.pool.comparison(relation, a, b, half))
                .unwrap_or(unknown)
        });
        for mask in operands
            .iter()
            .filter(|it| it.is_written() && it.place.is_scalar())
        {
            for (dword, place) in (0..2).zip(mask.places()) {
                results.set_mask(
                    mask,
                    dword,
                    [low, high][usize::from(dword)],
                    bits[usize::from(dword)],
                );
                results.fresh |= 1u128.unbounded_shl(place.0.into());
            }
            if mask.place == Place::EXEC && mask.count == 1 + self.layout.wave as u8 {
                let source = MaskSource {
                    place: None,
                    bits,
                    value: (low, (mask.count == 2).then_some(high)),
                    is_fresh: true,
                };
                results.made_from = Some(ExecSources {
                    table: TruthTable::AND,
                    sources: [
                        source,
                        MaskSource {
                            bits: [MaskBits::SET; 2],
                            value: (unknown, source.value.1),
                            ..source
                        },
                    ],
                });
            }
        }
    }

    /// The scalar that stands for a lane of a VGPR, if both are known.
    pub(super) fn lane(&mut self, vgpr: &Operand, lane: &Operand) -> Option<usize> {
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
}
