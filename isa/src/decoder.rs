//! From bytes to an [`Instruction`].

use alloc::vec::Vec;

use crate::extension::Extension;
use crate::instruction::{Instruction, Operand, Value};
use crate::scalar::{self, Scalar};
use crate::table::{Bits, ENCODINGS, Encoding, Kind, Part, Row, Slot, Word};
use crate::{File, InstructionSet, Registers, Wave};

/// The top bits of the first dword, which nearly always settle the encoding.
const PREFIX: Bits = Bits::new(23, 9);

/// Decodes the instructions of one instruction set. Making one takes some microseconds, so keep it.
#[derive(Clone, Debug)]
pub struct Decoder {
    major: u8,
    only_wave: Option<Wave>,
    scalars: [Scalar; 256],
    encodings: Vec<Opcodes>,
    /// For each prefix, the first of `encodings` that can have it.
    first_to_try: [u8; 1 << PREFIX.count],
}

/// An encoding, with the rows that the instruction set has.
#[derive(Clone, Debug)]
struct Opcodes {
    encoding: &'static Encoding,
    by_opcode: Vec<Option<&'static Row>>,
}

impl Opcodes {
    fn new(encoding: &'static Encoding, set: InstructionSet) -> Option<Self> {
        let mut by_opcode = Vec::new();
        // The rows are in the order of their opcodes.
        for row in encoding.rows.iter().filter(|row| row.is_in(set.0)) {
            by_opcode.resize(row.opcode.into(), None);
            by_opcode.push(Some(row));
        }
        (!by_opcode.is_empty()).then_some(Self {
            encoding,
            by_opcode,
        })
    }

    fn can_start_with(&self, prefix: u128) -> bool {
        let top = ((1 << PREFIX.count) - 1) << (32 - PREFIX.count);
        (prefix << (32 - PREFIX.count) ^ self.encoding.value) & self.encoding.mask & top == 0
    }

    fn row(&self, word: &Word) -> Option<&'static Row> {
        if u128::from_le_bytes(*word.first_chunk()?) & self.encoding.mask != self.encoding.value {
            return None;
        }
        let [low, high] = self.encoding.opcode;
        let opcode = low.of(word) | high.of(word) << low.count;
        *self.by_opcode.get(opcode as usize)?
    }
}

/// What decoding an operand needs to know of its instruction.
struct Context<'a> {
    word: &'a Word,
    wave: Wave,
    vgpr_msb: u8,
    extension: Option<Extension>,
}

impl Decoder {
    /// A decoder for `set`.
    pub fn new(set: InstructionSet) -> Self {
        let version = set.version();
        let encodings: Vec<_> = ENCODINGS
            .iter()
            .filter_map(|encoding| Opcodes::new(encoding, set))
            .collect();
        Self {
            major: version.0,
            only_wave: match version {
                (..=9, _) => Some(Wave::Wave64),
                (12, 5) => Some(Wave::Wave32),
                _ => None,
            },
            scalars: core::array::from_fn(|code| scalar::meaning(code as u8, version)),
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
        let mut instruction = Instruction::blank();
        self.decode_into(&mut instruction, code, self.wave(wave), vgpr_msb)?;
        Some(instruction)
    }

    pub(crate) fn wave(&self, asked: Wave) -> Wave {
        self.only_wave.unwrap_or(asked)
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
        let (encoding, row) = loop {
            let opcodes = self.encodings.get(index)?;
            index += 1;
            if let Some(row) = opcodes.row(word) {
                break (opcodes.encoding, row);
            }
        };

        let form = row.form();
        let mut dwords = form.dwords.of(word, wave)?;
        let extension = Extension::of(encoding, word, dwords, self.major);
        let context = Context {
            word,
            wave,
            vgpr_msb,
            extension,
        };
        (into.row, into.effect, into.second) = (row, form.effect, None);
        into.accesses_lds = form.lds.of(word, wave)? == 1;
        (into.operand_count, into.literal_dwords) = (0, 0);
        self.push_operands(into, form.slots, &context)?;
        match encoding.part {
            Part::Whole => {}
            Part::First => {
                let second = self.encodings[index].row(word)?;
                into.second = Some((second, into.operand_count));
                self.push_operands(into, second.form().slots, &context)?;
            }
            Part::Second => return None,
        }

        if into.literal_dwords > 0 {
            if !encoding.literal || extension.is_some() {
                return None;
            }
            let both = u64::from_le_bytes(*word[usize::from(dwords) * 4..].first_chunk()?);
            into.literal = both & u64::MAX >> (64 - 32 * into.literal_dwords);
        }
        dwords += into.literal_dwords + u8::from(extension.is_some());
        into.length = dwords * 4;
        (usize::from(into.length) <= code.len()).then_some(())
    }

    fn push_operands(
        &self,
        into: &mut Instruction,
        slots: &'static [Slot],
        context: &Context,
    ) -> Option<()> {
        for slot in slots {
            let count = slot.width.of(context.word, context.wave)?;
            if count == 0 {
                continue;
            }
            let mut code =
                slot.bits.of(context.word) * u32::from(slot.scale) + u32::from(slot.base);
            if let Some(extension) = context.extension {
                code = extension.redirect(slot, code);
            }
            let value = match slot.kind {
                Kind::Unsigned => Value::Immediate(code as i32),
                Kind::Signed => {
                    let above = 32 - slot.bits.count;
                    Value::Immediate((code << above) as i32 >> above)
                }
                Kind::HiddenM0 => Value::Registers(Registers::new(File::M0, 0, 1)),
                _ if code < 256 => self.scalar(code as u8, count, &mut into.literal_dwords)?,
                _ => vector(slot, code as u16 - 256, count, context),
            };
            *into.operands.get_mut(usize::from(into.operand_count))? = Operand::new(slot, value);
            into.operand_count += 1;
        }
        Some(())
    }

    fn scalar(&self, code: u8, count: u8, literal_dwords: &mut u8) -> Option<Value> {
        Some(match self.scalars[usize::from(code)] {
            Scalar::Register(file, number) => {
                // A run of scalar registers is aligned, whatever the low bits say.
                let ignored = match count {
                    1 => 0,
                    2 => 1,
                    _ => 3,
                };
                Value::Registers(Registers::new(file, (number & !ignored).into(), count))
            }
            Scalar::Integer(integer) => Value::Integer(integer),
            Scalar::Named => Value::Named(code),
            Scalar::Literal(dwords) => {
                *literal_dwords = dwords.max(*literal_dwords);
                Value::Literal
            }
            Scalar::Reserved => return None,
        })
    }
}

fn vector(slot: &Slot, number: u16, count: u8, context: &Context) -> Value {
    const FIRST_DESTINATION_IS_ODD: Bits = Bits::new(56, 1);
    let (file, number) = match slot.kind {
        Kind::Agpr => (File::Agpr, number),
        Kind::Half => (File::Vgpr, number % 128),
        Kind::OtherParity => (
            File::Vgpr,
            number + 1 - FIRST_DESTINATION_IS_ODD.of(context.word) as u16,
        ),
        _ => (File::Vgpr, number),
    };
    let bank = u16::from(context.vgpr_msb) >> slot.position as u8 & 3;
    Value::Registers(Registers::new(file, number + 256 * bank, count))
}
