//! Sets of 32-bit integers, as a range and the bits that may be set.

use crate::operation::{Binary, Relation};

const SPAN: i64 = 1 << 32;

/// Each member is a number from `min` to `max`, modulo 2³². So a range may be partly negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub min: i64,
    pub max: i64,
    /// The bits that may be set.
    pub ones: u32,
}

/// All bits up to the highest of `bits`.
fn filled(bits: u32) -> u32 {
    u32::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

/// All bits but so many low ones.
fn aligned(zeros: u32) -> u32 {
    u32::MAX.checked_shl(zeros).unwrap_or(0)
}

fn low_bits_signed(value: u32, count: u32) -> u32 {
    let unused = 32 - count;
    value
        .checked_shl(unused)
        .map_or(0, |it| (it as i32 >> unused) as u32)
}

impl Binary {
    pub(crate) fn apply(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh => ((u64::from(a) * u64::from(b)) >> 32) as u32,
            Self::Multiply24 => (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff),
            Self::MultiplySigned24 => low_bits_signed(a, 24).wrapping_mul(low_bits_signed(b, 24)),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << (b % 32),
            Self::ShiftRight => a >> (b % 32),
            Self::ShiftRightSigned => (a as i32 >> (b % 32)) as u32,
            Self::Minimum => a.min(b),
            Self::Maximum => a.max(b),
            Self::MinimumSigned => (a as i32).min(b as i32) as u32,
            Self::MaximumSigned => (a as i32).max(b as i32) as u32,
            Self::LowBits => a & !aligned(b % 32),
            Self::LowBitsSigned => low_bits_signed(a, b % 32),
        }
    }
}

impl Relation {
    /// The least and the greatest of some numbers, as this relation reads them.
    pub(super) fn range(self, bounds: Bounds) -> (i64, i64) {
        let (min, max) = bounds.unsigned();
        if self.is_signed {
            bounds.signed()
        } else {
            (min.into(), max.into())
        }
    }

    /// Whether it holds for some numbers of two such ranges.
    pub(super) fn may_hold(self, a: (i64, i64), b: (i64, i64)) -> bool {
        self.less && a.0 < b.1
            || self.greater && a.1 > b.0
            || self.equal && a.0 <= b.1 && b.0 <= a.1
    }
}

impl Bounds {
    pub const ANY: Self = Self {
        min: 0,
        max: SPAN - 1,
        ones: u32::MAX,
    };

    pub const fn exactly(value: u32) -> Self {
        Self {
            min: value as i32 as i64,
            max: value as i32 as i64,
            ones: value,
        }
    }

    pub fn between(min: i64, max: i64) -> Self {
        Self::new(min.into(), max.into(), u32::MAX)
    }

    /// The one form of a set, so that equal sets compare equal.
    pub fn new(min: i128, max: i128, mut ones: u32) -> Self {
        let width = max - min;
        let (mut min, mut max) = (
            i64::from(min as u32),
            i64::from(min as u32) + width.min(SPAN.into()) as i64,
        );
        if max >= SPAN {
            // It wraps. The bits may rule out the part below the wrap.
            if width >= i128::from(SPAN - 1) {
                (min, max) = (0, SPAN - 1);
            } else if min > ones.into() {
                (min, max) = (0, max - SPAN);
            }
        }
        if max < SPAN {
            ones &= filled(max as u32);
            max = max.min(ones.into()).max(min);
        }
        if min == max {
            return Self::exactly(min as u32);
        }
        let shift = if min >= SPAN / 2 { SPAN } else { 0 };
        Self {
            min: min - shift,
            max: max - shift,
            ones,
        }
    }

    pub fn constant(self) -> Option<u32> {
        (self.min == self.max).then_some(self.min as u32)
    }

    pub fn unsigned(self) -> (u32, u32) {
        if self.max < 0 || self.min >= 0 && self.max < SPAN {
            (self.min as u32, self.max as u32)
        } else {
            (0, self.ones)
        }
    }

    pub fn signed(self) -> (i64, i64) {
        if self.max < SPAN / 2 {
            (self.min, self.max)
        } else {
            (-SPAN / 2, SPAN / 2 - 1)
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(
            self.min.min(other.min).into(),
            self.max.max(other.max).into(),
            self.ones | other.ones,
        )
    }

    /// Any number that is as aligned as these.
    pub fn widened(self) -> Self {
        Self::new(0, SPAN.into(), aligned(self.ones.trailing_zeros()))
    }

    fn of_unsigned(min: impl Into<i128>, max: impl Into<i128>, ones: u32) -> Self {
        Self::new(min.into(), max.into(), ones)
    }

    /// The five bits that a shift or a field takes.
    fn amount(self) -> (u32, u32) {
        self.combine(Binary::And, Self::exactly(31)).unsigned()
    }

    pub fn combine(self, operation: Binary, other: Self) -> Self {
        use Binary::*;
        let (a, b) = (self, other);
        if let (Some(a), Some(b)) = (a.constant(), b.constant()) {
            return Self::exactly(operation.apply(a, b));
        }
        let ((a_min, a_max), (b_min, b_max)) = (a.unsigned(), b.unsigned());
        let (both_aligned, either) = (aligned((a.ones | b.ones).trailing_zeros()), a.ones | b.ones);
        let low = |bits: Self, operation, count| bits.combine(operation, Self::exactly(count));
        match operation {
            Add | Or | Xor if a.ones & b.ones == 0 => {
                Self::new((a.min + b.min).into(), (a.max + b.max).into(), either)
            }
            Add => Self::new((a.min + b.min).into(), (a.max + b.max).into(), both_aligned),
            Subtract => Self::new((a.min - b.max).into(), (a.max - b.min).into(), both_aligned),
            Multiply => {
                let corners = [
                    (a.min, b.min),
                    (a.min, b.max),
                    (a.max, b.min),
                    (a.max, b.max),
                ];
                let products = corners.map(|(a, b)| i128::from(a) * i128::from(b));
                let (min, max) = products
                    .into_iter()
                    .fold((i128::MAX, i128::MIN), |(min, max), it| {
                        (min.min(it), max.max(it))
                    });
                Self::new(
                    min,
                    max,
                    aligned(a.ones.trailing_zeros() + b.ones.trailing_zeros()),
                )
            }
            MultiplyHigh => Self::of_unsigned(
                operation.apply(a_min, b_min),
                operation.apply(a_max, b_max),
                u32::MAX,
            ),
            Multiply24 => low(a, LowBits, 24).combine(Multiply, low(b, LowBits, 24)),
            MultiplySigned24 => {
                low(a, LowBitsSigned, 24).combine(Multiply, low(b, LowBitsSigned, 24))
            }
            And if b.constant().is_some_and(|mask| a.ones & !mask == 0) => a,
            And => Self::of_unsigned(0, a_max.min(b_max), a.ones & b.ones),
            Or => Self::of_unsigned(a_min.max(b_min), either, either),
            Xor if b.constant() == Some(u32::MAX) => b.combine(Subtract, a),
            Xor => Self::of_unsigned(0, either, either),
            ShiftLeft => {
                let (least, most) = b.amount();
                let ones = (least..=most).fold(0, |ones, amount| ones | a.ones << amount);
                let factors = Self {
                    min: 1 << least,
                    max: 1 << most,
                    ones: u32::MAX,
                };
                let product = a.combine(Multiply, factors);
                Self::new(product.min.into(), product.max.into(), ones)
            }
            ShiftRight => {
                let (least, most) = b.amount();
                let ones = (least..=most).fold(0, |ones, amount| ones | a.ones >> amount);
                Self::of_unsigned(a_min >> most, a_max >> least, ones)
            }
            ShiftRightSigned if a.ones < 1 << 31 => a.combine(ShiftRight, b),
            ShiftRightSigned => {
                let ((least, most), (min, max)) = (b.amount(), a.signed());
                Self::between(
                    (min >> least).min(min >> most),
                    (max >> least).max(max >> most),
                )
            }
            Minimum => Self::of_unsigned(a_min.min(b_min), a_max.min(b_max), either),
            Maximum => Self::of_unsigned(a_min.max(b_min), a_max.max(b_max), either),
            MinimumSigned | MaximumSigned => {
                let (pick, a, b) = (
                    if operation == MinimumSigned {
                        i64::min
                    } else {
                        i64::max
                    },
                    a.signed(),
                    b.signed(),
                );
                Self::new(pick(a.0, b.0).into(), pick(a.1, b.1).into(), either)
            }
            LowBits => match b.amount() {
                (least, most) if least == most => low(a, And, !aligned(most)),
                (_, most) => Self::of_unsigned(0, a_max, a.ones & !aligned(most)),
            },
            LowBitsSigned => {
                let ((least, most), (min, max)) = (b.amount(), a.signed());
                match least {
                    1.. if min >= -(1 << (least - 1)) && max < 1 << (least - 1) => a,
                    _ => Self::between(-(1 << most) / 2, ((1 << most) / 2 - 1).max(0)),
                }
            }
        }
    }
}
