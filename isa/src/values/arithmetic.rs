//! The results of integer arithmetic.

use super::bounds::Bounds;
use super::execute::Results;
use super::inputs::Inputs;
use super::machine::Machine;
use super::value::{Base, Content, Expression, Offset, ValueId};
use crate::instruction::SELECT_DWORD;
use crate::operation::{Binary, Counted, Formula, Operation, Order, TruthTable};
use crate::place::Place;
use crate::table::MODIFIERS;
use crate::{Access, Half, ModifierKind, Operand};

const LOW_HALF: u32 = 0xffff;

fn in_order<T>(order: Order, a: T, b: T) -> (T, T) {
    if order == Order::Plain {
        (a, b)
    } else {
        (b, a)
    }
}

impl Machine<'_> {
    pub(super) fn arithmetic(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        results: &mut Results,
    ) -> Option<()> {
        use ModifierKind::{DstSel, DstUnused, Src0Sel, Src1Sel};
        let modifiers = self.modifiers();
        let is_followed = modifiers
            .iter()
            .all(|it| matches!(it.kind(), DstSel | DstUnused | Src0Sel | Src1Sel));
        let destination = operands
            .first()
            .filter(|it| is_followed && it.is_written() && it.access != Access::Merge)?;
        let mut sources = operands.iter().filter(|it| it.is_read());
        let (a, b, c) = (sources.next()?, sources.next(), sources.next());
        let value = match operation {
            Operation::Move => self.selected(a, Src0Sel),
            Operation::Integer(formula) if formula.is_short => {
                return self.short(formula, destination, [a, b?], c, results);
            }
            Operation::Integer(Formula {
                first,
                order,
                second,
                ..
            }) => {
                let (a, b) = in_order(order, self.selected(a, Src0Sel), self.selected(b?, Src1Sel));
                let value = self.sum(first, a, b);
                match second {
                    Some(second) => {
                        let c = self.source(c?, 0);
                        self.pool.combine(second, value, c)
                    }
                    None => value,
                }
            }
            Operation::Carrying(binary, order) => {
                let (a, b) = in_order(order, self.selected(a, Src0Sel), self.selected(b?, Src1Sel));
                match c.filter(|it| it.place != Place::EXEC || !it.is_implicit()) {
                    Some(carry) => self.with_carry(binary, a, b, carry),
                    None => {
                        self.carry_out(binary, a, b, operands, results);
                        self.sum(binary, a, b)
                    }
                }
            }
            Operation::ShiftAdd(amount) => {
                let (a, b) = (self.source(a, 0), self.source(b?, 0));
                let shifted = self.pool.with_constant(Binary::ShiftLeft, a, amount.into());
                self.pool.combine(Binary::Add, shifted, b)
            }
            Operation::ExtractField(keep) => {
                let (a, field) = (self.source(a, 0), self.source(b?, 0));
                let field = self
                    .pool
                    .bounds(field)
                    .constant()
                    .filter(|it| it >> 16 & 0x7f < 32)?;
                let shift = if keep == Binary::LowBits {
                    Binary::ShiftRight
                } else {
                    Binary::ShiftRightSigned
                };
                let shifted = self.pool.with_constant(shift, a, field);
                self.pool.with_constant(keep, shifted, field >> 16)
            }
            Operation::SignExtend(bits) => match self.source(a, 0) {
                // gfx12's s_getpc leaves this to the code.
                high if bits == 16
                    && matches!(self.pool[high].content, Content::High(Base::Code, _)) =>
                {
                    high
                }
                a => self
                    .pool
                    .with_constant(Binary::LowBitsSigned, a, bits.into()),
            },
            Operation::AddCount(counted) => {
                let (a, b) = (self.source(a, 0), self.source(b?, 0));
                self.add_count(counted, a, b)
            }
            Operation::Wide(..) | Operation::WideAdd(_) => {
                let halves = self.wide(operation, a, b?, c)?;
                (0..)
                    .zip(halves)
                    .for_each(|(dword, half)| results.set(destination, dword, half));
                return Some(());
            }
            _ => return None,
        };
        let is_whole = self
            .step
            .instruction
            .modifier(DstSel)
            .is_none_or(|it| it == SELECT_DWORD);
        (is_whole && destination.count == 1).then(|| results.set(destination, 0, value))
    }

    /// The part of a source that SDWA chooses, or all of it.
    fn selected(&mut self, operand: &Operand, selector: ModifierKind) -> ValueId {
        let value = self.source(operand, 0);
        let (shift, bits) = match self.step.instruction.modifier(selector) {
            None | Some(SELECT_DWORD) => return value,
            Some(byte @ ..4) => (8 * byte, 8),
            Some(word @ (4 | 5)) => (16 * (word - 4), 16),
            Some(_) => return self.pool.unknown(self.pool[value].inputs),
        };
        let shifted = self
            .pool
            .with_constant(Binary::ShiftRight, value, shift as u32);
        let keep = if operand.is_sign_extended() {
            Binary::LowBitsSigned
        } else {
            Binary::LowBits
        };
        self.pool.with_constant(keep, shifted, bits)
    }

    /// Where a label or a relocation leads an address in the code. Text has no sizes, so there no number can.
    fn code_offset(&self) -> Option<Option<Offset>> {
        let target = match (
            self.step.instruction.label(),
            self.function.relocations.of(self.step),
        ) {
            (Some(distance), _) => Some(self.step.offset as i64 + distance),
            (None, Some(relocation)) => relocation.target.map(|it| it as i64),
            _ if self.function.is_text => None,
            _ => return None,
        };
        Some(target.map(Offset::exactly))
    }

    /// `made` is the half of an address that the instruction gives, if `address` lies in the code and a symbol moves it.
    fn by_symbol(
        &mut self,
        address: ValueId,
        made: fn(Base, Offset) -> Content,
    ) -> Option<ValueId> {
        let (Content::Low(Base::Code, _) | Content::High(Base::Code, _)) =
            self.pool[address].content
        else {
            return None;
        };
        Some(self.code_offset()?.map_or(ValueId::UNKNOWN, |at| {
            self.pool.opaque(made(Base::Code, at), Inputs::NONE)
        }))
    }

    fn sum(&mut self, operation: Binary, a: ValueId, b: ValueId) -> ValueId {
        let is_sum = matches!(operation, Binary::Add | Binary::Subtract);
        // A literal 0 in the low half of an address is a relocation that nobody applied.
        let is_zero = |it: &Operand| it.place == Place::LITERAL && it.number == 0;
        if matches!(self.pool[a].content, Content::Low(Base::Code, _))
            && self.code_offset().is_none()
            && self.step.instruction.operands.iter().any(is_zero)
        {
            return ValueId::UNKNOWN;
        }
        is_sum
            .then(|| self.by_symbol(a, Content::Low))
            .flatten()
            .unwrap_or_else(|| self.pool.combine(operation, a, b))
    }

    fn carry_out(
        &mut self,
        operation: Binary,
        a: ValueId,
        b: ValueId,
        operands: &[Operand],
        results: &mut Results,
    ) {
        if let Some(carry) = operands
            .iter()
            .skip(1)
            .find(|it| it.is_written() && it.place < Place::EXEC)
        {
            for (dword, place) in (0..).zip(carry.places()) {
                results.set(carry, dword, self.pool.carry(operation, a, b));
                results.fresh |= 1 << place.0;
            }
        }
    }

    fn with_carry(
        &mut self,
        operation: Binary,
        a: ValueId,
        b: ValueId,
        carry: &Operand,
    ) -> ValueId {
        let [first, last] = [0, carry.count - 1].map(|dword| self.source(carry, dword));
        let is_fresh = carry.place == Place::SCC || self.state.is_fresh(carry.place, carry.count);
        match self.pool[first].expression {
            Expression::Carry(same, low_a, low_b)
                if same == operation && first == last && is_fresh =>
            {
                let high = self.by_symbol(a, Content::High);
                high.unwrap_or_else(|| self.pool.high_half(operation, [a, b], [low_a, low_b]))
            }
            _ => {
                let (sum, bit) = (
                    self.pool.combine(operation, a, b),
                    Content::Number(Bounds::between(0, 1)),
                );
                let bit = self.pool.opaque(bit, self.pool[first].inputs);
                self.pool.combine(operation, sum, bit)
            }
        }
    }

    fn add_count(&mut self, counted: Counted, bits: ValueId, to: ValueId) -> ValueId {
        let possible = i64::from(self.pool.bounds(bits).ones.count_ones());
        let most = match (counted, self.layout.wave as i64) {
            (Counted::All, _) => 32,
            (Counted::LowLanes, is_wave64) => 31 + is_wave64,
            (Counted::HighLanes, is_wave64) => 31 * is_wave64,
        };
        let count = self.pool.opaque(
            Content::Number(Bounds::between(0, most.min(possible))),
            self.pool[bits].inputs,
        );
        self.pool.combine(Binary::Add, count, to)
    }

    /// A formula on 16 bits. Up to gfx9 its result clears the high half, unless the opcode can choose a half.
    fn short(
        &mut self,
        formula: Formula,
        destination: &Operand,
        sources: [&Operand; 2],
        third: Option<&Operand>,
        results: &mut Results,
    ) -> Option<()> {
        let instruction = &self.step.instruction;
        let can_choose = instruction
            .row
            .form()
            .modifiers
            .iter()
            .any(|&it| MODIFIERS[usize::from(it)].kind == ModifierKind::OpSel);
        (instruction.modifiers.is_empty() && destination.half != Half::High).then_some(())?;
        let clears = instruction.set.version().0 <= 9 && !can_choose;
        let (a, b) = in_order(formula.order, self.half(sources[0]), self.half(sources[1]));
        let mut value = match formula.first {
            shift @ (Binary::ShiftLeft | Binary::ShiftRight) => {
                let amount = self.pool.with_constant(Binary::And, b, 15);
                self.pool.combine(shift, a, amount)
            }
            Binary::ShiftRightSigned => return None,
            first => self.pool.combine(first, a, b),
        };
        if let Some(second) = formula.second {
            let c = self.half(third?);
            value = self.pool.combine(second, value, c);
        }
        value = self.pool.with_constant(Binary::And, value, LOW_HALF);
        if !clears {
            let old = self.register(destination.place);
            let kept = self.pool.opaque(
                Content::Number(
                    self.pool
                        .bounds(old)
                        .combine(Binary::And, Bounds::exactly(!LOW_HALF)),
                ),
                Inputs::NONE,
            );
            value = self.pool.combine(Binary::Or, kept, value);
        }
        results.set(destination, 0, value);
        Some(())
    }

    fn half(&mut self, operand: &Operand) -> ValueId {
        let value = self.source(operand, 0);
        match operand.half {
            Half::High => self.pool.with_constant(Binary::ShiftRight, value, 16),
            _ => self.pool.with_constant(Binary::And, value, LOW_HALF),
        }
    }

    /// The low and the high half of a 64-bit result.
    fn wide(
        &mut self,
        operation: Operation,
        a: &Operand,
        b: &Operand,
        c: Option<&Operand>,
    ) -> Option<[ValueId; 2]> {
        let mut pair = |it: &Operand| [0, 1].map(|dword| self.source(it, dword));
        let (a, b, c) = (pair(a), pair(b), c.map(pair));
        match operation {
            Operation::Wide(sum @ (Binary::Add | Binary::Subtract), _) => {
                Some(self.wide_sum(sum, a, b))
            }
            Operation::Wide(shift, order) => {
                let (value, amount) = in_order(order, a, b);
                self.wide_shift(shift, value, amount[0])
            }
            Operation::WideAdd(Binary::Multiply) => {
                let product = [Binary::Multiply, Binary::MultiplyHigh]
                    .map(|it| self.pool.combine(it, a[0], b[0]));
                Some(self.wide_sum(Binary::Add, c?, product))
            }
            _ => {
                // The hardware takes shifts up to 4.
                self.pool.bounds(b[0]).constant().filter(|&it| it <= 4)?;
                let shifted = self.wide_shift(Binary::ShiftLeft, a, b[0])?;
                Some(self.wide_sum(Binary::Add, shifted, c?))
            }
        }
    }

    fn wide_sum(&mut self, operation: Binary, a: [ValueId; 2], b: [ValueId; 2]) -> [ValueId; 2] {
        let high = self.by_symbol(a[1], Content::High);
        [
            self.sum(operation, a[0], b[0]),
            high.unwrap_or_else(|| self.pool.high_half(operation, [a[1], b[1]], [a[0], b[0]])),
        ]
    }

    fn wide_shift(
        &mut self,
        shift: Binary,
        [low, high]: [ValueId; 2],
        amount: ValueId,
    ) -> Option<[ValueId; 2]> {
        use Binary::{Or, ShiftLeft, ShiftRight};
        let (amount, pool) = (self.pool.bounds(amount).constant()? % 64, &mut *self.pool);
        Some(match (shift, amount) {
            (_, 0) => [low, high],
            (ShiftLeft, 32..) => [ValueId::ZERO, pool.with_constant(ShiftLeft, low, amount)],
            (ShiftLeft, _) => {
                // As a shift to the right, it would look like the taking of a packed id.
                let (kept, arriving) = (
                    pool.with_constant(ShiftLeft, high, amount),
                    pool.with_constant(Binary::MultiplyHigh, low, 1 << amount),
                );
                [
                    pool.with_constant(ShiftLeft, low, amount),
                    pool.combine(Or, kept, arriving),
                ]
            }
            (ShiftRight, 32..) => [pool.with_constant(shift, high, amount), ValueId::ZERO],
            (_, 32..) => [
                pool.with_constant(shift, high, amount),
                pool.with_constant(shift, high, 31),
            ],
            _ => {
                let (kept, arriving) = (
                    pool.with_constant(ShiftRight, low, amount),
                    pool.with_constant(ShiftLeft, high, 32 - amount),
                );
                [
                    pool.combine(Or, kept, arriving),
                    pool.with_constant(shift, high, amount),
                ]
            }
        })
    }

    pub(super) fn truth_table(&mut self, table: TruthTable, a: ValueId, b: ValueId) -> ValueId {
        let is_plain = |it: ValueId| {
            self.pool[it].content == Content::ANY && self.pool[it].expression == Expression::Opaque
        };
        // Most are lane masks, of which nothing is known.
        if is_plain(a) && is_plain(b) {
            return self.pool.unknown(self.pool[a].inputs | self.pool[b].inputs);
        }
        let (operation, inverts) = match table {
            TruthTable::AND => (Binary::And, [false; 3]),
            TruthTable::OR => (Binary::Or, [false; 3]),
            TruthTable::XOR => (Binary::Xor, [false; 3]),
            TruthTable::AND_NOT => (Binary::And, [false, true, false]),
            TruthTable::OR_NOT => (Binary::Or, [false, true, false]),
            TruthTable::NOT_AND => (Binary::And, [true, false, false]),
            TruthTable::NOT_OR => (Binary::Or, [true, false, false]),
            TruthTable::NAND => (Binary::And, [false, false, true]),
            TruthTable::NOR => (Binary::Or, [false, false, true]),
            TruthTable::XNOR => (Binary::Xor, [false, false, true]),
            _ => return self.pool.combine(Binary::Xor, a, ValueId::ALL_ONES),
        };
        let flips = inverts.map(|it| if it { ValueId::ALL_ONES } else { ValueId::ZERO });
        let (a, b) = (
            self.pool.combine(Binary::Xor, a, flips[0]),
            self.pool.combine(Binary::Xor, b, flips[1]),
        );
        let value = self.pool.combine(operation, a, b);
        self.pool.combine(Binary::Xor, value, flips[2])
    }
}
