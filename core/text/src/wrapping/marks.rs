//! Takes the marks of diffs, tests and code viewers off each line.

use alloc::vec::Vec;

use kdscope_assembler::Comments;
use kdscope_assembler::scan::{self, has, has_any, skip, span, starts_with_any};
use kdscope_model::limits;

use super::forms::{Form, unquoted};
use super::hunks;
use super::line::{Line, Lines};
use crate::error::Error;
use crate::vocabulary;

/// Takes the marks of diffs and tests off each line.
pub fn strip<'a>(form: &Form<'a>) -> Result<Lines<'a>, Error> {
    let Form {
        clean,
        lower,
        is_plain_diff,
        ref bodies,
        ref numbers,
    } = *form;
    let opens_block =
        |line: &&str| starts_with_any(skip(line, ""), &[".amdhsa_kernel", ".amd_kernel_code_t"]);
    let runs_filecheck = |line: &&str| has(line, "filecheck") && has(line, "run:");
    let mut all = Lines {
        lines: Vec::new(),
        prefixes: alloc::vec![""],
        skipped_not: false,
        is_source: bodies.iter().any(opens_block) && !bodies.iter().any(runs_filecheck),
    };
    let mut comments = Comments::default();
    // How far in each checked line starts, counted from its prefix's colon.
    let mut own_indents = Vec::new();
    let mut context_side = None;
    for (&body, &number) in bodies.iter().zip(numbers) {
        let start = body.as_ptr().addr() - lower.as_ptr().addr();
        let mut line = Line {
            number,
            text: body,
            raw: &clean[start..start + body.len()],
            code: "",
            indent: 0,
            prefix: 0,
            side: 0,
            opens_hunk: false,
        };
        let mut text;
        (line.side, text) = without_marks(body, is_plain_diff);
        line.opens_hunk = hunks::is_header(text, is_plain_diff);
        context_side = hunks::context_side(text).or(context_side);
        if let Some(side) = context_side.filter(|_| !line.opens_hunk) {
            (line.side, text) = (side, skip(text, "!"));
        }
        let check = check_prefix(&line, text).filter(|_| !all.is_source);
        if let Some((prefix, rest)) = check {
            let Some(index) = all.index_of(prefix)? else {
                continue;
            };
            (line.prefix, text) = (index, skip(rest, ""));
            if !text.is_empty() {
                own_indents.push((all.lines.len(), (rest.len() - text.len()) as u16));
            }
        } else {
            text = without_line_number(text);
        }
        if !text.is_empty() {
            line.indent = (text.as_ptr().addr() - body.as_ptr().addr()) as u16;
            (line.raw, line.text, line.code) = (line.as_typed(text), text, comments.code(text));
            all.lines.push(line);
        }
    }
    settle_indents(&mut all.lines, &own_indents);
    Ok(all)
}

impl<'a> Lines<'a> {
    /// The index of a FileCheck prefix, or `None` for a line that must not match.
    fn index_of(&mut self, prefix: &'a str) -> Result<Option<u8>, Error> {
        let suffixes = ["-NEXT", "-SAME", "-DAG", "-LABEL", "-EMPTY"];
        let base = suffixes.iter().find_map(|end| prefix.strip_suffix(end));
        let base = base.unwrap_or(prefix);
        if base.ends_with("-NOT") {
            self.skipped_not = true;
            return Ok(None);
        }
        let known = self.prefixes.iter().position(|&known| known == base);
        if known.is_none() {
            Error::check(
                self.prefixes.len(),
                limits::CHECK_PREFIXES,
                "FileCheck prefixes",
            )?;
            self.prefixes.push(base);
        }
        Ok(Some(known.unwrap_or(self.prefixes.len() - 1) as u8))
    }
}

/// The side of a diff that a line is on, and the line without the marks of diffs, quotes and code spans.
fn without_marks(mut text: &str, is_plain_diff: bool) -> (u8, &str) {
    let mut side = 0;
    if is_plain_diff && starts_with_any(text, &["< ", "> "]) {
        side = if text.starts_with('<') { b'-' } else { b'+' };
        text = &text[2..];
    }
    text = unquoted(text);
    // An indented mark could be a list's bullet, unless a directive, a comment or an offset follows.
    let marked = skip(text, "").strip_prefix(['+', '-']);
    if marked.is_some_and(|rest| starts_with_any(skip(rest, ""), &[".amdhsa_", ";", "//", "00"])) {
        text = skip(text, "");
    }
    let is_negative_element = |rest: &str| {
        let (digits, rest) = span(rest, |c| c.is_ascii_digit());
        !digits.is_empty() && !digits.starts_with('0') && rest.starts_with([',', '}', ']'])
    };
    if text.starts_with(['+', '-'])
        && !starts_with_any(text, &["---", "+++", "-m"])
        && !text.strip_prefix('-').is_some_and(is_negative_element)
    {
        side = text.as_bytes()[0];
        text = &text[1..];
    }
    (side, text.trim().trim_matches('`').trim())
}

/// grep and code viewers put a line number before the few lines that they show.
fn without_line_number(text: &str) -> &str {
    let is_numbered = |lead: &str| {
        (lead.trim_end_matches([' ', '\t', ':', '|'])).ends_with(|c: char| c.is_ascii_digit())
            && lead.starts_with(scan::in_word)
            && !has_any(lead, &[";", "//", "/*"])
    };
    match scan::find(text, ".amdhsa_") {
        Some(at) if is_numbered(&text[..at]) => &text[at..],
        _ => text,
    }
}

/// Splits `; OBJ-NEXT: rest`. A compiler's `; COMPUTE_PGM_RSRC1: 5` has the same form, and is not split.
fn check_prefix<'a>(line: &Line<'a>, text: &'a str) -> Option<(&'a str, &'a str)> {
    let uncommented = skip(text, ";/#");
    let (word, rest) = span(uncommented, |c| scan::in_word(c) || c == '-');
    let rest = rest
        .strip_prefix(':')
        .filter(|rest| !rest.starts_with(scan::in_word))?;
    let (prefix, checked) = (line.as_typed(word), skip(rest, ""));
    let is_prefix = prefix.starts_with(|c: char| c.is_ascii_uppercase())
        && !prefix.bytes().any(|b| b.is_ascii_lowercase())
        && !["run", "com", "note", "todo", "fixme", "kdscope"].contains(&word)
        && (starts_with_any(word, &["check", "obj"])
            || word.ends_with("-next")
            || word.ends_with("-not")
            || checked.starts_with(".amd")
            || uncommented.len() < text.len()
                && scan::number(checked).is_none()
                && !vocabulary::is_kernel_field(word)
                && !vocabulary::is_label_word(word));
    is_prefix.then_some((prefix, rest))
}

/// A test either lines its text up whatever the prefix, or indents it from the prefix on. This takes the way that gives better YAML nesting.
fn settle_indents(lines: &mut [Line], own_indents: &[(usize, u16)]) {
    let faults = |indent: &dyn Fn(&(usize, u16)) -> u16| {
        let is_fault = |pair: &&[(usize, u16)]| {
            let earlier = lines[pair[0].0].text;
            let is_deeper = indent(&pair[1]) > indent(&pair[0]);
            !earlier.starts_with('-') && is_deeper != earlier.ends_with(':')
        };
        own_indents.windows(2).filter(is_fault).count()
    };
    if faults(&|checked| checked.1) < faults(&|checked| lines[checked.0].indent) {
        for &(index, indent) in own_indents {
            lines[index].indent = indent;
        }
    }
}
