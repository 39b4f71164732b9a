//! Helpers that find words, numbers and strings in a line. The readers of pastes use them too.

use alloc::string::String;
use alloc::vec::Vec;

/// Where `part` first occurs.
pub fn find(text: &str, part: &str) -> Option<usize> {
    memchr::memmem::find(text.as_bytes(), part.as_bytes())
}

pub fn has(text: &str, part: &str) -> bool {
    find(text, part).is_some()
}

pub fn has_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| has(text, part))
}

pub fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// What follows the first `part`.
pub fn after<'a>(text: &'a str, part: &str) -> Option<&'a str> {
    Some(&text[find(text, part)? + part.len()..])
}

/// What precedes the first `part`, or everything.
pub fn before<'a>(text: &'a str, part: &str) -> &'a str {
    &text[..find(text, part).unwrap_or(text.len())]
}

/// Splits off the leading characters that pass the test.
pub fn span(text: &str, test: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// Drops leading white space and any of these characters.
pub fn skip<'a>(text: &'a str, characters: &str) -> &'a str {
    text.trim_start_matches(|c: char| c.is_whitespace() || characters.contains(c))
}

/// The pieces between white space and any of these characters.
pub fn pieces<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    text.split(|c: char| c.is_whitespace() || separators.contains(c))
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// The first piece of text without white space, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = span(text, |c| !c.is_whitespace());
    (word, skip(rest, ""))
}

pub fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn in_symbol(c: char) -> bool {
    in_word(c) || matches!(c, '.' | '$' | '@') || !c.is_ascii()
}

/// A leading symbol, bare or without its quotes, and the rest.
pub fn symbol(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"');
    match quoted.and_then(|rest| Some((before(rest, "\""), after(rest, "\"")?))) {
        Some(parts) => parts,
        None => span(text, in_symbol),
    }
}

/// Hex digits, with `?` for an unknown one.
pub fn is_hex(text: &str) -> bool {
    !text.is_empty()
        && span(text, |c| c.is_ascii_hexdigit() || c == '?')
            .1
            .is_empty()
}

pub fn without_0x(text: &str) -> &str {
    text.strip_prefix("0x").unwrap_or(text)
}

pub fn in_radix(digits: &str, radix: u32) -> Option<u64> {
    u64::from_str_radix(digits, radix).ok()
}

/// A lower-case number in decimal, or in hex or binary behind its prefix.
pub fn number(text: &str) -> Option<u64> {
    let text = text.trim_end_matches(['u', 'l']);
    match text.split_at_checked(2) {
        Some(("0x", digits)) => in_radix(digits, 16),
        Some(("0b", digits)) => in_radix(digits, 2),
        _ => in_radix(text, 10),
    }
}

/// The start of some text, short enough for a message.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}

/// The bytes of a C, Python or assembly string, up to its closing quote, and what follows that.
pub fn unescape(text: &str, quote: u8) -> (Vec<u8>, &str) {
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
pub fn unescaped(name: &str) -> String {
    String::from_utf8_lossy(&unescape(name, b'"').0).into()
}

/// Whether text starts with the mnemonic of an AMDGPU instruction.
pub fn is_instruction(text: &str) -> bool {
    let kinds = ["s_", "v_", "ds_", "image_", "tbuffer_"];
    let memories = ["buffer_", "global_", "flat_", "scratch_"];
    let access = memories.iter().find_map(|memory| text.strip_prefix(memory));
    (starts_with_any(text, &kinds)
        || access
            .is_some_and(|it| starts_with_any(it, &["load", "store", "atomic", "wb", "inv", "gl"])))
        && !skip(span(text, in_word).1, "").starts_with(['=', ':', '(', '.'])
}

/// A number as `size` bytes, if it fits them with or without a sign.
pub fn in_bytes(value: i128, size: usize) -> Option<u64> {
    let range = -1 << (size * 8 - 1)..1 << (size * 8);
    (range.contains(&value)).then_some((value & (range.end - 1)) as u64)
}

/// The characters of `raw` that match `part`, which is a slice of `lower`, its lower-case copy.
pub fn as_typed<'a>(raw: &'a str, lower: &str, part: &str) -> &'a str {
    let start = (part.as_ptr().addr()).wrapping_sub(lower.as_ptr().addr());
    raw.get(start..start.wrapping_add(part.len())).unwrap_or("")
}

/// The text after any comment marks.
pub fn uncommented(text: &str) -> &str {
    skip(text, ";/#*")
}

/// Whether a line is the heading that llvm-objdump gives a descriptor, demangled or not.
pub fn is_descriptor_heading(text: &str) -> bool {
    text.ends_with(".kd>:") || text.ends_with(".kd)>:")
}

/// What follows `label`, if the text starts with it in either case.
pub fn strip_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then_some(rest)
}
