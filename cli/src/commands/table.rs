//! The small tables within a command's report.

use std::io::{self, Write};

use kdscope_model::descriptor::printable;

use crate::terminal::{self, LEAST_TEXT_WIDTH};

/// One very wide cell, such as 128 bytes in hex, should not push the others off the screen.
const WIDEST: usize = 64;
const GAP: &str = "  ";

/// Prints indented rows with their columns lined up. On a terminal, a long row goes on below its last column.
pub fn print_table<const N: usize>(out: &mut impl Write, rows: &[[String; N]]) -> io::Result<()> {
    let widths_up_to = |widest: usize| -> [usize; N] {
        std::array::from_fn(|column| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            widths.filter(|&width| width <= widest).max().unwrap_or(0)
        })
    };
    let last_start = |widths: &[usize; N]| widths[..N - 1].iter().sum::<usize>() + GAP.len() * N;
    let fits = |widths: &[usize; N]| {
        let least = last_start(widths) + widths[N - 1].min(LEAST_TEXT_WIDTH);
        terminal::width().is_none_or(|width| least <= width)
    };
    let mut choices = (0..=WIDEST).rev().map(widths_up_to);
    let widths = choices.find(fits).unwrap_or([0; N]);
    for row in rows {
        let cells = row.iter().zip(widths);
        let cells = cells.map(|(cell, width)| format!("{GAP}{:width$}", printable(cell)));
        let line = cells.collect::<String>();
        terminal::print_line(out, line.trim_end(), last_start(&widths))?;
    }
    Ok(())
}
