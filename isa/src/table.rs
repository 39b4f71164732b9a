//! The opcode table, which the build script makes from the text in `opcodes/`.

use crate::Wave;

/// An instruction's bytes and what follows, with room to read four bytes at any bit that a `u8` can number.
pub(crate) type Word = [u8; 36];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    shift: u8,
    pub count: u8,
}

impl Bits {
    /// At most 25 bits.
    pub const fn new(shift: u8, count: u8) -> Self {
        Self { shift, count }
    }

    pub fn of(self, word: &Word) -> u32 {
        let at = usize::from(self.shift / 8);
        let bytes = [word[at], word[at + 1], word[at + 2], word[at + 3]];
        (u32::from_le_bytes(bytes) >> (self.shift % 8)) & ((1 << self.count) - 1)
    }
}

/// A layout of bits that some instructions share, with its opcodes on every processor.
#[derive(Debug)]
pub(crate) struct Encoding {
    pub mask: u128,
    pub value: u128,
    pub part: Part,
    /// The low bits, then the high ones.
    pub opcode: [Bits; 2],
    pub literal: bool,
    pub dpp: bool,
    pub sdwa: bool,
    pub sdwa_sdst: bool,
    /// The field that asks for DPP or SDWA.
    pub src0: Bits,
    pub rows: &'static [Row],
}

/// A `v_dual_*` word holds two instructions. The second one's encoding follows the first one's in [`ENCODINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    First,
    Second,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub opcode: u16,
    mnemonic: u16,
    sets: u16,
    form: u16,
}

impl Row {
    pub fn mnemonic(&self) -> &'static str {
        let bound = |index: u16| usize::from(MNEMONIC_BOUNDS[usize::from(index)]);
        &MNEMONICS[bound(self.mnemonic)..bound(self.mnemonic + 1)]
    }

    pub fn is_in(&self, set: u8) -> bool {
        MEMBERSHIPS[usize::from(self.sets)] >> set & 1 == 1
    }

    pub fn form(&self) -> &'static Form {
        &FORMS[usize::from(self.form)]
    }
}

/// All about an opcode but its number and name.
#[derive(Debug)]
pub(crate) struct Form {
    /// Without a literal, DPP or SDWA.
    pub dwords: Amount,
    /// 1 if it reads or writes LDS.
    pub lds: Amount,
    pub effect: Effect,
    pub slots: &'static [Slot],
}

/// Where an operand is. `bits * scale + base` is its code: a scalar below 256, and from there a vector register.
#[derive(Debug)]
pub(crate) struct Slot {
    pub bits: Bits,
    pub scale: u8,
    pub base: u16,
    pub kind: Kind,
    pub position: Position,
    pub reads: bool,
    pub writes: bool,
    /// In registers. 0 leaves the operand out.
    pub width: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A scalar or a VGPR.
    Source,
    /// A scalar or an AGPR.
    Agpr,
    /// A scalar, or a 16-bit half of one of the first 128 VGPRs.
    Half,
    /// The second destination of `v_dual_*`, which is odd if the first is even, and even if it is odd.
    OtherParity,
    /// Scalar registers that hold an address or a resource.
    Address,
    /// Scalar registers that assembly does not spell.
    Hidden,
    /// The same for M0, whose code depends on the processor.
    HiddenM0,
    Unsigned,
    Signed,
}

/// An operand's role, numbered by where `s_set_vgpr_msb` keeps its two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Src0 = 0,
    Src1 = 2,
    Src2 = 4,
    Dst = 6,
    Other = 8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    ByWave([u8; 2]),
    ByRule(u16),
}

/// A number for each outcome of some tests on the word. The first test is the lowest bit of the index.
#[derive(Debug)]
pub(crate) struct Rule {
    switches: &'static [(Bits, u8)],
    values: &'static [u8],
}

/// In a [`Rule`], a combination that LLVM does not accept.
const REFUSED: u8 = u8::MAX;

impl Amount {
    pub fn of(self, word: &Word, wave: Wave) -> Option<u8> {
        match self {
            Self::ByWave(amounts) => Some(amounts[wave as usize]),
            Self::ByRule(rule) => {
                let rule = &RULES[usize::from(rule)];
                let index = rule.switches.iter().rfold(0, |index, &(bits, on)| {
                    index * 2 + usize::from(bits.of(word) == u32::from(on))
                });
                Some(rule.values[index]).filter(|&value| value != REFUSED)
            }
        }
    }
}

/// What an instruction does, as far as following the code and checking a descriptor need to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Plain,
    End,
    /// `s_code_end`, which fills the space behind a function.
    Padding,
    /// May never come back.
    Trap,
    Jump,
    Branch,
    Call,
    GetPc,
    SetPc,
    SwapPc,
    AddPc,
    /// Goes on at an address that is never followed.
    ComputedJump,
    Add,
    AddCarry,
    Subtract,
    SubtractBorrow,
    Add64,
    /// Copies a scalar, or sign-extends the top of an address.
    Move,
    WriteLane,
    ReadLane,
    Or,
    SaveExec,
    SetVgprMsb,
    IndexVgprs,
    IndexSgprs,
    Scratch,
}

include!(concat!(env!("OUT_DIR"), "/table.rs"));
