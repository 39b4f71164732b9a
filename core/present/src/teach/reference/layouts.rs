//! The entries of layouts and of their packed words.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use kdscope_model::layout::{Layout, Word, dword_index};
use kdscope_model::target::{Families, Family};

use super::fields::bit_range;
use super::{Block, Cell, Kind, cell, first_sentence, rows, table};

/// By the first of these that a word's name contains.
#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("rsrc1", "Register counts and the modes that a wave starts in."),
    ("rsrc2", "Scratch, LDS, exceptions, and what a wave finds in its registers."),
    ("rsrc3", "Settings that later processors added; its layout differs most between generations."),
    ("properties", "Which user SGPRs the kernel wants, and its wave size."),
    ("preload", "Which arguments arrive in user SGPRs."),
    ("tmpring", "The size of the scratch ring and of each wave's slice of it."),
    ("input_ena", "Which of a pixel shader's input VGPRs are filled."),
    ("input_addr", "Which of a pixel shader's inputs have a place among its VGPRs."),
    ("in_control", "A pixel shader's attribute count and wave size."),
    ("stages_en", "Which geometry stages run, and their wave sizes."),
    ("initiator", "The register whose write launches a dispatch."),
    ("header", "A packet's type, and how it is ordered against others."),
    ("setup", "How many axes a launch has."),
    ("perf_hint", "Wishes for a launch that change no result."),
    ("word0", "The low half of a buffer's address."),
    ("word1", "The rest of a buffer's address, and its stride."),
    ("word2", "A buffer's size."),
    ("word3", "A buffer's format and bounds check."),
];

pub(super) fn about_word(name: &str) -> &'static str {
    WORDS
        .iter()
        .find(|(part, _)| name.contains(part))
        .map_or("", |(_, about)| about)
}

pub(super) fn layout(id: &str) -> Vec<Block> {
    let Some(&layout) = Layout::ALL.iter().find(|layout| layout.id() == id) else {
        return Vec::new();
    };
    let is_list = layout.row().is_keyed();
    let mut lines: Vec<(usize, Vec<Cell>)> = Vec::new();
    for word in layout.table() {
        let (name, holds) = match word.fields {
            [] => (cell("reserved"), "Zero."),
            [field] if word.name.is_empty() => {
                (Kind::Field.link(field.name), first_sentence(field.about))
            }
            _ => (Kind::Word.link(word.name), about_word(word.name)),
        };
        let holds = match word.variants {
            [only] => format!("{holds} Only in the {only} form."),
            _ => holds.into(),
        };
        let place = match is_list {
            true => [
                format!("{:#x}", word.at),
                format!("{:#x}", dword_index(word.at as u32)),
            ],
            false => [word.at.to_string(), word.size.to_string()],
        };
        let at = if is_list {
            lines.len()
        } else {
            lines.partition_point(|line| line.0 <= word.at)
        };
        lines.insert(
            at,
            (
                word.at,
                Vec::from([cell(&place[0]), cell(&place[1]), name, cell(&holds)]),
            ),
        );
    }
    let headings = if is_list {
        ["Mesa's key", "PAL's key", "Name", "Holds"]
    } else {
        ["Offset", "Bytes", "Name", "Holds"]
    };
    Vec::from([
        Block::Paragraph(layout.row().about.into()),
        table(&headings, lines.into_iter().map(|line| line.1).collect()),
    ])
}

fn place(layout: Layout, word: &Word) -> Block {
    let mut text = match layout.row().is_keyed() {
        true => format!(
            "As a shader register it has the byte address {:#x}.",
            word.at
        ),
        false => format!(
            "In the {} layout it is {} bytes at offset {}.",
            layout.title(),
            word.size,
            word.at
        ),
    };
    if let [only] = word.variants {
        text += &format!(" That is in the {only} form.");
    }
    let unified = word.key(Family::Gfx90a);
    if layout.row().is_keyed() && unified as usize != word.at {
        text += &format!(" On gfx90a and gfx9.4 it is at {unified:#x}.");
    }
    if let Some((moved, since)) = word.moved() {
        text += &format!(
            " {} moved it to {moved:#x}, but llc keeps the old key; both are read.",
            since.name()
        );
    }
    if word.known != Families::ALL {
        text += &format!(" Its whole layout is known for {} only.", word.known);
    }
    Block::Paragraph(text)
}

pub(super) fn word(name: &str) -> Vec<Block> {
    let mut blocks = Vec::from([Block::Paragraph(about_word(name).into())]);
    for rows in rows(Kind::Word, name)
        .chunk_by(|a, b| (a.layout, a.word.variants) == (b.layout, b.word.variants))
    {
        let mut lines: Vec<Vec<Cell>> = Vec::new();
        for low in 0..32 {
            for row in rows.iter().filter(|row| row.field.low == low) {
                let link = Cell {
                    text: row.field.name.into(),
                    ..Kind::Field.link(&row.id())
                };
                lines.push(Vec::from([
                    cell(&bit_range(row)),
                    link,
                    cell(&row.field.families.to_string()),
                ]));
            }
        }
        let fields = table(&["Bits", "Field", "Processors"], lines);
        // Two layouts may have the very same word.
        let repeated = (blocks.last() == Some(&fields)).then(|| blocks.pop());
        blocks.extend([
            place(rows[0].layout, rows[0].word),
            repeated.flatten().unwrap_or(fields),
        ]);
    }
    blocks
}
