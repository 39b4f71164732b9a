//! The opcode table, which the build script makes from the text in `opcodes/`.

use crate::{File, Registers, Wave};

/// An instruction's bytes and what follows, with room to read four bytes at any bit that a `u8` can number.
pub(crate) type Word = [u8; 36];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    byte: u8,
    shift: u8,
    pub count: u8,
    mask: u32,
}

impl Bits {
    /// At most 25 bits.
    pub const fn new(shift: u8, count: u8) -> Self {
        Self {
            byte: shift / 8,
            shift: shift % 8,
            count,
            mask: (1 << count) - 1,
        }
    }

    pub fn of(self, word: &Word) -> u32 {
        let at = usize::from(self.byte % 32);
        let bytes = [word[at], word[at + 1], word[at + 2], word[at + 3]];
        (u32::from_le_bytes(bytes) >> self.shift) & self.mask
    }
}

/// A layout of bits that some instructions share.
#[derive(Debug)]
pub(crate) struct Encoding {
    pub mask: u128,
    pub value: u128,
    pub part: Part,
    /// The low bits, then the high ones.
    pub opcode: [Bits; 2],
    pub literal: bool,
    pub sdwa: bool,
    pub sdwa_sdst: bool,
    /// The field that asks for DPP or SDWA, or no bits where the encoding has neither.
    pub src0: Bits,
}

/// A `v_dual_*` word holds two instructions. The second one's encoding follows the first one's in [`ENCODINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    First,
    Second,
}

/// An opcode of some instruction sets. The rows are in the order of their names, and stored by column to compress well.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OpcodeRow(u16);

fn spelling(mnemonic: usize) -> &'static str {
    &MNEMONICS[MNEMONIC_BOUNDS[mnemonic].into()..MNEMONIC_BOUNDS[mnemonic + 1].into()]
}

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

    pub fn mnemonic(self) -> &'static str {
        spelling(FIRST_ROWS.partition_point(|&first| first <= self.0) - 1)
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
    pub role: Role,
    /// In registers. 0 leaves the operand out.
    pub width: Amount,
}

impl Slot {
    pub fn is_vector_only(&self) -> bool {
        self.base == 256
    }

    pub fn takes_vectors(&self) -> bool {
        self.is_vector_only() || self.bits.count == 9
    }

    /// Whether it is a field for vector registers that no modifier turns off.
    pub fn is_always_a_source(&self) -> bool {
        self.takes_vectors() && matches!(self.width, Amount::ByWave(_))
    }

    /// The registers of an operand that has no field, in a wave of 64.
    pub fn implied(&self) -> Option<Registers> {
        let file = match (self.role.kind, self.base) {
            (Kind::HiddenM0, _) => File::M0,
            (_, 106) => File::Vcc,
            (_, 126) => File::Exec,
            _ => return None,
        };
        Some(Registers::new(file, 0, self.width.most(&[])))
    }
}

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Role {
    pub kind: Kind,
    pub position: Position,
    pub reads: bool,
    pub writes: bool,
}

/// Up to `Hidden`, an operand's code means what it does in any source field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// A scalar or a VGPR.
    Source,
    /// Scalar registers that hold an address or a resource.
    Address,
    /// Scalar registers that assembly does not spell.
    Hidden,
    /// The same for M0, whose code depends on the processor.
    HiddenM0,
    /// A scalar or an AGPR.
    Agpr,
    /// A scalar, or a 16-bit half of one of the first 128 VGPRs.
    Half,
    /// The second destination of `v_dual_*`, which is odd if the first is even, and even if it is odd.
    OtherParity,
    Unsigned,
    Signed,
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    ByWave([u8; 2]),
    ByRule(u16),
}

/// A number for each outcome of some tests on the word. The first test is the lowest bit of the index.
#[derive(Debug)]
pub(crate) struct Rule {
    switches: &'static [Switch],
    values: &'static [u8],
}

/// Whether some bits have a value.
#[derive(Debug)]
pub(crate) struct Switch(Bits, u8, Option<Modifier>);

/// The switches that assembly must spell to tell whether an instruction has a result, or reaches LDS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    Returns,
    Lds,
    Gds,
}

/// In a [`Rule`], a combination that LLVM does not accept.
const REFUSED: u8 = u8::MAX;

impl Amount {
    pub fn of(self, word: &Word, wave: Wave) -> Option<u8> {
        match self {
            Self::ByWave(amounts) => Some(amounts[wave as usize]),
            Self::ByRule(rule) => {
                let rule = &RULES[usize::from(rule)];
                let index = rule
                    .switches
                    .iter()
                    .rfold(0, |index, &Switch(bits, on, _)| {
                        index * 2 + usize::from(bits.of(word) == u32::from(on))
                    });
                Some(rule.values[index]).filter(|&value| value != REFUSED)
            }
        }
    }

    /// The most that it can be with exactly these modifiers, in a wave of 64.
    pub fn most(self, modifiers: &[Modifier]) -> u8 {
        let rule = match self {
            Self::ByWave([_, amount]) => return amount,
            Self::ByRule(rule) => &RULES[usize::from(rule)],
        };
        let (mut known, mut on) = (0, 0);
        for (bit, Switch(.., modifier)) in rule.switches.iter().enumerate() {
            known |= usize::from(modifier.is_some()) << bit;
            on |= usize::from(modifier.is_some_and(|it| modifiers.contains(&it))) << bit;
        }
        let values = rule.values.iter().enumerate();
        let possible = values.filter(|&(index, &value)| index & known == on && value != REFUSED);
        possible.map(|(_, &value)| value).max().unwrap_or(0)
    }
}

/// What an instruction does, as far as following the code and checking a descriptor need to know.
///
/// The order lets the reader pass over most instructions with one comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    Plain,
    Or,
    SaveExec,
    Scratch,

    // These can carry a code address from one place to another.
    Add,
    AddCarry,
    Subtract,
    SubtractBorrow,
    Add64,
    /// Copies a scalar, or sign-extends the top of an address.
    Move,
    WriteLane,
    ReadLane,

    // From here on, the reader has to act whatever it knows of the registers.
    GetPc,
    SetVgprMsb,
    SetRegister,
    IndexVgprs,
    IndexSgprs,
    End,
    /// `s_code_end`, which fills the space behind a function.
    Padding,
    /// May never come back.
    Trap,
    Jump,
    Branch,
    Call,
    SetPc,
    SwapPc,
    AddPc,
    /// Goes on at an address that is never followed.
    ComputedJump,
    /// In assembly, a statement that is not understood.
    Unread,
    /// In assembly, a branch or call that names no label of the text.
    UnknownTarget,
}

include!(concat!(env!("OUT_DIR"), "/table.rs"));
