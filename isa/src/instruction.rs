//! A decoded instruction, and what can be asked of it.

use crate::operand::Place;
use crate::table::{Effect, Kind, OpcodeRow, Position, Role};
use crate::{File, InstructionSet, Operand, Registers, Wave};

/// An image instruction of gfx10 has its data, 13 addresses, a resource and a sampler.
pub(crate) const MOST_OPERANDS: usize = 16;

/// The id of MODE among the hardware registers.
pub(crate) const MODE_REGISTER: i64 = 1;

/// One instruction, or the two of a `v_dual_*` word. It displays as assembly without modifiers.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub(crate) set: InstructionSet,
    pub(crate) row: OpcodeRow,
    /// The second half of `v_dual_*`, and the index of its first operand.
    pub(crate) second: Option<(OpcodeRow, u8)>,
    pub(crate) effect: Effect,
    pub(crate) accesses_lds: bool,
    pub(crate) length: u8,
    pub(crate) literal_dwords: u8,
    /// For a [`Place::LABEL`], its distance from the start of the instruction.
    pub(crate) literal: u64,
    pub(crate) immediate: i32,
    pub(crate) operand_count: u8,
    pub(crate) operands: [Operand; MOST_OPERANDS],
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

impl Instruction {
    /// Something for the decoder to overwrite.
    pub(crate) fn blank(set: InstructionSet) -> Self {
        let operand = Operand {
            place: Place::NULL,
            count: 1,
            role: Role {
                kind: Kind::Source,
                position: Position::Other,
                reads: false,
                writes: false,
            },
        };
        Self {
            set,
            row: OpcodeRow::default(),
            second: None,
            effect: Effect::Plain,
            accesses_lds: false,
            length: 0,
            literal_dwords: 0,
            literal: 0,
            immediate: 0,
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
            .filter(|operand| operand.is_read())
            .filter_map(Operand::registers)
    }

    /// The registers that it writes.
    pub fn writes(&self) -> impl Iterator<Item = Registers> {
        self.operands()
            .iter()
            .filter(|operand| operand.is_written())
            .filter_map(Operand::registers)
    }

    /// Where execution goes next.
    pub fn flow(&self) -> Flow {
        let short = || {
            let bytes = 4 + 4 * i64::from(self.immediate as i16);
            self.label().unwrap_or(bytes)
        };
        match self.effect {
            Effect::End | Effect::Padding => Flow::End,
            Effect::Jump => Flow::Jump(short()),
            Effect::Branch => Flow::Branch(short()),
            Effect::Call => Flow::Call(short()),
            Effect::SetPc | Effect::ComputedJump => Flow::IndirectJump,
            Effect::SwapPc => Flow::IndirectCall,
            Effect::AddPc => {
                let from_next = |bytes: i64| bytes.saturating_add(self.length.into());
                let distance = self.label().or(self.constant(0).map(from_next));
                distance.map_or(Flow::IndirectJump, Flow::Jump)
            }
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

    /// The banks of 256 VGPRs that it chooses for the instructions after it, as the operand of `s_set_vgpr_msb`.
    ///
    /// On gfx12.5, writing a constant to the MODE register chooses them too.
    pub fn vgpr_msb(&self) -> Option<u8> {
        match self.effect {
            Effect::SetVgprMsb => Some(self.constant(0)? as u8),
            Effect::SetRegister if self.set.version() == (12, 5) => self.banks_in_mode(),
            _ => None,
        }
    }

    fn banks_in_mode(&self) -> Option<u8> {
        const BANKS: i64 = 12;
        let (register, value) = (self.constant(0)?, self.constant(1)?);
        let (id, offset, size) = (register & 63, register >> 6 & 31, (register >> 11 & 31) + 1);
        let mode = match self.set.processors() {
            _ if id != MODE_REGISTER => return None,
            // This chip takes the banks from the constant, whichever bits of MODE are asked for.
            ["gfx1250", ..] => value,
            _ if offset + size <= BANKS || offset >= BANKS + 8 => return None,
            _ => (value & ((1 << size) - 1)) << offset,
        };
        // MODE has the destination's bank first, and s_set_vgpr_msb has it last.
        Some(((mode >> BANKS) as u8).rotate_right(2))
    }

    /// The operand at `index`, if it is an integer. A 32-bit literal is taken as signed.
    pub(crate) fn constant(&self, index: usize) -> Option<i64> {
        match self.operands().get(index)?.place {
            Place::IMMEDIATE => Some(self.immediate.into()),
            Place::LITERAL if self.literal_dwords == 1 => Some((self.literal as i32).into()),
            Place::LITERAL => Some(self.literal as i64),
            place => place.integer(),
        }
    }

    /// In assembly, the distance to the label that it names.
    pub(crate) fn label(&self) -> Option<i64> {
        let has_label = self.operands().iter().any(|it| it.place == Place::LABEL);
        has_label.then_some(self.literal as i64)
    }
}
