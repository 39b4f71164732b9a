//! The assembler's comments.

use super::scan::{self, after, skip};

/// Follows block comments from line to line.
#[derive(Default)]
pub struct Comments {
    is_open: bool,
}

impl Comments {
    /// A line without the comments at its ends. One that lies between two pieces of code stays.
    pub fn code<'a>(&mut self, mut text: &'a str) -> &'a str {
        while self.is_open || text.starts_with("/*") {
            let rest = after(if self.is_open { text } else { &text[2..] }, "*/");
            self.is_open = rest.is_none();
            text = skip(rest.unwrap_or(&text[text.len()..]), "");
            if self.is_open {
                return text;
            }
        }
        let (mut is_quoted, mut at, mut end) = (false, 0, 0);
        while let [byte, rest @ ..] = text.as_bytes().get(at..).unwrap_or_default() {
            match (byte, rest.first()) {
                (b'\\', Some(b'"')) if is_quoted => at += 1,
                (b'"', _) => is_quoted = !is_quoted,
                _ if is_quoted => {}
                (b';', _) | (b'/', Some(b'/')) => break,
                (b'#', _) if at == 0 => break,
                (b'/', Some(b'*')) => match scan::find(&text[at + 2..], "*/") {
                    Some(length) => {
                        at += length + 4;
                        continue;
                    }
                    None => {
                        // A shell's `dir/*` does not open a comment.
                        self.is_open = text.starts_with('.') && !text.starts_with("./")
                            || text[..at].ends_with([' ', '\t']);
                        break;
                    }
                },
                _ => {}
            }
            at += 1;
            if !byte.is_ascii_whitespace() {
                end = at;
            }
        }
        &text[..end]
    }
}
