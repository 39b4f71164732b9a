//! The text of constants, literals, immediates and modifiers.

use core::fmt::{self, Display, Formatter};

use super::swizzle;
use crate::constant::{self, NumberType};
use crate::operand::Counters;
use crate::place::Place;
use crate::table::{Notation, Style};
use crate::{InstructionSet, Operand};

/// An inline constant, by its code.
pub(super) struct Inline(pub u8, pub NumberType);

impl Display for Inline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match constant::integer(self.0) {
            Some(integer) => write!(f, "{integer}"),
            None => f.write_str(self.1.float_text(self.0).unwrap_or_default()),
        }
    }
}

/// `lit(..)` and `lit64(..)` keep the assembler from choosing a shorter encoding for the value.
pub(super) struct Literal<'a>(pub &'a Operand, pub InstructionSet);

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use NumberType::{F16, F64, I16, K32, K64, U32};
        let (bits, number_type) = (self.0.number as u64, self.0.slot().number_type);
        let inline = |value| number_type.inline_code(value, self.1.version().0);
        if self.0.place == Place::LITERAL_64 {
            let fits_a_dword = bits >> 32 == 0 || number_type == F64 && bits as u32 == 0;
            return match fits_a_dword || number_type != K64 && inline(bits).is_some() {
                true => write!(f, "lit64({bits:#x})"),
                false => write!(f, "{bits:#x}"),
            };
        }
        match (number_type, inline(number_type.widened(bits))) {
            (K32 | K64, _) => write!(f, "{bits:#x}"),
            (U32, Some(code)) => Inline(code, U32).fmt(f),
            (I16 | F16, None) => write!(f, "{:#x}", bits as u16),
            (_, Some(_)) => write!(f, "lit({bits:#x})"),
            (_, None) => write!(f, "{bits:#x}"),
        }
    }
}

/// A modifier or an immediate.
pub(super) struct Spelt(pub &'static Notation, pub i32);

impl Display for Spelt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(notation, value) = *self;
        let (prefix, field) = (notation.prefix, |shift: u8, count: u8| {
            value >> shift & ((1 << count) - 1)
        });
        match (notation.style, notation.names.of(value)) {
            (Style::HardwareRegister, _) => {
                match notation.names.of(field(0, 6)) {
                    Some(name) => write!(f, "hwreg({name}"),
                    None => write!(f, "hwreg({}", field(0, 6)),
                }?;
                match (field(6, 5), field(11, 5) + 1) {
                    (0, 32) => f.write_str(")"),
                    (offset, size) => write!(f, ", {offset}, {size})"),
                }
            }
            (_, Some(name)) => f.write_str(name),
            (Style::Hex, _) if value < 0 => write!(f, "{prefix}-{:#x}", -value),
            (Style::Hex, _) => write!(f, "{prefix}{value:#x}"),
            (Style::HexAbove(most), _) if value > most => write!(f, "{prefix}{value:#x}"),
            (Style::Lanes, _) => {
                write!(f, "{prefix}[{}", field(0, 3))?;
                (1..8).try_for_each(|lane| write!(f, ",{}", field(3 * lane, 3)))?;
                f.write_str("]")
            }
            (Style::Swizzle { has_modes }, _) => {
                f.write_str(prefix)?;
                swizzle::write(f, value as u16, has_modes)
            }
            (
                Style::Message {
                    has_operation: true,
                },
                _,
            ) if value & !0x37f == 0 => {
                write!(
                    f,
                    "sendmsg({}, {}, {})",
                    field(0, 4),
                    field(4, 3),
                    field(8, 2)
                )
            }
            (
                Style::Message {
                    has_operation: false,
                },
                _,
            ) if value <= 0xff => write!(f, "sendmsg({value}, 0, 0)"),
            (Style::Parts { parts, ignored }, _) => {
                let bits = value as u16 & !ignored;
                write_parts(f, notation, Counters { bits, parts })
            }
            _ => write!(f, "{prefix}{value}"),
        }
    }
}

/// A value that the names cannot give back is written as a number.
fn write_parts(f: &mut Formatter<'_>, notation: &Notation, counters: Counters) -> fmt::Result {
    if let Some(name) = notation.names.of(counters.bits.into()) {
        return f.write_str(name);
    }
    let covered = counters.parts.iter().fold(0, |all, part| all | part.0);
    let names = || counters.values().map(|(names, value)| names.of(value));
    if counters.bits & !covered != 0 || names().any(|name| name.is_none()) {
        return write!(f, "{:#x}", counters.bits);
    }
    let mut separator = "";
    for name in names().flatten().filter(|name| !name.is_empty()) {
        write!(
            f,
            "{}{name}",
            core::mem::replace(&mut separator, notation.prefix)
        )?;
    }
    Ok(())
}
