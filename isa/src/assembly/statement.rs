//! One instruction's text. Its operands are laid over the slots of the table, which say what is read and written.

use alloc::vec::Vec;

use super::operands::{Evaluate, Operands, ParsedOperand, fields, in_symbol, symbol};
use crate::instruction::MODE_REGISTER;
use crate::operand::Place;
use crate::table::{Effect, Kind, OpcodeRow, Slot};
use crate::{File, Instruction, InstructionSet, Operand, scalar};

/// Why a statement names a label.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reference {
    /// It branches there.
    Target,
    /// It makes the label's address from that of `s_getpc`.
    Address,
    /// A source is a name with no value. Unless that is a label, it may stand for a register.
    Value,
}

type Named<'a> = Option<(Reference, &'a str)>;

pub(super) fn parse<'a>(
    set: InstructionSet,
    text: &'a str,
    evaluate: Evaluate<'a, '_>,
) -> Option<(Instruction, Named<'a>)> {
    let (mut instruction, mut named) = (Instruction::blank(set), None);
    for half in text.splitn(2, "::") {
        let (mnemonic, rest) = symbol(half.trim_start());
        let mnemonic = mnemonic.to_ascii_lowercase();
        let mut operands = Operands::parse(rest, mnemonic.starts_with("image_"), evaluate).ok()?;
        // These spell numbers before registers, where the table has no slot for them.
        if mnemonic.contains("_prefetch_") || mnemonic.starts_with("s_atc_probe") {
            operands
                .spelt
                .retain(|it| matches!(it, ParsedOperand::Registers(_)));
        }
        let (row, placed) = best_row(set, &mnemonic, &operands)?;
        instruction.effect = row.form().effect;
        instruction.accesses_lds = row.form().lds.most(&operands.modifiers) == 1;
        for (slot, spelt) in placed {
            let (place, count) = match spelt {
                ParsedOperand::Registers(it) => (Place::of_register(it.file, it.first), it.count),
                ParsedOperand::Constant(text) => (
                    constant(&mut instruction, &mut named, slot, text, evaluate),
                    1,
                ),
                ParsedOperand::Off => continue,
            };
            let next = instruction
                .operands
                .get_mut(usize::from(instruction.operand_count))?;
            *next = Operand {
                place,
                count,
                role: slot.role,
            };
            instruction.operand_count += 1;
        }
    }
    let is_understood = match instruction.effect {
        Effect::Jump | Effect::Branch | Effect::Call => named.is_some(),
        Effect::SetVgprMsb => instruction.vgpr_msb().is_some(),
        _ => true,
    };
    is_understood.then_some((instruction, named))
}

type Placed<'a> = Vec<(&'static Slot, ParsedOperand<'a>)>;

/// The assembler takes many names of other generations, so those count too, the nearest first.
fn best_row<'a>(
    set: InstructionSet,
    mnemonic: &str,
    operands: &Operands<'a>,
) -> Option<(OpcodeRow, Placed<'a>)> {
    let suffixes = ["_dpp", "_sdwa", "_e32", "_e64"].iter();
    let name = match suffixes.fold(mnemonic, |name, it| name.strip_suffix(it).unwrap_or(name)) {
        "v_accvgpr_read" => "v_accvgpr_read_b32",
        "v_accvgpr_write" => "v_accvgpr_write_b32",
        name => name,
    };
    let distance = |row: &OpcodeRow| {
        let newer = (row.sets() >> set.0).trailing_zeros();
        newer.min((row.sets() << (31 - set.0)).leading_zeros())
    };
    let mut rows: Vec<_> = OpcodeRow::named(name).collect();
    rows.sort_unstable_by_key(distance);
    rows.chunk_by(|a, b| distance(a) == distance(b))
        .find_map(|rows| {
            let fits = rows
                .iter()
                .filter_map(|&row| Some((row, place(row, operands)?)));
            let (row, (placed, _)) = fits.min_by_key(|(_, (_, left_over))| *left_over)?;
            Some((row, placed))
        })
}

/// Gives each register a slot, and counts the slots and constants that are left over. `None` if the operands do not fit the row.
fn place<'a>(row: OpcodeRow, operands: &Operands<'a>) -> Option<(Placed<'a>, usize)> {
    let is_there = |slot: &&Slot| !slot.role.writes || slot.width.most(&operands.modifiers) > 0;
    // A field has a slot for each kind of register and of access.
    let fields = row
        .form()
        .slots
        .chunk_by(|a, b| a.bits == b.bits && a.bits.count > 0);
    let slots = fields.filter_map(|field| {
        let has_vgprs = field.iter().any(|it| it.role.kind != Kind::Agpr);
        let usual = field
            .iter()
            .filter(|it| it.role.kind != Kind::Agpr || !has_vgprs);
        usual.filter(is_there).max_by_key(|it| it.role.writes)
    });
    let (mut placed, mut rest, mut left_over) = (Vec::new(), &operands.spelt[..], 0);
    for slot in slots {
        // Such as the target of an export.
        while let [ParsedOperand::Constant(_), later @ ..] = rest
            && slot.is_vector_only()
        {
            (rest, left_over) = (later, left_over + 1);
        }
        match (rest, slot.implied()) {
            ([spelt, later @ ..], _) if takes(slot, *spelt) => {
                placed.push((slot, *spelt));
                rest = later;
            }
            (_, Some(registers)) => placed.push((slot, ParsedOperand::Registers(registers))),
            _ if slot.role.writes || slot.is_always_a_source() => return None,
            _ => left_over += 1,
        }
    }
    let has_all = !rest
        .iter()
        .any(|it| matches!(it, ParsedOperand::Registers(_)));
    has_all.then_some((placed, left_over + rest.len()))
}

fn takes(slot: &Slot, spelt: ParsedOperand) -> bool {
    let is_number = matches!(slot.role.kind, Kind::Unsigned | Kind::Signed);
    match (spelt, slot.implied()) {
        (ParsedOperand::Registers(it), Some(implied)) => {
            slot.role.kind == Kind::Source && it.file == implied.file
        }
        (_, Some(_)) => false,
        (ParsedOperand::Registers(_) | ParsedOperand::Off, _)
            if is_number || slot.bits.count == 0 =>
        {
            false
        }
        (ParsedOperand::Registers(it), _) if matches!(it.file, File::Vgpr | File::Agpr) => {
            slot.takes_vectors()
        }
        (ParsedOperand::Registers(_), _) => !slot.is_vector_only(),
        (ParsedOperand::Off, _) => true,
        (ParsedOperand::Constant(text), _) => !slot.role.writes || is_special(text),
    }
}

/// The place of a constant. Its value goes into the instruction, and the label that it names into `named`.
fn constant<'a>(
    instruction: &mut Instruction,
    named: &mut Named<'a>,
    slot: &Slot,
    text: &'a str,
    evaluate: Evaluate<'a, '_>,
) -> Place {
    let is_number = matches!(slot.role.kind, Kind::Unsigned | Kind::Signed);
    let reference = match (instruction.effect, symbol(text)) {
        (Effect::Jump | Effect::Branch | Effect::Call, (name, rest)) => {
            Some((Reference::Target, if rest.is_empty() { name } else { text }))
        }
        (Effect::Add | Effect::AddCarry | Effect::Add64 | Effect::AddPc, _) => {
            addressed(text).map(|name| (Reference::Address, name))
        }
        _ => None,
    };
    if reference.is_some() {
        *named = reference;
        return Place::LABEL;
    }
    let value = match (instruction.effect, text.strip_prefix("hwreg(")) {
        (Effect::SetRegister, Some(arguments)) => hardware_register(arguments, evaluate),
        (Effect::SetRegister | Effect::SetVgprMsb | Effect::ReadLane | Effect::WriteLane, _) => {
            evaluate(text)
        }
        // Statements have no sizes here, so no other number can say where an address leads.
        _ => None,
    };
    match value {
        Some(value) if is_number => {
            instruction.immediate = value as i32;
            Place::IMMEDIATE
        }
        Some(value) => {
            instruction.literal = value as u64;
            Place::LITERAL
        }
        None => {
            let is_name = text.starts_with(|c: char| !c.is_ascii_digit() && c != '.')
                && text.chars().all(in_symbol);
            if !is_number
                && slot.bits.count > 0
                && is_name
                && !is_special(text)
                && evaluate(text).is_none()
            {
                *named = named.or(Some((Reference::Value, text)));
            }
            Place::NULL
        }
    }
}

/// A source such as `null` or `scc`, or a parameter of interpolation.
fn is_special(name: &str) -> bool {
    let short = |name| str::trim_start_matches(name, "src_");
    let mut known = (128..=255).map(scalar::name).chain(["p0", "p10", "p20"]);
    known.any(|known| short(known) == short(name))
}

/// The label in `f@rel32@lo+4` or `(f-.Lpost_getpc0)>>32`, as compilers write calls and long branches.
fn addressed(text: &str) -> Option<&str> {
    let (name, rest) = symbol(text.strip_prefix('(').unwrap_or(text));
    let is_address = match rest.strip_prefix('-') {
        Some(origin) => matches!(
            symbol(origin).1,
            "" | ")&4294967295" | ")&0xffffffff" | ")>>32"
        ),
        None => rest.split_once('+').is_some_and(|(kind, addend)| {
            // The addend makes up for the distance from s_getpc.
            matches!(kind, "@rel32@lo" | "@rel32@hi" | "@rel64")
                && matches!(addend.parse(), Ok(4..=64))
        }),
    };
    (is_address && !name.is_empty()).then_some(name)
}

/// The encoding of `hwreg(NAME, OFFSET, SIZE)`. Of the names, only MODE's matters.
fn hardware_register<'a>(arguments: &'a str, evaluate: Evaluate<'a, '_>) -> Option<i64> {
    let mut arguments = fields(arguments.strip_suffix(')')?);
    let id = match arguments.next()? {
        "HW_REG_MODE" | "HW_REG_WAVE_MODE" => MODE_REGISTER,
        other => evaluate(other)?,
    };
    let offset = arguments.next().map_or(Some(0), evaluate)?;
    let size = arguments.next().map_or(Some(32), evaluate)?;
    Some(id & 63 | (offset & 31) << 6 | (size.wrapping_sub(1) & 31) << 11)
}
