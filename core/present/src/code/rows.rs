//! The rows of a listing on screen: its instructions, and the headings between them.

use alloc::vec::Vec;

use kdscope_model::listing::{Frame, Listing, Outline, Part, PartKind};

/// Each names a line by its place in the listing, or a part by its place in the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeRow {
    /// A called function starts.
    Function(usize),
    /// A line's label, with the loop that it heads.
    Label(usize, Option<usize>),
    /// The source text of a line.
    Source(usize),
    /// A line.
    Instruction(usize),
}

/// `has_text` tells whether the user gave the file of a frame.
pub fn code_rows(
    listing: &Listing,
    outline: &Outline,
    has_text: impl Fn(&Frame) -> bool,
) -> Vec<CodeRow> {
    let start = |(number, part): (usize, &Part)| {
        let line = if part.is_loop() {
            part.entry
        } else {
            part.lines.start
        };
        Some((
            line.checked_sub(listing.first_line)?,
            part.is_loop(),
            number,
        ))
        .filter(|_| part.kind != PartKind::Kernel)
    };
    let mut starts = Vec::from_iter(outline.parts.iter().enumerate().filter_map(start));
    starts.sort_unstable();
    let (mut starts, mut last) = (starts.into_iter().peekable(), None);
    let mut rows = Vec::with_capacity(listing.lines.len());
    for (index, line) in listing.lines.iter().enumerate() {
        let mut own_loop = None;
        while let Some((_, is_loop, part)) = starts.next_if(|it| it.0 == index) {
            match is_loop {
                true => own_loop = Some(part),
                false => rows.push(CodeRow::Function(part)),
            }
        }
        if line.label.is_some() || own_loop.is_some() {
            rows.push(CodeRow::Label(index, own_loop));
        }
        if let Some(source) = listing
            .telling_frame(index, &has_text)
            .map(|it| (&it.file, it.line))
            && last.replace(source) != Some(source)
        {
            rows.push(CodeRow::Source(index));
        }
        rows.push(CodeRow::Instruction(index));
    }
    rows
}
