//! The list on a terminal. Names and paths are shortened to its width, and columns that still do not fit go on a further line.

use std::io;

use kdscope_library::{Column, Row};
use kdscope_present::{fitted, fitted_names};

use super::text::{SEPARATOR, gap_before, heading};
use crate::Output;
use crate::terminal::{self, LEAST_TEXT_WIDTH};

/// Of a row's further lines.
const INDENT: usize = 2;

/// A column with its cells.
struct Strip<'a> {
    column: &'a Column,
    cells: Vec<&'a str>,
    /// That of its widest cell or heading, until it is given less.
    width: usize,
}

impl Strip<'_> {
    fn least_width(&self) -> usize {
        match self.column.is_from_file() {
            true => self.width.min(LEAST_TEXT_WIDTH),
            false => self.width,
        }
    }

    /// The cells, each within the width. `None` if they are so already.
    fn shortened(&self, rows: &[&Row]) -> Option<Vec<String>> {
        match self.column.id {
            "demangled" => {
                let names = Vec::from_iter(rows.iter().map(|row| &row.name));
                Some(fitted_names(&names, self.width))
            }
            _ => (self.column.is_from_file()).then(|| fitted(&self.cells, self.width)),
        }
    }
}

/// `lines` has the [cells](super::text::cells) of each row.
pub fn print(
    out: &mut Output,
    columns: &[&Column],
    rows: &[&Row],
    lines: &[&str],
    width: usize,
) -> io::Result<()> {
    let mut strips = strips(columns, lines);
    let starts = line_starts(&strips, width);
    for (number, bounds) in starts.windows(2).enumerate() {
        let indent = INDENT * number.min(1);
        share_out(&mut strips[bounds[0]..bounds[1]], width - indent);
    }
    let shortened = Vec::from_iter(strips.iter().map(|strip| strip.shortened(rows)));
    let headings = Vec::from_iter(columns.iter().map(|column| heading(column)));
    print_row(out, &strips, &starts, |place| &headings[place])?;
    (0..rows.len()).try_for_each(|row| {
        print_row(out, &strips, &starts, |place| match &shortened[place] {
            Some(cells) => &cells[row],
            None => strips[place].cells[row],
        })
    })
}

fn strips<'a>(columns: &[&'a Column], lines: &[&'a str]) -> Vec<Strip<'a>> {
    let mut strips = Vec::from_iter(columns.iter().map(|&column| Strip {
        column,
        cells: Vec::with_capacity(lines.len()),
        width: heading(column).len(),
    }));
    for line in lines {
        for (strip, cell) in strips.iter_mut().zip(line.split(SEPARATOR)) {
            strip.width = strip.width.max(cell.chars().count());
            strip.cells.push(cell);
        }
    }
    strips
}

/// The place of the first column of each of a row's lines, and then the number of columns.
fn line_starts(strips: &[Strip], width: usize) -> Vec<usize> {
    let (mut starts, mut end) = (vec![0], 0);
    for (place, strip) in strips.iter().enumerate() {
        end += gap_before(strip.column, place).len() + strip.least_width();
        if end > width && place > 0 {
            starts.push(place);
            end = INDENT + strip.least_width();
        }
    }
    starts.push(strips.len());
    starts
}

/// Divides what the figures leave of a line among its names and paths. One that needs less than its share leaves the rest.
fn share_out(line: &mut [Strip], width: usize) {
    let gaps = line.iter().enumerate();
    let gaps = gaps.map(|(place, strip)| gap_before(strip.column, place).len());
    let figures = line.iter().filter(|it| !it.column.is_from_file());
    let mut left = width.saturating_sub(gaps.chain(figures.map(|it| it.width)).sum());
    let mut texts = Vec::from_iter(line.iter_mut().filter(|it| it.column.is_from_file()));
    texts.sort_by_key(|strip| strip.width);
    for (sharing, strip) in (1..=texts.len()).rev().zip(texts) {
        strip.width = strip.width.min(left / sharing);
        left -= strip.width;
    }
}

fn print_row<'a>(
    out: &mut Output,
    strips: &[Strip],
    starts: &[usize],
    cell: impl Fn(usize) -> &'a str,
) -> io::Result<()> {
    for (number, bounds) in starts.windows(2).enumerate() {
        let mut line = " ".repeat(INDENT * number.min(1));
        for (nth, place) in (bounds[0]..bounds[1]).enumerate() {
            let Strip { column, width, .. } = strips[place];
            line += gap_before(column, nth);
            line += &match column.is_number() {
                true => format!("{:>width$}", cell(place)),
                false => format!("{:width$}", cell(place)),
            };
        }
        // Advice or a list of findings can be wider than the terminal by itself.
        terminal::print_line(out, line.trim_end(), 2 * INDENT)?;
    }
    Ok(())
}
