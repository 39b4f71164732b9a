//! An instruction's operands.

use crate::Registers;
use crate::constant::{self, SPECIALS};
use crate::place::Place;
use crate::table::{Kind, Names, SLOTS, Slot, Style};

/// Registers or a constant that an instruction uses.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// The value of a literal or an immediate. For a label, its distance from the start of the instruction.
    pub(crate) number: i64,
    pub(crate) place: Place,
    /// Its place in [`SLOTS`].
    pub(crate) slot: u16,
    pub(crate) count: u8,
    pub(crate) access: Access,
    pub(crate) half: Half,
    /// Any of [`NEG`], [`ABS`], [`SEXT`] and [`SAYS_HALF`].
    pub(crate) flags: u8,
}

pub(crate) const NEG: u8 = 1;
pub(crate) const ABS: u8 = 2;
pub(crate) const SEXT: u8 = 4;
/// The text has `.l` or `.h`.
pub(crate) const SAYS_HALF: u8 = 8;

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It is a source.
    Read,
    /// It is a source and the destination, as in `v_fmac_f32`.
    ReadWrite,
    /// It is a destination, of which some lanes or bytes may keep their old value, as with `v_writelane_b32`.
    Merge,
    /// It is a destination.
    Write,
}

/// The part of a VGPR that an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// All 32 bits, or an operand that is no VGPR.
    Whole,
    /// Bits 0 to 15.
    Low,
    /// Bits 16 to 31.
    High,
}

/// What an operand stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperandValue {
    /// Registers of any file, SCC and EXEC too.
    Registers(Registers),
    /// `null`, which reads as 0 and drops what is written.
    Null,
    /// `off`: the field is not used.
    Off,
    /// An inline integer.
    Integer(i64),
    /// An inline float, with its bits in the operand's format.
    Float(u64),
    /// A source such as `src_shared_base`.
    Special(&'static str),
    /// The one or two dwords behind the instruction.
    Literal(u64),
    /// A number in a field, such as an offset or a branch's distance in dwords.
    Immediate(i32),
    /// The counters of `s_waitcnt` and `s_wait_alu`, or the parts of `s_delay_alu`.
    Counters(Counters),
    /// What `s_sendmsg` sends: the id, and before gfx11 the operation and the stream.
    Message(u8, u8, u8),
    /// The bits of a hardware register that `s_getreg` and `s_setreg` name.
    HardwareRegister {
        /// The register.
        id: u8,
        /// The first bit.
        offset: u8,
        /// The number of bits.
        size: u8,
    },
    /// In assembly, a label or a symbol whose value the text does not give.
    Symbol,
}

/// Several named numbers in one field.
#[derive(Clone, Copy, Debug)]
pub struct Counters {
    pub(crate) bits: u16,
    pub(crate) parts: &'static [(u16, Names)],
}

impl PartialEq for Counters {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Counters {}

impl Counters {
    /// Each part's names and value.
    pub(crate) fn values(self) -> impl Iterator<Item = (Names, i32)> {
        self.parts.iter().map(move |&(mask, names)| {
            let own = (0..16).rev().filter(|bit| mask >> bit & 1 == 1);
            (
                names,
                own.fold(0, |value, bit| value << 1 | i32::from(self.bits >> bit & 1)),
            )
        })
    }

    /// The name and the value of each that asks for a wait, such as `("vmcnt", 0)`.
    pub fn iter(self) -> impl Iterator<Item = (&'static str, u8)> {
        self.values()
            .filter_map(|(names, value)| Some((names.of(value)?.split_once('(')?.0, value as u8)))
    }
}

impl Operand {
    pub(crate) fn new(slot: u16, place: Place, count: u8) -> Self {
        Self {
            number: 0,
            place,
            slot,
            count,
            access: SLOTS[usize::from(slot)].access,
            half: Half::Whole,
            flags: 0,
        }
    }

    pub(crate) fn slot(&self) -> &'static Slot {
        &SLOTS[usize::from(self.slot)]
    }

    /// What it stands for.
    pub fn value(&self) -> OperandValue {
        if let Some(registers) = self.registers() {
            return OperandValue::Registers(registers);
        }
        match self.place {
            Place::NULL => OperandValue::Null,
            Place::OFF => OperandValue::Off,
            Place::LITERAL | Place::LITERAL_64 => OperandValue::Literal(self.number as u64),
            Place::IMMEDIATE => self.immediate(),
            place => place
                .code()
                .and_then(|code| self.inline(code))
                .unwrap_or(OperandValue::Symbol),
        }
    }

    fn inline(&self, code: u8) -> Option<OperandValue> {
        let special = || SPECIALS.iter().find(|it| it.0 == code);
        (constant::integer(code).map(OperandValue::Integer))
            .or_else(|| {
                self.slot()
                    .number_type
                    .float_bits(code)
                    .map(OperandValue::Float)
            })
            .or_else(|| special().map(|it| OperandValue::Special(it.1)))
    }

    fn immediate(&self) -> OperandValue {
        let bits = self.number as u16;
        let field = |shift: u8, count: u8| (bits >> shift & ((1 << count) - 1)) as u8;
        let Kind::Immediate(number) = self.slot().kind else {
            return OperandValue::Symbol;
        };
        match number.notation.style {
            Style::Parts { parts, .. } => OperandValue::Counters(Counters { bits, parts }),
            Style::Message {
                has_operation: true,
            } => OperandValue::Message(field(0, 4), field(4, 3), field(8, 2)),
            Style::Message { .. } => OperandValue::Message(field(0, 8), 0, 0),
            Style::HardwareRegister => OperandValue::HardwareRegister {
                id: field(0, 6),
                offset: field(6, 5),
                size: field(11, 5) + 1,
            },
            _ => OperandValue::Immediate(self.number as i32),
        }
    }

    /// Its registers, or `None` for a constant.
    pub fn registers(&self) -> Option<Registers> {
        self.place.registers(self.count)
    }

    /// What the instruction does with it.
    pub fn access(&self) -> Access {
        self.access
    }

    /// Whether the instruction reads it. Keeping part of a destination does not count.
    pub fn is_read(&self) -> bool {
        matches!(self.access, Access::Read | Access::ReadWrite)
    }

    /// Whether the instruction writes it, in whole or in part.
    pub fn is_written(&self) -> bool {
        self.access != Access::Read
    }

    /// Whether assembly leaves it out, as it does SCC, and the EXEC that a vector instruction reads.
    pub fn is_implicit(&self) -> bool {
        matches!(self.slot().kind, Kind::Hidden)
    }

    /// The part of its VGPR that is read or written.
    pub fn half(&self) -> Half {
        self.half
    }

    /// Whether the source is negated, after its absolute value is taken.
    pub fn is_negated(&self) -> bool {
        self.flags & NEG != 0
    }

    /// Whether the source's absolute value is taken.
    pub fn is_absolute(&self) -> bool {
        self.flags & ABS != 0
    }

    /// Whether the part that SDWA selects is sign-extended.
    pub fn is_sign_extended(&self) -> bool {
        self.flags & SEXT != 0
    }

    /// Its value if it is an integer. A literal of one dword is taken as signed.
    pub(crate) fn integer(&self) -> Option<i64> {
        match self.place {
            Place::IMMEDIATE | Place::LITERAL_64 => Some(self.number),
            Place::LITERAL => Some((self.number as i32).into()),
            Place::NULL => Some(0),
            place => constant::integer(place.code()?),
        }
    }

    /// The places of its registers. A constant has none.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let count = if self.place.is_register() {
            self.count.into()
        } else {
            0
        };
        (self.place.0..self.place.0 + count).map(Place)
    }

    /// Moves one of the first 256 VGPRs to the bank that `s_set_vgpr_msb` chose for its position.
    pub(crate) fn apply_banks(&mut self, vgpr_msb: u8) {
        if self.place.0.wrapping_sub(Place::VGPRS.0) < 256 {
            self.place.0 += 256 * (u16::from(vgpr_msb) >> self.slot().position as u8 & 3);
        }
    }
}
