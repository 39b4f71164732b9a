//! Assembler expressions and the symbols that they name.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use kdscope_model::limits;
use kdscope_model::target::Processor;

use super::scan::{self, excerpt, skip};
use super::value::Value;

/// The symbol, file or expression that the text lacks, without which a condition cannot be decided.
pub type Unresolved<'a> = &'a str;

/// Why an expression has no value.
#[derive(Clone, Copy)]
pub enum EvalError<'a> {
    Undefined(&'a str),
    Circular(&'a str),
    /// A symbol that is set under a condition, and what would decide that.
    Conditional(&'a str, Unresolved<'a>),
    /// The text from the first character that cannot be parsed.
    Syntax(&'a str),
    Deep,
    DivisionByZero,
}

impl EvalError<'_> {
    pub fn message(self) -> String {
        let (name, rest) = match self {
            Self::Undefined(name) => (name, " is not defined; paste its .set line too"),
            Self::Circular(name) => (name, " is circular: it is defined in terms of itself"),
            Self::Conditional(name, unresolved) => {
                let (name, unresolved) = (excerpt(name), excerpt(unresolved));
                return format!(
                    "{name} depends on .if or .rept, and that on {unresolved}, which the text does not give"
                );
            }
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

type Evaluation<'a> = Result<Value, EvalError<'a>>;

struct Definition<'a> {
    name: &'a str,
    at: usize,
    text: &'a str,
    /// For a use of a register: the definition whose count it may raise.
    raises: Option<usize>,
    outcome: Cell<Option<Evaluation<'a>>>,
}

/// A symbol may be set again and again. A use sees the last setting above it, or else the first below.
///
/// A place, `at`, counts the statements after expansion.
pub struct Symbols<'a> {
    pub processor: &'static Processor,
    definitions: Vec<Definition<'a>>,
    /// A name's place in `settings`.
    names: BTreeMap<&'a str, usize>,
    settings: Vec<Vec<usize>>,
    labels: BTreeSet<&'a str>,
    /// The first file that `.include` names, which may define anything.
    pub included: Option<&'a str>,
    /// How many definitions have been tried while the text is still being read; `None` once all are there.
    tried: Cell<Option<usize>>,
}

impl<'a> Symbols<'a> {
    pub fn new(processor: &'static Processor) -> Self {
        Self {
            processor,
            definitions: Vec::new(),
            names: BTreeMap::new(),
            settings: Vec::new(),
            labels: BTreeSet::new(),
            included: None,
            tried: Cell::new(Some(0)),
        }
    }

    pub fn add_label(&mut self, name: &'a str) {
        self.labels.insert(name);
    }

    /// With `raises`, the symbol becomes one more than `text` unless it is already higher.
    pub fn define(
        &mut self,
        name: &'a str,
        text: &'a str,
        at: usize,
        raises: bool,
        unresolved: Option<Unresolved<'a>>,
    ) {
        let place = *self.names.entry(name).or_insert(self.settings.len());
        if place == self.settings.len() {
            self.settings.push(Vec::new());
        }
        let raises = self.settings[place].last().copied().filter(|_| raises);
        self.settings[place].push(self.definitions.len());
        self.definitions.push(Definition {
            name,
            at,
            text,
            raises,
            outcome: Cell::new(
                unresolved.map(|unresolved| Err(EvalError::Conditional(name, unresolved))),
            ),
        });
    }

    /// Works out every symbol from the top down, so that a long chain of them needs no depth.
    pub fn settle(&self) {
        self.tried.set(None);
        for index in 0..self.definitions.len() {
            let _ = self.definition(index, 0);
        }
    }

    /// Evaluates by the symbols that are set so far, as a condition does.
    pub fn evaluate_so_far(&self, text: &'a str, at: usize) -> Evaluation<'a> {
        let tried = self.tried.replace(Some(self.definitions.len()));
        for index in tried.unwrap_or(0)..self.definitions.len() {
            let _ = self.definition(index, 0);
        }
        self.evaluate(text, at)
    }

    /// What `.ifdef` says here.
    pub fn is_defined(&self, name: &'a str, at: usize) -> Result<bool, Unresolved<'a>> {
        let last = self
            .names
            .get(name)
            .and_then(|&place| self.settings[place].first());
        match last.map(|&index| self.definitions[index].outcome.get()) {
            Some(Some(Err(EvalError::Conditional(own, unresolved)))) if own == name => {
                Err(unresolved)
            }
            Some(_) => Ok(true),
            None if self.symbol(name, at, 0).is_ok() => Ok(true),
            None => self.included.map_or(Ok(false), Err),
        }
    }

    /// A problem in words, with the file that may hold what is missing.
    pub fn explain(&self, problem: EvalError) -> String {
        match (problem, self.included) {
            (EvalError::Undefined(_) | EvalError::Conditional(..), Some(file)) => {
                format!(
                    "{}; .include is not followed, so put the text of {} in its place",
                    problem.message(),
                    excerpt(file)
                )
            }
            _ => problem.message(),
        }
    }

    pub fn evaluate(&self, text: &'a str, at: usize) -> Evaluation<'a> {
        self.whole(text, at, 0)
    }

    /// Takes the expression at the start of `text`.
    pub fn take(&self, text: &mut &'a str, at: usize) -> Evaluation<'a> {
        self.binary(text, at, 0, 0)
    }

    fn whole(&self, mut text: &'a str, at: usize, depth: usize) -> Evaluation<'a> {
        let value = self.binary(&mut text, at, 0, depth)?;
        if text.is_empty() {
            Ok(value)
        } else {
            Err(EvalError::Syntax(text))
        }
    }

    fn definition(&self, index: usize, depth: usize) -> Evaluation<'a> {
        let definition = &self.definitions[index];
        if let Some(outcome) = definition.outcome.get() {
            return outcome;
        }
        definition
            .outcome
            .set(Some(Err(EvalError::Circular(definition.name))));
        let outcome = self
            .whole(definition.text, definition.at, depth + 1)
            .and_then(|mut value| {
                if let Some(earlier) = definition.raises {
                    let count = value.number().map(|highest| highest.saturating_add(1));
                    let earlier = self.definition(earlier, depth + 1)?.number();
                    let raised = count
                        .zip(earlier)
                        .map(|(count, earlier)| count.max(earlier));
                    let defined_at = value.defined_at;
                    value = raised.map_or(Value::ADDRESS, Value::constant);
                    value.defined_at = defined_at;
                }
                value.defined_at = value.defined_at.max(definition.at);
                Ok(value)
            });
        // What is missing now may be set further down.
        let is_final = self.tried.get().is_none()
            || !matches!(outcome, Err(EvalError::Undefined(_) | EvalError::Deep));
        definition.outcome.set(is_final.then_some(outcome));
        outcome
    }

    fn symbol(&self, name: &'a str, at: usize, depth: usize) -> Evaluation<'a> {
        if let Some(&place) = self.names.get(name) {
            let settings = &self.settings[place];
            let above = settings.partition_point(|&index| self.definitions[index].at < at);
            return self.definition(settings[above.saturating_sub(1)], depth);
        }
        // A block that is pasted without its code still names the compiler's label for the end of it.
        if self.labels.contains(name) || name == "." || is_function_end(name) {
            return Ok(Value::ADDRESS);
        }
        let versions = [
            [
                ".amdgcn.gfx_generation_number",
                ".option.machine_version_major",
            ],
            [
                ".amdgcn.gfx_generation_minor",
                ".option.machine_version_minor",
            ],
            [
                ".amdgcn.gfx_generation_stepping",
                ".option.machine_version_stepping",
            ],
        ];
        let part = versions.iter().position(|names| names.contains(&name));
        Ok(Value::constant(
            self.processor.isa_version[part.ok_or(EvalError::Undefined(name))?].into(),
        ))
    }

    /// Takes operands and the operators that bind tighter than `least`.
    fn binary(&self, text: &mut &'a str, at: usize, least: u8, depth: usize) -> Evaluation<'a> {
        // The assembler's order, in which | and & bind tighter than + and -.
        #[rustfmt::skip]
        const OPERATORS: [(&str, u8); 20] = [
            ("||", 1), ("&&", 2), ("<<", 6), (">>", 6), ("==", 3), ("!=", 3), ("<>", 3), ("<=", 3), (">=", 3), ("<", 3),
            (">", 3), ("+", 4), ("-", 4), ("|", 5), ("^", 5), ("&", 5), ("!", 5), ("*", 6), ("/", 6), ("%", 6),
        ];
        let mut left = self.operand(text, at, depth)?;
        loop {
            *text = skip(text, "");
            let next = OPERATORS
                .iter()
                .find(|operator| text.starts_with(operator.0));
            let Some(&(operator, binding)) = next.filter(|operator| operator.1 > least) else {
                return Ok(left);
            };
            *text = &text[operator.len()..];
            let right = self.binary(text, at, binding, depth + 1)?;
            left = (left.binary(operator, right)).ok_or(EvalError::DivisionByZero)?;
        }
    }

    fn operand(&self, text: &mut &'a str, at: usize, depth: usize) -> Evaluation<'a> {
        if depth > limits::EXPRESSION_DEPTH {
            return Err(EvalError::Deep);
        }
        let start = skip(text, "");
        let wrong = EvalError::Syntax(start);
        let (name, rest) = scan::symbol(start);
        *text = skip(rest, "");
        match *start.as_bytes() {
            [sign @ (b'-' | b'+' | b'~' | b'!'), ..] => {
                *text = &start[1..];
                Ok(self.operand(text, at, depth + 1)?.unary(sign))
            }
            [opening @ (b'(' | b'['), ..] => {
                *text = &start[1..];
                let value = self.binary(text, at, 0, depth + 1)?;
                let closing = if opening == b'(' { ')' } else { ']' };
                *text = text.strip_prefix(closing).ok_or(EvalError::Syntax(text))?;
                Ok(value)
            }
            [b'\'', letter, b'\'', ..] => {
                *text = &start[3..];
                Ok(Value::constant(letter.into()))
            }
            [b'0', b'0'..=b'9', ..] => {
                Ok(Value::constant(scan::in_radix(name, 8).ok_or(wrong)? as i64))
            }
            [b'0'..=b'9', ..] => Ok(Value::constant(
                scan::number(&name.to_ascii_lowercase()).ok_or(wrong)? as i64,
            )),
            _ if name.is_empty() => Err(wrong),
            _ if text.starts_with('(') => {
                let mut arguments = Vec::new();
                while arguments.is_empty() || text.starts_with(',') {
                    *text = &text[1..];
                    arguments.push(self.binary(text, at, 0, depth + 1)?);
                }
                *text = text.strip_prefix(')').ok_or(EvalError::Syntax(text))?;
                Value::call(&name.to_ascii_lowercase(), &arguments, self.processor).ok_or(wrong)
            }
            _ => self.symbol(name, at, depth),
        }
    }
}

fn is_function_end(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.eq_ignore_ascii_case(".Lfunc_end")
}
