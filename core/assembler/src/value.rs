//! The value of an expression, and the operators and functions on values.

use alloc::vec::Vec;

use kdscope_model::target::{Family, Processor};

use super::amdhsa::extra_sgprs;

/// A number, some of whose bits may be unknown.
///
/// Bits are followed one by one because clang packs a whole register into one expression, code size
/// and all, and then masks each field out of it.
#[derive(Clone, Copy)]
pub struct Value {
    /// Zero wherever it is unknown.
    bits: i64,
    /// The bits that depend on where code or data ends up.
    unknown: i64,
    /// The place of the last statement that it depends on.
    pub defined_at: usize,
}

impl Value {
    /// A label's value.
    pub const ADDRESS: Self = Self::partly(0, -1);

    pub const fn constant(number: i64) -> Self {
        Self::partly(number, 0)
    }

    const fn partly(bits: i64, unknown: i64) -> Self {
        Self {
            bits: bits & !unknown,
            unknown,
            defined_at: 0,
        }
    }

    /// The number, if every bit is known.
    pub fn number(self) -> Option<i64> {
        (self.unknown == 0).then_some(self.bits)
    }

    fn may_be_set(self) -> i64 {
        self.bits | self.unknown
    }

    fn not(self) -> Self {
        Self::partly(!self.bits, self.unknown)
    }

    fn or(self, other: Self) -> Self {
        let set = self.bits | other.bits;
        Self::partly(set, (self.unknown | other.unknown) & !set)
    }

    fn and(self, other: Self) -> Self {
        let may_be_set = self.may_be_set() & other.may_be_set();
        Self::partly(may_be_set, (self.unknown | other.unknown) & may_be_set)
    }

    fn shifted(self, by: Self, shift: fn(i64, u32) -> i64) -> Self {
        by.number().map_or(Self::ADDRESS, |by| {
            Self::partly(shift(self.bits, by as u32), shift(self.unknown, by as u32))
        })
    }

    fn after(self, inputs: &[Self]) -> Self {
        let lines = inputs.iter().map(|input| input.defined_at);
        Self {
            defined_at: lines.max().unwrap_or(0),
            ..self
        }
    }

    /// Applies `-`, `~`, `!` or `+`.
    pub fn unary(self, operator: u8) -> Self {
        let result = match (operator, self.number()) {
            (b'+', _) => self,
            (b'~', _) => self.not(),
            (_, None) => Self::ADDRESS,
            (b'-', Some(number)) => Self::constant(number.wrapping_neg()),
            (_, Some(number)) => Self::constant((number == 0).into()),
        };
        result.after(&[self])
    }

    /// Applies one of the assembler's binary operators; `None` for a division by zero.
    pub fn binary(self, operator: &str, right: Self) -> Option<Self> {
        let result = match (operator, self.number(), right.number()) {
            ("|", ..) => self.or(right),
            ("!", ..) => self.or(right.not()),
            ("&", ..) => self.and(right),
            ("^", ..) => Self::partly(self.bits ^ right.bits, self.unknown | right.unknown),
            ("<<", ..) => self.shifted(right, i64::wrapping_shl),
            (">>", ..) => self.shifted(right, |bits, by| (bits as u64).wrapping_shr(by) as i64),
            ("/" | "%", _, Some(0)) => return None,
            (_, Some(left), Some(right)) => Self::constant(arithmetic(left, operator, right)),
            _ => Self::ADDRESS,
        };
        Some(result.after(&[self, right]))
    }

    /// Calls one of the AMDGPU assembler's functions; `None` if it has none that takes these arguments.
    pub fn call(function: &str, arguments: &[Self], processor: &Processor) -> Option<Self> {
        let numbers: Option<Vec<i64>> = arguments.iter().map(|value| value.number()).collect();
        let result = match (function, numbers) {
            ("or", _) => arguments.iter().copied().reduce(Self::or)?,
            (_, Some(numbers)) => Self::constant(call(function, &numbers, processor)?),
            (_, None) => {
                call(function, &alloc::vec![1; arguments.len()], processor)?;
                match function {
                    "instprefsize" => Self::partly(0, most_prefetch_lines(processor) as i64),
                    _ => Self::ADDRESS,
                }
            }
        };
        Some(result.after(arguments))
    }
}

fn arithmetic(left: i64, operator: &str, right: i64) -> i64 {
    // A comparison that holds is -1.
    let comparison = |holds: bool| -i64::from(holds);
    match operator {
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "*" => left.wrapping_mul(right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "==" => comparison(left == right),
        "<" => comparison(left < right),
        "<=" => comparison(left <= right),
        ">" => comparison(left > right),
        ">=" => comparison(left >= right),
        _ => comparison(left != right),
    }
}

fn call(function: &str, arguments: &[i64], processor: &Processor) -> Option<i64> {
    match (function, arguments) {
        ("max", _) => arguments.iter().copied().max(),
        ("min", _) => arguments.iter().copied().min(),
        ("alignto", &[value, step]) => align(value, step),
        ("extrasgprs", &[vcc, flat, xnack]) => {
            Some(extra_sgprs(processor, vcc != 0, flat != 0, xnack != 0) as i64)
        }
        ("totalnumvgprs", &[agprs, vgprs]) => {
            Some((processor.vgprs_with_agprs(vgprs as u32, agprs as u32)).into())
        }
        ("instprefsize", &[code_bytes]) => {
            let is_before_gfx11 = processor.family < Family::Gfx11;
            let lines = (code_bytes as u64).div_ceil(if is_before_gfx11 { 64 } else { 128 });
            Some(lines.min(most_prefetch_lines(processor)) as i64)
        }
        ("occupancy", _) => occupancy(arguments.try_into().ok()?),
        _ => None,
    }
}

fn align(value: i64, step: i64) -> Option<i64> {
    Some((value as u64).checked_next_multiple_of(step as u64)? as i64)
}

fn most_prefetch_lines(processor: &Processor) -> u64 {
    if processor.family >= Family::Gfx12 {
        255
    } else {
        63
    }
}

/// The call carries all of the processor's figures. A count of zero sets no limit.
fn occupancy(arguments: [i64; 9]) -> Option<i64> {
    let [most, vgpr_granule, all_vgprs, start, rest @ ..] = arguments;
    let [all_sgprs, sgpr_granule, trap_sgprs, sgprs, vgprs] = rest;
    let waves = |all: i64, each: i64| Some(all.checked_div(each)?.max(1).min(most));
    let by_sgprs = match sgprs {
        0 => start,
        _ => waves(
            all_sgprs,
            align(sgprs, sgpr_granule)?.checked_add(trap_sgprs)?,
        )?,
    };
    let by_vgprs = match vgprs {
        0 => start,
        _ if vgprs < vgpr_granule => most,
        _ => waves(all_vgprs, align(vgprs, vgpr_granule)?)?,
    };
    Some(start.min(by_sgprs).min(by_vgprs))
}
