//! One instruction's text. It is laid over each row of its mnemonic, and the row that leaves least unexplained is taken.

use alloc::vec::Vec;

use super::attempt::Attempt;
use super::constants::Named;
use super::operands::{Evaluate, Item, items, past_blanks, symbol};
use crate::operation::{Control, Operation};
use crate::table::{ENCODINGS, Kind, OpcodeRow, Part, SLOTS};
use crate::{Instruction, InstructionSet};

/// In the order that the assembler prefers them. The longest ending comes last.
const SUFFIXES: [&str; 6] = ["", "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp"];

/// The implicit lane masks of the instruction have no width yet: see [`Instruction::set_wave`].
pub(super) fn parse<'a>(
    set: InstructionSet,
    text: &'a str,
    evaluate: Evaluate<'a, '_>,
) -> Option<(Instruction, Named<'a>)> {
    let (instruction, named) = match text.split_once("::") {
        None => best_row(set, text, Part::Whole, evaluate)?,
        Some((first, second)) => {
            let (mut first, named) = best_row(set, first, Part::First, evaluate)?;
            let (second, also_named) = best_row(set, second, Part::Second, evaluate)?;
            first.second = Some((second.row, first.operands.len() as u8));
            first.operands.extend(second.operands);
            first.modifiers.extend(second.modifiers);
            first.has_unknown_modifier |= second.has_unknown_modifier;
            (first, named.or(also_named))
        }
    };
    let is_understood = match instruction.operation {
        Operation::Control(Control::Jump | Control::Branch(_) | Control::Call) => named.is_some(),
        Operation::SetVgprMsb => instruction.vgpr_msb().is_some(),
        _ => true,
    };
    is_understood.then_some((instruction, named))
}

/// The assembler takes many names of other generations, so those count too, the nearest first.
fn best_row<'a>(
    set: InstructionSet,
    text: &'a str,
    part: Part,
    evaluate: Evaluate<'a, '_>,
) -> Option<(Instruction, Named<'a>)> {
    let (mnemonic, rest) = symbol(text.trim_start());
    let mnemonic = mnemonic.to_ascii_lowercase();
    let suffix = SUFFIXES.into_iter().rfind(|it| mnemonic.ends_with(it))?;
    let name = match &mnemonic[..mnemonic.len() - suffix.len()] {
        "v_accvgpr_read" => "v_accvgpr_read_b32",
        "v_accvgpr_write" => "v_accvgpr_write_b32",
        name => name,
    };
    let distance = |row: &OpcodeRow| {
        let newer = (row.sets() >> set.0).trailing_zeros();
        newer.min((row.sets() << (31 - set.0)).leading_zeros())
    };
    let rank = |row: &OpcodeRow| {
        let own = row.form().suffix;
        (
            own != suffix && !suffix.is_empty(),
            SUFFIXES.iter().position(|&it| it == own),
            !ENCODINGS[row.encoding()].takes_literal,
        )
    };
    let mut rows =
        Vec::from_iter(OpcodeRow::named(name).filter(|row| ENCODINGS[row.encoding()].part == part));
    rows.sort_unstable_by_key(|row| (distance(row), rank(row)));
    let items = match past_blanks(rest).trim_end() {
        // Wait counters and their like have commas and blanks of their own.
        text if !text.is_empty() && takes_one_immediate(*rows.first()?) => [Item::Word {
            text,
            is_first: true,
        }]
        .into(),
        text => items(text, name.starts_with("image_"), evaluate).ok()?,
    };
    rows.chunk_by(|a, b| distance(a) == distance(b))
        .find_map(|rows| {
            let mut best: Option<Attempt> = None;
            for &row in rows {
                let attempt = Attempt::of(set, row, &items, evaluate);
                best = [best, attempt]
                    .into_iter()
                    .flatten()
                    .min_by_key(|it| it.misfits);
                if best.as_ref().is_some_and(|it| it.misfits == 0) {
                    break;
                }
            }
            best.map(|it| (it.instruction, it.named))
        })
}

fn takes_one_immediate(row: OpcodeRow) -> bool {
    let mut kinds = row
        .form()
        .slots
        .iter()
        .map(|&it| SLOTS[usize::from(it)].kind);
    matches!(kinds.next(), Some(Kind::Immediate(_)))
        && kinds.all(|kind| matches!(kind, Kind::Hidden))
}
