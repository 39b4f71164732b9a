//! Lays the words of a statement over one row of the table, which says what is read and written.

use alloc::vec::Vec;

use super::constants::{self, Named, Reference};
use super::numbers::{self, key_and_value};
use super::operands::{Evaluate, Item};
use crate::operand::{ABS, NEG, SAYS_HALF, SEXT};
use crate::place::Place;
use crate::table::{
    ENCODINGS, Field, HalfRule, Kind, MODIFIERS, Number, OpcodeRow, PartialWord, SLOTS, Slot, Word,
};
use crate::{File, Half, Instruction, InstructionSet, Operand};

/// A statement as one row reads it.
#[derive(Clone)]
pub(super) struct Attempt<'a> {
    pub instruction: Instruction,
    pub named: Named<'a>,
    /// How many things the row lacks, or has and the text does not.
    pub misfits: usize,
    /// What the modifiers, and the operands so far, say of the word that the statement would become.
    bits: PartialWord,
}

/// Stores a value, unless the field is too small. An immediate of 16 bits also takes a negative number.
fn store(number: &Number, word: &mut Word, value: i64) -> Option<i32> {
    let count: u8 = number.bits.iter().map(|it| it.count).sum();
    let takes_negatives = number.is_signed || count == 16 && number.notation.prefix.is_empty();
    let least = if takes_negatives {
        -1 << (count - 1)
    } else {
        0
    };
    (least..1 << (count - u8::from(number.is_signed)))
        .contains(&value)
        .then(|| {
            number.put(word, value as i32);
            number.of(word)
        })
}

/// Whether the row has an operand that is spelt as `key:value`.
fn has_named_offset(row: OpcodeRow, key: &str) -> bool {
    let mut slots = row.form().slots.iter().map(|&it| &SLOTS[usize::from(it)]);
    slots.any(|it| matches!(it.kind, Kind::Immediate(it) if it.notation.prefix.strip_suffix(':') == Some(key)))
}

fn takes_registers(slot: &Slot, place: Place) -> bool {
    match slot.kind {
        Kind::Implied => Place(slot.base) == place,
        Kind::Hidden | Kind::Off | Kind::Immediate(_) => false,
        _ if place.is_vector() => slot.takes_vectors(),
        _ => !slot.is_vector_only() && slot.bits.count > 0,
    }
}

impl<'a> Attempt<'a> {
    pub fn of(
        set: InstructionSet,
        row: OpcodeRow,
        items: &[Item<'a>],
        evaluate: Evaluate<'a, '_>,
    ) -> Option<Self> {
        let mut attempt = Self {
            instruction: Instruction::new(set, row),
            named: None,
            misfits: 0,
            bits: PartialWord {
                word: [0; _],
                known: [0; _],
                ruled_out: None,
            },
        };
        let operands = attempt.take_modifiers(items, evaluate);
        let mut attempt = attempt.place(row.form().slots, &operands, evaluate)?;
        attempt.instruction.accesses_lds = attempt.bits.bounds(row.form().lds).0 == 1;
        attempt
            .instruction
            .read_modifiers(row.form(), &attempt.bits.word);
        Some(attempt)
    }

    /// Gives back the items that are operands.
    fn take_modifiers(&mut self, items: &[Item<'a>], evaluate: Evaluate<'a, '_>) -> Vec<Item<'a>> {
        let row = self.instruction.row;
        let fields = || {
            row.form()
                .modifiers
                .iter()
                .map(|&it| &MODIFIERS[usize::from(it)])
        };
        for field in fields() {
            field.number.put(&mut self.bits.word, field.unsaid());
            field.number.put(&mut self.bits.known, -1);
        }
        let (mut operands, mut said) = (Vec::new(), [0; _]);
        for &item in items {
            let Item::Word { text, is_first } = item else {
                operands.push(item);
                continue;
            };
            // A constant may have the name of a modifier.
            let owner = fields()
                .find(|it| it.owns(text))
                .filter(|_| !is_first || evaluate(text).is_none());
            if let Some(field) = owner {
                let value = field
                    .value(text, evaluate)
                    .map(|it| it | i64::from(field.number.of(&said)));
                match value.and_then(|it| store(field.number, &mut said, it)) {
                    Some(value) => field.number.put(&mut self.bits.word, value),
                    None => self.misfit(true),
                }
            } else if key_and_value(text)
                .is_some_and(|(key, _)| !key.is_empty() && !has_named_offset(row, key))
            {
                self.misfit(true);
            } else {
                operands.push(item);
            }
        }
        // Such a word may be another generation's name for any of the bits.
        if self.instruction.has_unknown_modifier {
            self.bits.known = [0; _];
        }
        operands
    }

    fn misfit(&mut self, is_unknown_modifier: bool) {
        self.misfits += 1;
        self.instruction.has_unknown_modifier |= is_unknown_modifier;
    }

    /// Gives each of `items` a slot. A slot that some words lack may stay empty.
    fn place(
        mut self,
        slots: &[u16],
        items: &[Item<'a>],
        evaluate: Evaluate<'a, '_>,
    ) -> Option<Self> {
        let Some((&index, later)) = slots.split_first() else {
            for item in items {
                matches!(item, Item::Word { .. }).then(|| self.misfit(true))?;
            }
            return Some(self);
        };
        let slot = &SLOTS[usize::from(index)];
        let (least, most) = self.bits.bounds(slot.width);
        // Text often lacks the modifiers that make room for an address.
        let is_address = matches!(slot.field, Field::Address | Field::MoreAddress);
        let taking = items
            .split_first()
            .filter(|_| most > 0 || is_address)
            .and_then(|(&item, rest)| {
                let mut taken = self.with_operand(index, most, item, evaluate)?;
                match most {
                    0 => taken.misfit(true),
                    _ => taken.bits.assume(slot.width, false),
                }
                taken.place(later, rest, evaluate)
            });
        let is_best =
            |it: &Self| it.misfits == self.misfits || slot.field == Field::MoreAddress || least > 0;
        if taking.as_ref().is_some_and(is_best) {
            return taking;
        }
        let unsaid = |place| Operand::new(index, place, 0);
        match slot.kind {
            Kind::Hidden if most > 0 => self.instruction.operands.push(unsaid(Place(slot.base))),
            _ if least == 0 => self.bits.assume(slot.width, true),
            Kind::Immediate(_) => self.instruction.operands.push(unsaid(Place::IMMEDIATE)),
            Kind::Implied => {
                self.instruction.operands.push(unsaid(Place(slot.base)));
                self.misfit(false);
            }
            _ if slot.field == Field::Value => return None,
            _ => self.misfit(slot.field != Field::Offset),
        }
        let skipping = self.place(later, items, evaluate);
        [taking, skipping]
            .into_iter()
            .flatten()
            .min_by_key(|it| it.misfits)
    }

    /// A copy with `item` as the operand of a slot, if it can be that.
    fn with_operand(
        &self,
        index: u16,
        width: u8,
        item: Item<'a>,
        evaluate: Evaluate<'a, '_>,
    ) -> Option<Self> {
        let slot = &SLOTS[usize::from(index)];
        let (mut operand, mut named, mut misfits) =
            (Operand::new(index, Place::UNKNOWN, width), None, 0);
        match (item, slot.kind) {
            (Item::Registers(registers, half, flags), _) => {
                operand.place = Place::of_register(registers.file, registers.first);
                (takes_registers(slot, operand.place)
                    && operand.place.has_room_for(registers.count))
                .then_some(())?;
                (operand.count, operand.flags) = (registers.count, flags);
                operand.half = match slot.half {
                    HalfRule::Unsaid(own) if flags & SAYS_HALF == 0 && operand.place.is_vgpr() => {
                        own
                    }
                    _ => half,
                };
                let is_other_file =
                    matches!(slot.kind, Kind::Agpr) != (registers.file == File::Agpr);
                let is_too_high = matches!(slot.kind, Kind::Half)
                    && half != Half::Whole
                    && registers.first >= 128;
                misfits += usize::from(operand.place.is_vector() && is_other_file || is_too_high);
            }
            (Item::Word { text: "off", .. }, Kind::Off) => operand.place = Place::OFF,
            (Item::Word { text: "off", .. }, _) | (_, Kind::Off | Kind::Implied | Kind::Hidden) => {
                return None;
            }
            (Item::Word { text, .. }, _)
                if !operand.is_written()
                    && let Some(label) = constants::label(&self.instruction, text) =>
            {
                (operand.place, named) = (Place::LABEL, Some(label));
            }
            (Item::Word { text, .. }, Kind::Immediate(number)) => {
                let keyed = key_and_value(text).filter(|it| !it.0.is_empty());
                (keyed.is_some() == number.notation.prefix.ends_with(':')).then_some(())?;
                let value =
                    numbers::immediate(number.notation, keyed.map_or(text, |it| it.1), evaluate);
                match value.and_then(|it| store(number, &mut [0; _], it)) {
                    Some(value) => {
                        (operand.place, operand.number) = (Place::IMMEDIATE, value.into())
                    }
                    None => misfits += 2,
                }
            }
            (Item::Word { text, .. }, _) => {
                let takes_numbers = !operand.is_written() && !matches!(slot.bits.count, 1..=7);
                let is_special = constants::special(text).is_some();
                (!slot.is_vector_only()
                    && (takes_numbers || is_special)
                    && key_and_value(text).is_none())
                .then_some(())?;
                match constants::source(operand, text, self.instruction.set.version().0, evaluate) {
                    Some(source) => operand = source,
                    None if slot.bits.count > 0 && constants::is_name(text) => {
                        named = Some((Reference::Value, text))
                    }
                    None => {}
                }
                let is_literal = matches!(operand.place, Place::LITERAL | Place::LITERAL_64);
                let takes_literal = ENCODINGS[self.instruction.row.encoding()].takes_literal;
                // Where an offset may be an immediate too, the assembler makes it one.
                let has_immediate =
                    slot.field == Field::Offset && self.bits.bounds(slot.width).0 == 0;
                misfits += usize::from(is_literal && !takes_literal || has_immediate);
            }
        }
        let signs = slot.source_modifiers.iter().zip([NEG, ABS, SEXT]);
        misfits += signs
            .filter(|(bit, flag)| operand.flags & flag != 0 && bit.count == 0)
            .count();
        let mut taken = self.clone();
        taken.instruction.operands.push(operand);
        (taken.named, taken.misfits) = (taken.named.or(named), taken.misfits + misfits);
        Some(taken)
    }
}
