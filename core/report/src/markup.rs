//! Markdown in which text from a file stays text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::printable;

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A code span that nothing inside it can end.
pub(crate) fn code(text: &str) -> String {
    let longest = longest_backtick_run(text);
    // Three backticks at the start of a line are still a span, as long as that line has more of them.
    let (fence, padding) = ("`".repeat(longest + 1), if longest == 0 { "" } else { " " });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// A code block of whole lines.
pub(crate) fn fenced(lines: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(lines).max(2) + 1);
    format!("{fence}text\n{lines}{fence}")
}

/// Prose in which nothing is markup.
pub(crate) fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>&~|#@$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    // Bare addresses would become links.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// A table of cells that are Markdown already.
pub(crate) fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("| {} |\n|", headings.join(" | ")) + &"---|".repeat(headings.len());
    for row in rows {
        text += &format!("\n| {} |", row.join(" | "));
    }
    text
}
