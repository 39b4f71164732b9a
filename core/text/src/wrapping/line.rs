//! Lines without their wrappings, and what can be told from one line alone.

use alloc::vec::Vec;

use kdscope_assembler::scan::{self, has, has_any, skip};

/// A line without its wrapping.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// In lower case.
    pub text: &'a str,
    /// The same characters as they were typed.
    pub raw: &'a str,
    /// The part of `text` that is no comment to an assembler.
    pub code: &'a str,
    /// The column where the text began.
    pub indent: u16,
    /// Its FileCheck prefix, as an index into [`Lines::prefixes`]; 0 is none.
    pub prefix: u8,
    /// `+` or `-` in a diff, else 0.
    pub side: u8,
    /// Whether it is the header of a hunk in a diff.
    pub opens_hunk: bool,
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

    /// Whether an assembler would see nothing here. A Markdown heading is not counted as a comment.
    pub fn is_comment(&self) -> bool {
        self.code.is_empty() && !self.text.starts_with("##")
    }

    /// Whether it is one of the remarks of `-Rpass-analysis=kernel-resource-usage`.
    pub fn is_resource_remark(&self) -> bool {
        // The first test is quick, and rules out most lines of a large assembly file.
        (self.text.contains(':') || self.text.ends_with(']'))
            && has_any(self.text, &["remark:", "kernel-resource-usage]"])
    }

    /// The `k.hip:7:1` of a remark, before or after the word "remark". Parallel builds mix the lines of their kernels.
    pub fn source_location(&self) -> &'a str {
        let is_location =
            |word: &&str| word.trim_end_matches(':').ends_with(char::is_numeric) && has(word, ":");
        (self.text.split_whitespace().take(3).find(is_location)).unwrap_or("")
    }

    /// Whether it has the form of a directive, a label, an assignment or an instruction.
    pub fn is_statement(&self) -> bool {
        let (name, rest) = scan::symbol(self.code);
        name.starts_with('.')
            || rest == ":"
            || skip(rest, "").starts_with('=')
            || scan::is_instruction(name)
    }
}

/// All the lines of a text.
pub struct Lines<'a> {
    pub lines: Vec<Line<'a>>,
    /// The FileCheck prefixes. The first is empty, and stands for none.
    pub prefixes: Vec<&'a str>,
    /// Whether there were `-NOT` lines, which hold wrong values.
    pub skipped_not: bool,
    /// Whether it is an assembly file and no test, so that its comments are only comments.
    pub is_source: bool,
}
