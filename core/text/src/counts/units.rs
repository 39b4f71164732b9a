//! The unit of a count: behind its number, or in its label, as in `LDS (KB)`.

use kdscope_assembler::scan::{skip, span};

use crate::vocabulary::CountKind;

/// The spellings of each unit of size, the usual one first.
#[rustfmt::skip]
const SIZES: &[&[&str]] = &[
    &["bytes", "byte", "b"],
    &["kb", "k", "kib", "kbyte", "kbytes", "kilobytes", "kibibytes"],
    &["mb", "m", "mib", "mbyte", "mbytes", "megabytes"],
    &["dwords", "dword", "dw"],
    &["blocks"],
];

/// The usual spelling of a unit of size.
pub fn size(word: &str) -> Option<&'static str> {
    Some(SIZES.iter().find(|row| row.contains(&word))?[0])
}

/// Whether a word beside a label leaves the count as kdscope means it.
fn is_neutral(key: CountKind, word: &str) -> bool {
    let own: &[&str] = match key {
        CountKind::Lds | CountKind::DynamicLds => &[
            "block",
            "workgroup",
            "work",
            "group",
            "wg",
            "cta",
            "threadblock",
            "static",
            "fixed",
        ],
        CountKind::Scratch => &["lane", "thread", "workitem", "work", "item", "fixed"],
        CountKind::Vgprs | CountKind::AllVgprs | CountKind::Agprs => &[
            "lane",
            "thread",
            "workitem",
            "work",
            "item",
            "wave",
            "wavefront",
            "warp",
            "invocation",
            "registers",
            "regs",
        ],
        CountKind::Sgprs | CountKind::VgprSpills | CountKind::SgprSpills => {
            &["wave", "wavefront", "warp", "registers", "regs"]
        }
        CountKind::Occupancy => &["waves", "wave", "wavefronts", "simd", "eu"],
        CountKind::Workgroup | CountKind::LargestWorkgroup => &[
            "threads",
            "lanes",
            "workitems",
            "work",
            "items",
            "block",
            "workgroup",
            "group",
            "wg",
            "cta",
            "threadblock",
        ],
        CountKind::WaveSize => &["threads", "lanes", "workitems", "work", "items"],
        CountKind::DynamicStack | CountKind::WorkgroupWaves => &[],
    };
    own.contains(&word)
        || [
            "in",
            "per",
            "kernel",
            "size",
            "count",
            "used",
            "usage",
            "total",
            "allocated",
        ]
        .contains(&word)
}

/// The unit in the words that follow a label, which may be empty. `None` if they could make it another count, as `%` or `per CU` do.
pub fn after_label(key: CountKind, words: &str) -> Option<&'static str> {
    let mut unit = "";
    for word in words.split(|c: char| !c.is_alphanumeric() && c != '%') {
        match size(word) {
            Some(size) if unit.is_empty() && key.is_size() => unit = size,
            _ if word.is_empty() || is_neutral(key, word) => {}
            _ => return None,
        }
    }
    Some(unit)
}

/// What follows a `per thread` or `/block` that leaves the count as it is, so that its noun is not taken for a label.
pub fn after_per(key: CountKind, text: &str) -> &str {
    match denominator(text) {
        Some((noun, rest)) if after_label(key, noun) == Some("") => rest,
        _ => text,
    }
}

/// The noun behind a `per` or a slash that starts the text, and what follows it.
pub fn denominator(text: &str) -> Option<(&str, &str)> {
    let words = (skip(text, "").strip_prefix("per ")).or(text.strip_prefix('/'))?;
    let (noun, rest) = span(words, |c| c.is_ascii_alphabetic() || c == '-');
    let second = match noun {
        "thread" => rest.strip_prefix(" block").map(|rest| ("block", rest)),
        "work" => Some(span(skip(rest, ""), |c| c.is_ascii_alphabetic())),
        _ => None,
    };
    Some(second.unwrap_or((noun, rest))).filter(|_| !noun.is_empty())
}
