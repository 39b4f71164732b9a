//! A decoded instruction, and what can be asked of it.

use smallvec::SmallVec;

use crate::operation::{Control, Operation, Unit};
use crate::place::Place;
use crate::table::{Amount, Form, MODIFIERS, OpcodeRow, Word};
use crate::{
    Access, File, Half, InstructionSet, Modifier, ModifierKind, Operand, OperandValue, Registers,
    Wave,
};

/// The id of MODE among the hardware registers.
pub(crate) const MODE_REGISTER: u8 = 1;
/// The values of SDWA's modifiers that choose the whole register, and that keep the rest of the destination.
pub(crate) const SELECT_DWORD: i32 = 6;
pub(crate) const UNUSED_PRESERVE: i32 = 2;

/// One instruction, or the two of a `v_dual_*` word. It displays as LLVM 23 writes it.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub(crate) set: InstructionSet,
    pub(crate) row: OpcodeRow,
    /// The second half of `v_dual_*`, and the index of its first operand.
    pub(crate) second: Option<(OpcodeRow, u8)>,
    pub(crate) operation: Operation,
    pub(crate) accesses_lds: bool,
    /// Whether it has bits, or in assembly words, that the table cannot explain.
    pub(crate) has_unknown_modifier: bool,
    pub(crate) length: u8,
    pub(crate) operands: SmallVec<[Operand; 5]>,
    pub(crate) modifiers: SmallVec<[Modifier; 2]>,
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
    /// An instruction with no operands yet.
    pub(crate) fn new(set: InstructionSet, row: OpcodeRow) -> Self {
        Self {
            set,
            row,
            second: None,
            operation: row.operation(),
            accesses_lds: false,
            has_unknown_modifier: false,
            length: 4,
            operands: SmallVec::new(),
            modifiers: SmallVec::new(),
        }
    }

    /// Adds the modifiers of `form` that the text of `word` would have, and notes what they do to the destination.
    pub(crate) fn read_modifiers(&mut self, form: &Form, word: &Word) {
        for &field in form.modifiers {
            let number = MODIFIERS[usize::from(field)].number;
            let value = number.of(word);
            if number.notation.names.of(value) != Some("") {
                self.modifiers.push(Modifier { field, value });
            }
        }
        if !self.modifiers.is_empty()
            && self.leaves_part_alone()
            && let Some(destination) = self.operands.first_mut()
            && destination.access == Access::Write
            && destination.place.is_vector()
        {
            destination.access = Access::Merge;
        }
    }

    /// Whether its modifiers may leave some lanes or bytes of the destination as they are.
    fn leaves_part_alone(&self) -> bool {
        use ModifierKind::{BankMask, BoundCtrl, DppCtrl, DstSel, DstUnused, OpSel, RowMask};
        let has = |kind, value| self.modifier(kind) == Some(value);
        let writes_all_lanes = has(RowMask, 0xf) && has(BankMask, 0xf) && has(BoundCtrl, 1);
        let is_whole = self
            .operands
            .first()
            .is_some_and(|it| it.half == Half::Whole);
        self.modifier(DppCtrl).is_some() && !writes_all_lanes
            || has(DstUnused, UNUSED_PRESERVE) && !has(DstSel, SELECT_DWORD)
            || is_whole && self.modifier(OpSel).is_some_and(|halves| halves & 8 != 0)
    }

    /// In bytes, from 4 to 20. In assembly, it is always 4.
    pub fn length(&self) -> usize {
        self.length.into()
    }

    /// LLVM's name for it, without `_e32`, `_e64`, `_dpp` or `_sdwa`. For `v_dual_*`, the first half's.
    pub fn mnemonic(&self) -> &'static str {
        self.row.mnemonic()
    }

    /// The operands in the order of assembly, each half's implicit ones last.
    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }

    /// The row and the operands of the instruction, or of each half of `v_dual_*`.
    pub(crate) fn halves(&self) -> impl Iterator<Item = (OpcodeRow, &[Operand])> {
        let count = self
            .second
            .map_or(self.operands.len(), |(_, start)| start.into());
        let (first, second) = self.operands.split_at(count);
        core::iter::once((self.row, first)).chain(self.second.map(|(row, _)| (row, second)))
    }

    /// The modifiers that its text has, in order.
    pub fn modifiers(&self) -> &[Modifier] {
        &self.modifiers
    }

    /// The value of a modifier, if the text has it.
    pub fn modifier(&self, kind: ModifierKind) -> Option<i32> {
        let found = self.modifiers.iter().find(|it| it.kind() == kind);
        found.map(|it| it.value)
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
        let Operation::Control(control) = self.operation else {
            return Flow::Next;
        };
        let short = || {
            let field = self.operands.iter().find(|it| it.place == Place::IMMEDIATE);
            self.label()
                .unwrap_or(4 + 4 * field.map_or(0, |it| i64::from(it.number as i16)))
        };
        match control {
            Control::End | Control::Padding => Flow::End,
            Control::Jump => Flow::Jump(short()),
            Control::Branch(_) => Flow::Branch(short()),
            Control::Call => Flow::Call(short()),
            Control::SetPc | Control::ComputedJump => Flow::IndirectJump,
            Control::SwapPc => Flow::IndirectCall,
            Control::AddPc => {
                let from_next = |bytes: i64| bytes.saturating_add(self.length.into());
                let distance = self.label().or(self.constant(0).map(from_next));
                distance.map_or(Flow::IndirectJump, Flow::Jump)
            }
        }
    }

    pub(crate) fn is_understood(&self) -> bool {
        self.operation != Operation::Unread
    }

    /// Whether it is a `scratch_*` instruction. A buffer or flat access may reach scratch too, by its address.
    pub fn accesses_scratch(&self) -> bool {
        matches!(self.operation, Operation::Memory(it) if matches!(it.unit, Unit::Scratch | Unit::ScalarScratch))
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
        match self.operation {
            Operation::IndexVgprs | Operation::StartIndexing => Some(File::Vgpr),
            Operation::IndexSgprs => Some(File::Sgpr),
            _ => None,
        }
    }

    /// The banks of 256 VGPRs that it chooses for the instructions after it, as the operand of `s_set_vgpr_msb`.
    ///
    /// On gfx12.5, writing a constant to the MODE register chooses them too.
    pub fn vgpr_msb(&self) -> Option<u8> {
        match self.operation {
            Operation::SetVgprMsb => Some(self.constant(0)? as u8),
            Operation::SetRegister if self.set.version() == (12, 5) => self.banks_in_mode(),
            _ => None,
        }
    }

    fn banks_in_mode(&self) -> Option<u8> {
        const BANKS: u8 = 12;
        let OperandValue::HardwareRegister {
            id: MODE_REGISTER,
            offset,
            size,
        } = self.operands.first()?.value()
        else {
            return None;
        };
        let value = self.constant(1)?;
        let mode = match self.set.processors() {
            // This chip takes the banks from the constant, whichever bits of MODE are asked for.
            ["gfx1250", ..] => value,
            _ if offset + size <= BANKS || offset >= BANKS + 8 => return None,
            _ => (value & ((1 << size) - 1)) << offset,
        };
        // MODE has the destination's bank first, and s_set_vgpr_msb has it last.
        Some(((mode >> BANKS) as u8).rotate_right(2))
    }

    /// Gives the registers that assembly left unsaid their width.
    pub(crate) fn set_wave(&mut self, wave: Wave) {
        for operand in self.operands.iter_mut().filter(|it| it.count == 0) {
            operand.count = match operand.slot().width {
                Amount::ByWave(widths) => widths[wave as usize],
                // Of the lane masks, only the one that SDWA can replace has a rule.
                _ if operand.place == Place::VCC => 1 + wave as u8,
                _ => 1,
            };
        }
    }

    pub(crate) fn apply_banks(&mut self, vgpr_msb: u8) {
        if vgpr_msb != 0 {
            self.operands
                .iter_mut()
                .for_each(|it| it.apply_banks(vgpr_msb));
        }
    }

    /// The operand at `index`, if it is an integer.
    pub(crate) fn constant(&self, index: usize) -> Option<i64> {
        self.operands.get(index)?.integer()
    }

    /// In assembly, the distance to the label that it names.
    pub(crate) fn label(&self) -> Option<i64> {
        let label = self.operands.iter().find(|it| it.place == Place::LABEL);
        label.map(|it| it.number)
    }
}
