//! Splitting a filter into terms. C++ names are full of `<` and `>`, so not every one is a comparison.

use core::ops::Range;

use crate::Column;

/// What a condition can be about, besides a column.
pub(super) const KEYWORDS: [&str; 6] = ["is", "rule", "verdict", "cause", "worse", "better"];

const SIGNS: [char; 7] = ['<', '>', '=', '!', '≤', '≥', '≠'];
const QUOTES: [char; 4] = ['"', '\'', '“', '”'];
const UNITS: [&str; 8] = ["b", "bytes", "k", "kb", "kib", "m", "mb", "mib"];

pub(super) struct Term<'a> {
    pub span: Range<usize>,
    /// The left side and the operator of a condition; `None` for a word.
    pub comparison: Option<(&'a str, &'a str)>,
    /// The word, or the right side.
    pub value: &'a str,
    pub is_quoted: bool,
}

impl Term<'_> {
    /// The column that a condition is about, or `verdict` or `cause`. Other keywords can well be combined.
    pub fn subject(&self) -> Option<&'static str> {
        match self.comparison?.0.trim_start_matches('-') {
            "verdict" => Some("verdict"),
            "cause" => Some("cause"),
            left => Some(Column::named(left).ok()?.id),
        }
    }

    pub fn is_spelt(&self, other: &str) -> bool {
        let same = |it: Term| (it.comparison, it.value) == (self.comparison, self.value);
        split(other).next().is_some_and(same)
    }
}

pub(super) fn split(text: &str) -> impl Iterator<Item = Term<'_>> {
    let mut rest = text;
    core::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
        let start = text.len() - Some(rest.len()).filter(|&left| left > 0)?;
        let (comparison, after_operator) = comparison(rest).unzip();
        let right = after_operator.unwrap_or(rest);
        let whole = signature(rest).filter(|_| comparison.is_none());
        let (value, after) = whole.unwrap_or_else(|| value(right, comparison.is_some()));
        rest = after;
        Some(Term {
            span: start..text.len() - after.len(),
            comparison,
            value,
            is_quoted: right.starts_with(QUOTES),
        })
    })
}

fn take(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

/// The left side and operator at the start of `text` and what follows them, if that is meant as a condition.
fn comparison(text: &str) -> Option<((&str, &str), &str)> {
    let (left, rest) = take(text, |c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    let (operator, right) = take(rest.trim_start(), |c| SIGNS.contains(&c));
    let (subject, right) = (left.strip_prefix('-').unwrap_or(left), right.trim_start());
    if operator.is_empty() || subject.is_empty() {
        return None;
    }
    let is_number = right.starts_with(|c: char| c.is_ascii_digit());
    let is_meant = match Column::named(subject) {
        // `128>` ends a template, while `64<vgprs` is a condition the wrong way round.
        _ if !subject.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            let (id, _) = take(right, |c| c.is_ascii_alphanumeric() || c == '_');
            Column::named(id).is_ok_and(Column::is_number)
        }
        // `kernel<float>` is a template.
        Ok(column) if operator == "<" => column.is_number(),
        Ok(_) => true,
        // So is `gemm<128`, while `ocupancy<2` is a slip.
        Err(unknown) if operator == "<" => is_number && !unknown.suggestions.is_empty(),
        Err(_) => operator.contains(|c| c != '>' && c != '<') || is_number,
    };
    is_meant.then_some(((left, operator), right))
}

/// A whole demangled name, with its spaces, and what follows it. One that was cut short takes all the rest.
fn signature(text: &str) -> Option<(&str, &str)> {
    let first = take(text, |c| !c.is_whitespace()).0;
    let has_type = first == "void" && text.contains(['<', '(']);
    if text.starts_with(QUOTES) || !has_type && !first.contains(['<', '(']) {
        return None;
    }
    let excess =
        |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
    let end = text.rfind(')').map(|at| at + 1).filter(|&end| {
        excess(&text[..end]) == 0 && text[end..].chars().next().is_none_or(char::is_whitespace)
    });
    end.or(has_type.then_some(text.len()))
        .map(|end| text.split_at(end))
}

/// A word or a right side, and what follows it.
fn value(text: &str, is_right_side: bool) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix(QUOTES) {
        // LLVM spells a lambda with single quotes.
        let closes = |c| QUOTES.contains(&c) && (c == '\'') == text.starts_with('\'');
        return quoted.split_once(closes).unwrap_or((quoted, ""));
    }
    let (word, rest) = take(text, |c| !c.is_whitespace());
    if !is_right_side {
        return (word, rest);
    }
    // `vgprs>0,lds>0` is two conditions, and `target=gfx90a,gfx942` one.
    let mut commas = word.match_indices([',', ';']).map(|(at, _)| at);
    if let Some(end) = commas.find(|&at| comparison(&text[at + 1..]).is_some()) {
        return text.split_at(end);
    }
    let (next, after) = take(rest.trim_start(), |c| c.is_alphanumeric() || c == '_');
    let has_unit = word.ends_with(|c: char| c.is_ascii_digit())
        && word.starts_with(|c: char| c.is_ascii_digit())
        && UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(next));
    match has_unit {
        true => (&text[..text.len() - after.len()], after),
        false => (word.trim_end_matches([',', ';']), rest),
    }
}
