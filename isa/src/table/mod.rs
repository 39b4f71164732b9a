//! The opcode table, which the build script makes from the text in `opcodes/`.

mod bits;
mod notation;
mod slot;

pub(crate) use self::bits::{Amount, Bits, PartialWord, Rule, Switch, Word};
pub(crate) use self::notation::{Names, Notation, Number, Style};
pub(crate) use self::slot::{Field, HalfRule, Kind, Position, Slot};
use crate::ModifierKind;
use crate::constant::NumberType;
use crate::operand::{Access, Half};
use crate::operation::*;
use crate::place::Place;

/// A layout of bits that some instructions share.
#[derive(Debug)]
pub(crate) struct Encoding {
    pub mask: u128,
    /// What the bits under the mask may be. Only DPP8 has two values.
    pub values: [u128; 2],
    pub part: Part,
    /// The low bits, then the high ones.
    pub opcode: [Bits; 2],
    pub takes_literal: bool,
}

/// A `v_dual_*` word holds two instructions. The second one's encoding follows the first one's in [`ENCODINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    First,
    Second,
}

/// An opcode of some instruction sets. The rows are in the order of their names, and stored by column to compress well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct OpcodeRow(u16);

impl OpcodeRow {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROW_FORMS.len() as u16).map(Self)
    }

    /// The rows of a mnemonic, in any instruction set.
    pub fn named(mnemonic: &str) -> impl Iterator<Item = Self> {
        let firsts = &FIRST_ROWS[..FIRST_ROWS.len() - 1];
        let found = firsts.binary_search_by_key(&mnemonic, |&row| Self(row).mnemonic());
        let rows = found.map_or(0..0, |index| FIRST_ROWS[index]..FIRST_ROWS[index + 1]);
        rows.map(Self)
    }

    fn mnemonic_index(self) -> usize {
        ROW_MNEMONICS[usize::from(self.0)].into()
    }

    pub fn mnemonic(self) -> &'static str {
        let index = self.mnemonic_index();
        &MNEMONICS[MNEMONIC_BOUNDS[index].into()..MNEMONIC_BOUNDS[index + 1].into()]
    }

    pub fn operation(self) -> Operation {
        OPERATIONS[usize::from(MNEMONIC_OPERATIONS[self.mnemonic_index()])]
    }

    /// Its place in [`ENCODINGS`].
    pub fn encoding(self) -> usize {
        ROW_ENCODINGS[usize::from(self.0)].into()
    }

    pub fn opcode(self) -> usize {
        ROW_OPCODES[usize::from(self.0)].into()
    }

    /// A bit for each instruction set that has it.
    pub fn sets(self) -> u32 {
        MEMBERSHIPS[usize::from(ROW_SETS[usize::from(self.0)])]
    }

    pub fn form(self) -> &'static Form {
        &FORMS[usize::from(ROW_FORMS[usize::from(self.0)])]
    }
}

/// All about an opcode but its number and name.
#[derive(Debug)]
pub(crate) struct Form {
    /// What the text adds to the mnemonic, such as `_e32`.
    pub suffix: &'static str,
    /// Without a literal.
    pub dwords: Amount,
    /// 1 if it reads or writes LDS.
    pub lds: Amount,
    /// The bits of modifiers that the opcode lacks. LLVM refuses a word that has one set.
    pub refused_bits: u128,
    /// Places in [`SLOTS`], in the order of the text.
    pub slots: &'static [u16],
    /// Places in [`MODIFIERS`], in the order of the text.
    pub modifiers: &'static [u16],
}

/// Where an opcode keeps a modifier.
#[derive(Debug)]
pub(crate) struct ModifierField {
    pub kind: ModifierKind,
    pub number: &'static Number,
}

include!(concat!(env!("OUT_DIR"), "/table.rs"));
