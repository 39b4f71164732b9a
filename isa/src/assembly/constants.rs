//! Operands that are no registers: numbers, floats, special sources and labels.

use super::numbers::arguments;
use super::operands::{Evaluate, in_symbol, source_modifiers, symbol};
use crate::constant::{NumberType, SPECIALS};
use crate::operand::NEG;
use crate::operation::{Binary, Control, Operation};
use crate::place::Place;
use crate::{Instruction, Operand};

/// Why a statement names a label.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reference {
    /// It branches there.
    Target,
    /// It makes the label's address from that of `s_getpc`.
    Address,
    /// A source is a name with no value. Unless that is a label, it may stand for a register.
    Value,
}

pub(super) type Named<'a> = Option<(Reference, &'a str)>;

/// A source such as `null` or `scc`.
pub(super) fn special(name: &str) -> Option<Place> {
    let short = |name| str::trim_start_matches(name, "src_");
    let found = SPECIALS.iter().find(|it| short(it.1) == short(name));
    found
        .map(|it| Place::of_constant(it.0))
        .or((name == "null").then_some(Place::NULL))
}

/// The label that an operand of the instruction branches to, or makes the address of.
pub(super) fn label<'a>(instruction: &Instruction, text: &'a str) -> Named<'a> {
    match (instruction.operation, symbol(text)) {
        (Operation::Control(Control::Jump | Control::Branch(_) | Control::Call), (name, rest)) => {
            Some((Reference::Target, if rest.is_empty() { name } else { text }))
        }
        (
            Operation::Carrying(Binary::Add, _)
            | Operation::Wide(Binary::Add, _)
            | Operation::Control(Control::AddPc),
            _,
        ) => addressed(text).map(|name| (Reference::Address, name)),
        _ => None,
    }
}

/// The label in `f@rel32@lo+4` or `(f-.Lpost_getpc0)>>32`, as compilers write calls and long branches.
fn addressed(text: &str) -> Option<&str> {
    let (name, rest) = symbol(text.strip_prefix('(').unwrap_or(text));
    let is_address = match rest.strip_prefix('-') {
        Some(origin) => matches!(
            symbol(origin).1,
            "" | ")&4294967295" | ")&0xffffffff" | ")>>32"
        ),
        None => rest.split_once('+').is_some_and(|(kind, addend)| {
            // The addend makes up for the distance from s_getpc.
            matches!(kind, "@rel32@lo" | "@rel32@hi" | "@rel64")
                && matches!(addend.parse(), Ok(4..=64))
        }),
    };
    (is_address && !name.is_empty()).then_some(name)
}

/// Whether a text with no value may be a macro's name for a register.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit() && c != '.') && text.chars().all(in_symbol)
}

/// Gives a source its value, in the encoding that the assembler would choose. `None` if the text does not give one.
pub(super) fn source<'a>(
    mut operand: Operand,
    text: &'a str,
    major: u8,
    evaluate: Evaluate<'a, '_>,
) -> Option<Operand> {
    let (flags, text) = without_source_modifiers(text);
    operand.flags = flags;
    if let Some(place) = special(text) {
        return Some(Operand { place, ..operand });
    }
    let number_type = operand.slot().number_type;
    let (short, long) = (arguments(text, "lit"), arguments(text, "lit64"));
    let number = long.or(short).unwrap_or(text);
    let (bits, is_float) = match (number_type.float_code(number), evaluate(number)) {
        (Some(code), _) => (number_type.float_bits(code)?, true),
        (None, Some(integer)) => (integer as u64, false),
        (None, None) => (float(number, number_type)?, true),
    };
    let is_always_literal = operand.slot().bits.count == 0;
    let inline = number_type
        .inline_code(bits, major)
        .filter(|_| number == text && !is_always_literal);
    let fits_a_dword =
        bits >> 32 == 0 || i32::try_from(bits as i64).is_ok() && number_type != NumberType::F64;
    let (place, bits) = match inline {
        Some(code) => (Place::of_constant(code), 0),
        None if long.is_some() || number_type == NumberType::K64 => (Place::LITERAL_64, bits),
        // Of a double, the literal is the high half.
        None if number_type == NumberType::F64 && (is_float || bits as u32 == 0 && bits != 0) => {
            match bits as u32 {
                0 => (Place::LITERAL, bits >> 32),
                _ => (Place::LITERAL_64, bits),
            }
        }
        None if fits_a_dword || !number_type.is_64_bit() => (Place::LITERAL, bits & 0xffff_ffff),
        None => (Place::LITERAL_64, bits),
    };
    Some(Operand {
        place,
        number: bits as i64,
        ..operand
    })
}

/// A minus before a number is part of the number.
fn without_source_modifiers(text: &str) -> (u8, &str) {
    let (mut flags, mut rest) = source_modifiers(text);
    let mut opening = text[..text.len() - rest.len()].trim_end();
    if opening.ends_with('-') && special(rest).is_none() {
        opening = &opening[..opening.len() - 1];
        (flags, rest) = (flags & !NEG, &text[opening.len()..]);
    }
    for _ in opening.matches(['(', '|']) {
        rest = rest.trim_end().strip_suffix([')', '|']).unwrap_or(rest);
    }
    (flags, rest.trim())
}

/// The bits of a float that is not inline. Those of 16 bits are left unknown.
fn float(text: &str, number_type: NumberType) -> Option<u64> {
    let value: f64 = text.parse().ok().filter(|_| text.contains('.'))?;
    match number_type {
        NumberType::B32 | NumberType::K32 => Some((value as f32).to_bits().into()),
        NumberType::F64 | NumberType::K64 => Some(value.to_bits()),
        _ => None,
    }
}
