//! The width of the terminal that the results go to, and lines broken to fit it.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::LazyLock;

use textwrap::{Options, WordSplitter};

/// A column of text is of no use in less, and any 64-bit number fits.
pub const LEAST_TEXT_WIDTH: usize = 20;

/// `None` for a pipe or a file, which get every line whole.
pub fn width() -> Option<usize> {
    static WIDTH: LazyLock<Option<usize>> = LazyLock::new(|| {
        let (_, columns) = console::Term::stdout().size_checked()?;
        Some(usize::from(columns).max(2 * LEAST_TEXT_WIDTH))
    });
    *WIDTH
}

/// Breaks a text at blanks, and indents all lines but the first. Only a word that is longer than a line is broken.
pub fn wrap(text: &str, width: usize, indent: usize) -> Vec<Cow<'_, str>> {
    if text.chars().count() <= width {
        return vec![text.into()];
    }
    let indent = " ".repeat(indent);
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options.subsequent_indent(&indent))
}

/// Prints a line, which on a terminal goes on at `indent` if it is too long.
pub fn print_line(out: &mut impl Write, line: &str, indent: usize) -> io::Result<()> {
    let Some(width) = width() else {
        return writeln!(out, "{line}");
    };
    let lines = wrap(line, width, indent.min(width - LEAST_TEXT_WIDTH));
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}
