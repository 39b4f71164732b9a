//! Assembler expressions and the symbols that they name.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use super::amdhsa::extra_sgprs;
use crate::limits;
use crate::target::{Agprs, Processor};
use crate::text::scan::{self, excerpt, skip};

/// Why an expression has no value.
#[derive(Clone, Copy)]
pub(in crate::text) enum Problem<'a> {
    Undefined(&'a str),
    Circular(&'a str),
    Conditional(&'a str),
    /// With the text from where it stops making sense.
    Syntax(&'a str),
    Deep,
    DivisionByZero,
}

impl Problem<'_> {
    pub fn message(self) -> String {
        let (name, rest) = match self {
            Self::Undefined(name) => (name, " is not defined; paste its .set line too"),
            Self::Circular(name) => (name, " is circular: it is defined in terms of itself"),
            Self::Conditional(name) => (
                name,
                " depends on .if, .macro or .rept; paste llvm-mc's output instead",
            ),
            Self::Syntax("") => ("", "the value is missing or incomplete"),
            Self::Syntax(rest) => return format!("cannot read the value at \"{}\"", excerpt(rest)),
            Self::Deep => {
                return format!(
                    "the expression is nested more than {} deep",
                    limits::EXPRESSION_DEPTH
                );
            }
            Self::DivisionByZero => ("", "the expression divides by zero"),
        };
        String::from(excerpt(name)) + rest
    }
}

#[derive(Clone, Copy)]
pub(in crate::text) struct Value {
    pub number: i64,
    /// The last line that it depends on.
    pub known_from: usize,
}

type Outcome<'a> = Result<Value, Problem<'a>>;

struct Definition<'a> {
    name: &'a str,
    line: usize,
    text: &'a str,
    /// For a use of a register: the definition whose count it may raise.
    raises: Option<usize>,
    outcome: Cell<Option<Outcome<'a>>>,
}

/// A symbol may be set again and again. A use sees the last setting above it, or else the first below.
pub(in crate::text) struct Symbols<'a> {
    pub processor: &'static Processor,
    definitions: Vec<Definition<'a>>,
    /// A name's place in `settings`.
    names: BTreeMap<&'a str, usize>,
    settings: Vec<Vec<usize>>,
}

impl<'a> Symbols<'a> {
    pub fn new(processor: &'static Processor) -> Self {
        Self {
            processor,
            definitions: Vec::new(),
            names: BTreeMap::new(),
            settings: Vec::new(),
        }
    }

    /// With `raises`, the symbol becomes one more than `text` unless it is already higher.
    pub fn define(
        &mut self,
        name: &'a str,
        text: &'a str,
        line: usize,
        raises: bool,
        is_conditional: bool,
    ) {
        let place = *self.names.entry(name).or_insert(self.settings.len());
        if place == self.settings.len() {
            self.settings.push(Vec::new());
        }
        let raises = self.settings[place].last().copied().filter(|_| raises);
        self.settings[place].push(self.definitions.len());
        self.definitions.push(Definition {
            name,
            line,
            text,
            raises,
            outcome: Cell::new(is_conditional.then_some(Err(Problem::Conditional(name)))),
        });
    }

    /// Works out every symbol from the top down, so that a long chain of them needs no depth.
    pub fn settle(&self) {
        for index in 0..self.definitions.len() {
            let _ = self.definition(index, 0);
        }
    }

    pub fn evaluate(&self, text: &'a str, line: usize) -> Outcome<'a> {
        self.whole(text, line, 0)
    }

    /// Takes the expression at the start of `text`.
    pub fn take(&self, text: &mut &'a str, line: usize) -> Outcome<'a> {
        self.binary(text, line, 0, 0)
    }

    fn whole(&self, mut text: &'a str, line: usize, depth: usize) -> Outcome<'a> {
        let value = self.binary(&mut text, line, 0, depth)?;
        if text.is_empty() {
            Ok(value)
        } else {
            Err(Problem::Syntax(text))
        }
    }

    fn definition(&self, index: usize, depth: usize) -> Outcome<'a> {
        let definition = &self.definitions[index];
        if let Some(outcome) = definition.outcome.get() {
            return outcome;
        }
        definition
            .outcome
            .set(Some(Err(Problem::Circular(definition.name))));
        let outcome = self
            .whole(definition.text, definition.line, depth + 1)
            .and_then(|mut value| {
                if let Some(earlier) = definition.raises {
                    value.number = value
                        .number
                        .saturating_add(1)
                        .max(self.definition(earlier, depth + 1)?.number);
                }
                value.known_from = value.known_from.max(definition.line);
                Ok(value)
            });
        definition.outcome.set(Some(outcome));
        outcome
    }

    fn symbol(&self, name: &'a str, line: usize, depth: usize) -> Outcome<'a> {
        if let Some(&place) = self.names.get(name) {
            let settings = &self.settings[place];
            let above = settings.partition_point(|&index| self.definitions[index].line < line);
            return self.definition(settings[above.saturating_sub(1)], depth);
        }
        let part = name.strip_prefix(".amdgcn.gfx_generation_");
        let part = ["number", "minor", "stepping"]
            .iter()
            .position(|&known| Some(known) == part);
        Ok(constant(
            self.processor.isa_version[part.ok_or(Problem::Undefined(name))?].into(),
        ))
    }

    /// Takes operands and the operators that bind tighter than `least`.
    fn binary(&self, text: &mut &'a str, line: usize, least: u8, depth: usize) -> Outcome<'a> {
        // The assembler's order, in which | and & bind tighter than + and -.
        #[rustfmt::skip]
        const OPERATORS: [(&str, u8); 20] = [
            ("||", 1), ("&&", 2), ("<<", 6), (">>", 6), ("==", 3), ("!=", 3), ("<>", 3), ("<=", 3), (">=", 3), ("<", 3),
            (">", 3), ("+", 4), ("-", 4), ("|", 5), ("^", 5), ("&", 5), ("!", 5), ("*", 6), ("/", 6), ("%", 6),
        ];
        let mut left = self.operand(text, line, depth)?;
        loop {
            *text = past_blanks(text);
            let next = OPERATORS
                .iter()
                .find(|operator| text.starts_with(operator.0));
            let Some(&(operator, binding)) = next.filter(|operator| operator.1 > least) else {
                return Ok(left);
            };
            *text = &text[operator.len()..];
            let right = self.binary(text, line, binding, depth + 1)?;
            let (a, b) = (left.number, right.number);
            left.known_from = left.known_from.max(right.known_from);
            left.number = match operator.as_bytes() {
                b"/" | b"%" if b == 0 => return Err(Problem::DivisionByZero),
                b"/" => a.wrapping_div(b),
                b"%" => a.wrapping_rem(b),
                b"*" => a.wrapping_mul(b),
                b"+" => a.wrapping_add(b),
                b"-" => a.wrapping_sub(b),
                b"<<" => a.wrapping_shl(b as u32),
                b">>" => (a as u64).wrapping_shr(b as u32) as i64,
                b"|" => a | b,
                b"^" => a ^ b,
                b"&" => a & b,
                b"!" => a | !b,
                b"||" => (a != 0 || b != 0).into(),
                b"&&" => (a != 0 && b != 0).into(),
                // A comparison that holds is -1.
                b"!=" => -i64::from(a != b),
                signs => -i64::from(signs.contains(&b"<=>"[(a.cmp(&b) as i8 + 1) as usize])),
            };
        }
    }

    fn operand(&self, text: &mut &'a str, line: usize, depth: usize) -> Outcome<'a> {
        if depth > limits::EXPRESSION_DEPTH {
            return Err(Problem::Deep);
        }
        let start = past_blanks(text);
        let wrong = Problem::Syntax(start);
        let (name, rest) = scan::symbol(start);
        *text = past_blanks(rest);
        match *start.as_bytes() {
            [sign @ (b'-' | b'+' | b'~' | b'!'), ..] => {
                *text = &start[1..];
                let mut value = self.operand(text, line, depth + 1)?;
                value.number = match sign {
                    b'-' => value.number.wrapping_neg(),
                    b'~' => !value.number,
                    b'!' => (value.number == 0).into(),
                    _ => value.number,
                };
                Ok(value)
            }
            [opening @ (b'(' | b'['), ..] => {
                *text = &start[1..];
                let value = self.binary(text, line, 0, depth + 1)?;
                let closing = if opening == b'(' { ')' } else { ']' };
                *text = text.strip_prefix(closing).ok_or(Problem::Syntax(text))?;
                Ok(value)
            }
            [b'\'', letter, b'\'', ..] => {
                *text = &start[3..];
                Ok(constant(letter.into()))
            }
            [b'0', b'0'..=b'9', ..] => Ok(constant(scan::in_radix(name, 8).ok_or(wrong)? as i64)),
            [b'0'..=b'9', ..] => Ok(constant(
                scan::number(&name.to_ascii_lowercase()).ok_or(wrong)? as i64,
            )),
            _ if name.is_empty() => Err(wrong),
            _ if text.starts_with('(') => {
                let (mut arguments, mut known_from) = (Vec::new(), 0);
                while arguments.is_empty() || text.starts_with(',') {
                    *text = &text[1..];
                    let argument = self.binary(text, line, 0, depth + 1)?;
                    known_from = argument.known_from.max(known_from);
                    arguments.push(argument.number);
                }
                *text = text.strip_prefix(')').ok_or(Problem::Syntax(text))?;
                let number = self
                    .call(&name.to_ascii_lowercase(), &arguments)
                    .ok_or(wrong)?;
                Ok(Value { number, known_from })
            }
            _ => self.symbol(name, line, depth),
        }
    }

    fn call(&self, function: &str, arguments: &[i64]) -> Option<i64> {
        let align = |value: i64, step: i64| {
            Some((value as u64).checked_next_multiple_of(step as u64)? as i64)
        };
        match (function, arguments) {
            ("max", _) => arguments.iter().copied().max(),
            ("or", _) => Some(arguments.iter().fold(0, |all, value| all | value)),
            ("alignto", &[value, step]) => align(value, step),
            ("extrasgprs", &[vcc, flat, xnack]) => {
                Some(extra_sgprs(self.processor, vcc != 0, flat != 0, xnack != 0) as i64)
            }
            ("totalnumvgprs", &[agprs, vgprs])
                if agprs != 0 && self.processor.agprs() == Agprs::Unified =>
            {
                align(vgprs, 4)?.checked_add(agprs)
            }
            ("totalnumvgprs", &[agprs, vgprs]) => Some(agprs.max(vgprs)),
            _ => None,
        }
    }
}

fn constant(number: i64) -> Value {
    Value {
        number,
        known_from: 0,
    }
}

fn past_blanks(mut text: &str) -> &str {
    while let Some(comment) = skip(text, "").strip_prefix("/*") {
        text = scan::after(comment, "*/").unwrap_or("");
    }
    skip(text, "")
}
