//! Finds each name of a word or field, and the value beside it.

use alloc::format;
use alloc::vec::Vec;

use kdscope_assembler::field_names;
use kdscope_assembler::scan::{self, after, excerpt, has, in_word, skip, span};
use kdscope_model::layout::{Layout, dword_index};
use kdscope_model::limits;

use crate::error::Error;
use crate::reading::{Input, Notes};
use crate::vocabulary;
use crate::wrapping::Line;

/// Linux's headers count a register from the start of its segment, on gfx9 and from gfx10 on.
const SEGMENT_STARTS: [u32; 3] = [0, 0x2000, 0x1260];

#[derive(Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Number(i64),
    /// A register's value in digits that could be decimal or hex.
    Digits(&'a str),
    /// A constant of Mesa's, such as `SQ_SEL_X`.
    Name(&'a str),
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub line: usize,
    /// The word that was named last.
    pub within: &'a str,
    pub name: &'a str,
    pub value: Value<'a>,
    /// The function that a compiler's comments are about.
    pub function: &'a str,
}

#[derive(Default)]
pub struct Pairs<'a> {
    pub all: Vec<Pair<'a>>,
    pub notes: Notes,
    /// A register's name and address, where a header gives that in place of a value.
    pub address: Option<(&'a str, i64)>,
    /// Whether a register's value is hex without `0x`, so that the others are too.
    pub has_bare_hex: bool,
    /// Whether the words are spelt as tools spell the hardware's own registers.
    pub are_live: bool,
    /// Whether they are given field by field, as only Mesa's dumps of live registers do.
    pub are_spelt_out: bool,
}

/// Whether `VGPRS` or `SGPRS`, a part of the line, is the register's field there, and not a count.
pub fn is_field_spelling(line: &Line, name: &str) -> bool {
    let start = name.as_ptr().addr() - line.text.as_ptr().addr();
    let (lead, rest) = (&line.text[..start], &line.text[start + name.len()..]);
    let is_qualified = lead == "."
        || lead.ends_with(['.', ':', '_'])
            && has(
                &lead[lead.floor_char_boundary(start.saturating_sub(12))..],
                "rsrc",
            );
    let is_mesas = matches!(line.as_typed(name), "VGPRS" | "SGPRS")
        && rest.starts_with(char::is_whitespace)
        && skip(rest, "").starts_with('=')
        && (skip(lead, ";/").is_empty()
            || lead.trim_end().ends_with("<-")
            || has(
                &lead[lead.floor_char_boundary(start.saturating_sub(64))..],
                "rsrc",
            ));
    is_qualified || is_mesas
}

/// The word that follows a name, past any address in brackets; with the punctuation before it and the text after it.
fn word_after(mut text: &str) -> Option<(&str, &str, &str)> {
    text = text
        .strip_prefix(' ')
        .filter(|rest| rest.starts_with(['(', '[']))
        .unwrap_or(text);
    if text.starts_with(['(', '[']) {
        text = span(&text[1..], |c| !"()[]".contains(c)).1.get(1..)?;
    }
    let (gap, rest) = span(text, |c| " \t'\"`=:<>-|".contains(c));
    let (gap, rest) = rest
        .strip_prefix("is ")
        .map_or((gap, rest), |rest| ("=", rest));
    let (word, rest) = span(rest, in_word);
    Some((gap, word, rest))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A register with fields in it, whose value people write in hex.
    Register,
    /// A word that is one number.
    Word,
    Field,
}

impl<'a> Pairs<'a> {
    pub fn of(input: &Input<'a>) -> Result<Self, Error> {
        let mut pairs = Self::default();
        let mut pair = Pair {
            line: 0,
            within: "",
            name: "",
            value: Value::Number(0),
            function: "",
        };
        let mut is_kernel = true;
        // Metadata and remarks share some names with the fields, and are about kernels of their own.
        let has_metadata = input.mentions(&[".vgpr_count:", ".sgpr_count:"]);
        let is_of_counts = |line: &Line| {
            has_metadata && skip(line.text, "-").starts_with('.')
                || scan::has_any(line.text, &["remark:", "[bytes/"])
        };
        for line in input.lines {
            if let Some(name) = after(line.text, "-- begin function ") {
                pair.function = line.as_typed(name);
            }
            if line.text.ends_with(" info:") {
                is_kernel = !line.text.ends_with("function info:");
            }
            let mut rest = if is_kernel && !is_of_counts(line) {
                line.text
            } else {
                ""
            };
            pair.line = line.number;
            while !rest.is_empty() {
                (pair.name, rest) = span(span(rest, |c| !in_word(c)).1, in_word);
                let least = if pair.within.is_empty() { 4 } else { 2 };
                if (least..=64).contains(&pair.name.len())
                    && pair.name.starts_with(char::is_alphabetic)
                {
                    pairs.take(input, line, &mut pair, rest);
                }
            }
            Error::check(pairs.all.len(), limits::TEXT_LINES / 8, "named values")?;
        }
        Ok(pairs)
    }

    fn take(&mut self, input: &Input, line: &Line<'a>, pair: &mut Pair<'a>, rest: &'a str) {
        if let Some((word, field)) = pair.name.split_at_checked("compute_pgm_rsrc1_".len())
            && word.starts_with("compute_pgm_rsrc")
            && field_names::is_field(Layout::KernelDescriptor, field)
        {
            (pair.within, pair.name) = (word.trim_end_matches('_'), field);
        }
        let Some((gap, word, end)) = word_after(rest) else {
            return;
        };
        let is_stated = gap.contains(['=', ':', '<']);
        let may_be_word = has(pair.name, "rsrc")
            || is_stated
            || word.starts_with(char::is_numeric)
            || word.len() == 8;
        let kind = match may_be_word
            .then(|| vocabulary::any_word(pair.name))
            .flatten()
        {
            Some(word) if vocabulary::is_register(word) => Kind::Register,
            Some(_) => Kind::Word,
            None => Kind::Field,
        };
        if kind != Kind::Field {
            pair.within = pair.name;
            self.are_live |= has(gap, "<-") || scan::starts_with_any(pair.name, &["reg", "mm"]);
        }
        let is_count =
            matches!(pair.name, "vgprs" | "sgprs") && !is_field_spelling(line, pair.name);
        // `uint32_t priv : 1;` gives a width.
        let is_bit_field = gap.trim() == ":" && end.starts_with(';');
        let is_alone = line.uncommented().starts_with(pair.name) && skip(end, ",;").is_empty();
        // In prose only a word's value can be told from other numbers.
        let is_given = is_stated
            || kind != Kind::Field && (word.len() > 5 || word.starts_with("0x") || is_alone);
        if !is_given
            || is_count
            || is_bit_field
            || pair.within.is_empty() && !vocabulary::is_kernel_field(pair.name)
        {
            return;
        }
        if kind == Kind::Register && has(gap, "<-") && skip(end, "").starts_with('=') {
            // Mesa prints a command's dword, and then its fields.
            self.are_spelt_out = true;
            let dword = scan::first_word(line.text).0;
            if let Some(value) = scan::in_radix(dword, 16).filter(|_| dword.len() == 8) {
                self.all.push(Pair {
                    value: Value::Number(value as i64),
                    ..*pair
                });
            }
            return;
        }
        // `2*n` is not 2.
        let is_expression = end.starts_with(['+', '*', '/', '&', '|'])
            || scan::starts_with_any(end, &[" << ", " + ", " * ", " & "]);
        let value = self.value(kind, gap, word, end).filter(|_| !is_expression);
        let is_field_of_next = kind != Kind::Field
            && skip(end, "").starts_with([':', '='])
            && scan::number(word).is_none();
        match value {
            Some(Value::Number(number)) if is_address(input, line, pair.name, number) => {
                self.address
                    .get_or_insert((line.as_typed(pair.name), number));
                self.notes
                    .add(&address_note(line.as_typed(pair.name), number));
            }
            // llc's comment gives this one in registers.
            Some(Value::Number(number))
                if pair.name == "accumoffset" && line.text.starts_with(';') =>
            {
                self.all.push(Pair {
                    value: Value::Number(number / 4 - 1),
                    ..*pair
                });
            }
            Some(value) => self.all.push(Pair { value, ..*pair }),
            None if is_stated
                && !word.is_empty()
                && !is_field_of_next
                && vocabulary::is_kernel_field(pair.name) =>
            {
                let typed = excerpt(line.as_typed(skip(rest, "=:")));
                self.notes.add(&format!(
                    "{} was skipped: \"{typed}\" is not a number.",
                    line.as_typed(pair.name)
                ));
            }
            None => {}
        }
    }

    fn value(&mut self, kind: Kind, gap: &str, word: &'a str, end: &str) -> Option<Value<'a>> {
        // Mesa and umr print a value again in hex.
        let in_hex = end.strip_prefix(" (0x").map(|rest| span(rest, in_word).0);
        let number = scan::number(word);
        let is_padded = word.len() == 8 && word.starts_with('0');
        let value = match (kind, number) {
            (_, Some(_)) if word.starts_with("0x") || in_hex.is_some() => number?,
            (Kind::Field, None) if self.are_live && has(word, "_") => {
                return Some(Value::Name(word));
            }
            (Kind::Field, _) => number?,
            (Kind::Register, Some(10..))
                if !is_padded && !gap.ends_with('-') && word.len() <= 8 && scan::is_hex(word) =>
            {
                return Some(Value::Digits(word));
            }
            (_, Some(number)) if !is_padded => number,
            _ => {
                let value = scan::in_radix(word, 16)
                    .filter(|_| word.contains(char::is_numeric) || word.len() == 8)?;
                self.has_bare_hex |= kind == Kind::Register;
                value
            }
        } as i64;
        let is_negative = gap.ends_with('-') && !gap.ends_with("<-");
        Some(Value::Number(if is_negative {
            value.wrapping_neg()
        } else {
            value
        }))
    }
}

pub fn address_note(name: &str, address: i64) -> alloc::string::String {
    format!("{name} = {address:#x} is the register's address, not a value.")
}

fn is_address(input: &Input, line: &Line, name: &str, value: i64) -> bool {
    let Some(word) =
        field_names::word(Layout::Registers, name).filter(|word| !word.name.is_empty())
    else {
        return false;
    };
    let address = word.key(input.target.processor.family);
    let is_defined = line.text.starts_with("#define");
    let starts = &SEGMENT_STARTS[..if is_defined { 3 } else { 1 }];
    value == i64::from(address)
        || starts
            .iter()
            .any(|start| value == i64::from(dword_index(address)) - i64::from(*start))
}
