//! Rows as plain text. A figure is one word, so that `sort` and `awk` can count the columns.

use std::fmt::Write as _;
use std::io::{self, Write};

use kdscope_export::labels;
use kdscope_library::{Column, Row, Value};
use kdscope_model::descriptor::{Descriptor, printable};

use crate::Output;
use crate::commands::target;

/// No printable cell has one.
pub const SEPARATOR: char = '\t';
/// A longer cell does not widen its column.
const WIDEST: usize = 72;
const SPACES: [u8; WIDEST] = [b' '; WIDEST];

/// How many rows are seen before the first is printed, to learn how wide their text is.
pub fn rows_to_measure(columns: &[&Column]) -> usize {
    let mut before_last = columns.iter().rev().skip(1);
    match before_last.all(|column| least_width(column).is_some()) {
        true => 0,
        false => 4096,
    }
}

fn least_width(column: &Column) -> Option<usize> {
    match column.id {
        "target" => Some(22),
        id if id.ends_with("_bytes") => Some(6),
        "limiter" => Some(9),
        "advice" => Some(26),
        _ => column.is_number().then_some(0),
    }
}

/// The blanks in front of the column at this place of a line.
pub fn gap_before(column: &Column, place: usize) -> &'static str {
    match place {
        0 => "",
        _ if column.is_number() => " ",
        _ => "  ",
    }
}

pub fn heading(column: &Column) -> String {
    match column.id {
        "demangled" => "NAME".into(),
        _ => column.heading.to_uppercase().replace(' ', "_"),
    }
}

/// A row's cells as one string, for [`TextTable::print`].
pub fn cells(columns: &[&Column], row: &Row, descriptor: &Descriptor) -> String {
    let mut line = String::with_capacity(row.name.symbol().len() * 3 + 128);
    for column in columns {
        match (column.id, column.value(row)) {
            ("target", _) => {
                line += &target(descriptor)
                    .replace(labels::ANY_PROCESSOR, "any")
                    .replace(' ', "")
            }
            ("demangled", Value::Text(name)) if name.is_empty() => line += row.name.shown(),
            (_, Value::Number(number)) if column.is_upper_bound(&row.summary) => {
                _ = write!(line, "≤{number}");
            }
            (_, Value::Flag(flag)) => _ = write!(line, "{flag}"),
            (_, Value::Number(number)) => _ = write!(line, "{number}"),
            (_, Value::Text(text)) if !text.is_empty() => line += &printable(&text),
            (_, Value::List(ids)) if ids.is_empty() => line += "none",
            (_, Value::List(ids)) => line += &ids.join(","),
            _ => line += "-",
        }
        line.push(SEPARATOR);
    }
    line
}

#[derive(Default)]
pub struct TextTable {
    /// The longest cell so far in each column.
    widths: Vec<usize>,
}

impl TextTable {
    /// Takes note of a row that comes before the heading is printed.
    pub fn measure(&mut self, cells: &str) {
        let cells = cells.split_terminator(SEPARATOR);
        self.widths.resize(cells.clone().count(), 0);
        for (widest, cell) in self.widths.iter_mut().zip(cells) {
            if cell.len() <= WIDEST {
                *widest = cell.chars().count().max(*widest);
            }
        }
    }

    pub fn print_heading(&mut self, out: &mut Output, columns: &[&Column]) -> io::Result<()> {
        self.widths.resize(columns.len(), 0);
        let headings = Vec::from_iter(columns.iter().map(|column| heading(column)));
        for ((column, heading), width) in columns.iter().zip(&headings).zip(&mut self.widths) {
            *width = least_width(column).unwrap_or(*width).max(heading.len());
        }
        self.print(out, columns, &headings.join(&SEPARATOR.to_string()))
    }

    pub fn print(&self, out: &mut Output, columns: &[&Column], cells: &str) -> io::Result<()> {
        // Most cells are a few bytes, for which `str::split` is slow to start.
        let ends = memchr::memchr_iter(SEPARATOR as u8, cells.as_bytes()).chain([cells.len()]);
        let cells = ends.scan(0, |start, end| {
            Some(&cells[std::mem::replace(start, end + 1)..end])
        });
        let cells = columns.iter().zip(&self.widths).zip(cells);
        for (place, ((column, &width), cell)) in cells.enumerate() {
            out.write_all(gap_before(column, place).as_bytes())?;
            // `write!` would pad a space at a time.
            let shown = if cell.is_ascii() {
                cell.len()
            } else {
                cell.chars().count()
            };
            let padding = &SPACES[..width.saturating_sub(shown)];
            let parts = match column.is_number() {
                true => [padding, cell.as_bytes()],
                false if place + 1 == columns.len() => [cell.as_bytes(), b""],
                false => [cell.as_bytes(), padding],
            };
            parts.iter().try_for_each(|part| out.write_all(part))?;
        }
        writeln!(out)
    }
}
