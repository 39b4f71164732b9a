//! Every value once, so that a state is a row of small ids and two states are quick to compare.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::bounds::Bounds;
use super::value::{Base, Content, Expression, Inputs, Offset, Value, ValueId};
use crate::operation::Binary;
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
}

fn opaque(content: Content, inputs: Inputs) -> Value {
    Value {
        content,
        expression: Expression::Opaque,
        inputs,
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
            inputs: if place.0 < Place::VGPRS.0 + 32 {
                Inputs::of(place)
            } else {
                Inputs::NONE
            },
        }));
        Self {
            values,
            ids: HashMap::new(),
            constants: HashMap::new(),
            results: HashMap::new(),
        }
    }

    /// Ends the life of all ids, if there are many.
    pub fn trim(&mut self) {
        if self.values.len() > KEPT {
            self.values.truncate(PRESET);
            (self.ids, self.constants, self.results) = Default::default();
        }
    }

    pub fn intern(&mut self, value: Value) -> ValueId {
        match (value.content.bounds().constant(), value) {
            (Some(constant), _) if value.inputs == Inputs::NONE => self.constant(constant),
            _ if value == self.values[0] => ValueId::UNKNOWN,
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
        if inputs == Inputs::NONE {
            ValueId::UNKNOWN
        } else {
            self.opaque(Content::ANY, inputs)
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
            let (content, inputs) = (
                self[a].content.combine(operation, self[b].content),
                self[a].inputs | self[b].inputs,
            );
            match content {
                Content::ANY if inputs == Inputs::NONE => ValueId::UNKNOWN,
                _ if inputs == Inputs::NONE
                    && let Some(constant) = content.bounds().constant() =>
                {
                    self.constant(constant)
                }
                _ => push(
                    &mut self.values,
                    Value {
                        content,
                        expression: Expression::Binary(operation, a, b),
                        inputs,
                    },
                ),
            }
        });
        self.results.insert((operation, a, b), result);
        result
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
            content: Content::ANY,
            expression: Expression::Carry(operation, a, b),
            inputs,
        })
    }

    pub fn without_carry(&mut self, id: ValueId) -> ValueId {
        match self[id].expression {
            Expression::Carry(..) => self.unknown(self[id].inputs),
            _ => id,
        }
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
