//! Every value once, so that a state is a row of small ids and two states are quick to compare.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::bounds::Bounds;
use super::inputs::Inputs;
use super::value::{Base, Content, Expression, Kind, Offset, Value, ValueId};
use crate::operation::{Binary, Relation};
use crate::place::Place;

/// Kernels of one library work out the same values, so they are kept until there are this many.
const KEPT: usize = 1 << 14;
const PRESET: usize = 3 + Place::CONSTANTS.0 as usize;

#[derive(Debug)]
pub(crate) struct Pool {
    values: Vec<Value>,
    ids: HashMap<Value, ValueId>,
    constants: HashMap<u32, ValueId>,
    results: HashMap<(Binary, ValueId, ValueId), ValueId>,
    unknowns: HashMap<Inputs, ValueId>,
}

fn opaque(content: Content, inputs: Inputs) -> Value {
    let is_argument = matches!(content, Content::Low(Base::Loaded(..), Offset::ZERO));
    Value {
        content,
        expression: Expression::Opaque,
        inputs,
        kind: if is_argument {
            Kind::Argument
        } else {
            Kind::Plain
        },
    }
}

impl core::ops::Index<ValueId> for Pool {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id.0 as usize]
    }
}

impl Pool {
    pub fn new() -> Self {
        let numbers = [Bounds::ANY, Bounds::exactly(0), Bounds::exactly(u32::MAX)];
        let mut values =
            Vec::from_iter(numbers.map(|bounds| opaque(Content::Number(bounds), Inputs::NONE)));
        values.extend((0..Place::CONSTANTS.0).map(Place).map(|place| Value {
            content: Content::Low(Base::Start(place), Offset::ZERO),
            expression: Expression::Start(place),
            inputs: Inputs::of(place),
            kind: if Inputs::of(place).is_empty() {
                Kind::Plain
            } else {
                Kind::Input
            },
        }));
        Self {
            values,
            ids: HashMap::new(),
            constants: HashMap::new(),
            results: HashMap::new(),
            unknowns: HashMap::new(),
        }
    }

    /// Ends the life of all ids, if there are many.
    pub fn trim(&mut self) {
        if self.values.len() > KEPT {
            self.values.truncate(PRESET);
            (self.ids, self.constants, self.results, self.unknowns) = Default::default();
        }
    }

    pub fn intern(&mut self, value: Value) -> ValueId {
        match (value.content.bounds().constant(), value) {
            (Some(constant), _) if value.inputs == Inputs::NONE => self.constant(constant),
            _ if value == opaque(Content::ANY, value.inputs) => self.unknown(value.inputs),
            _ => *self
                .ids
                .entry(value)
                .or_insert_with(|| push(&mut self.values, value)),
        }
    }

    pub fn opaque(&mut self, content: Content, inputs: Inputs) -> ValueId {
        self.intern(opaque(content, inputs))
    }

    #[inline]
    pub fn unknown(&mut self, inputs: Inputs) -> ValueId {
        match inputs.is_empty() {
            true => ValueId::UNKNOWN,
            false => *self
                .unknowns
                .entry(inputs)
                .or_insert_with(|| push(&mut self.values, opaque(Content::ANY, inputs))),
        }
    }

    pub fn constant(&mut self, constant: u32) -> ValueId {
        let value = || opaque(Content::Number(Bounds::exactly(constant)), Inputs::NONE);
        match constant {
            0 => ValueId::ZERO,
            u32::MAX => ValueId::ALL_ONES,
            _ => *self
                .constants
                .entry(constant)
                .or_insert_with(|| push(&mut self.values, value())),
        }
    }

    pub fn bounds(&self, id: ValueId) -> Bounds {
        self[id].content.bounds()
    }

    pub fn combine(&mut self, operation: Binary, a: ValueId, b: ValueId) -> ValueId {
        if let Some(&result) = self.results.get(&(operation, a, b)) {
            return result;
        }
        let result = self.simplified(operation, a, b).unwrap_or_else(|| {
            let (content, expression) = (
                self[a].content.combine(operation, self[b].content),
                Expression::Binary(operation, a, b),
            );
            let (inputs, kind) = match self.packed_ids(expression) {
                Some(ids) => (ids, Kind::Input),
                None => (self[a].inputs | self[b].inputs, Kind::Plain),
            };
            match content {
                Content::ANY if inputs.is_empty() => ValueId::UNKNOWN,
                _ if inputs.is_empty()
                    && let Some(constant) = content.bounds().constant() =>
                {
                    self.constant(constant)
                }
                _ => push(
                    &mut self.values,
                    Value {
                        content,
                        expression,
                        inputs,
                        kind,
                    },
                ),
            }
        });
        self.results.insert((operation, a, b), result);
        result
    }

    /// The ids that an expression takes, if it only shifts and masks a register that packs several.
    ///
    /// An id that is off reads as 0, so code need not mask those above the one that it wants. They count only if a mask names them.
    fn packed_ids(&self, mut expression: Expression) -> Option<Inputs> {
        const MOST_STEPS: usize = 6;
        let (mut bits, mut is_masked) = (u32::MAX, false);
        for _ in 0..MOST_STEPS {
            let (operation, a, b) = match expression {
                Expression::Binary(operation, a, b) if self[a].kind == Kind::Input => {
                    (operation, a, self.bounds(b).constant()?)
                }
                Expression::Start(place) if Inputs::fields_of(place).count() > 1 => {
                    let ends = Inputs::fields_of(place).skip(1).chain([32]);
                    let fields = Inputs::fields_of(place).zip(ends).map(|(first, end)| {
                        (first, (u64::MAX << first & !(u64::MAX << end)) as u32)
                    });
                    let mut taken = fields.filter(|(_, field)| bits & field != 0);
                    let lowest = Inputs::of_field(place, taken.next()?.0);
                    let named =
                        taken.filter(|&(first, _)| is_masked && bits >> first & 0x3ff == 0x3ff);
                    return Some(named.fold(lowest, |all, (first, _)| {
                        all | Inputs::of_field(place, first)
                    }));
                }
                _ => return None,
            };
            is_masked |= operation == Binary::And && b >> 30 == 0;
            bits = match operation {
                Binary::And => bits & b,
                Binary::LowBits => bits & Binary::LowBits.apply(u32::MAX, b),
                Binary::ShiftRight => bits << (b % 32),
                Binary::ShiftLeft => bits >> (b % 32),
                _ => return None,
            };
            expression = self[a].expression;
        }
        None
    }

    pub fn with_constant(&mut self, operation: Binary, a: ValueId, constant: u32) -> ValueId {
        let b = self.constant(constant);
        self.combine(operation, a, b)
    }

    /// The result, where it is a value that is already there or comes from a simpler operation.
    fn simplified(&mut self, operation: Binary, a: ValueId, b: ValueId) -> Option<ValueId> {
        use Binary::{Add, And, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        match (operation, a, b) {
            (Add | Or | Xor | Subtract | ShiftLeft | ShiftRight, same, ValueId::ZERO)
            | (Add | Or | Xor, ValueId::ZERO, same) => Some(same),
            (And, ..)
                if self.bounds(a).constant().is_some() && self.bounds(b).constant().is_none() =>
            {
                Some(self.combine(And, b, a))
            }
            (And, ..) => {
                let mask = self.bounds(b).constant()?;
                match self[a].expression {
                    // A 16-bit result is read back without the half that its instruction kept.
                    Expression::Binary(Or, kept, result)
                        if self.bounds(kept).ones & mask == 0
                            && self.bounds(result).ones & !mask == 0 =>
                    {
                        Some(result)
                    }
                    _ => (mask == u32::MAX).then_some(a),
                }
            }
            _ => None,
        }
    }

    /// A value that stands for both.
    pub fn join(&mut self, a: ValueId, b: ValueId) -> ValueId {
        if a == b {
            return a;
        }
        let (own, other) = (self[a], self[b]);
        let joined = opaque(own.content.hull(other.content), own.inputs | other.inputs);
        if joined == own {
            a
        } else {
            self.intern(joined)
        }
    }

    /// The same where `b` comes round a loop for the first time, or for a later one.
    pub fn widen(&mut self, a: ValueId, b: ValueId, is_first: bool) -> ValueId {
        let joined = self.join(a, b);
        // A counter goes on growing. Anything else may only alternate.
        let is_counter = matches!(
            self[b].expression,
            Expression::Binary(Binary::Add | Binary::Subtract, ..)
        );
        match self[joined] {
            Value {
                content, inputs, ..
            } if content != self[a].content && (is_counter || !is_first) => {
                self.opaque(content.widened(), inputs)
            }
            _ => joined,
        }
    }

    /// What one lane's value tells of an SGPR that gets it.
    pub fn uniform(&mut self, id: ValueId) -> ValueId {
        let content = match self[id].content {
            Content::Low(Base::Start(place), _) | Content::High(Base::Start(place), _)
                if place.is_vector() =>
            {
                Content::ANY
            }
            content => content,
        };
        self.opaque(content, self[id].inputs)
    }

    pub fn carry(&mut self, operation: Binary, a: ValueId, b: ValueId) -> ValueId {
        let inputs = self[a].inputs | self[b].inputs;
        self.intern(Value {
            expression: Expression::Carry(operation, a, b),
            ..opaque(Content::ANY, inputs)
        })
    }

    /// Register `half` of the mask of a comparison, if it tells something of the work-item ids.
    pub fn comparison(
        &mut self,
        relation: Relation,
        a: ValueId,
        b: ValueId,
        half: u8,
    ) -> Option<ValueId> {
        let inputs = self[a].inputs | self[b].inputs;
        let is_bounded = |it| self.bounds(it) != Bounds::ANY;
        let is_telling =
            inputs.intersects(super::work_items::ids()) && is_bounded(a) && is_bounded(b);
        is_telling.then(|| {
            self.intern(Value {
                expression: Expression::Compare(relation, a, b, half),
                ..opaque(Content::ANY, inputs)
            })
        })
    }

    /// The comparisons that hold in a lane whose bit is set in a mask. In wave32, the mask has no high half.
    fn fact(&mut self, low: ValueId, high: Option<ValueId>, depth: u8) -> Option<ValueId> {
        let other = high.map(|it| self[it].expression);
        match self[low].expression {
            Expression::Compare(relation, a, b, 0) => other
                .is_none_or(|it| it == Expression::Compare(relation, a, b, 1))
                .then_some(low),
            Expression::Binary(operation @ (Binary::And | Binary::Or), a, b) => {
                let (high_a, high_b) = match other {
                    None => (None, None),
                    Some(Expression::Binary(same, a, b)) if same == operation => (Some(a), Some(b)),
                    Some(_) => return None,
                };
                let depth = depth.checked_sub(1)?;
                match (self.fact(a, high_a, depth), self.fact(b, high_b, depth)) {
                    (Some(a), Some(b)) => Some(self.combine(operation, a, b)),
                    (a, b) => a.or(b).filter(|_| operation == Binary::And),
                }
            }
            _ => None,
        }
    }

    /// What is known of lanes that passed a guard, and then had this bit in a mask. A clear bit says something only if `is_fresh`.
    pub fn guard(
        &mut self,
        earlier: ValueId,
        (low, high): (ValueId, Option<ValueId>),
        bit: bool,
        is_fresh: bool,
    ) -> ValueId {
        const DEEPEST: u8 = 4;
        let fact = self
            .fact(low, high, DEEPEST)
            .and_then(|fact| match self[fact].expression {
                _ if bit => Some(fact),
                Expression::Compare(relation, a, b, _) if is_fresh => {
                    self.comparison(relation.negated(), a, b, 0)
                }
                _ => None,
            });
        fact.map_or(earlier, |fact| {
            self.intern(Value {
                expression: Expression::Guard(earlier, fact),
                ..self.values[0]
            })
        })
    }

    /// What two guards have in common. A guard is made after the one that it adds to.
    pub fn common_guard(&self, mut a: ValueId, mut b: ValueId) -> ValueId {
        while a != b {
            let later = if a.0 > b.0 { &mut a } else { &mut b };
            *later = match self[*later].expression {
                Expression::Guard(earlier, _) => earlier,
                _ => return ValueId::UNKNOWN,
            };
        }
        a
    }

    /// The high half of a sum or a difference, from the high and the low halves of its operands.
    pub fn high_half(
        &mut self,
        operation: Binary,
        highs: [ValueId; 2],
        lows: [ValueId; 2],
    ) -> ValueId {
        let inputs = highs
            .iter()
            .chain(&lows)
            .fold(Inputs::NONE, |all, &it| all | self[it].inputs);
        let (highs, lows) = (
            highs.map(|it| self[it].content),
            lows.map(|it| self[it].content),
        );
        let content = match (highs.map(Content::as_high), operation) {
            // The sum stays within the aperture.
            _ if matches!(highs, [Content::Low(Base::Aperture(_), _), zero] if zero.bounds().constant() == Some(0))
                && operation == Binary::Add
                && lows[0]
                    .bounds()
                    .unsigned()
                    .1
                    .checked_add(lows[1].bounds().unsigned().1)
                    .is_some() =>
            {
                highs[0]
            }
            ([Some(address), None], _) => moved(operation, address, highs[1], lows),
            ([None, Some(address)], Binary::Add) => moved(operation, address, highs[0], lows),
            _ => {
                let [a, b] = lows.map(|it| it.bounds().unsigned());
                let carries = match operation {
                    Binary::Add => [
                        a.0.checked_add(b.0).is_none(),
                        a.1.checked_add(b.1).is_none(),
                    ],
                    _ => [a.1 < b.0, a.0 < b.1],
                };
                let sum = highs[0].bounds().combine(operation, highs[1].bounds());
                Content::Number(sum.combine(
                    operation,
                    Bounds::between(carries[0].into(), carries[1].into()),
                ))
            }
        };
        self.opaque(content, inputs)
    }
}

/// The high half of an address after a 64-bit number was added or subtracted. One of `lows` is the address's low half.
fn moved(
    operation: Binary,
    (base, at): (Base, Offset),
    high: Content,
    lows: [Content; 2],
) -> Content {
    let low = match lows.map(|it| it == Content::Low(base, at)) {
        [true, _] => lows[1],
        [_, true] if operation == Binary::Add => lows[0],
        _ => return Content::High(base, Offset::ANY),
    };
    let (high, low) = (high.bounds().signed(), low.bounds().unsigned());
    let by = Offset::between(
        (high.0 << 32) + i64::from(low.0),
        (high.1 << 32) + i64::from(low.1),
    );
    Content::High(
        base,
        at.plus(if operation == Binary::Add {
            by
        } else {
            by.negated()
        }),
    )
}

fn push(values: &mut Vec<Value>, value: Value) -> ValueId {
    values.push(value);
    ValueId(values.len() as u32 - 1)
}
