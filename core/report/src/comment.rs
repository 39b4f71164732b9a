//! A comparison as a comment on a pull request.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_library::{COLUMNS, Column, Comparison, Doubt, Gate, KernelChange, Verdict, grouped};

use super::markup::plain;
use super::{Table, TableFormat};

/// Nobody reads more rows than this in a comment.
const ROWS: usize = 50;
/// GitHub refuses a comment of more than 65,536 characters.
const BYTES: usize = 60_000;

/// The gate's judgement, the headline and the kernels that matter most, in Markdown that fits a comment.
pub fn comment(comparison: &Comparison) -> String {
    let mut text = format!("### Kernels: {}\n\n", comparison.headline);
    if let Some(gate) = comparison.gate() {
        text += &match gate {
            // This one names a file.
            Gate::Undecided(Doubt::Lost(_)) => format!("**{}**\n\n", plain(&gate.to_string())),
            _ => format!("**{gate}**\n\n"),
        };
    }
    let sentences = comparison.sentences().into_iter();
    text.extend(sentences.map(|sentence| format!("- {}\n", plain(&sentence))));

    let matters = |it: &&KernelChange| it.verdict != Verdict::Neutral || comparison.fails(it);
    let mut changes = Vec::from_iter(comparison.changes.iter().filter(matters));
    let one_sided = comparison.one_sided.iter().flat_map(|it| &it.changes);
    changes.extend(one_sided.filter(|change| comparison.fails(change)));
    changes.sort_by_key(|change| !comparison.fails(change));
    if changes.is_empty() {
        return text;
    }
    let moves = |column| {
        let mut shown = changes.iter().take(ROWS);
        shown.any(|it| it.shift(column).is_some() || it.fault_of_new(column).is_some())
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
