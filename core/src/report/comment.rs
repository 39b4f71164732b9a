//! A comparison as a comment on a pull request.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::markup::plain;
use super::{Table, TableFormat};
use crate::library::{COLUMNS, Column, Comparison, KernelChange, Verdict, grouped};

/// Nobody reads more rows than this in a comment.
const ROWS: usize = 50;
/// GitHub refuses a comment of more than 65,536 characters.
const BYTES: usize = 60_000;

/// The gate's judgement, the headline and the kernels that matter most, in Markdown that fits a comment.
pub fn comment(comparison: &Comparison) -> String {
    let mut text = format!("### Kernels: {}\n\n", comparison.headline);
    if let Some(gate) = comparison.gate() {
        text += &format!("**{gate}**\n\n");
    }
    let sentences = comparison.sentences().into_iter();
    text.extend(sentences.map(|sentence| format!("- {}\n", plain(&sentence))));

    let matters = |it: &&KernelChange| it.verdict != Verdict::Neutral || comparison.fails(it);
    let mut changes = Vec::from_iter(comparison.changes.iter().filter(matters));
    changes.sort_by_key(|change| !comparison.fails(change));
    if changes.is_empty() {
        return text;
    }
    let moves = |column| {
        changes
            .iter()
            .take(ROWS)
            .any(|it| it.shift(column).is_some())
    };
    let is_shown = |column: &&'static Column| match column.id {
        "demangled" | "target" | "occupancy" => true,
        _ if column.decides_verdict() || comparison.watched.contains(column) => moves(column),
        id => ["vgprs", "lds_bytes"].contains(&id) && moves(column),
    };
    let columns = Vec::from_iter(COLUMNS.iter().filter(is_shown));
    let table = Table::new(TableFormat::Markdown, &columns);
    text = format!("{}\n\n{}", text.trim_end(), table.heading(true));
    let mut left = changes.len();
    for line in changes.iter().take(ROWS).map(|&change| table.line(change)) {
        if text.len() + line.len() <= BYTES {
            text += &line;
            left -= 1;
        }
    }
    if left > 0 {
        text += &format!(
            "\nAnd {} more. `kdscope diff --format csv` lists them all.\n",
            grouped(left)
        );
    }
    text
}
