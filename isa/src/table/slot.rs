//! Where an opcode keeps an operand, and what it does with it.

use super::{Amount, Bits, Number};
use crate::constant::NumberType;
use crate::operand::{Access, Half};

/// `bits * scale + base` is the operand's code: a scalar below 256, and from there a vector register.
#[derive(Debug)]
pub(crate) struct Slot {
    pub field: Field,
    pub kind: Kind,
    pub bits: Bits,
    pub scale: u8,
    pub base: u16,
    pub position: Position,
    pub access: Access,
    /// In registers. 0 leaves the operand out.
    pub width: Amount,
    pub number_type: NumberType,
    /// The bits that negate it, take its absolute value and sign-extend it. Each has a count of 0 where there is none.
    pub source_modifiers: [Bits; 3],
    pub half: HalfRule,
}

/// What an operand is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// A source or a destination of arithmetic, or the data of a memory access.
    Value,
    /// The vector registers of an address.
    Address,
    /// A further address of an image, which the text lists with the first in brackets.
    MoreAddress,
    /// The scalar registers of an address, or a resource.
    Base,
    /// What is added to an address: a scalar register or a constant.
    Offset,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    /// A scalar or a VGPR, by the code that any source field would have.
    Source,
    /// A scalar or an AGPR.
    Agpr,
    /// A scalar, or a 16-bit half of one of the first 128 VGPRs.
    Half,
    /// The second destination of `v_dual_*`, which is odd if the first is even, and even if it is odd.
    OtherParity,
    /// Registers that have no field. The base is their place.
    Implied,
    /// The same, where assembly does not spell them either.
    Hidden,
    /// A field that is not used, which assembly spells `off`.
    Off,
    Immediate(&'static Number),
}

/// An operand's position, numbered by where `s_set_vgpr_msb` keeps its two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Src0 = 0,
    Src1 = 2,
    Src2 = 4,
    Dst = 6,
    Other = 8,
}

/// Which half of a VGPR is meant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HalfRule {
    /// The opcode decides, and the text does not say.
    Unsaid(Half),
    /// The high half if this bit is set. The text says it.
    ByBit(Bits),
}

impl Slot {
    pub fn is_vector_only(&self) -> bool {
        self.base == 256
    }

    pub fn takes_vectors(&self) -> bool {
        self.is_vector_only() || self.bits.count == 9
    }
}
