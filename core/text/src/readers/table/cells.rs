//! Cuts lines into rows, and rows into cells.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::wrapping::Line;

pub const DELIMITERS: [u8; 4] = [b',', b'\t', b';', b'|'];
/// Stands for columns that are lined up with spaces.
pub const BLANKS: u8 = b' ';

pub fn cells(text: &str, delimiter: u8) -> Vec<String> {
    if delimiter == BLANKS {
        return text.split_whitespace().map(String::from).collect();
    }
    let quotes = delimiter != b'|';
    let text = if quotes {
        text
    } else {
        &text.trim_matches('|').replace("\\|", "\u{1}")
    };
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .quoting(quotes)
        .build();
    let (mut input, mut buffer, mut filled) = (text.as_bytes(), vec![0; text.len() + 1], 0);
    let mut cells = Vec::new();
    loop {
        let (result, read, written) = reader.read_field(input, &mut buffer[filled..]);
        (input, filled) = (&input[read..], filled + written);
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::Field { .. } => {
                let cell = String::from_utf8_lossy(&buffer[..core::mem::take(&mut filled)]);
                cells.push(match quotes {
                    true => cell.trim().into(),
                    false => cell
                        .trim()
                        .trim_matches(['`', '*'])
                        .trim()
                        .replace('\u{1}', "|"),
                });
            }
            ReadFieldResult::End | ReadFieldResult::OutputFull => return cells,
        }
    }
}

/// The text of the first row, and how many lines it takes. A cell in quotes may hold line breaks.
pub fn first_row<'a>(lines: &[Line<'a>]) -> (Cow<'a, str>, usize) {
    let has_odd_quotes =
        |line: &Line| line.raw.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    let first = &lines[0];
    // A quote within a cell, as in 5", opens nothing.
    let opens_cell = || {
        let lead = first.raw.replace("\"\"", "");
        let lead = lead
            .rsplit_once('"')
            .map_or("", |it| it.0)
            .trim_end_matches(' ');
        lead.bytes()
            .last()
            .is_none_or(|byte| DELIMITERS.contains(&byte))
    };
    let last = (has_odd_quotes(first) && opens_cell())
        .then(|| lines[1..].iter().position(has_odd_quotes))
        .flatten();
    match last.map(|last| &lines[..last + 2]) {
        Some(row) => (
            Vec::from_iter(row.iter().map(|line| line.raw))
                .join("\n")
                .into(),
            row.len(),
        ),
        None => (first.raw.into(), 1),
    }
}
