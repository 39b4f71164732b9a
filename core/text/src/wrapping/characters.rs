//! One spelling for what editors, terminals and string literals write in several ways.

use alloc::string::String;

use kdscope_assembler::scan::{self, has_any, skip, span};

const ESCAPE: u8 = 0x1b;

/// Gives every kind of space, quote and line end one spelling, and opens up string literals.
pub fn normalise(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let is_short = text.trim().lines().nth(3).is_none();
    // In assembly source, `\n` is a macro's parameter, or stands in a comment.
    let is_source = !is_short && text.lines().any(is_bare_directive);
    // Our own JSON is parsed as it stands.
    let keeps_escapes = is_source || has_any(text, &["\"layout\":", "\"verdict\":"]);
    for line in text.lines() {
        let opened = (!keeps_escapes)
            .then(|| open_literal(line.trim_end(), is_short))
            .flatten();
        let mut rest = opened.as_deref().unwrap_or(line);
        while let Some(at) = rest
            .bytes()
            .position(|b| b >= b'{' || b == b'\r' || b == ESCAPE)
        {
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
            // A terminal's colours.
            if let Some(sequence) = rest.strip_prefix("\x1b[") {
                let end = span(sequence, |c| ('0'..='?').contains(&c)).1;
                rest = end
                    .strip_prefix(|c: char| c.is_ascii_alphabetic())
                    .unwrap_or(end);
                continue;
            }
            // Its other commands, such as a link or Buildkite's time stamp, end in a bell.
            let command = rest.strip_prefix("\x1b_").or(rest.strip_prefix("\x1b]"));
            if let Some(end) =
                command.and_then(|it| span(it, |c| !c.is_control()).1.strip_prefix('\x07'))
            {
                rest = end;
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

/// Whether a line opens a block or a macro, and is no string that holds one.
fn is_bare_directive(line: &str) -> bool {
    let directives = [
        ".amdhsa_kernel",
        ".amd_kernel_code_t",
        ".macro",
        ".irp",
        ".MACRO",
        ".IRP",
    ];
    has_any(line, &directives) && !line.contains(['"', '\'', '\\'])
}

/// The lines of a string that spells its line ends `\n`. One with `\x` holds bytes instead.
fn open_literal(line: &str, is_short: bool) -> Option<String> {
    let others = ["\\x", "\\X", ".asci", ".string", "\\000"];
    if !line.as_bytes().contains(&b'\\') || has_any(line, &others) {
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
