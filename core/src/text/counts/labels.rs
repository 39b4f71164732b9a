//! The labels that tools and people give to counts, and the numbers beside them.

use alloc::string::String;
use alloc::vec::Vec;

use crate::descriptor::count_of;
use crate::target::Processor;
use crate::text::fields;
use crate::text::scan::{self, skip, span};
use crate::text::wrapping::Line;

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    /// Without AGPRs.
    Vgprs,
    /// With them.
    AllVgprs,
    Agprs,
    Sgprs,
    Lds,
    Scratch,
    VgprSpills,
    SgprSpills,
    DynamicStack,
    Occupancy,
    WaveSize,
    Workgroup,
    LargestWorkgroup,
}

/// Without blanks, underscores and hyphens.
#[rustfmt::skip]
const LABELS: &[(Key, &[&str])] = &[
    (Key::Vgprs, &["vgpr", "vgprs", "numvgpr", "numvgprs", "archvgpr", "archvgprs", "archvgprcount", "usedvgprs", "numusedvgprs", "vgprusage", "vectorregisters"]),
    (Key::AllVgprs, &["totalnumvgprs", "totalvgprs", "vgprcount"]),
    (Key::Agprs, &["agpr", "agprs", "numagpr", "numagprs", "agprcount", "accvgprs", "accumvgpr", "accumvgprs", "accumvgprcount"]),
    (Key::Sgprs, &["sgpr", "sgprs", "numsgpr", "numsgprs", "totalsgprs", "totalnumsgprs", "sgprcount", "usedsgprs", "numusedsgprs", "sgprusage", "scalarregisters"]),
    (Key::Lds, &["lds", "ldssize", "ldsbytes", "ldsbytesize", "ldsusage", "ldsblocksize", "ldsperworkgroup", "ldsallocation", "ldsusagesizeinbytes",
        "usedldsbytes", "sharedmemory", "groupsegmentsize", "groupsegmentfixedsize"]),
    (Key::Scratch, &["scratch", "scr", "scratchsize", "scratchbytes", "scratchperworkitem", "scratchmemusageinbytes", "privatesegmentsize", "privatesegmentfixedsize"]),
    (Key::VgprSpills, &["vgprsspill", "vgprspill", "vgprspills", "vgprspillcount", "spilledvgprs", "vgprsspilled"]),
    (Key::SgprSpills, &["sgprsspill", "sgprspill", "sgprspills", "sgprspillcount", "spilledsgprs", "sgprsspilled"]),
    (Key::DynamicStack, &["dynamicstack", "usesdynamicstack"]),
    (Key::Occupancy, &["occupancy"]),
    (Key::WaveSize, &["wave", "wavesize", "wavefrontsize", "subgroupsize"]),
    (Key::Workgroup, &["workgroup", "workgroups", "workgroupsize", "wg", "wgr", "wgsize", "block", "blocksize", "threads", "workitems"]),
    (Key::LargestWorkgroup, &["maxflatworkgroupsize"]),
];

/// Before a label, these make it another count: `Pre-Sched VGPRs`, `user SGPRs`, `max occupancy`.
const QUALIFIERS: [&str; 17] = [
    "sched",
    "memory",
    "privmem",
    "max",
    "maximum",
    "min",
    "user",
    "system",
    "shared",
    "available",
    "physical",
    "free",
    "extra",
    "reserved",
    "achieved",
    "spilled",
    "dynamic",
];
/// Before a number, these make it a change in a count: "cut 12 VGPRs".
const DIFFERENCES: [&str; 7] = ["cut", "save", "saves", "saved", "by", "extra", "another"];
const MOST_WORDS_IN_A_LABEL: usize = 4;
const SIZES: [&str; 10] = [
    "b", "byte", "bytes", "k", "kb", "kib", "m", "mb", "mib", "blocks",
];

/// What a label, or the heading of a column, counts.
pub(super) fn key(label: &str) -> Option<Key> {
    let letters = || {
        label
            .bytes()
            .filter(u8::is_ascii_alphanumeric)
            .map(|it| it.to_ascii_lowercase())
    };
    let row = LABELS
        .iter()
        .find(|row| row.1.iter().any(|known| known.bytes().eq(letters())))?;
    Some(row.0)
}

/// Whether a word is a label, or changes the one after it.
pub(in crate::text) fn is_label_word(word: &str) -> bool {
    key(word).is_some() || QUALIFIERS.contains(&word) || word == "total"
}

/// A count beside its label.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub key: Key,
    /// As typed.
    pub label: &'a str,
    /// The number, or else what stood in its place.
    pub value: Result<u32, &'a str>,
    /// `bytes`, `blocks` and the like; may be empty.
    pub unit: &'a str,
    /// Whether `:` or `=` ties the two together, as tools print them.
    pub is_tied: bool,
}

impl<'a> Item<'a> {
    pub fn tied(key: Key, label: &'a str, value: Result<u32, &'a str>) -> Self {
        Self {
            key,
            label,
            value,
            unit: "",
            is_tied: true,
        }
    }
}

/// The counts in a line, and the numbers that have no label.
#[derive(Default)]
pub(super) struct Items<'a> {
    pub all: Vec<Item<'a>>,
    pub loose: Vec<&'a str>,
}

/// The longest label that starts the text, and what follows it.
fn label(text: &str) -> Option<(Key, &str, &str)> {
    let (mut longest, mut end) = (None, 0);
    for _ in 0..MOST_WORDS_IN_A_LABEL {
        let (word, rest) = span(&text[end..], |c| c.is_ascii_alphabetic() || c == '_');
        end += word.len();
        if word.is_empty() || end > 32 {
            break;
        }
        // Only `wave64` has its number within the word.
        let is_whole = !rest.starts_with(scan::in_word) || word == "wave";
        longest = key(&text[..end])
            .filter(|_| is_whole)
            .map(|key| (key, &text[..end], rest))
            .or(longest);
        let gap = span(rest, |c| c == ' ' || c == '\t' || c == '-').0;
        if gap.len() != 1 {
            break;
        }
        end += 1;
    }
    longest
}

/// A number as people write one, such as `65,536`, `1.5`, `0x8c` or `16x16`, with any unit of size; and the rest.
fn amount(text: &str) -> Option<(&str, &str, &str)> {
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
    Some(match SIZES.contains(&word) {
        true => (&text[..end], word, after_word),
        false => (&text[..end], "", &text[end..]),
    })
}

pub(super) fn value<'a>(key: Key, digits: &'a str, unit: &str) -> Result<u32, &'a str> {
    /// No processor has as many, so this is a sum over many shaders.
    const MOST_REGISTERS: u32 = 4096;
    let count = match key {
        Key::Lds | Key::Scratch if unit != "blocks" => {
            count_of(&(String::from(digits) + " " + unit), "bytes", 0)
        }
        Key::Workgroup => crate::descriptor::Launch::parse_workgroup_size(digits),
        _ => count_of(digits, "", 0),
    };
    let is_possible = |&count: &u32| match key {
        Key::Vgprs | Key::AllVgprs | Key::Agprs | Key::Sgprs => count <= MOST_REGISTERS,
        Key::WaveSize => matches!(count, 32 | 64),
        _ => true,
    };
    count.ok().filter(is_possible).ok_or(digits)
}

impl<'a> Items<'a> {
    pub fn of(line: &Line<'a>) -> Self {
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
                ),
                false => label_first(line, text)
                    .map(|(item, end)| (item.filter(|_| !QUALIFIERS.contains(&previous)), end)),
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

    /// `140 VGPRs`, `8 KiB of LDS`.
    fn number_first(
        &mut self,
        line: &Line<'a>,
        previous: &str,
        text: &'a str,
    ) -> Option<(Option<Item<'a>>, &'a str)> {
        let (digits, unit, rest) = amount(text)?;
        let is_in_name = !previous.is_empty()
            && previous != "vega"
            && !Processor::called(&[previous, digits].concat()).is_empty();
        let start = skip(rest, "");
        let labelled = label(start.strip_prefix("of ").unwrap_or(start)).filter(|(key, _, end)| {
            !matches!(key, Key::Occupancy | Key::WaveSize | Key::DynamicStack)
                && !skip(end, "").starts_with([':', '='])
        });
        let Some((key, label, end)) = labelled.filter(|_| !is_in_name) else {
            if !is_in_name && !rest.starts_with(scan::in_word) && previous != "vega" {
                self.loose.push(digits);
            }
            return Some((None, span(rest, scan::in_word).1));
        };
        // What the hardware has is not what the kernel uses, and a number of work-groups is not their size.
        let is_other = scan::starts_with_any(
            skip(end, ""),
            &["per simd", "per cu", "per wgp", "available"],
        ) || matches!(label, "workgroups" | "work-groups" | "block")
            || DIFFERENCES.contains(&previous)
            || scan::starts_with_any(skip(end, ""), &["more", "less", "fewer", "too many"]);
        let item = Item {
            key,
            label: line.as_typed(label),
            value: value(key, digits, unit),
            unit,
            is_tied: false,
        };
        Some(((!is_other).then_some(item), end))
    }
}

/// `VGPRs: 140`, `ScratchSize [bytes/lane]: 48`, `lds 8k`.
fn label_first<'a>(line: &Line<'a>, text: &'a str) -> Option<(Option<Item<'a>>, &'a str)> {
    let (key, label, mut rest) = label(text)?;
    // Brackets hold a unit, or in rocprof's text the count itself: `vgpr(24)`.
    let bracketed = (skip(rest, "").strip_prefix(['[', '('])).and_then(|it| {
        let length = it[..it.floor_char_boundary(20)].find([']', ')'])?;
        Some((&it[..length], &it[length + 1..]))
    });
    if let Some((inside, end)) = bracketed {
        if rest.starts_with('(') && scan::in_radix(inside, 10).is_some() {
            return Some((
                Some(Item::tied(
                    key,
                    line.as_typed(label),
                    value(key, inside, ""),
                )),
                end,
            ));
        }
        rest = end;
    }
    let start = ["used", "is ", "of "]
        .iter()
        .find_map(|filler| skip(rest, "").strip_prefix(filler));
    let (gap, start) = span(start.unwrap_or(rest), |c| " \t:=|\"'*`".contains(c));
    let is_tied = gap.contains([':', '=']);
    let (word, after_word) = span(start, scan::in_symbol);
    let (value, unit, end) = match amount(start) {
        _ if key == Key::DynamicStack && matches!(word, "true" | "false") => {
            (Ok((word == "true").into()), "", after_word)
        }
        Some((digits, unit, end)) if !unit.is_empty() || !goes_on(end) => {
            (value(key, digits, unit), unit, end)
        }
        _ if is_tied && !start.is_empty() => (
            Err(line.as_typed(scan::first_word(start).0)),
            "",
            after_word,
        ),
        _ => return None,
    };
    let is_field = matches!(label, "vgprs" | "sgprs") && fields::is_field_spelling(line, label);
    // "wave 3" is a wave's number.
    let is_other = is_field || matches!(label, "wave" | "block") && value.is_err();
    let item = Item {
        key,
        label: line.as_typed(label),
        value,
        unit,
        is_tied,
    };
    Some(((!is_other).then_some(item), end))
}

/// Whether a number is only the start of something else: an expression, a share, or a change.
fn goes_on(rest: &str) -> bool {
    rest.starts_with(['+', '*', '%'])
        || rest.starts_with(scan::in_word)
        || skip(rest, "").starts_with("->")
}
