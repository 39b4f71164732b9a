//! Instructions as LLVM 23 writes them, in tokens that a page can colour.

mod numbers;
pub(crate) mod swizzle;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

use self::numbers::{Literal, Spelt};
use crate::operand::SAYS_HALF;
use crate::operation::{Control, Operation};
use crate::place::Place;
use crate::register::SGPRS;
use crate::table::{Field, Kind};
use crate::{File, Half, Instruction, Operand, OperandValue, Registers};

/// A piece of an instruction's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// The texts of an instruction's tokens, joined, are its whole text.
    pub text: String,
}

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum TokenKind {
    /// With its suffix.
    Mnemonic,
    /// With `.l` or `.h`, if it has one.
    Registers(Registers),
    /// A constant, a literal or an immediate.
    Number,
    /// The distance of a branch or a call.
    Target,
    /// An operand such as `off`, `null` or `src_shared_base`.
    Keyword,
    /// A modifier with its value, or a sign or a bar around a source.
    Modifier,
    /// Blanks, commas and brackets.
    Punctuation,
    /// A remark that the assembler skips.
    Comment,
}

type Sink<'a> = &'a mut dyn FnMut(TokenKind, &dyn Display) -> fmt::Result;

struct Formatter<'a> {
    instruction: &'a Instruction,
    sink: Sink<'a>,
}

impl Instruction {
    /// Its text, in pieces.
    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        // Nothing can fail: the sink takes all.
        _ = self.write(&mut |kind, text| {
            let text = text.to_string();
            tokens.push(Token { kind, text });
            Ok(())
        });
        tokens
    }

    /// Writes its text, with `target` in place of the distance of a branch or a call.
    pub fn write_with_target(&self, out: &mut dyn fmt::Write, target: &dyn Display) -> fmt::Result {
        self.write(&mut |kind, text| {
            write!(
                out,
                "{}",
                if kind == TokenKind::Target {
                    target
                } else {
                    text
                }
            )
        })
    }

    fn write(&self, sink: Sink) -> fmt::Result {
        Formatter {
            instruction: self,
            sink,
        }
        .instruction()
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&mut |_, text| text.fmt(f))
    }
}

impl Formatter<'_> {
    fn put(&mut self, kind: TokenKind, text: impl Display) -> fmt::Result {
        (self.sink)(kind, &text)
    }

    fn put_unless_empty(&mut self, kind: TokenKind, text: &str) -> fmt::Result {
        if text.is_empty() {
            Ok(())
        } else {
            self.put(kind, text)
        }
    }

    fn instruction(&mut self) -> fmt::Result {
        let instruction = self.instruction;
        for ((row, operands), before) in instruction.halves().zip(["", " :: "]) {
            self.put_unless_empty(TokenKind::Punctuation, before)?;
            self.put(
                TokenKind::Mnemonic,
                format_args!("{}{}", row.mnemonic(), row.form().suffix),
            )?;
            self.operands(operands)?;
        }
        for modifier in &instruction.modifiers {
            self.put(TokenKind::Punctuation, " ")?;
            self.put(
                TokenKind::Modifier,
                Spelt(modifier.field().number.notation, modifier.value),
            )?;
        }
        if instruction.has_unknown_modifier {
            self.put(TokenKind::Comment, " /* unknown modifier */")?;
        }
        Ok(())
    }

    fn operands(&mut self, operands: &[Operand]) -> fmt::Result {
        let last_listed = operands
            .iter()
            .rposition(|it| it.slot().field == Field::MoreAddress && it.place.is_vector());
        let mut separator = " ";
        for (index, operand) in operands.iter().enumerate() {
            let slot = operand.slot();
            match slot.kind {
                Kind::Hidden => continue,
                Kind::Immediate(number)
                    if number.notation.names.of(operand.number as i32) == Some("") =>
                {
                    continue;
                }
                // A named offset reads like a modifier.
                Kind::Immediate(number) if number.notation.prefix.ends_with(':') => separator = " ",
                _ => {}
            }
            self.put(TokenKind::Punctuation, separator)?;
            if last_listed.is_some() && slot.field == Field::Address {
                self.put(TokenKind::Punctuation, "[")?;
            }
            self.source(operand)?;
            if last_listed == Some(index) {
                self.put(TokenKind::Punctuation, "]")?;
            }
            separator = ", ";
        }
        Ok(())
    }

    /// An operand within its signs.
    fn source(&mut self, operand: &Operand) -> fmt::Result {
        let is_number = matches!(
            operand.value(),
            OperandValue::Integer(_) | OperandValue::Float(_) | OperandValue::Literal(_)
        );
        let (before, after) = match (operand.is_negated(), operand.is_absolute()) {
            _ if operand.is_sign_extended() => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            // A minus would become part of the number.
            (true, false) if is_number => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, false) => ("", ""),
        };
        self.put_unless_empty(TokenKind::Modifier, before)?;
        self.operand(operand)?;
        self.put_unless_empty(TokenKind::Modifier, after)
    }

    fn operand(&mut self, operand: &Operand) -> fmt::Result {
        let slot = operand.slot();
        if let (Place::IMMEDIATE, Kind::Immediate(number)) = (operand.place, slot.kind) {
            let kind = match self.instruction.operation {
                Operation::Control(Control::Jump | Control::Branch(_) | Control::Call) => {
                    TokenKind::Target
                }
                _ => TokenKind::Number,
            };
            return self.put(kind, Spelt(number.notation, operand.number as i32));
        }
        match operand.value() {
            OperandValue::Registers(registers) => self.registers(registers, operand),
            OperandValue::Null => self.put(TokenKind::Keyword, "null"),
            OperandValue::Off => self.put(TokenKind::Keyword, "off"),
            OperandValue::Special(name) => self.put(TokenKind::Keyword, name),
            OperandValue::Literal(_) => {
                self.put(TokenKind::Number, Literal(operand, self.instruction.set))
            }
            _ => match operand.place.code() {
                Some(code) => self.put(TokenKind::Number, numbers::Inline(code, slot.number_type)),
                None => self.put(TokenKind::Comment, "/* symbol */"),
            },
        }
    }

    fn registers(&mut self, registers: Registers, operand: &Operand) -> fmt::Result {
        let kind = TokenKind::Registers(registers);
        let half = match operand.half {
            _ if operand.flags & SAYS_HALF == 0 => "",
            Half::High => ".h",
            _ => ".l",
        };
        match registers.file {
            // The instruction holds only the low bits of the number, which is what the assembler wants.
            File::Vgpr if registers.first >= 256 => {
                let stored = Registers::new(File::Vgpr, registers.first % 256, registers.count);
                self.put(kind, format_args!("{stored}{half}"))?;
                self.put(TokenKind::Comment, format_args!(" /*{registers}{half}*/"))
            }
            File::Sgpr if registers.end() > SGPRS => {
                let each = operand.places().filter_map(|place| place.registers(1));
                let names = Vec::from_iter(each.map(|it| it.to_string()));
                self.put(kind, format_args!("[{}]", names.join(",")))
            }
            _ => self.put(kind, format_args!("{registers}{half}")),
        }
    }
}
