//! The forms that a text may be meant in: as it stands, or without a prefix that its lines share.
//!
//! Macro calls and table rows start alike too, so nothing here decides that a prefix must go.

use alloc::vec::Vec;

use kdscope_assembler::scan::{has, skip};
use kdscope_model::limits;

use super::prefixes;
use crate::error::Error;

/// Prefixes within one another, as when a CI job prints a container's log.
const MOST_PREFIXES: usize = 8;

/// A text's lines without quotes and fences.
#[derive(Clone)]
pub struct Form<'a> {
    pub(super) clean: &'a str,
    pub(super) lower: &'a str,
    pub(super) is_plain_diff: bool,
    /// Slices of `lower`.
    pub(super) bodies: Vec<&'a str>,
    pub(super) numbers: Vec<usize>,
}

/// A text without what may be a log's prefix.
pub struct PrefixCut<'a> {
    pub form: Form<'a>,
    /// For each line, whether it had the prefix.
    had_prefix: Vec<bool>,
    /// Whether the prefix has a known form, such as a time's.
    pub is_stamp: bool,
    /// What was cut off the first line.
    pub first_prefix: &'a str,
}

impl<'a> PrefixCut<'a> {
    pub fn covers_all(&self) -> bool {
        !self.had_prefix.contains(&false)
    }

    /// Only the lines that had the prefix, or only the others.
    pub fn part(&self, had_prefix: bool) -> Form<'a> {
        let Form {
            bodies, numbers, ..
        } = &self.form;
        let kept = (0..bodies.len()).filter(|&index| self.had_prefix[index] == had_prefix);
        let (bodies, numbers) = kept.map(|index| (bodies[index], numbers[index])).unzip();
        Form {
            bodies,
            numbers,
            ..self.form
        }
    }
}

impl<'a> Form<'a> {
    /// `lower` is `clean` in lower case.
    pub fn new(clean: &'a str, lower: &'a str) -> Result<Self, Error> {
        let (mut bodies, mut numbers) = (Vec::new(), Vec::new());
        let is_plain_diff = lower.starts_with("< ") || has(lower, "\n< ");
        for (index, line) in lower.lines().enumerate() {
            let line = if is_plain_diff { line } else { unquoted(line) };
            for body in unfenced(line).filter(|body| !body.trim().is_empty()) {
                bodies.push(body);
                numbers.push(index + 1);
            }
            Error::check(bodies.len(), limits::TEXT_LINES, "lines")?;
        }
        remove_stray_stamps(&mut bodies);
        Ok(Self {
            clean,
            lower,
            is_plain_diff,
            bodies,
            numbers,
        })
    }

    /// Whether the text has nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.clean.trim().is_empty()
    }

    /// The other forms of the text, each with one more prefix cut off.
    pub fn prefix_cuts(&self) -> impl Iterator<Item = PrefixCut<'a>> {
        let next = |cut: &PrefixCut<'a>| cut.form.without_prefix();
        core::iter::successors(self.without_prefix(), next).take(MOST_PREFIXES)
    }

    /// The text without the outermost prefix that at least half of its lines share.
    fn without_prefix(&self) -> Option<PrefixCut<'a>> {
        let mut form = self.clone();
        let is_stamp = prefixes::remove_stamps(&mut form.bodies) > 0;
        if !is_stamp && !prefixes::remove_shared(&mut form.bodies) {
            return None;
        }
        let pairs = self.bodies.iter().zip(&form.bodies);
        let had_prefix = pairs
            .map(|(whole, rest)| rest.len() < whole.len())
            .collect();
        let first_prefix = self.bodies[0].strip_suffix(form.bodies[0]).unwrap_or("");
        remove_stray_stamps(&mut form.bodies);
        Some(PrefixCut {
            first_prefix,
            form,
            had_prefix,
            is_stamp,
        })
    }
}

/// Removes time stamps and tags if fewer than half of the lines have them. More may be a table's first column.
fn remove_stray_stamps(bodies: &mut Vec<&str>) {
    let mut unstamped = bodies.clone();
    let total = bodies.iter().filter(|it| !it.trim().is_empty()).count();
    if prefixes::remove_stamps(&mut unstamped) * 2 < total {
        *bodies = unstamped;
    }
}

/// A line without the `>` marks of a quotation.
pub fn unquoted(mut text: &str) -> &str {
    while let Some(rest) = skip(text, "").strip_prefix('>') {
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    text
}

/// What stands on either side of a Markdown fence, which people often put on a line with other text.
fn unfenced(line: &str) -> impl Iterator<Item = &str> {
    let is_json = skip(line, "").starts_with(['{', '"']);
    let pieces = line.splitn(if is_json { 1 } else { 3 }, "```").enumerate();
    pieces.filter_map(|(index, piece)| {
        let piece = piece.trim_start_matches('`');
        let is_language = piece
            .trim_end()
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'+');
        (index == 0 || !is_language || piece.len() > 12).then_some(piece)
    })
}
