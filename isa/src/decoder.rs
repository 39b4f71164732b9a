//! From bytes to an [`Instruction`].

use alloc::vec::Vec;

use crate::operand::SAYS_HALF;
use crate::place::Place;
use crate::table::{
    Bits, ENCODINGS, Encoding, Form, HalfRule, Kind, OpcodeRow, Part, SLOTS, Slot, Word,
};
use crate::{Half, Instruction, InstructionSet, Operand, Wave, scalar};

/// The top bits of the first dword, which leave few encodings to try.
const PREFIX: Bits = Bits::new(23, 9);

/// Decodes the instructions of one instruction set. Making one takes some microseconds, so keep it.
#[derive(Clone, Debug)]
pub struct Decoder {
    set: InstructionSet,
    /// For each operand code below 256.
    scalars: [Option<Place>; 256],
    encodings: Vec<Opcodes>,
    /// For each prefix, a bit for each of `encodings` that can have it.
    candidates: [u64; 1 << PREFIX.count],
}

/// An encoding, with the rows that the instruction set has.
#[derive(Clone, Debug)]
struct Opcodes {
    encoding: &'static Encoding,
    by_opcode: Vec<Option<OpcodeRow>>,
}

fn head(word: &Word) -> u128 {
    word.first_chunk()
        .map_or(0, |bytes| u128::from_le_bytes(*bytes))
}

impl Opcodes {
    fn of(set: InstructionSet) -> Vec<Self> {
        let empty = |encoding| Self {
            encoding,
            by_opcode: Vec::new(),
        };
        let mut all: Vec<_> = ENCODINGS.iter().map(empty).collect();
        for row in OpcodeRow::all().filter(|row| row.sets() >> set.0 & 1 == 1) {
            let by_opcode = &mut all[row.encoding()].by_opcode;
            by_opcode.resize(by_opcode.len().max(row.opcode() + 1), None);
            by_opcode[row.opcode()] = Some(row);
        }
        all.retain(|opcodes| !opcodes.by_opcode.is_empty());
        all
    }

    fn can_start_with(&self, prefix: u32) -> bool {
        let top = |bits: u128| bits as u32 >> (32 - PREFIX.count);
        (prefix ^ top(self.encoding.values[0])) & top(self.encoding.mask) == 0
    }

    fn row(&self, word: &Word) -> Option<OpcodeRow> {
        if !self
            .encoding
            .values
            .contains(&(head(word) & self.encoding.mask))
        {
            return None;
        }
        let [low, high] = self.encoding.opcode;
        let opcode = low.of(word) | high.of(word) << low.count;
        *self.by_opcode.get(opcode as usize)?
    }
}

impl Decoder {
    /// A decoder for `set`.
    pub fn new(set: InstructionSet) -> Self {
        let (version, encodings) = (set.version(), Opcodes::of(set));
        Self {
            set,
            scalars: core::array::from_fn(|code| scalar::place(code as u8, version)),
            candidates: core::array::from_fn(|prefix| {
                let each = encodings.iter();
                each.rfold(0, |bits, it| {
                    bits << 1 | u64::from(it.can_start_with(prefix as u32))
                })
            }),
            encodings,
        }
    }

    /// The instruction at the start of `code`, or `None` if it is not one, or is cut short.
    pub fn decode(&self, code: &[u8], wave: Wave) -> Option<Instruction> {
        self.decode_with_vgpr_msb(code, wave, 0)
    }

    /// The same behind an `s_set_vgpr_msb`, with the value of its [`Instruction::vgpr_msb`].
    pub fn decode_with_vgpr_msb(
        &self,
        code: &[u8],
        wave: Wave,
        vgpr_msb: u8,
    ) -> Option<Instruction> {
        let mut padded: Word;
        let word = match code.first_chunk() {
            Some(word) => word,
            None => {
                padded = [0; _];
                padded[..code.len()].copy_from_slice(code);
                &padded
            }
        };
        let wave = self.set.wave(wave);
        let (index, row) = self.row(word)?;
        let (encoding, form) = (self.encodings[index].encoding, row.form());
        let mut instruction = Instruction::new(self.set, row);
        instruction.accesses_lds = form.lds.of(word, wave)? == 1;
        self.read_half(&mut instruction, form, word, wave)?;
        match encoding.part {
            Part::Whole => {}
            Part::First => {
                let second = self.encodings[index + 1].row(word)?;
                instruction.second = Some((second, instruction.operands.len() as u8));
                self.read_half(&mut instruction, second.form(), word, wave)?;
            }
            Part::Second => return None,
        }
        instruction.apply_banks(vgpr_msb);

        let length = 4 * form.dwords.of(word, wave)?;
        let behind = u64::from_le_bytes(*word[length.into()..].first_chunk()?);
        instruction.length = length;
        for operand in &mut instruction.operands {
            let bytes = match operand.place {
                Place::LITERAL => 4,
                Place::LITERAL_64 => 8,
                _ => continue,
            };
            encoding.takes_literal.then_some(())?;
            operand.number = (behind & u64::MAX >> (64 - 8 * bytes)) as i64;
            instruction.length = instruction.length.max(length + bytes);
        }
        (instruction.length() <= code.len()).then_some(instruction)
    }

    /// The word's place in `encodings`, and its row.
    fn row(&self, word: &Word) -> Option<(usize, OpcodeRow)> {
        let mut untried = self.candidates[PREFIX.of(word) as usize];
        loop {
            let index = untried.trailing_zeros() as usize;
            if let Some(row) = self.encodings.get(index)?.row(word) {
                return Some((index, row));
            }
            untried &= untried - 1;
        }
    }

    fn read_half(
        &self,
        into: &mut Instruction,
        form: &Form,
        word: &Word,
        wave: Wave,
    ) -> Option<()> {
        for &index in form.slots {
            let slot = &SLOTS[usize::from(index)];
            let count = slot.width.of(word, wave)?;
            if count == 0 {
                continue;
            }
            let mut operand = Operand::new(index, self.place(slot, count, word)?, count);
            if let Kind::Immediate(number) = slot.kind {
                operand.number = number.of(word).into();
            }
            let modifiers = slot.source_modifiers.iter();
            operand.flags = modifiers.rfold(0, |flags, bit| flags << 1 | bit.of(word) as u8);
            if operand.place.is_vgpr() {
                let (half, says) = match slot.half {
                    HalfRule::Unsaid(half) => (half, 0),
                    HalfRule::ByBit(bit) if bit.of(word) == 1 => (Half::High, SAYS_HALF),
                    HalfRule::ByBit(_) => (Half::Low, SAYS_HALF),
                };
                (operand.half, operand.flags) = (half, operand.flags | says);
            }
            into.operands.push(operand);
        }
        into.has_unknown_modifier |= head(word) & form.refused_bits != 0;
        into.read_modifiers(form, word);
        Some(())
    }

    fn place(&self, slot: &Slot, count: u8, word: &Word) -> Option<Place> {
        const FIRST_DESTINATION_IS_ODD: Bits = Bits::new(56, 1);
        let code = slot.bits.of(word) as u16 * u16::from(slot.scale) + slot.base;
        Some(match (slot.kind, code.checked_sub(256)) {
            (Kind::Immediate(_), _) => Place::IMMEDIATE,
            (Kind::Off, _) => Place::OFF,
            (Kind::Implied | Kind::Hidden, _) => Place(code),
            (Kind::Source, Some(number)) => Place::VGPRS.plus(number),
            (Kind::Agpr, Some(number)) => Place::AGPRS.plus(number),
            (Kind::Half, Some(number)) => Place::VGPRS.plus(number % 128),
            (Kind::OtherParity, Some(number)) => {
                Place::VGPRS.plus(number + 1 - FIRST_DESTINATION_IS_ODD.of(word) as u16)
            }
            (_, None) => {
                let mut place = self.scalars[usize::from(code)]?;
                // A run of scalar registers is aligned, whatever the low bits say.
                if place < Place::M0 {
                    place.0 &=
                        !(u16::from(count > 1) | u16::from(count > 2 && place != Place::VCC) << 1);
                }
                place.has_room_for(count).then_some(place)?
            }
        })
    }
}
