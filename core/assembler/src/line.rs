//! A line of assembly source.

use bumpalo::Bump;

use super::scan;

/// A line of source. Directives are matched in lower case, and symbols as they were typed.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Its place among the lines that the assembler was given. An expanded line keeps that of the macro's body.
    pub index: usize,
    /// The number that messages give, counted from 1.
    pub number: usize,
    /// In lower case.
    pub text: &'a str,
    /// The same characters as they were typed.
    pub raw: &'a str,
    /// The part of `text` that is not a comment. See [`Comments`](super::Comments).
    pub code: &'a str,
    /// Whether lines around it may be left out and its values may be patterns, as in a test's expectations.
    pub is_excerpt: bool,
}

impl<'a> Line<'a> {
    /// A slice of `text` as it was typed.
    pub fn as_typed(&self, part: &str) -> &'a str {
        scan::as_typed(self.raw, self.text, part)
    }

    /// The text after any comment marks.
    pub fn uncommented(&self) -> &'a str {
        scan::uncommented(self.text)
    }

    /// The same line with other code.
    pub fn rewritten(&self, code: &str, arena: &'a Bump) -> Self {
        let raw: &str = arena.alloc_str(code.trim());
        let text = arena.alloc_str(raw);
        text.make_ascii_lowercase();
        Self {
            raw,
            text,
            code: text,
            ..*self
        }
    }
}
