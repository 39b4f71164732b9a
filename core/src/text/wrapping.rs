//! Strips what chat, mail, diffs, tests and string literals put around each line.

use alloc::string::String;
use alloc::vec::Vec;

use super::scan::{self, has, has_any, skip, span, starts_with_any};
use super::{Error, names};
use crate::limits;

/// A line without its wrapping.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// In lower case.
    pub text: &'a str,
    /// The same characters as they were typed.
    pub raw: &'a str,
    /// The column where the text began.
    pub indent: u16,
    /// Its FileCheck prefix, as an index into [`Lines::prefixes`]; 0 is none.
    pub prefix: u8,
    /// `+` or `-` in a diff, else 0.
    pub side: u8,
}

impl<'a> Line<'a> {
    /// A slice of `text` as it was typed.
    pub fn as_typed(&self, part: &str) -> &'a str {
        let start = (part.as_ptr().addr()).wrapping_sub(self.text.as_ptr().addr());
        let range = start..start.wrapping_add(part.len());
        self.raw.get(range).unwrap_or("")
    }

    /// The text after any comment marks.
    pub fn uncommented(&self) -> &'a str {
        skip(self.text, ";/#*")
    }
}

pub(super) struct Lines<'a> {
    pub lines: Vec<Line<'a>>,
    pub prefixes: Vec<&'a str>,
    /// Whether there were `-NOT` lines, which hold wrong values.
    pub skipped_not: bool,
}

/// Gives every kind of space, quote and line end one spelling, and opens up string literals.
pub(super) fn normalise(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let is_short = text.trim().lines().nth(3).is_none();
    for line in text.lines() {
        let opened = open_literal(line.trim_end(), is_short);
        let mut rest = opened.as_deref().unwrap_or(line);
        while let Some(at) = rest.bytes().position(|b| b >= b'{' || b == b'\r') {
            clean.push_str(&rest[..at]);
            rest = &rest[at..];
            // FileCheck patterns: dots are unknown digits, and anchors say nothing.
            let pattern =
                (rest.strip_prefix("{{")).map(|inside| span(inside, |c| ".^$".contains(c)));
            if let Some((pattern, end)) = pattern.filter(|(_, end)| end.starts_with("}}")) {
                clean.extend(pattern.bytes().filter(|&b| b == b'.').map(|_| '?'));
                rest = &end[2..];
                continue;
            }
            let mut characters = rest.chars();
            clean.extend(characters.next().and_then(|c| match c {
                '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
                '\r' => Some('\n'),
                '“' | '”' => Some('"'),
                '‘' | '’' => Some('\''),
                _ if c.is_whitespace() => Some(' '),
                _ => Some(c),
            }));
            rest = characters.as_str();
        }
        clean.push_str(rest);
        clean.push('\n');
    }
    clean
}

/// The lines of a string that spells its line ends `\n`. One with `\x` holds bytes instead.
fn open_literal(line: &str, is_short: bool) -> Option<String> {
    if !line.as_bytes().contains(&b'\\') || has_any(line, &["\\x", "\\X", ".asci", ".string"]) {
        return None;
    }
    let breaks = (line.as_bytes().windows(2)).filter(|pair| pair.eq_ignore_ascii_case(b"\\n"));
    let is_quoted = skip(line, "").starts_with(['"', '\'']);
    if breaks.count() < if is_short || is_quoted { 1 } else { 3 } {
        return None;
    }
    let inside = line.trim_end_matches([',', ';', ')', '}', ' ']);
    let head = scan::before(inside, "\\");
    let quoted = |quote: char| {
        // In `.amdgcn_target "..."\n` the quotes pair up, and belong to the text.
        let opens = head.matches(quote).count() % 2 == 1;
        inside.strip_suffix(quote).filter(|_| opens)?.get(
            if is_quoted {
                head.find(quote)?
            } else {
                head.rfind(quote)?
            } + 1..,
        )
    };
    let bytes = scan::unescape(quoted('"').or_else(|| quoted('\'')).unwrap_or(line), 0).0;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    Some(text.strip_suffix('\n').unwrap_or(&text).into())
}

/// `lower` is `clean` in lower case.
pub(super) fn strip<'a>(clean: &'a str, lower: &'a str) -> Result<Lines<'a>, Error> {
    let mut all = Lines {
        lines: Vec::new(),
        prefixes: alloc::vec![""],
        skipped_not: false,
    };
    // In an assembly file, `// LDS: two tiles` is only a comment.
    let opens_block =
        |line: &str| starts_with_any(skip(line, ""), &[".amdhsa_kernel", ".amd_kernel_code_t"]);
    let is_source = lower.lines().any(opens_block) && !has(lower, "filecheck");
    let is_plain_diff = lower.starts_with("< ") || has(lower, "\n< ");
    for (index, (raw, whole)) in clean.lines().zip(lower.lines()).enumerate() {
        let mut line = Line {
            number: index + 1,
            text: whole,
            raw,
            indent: 0,
            prefix: 0,
            side: 0,
        };
        let mut text = whole;
        if is_plain_diff && starts_with_any(text, &["< ", "> "]) {
            line.side = if text.starts_with('<') { b'-' } else { b'+' };
            text = &text[2..];
        }
        while let Some(rest) = skip(text, "").strip_prefix('>') {
            text = rest.strip_prefix(' ').unwrap_or(rest);
        }
        // An indented mark could be a list's bullet, unless what follows is ours.
        let marked = skip(text, "")
            .strip_prefix(['+', '-'])
            .map(|rest| skip(rest, ""));
        if marked.is_some_and(|rest| starts_with_any(rest, &[".amdhsa_", ";", "//", "00"])) {
            text = skip(text, "");
        }
        if text.starts_with(['+', '-']) && !starts_with_any(text, &["---", "+++", "-m"]) {
            line.side = text.as_bytes()[0];
            text = &text[1..];
        }
        text = text.trim();
        if text.starts_with('`') {
            text = text.trim_matches('`');
        }
        // grep and code viewers put a line number in front.
        if let Some(at) = scan::find(text, ".amdhsa_")
            && text[..at]
                .trim_end_matches([' ', '\t', ':', '|'])
                .ends_with(|c: char| c.is_ascii_digit())
            && text.starts_with(scan::in_word)
            && !has_any(&text[..at], &[";", "//"])
            && check_prefix(&line, text, is_source).is_none()
        {
            text = &text[at..];
        }
        if let Some((prefix, rest)) = check_prefix(&line, text, is_source) {
            let suffixes = ["-NEXT", "-SAME", "-DAG", "-LABEL", "-EMPTY"];
            let base = suffixes.iter().find_map(|end| prefix.strip_suffix(end));
            let base = base.unwrap_or(prefix);
            if base.ends_with("-NOT") {
                all.skipped_not = true;
                continue;
            }
            let known = all.prefixes.iter().position(|&known| known == base);
            line.prefix = known.unwrap_or(all.prefixes.len()) as u8;
            if known.is_none() {
                Error::check(
                    all.prefixes.len(),
                    limits::CHECK_PREFIXES,
                    "FileCheck prefixes",
                )?;
                all.prefixes.push(base);
            }
            text = rest;
        }
        if !text.is_empty() {
            line.indent = (text.as_ptr().addr() - whole.as_ptr().addr()) as u16;
            (line.raw, line.text) = (line.as_typed(text), text);
            all.lines.push(line);
            Error::check(all.lines.len(), limits::TEXT_LINES, "lines")?;
        }
    }
    Ok(all)
}

/// Splits `; OBJ-NEXT: rest`. A compiler's `; COMPUTE_PGM_RSRC1: 5` only looks like that.
fn check_prefix<'a>(line: &Line<'a>, text: &'a str, is_source: bool) -> Option<(&'a str, &'a str)> {
    let uncommented = skip(text, ";/#");
    let (word, rest) = span(uncommented, |c| scan::in_word(c) || c == '-');
    let rest = rest
        .strip_prefix(':')
        .filter(|rest| !rest.starts_with(scan::in_word))?;
    let (prefix, rest) = (line.as_typed(word), skip(rest, ""));
    let is_prefix = prefix.starts_with(|c: char| c.is_ascii_uppercase())
        && !prefix.bytes().any(|b| b.is_ascii_lowercase())
        && !["run", "com", "note", "todo", "fixme", "kdscope"].contains(&word)
        && (starts_with_any(word, &["check", "obj"])
            || word.ends_with("-next")
            || word.ends_with("-not")
            || !is_source && rest.starts_with(".amd")
            || !is_source
                && uncommented.len() < text.len()
                && scan::number(rest).is_none()
                && !names::is_known(word));
    is_prefix.then_some((prefix, rest))
}
