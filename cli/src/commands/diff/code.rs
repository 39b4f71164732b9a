//! `diff --code`: two builds of a kernel side by side.

use std::io::{self, Write};

use kdscope_model::descriptor::{place_of, printable};
use kdscope_model::listing::{AlignedRow, Line, Listing, align};
use kdscope_model::numbers::several;
use kdscope_present as present;

use super::pairs::Pair;
use crate::commands::title;
use crate::{Output, terminal};

/// The equal rows that are printed on each side of a difference.
const CONTEXT: usize = 3;
/// Of an offset with the gap behind it.
const PLACE_WIDTH: usize = 12;
/// Of an instruction on the left. In a pipe, a longer one pushes its row out.
const TEXT_WIDTH: usize = 56;

/// `is_alone` says that the pair's names are printed above.
pub fn print(out: &mut Output, pair: &Pair, is_alone: bool) -> io::Result<()> {
    let sides = pair.descriptors.each_ref();
    if !is_alone {
        writeln!(out, "{}", title(sides[1]))?;
    }
    for sentence in present::change_sentences(sides) {
        writeln!(out, "{sentence}")?;
    }
    let [Some(old), Some(new)] = pair.listings.each_ref().map(Option::as_deref) else {
        let lacking = if pair.listings[0].is_none() { "A" } else { "B" };
        return writeln!(out, "The code is not compared, as {lacking} has none.");
    };
    for (name, side, listing) in [("A", sides[0], old), ("B", sides[1], new)] {
        writeln!(
            out,
            "{name}: {}",
            side.outline()
                .map(present::change_figures)
                .unwrap_or_default()
        )?;
        let gaps = present::coverage(side).gaps.into_iter().map(|it| it.0);
        for sentence in gaps.chain(listing.omissions.iter().map(ToString::to_string)) {
            writeln!(out, "   {sentence}")?;
        }
    }
    let rows = align([old, new]);
    if rows.iter().all(|it| it.is_same) {
        return writeln!(
            out,
            "The instructions are the same, but for any registers' numbers and offsets."
        );
    }
    let is_shown = |index: &usize| {
        rows[index.saturating_sub(CONTEXT)..]
            .iter()
            .take(CONTEXT + 1 + CONTEXT.min(*index))
            .any(|it| !it.is_same)
    };
    let mut next = 0;
    for index in (0..rows.len()).filter(is_shown).chain([rows.len()]) {
        if index > next {
            writeln!(
                out,
                "{:>10}  {} the same",
                "…",
                several(index - next, "instructions")
            )?;
        }
        rows.get(index)
            .map_or(Ok(()), |it| row(out, it, [old, new]))?;
        next = index + 1;
    }
    Ok(())
}

/// As `diff --side-by-side` marks them.
fn row(out: &mut Output, row: &AlignedRow, listings: [&Listing; 2]) -> io::Result<()> {
    let cell = |line: &Line| {
        format!(
            "{:>10}  {}",
            place_of(&line.citation()),
            printable(line.shown_text())
        )
    };
    let [old, new] =
        [0, 1].map(|side| row.lines[side].map(|it| cell(&listings[side].lines[it as usize])));
    let mark = match (&old, &new) {
        _ if row.is_same => ' ',
        (Some(_), None) => '<',
        (None, _) => '>',
        _ => '|',
    };
    let [old, new] = [old, new].map(Option::unwrap_or_default);
    let usual = PLACE_WIDTH + TEXT_WIDTH;
    let Some(width) = terminal::width().map(|width| width / 2 - 1) else {
        return writeln!(out, "{}", format!("{old:usual$} {mark}{new}").trim_end());
    };
    // An instruction is all figures, so it goes on below and is not cut.
    let width = width.min(usual);
    let indent = (PLACE_WIDTH + 2).min(width.saturating_sub(terminal::LEAST_TEXT_WIDTH));
    let sides = [&old, &new].map(|text| terminal::wrap(text, width, indent));
    for line in 0..sides[0].len().max(sides[1].len()) {
        let [old, new] = sides.each_ref().map(|it| it.get(line).map_or("", |it| it));
        writeln!(out, "{}", format!("{old:width$} {mark}{new}").trim_end())?;
    }
    Ok(())
}
