//! What is known of the 32 bits in a register.

use super::bounds::Bounds;
use super::inputs::Inputs;
use crate::operation::{Binary, Relation};
use crate::place::Place;

/// A value in the [`Pool`](super::Pool).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueId(pub u32);

impl ValueId {
    pub const UNKNOWN: Self = Self(0);
    pub const ZERO: Self = Self(1);
    pub const ALL_ONES: Self = Self(2);

    /// What a register held when the function started.
    pub fn at_start(place: Place) -> Self {
        Self(3 + u32::from(place.0))
    }
}

/// Something whose number is not known, from which an offset counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Base {
    /// What a register held when the function started.
    Start(Place),
    /// The dword so many bytes behind the address that a pair of SGPRs started with.
    Loaded(Place, u32),
    /// The address of the first byte of the code.
    Code,
    /// Where a function's frame starts, in the bytes of one lane.
    Frame,
    /// The high half of the flat addresses that lead to LDS, or to the stack.
    Aperture(Aperture),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Aperture {
    Shared,
    Private,
}

/// The calling convention keeps the stack pointer here.
pub(crate) const STACK_POINTER: Place = Place(32);

/// A range of bytes from a base. It is not taken modulo anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Offset {
    pub min: i64,
    pub max: i64,
}

impl Offset {
    /// Beyond this, nothing is known.
    const FAR: i64 = 1 << 48;
    pub const ANY: Self = Self {
        min: -Self::FAR,
        max: Self::FAR,
    };
    pub const ZERO: Self = Self::exactly(0);

    pub const fn exactly(bytes: i64) -> Self {
        Self {
            min: bytes,
            max: bytes,
        }
    }

    pub fn between(min: i64, max: i64) -> Self {
        if min <= -Self::FAR || max >= Self::FAR {
            Self::ANY
        } else {
            Self { min, max }
        }
    }

    pub fn constant(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn plus(self, other: Self) -> Self {
        if self == Self::ANY || other == Self::ANY {
            return Self::ANY;
        }
        Self::between(self.min + other.min, self.max + other.max)
    }

    pub fn negated(self) -> Self {
        Self {
            min: -self.max,
            max: -self.min,
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::between(self.min.min(other.min), self.max.max(other.max))
    }
}

impl From<Bounds> for Offset {
    fn from(bounds: Bounds) -> Self {
        Self {
            min: bounds.min,
            max: bounds.max,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    Number(Bounds),
    /// The low 32 bits of a base plus an offset.
    Low(Base, Offset),
    /// The high 32 bits of that sum, where the base is the first of two dwords.
    High(Base, Offset),
}

impl Content {
    pub const ANY: Self = Self::Number(Bounds::ANY);

    pub fn low(base: Base, offset: Offset) -> Self {
        if offset.max - offset.min >= u32::MAX.into() {
            Self::ANY
        } else {
            Self::Low(base, offset)
        }
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Self::Number(bounds) => bounds,
            _ => Bounds::ANY,
        }
    }

    /// As the high half of an address. The second dword of a pair is that before anything is added.
    pub fn as_high(self) -> Option<(Base, Offset)> {
        match self {
            Self::High(base, offset) => Some((base, offset)),
            Self::Low(Base::Start(Place(place @ 1..)), Offset::ZERO) => {
                Some((Base::Start(Place(place - 1)), Offset::ZERO))
            }
            Self::Low(Base::Loaded(pointer, at @ 4..), Offset::ZERO) => {
                Some((Base::Loaded(pointer, at - 4), Offset::ZERO))
            }
            _ => None,
        }
    }

    /// The address that two halves make. If they were not summed together, only its base is known.
    pub fn pair(low: Self, high: Self) -> Option<(Base, Offset)> {
        match (low, high.as_high()?) {
            (Self::Low(own, at), (base, offset)) if (own, at) == (base, offset) => {
                Some((base, offset))
            }
            (_, (base, _)) if matches!(high, Self::High(..)) => Some((base, Offset::ANY)),
            _ => None,
        }
    }

    pub fn hull(self, other: Self) -> Self {
        match (self, other, self.as_high().zip(other.as_high())) {
            (Self::Low(base, a), Self::Low(same, b), _) if base == same => {
                Self::low(base, a.hull(b))
            }
            (.., Some(((base, a), (same, b)))) if base == same => Self::High(base, a.hull(b)),
            _ => Self::Number(self.bounds().hull(other.bounds())),
        }
    }

    /// What a loop that keeps changing it cannot leave.
    pub fn widened(self) -> Self {
        match self {
            Self::High(base, _) => Self::High(base, Offset::ANY),
            other => Self::Number(other.bounds().widened()),
        }
    }

    pub fn combine(self, operation: Binary, other: Self) -> Self {
        use Binary::{Add, And, ShiftRight, Subtract};
        let constant = other.bounds().constant();
        match (operation, self, other) {
            (Add, Self::Low(base, at), Self::Number(by))
            | (Add, Self::Number(by), Self::Low(base, at)) => Self::low(base, at.plus(by.into())),
            (Subtract, Self::Low(base, at), Self::Number(by)) => {
                Self::low(base, at.plus(Offset::from(by).negated()))
            }
            // A function aligns its frame so.
            (And, Self::Low(base @ Base::Start(STACK_POINTER), at), _)
                if let Some(mask) = constant
                    && (!mask).wrapping_add(1).is_power_of_two() =>
            {
                Self::low(base, at.plus(Offset::between(-i64::from(!mask), 0)))
            }
            // With a buffer for the stack, its pointer counts the bytes of all the lanes.
            (ShiftRight, Self::Low(Base::Start(STACK_POINTER), at), _)
                if let Some(shift @ (5 | 6)) = constant =>
            {
                Self::low(
                    Base::Frame,
                    Offset::between(at.min >> shift, at.max >> shift),
                )
            }
            _ => Self::Number(self.bounds().combine(operation, other.bounds())),
        }
    }
}

/// How a value was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expression {
    /// Two such values may differ though they have one id.
    Opaque,
    /// What a register held when the function started.
    Start(Place),
    Binary(Binary, ValueId, ValueId),
    /// The carry out of an addition, or the borrow of a subtraction: SCC, or a bit for each lane.
    Carry(Binary, ValueId, ValueId),
    /// The first or the second register of a lane mask whose bit is set only where the relation holds.
    Compare(Relation, ValueId, ValueId, u8),
    /// That an earlier guard holds, and that a lane has its bit in a mask.
    Guard(ValueId, ValueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub content: Content,
    pub expression: Expression,
    pub inputs: Inputs,
    pub kind: Kind,
}

/// What the readers of a value have to look into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Plain,
    /// It is a starting register, or bits that were shifted and masked out of one.
    Input,
    /// It is a dword just as it was loaded through a starting pointer.
    Argument,
}
