//! Instructions as assembly.

use core::fmt;

use crate::instruction::{Instruction, Operand, Value};
use crate::scalar;
use crate::table::{Effect, Row};

impl Instruction {
    fn write_half(
        &self,
        f: &mut fmt::Formatter<'_>,
        row: &Row,
        operands: &[Operand],
    ) -> fmt::Result {
        f.write_str(row.mnemonic())?;
        let mut separator = " ";
        for operand in operands.iter().filter(|operand| !operand.is_implicit()) {
            if self.effect == Effect::End && operand.value == Value::Immediate(0) {
                break;
            }
            f.write_str(separator)?;
            separator = ", ";
            let is_distance = matches!(self.effect, Effect::Jump | Effect::Branch | Effect::Call);
            match operand.value {
                Value::Registers(registers) => write!(f, "{registers}"),
                Value::Integer(integer) => write!(f, "{integer}"),
                Value::Named(code) => f.write_str(scalar::name(code)),
                Value::Literal => write!(f, "{:#x}", self.literal),
                Value::Immediate(dwords) if is_distance => write!(f, "{}", dwords as i16),
                Value::Immediate(number @ ..0) => write!(f, "-{:#x}", -number),
                Value::Immediate(number) => write!(f, "{number:#x}"),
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
