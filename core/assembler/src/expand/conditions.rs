//! `.if` and the other conditional directives.

use alloc::vec::Vec;

use crate::expression::{EvalError, Symbols, Unresolved};
use crate::scan::{self, skip};

#[derive(Clone, Copy, PartialEq)]
enum Branch<'a> {
    Taken,
    /// No branch has been taken yet.
    Waiting,
    /// One was taken, or the whole `.if` lies in a branch that is not.
    Over,
    /// Any branch from here on may be the one, so all are read, and what they set is not trusted.
    Undecided(Unresolved<'a>),
}

/// The conditions that are open, each with what is missing to decide it or one around it.
#[derive(Default)]
pub struct Conditions<'a>(Vec<(Branch<'a>, Option<Unresolved<'a>>)>);

impl<'a> Conditions<'a> {
    pub fn is_active(&self) -> bool {
        !matches!(self.0.last(), Some((Branch::Waiting | Branch::Over, _)))
    }

    pub fn unresolved(&self) -> Option<Unresolved<'a>> {
        self.0.last()?.1
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn close_to(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn open_undecided(&mut self, unresolved: Unresolved<'a>) {
        self.open(Branch::Undecided(unresolved));
    }

    fn open(&mut self, branch: Branch<'a>) {
        let own = match branch {
            Branch::Undecided(unresolved) => Some(unresolved),
            _ => None,
        };
        self.0.push((branch, self.unresolved().or(own)));
    }

    /// Follows a directive, and returns whether it was a conditional one. A fragment may lack the `.if` of an `.else`.
    pub fn follow(
        &mut self,
        directive: &str,
        decide: impl FnOnce(&str) -> Option<Result<bool, Unresolved<'a>>>,
    ) -> bool {
        let branch = |verdict| match verdict {
            Ok(true) => Branch::Taken,
            Ok(false) => Branch::Waiting,
            Err(unresolved) => Branch::Undecided(unresolved),
        };
        match directive {
            ".endif" => _ = self.0.pop(),
            ".else" | ".elseif" => match self.0.pop().map(|(branch, _)| branch) {
                Some(Branch::Waiting) if directive == ".else" => self.open(Branch::Taken),
                Some(Branch::Waiting) => self.open(decide(".if").map_or(Branch::Waiting, branch)),
                Some(Branch::Taken | Branch::Over) => self.open(Branch::Over),
                Some(undecided) => self.open(undecided),
                None => {}
            },
            _ if !directive.starts_with(".if") => return false,
            _ if !self.is_active() => self.open(Branch::Over),
            _ => match decide(directive) {
                Some(verdict) => self.open(branch(verdict)),
                None => return false,
            },
        }
        true
    }
}

/// The assembler's directive that does what a line of the C preprocessor does, and the line's condition.
pub fn of_preprocessor(line: &str) -> Option<(&'static str, &str)> {
    let (word, condition) = scan::span(line.strip_prefix('#')?, scan::in_word);
    let directive = match word {
        "if" | "ifdef" | "ifndef" => ".if",
        "elif" => ".elseif",
        "else" => ".else",
        "endif" => ".endif",
        _ => return None,
    };
    Some((directive, condition.trim()))
}

/// The preprocessor is not run, so only a plain number decides its conditions.
pub fn decide_for_preprocessor(condition: &str) -> Result<bool, Unresolved<'_>> {
    scan::number(condition)
        .map(|value| value != 0)
        .ok_or(condition)
}

/// A number that has to be known where it stands.
pub fn number<'a>(symbols: &Symbols<'a>, text: &'a str, at: usize) -> Result<i64, Unresolved<'a>> {
    match symbols.evaluate_so_far(text, at) {
        Ok(value) => value.number().ok_or(text),
        Err(EvalError::Undefined(name) | EvalError::Conditional(_, name)) => Err(name),
        Err(_) => Err(text),
    }
}

/// Whether a condition holds; `None` if the directive is no condition.
pub fn decide<'a>(
    directive: &str,
    operands: &'a str,
    symbols: &Symbols<'a>,
    at: usize,
) -> Option<Result<bool, Unresolved<'a>>> {
    let compared = |holds: fn(i64) -> bool| Some(number(symbols, operands, at).map(holds));
    let are_same = || match operands.strip_prefix('"') {
        Some(quoted) => {
            let (one, rest) = scan::unescape(quoted, b'"');
            (skip(rest, ",").strip_prefix('"'))
                .is_some_and(|other| scan::unescape(other, b'"').0 == one)
        }
        None => (operands.split_once(',')).is_some_and(|(one, other)| one.trim() == other.trim()),
    };
    let is_defined = || symbols.is_defined(scan::symbol(operands).0, at);
    match directive {
        ".if" | ".ifne" => compared(|value| value != 0),
        ".ifeq" => compared(|value| value == 0),
        ".ifge" => compared(|value| value >= 0),
        ".ifgt" => compared(|value| value > 0),
        ".ifle" => compared(|value| value <= 0),
        ".iflt" => compared(|value| value < 0),
        ".ifb" => Some(Ok(operands.is_empty())),
        ".ifnb" => Some(Ok(!operands.is_empty())),
        ".ifc" | ".ifeqs" => Some(Ok(are_same())),
        ".ifnc" | ".ifnes" => Some(Ok(!are_same())),
        ".ifdef" => Some(is_defined()),
        ".ifndef" | ".ifnotdef" => Some(is_defined().map(|is_defined| !is_defined)),
        _ => None,
    }
}
