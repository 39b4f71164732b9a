//! Instructions as assembly.

use core::fmt;

use crate::operand::Place;
use crate::table::{Effect, OpcodeRow};
use crate::{Instruction, Operand, scalar};

impl Instruction {
    fn write_half(
        &self,
        f: &mut fmt::Formatter<'_>,
        row: OpcodeRow,
        operands: &[Operand],
    ) -> fmt::Result {
        f.write_str(row.mnemonic())?;
        let mut separator = " ";
        for operand in operands.iter().filter(|operand| !operand.is_implicit()) {
            if self.effect == Effect::End && self.immediate == 0 {
                break;
            }
            f.write_str(separator)?;
            separator = ", ";
            let is_distance = matches!(self.effect, Effect::Jump | Effect::Branch | Effect::Call);
            match (operand.place, self.immediate) {
                (Place::LITERAL, _) => write!(f, "{:#x}", self.literal),
                (Place::IMMEDIATE, dwords) if is_distance => write!(f, "{}", dwords as i16),
                (Place::IMMEDIATE, number @ ..0) => write!(f, "-{:#x}", -number),
                (Place::IMMEDIATE, number) => write!(f, "{number:#x}"),
                (place, _) => match (operand.registers(), place.integer()) {
                    (Some(registers), _) => write!(f, "{registers}"),
                    (None, Some(integer)) => write!(f, "{integer}"),
                    (None, None) => f.write_str(scalar::name(place.code().unwrap_or(0))),
                },
            }?;
        }
        Ok(())
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((second, start)) = self.second else {
            return self.write_half(f, self.row, self.operands());
        };
        let (x, y) = self.operands().split_at(start.into());
        self.write_half(f, self.row, x)?;
        f.write_str(" :: ")?;
        self.write_half(f, second, y)
    }
}
