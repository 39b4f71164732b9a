//! The values of modifiers and immediates, from their text. The table's notations are read backwards.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::operands::{Evaluate, fields, past_blanks, symbol};
use crate::ModifierKind;
use crate::format::swizzle;
use crate::instruction::{MODE_REGISTER, SELECT_DWORD, UNUSED_PRESERVE};
use crate::table::{ModifierField, Names, Notation, Style};

fn without_blanks(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace())
}

fn named(names: Names, text: &str) -> Option<i32> {
    let found = names
        .iter()
        .find(|(_, name)| without_blanks(name).eq(without_blanks(text)));
    found.map(|it| it.0)
}

/// What lies in the brackets of `name(..)`.
pub(super) fn arguments<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    past_blanks(text.strip_prefix(name)?)
        .strip_prefix('(')?
        .strip_suffix(')')
}

/// `key` and `value` of `key:value`.
pub(super) fn key_and_value(word: &str) -> Option<(&str, &str)> {
    let (key, rest) = symbol(word);
    Some((key, past_blanks(past_blanks(rest).strip_prefix(':')?)))
}

pub(super) fn immediate<'a>(
    notation: &Notation,
    text: &'a str,
    evaluate: Evaluate<'a, '_>,
) -> Option<i64> {
    let spelt = match notation.style {
        Style::HardwareRegister => hardware_register(notation.names, text, evaluate),
        Style::Message { .. } => named(notation.names, text)
            .map(i64::from)
            .or_else(|| message(text, evaluate)),
        Style::Parts { parts, .. } => counters(parts, text, evaluate),
        _ => named(notation.names, text).map(i64::from),
    };
    spelt.or_else(|| evaluate(text.strip_prefix(notation.prefix).unwrap_or(text)))
}

fn hardware_register<'a>(names: Names, text: &'a str, evaluate: Evaluate<'a, '_>) -> Option<i64> {
    let mut arguments = fields(arguments(text, "hwreg")?);
    let id = match arguments.next()? {
        // The assembler takes both names wherever the register chooses the VGPR banks.
        "HW_REG_MODE" | "HW_REG_WAVE_MODE" => MODE_REGISTER.into(),
        other => named(names, other)
            .map(i64::from)
            .or_else(|| evaluate(other))?,
    };
    let offset = arguments.next().map_or(Some(0), evaluate)?;
    let size = arguments.next().map_or(Some(32), evaluate)?;
    Some(id & 63 | (offset & 31) << 6 | (size.wrapping_sub(1) & 31) << 11)
}

fn message<'a>(text: &'a str, evaluate: Evaluate<'a, '_>) -> Option<i64> {
    let mut each = fields(arguments(text, "sendmsg")?).zip([0, 4, 8]);
    each.try_fold(0, |bits, (argument, shift)| {
        Some(bits | (evaluate(argument)? & 0xff) << shift)
    })
}

/// A counter that is not named has the value that goes unsaid.
fn counters<'a>(parts: &[(u16, Names)], text: &'a str, evaluate: Evaluate<'a, '_>) -> Option<i64> {
    let mut values = Vec::from_iter(parts.iter().map(|part| named(part.1, "").unwrap_or(0)));
    for counter in text.split_inclusive(')') {
        let counter = counter.trim_start_matches([' ', '\t', ',', '&', '|']);
        let (name, argument) = counter.strip_suffix(')')?.split_once('(')?;
        let starts = |it: (i32, &str)| {
            it.1.split_once('(')
                .is_some_and(|it| it.0 == name.trim_end())
        };
        let index = parts.iter().position(|part| part.1.iter().any(starts))?;
        let limit = 1 << parts[index].0.count_ones();
        let number = || evaluate(argument).filter(|it| (0..limit).contains(it));
        values[index] = named(parts[index].1, counter).or_else(|| Some(number()? as i32))?;
    }
    let mut bits = 0;
    for (&(mask, _), value) in parts.iter().zip(values) {
        let own = (0..16).filter(|bit| mask >> bit & 1 == 1).enumerate();
        bits |= own
            .map(|(index, bit)| i64::from(value >> index & 1) << bit)
            .sum::<i64>();
    }
    Some(bits)
}

impl ModifierField {
    /// Its value where the text does not have it.
    pub(super) fn unsaid(&self) -> i32 {
        use ModifierKind::{BankMask, DstSel, DstUnused, OpSelHi, RowMask, Src0Sel, Src1Sel};
        let names = self.number.notation.names;
        let mut unsaid = names.iter().filter(|it| it.1.is_empty()).map(|it| it.0);
        match self.kind {
            DstSel | Src0Sel | Src1Sel => SELECT_DWORD,
            DstUnused => UNUSED_PRESERVE,
            RowMask | BankMask => 0xf,
            OpSelHi => unsaid.last().unwrap_or(0),
            _ => unsaid.next().unwrap_or(0),
        }
    }

    /// Whether a word of the text is about this modifier.
    pub(super) fn owns(&self, word: &str) -> bool {
        let notation = self.number.notation;
        let key = key_and_value(word).map_or(word, |it| it.0);
        let has_key = |text: &str| {
            text.strip_prefix(key)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
        };
        // Most words are operands, and one search through the joined names rules them out.
        key != word && has_key(notation.prefix)
            || !key.is_empty()
                && notation.names.texts.contains(key)
                && notation.names.iter().any(|it| has_key(it.1))
    }

    /// The value of a word that it owns. The words of gfx12's cache policy each give their own bits.
    pub(super) fn value<'a>(&self, word: &'a str, evaluate: Evaluate<'a, '_>) -> Option<i64> {
        let notation = self.number.notation;
        let find = |word: &str| {
            let found = notation
                .names
                .iter()
                .find(|it| it.1.split(' ').any(|own| own == word));
            found.map(|it| i64::from(it.0))
        };
        let Some((key, value)) = key_and_value(word) else {
            return find(word);
        };
        if let Some(list) = value.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            return match Option::<Vec<_>>::from_iter(fields(list).map(evaluate)) {
                Some(numbers) => self.list(key, &numbers),
                None => find(&String::from_iter(without_blanks(word).map(char::from))),
            };
        }
        match (self.kind, evaluate(value)) {
            (ModifierKind::Offset, None) => pattern(value, evaluate),
            // Both spellings turn it on.
            (ModifierKind::BoundCtrl, Some(0)) if key == "bound_ctrl" => Some(1),
            (ModifierKind::Omod, Some(1)) => Some(0),
            (_, Some(number)) => {
                find(&format!("{key}:{number}"))
                    .or((notation.prefix.strip_suffix(':') == Some(key)).then_some(number))
            }
            (ModifierKind::Dim, None) if !value.starts_with("SQ_") => {
                find(&format!("dim:SQ_RSRC_IMG_{value}"))
            }
            (_, None) => find(&format!("{key}:{value}")),
        }
    }

    /// The assembler fills a short list with zeros.
    fn list(&self, key: &str, numbers: &[i64]) -> Option<i64> {
        let notation = self.number.notation;
        if let Style::Lanes = notation.style {
            return Some(
                numbers
                    .iter()
                    .take(8)
                    .rfold(0, |bits, lane| bits << 3 | lane & 7),
            );
        }
        let is_it = |name: &str| {
            let list = name
                .strip_prefix(key)?
                .strip_prefix(":[")?
                .strip_suffix(']')?;
            let mut given = numbers.iter().copied();
            let is_start = list
                .split(',')
                .all(|own| own.parse() == Ok(given.next().unwrap_or(0)));
            Some(is_start && given.all(|rest| rest == 0))
        };
        let mut alike = notation.names.iter().filter(|it| is_it(it.1) == Some(true));
        // The assembler sets the bit of `op_sel_hi` for a source that the instruction lacks.
        let found = match self.kind {
            ModifierKind::OpSelHi => alike.last(),
            _ => alike.next(),
        };
        let is_unsaid = numbers.iter().all(|&it| it == i64::from(self.unsaid() & 1));
        found
            .map(|it| it.0)
            .or(is_unsaid.then(|| self.unsaid()))
            .map(i64::from)
    }
}

/// The offset that `swizzle(..)` stands for.
fn pattern<'a>(text: &'a str, evaluate: Evaluate<'a, '_>) -> Option<i64> {
    let mut arguments = fields(arguments(text, "swizzle")?);
    let pattern = match arguments.next()? {
        "BITMASK_PERM" => swizzle::of_letters(arguments.next()?.trim_matches('"')),
        mode => {
            let numbers = arguments.map(|it| evaluate(it)?.try_into().ok());
            swizzle::of_numbers(mode, &Option::<Vec<_>>::from_iter(numbers)?)
        }
    };
    pattern.map(i64::from)
}
