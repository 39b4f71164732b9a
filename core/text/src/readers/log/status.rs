//! An HSA status, by its name or by its number.

use kdscope_assembler::scan::{self, after, has, has_any, skip, span};
use kdscope_model::crash::{Crash, Reporter, Status};

use super::{Found, leading_number};
use crate::wrapping::Line;

/// Assembly has `amdhsa_` throughout, so these are no shorter.
pub const SIGNS: [&str; 9] = [
    "status",
    "hsa error",
    "hsa api",
    "hsa call",
    "hsa_exec",
    "hsa_code_object_re",
    "aborting with",
    "queue error",
    "loadererror",
];

const OF_QUEUE: [&str; 4] = [
    "aborting with",
    "queue error",
    "callbackqueue",
    "queue callback",
];
const OF_LOADER: [&str; 7] = [
    "loadererror",
    "hsa_executable_",
    "hsa_code_object_",
    "code object",
    "code_object_reader",
    "freezing the executable",
    "loader",
];
/// A number counts only right behind one of these. A log's prefix has numbers too.
const CUES: [&str; 9] = [
    "status", "status_t", "code", "error", "err", "failed", "with", "returned", "returns",
];

/// What the loader prints with `LOADER_ENABLE_LOGGING=1`, and the status that it then returns.
const LOADER_ERRORS: [(&str, u32); 6] = [
    ("is not supported by the agent", 0x100d),
    ("mismatched profiles", 0x100d),
    (") is invalid", 0x1017),
    ("is undefined", 0x1015),
    ("unsupported code object version", 0x1010),
    ("failed to determine", 0x1010),
];

fn with_number(number: u64) -> Option<&'static Status> {
    Status::with_code(number.try_into().ok()?)
}

/// The crash that a text stands for if it is only the number of a status.
pub fn of_lone_number(text: &str) -> Option<Crash> {
    let status = with_number(scan::number(&text.trim().to_ascii_lowercase())?)?;
    Some(Crash {
        status: Some(status.code),
        ..Crash::default()
    })
}

fn by_name(text: &str) -> Option<&'static Status> {
    let rest = span(after(text, "hsa_status_error")?, scan::in_word).0;
    Status::named(
        rest.strip_prefix('_')
            .filter(|it| !it.is_empty())
            .unwrap_or(rest),
    )
}

fn by_number(text: &str) -> Option<&'static Status> {
    let cued = CUES.iter().flat_map(|cue| text.match_indices(cue));
    let numbers = cued.filter_map(|(at, cue)| {
        let rest = &text[at + cue.len()..];
        let is_word =
            !text[..at].ends_with(char::is_alphanumeric) && !rest.starts_with(scan::in_word);
        leading_number(skip(rest, ":=([")).filter(|_| is_word)
    });
    numbers.filter_map(with_number).next()
}

/// `lines` is how many the text has.
pub fn take(line: &Line, lines: usize, found: &mut Found) {
    let text = line.text;
    if let Some(name) = after(text, "gpu index:").and_then(|it| after(it, "kernel:")) {
        // Without its bracket the name was cut short, and may have one of its own.
        found.blame(line.as_typed(name.trim_end().strip_suffix(']').unwrap_or(name)));
    }
    if found.crash.status.is_some() || !has_any(text, &SIGNS) {
        return;
    }
    let reporter = match (has_any(text, &OF_QUEUE), has_any(text, &OF_LOADER)) {
        (true, _) => Some(Reporter::Queue),
        (_, true) => Some(Reporter::Loader),
        _ => None,
    };
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    // Any program has a status 42, so that needs HSA's name beside it. One from 0x1001 is telling by itself.
    let is_of_hsa =
        reporter == Some(Reporter::Queue) || words.any(|it| it == "hsa" || it == "rocr");
    let numbered = by_number(text)
        .filter(|it| is_of_hsa || it.code > 0x1000 && (lines == 1 || reporter.is_some()));
    let of_loader = LOADER_ERRORS
        .iter()
        .find(|it| has(text, "loadererror") && has(text, it.0));
    if let Some(code) = by_name(text)
        .or(numbered)
        .map(|it| it.code)
        .or(of_loader.map(|it| it.1))
    {
        // The words that HSA has for some statuses speak of code objects, whoever gives them.
        let is_own_wording = reporter == Some(Reporter::Loader)
            && !has_any(scan::before(text, "hsa_status_error"), &OF_LOADER);
        (found.crash.status, found.crash.reporter) =
            (Some(code), reporter.filter(|_| !is_own_wording));
    }
}
