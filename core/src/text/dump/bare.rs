//! Digits without offsets: plain hex, and the arrays and byte strings of C, Rust and Python.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Run, Style};
use crate::text::ByteOrder::{Memory, Value};
use crate::text::reader::{Found, Input};
use crate::text::scan::{self, after, before, find, has, has_any, is_hex, without_0x};
use crate::text::{Error, fields};

const PUNCTUATION: &str = ",:;[]{}()'\"&\\`";

/// The part of a line that could be numbers: no comments, and nothing that introduces them.
fn data(text: &str) -> String {
    let mut code = String::new();
    let mut rest = before(before(text, "//"), "#");
    while let Some(comment) = after(rest, "/*") {
        code += before(rest, "/*");
        rest = after(comment, "*/").unwrap_or("");
    }
    code += rest;
    let is_label = |label: &str| {
        (!is_hex(without_0x(label)) || !label.contains(|c: char| c.is_ascii_digit()))
            && !has(label, ",")
    };
    let mut start = code.rfind('=').map_or(0, |at| at + 1);
    if let Some(colon) = find(&code, ": ").filter(|&at| start == 0 && is_label(&code[..at])) {
        start = colon + 1;
    }
    // `rsrc1 = 0x84` is a named value.
    let value = code[start..].trim();
    if start > 0 && value.len() < 24 && !value.starts_with(['{', '[', '(']) {
        return String::new();
    }
    let opening = |text: &str| text.find(['(', '[', '{', '\'']);
    while let Some(at) = opening(&code[start..]).filter(|&at| {
        !code[start..start + at]
            .trim_start()
            .starts_with(|c: char| c.is_ascii_digit())
    }) {
        start += at + 1;
    }
    code.split_off(start)
}

/// Drops a literal's type, and returns the size that it gives.
fn without_type(word: &str) -> (&str, Option<usize>) {
    let (digits, suffix) = scan::span(word, |c| !"uil".contains(c));
    let size =
        scan::number(scan::skip(suffix, "ui")).filter(|bits| matches!(bits, 8 | 16 | 32 | 64));
    if size.is_some() || scan::skip(suffix, "ul").is_empty() {
        (digits, size.map(|bits| bits as usize / 8))
    } else {
        (word, None)
    }
}

/// The numbers in a line. Among other words they count only as a long, unbroken run.
fn numbers<'a>(line: usize, words: &'a [&'a str]) -> Result<&'a [&'a str], Error> {
    let is_number = |word: &&str| is_hex(without_0x(without_type(word).0));
    if words.iter().all(is_number) {
        return Ok(words);
    }
    let count = words.iter().filter(|word| is_number(word)).count();
    for (index, word) in words.iter().enumerate().filter(|word| !is_number(word.1)) {
        let is_like = |other: usize| {
            words
                .get(other)
                .is_some_and(|other| is_number(other) && other.len() == word.len())
        };
        let others = word
            .bytes()
            .filter(|byte| !byte.is_ascii_hexdigit())
            .count();
        let is_in_row = count >= 3
            && (is_like(index + 1) || is_like(index.wrapping_sub(1)))
            && word.contains(|c: char| c.is_ascii_digit());
        if is_in_row || word.len() >= 32 && others < 4 {
            super::check_typo(line, without_0x(word))?;
        }
    }
    let digits = |run: &&[&str]| run.iter().map(|word| word.len()).sum::<usize>();
    let longest = words
        .split(|word| !is_number(word))
        .max_by_key(digits)
        .unwrap_or(&[]);
    if digits(&longest) < if longest.len() >= 3 { 24 } else { 96 } {
        return Ok(&[]);
    }
    match words
        .iter()
        .skip_while(|word| !is_number(word))
        .find(|word| !is_number(word))
    {
        Some(wrong) if count >= longest.len() + 3 => Err(Error::at(
            line,
            &format!("{} is not hex", scan::excerpt(wrong)),
        )),
        _ => Ok(longest),
    }
}

pub(in crate::text) fn read(input: &Input, found: &mut Found) -> Result<(), Error> {
    let mut run = Run::default();
    let mut words: Vec<String> = Vec::new();
    let (mut is_list, mut size, mut digits) = (false, None, 0);
    for line in input.lines {
        if line.text == "*" && !words.is_empty() && !is_list {
            return Err(Error::at(
                line.number,
                "without offsets, * hides how many rows it stands for; dump again with -v",
            ));
        }
        if let Some(escape) = find(line.text, "\\x") {
            let start = line.text[..escape].find(['\'', '"']);
            let quote = start.map_or(0, |at| line.text.as_bytes()[at]);
            let bytes = scan::unescape(&line.raw[start.map_or(escape, |at| at + 1)..], quote).0;
            run.check_size(bytes.len())?;
            bytes
                .iter()
                .for_each(|&byte| run.push_value(Some(byte.into()), 1));
            continue;
        }
        let data = data(line.text.trim_end_matches('.')).replace('_', "");
        let pieces = scan::pieces(&data, PUNCTUATION);
        let pieces = numbers(line.number, &pieces)?;
        // Words such as "bad" and "add" are hex too.
        if !data.contains(|c: char| c.is_ascii_digit() || c == '?')
            && pieces
                .iter()
                .any(|word| !matches!(word.len(), 2 | 8 | 16..))
        {
            continue;
        }
        is_list |= pieces.len() > 1
            && has(
                after(&data, pieces[0])
                    .unwrap_or("")
                    .trim_end_matches(|c: char| !c.is_ascii_digit()),
                ",",
            )
            || pieces.len() == 1 && has(&data, ",");
        for word in pieces {
            let (word, suffix) = without_type(word);
            size = size.or(suffix);
            digits += word.len().max(2);
            run.check_size(digits / 4)?;
            words.push(word.into());
        }
    }
    let all_prefixed = words
        .iter()
        .all(|word| word.starts_with("0x") || word == "0");
    let style = match &words[..] {
        _ if run.len() > 0 => Style::certain("a byte string", Memory),
        [] => return Ok(()),
        [word] if word.len() <= 10 && input.lines.len() <= 4 => {
            let value = if word.len() == 8 || scan::number(word).is_none() {
                scan::in_radix(without_0x(word), 16)
            } else {
                scan::number(word)
            };
            if word.len() == 8 && scan::number(word).is_some() {
                found.note("The eight digits were read as hex.");
            }
            return fields::read_number(input, value, found);
        }
        // Stray numbers.
        _ if digits <= 10 && input.lines.len() > 4 => return Ok(()),
        _ if (is_list || all_prefixed) && words.iter().all(|word| word.len() <= 20) => {
            list(input, &words, size, &mut run)?
        }
        _ => {
            let digits: usize = words.iter().map(|word| without_0x(word).len()).sum();
            if let Some(odd) = words.iter().find(|word| word.len() % 2 == 1) {
                if digits % 2 == 1 || words.iter().all(|word| word.len() <= 16) {
                    let message = format!(
                        "found {digits} hex digits, and {} has an odd number of them",
                        scan::excerpt(odd)
                    );
                    return Err(Error::mistake(&message));
                }
                // One long string, wrapped at any column.
                words = alloc::vec![words.concat()];
            }
            words.iter().for_each(|word| run.push(without_0x(word)));
            Style::likely("hex digits", Memory)
        }
    };
    run.check_size(0)?;
    super::decode(input, &[run], style, found)
}

/// Elements are numbers, as wide as their type or else as the widest of them.
fn list(
    input: &Input,
    words: &[String],
    size: Option<usize>,
    run: &mut Run,
) -> Result<Style, Error> {
    let is_padded_hex = |word: &String| {
        !word.starts_with("0x")
            && (scan::number(word).is_none() || word.len() > 1 && word.starts_with('0'))
    };
    let all_hex = words.iter().any(is_padded_hex);
    let mut elements = Vec::new();
    for word in words {
        elements.push(match scan::number(word) {
            Some(value) if !all_hex && !word.starts_with("0x") => format!("{value:x}"),
            _ => without_0x(word).into(),
        });
    }
    let widest = elements
        .iter()
        .map(String::len)
        .max()
        .unwrap_or(0)
        .div_ceil(2)
        .next_power_of_two();
    let types: [(usize, &[&str]); 4] = [
        (8, &["int64", "u64"]),
        (4, &["int32", "u32", "unsigned int"]),
        (2, &["int16", "u16"]),
        (1, &["int8", "u8", "char"]),
    ];
    let declares = |names| {
        input.lines.iter().any(|line| {
            let declaration = before(before(line.text, "//"), "=");
            has_any(declaration, &["[", "<"]) && has_any(declaration, names)
        })
    };
    let declared = size.or_else(|| types.iter().find(|row| declares(row.1)).map(|row| row.0));
    let size = declared.unwrap_or(widest);
    for (element, word) in elements.iter().zip(words) {
        let digits = element.trim_start_matches('0');
        if digits.len() > size.min(8) * 2 {
            return Err(Error::mistake(&format!(
                "{word} does not fit in {} bits",
                size.min(8) * 8
            )));
        }
        run.push(&("0".repeat(size * 2 - digits.len()) + digits));
        run.check_size(0)?;
    }
    Ok(match size {
        1 => Style::certain("a list of bytes", Memory),
        _ if all_hex => Style::likely("a list of words", Value),
        _ => Style::certain("a list of words", Value),
    })
}
