//! What gdb prints beside hex rows: rows in decimal, repeated elements, and arrays as strings.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, in_radix, skip, span};
use kdscope_model::limits;

use super::run::{self, ByteRun};
use crate::error::Error;
use crate::reading::Input;
use crate::wrapping::Line;

struct DecimalRow<'a> {
    line: usize,
    address: u64,
    symbol: &'a str,
    values: Vec<&'a str>,
}

fn row<'a>(line: &Line<'a>) -> Option<DecimalRow<'a>> {
    let (address, rest) = span(line.uncommented().strip_prefix("0x")?, |c| {
        c.is_ascii_hexdigit()
    });
    let (symbol, values) = match skip(rest, "").strip_prefix('<') {
        Some(inside) => inside.split_once(">:")?,
        None => ("", rest.strip_prefix(':')?),
    };
    // `x/c` prints each byte again as a character.
    let is_character = |word: &&str| word.starts_with('\'');
    let values: Vec<&str> = values
        .split_whitespace()
        .filter(|word| !is_character(word))
        .collect();
    (!values.is_empty()).then_some(DecimalRow {
        line: line.number,
        address: in_radix(address, 16)?,
        symbol: line.as_typed(symbol),
        values,
    })
}

fn decimal(word: &str) -> Option<i128> {
    word.parse()
        .ok()
        .filter(|_| word == "0" || !word.starts_with(['0', '+']))
}

/// The rows of `x/8gd` and its kin, unless they could be hex.
pub fn decimal_runs(input: &Input) -> Result<Option<Vec<ByteRun>>, Error> {
    let rows: Vec<DecimalRow> = input.lines.iter().filter_map(row).collect();
    let mut words = rows.iter().flat_map(|row| &row.values);
    let Some(width) = words.clone().next().map(|word| word.len()) else {
        return Ok(None);
    };
    let could_be_hex = width % 2 == 0 && words.clone().all(|word| word.len() == width);
    if could_be_hex || !words.all(|word| decimal(word).is_some()) {
        return Ok(None);
    }
    let size = element_size(input, &rows);
    let mut runs: Vec<ByteRun> = Vec::new();
    let mut dumped = 0;
    for row in &rows {
        let continues = |run: &ByteRun| {
            run.address.and_then(|it| it.checked_add(run.len() as u64)) == Some(row.address)
        };
        if !runs.last().is_some_and(continues) {
            runs.push(ByteRun::at(row.address));
        }
        let Some(run) = runs.last_mut() else { continue };
        run.name_from_symbol(row.address, row.symbol);
        for word in &row.values {
            let value = decimal(word).and_then(|value| scan::in_bytes(value, size));
            let wrong = || Error::at(row.line, &run::too_wide(word, size));
            run.push_value(Some(value.ok_or_else(wrong)?), size);
        }
        dumped += row.values.len() * size;
        Error::check(dumped, limits::DUMP_BYTES, "dumped bytes")?;
    }
    Ok(Some(runs))
}

/// By the step from row to row, by the command, or by how many gdb puts in a row.
fn element_size(input: &Input, rows: &[DecimalRow]) -> usize {
    let by_step = rows.windows(2).find_map(|pair| {
        let step = usize::try_from(pair[1].address.checked_sub(pair[0].address)?).ok()?;
        [1, 2, 4, 8]
            .into_iter()
            .find(|size| size * pair[0].values.len() == step)
    });
    let by_command = || {
        let format = input.lines.iter().find_map(|line| after(line.text, "x/"))?;
        let letters = scan::first_word(format).0;
        Some(1 << "bhwg".chars().position(|size| letters.contains(size))?)
    };
    let is_byte = |word: &&str| decimal(word).and_then(|it| scan::in_bytes(it, 1)).is_some();
    by_step
        .or_else(by_command)
        .unwrap_or(match &rows[0].values[..] {
            [_] | [_, _] => 8,
            [_, _, _] | [_, _, _, _] => 4,
            values if values.iter().all(is_byte) => 1,
            _ => 2,
        })
}

/// `N` and the rest, after ` <repeats N times>`.
fn repeats(text: &str) -> Result<Option<(usize, &str)>, Error> {
    let (word, inside) = scan::first_word(skip(text, ""));
    if !word.eq_ignore_ascii_case("<repeats") {
        return Ok(None);
    }
    let count = in_radix(scan::first_word(inside).0, 10).unwrap_or(1);
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    Error::check(count, limits::DUMP_BYTES, "dumped bytes")?;
    Ok(Some((count, after(inside, ">").unwrap_or(""))))
}

/// A list with its repeats written out, and without the characters that follow the elements of `{16 '\020'}`.
pub fn plain_list(mut text: &str) -> Result<String, Error> {
    let mut plain = String::new();
    while let Some(at) = text.find(['<', '\'']) {
        plain += &text[..at];
        text = &text[at..];
        let element = plain.trim_end();
        let element = &element[element
            .trim_end_matches(|c| scan::in_word(c) || c == '-')
            .len()..];
        if let Some((count, rest)) = repeats(text)? {
            let more = count.saturating_sub(1);
            Error::check(
                (plain.len() / 8).saturating_add(more.saturating_mul(element.len().div_ceil(4))),
                limits::DUMP_BYTES,
                "dumped bytes",
            )?;
            plain += &[", ", element].concat().repeat(more);
            text = rest;
        } else if text.starts_with('\'')
            && plain.ends_with(char::is_whitespace)
            && decimal(element).is_some()
        {
            text = scan::unescape(&text[1..], b'\'').1;
        } else {
            plain += &text[..1];
            text = &text[1..];
        }
    }
    Ok(plain + text)
}

/// The bytes of `$1 = "\001\002", '\000' <repeats 20 times>`.
pub fn string(line: &Line) -> Result<Option<Vec<u8>>, Error> {
    let value = line
        .text
        .strip_prefix('$')
        .and_then(|rest| Some(skip(after(rest, "=")?, "")));
    let Some(mut rest) = value
        .filter(|it| it.starts_with(['"', '\'']))
        .map(|it| line.as_typed(it))
    else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    while let [quote @ (b'"' | b'\''), ..] = *rest.as_bytes() {
        let (piece, end) = scan::unescape(&rest[1..], quote);
        let (count, end) = repeats(end)?.unwrap_or((1, end));
        Error::check(
            bytes
                .len()
                .saturating_add(piece.len().saturating_mul(count)),
            limits::DUMP_BYTES,
            "dumped bytes",
        )?;
        bytes.extend(piece.repeat(count));
        rest = skip(end, ",");
    }
    // gdb takes a last zero for the end of the string, and leaves it out.
    if bytes.len() % 16 == 15 {
        bytes.push(0);
    }
    Ok(Some(bytes))
}
