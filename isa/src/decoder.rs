//! From bytes to an [`Instruction`].

use alloc::vec::Vec;

use crate::extension::Extension;
use crate::operand::Place;
use crate::scalar::{self, Meaning, RESERVED};
use crate::table::{Bits, ENCODINGS, Encoding, Form, Kind, OpcodeRow, Part, Slot, Word};
use crate::{File, Instruction, InstructionSet, Operand, Wave};

/// The top bits of the first dword, which nearly always settle the encoding.
const PREFIX: Bits = Bits::new(23, 9);

/// Decodes the instructions of one instruction set. Making one takes some microseconds, so keep it.
#[derive(Clone, Debug)]
pub struct Decoder {
    set: InstructionSet,
    major: u8,
    /// For each operand code: the scalars, then the VGPRs.
    meanings: [Meaning; 512],
    encodings: Vec<Opcodes>,
    /// For each prefix, the first of `encodings` that can have it.
    first_to_try: [u8; 1 << PREFIX.count],
}

/// An encoding, with the rows that the instruction set has.
#[derive(Clone, Debug)]
struct Opcodes {
    encoding: &'static Encoding,
    by_opcode: Vec<Option<(OpcodeRow, &'static Form)>>,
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
            by_opcode[row.opcode()] = Some((row, row.form()));
        }
        all.retain(|opcodes| !opcodes.by_opcode.is_empty());
        all
    }

    fn can_start_with(&self, prefix: u128) -> bool {
        let top = ((1 << PREFIX.count) - 1) << (32 - PREFIX.count);
        (prefix << (32 - PREFIX.count) ^ self.encoding.value) & self.encoding.mask & top == 0
    }

    fn row(&self, word: &Word) -> Option<(OpcodeRow, &'static Form)> {
        if u128::from_le_bytes(*word.first_chunk()?) & self.encoding.mask != self.encoding.value {
            return None;
        }
        let [low, high] = self.encoding.opcode;
        let opcode = low.of(word) | high.of(word) << low.count;
        *self.by_opcode.get(opcode as usize)?
    }
}

/// What decoding an operand needs to know of its instruction.
#[derive(Clone, Copy)]
struct Context<'a> {
    word: &'a Word,
    wave: Wave,
    extension: Option<Extension>,
}

impl Decoder {
    /// A decoder for `set`.
    pub fn new(set: InstructionSet) -> Self {
        let version = set.version();
        let encodings = Opcodes::of(set);
        Self {
            set,
            major: version.0,
            meanings: core::array::from_fn(|code| match u8::try_from(code) {
                Ok(code) => scalar::meaning(code, version),
                Err(_) => Meaning::plain(Place(Place::VGPRS.0 + code as u16 - 256)),
            }),
            first_to_try: core::array::from_fn(|prefix| {
                let others = encodings
                    .iter()
                    .take_while(|each| !each.can_start_with(prefix as u128));
                others.count() as u8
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
        let mut instruction = Instruction::blank(self.set);
        self.decode_into(&mut instruction, code, self.set.wave(wave), vgpr_msb)?;
        Some(instruction)
    }

    /// Overwrites `into`, which spares a loop the moving of whole instructions.
    pub(crate) fn decode_into(
        &self,
        into: &mut Instruction,
        code: &[u8],
        wave: Wave,
        vgpr_msb: u8,
    ) -> Option<()> {
        let mut padded: Word;
        let word = match code.first_chunk() {
            Some(word) => word,
            None => {
                padded = [0; _];
                padded[..code.len()].copy_from_slice(code);
                &padded
            }
        };
        let mut index = usize::from(self.first_to_try[PREFIX.of(word) as usize]);
        let (encoding, (row, form)) = loop {
            let opcodes = self.encodings.get(index)?;
            index += 1;
            if let Some(row) = opcodes.row(word) {
                break (opcodes.encoding, row);
            }
        };

        let mut dwords = form.dwords.of(word, wave)?;
        let extension = Extension::of(encoding, word, dwords, self.major);
        let context = Context {
            word,
            wave,
            extension,
        };
        (into.row, into.effect, into.second) = (row, form.effect, None);
        into.accesses_lds = form.lds.of(word, wave)? == 1;
        (into.operand_count, into.literal_dwords) = (0, 0);
        self.push_operands(into, form.slots, context)?;
        match encoding.part {
            Part::Whole => {}
            Part::First => {
                let (second, form) = self.encodings[index].row(word)?;
                into.second = Some((second, into.operand_count));
                self.push_operands(into, form.slots, context)?;
            }
            Part::Second => return None,
        }

        if vgpr_msb != 0 {
            let operands = into.operands[..into.operand_count.into()].iter_mut();
            operands.for_each(|operand| operand.apply_banks(vgpr_msb));
        }
        if into.literal_dwords > 0 {
            if into.literal_dwords == RESERVED || !encoding.literal || extension.is_some() {
                return None;
            }
            let both = u64::from_le_bytes(*word[usize::from(dwords) * 4..].first_chunk()?);
            into.literal = both & u64::MAX >> (64 - 32 * into.literal_dwords);
        }
        dwords += into.literal_dwords + u8::from(extension.is_some());
        into.length = dwords * 4;
        (usize::from(into.length) <= code.len()).then_some(())
    }

    #[inline(always)]
    fn push_operands(
        &self,
        into: &mut Instruction,
        slots: &[Slot],
        context: Context,
    ) -> Option<()> {
        let Context {
            word,
            wave,
            extension,
        } = context;
        let (mut next, mut literal_dwords) = (into.operand_count, into.literal_dwords);
        for slot in slots {
            let count = slot.width.of(word, wave)?;
            if count == 0 {
                continue;
            }
            let code = slot.bits.of(word) * u32::from(slot.scale) + u32::from(slot.base);
            let meaning = match extension {
                None if slot.role.kind <= Kind::Hidden => self.meanings[code as usize % 512],
                None => self.unusual(into, slot, code, word),
                Some(extension) => {
                    self.unusual(into, slot, extension.redirect(slot.role, code), word)
                }
            };
            let ignored = meaning.ignorable & (u8::from(count > 1) | u8::from(count > 2) << 1);
            literal_dwords = literal_dwords.max(meaning.literal_dwords);
            *into.operands.get_mut(usize::from(next))? = Operand {
                place: Place(meaning.place.0 & !u16::from(ignored)),
                count,
                role: slot.role,
            };
            next += 1;
        }
        (into.operand_count, into.literal_dwords) = (next, literal_dwords);
        Some(())
    }

    fn unusual(&self, into: &mut Instruction, slot: &Slot, code: u32, word: &Word) -> Meaning {
        const FIRST_DESTINATION_IS_ODD: Bits = Bits::new(56, 1);
        let vector = |file: Place, number: u32| Place(file.0 + number as u16);
        Meaning::plain(match (slot.role.kind, code.checked_sub(256)) {
            (Kind::Unsigned, _) => {
                into.immediate = code as i32;
                Place::IMMEDIATE
            }
            (Kind::Signed, _) => {
                let above = 32 - slot.bits.count;
                into.immediate = (code << above) as i32 >> above;
                Place::IMMEDIATE
            }
            (Kind::HiddenM0, _) => Place::of_register(File::M0, 0),
            (Kind::Agpr, Some(number)) => vector(Place::AGPRS, number),
            (Kind::Half, Some(number)) => vector(Place::VGPRS, number % 128),
            (Kind::OtherParity, Some(number)) => {
                vector(Place::VGPRS, number + 1 - FIRST_DESTINATION_IS_ODD.of(word))
            }
            _ => return self.meanings[code as usize % 512],
        })
    }
}
