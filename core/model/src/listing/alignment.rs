//! Two builds of a kernel side by side: equal basic blocks first, and then the lines of the others.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use core::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Line, Listing, TokenKind};

/// A diff takes the square of its length, so longer stretches are compared in pieces.
const MOST_AT_ONCE: usize = 2000;

/// A line of each build, or of one alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AlignedRow {
    /// Before and after.
    pub lines: [Option<u32>; 2],
    /// Whether they differ at most in their registers' numbers, offsets and targets.
    pub is_same: bool,
}

/// An instruction without what a compiler changes in passing. It needs the line's spans.
fn shape(line: &Line) -> String {
    let (text, mut shape) = (line.shown_text(), String::new());
    let is_scalar_load = text.starts_with("s_") && line.mnemonic().contains("_load");
    for span in &line.spans {
        let word = &text[span.bytes()];
        match span.kind {
            TokenKind::Mnemonic => shape += super::without_encoding(word),
            TokenKind::Registers(it) => _ = write!(shape, "{:?}{}", it.file, it.count),
            TokenKind::Target => continue,
            TokenKind::Number if is_scalar_load => continue,
            TokenKind::Modifier if word.starts_with("offset") => continue,
            _ => shape += word,
        }
        shape.push(' ');
    }
    if shape.is_empty() { text.into() } else { shape }
}

/// The first line of each basic block, and the end.
fn borders(listing: &Listing) -> Vec<usize> {
    let blocks = listing
        .lines
        .chunk_by(|last, next| last.target.is_none() && next.label.is_none());
    let ends = blocks.scan(0, |end, block| {
        *end += block.len();
        Some(*end)
    });
    core::iter::once(0).chain(ends).collect()
}

/// Stretches of both sides in order, each with whether they are equal.
fn stretches<T: Ord + core::hash::Hash>(sides: [&[T]; 2]) -> Vec<([Range<usize>; 2], bool)> {
    let pieces = sides[0].len().max(sides[1].len()).div_ceil(MOST_AT_ONCE) as u64;
    let mut all = Vec::<([Range<usize>; 2], bool)>::new();
    for piece in 0..pieces {
        let at = |side: &[T], piece: u64| (side.len() as u64 * piece / pieces) as usize;
        let [old, new] = sides.map(|side| at(side, piece)..at(side, piece + 1));
        for step in capture_diff_slices(
            Algorithm::Myers,
            &sides[0][old.clone()],
            &sides[1][new.clone()],
        ) {
            let is_equal = matches!(step, DiffOp::Equal { .. });
            if all.last().is_none_or(|it| it.1 != is_equal) {
                let ends = all
                    .last()
                    .map_or([0; 2], |it| it.0.each_ref().map(|it| it.end));
                all.push((ends.map(|end| end..end), is_equal));
            }
            if let Some(([old, new], _)) = all.last_mut() {
                old.end += step.old_range().len();
                new.end += step.new_range().len();
            }
        }
    }
    all
}

/// Every line of both listings once, in their order.
pub fn align(listings: [&Listing; 2]) -> Vec<AlignedRow> {
    let shapes = listings.map(|it| Vec::from_iter(it.lines.iter().map(shape)));
    let borders = listings.map(borders);
    let blocks = [0, 1].map(|side| {
        Vec::from_iter(
            borders[side]
                .windows(2)
                .map(|it| &shapes[side][it[0]..it[1]]),
        )
    });
    let mut rows = Vec::new();
    for (own, _) in stretches([&blocks[0], &blocks[1]]) {
        let lines = [0, 1].map(|side| borders[side][own[side].start]..borders[side][own[side].end]);
        for (own, is_same) in stretches([0, 1].map(|side| &shapes[side][lines[side].clone()])) {
            rows.extend((0..own[0].len().max(own[1].len())).map(|nth| AlignedRow {
                lines: [0, 1].map(|side| {
                    own[side]
                        .clone()
                        .nth(nth)
                        .map(|it| (lines[side].start + it) as u32)
                }),
                is_same,
            }));
        }
    }
    rows
}
