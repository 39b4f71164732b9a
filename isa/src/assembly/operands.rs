//! Cuts what follows a mnemonic into registers and other words.

use alloc::vec::Vec;

use crate::operand::{ABS, NEG, SAYS_HALF, SEXT};
use crate::place::{Place, WIDEST};
use crate::register::SGPRS;
use crate::{File, Half, Registers};

pub(super) type Evaluate<'a, 'b> = &'b dyn Fn(&'a str) -> Option<i64>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Item<'a> {
    /// With the flags of an operand.
    Registers(Registers, Half, u8),
    /// A constant, `off` or a modifier. After the first word between two commas, it can only be a modifier.
    Word { text: &'a str, is_first: bool },
}

/// An image instruction has up to 16 operands and 11 modifiers.
const MOST_ITEMS: usize = 32;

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
pub(super) fn past_blanks(mut text: &str) -> &str {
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

/// Takes the signs, bars and calls that change a source's value from the start, as the flags of an operand.
pub(super) fn source_modifiers(mut text: &str) -> (u8, &str) {
    const STARTS: [(&str, u8); 5] = [
        ("-", NEG),
        ("neg(", NEG),
        ("|", ABS),
        ("abs(", ABS),
        ("sext(", SEXT),
    ];
    let mut flags = 0;
    loop {
        text = past_blanks(text);
        let found = STARTS
            .iter()
            .find_map(|&(start, flag)| Some((flag, text.strip_prefix(start)?)));
        match found {
            Some((flag, rest)) if flags & flag == 0 => (flags, text) = (flags | flag, rest),
            _ => return (flags, text),
        }
    }
}

/// The word at the start, and the rest. Blanks around an operator or a colon do not end it.
fn expression(text: &str) -> (&str, &str) {
    const OPERATORS: [char; 10] = [':', '+', '*', '/', '%', '&', '^', '<', '>', '='];
    let (mut rest, has_bars) = (text, text.starts_with(['|']) || text.starts_with("-|"));
    loop {
        let (word, after) = until(rest, b" \t");
        rest = past_blanks(after);
        let joins = |c: char| OPERATORS.contains(&c) || c == '-' || c == '|' && !has_bars;
        let is_joined = word.ends_with(joins) && !word.ends_with("*/")
            || rest.starts_with(OPERATORS)
            || rest
                .strip_prefix(joins)
                .is_some_and(|it| it.starts_with(' '));
        if !is_joined || rest.is_empty() {
            return (&text[..text.len() - after.len()], rest);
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
    let rest = &text[whole.len()..];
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

/// `is_image` allows a list of addresses that are not neighbours, and the modifier `a16`.
pub(super) fn items<'a>(
    text: &'a str,
    is_image: bool,
    evaluate: Evaluate<'a, '_>,
) -> Result<Vec<Item<'a>>, Unreadable> {
    let mut items = Vec::new();
    for field in fields(text) {
        let (mut rest, mut is_first) = (field, true);
        while !rest.is_empty() {
            let (mut flags, bare) = source_modifiers(rest);
            let is_a16 = is_image && !items.is_empty() && symbol(rest).0 == "a16";
            rest = if let Some((registers, after)) = registers(bare, evaluate)?.filter(|_| !is_a16)
            {
                let (suffix, after) =
                    after.split_at(after.find(|c| !in_symbol(c)).unwrap_or(after.len()));
                let half = match suffix {
                    ".l" => Half::Low,
                    ".h" => Half::High,
                    "" => Half::Whole,
                    _ => return Err(Unreadable),
                };
                flags |= if half == Half::Whole { 0 } else { SAYS_HALF };
                items.push(Item::Registers(registers, half, flags));
                let closes =
                    |c: char| c == ')' || c == '|' && flags & ABS != 0 || c.is_whitespace();
                past_blanks(past_blanks(after).trim_start_matches(closes))
            } else if let Some((inside, after)) = bracketed(rest) {
                list(&mut items, inside, is_image, evaluate)?;
                past_blanks(after)
            } else {
                let (text, after) = expression(rest);
                items.push(Item::Word { text, is_first });
                after
            };
            is_first = false;
            if items.len() > MOST_ITEMS {
                return Err(Unreadable);
            }
        }
    }
    Ok(items)
}

/// `[s0, s1]` is `s[0:1]`. An image's addresses stay apart.
fn list<'a>(
    items: &mut Vec<Item<'a>>,
    list: &'a str,
    is_image: bool,
    evaluate: Evaluate<'a, '_>,
) -> Result<(), Unreadable> {
    let is_apart = is_image && items.len() == 1;
    for (index, item) in fields(list).enumerate() {
        let (next, _) = registers(item, evaluate)?.ok_or(Unreadable)?;
        match items.last_mut() {
            Some(Item::Registers(run, ..)) if index > 0 && !is_apart => {
                let is_next = Place::of_register(run.file, run.end())
                    == Place::of_register(next.file, next.first);
                if !is_next || run.count + next.count > WIDEST {
                    return Err(Unreadable);
                }
                run.count += next.count;
            }
            _ => items.push(Item::Registers(next, Half::Whole, 0)),
        }
    }
    Ok(())
}
