//! A decoded instruction, and what can be asked of it.

use crate::table::{ENCODINGS, Effect, Kind, Row, Slot};
use crate::{File, Registers, Wave};

/// An image instruction of gfx10 has its data, 13 addresses, a resource and a sampler.
const MOST_OPERANDS: usize = 16;

/// One instruction, or the two of a `v_dual_*` word. It displays as assembly without modifiers.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub(crate) row: &'static Row,
    /// The second half of `v_dual_*`, and the index of its first operand.
    pub(crate) second: Option<(&'static Row, u8)>,
    pub(crate) effect: Effect,
    pub(crate) accesses_lds: bool,
    pub(crate) length: u8,
    pub(crate) literal_dwords: u8,
    pub(crate) literal: u64,
    pub(crate) operand_count: u8,
    pub(crate) operands: [Operand; MOST_OPERANDS],
}

/// Registers or a constant that an instruction uses.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub(crate) value: Value,
    pub(crate) kind: Kind,
    reads: bool,
    writes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Registers(Registers),
    /// An inline constant.
    Integer(i8),
    /// By its operand code.
    Named(u8),
    /// The instruction's literal.
    Literal,
    /// A field that holds a number.
    Immediate(i32),
}

/// Where execution goes next. Distances are in bytes, from the start of the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// Always to the target.
    Jump(i64),
    /// To the target or to the next instruction.
    Branch(i64),
    /// To the target, which comes back to the next instruction.
    Call(i64),
    /// To an address in registers. Returns and long branches are of this kind.
    IndirectJump,
    /// A call of an address in registers.
    IndirectCall,
    /// Nowhere: the wave ends.
    End,
}

impl Operand {
    pub(crate) fn new(slot: &Slot, value: Value) -> Self {
        Self {
            value,
            kind: slot.kind,
            reads: slot.reads,
            writes: slot.writes,
        }
    }

    /// Its registers, or `None` for a constant.
    pub fn registers(&self) -> Option<Registers> {
        match self.value {
            Value::Registers(registers) => Some(registers),
            _ => None,
        }
    }

    /// Whether the instruction reads it. Keeping part of a destination does not count.
    pub fn is_read(&self) -> bool {
        self.reads
    }

    /// Whether the instruction writes it, in whole or in part.
    pub fn is_written(&self) -> bool {
        self.writes
    }

    /// Whether assembly leaves it out, as it does the VCC of `s_cbranch_vccz`.
    pub fn is_implicit(&self) -> bool {
        matches!(self.kind, Kind::Hidden | Kind::HiddenM0)
    }
}

impl Instruction {
    /// Something for the decoder to overwrite.
    pub(crate) fn blank() -> Self {
        let operand = Operand {
            value: Value::Literal,
            kind: Kind::Source,
            reads: false,
            writes: false,
        };
        Self {
            row: &ENCODINGS[0].rows[0],
            second: None,
            effect: Effect::Plain,
            accesses_lds: false,
            length: 0,
            literal_dwords: 0,
            literal: 0,
            operand_count: 0,
            operands: [operand; _],
        }
    }

    /// In bytes, from 4 to 20.
    pub fn length(&self) -> usize {
        self.length.into()
    }

    /// LLVM's name for it, without `_e32`, `_e64`, `_dpp` or `_sdwa`. For `v_dual_*`, the first half's.
    pub fn mnemonic(&self) -> &'static str {
        self.row.mnemonic()
    }

    /// The operands in the order of assembly, each half's implicit ones last.
    ///
    /// SCC is not among them, nor are the EXEC that every vector instruction reads and the M0 of messages and LDS.
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..self.operand_count.into()]
    }

    /// The registers that it reads.
    pub fn reads(&self) -> impl Iterator<Item = Registers> {
        self.operands()
            .iter()
            .filter(|operand| operand.reads)
            .filter_map(Operand::registers)
    }

    /// The registers that it writes.
    pub fn writes(&self) -> impl Iterator<Item = Registers> {
        self.operands()
            .iter()
            .filter(|operand| operand.writes)
            .filter_map(Operand::registers)
    }

    /// Where execution goes next.
    pub fn flow(&self) -> Flow {
        let short = || {
            let dwords = self
                .operands()
                .iter()
                .find_map(|operand| match operand.value {
                    Value::Immediate(dwords) => Some(dwords as i16),
                    _ => None,
                });
            4 + 4 * i64::from(dwords.unwrap_or(0))
        };
        match self.effect {
            Effect::End | Effect::Padding => Flow::End,
            Effect::Jump => Flow::Jump(short()),
            Effect::Branch => Flow::Branch(short()),
            Effect::Call => Flow::Call(short()),
            Effect::SetPc | Effect::ComputedJump => Flow::IndirectJump,
            Effect::SwapPc => Flow::IndirectCall,
            Effect::AddPc => self.constant(0).map_or(Flow::IndirectJump, |bytes| {
                Flow::Jump(bytes.saturating_add(self.length.into()))
            }),
            _ => Flow::Next,
        }
    }

    /// Whether it is a `scratch_*` instruction. A buffer or flat access may reach scratch too, by its address.
    pub fn accesses_scratch(&self) -> bool {
        self.effect == Effect::Scratch
    }

    /// Whether it reads or writes the work-group's LDS. A flat access may too, by its address.
    pub fn accesses_lds(&self) -> bool {
        self.accesses_lds
    }

    /// Whether it names the flat scratch pair or, as `scratch_*` does, takes its base address from it.
    pub fn uses_flat_scratch(&self) -> bool {
        let mut named = self.operands().iter().filter_map(Operand::registers);
        self.accesses_scratch() || named.any(|registers| registers.file == File::FlatScratch)
    }

    /// The registers that it indexes, or turns indexing on for, reaching past those named.
    pub fn indexes(&self) -> Option<File> {
        match self.effect {
            Effect::IndexVgprs => Some(File::Vgpr),
            Effect::IndexSgprs => Some(File::Sgpr),
            _ => None,
        }
    }

    /// The width at which it saves EXEC with `s_*_saveexec`, or restores it with `s_or`.
    pub fn exec_width(&self) -> Option<Wave> {
        if !matches!(self.effect, Effect::SaveExec | Effect::Or) {
            return None;
        }
        match self
            .writes()
            .find(|registers| registers.file == File::Exec)?
        {
            Registers {
                first: 0, count: 1, ..
            } => Some(Wave::Wave32),
            Registers { count: 2, .. } => Some(Wave::Wave64),
            _ => None,
        }
    }

    /// For `s_set_vgpr_msb`, the banks of 256 VGPRs that it chooses for the instructions after it.
    pub fn vgpr_msb(&self) -> Option<u8> {
        (self.effect == Effect::SetVgprMsb)
            .then(|| self.constant(0))
            .flatten()
            .map(|banks| banks as u8)
    }

    /// The operand at `index`, if it is an integer. A 32-bit literal is taken as signed.
    pub(crate) fn constant(&self, index: usize) -> Option<i64> {
        match self.operands().get(index)?.value {
            Value::Integer(integer) => Some(integer.into()),
            Value::Immediate(immediate) => Some(immediate.into()),
            Value::Literal if self.literal_dwords == 1 => Some((self.literal as i32).into()),
            Value::Literal => Some(self.literal as i64),
            Value::Registers(_) | Value::Named(_) => None,
        }
    }
}
