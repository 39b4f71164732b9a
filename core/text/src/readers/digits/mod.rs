//! Digits without offsets: plain hex, and the arrays and byte strings of C, Rust and Python.

mod array;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, before, find, has, is_hex, without_0x};

use self::array::Declaration;
use crate::dump::{self, ByteRun, DumpStyle, gdb};
use crate::error::{Error, ErrorKind};
use crate::evidence::Evidence;
use crate::fields;
use crate::options::ByteOrder::Memory;
use crate::reading::{Input, Outcome};
use crate::wrapping::Line;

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
    // `launch(64, 1, 1, 0x100);` passes numbers, and stores none.
    if start == 0 && value.ends_with(");") && !value.contains(['[', '{', '\'', '"']) {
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
    let is_number = |word: &&str| {
        is_hex(without_0x(
            without_type(word.strip_prefix('-').unwrap_or(word)).0,
        ))
    };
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
            dump::check_typo(line, without_0x(word))?;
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

/// The numbers of a text, and the bytes of its strings.
#[derive(Default)]
struct Digits {
    words: Vec<String>,
    bytes: ByteRun,
    is_list: bool,
    /// The bytes that a literal's suffix gives.
    size: Option<usize>,
    count: usize,
}

pub fn read(input: &Input) -> Outcome {
    let mut digits = Digits::default();
    let collected = input.lines.iter().try_for_each(|line| digits.take(line));
    let letters = |text: &str| text.bytes().filter(u8::is_ascii_alphanumeric).count();
    let all: usize = input.lines.iter().map(|line| letters(line.text)).sum();
    let ours =
        digits.words.iter().map(|word| letters(word)).sum::<usize>() + digits.bytes.len() * 3;
    let is_stray = input.lines.len() > 4 && ours * 4 < all && collected.is_ok();
    match collected.and_then(|()| digits.decode(input, ours * 10 >= all * 7)) {
        // Time stamps, addresses and the like, in a text that is about something else.
        Err(error) if is_stray && error.kind != ErrorKind::Limit => Ok(None),
        outcome => outcome,
    }
}

impl Digits {
    fn take(&mut self, line: &Line) -> Result<(), Error> {
        if line.text == "*" && !self.words.is_empty() && !self.is_list {
            return Err(Error::at(
                line.number,
                "without offsets, * hides how many rows it stands for; dump again with -v",
            ));
        }
        if let Some(bytes) = gdb::string(line)?.or_else(|| byte_string(line)) {
            self.bytes.check_size(bytes.len())?;
            (bytes.iter()).for_each(|&byte| self.bytes.push_value(Some(byte.into()), 1));
            return Ok(());
        }
        if line
            .text
            .split_whitespace()
            .take(12)
            .any(scan::is_instruction)
        {
            return Ok(());
        }
        let plain = match has(line.text, "<repeats") || line.text.starts_with('$') {
            true => &gdb::plain_list(line.text)?,
            false => line.text,
        };
        let data = data(plain.trim_end_matches('.')).replace('_', "");
        let pieces = scan::pieces(&data, PUNCTUATION);
        let pieces = numbers(line.number, &pieces)?;
        // Words such as "bad" and "add" are hex too.
        if !data.contains(|c: char| c.is_ascii_digit() || c == '?')
            && pieces
                .iter()
                .any(|word| !matches!(word.len(), 2 | 8 | 16..))
        {
            return Ok(());
        }
        self.is_list |= match pieces {
            [] => false,
            [_] => has(&data, ","),
            [first, ..] => {
                let rest = after(&data, first).unwrap_or("");
                has(rest.trim_end_matches(|c: char| !c.is_ascii_digit()), ",")
            }
        };
        for word in pieces {
            let (word, suffix) = without_type(word);
            self.size = self.size.or(suffix);
            self.count += word.len().max(2);
            self.bytes.check_size(self.count / 4)?;
            self.words.push(word.into());
        }
        Ok(())
    }

    fn decode(self, input: &Input, stands_alone: bool) -> Outcome {
        let (mut words, mut run) = (self.words, self.bytes);
        let mut declaration = Declaration::of(input.lines);
        declaration.size = self.size.or(declaration.size);
        let is_list = self.is_list
            || declaration.length.is_some() && words.iter().all(|word| word.len() <= 18)
            || words
                .iter()
                .all(|word| word.starts_with("0x") || word == "0");
        // Addresses and times are written so too.
        let is_address_or_decimal = |word: &String| {
            word.len() > 10
                || word.len() > 3 && !word.starts_with("0x") && scan::number(word).is_some()
        };
        let could_be_other_numbers =
            is_list && words.len() > 1 && words.iter().any(is_address_or_decimal);
        let style = match &words[..] {
            _ if run.len() > 0 => DumpStyle::certain("a byte string", Memory),
            [] => return Ok(None),
            [word] if word.len() <= 10 && input.lines.len() <= 4 && !declaration.is_there => {
                return one_number(input, word);
            }
            // Stray numbers.
            _ if self.count <= 10 && input.lines.len() > 4 => return Ok(None),
            _ if is_list && words.iter().all(|word| word.len() <= 20) => {
                array::append(&words, &declaration, &mut run)?
            }
            _ => {
                if let Some(signed) = words.iter().find(|word| word.starts_with('-')) {
                    return Err(Error::mistake(&format!(
                        "{} is not hex",
                        scan::excerpt(signed)
                    )));
                }
                let digits: usize = words.iter().map(|word| without_0x(word).len()).sum();
                if let Some(odd) = words.iter().find(|word| word.len() % 2 == 1) {
                    if digits % 2 == 1 || words.iter().all(|word| word.len() <= 16) {
                        let odd = scan::excerpt(odd);
                        let message = format!(
                            "found {digits} hex digits, and {odd} has an odd number of them"
                        );
                        return Err(Error::mistake(&message));
                    }
                    // One long string, wrapped at any column.
                    words = alloc::vec![words.concat()];
                }
                words.iter().for_each(|word| run.push(without_0x(word)));
                DumpStyle::likely("hex digits", Memory)
            }
        };
        run.check_size(0)?;
        let style = DumpStyle {
            stands_alone: stands_alone && !declaration.is_there && !could_be_other_numbers,
            ..style
        };
        dump::decode(input, &[run], style)?.offer(Evidence::Digits)
    }
}

fn byte_string(line: &Line) -> Option<Vec<u8>> {
    let escape = find(line.text, "\\x")?;
    let start = line.text[..escape].find(['\'', '"']);
    let quote = start.map_or(0, |at| line.text.as_bytes()[at]);
    Some(scan::unescape(&line.raw[start.map_or(escape, |at| at + 1)..], quote).0)
}

fn one_number(input: &Input, word: &str) -> Outcome {
    let is_open = scan::in_radix(word, 10) > Some(9);
    let usual = if is_open && word.len() != 8 { 10 } else { 16 };
    let radix = input.options.chosen_radix().filter(|_| is_open);
    let value = scan::in_radix(without_0x(word), radix.unwrap_or(usual));
    let mut reading = fields::one_register(input, value)?;
    reading.guessed_radix = (is_open && radix.is_none()).then_some(usual);
    // A number beside named values is more likely a stray one.
    reading.offer(if input.lines.len() == 1 {
        Evidence::Digits
    } else {
        Evidence::CommonNames
    })
}
