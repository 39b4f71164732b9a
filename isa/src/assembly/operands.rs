//! The spellings of operands.

use alloc::vec::Vec;

use crate::operand::WIDEST;
use crate::register::SGPRS;
use crate::table::Modifier;
use crate::{File, Registers};

pub(super) type Evaluate<'a, 'b> = &'b dyn Fn(&'a str) -> Option<i64>;

#[derive(Clone, Copy, Debug)]
pub(super) enum ParsedOperand<'a> {
    Registers(Registers),
    /// `off`, where registers could stand.
    Off,
    Constant(&'a str),
}

/// Each file's prefix, and how many registers it has on the processor that has most.
const NUMBERED: [(&str, File, i64); 5] = [
    ("v", File::Vgpr, 1024),
    ("s", File::Sgpr, SGPRS as i64),
    ("acc", File::Agpr, 256),
    ("a", File::Agpr, 256),
    ("ttmp", File::Ttmp, 16),
];

const PAIRS: [(&str, File); 6] = [
    ("vcc", File::Vcc),
    ("exec", File::Exec),
    ("flat_scratch", File::FlatScratch),
    ("xnack_mask", File::XnackMask),
    ("tba", File::TrapBase),
    ("tma", File::TrapMemory),
];

pub(super) fn in_symbol(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '$' | '\\')
}

/// A leading symbol, bare or without its quotes, and the rest.
pub(super) fn symbol(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    quoted.unwrap_or_else(|| text.split_at(text.find(|c| !in_symbol(c)).unwrap_or(text.len())))
}

/// Drops blanks and comments from the start.
fn past_blanks(mut text: &str) -> &str {
    while let Some(comment) = text.trim_start().strip_prefix("/*") {
        text = comment.split_once("*/").map_or("", |(_, rest)| rest);
    }
    text.trim_start()
}

/// Splits before the first of `ends` that is outside brackets, quotes and comments.
fn until<'a>(text: &'a str, ends: &[u8]) -> (&'a str, &'a str) {
    let (mut depth, mut at) = (0, 0);
    while let [byte, rest @ ..] = &text.as_bytes()[at..] {
        let past = |end: &str, from| {
            text[from..]
                .find(end)
                .map_or(text.len(), |it| from + it + end.len())
        };
        at = match (byte, rest.first()) {
            _ if depth == 0 && ends.contains(byte) => break,
            (b'/', Some(b'*')) => past("*/", at + 2),
            (b'"', _) => past("\"", at + 1),
            _ => {
                depth += i32::from(b"([".contains(byte)) - i32::from(b")]".contains(byte));
                at + 1
            }
        };
    }
    text.split_at(at)
}

/// The pieces between commas.
pub(super) fn fields(mut text: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let (field, rest) = until(past_blanks(text), b",");
        text = rest.get(1..).unwrap_or("");
        (!(field.is_empty() && rest.is_empty())).then(|| field.trim_end())
    })
}

/// What lies between the `[` at the start and its `]`, and the rest.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = until(text.strip_prefix('[')?, b"]");
    Some((inside, rest.get(1..)?))
}

/// Drops the signs, bars and calls that change a source's value.
fn past_source_modifiers(mut text: &str) -> &str {
    loop {
        text = past_blanks(text);
        let starts = ["-", "|", "abs(", "neg(", "sext("];
        match starts.iter().find_map(|start| text.strip_prefix(start)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Registers that are there, and whose numbers are not known or not possible.
pub(super) struct Unreadable;

/// The registers at the start of `text`, and the rest.
fn registers<'a>(
    text: &'a str,
    evaluate: Evaluate<'a, '_>,
) -> Result<Option<(Registers, &'a str)>, Unreadable> {
    let (word, rest) = text.split_at(text.find(|c| !in_symbol(c)).unwrap_or(text.len()));
    let found = |file, first, count| Ok(Some((Registers::new(file, first, count), rest)));
    for (name, file) in PAIRS {
        match word.strip_prefix(name) {
            Some("") => return found(file, 0, 2),
            Some("_lo") => return found(file, 0, 1),
            Some("_hi") => return found(file, 1, 1),
            _ => {}
        }
    }
    if word == "m0" {
        return found(File::M0, 0, 1);
    }
    let whole = word
        .strip_suffix(".l")
        .or(word.strip_suffix(".h"))
        .unwrap_or(word);
    for (prefix, file, size) in NUMBERED {
        let (ends, rest) = match (whole.strip_prefix(prefix), past_blanks(rest)) {
            (Some(""), rest) if rest.starts_with('[') => {
                let (inside, rest) = bracketed(rest).ok_or(Unreadable)?;
                let (first, last) = until(inside, b":");
                let ends = [first, last.get(1..).unwrap_or(first)];
                (ends.map(|end| evaluate(end.trim())), rest)
            }
            (Some(digits), _)
                if !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit()) =>
            {
                ([digits.parse().ok(); 2], rest)
            }
            _ => continue,
        };
        return match ends {
            [Some(first @ 0..), Some(last)]
                if (first..size).contains(&last) && last - first < WIDEST.into() =>
            {
                let count = (last - first + 1) as u8;
                Ok(Some((Registers::new(file, first as u16, count), rest)))
            }
            _ => Err(Unreadable),
        };
    }
    Ok(None)
}

/// An instruction's operands and modifiers.
#[derive(Default)]
pub(super) struct Operands<'a> {
    pub spelt: Vec<ParsedOperand<'a>>,
    pub modifiers: Vec<Modifier>,
}

impl<'a> Operands<'a> {
    /// `is_image` allows a list of addresses that are not neighbours, and the modifier `a16`.
    pub fn parse(
        text: &'a str,
        is_image: bool,
        evaluate: Evaluate<'a, '_>,
    ) -> Result<Self, Unreadable> {
        let mut operands = Self::default();
        for field in fields(text) {
            // Blanks part operands too, but after the first word only registers are taken for operands.
            let (mut rest, mut is_first) = (past_source_modifiers(field), true);
            while !rest.is_empty() {
                let (word, after_word) = until(rest, b" \t");
                let (name, after_name) = symbol(word);
                rest = if is_image && word == "a16" && !operands.spelt.is_empty() {
                    after_word
                } else if let Some((registers, rest)) = registers(rest, evaluate)? {
                    operands.spelt.push(ParsedOperand::Registers(registers));
                    until(rest.trim_start_matches(['|', ')']), b" \t").1
                } else if let Some((list, rest)) = bracketed(rest) {
                    operands.list(list, is_image, evaluate)?;
                    rest
                } else {
                    let is_modifier = operands.modifier(word) || after_name.starts_with(':');
                    if word == "off" {
                        operands.spelt.push(ParsedOperand::Off);
                    } else if is_first && !is_modifier && !is_attribute(name) {
                        operands.spelt.push(ParsedOperand::Constant(field));
                    }
                    after_word
                };
                (rest, is_first) = (past_source_modifiers(rest), false);
            }
        }
        Ok(operands)
    }

    fn modifier(&mut self, word: &str) -> bool {
        let modifier = match word {
            "glc" | "sc0" => Modifier::Returns,
            _ if word.starts_with("th:") && word.ends_with("_RETURN") => Modifier::Returns,
            "lds" => Modifier::Lds,
            "gds" => Modifier::Gds,
            _ => return false,
        };
        if !self.modifiers.contains(&modifier) {
            self.modifiers.push(modifier);
        }
        true
    }

    /// `[s0, s1]` is `s[0:1]`. An image's addresses stay apart.
    fn list(
        &mut self,
        list: &'a str,
        is_image: bool,
        evaluate: Evaluate<'a, '_>,
    ) -> Result<(), Unreadable> {
        let is_apart = is_image && self.spelt.len() == 1;
        for (index, item) in fields(list).enumerate() {
            let (next, _) = registers(item, evaluate)?.ok_or(Unreadable)?;
            match self.spelt.last_mut() {
                Some(ParsedOperand::Registers(run)) if index > 0 && !is_apart => {
                    let start = match (run.file, next.file) {
                        (File::Sgpr, File::Vcc) => (File::Sgpr, SGPRS + next.first),
                        _ => (next.file, next.first),
                    };
                    if (run.file, run.end()) != start || run.count + next.count > WIDEST {
                        return Err(Unreadable);
                    }
                    run.count += next.count;
                }
                _ => self.spelt.push(ParsedOperand::Registers(next)),
            }
        }
        Ok(())
    }
}

/// `attr3.x`, which interpolation has among its sources.
fn is_attribute(word: &str) -> bool {
    let number = word
        .strip_prefix("attr")
        .and_then(|rest| rest.split_once('.'));
    number.is_some_and(|(number, _)| number.parse::<u8>().is_ok())
}
