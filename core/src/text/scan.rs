//! Small steps over a line.

use alloc::string::String;
use alloc::vec::Vec;

/// Where `part` first occurs.
pub(super) fn find(text: &str, part: &str) -> Option<usize> {
    memchr::memmem::find(text.as_bytes(), part.as_bytes())
}

pub(super) fn has(text: &str, part: &str) -> bool {
    find(text, part).is_some()
}

pub(super) fn has_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| has(text, part))
}

pub(super) fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// What follows the first `part`.
pub(super) fn after<'a>(text: &'a str, part: &str) -> Option<&'a str> {
    Some(&text[find(text, part)? + part.len()..])
}

/// What precedes the first `part`, or everything.
pub(super) fn before<'a>(text: &'a str, part: &str) -> &'a str {
    &text[..find(text, part).unwrap_or(text.len())]
}

/// Splits off the leading characters that pass the test.
pub(super) fn span(text: &str, test: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// Drops leading white space and any of these characters.
pub(super) fn skip<'a>(text: &'a str, characters: &str) -> &'a str {
    text.trim_start_matches(|c: char| c.is_whitespace() || characters.contains(c))
}

/// The pieces between white space and any of these characters.
pub(super) fn pieces<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    text.split(|c: char| c.is_whitespace() || separators.contains(c))
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// The first piece of text without white space, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = span(text, |c| !c.is_whitespace());
    (word, skip(rest, ""))
}

pub(super) fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn in_symbol(c: char) -> bool {
    in_word(c) || matches!(c, '.' | '$' | '@') || !c.is_ascii()
}

/// A leading symbol, bare or without its quotes, and the rest.
pub(super) fn symbol(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"');
    match quoted.and_then(|rest| Some((before(rest, "\""), after(rest, "\"")?))) {
        Some(parts) => parts,
        None => span(text, in_symbol),
    }
}

/// Hex digits, with `?` for an unknown one.
pub(super) fn is_hex(text: &str) -> bool {
    !text.is_empty()
        && span(text, |c| c.is_ascii_hexdigit() || c == '?')
            .1
            .is_empty()
}

pub(super) fn without_0x(text: &str) -> &str {
    text.strip_prefix("0x").unwrap_or(text)
}

pub(super) fn in_radix(digits: &str, radix: u32) -> Option<u64> {
    u64::from_str_radix(digits, radix).ok()
}

/// A lower-case number in decimal, or in hex or binary behind its prefix.
pub(super) fn number(text: &str) -> Option<u64> {
    let text = text.trim_end_matches(['u', 'l']);
    match text.split_at_checked(2) {
        Some(("0x", digits)) => in_radix(digits, 16),
        Some(("0b", digits)) => in_radix(digits, 2),
        _ => in_radix(text, 10),
    }
}

/// The start of some text, short enough for a message.
pub(super) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}

/// The bytes of a C, Python or assembly string, up to its closing quote, and what follows that.
pub(super) fn unescape(text: &str, quote: u8) -> (Vec<u8>, &str) {
    let (mut bytes, mut at) = (Vec::new(), 0);
    let next = |at: &mut usize| {
        *at += 1;
        text.as_bytes().get(*at - 1).copied()
    };
    while let Some(mut byte) = next(&mut at).filter(|&byte| byte != quote) {
        if byte == b'\\' {
            byte = next(&mut at).unwrap_or(byte);
            let (start, radix, most) = match byte {
                b'x' | b'X' => (at, 16, 2),
                _ => (at - 1, 8, 3),
            };
            let digits = |count| Some((count, in_radix(text.get(start..start + count)?, radix)?));
            if let Some((count, value)) = (1..=most).rev().find_map(digits) {
                (at, byte) = (start + count, value as u8);
            } else if let Some(index) = b"abtnvfr".iter().position(|&letter| letter == byte | 0x20)
            {
                byte = 7 + index as u8;
            }
        }
        bytes.push(byte);
    }
    (bytes, text.get(at..).unwrap_or(""))
}

/// A name as our exports and the assembler spell it.
pub(super) fn unescaped(name: &str) -> String {
    String::from_utf8_lossy(&unescape(name, b'"').0).into()
}

/// Whether text starts with the mnemonic of an AMDGPU instruction.
pub(super) fn is_instruction(text: &str) -> bool {
    let kinds = ["s_", "v_", "ds_", "image_", "tbuffer_"];
    let memories = ["buffer_", "global_", "flat_", "scratch_"];
    let access = memories.iter().find_map(|memory| text.strip_prefix(memory));
    (starts_with_any(text, &kinds)
        || access
            .is_some_and(|it| starts_with_any(it, &["load", "store", "atomic", "wb", "inv", "gl"])))
        && !skip(span(text, in_word).1, "").starts_with(['=', ':', '(', '.'])
}
