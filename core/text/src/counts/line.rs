//! Finds the counts in a line: labels, and the numbers beside them.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, skip, span};
use kdscope_model::descriptor::count_of;
use kdscope_model::target::Processor;

use super::{neighbours, units};
use crate::fields;
use crate::vocabulary::{self, CountKind, QUALIFIERS, Wording};
use crate::wrapping::Line;

/// These label a size only beside a unit, or before `:` or `=`: "32 KiB shared", but not "8 shared VGPRs".
const ADJECTIVES: [&str; 4] = ["shared", "static", "dynamic", "stack"];
const MOST_WORDS_IN_A_LABEL: usize = 4;

/// A count beside its label.
#[derive(Clone, Copy)]
pub struct LabelledCount<'a> {
    pub key: CountKind,
    /// As typed.
    pub label: &'a str,
    /// The number, or else what stood in its place.
    pub value: Result<u32, &'a str>,
    /// `bytes`, `blocks` and the like; may be empty.
    pub unit: &'a str,
    /// Whether `:` or `=` ties the two together, as tools print them.
    pub is_assigned: bool,
}

impl<'a> LabelledCount<'a> {
    pub fn assigned(key: CountKind, label: &'a str, value: Result<u32, &'a str>) -> Self {
        Self {
            key,
            label,
            value,
            unit: "",
            is_assigned: true,
        }
    }
}

/// The counts in a line, and the numbers that have no label.
#[derive(Default)]
pub struct LineCounts<'a> {
    pub all: Vec<LabelledCount<'a>>,
    pub loose: Vec<&'a str>,
    /// Phrases that count something else than a kernel's own use, such as `user SGPRs 6`.
    pub others: Vec<&'a str>,
}

/// The longest label that starts the text, and what follows it.
fn label(text: &str, wording: Wording) -> Option<(CountKind, &str, &str)> {
    let (mut longest, mut end) = (None, 0);
    for _ in 0..MOST_WORDS_IN_A_LABEL {
        let (word, rest) = span(&text[end..], |c| c.is_ascii_alphabetic() || c == '_');
        end += word.len();
        if word.is_empty() || end > 32 {
            break;
        }
        // Only `wave64` has its number within the word.
        let is_whole = !rest.starts_with(scan::in_word) || word == "wave";
        longest = wording
            .count_kind(&text[..end])
            .filter(|_| is_whole)
            .map(|key| (key, &text[..end], rest))
            .or(longest);
        let gap = span(rest, |c| c == ' ' || c == '\t' || c == '-').0;
        if gap.len() != 1 {
            break;
        }
        end += 1;
    }
    let (key, label, rest) = longest?;
    Some((key, label, units::after_per(key, rest)))
}

/// A count's kind and end, with a `dynamic` that trails a size of LDS.
fn with_trailing_dynamic(key: CountKind, rest: &str, wording: Wording) -> (CountKind, &str) {
    let start = skip(rest, "");
    let bare = label(start, wording).and_then(|(_, label, end)| {
        let has_own_size = skip(end, "").starts_with([':', '='])
            || amount(skip(end, "")).is_some_and(|(_, unit, _)| !unit.is_empty());
        (label == "dynamic" && !has_own_size).then_some(end)
    });
    match start.strip_prefix("(dynamic)").or(bare) {
        Some(end) if key == CountKind::Lds && wording == Wording::Typed => {
            (CountKind::DynamicLds, end)
        }
        _ => (key, rest),
    }
}

/// `lds_kb`, and what follows it.
fn label_with_unit(text: &str) -> Option<(CountKind, &str, &str)> {
    let (word, rest) = span(text, scan::in_word);
    let (label, unit) = word.rsplit_once('_')?;
    Some((
        units::size(unit).and_then(|_| vocabulary::count_kind(label))?,
        word,
        rest,
    ))
}

/// A number as people write one, such as `65,536`, `1.5`, `0x8c` or `16x16`, with any unit of size; and the rest.
pub fn amount(text: &str) -> Option<(&str, &str, &str)> {
    let bytes = text.as_bytes();
    let mut end = usize::from(text.starts_with('-'));
    bytes.get(end).filter(|byte| byte.is_ascii_digit())?;
    let is_hex = text[end..].starts_with("0x");
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    while let Some(&byte) = bytes.get(end) {
        let is_thousands =
            byte == b',' && (1..=3).all(|step| digit_at(end + step)) && !digit_at(end + 4);
        let joins = b".x".contains(&byte) && digit_at(end + 1) || is_thousands;
        if !(byte.is_ascii_digit() || joins || is_hex && (byte.is_ascii_hexdigit() || byte == b'x'))
        {
            break;
        }
        end += 1;
    }
    let (word, after_word) = span(skip(&text[end..], ""), scan::in_word);
    Some(match units::size(word) {
        Some(unit) => (&text[..end], unit, after_word),
        None => (&text[..end], "", &text[end..]),
    })
}

pub fn value<'a>(key: CountKind, digits: &'a str, unit: &str) -> Result<u32, &'a str> {
    /// No processor has as many, so this is a sum over many shaders.
    const MOST_REGISTERS: u32 = 4096;
    let count = match key {
        _ if key.is_size() && unit == "dwords" => {
            count_of(digits, "", 0).map(|count| count.saturating_mul(4))
        }
        _ if key.is_size() && unit != "blocks" => {
            count_of(&(String::from(digits) + " " + unit), "bytes", 0)
        }
        CountKind::Workgroup => kdscope_model::descriptor::Launch::parse_workgroup_size(digits),
        _ => count_of(digits, "", 0),
    };
    let is_possible = |&count: &u32| match key {
        CountKind::Vgprs | CountKind::AllVgprs | CountKind::Agprs | CountKind::Sgprs => {
            count <= MOST_REGISTERS
        }
        CountKind::WaveSize => matches!(count, 32 | 64),
        _ => true,
    };
    count.ok().filter(is_possible).ok_or(digits)
}

impl<'a> LineCounts<'a> {
    pub fn of(line: &Line<'a>) -> Self {
        Self::worded(line, Wording::Exact)
    }

    pub fn worded(line: &Line<'a>, wording: Wording) -> Self {
        let mut items = Self::default();
        let (mut rest, mut previous) = (line.text, "");
        loop {
            let (gap, text) = span(rest, |c| !scan::in_word(c));
            if text.is_empty() {
                return items;
            }
            if gap.len() > 1 {
                previous = "";
            }
            let is_negative = gap.ends_with(" -") || gap == "-" && rest.len() == line.text.len();
            let found = match text.starts_with(char::is_numeric) {
                true => items.number_first(
                    line,
                    previous,
                    &rest[gap.len() - usize::from(is_negative)..],
                    wording,
                ),
                false => items.word_first(line, previous, text, wording),
            };
            match found {
                Some((item, end)) => {
                    items.all.extend(item);
                    (rest, previous) = (end, "");
                }
                None => (previous, rest) = span(text, scan::in_word),
            }
        }
    }

    /// A phrase that starts with its label, in the light of the words around it.
    fn word_first(
        &mut self,
        line: &Line<'a>,
        previous: &str,
        text: &'a str,
        wording: Wording,
    ) -> Option<(Option<LabelledCount<'a>>, &'a str)> {
        let denied = neighbours::is_denial(previous).then(|| label(text, wording));
        let denied = denied.flatten().filter(|&(key, _, end)| {
            neighbours::may_be_absent(key) && !skip(end, "").starts_with([':', '='])
        });
        if let Some((key, label, end)) = denied {
            let mut item = LabelledCount::assigned(key, line.as_typed(label), Ok(0));
            item.is_assigned = false;
            return Some((Some(item), end));
        }
        let (item, end) = label_first(line, text, wording)?;
        let Some(mut item) = item else {
            return Some((None, end));
        };
        // A tool's own reader knows its scale, such as Mesa's `Scratch: 64 bytes per wave`.
        let is_typed = wording == Wording::Typed || !item.is_assigned;
        let scaled = neighbours::after_other_scale(item.key, end).filter(|_| is_typed);
        let is_qualified = QUALIFIERS.contains(&previous);
        if is_qualified || scaled.is_some() {
            let (start, end) = (
                if is_qualified { previous } else { text },
                scaled.unwrap_or(end),
            );
            self.others.push(phrase(line, start, end));
            return Some((None, end));
        }
        let (key, end) = with_trailing_dynamic(item.key, units::after_per(item.key, end), wording);
        item.key = key;
        Some((Some(item), end))
    }

    /// `140 VGPRs`, `8 KiB of LDS`.
    fn number_first(
        &mut self,
        line: &Line<'a>,
        previous: &str,
        text: &'a str,
        wording: Wording,
    ) -> Option<(Option<LabelledCount<'a>>, &'a str)> {
        let (digits, unit, rest) = amount(text)?;
        let is_in_name = !previous.is_empty()
            && previous != "vega"
            && !Processor::called(&[previous, digits].concat()).is_empty();
        // A hyphen joins the two in "a 64-VGPR kernel".
        let joined = rest.strip_prefix('-').filter(|_| wording == Wording::Typed);
        let start = joined.unwrap_or(skip(rest, ""));
        let start = start.strip_prefix("of ").unwrap_or(start);
        let labelled = label(start, wording).filter(|(key, label, end)| {
            !matches!(
                key,
                CountKind::Occupancy | CountKind::WaveSize | CountKind::DynamicStack
            ) && !skip(end, "").starts_with([':', '='])
                && !(ADJECTIVES.contains(label)
                    && (unit.is_empty() || qualifies_a_label(end, wording)))
        });
        let Some((key, label, end)) = labelled.filter(|_| !is_in_name) else {
            if !is_in_name && !rest.starts_with(scan::in_word) && previous != "vega" {
                self.loose.push(digits);
            }
            return Some((None, span(rest, scan::in_word).1));
        };
        let scaled = neighbours::after_other_scale(key, end);
        let is_other = scaled.is_some() || neighbours::is_other_by_start(previous, label, end);
        let (key, end) = with_trailing_dynamic(key, scaled.unwrap_or(end), wording);
        if is_other {
            self.others.push(phrase(line, text, end));
        }
        let item = LabelledCount {
            key,
            label: line.as_typed(label),
            value: value(key, digits, unit),
            unit,
            is_assigned: false,
        };
        Some(((!is_other).then_some(item), end))
    }
}

/// Whether a label follows that has no number of its own, as in "8 KiB static scratch".
fn qualifies_a_label(rest: &str, wording: Wording) -> bool {
    label(skip(rest, ""), wording).is_some_and(|(.., end)| amount(skip(end, ":=")).is_none())
}

/// Whether the label behind a number has more right to it than that of `key` before it: "uses LDS 256 threads".
fn claims_the_number(key: CountKind, rest: &str, wording: Wording) -> bool {
    let is_rival = |(other, label, _): (CountKind, &str, &str)| {
        other != key && !ADJECTIVES.contains(&label) && units::after_label(key, label).is_none()
    };
    label(skip(rest, ""), wording).is_some_and(is_rival) && qualifies_a_label(rest, wording)
}

/// The line as typed, from the start of one of its slices to the start of another.
fn phrase<'a>(line: &Line<'a>, start: &str, end: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr() - line.text.as_ptr().addr();
    &line.raw[offset(start)..offset(end)]
}

/// `VGPRs: 140`, `ScratchSize [bytes/lane]: 48`, `lds 8k`.
fn label_first<'a>(
    line: &Line<'a>,
    text: &'a str,
    wording: Wording,
) -> Option<(Option<LabelledCount<'a>>, &'a str)> {
    let (key, label, rest) = label(text, wording).or_else(|| label_with_unit(text))?;
    let (key, mut rest) = with_trailing_dynamic(key, rest, wording);
    let is_only_typed = wording.count_kind(label) != vocabulary::count_kind(label);
    let mut own_unit = match is_only_typed {
        true => Some(""),
        false => {
            vocabulary::split_heading(label).and_then(|(_, words)| units::after_label(key, words))
        }
    };
    let (word, after_word) = span(
        skip(rest, "").strip_prefix("in ").unwrap_or(skip(rest, "")),
        scan::in_word,
    );
    if let Some(unit) = units::size(word).filter(|_| key.is_size()) {
        (own_unit, rest) = (Some(unit), after_word);
    }
    // Brackets hold a unit, or in rocprof's text the count itself: `vgpr(24)`.
    let bracketed = (skip(rest, "").strip_prefix(['[', '('])).and_then(|it| {
        let length = it[..it.floor_char_boundary(20)].find([']', ')'])?;
        Some((&it[..length], &it[length + 1..]))
    });
    if let Some((inside, end)) = bracketed {
        if rest.starts_with('(') && scan::in_radix(inside, 10).is_some() {
            return Some((
                Some(LabelledCount::assigned(
                    key,
                    line.as_typed(label),
                    value(key, inside, ""),
                )),
                end,
            ));
        }
        rest = end;
        own_unit = units::after_label(key, inside).map(|unit| {
            if unit.is_empty() {
                own_unit.unwrap_or("")
            } else {
                unit
            }
        });
    }
    let start = ["used", "is ", "of "]
        .iter()
        .find_map(|filler| skip(rest, "").strip_prefix(filler));
    let (gap, start) = span(start.unwrap_or(rest), |c| " \t:=|\"'*`".contains(c));
    let is_assigned = gap.contains([':', '=']);
    let (word, after_word) = span(start, scan::in_symbol);
    let (value, unit, end) = match amount(start) {
        Some((_, "", end)) if !is_assigned && claims_the_number(key, end, wording) => return None,
        _ if key == CountKind::DynamicStack && matches!(word, "true" | "false") => {
            (Ok((word == "true").into()), "", after_word)
        }
        Some((_, _, end)) if own_unit.is_none() => (Err(phrase(line, text, end)), "", end),
        Some((digits, unit, end)) if !unit.is_empty() || !goes_on(end) => {
            let unit = if unit.is_empty() {
                own_unit.unwrap_or("")
            } else {
                unit
            };
            (value(key, digits, unit), unit, end)
        }
        _ if is_assigned && !start.is_empty() => (
            Err(line.as_typed(scan::first_word(start).0)),
            "",
            after_word,
        ),
        _ => return None,
    };
    // "registers: 0x2e12 0xaf0084" lists some, and "shared 5 files" counts something else.
    let is_doubtful = value.is_err()
        || !key.is_size() && start.starts_with("0x")
        || ADJECTIVES.contains(&label) && !is_assigned && unit.is_empty();
    if is_doubtful && is_only_typed {
        return None;
    }
    let is_field = matches!(label, "vgprs" | "sgprs") && fields::is_field_spelling(line, label);
    // "wave 3" is a wave's number.
    let is_other = is_field || matches!(label, "wave" | "block") && value.is_err();
    let item = LabelledCount {
        key,
        label: line.as_typed(label),
        value,
        unit,
        is_assigned,
    };
    Some(((!is_other).then_some(item), end))
}

/// Whether a number is only the start of something else: an expression, a share, or a change.
fn goes_on(rest: &str) -> bool {
    rest.starts_with(['+', '*', '%'])
        || rest.starts_with(scan::in_word)
        || skip(rest, "").starts_with("->")
}
