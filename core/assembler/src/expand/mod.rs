//! Macros, repeats and conditions, as LLVM's assembler follows them. The lines that remain go to the [`Statements`].

mod arguments;
mod bodies;
mod conditions;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow::{self, Break, Continue};

use bumpalo::Bump;
use kdscope_model::limits;

use self::arguments::Parameter;
use self::conditions::Conditions;
use super::error::Error;
use super::expression::Unresolved;
use super::line::Line;
use super::scan::{self, after, before, excerpt, has, skip};
use super::statements::Statements;

/// How much text macros and repeats have made.
#[derive(Clone, Copy, Default)]
pub struct ExpansionSize {
    pub lines: usize,
    pub bytes: usize,
}

struct Macro<'a> {
    parameters: Vec<Parameter<'a>>,
    body: &'a [Line<'a>],
    /// What is missing to decide the condition under which it was defined.
    unresolved: Option<Unresolved<'a>>,
    rounds: Cell<usize>,
    is_running: Cell<bool>,
}

/// What ends a run of lines early.
enum Stop {
    /// `.exitm`.
    Body,
    /// `.end`.
    Text,
}

type Flow = Result<ControlFlow<Stop>, Error>;

pub struct Expander<'a, 's> {
    statements: &'s mut Statements<'a>,
    /// Holds the lines that expansion makes.
    arena: &'a Bump,
    expanded: &'a Cell<ExpansionSize>,
    macros: BTreeMap<&'a str, Rc<Macro<'a>>>,
    conditions: Conditions<'a>,
    calls: usize,
    depth: usize,
    is_alternate: bool,
}

/// Gives `statements` every line that is left after expansion.
pub fn expand<'a>(
    lines: &'a [Line<'a>],
    statements: &mut Statements<'a>,
    arena: &'a Bump,
    expanded: &'a Cell<ExpansionSize>,
) -> Result<(), Error> {
    let mut expander = Expander {
        statements,
        arena,
        expanded,
        macros: BTreeMap::new(),
        conditions: Conditions::default(),
        calls: 0,
        depth: 0,
        is_alternate: false,
    };
    let _ = expander.run(lines)?;
    let holds_block = |it: &Macro| {
        it.body.iter().any(|line| {
            line.code.starts_with(".amdhsa_kernel") || line.code == ".amd_kernel_code_t"
        })
    };
    let mut uncalled = expander
        .macros
        .iter()
        .filter(|(_, it)| it.rounds.get() == 0 && holds_block(it));
    expander.statements.uncalled_macro = uncalled.next().map(|(name, _)| *name);
    Ok(())
}

/// The lines up to the directive that closes a body, and those after it.
fn body<'a>(
    lines: &'a [Line<'a>],
    opens: &[&str],
    closes: &[&str],
) -> Option<(&'a [Line<'a>], &'a [Line<'a>])> {
    let mut depth = 1usize;
    let end = lines.iter().position(|line| {
        let name = scan::symbol(line.code).0;
        depth = depth + usize::from(opens.contains(&name)) - usize::from(closes.contains(&name));
        depth == 0
    })?;
    Some((&lines[..end], &lines[end + 1..]))
}

const REPEATS: [&str; 4] = [".rept", ".rep", ".irp", ".irpc"];

impl<'a> Expander<'a, '_> {
    fn run(&mut self, mut lines: &'a [Line<'a>]) -> Flow {
        while let [line, rest @ ..] = lines {
            lines = rest;
            let line = self.without_inner_comments(line);
            if let Break(stop) = self.follow(&line, &mut lines)? {
                return Ok(Break(stop));
            }
        }
        Ok(Continue(()))
    }

    fn without_inner_comments(&self, line: &Line<'a>) -> Line<'a> {
        if !has(line.code, "/*") || has(line.code, "\"") {
            return *line;
        }
        let (mut code, mut rest) = (String::new(), line.as_typed(line.code));
        while let Some(comment) = after(rest, "/*") {
            code = code + before(rest, "/*") + " ";
            rest = after(comment, "*/").unwrap_or("");
        }
        line.rewritten(&(code + rest), self.arena)
    }

    /// Takes one line, and from `rest` the body that it opens.
    fn follow(&mut self, line: &Line<'a>, rest: &mut &'a [Line<'a>]) -> Flow {
        self.statements.at += 1;
        self.statements.unresolved = self.conditions.unresolved();
        if self.conditions.is_active() && self.statements.takes_as_metadata(line) {
            return Ok(Continue(()));
        }
        let mut code = line.code;
        let (mut name, mut operands) = scan::symbol(code);
        while let Some(statement) = operands
            .strip_prefix(':')
            .filter(|_| self.conditions.is_active())
        {
            self.statements.label(name, line);
            code = skip(statement, "");
            (name, operands) = scan::symbol(code);
        }
        let operands = line.as_typed(skip(operands, ""));
        let (symbols, at) = (&self.statements.symbols, self.statements.at);
        let is_condition = match conditions::of_preprocessor(line.raw) {
            Some((directive, condition)) => (self.conditions).follow(directive, |_| {
                Some(conditions::decide_for_preprocessor(condition))
            }),
            None => self.conditions.follow(name, |directive| {
                conditions::decide(directive, operands, symbols, at)
            }),
        };
        if is_condition {
            return self
                .statements
                .check_condition(self.conditions.unresolved(), line)
                .map(Continue);
        }
        if !self.conditions.is_active() {
            return Ok(Continue(()));
        }
        let is_sure = self.statements.unresolved.is_none();
        let called = self
            .macros
            .get(line.as_typed(name))
            .filter(|_| !operands.starts_with('='));
        match name {
            _ if let Some(called) = called.cloned() => {
                return self.call(&called, line, name, operands);
            }
            ".macro" => self.define(line, operands, rest)?,
            _ if REPEATS.contains(&name) => return self.repeat(line, name, operands, rest),
            ".purgem" if is_sure => _ = self.macros.remove(operands),
            ".altmacro" | ".noaltmacro" => self.is_alternate = name == ".altmacro",
            ".exitm" if self.depth > 0 => match self.statements.unresolved {
                None => return Ok(Break(Stop::Body)),
                Some(unresolved) => return self.run_undecided(unresolved, core::mem::take(rest)),
            },
            ".end" if is_sure && operands.is_empty() => return Ok(Break(Stop::Text)),
            ".err" | ".error" if is_sure => {
                let message = format!("the source stops here with {name} {}", excerpt(operands));
                return Err(Error::at(line.number, message.trim_end()));
            }
            _ => self.statements.statement(code, line)?,
        }
        Ok(Continue(()))
    }

    /// Reads lines that may or may not be assembled.
    fn run_undecided(&mut self, unresolved: Unresolved<'a>, lines: &'a [Line<'a>]) -> Flow {
        let outer = core::mem::take(&mut self.conditions);
        self.conditions.open_undecided(unresolved);
        // These lines may close the outer conditions, so each of those gets a stand-in.
        (0..outer.depth()).for_each(|_| self.conditions.open_undecided(unresolved));
        let flow = self.nested(|expander| expander.run(lines));
        self.conditions = outer;
        flow
    }

    /// Runs one level down. `.exitm` ends that level, with the conditions that it opened.
    fn nested(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.depth += 1;
        Error::check(
            self.depth,
            limits::MACRO_DEPTH,
            "macros and repeats inside one another",
        )?;
        let open = self.conditions.depth();
        let flow = run(self)?;
        self.depth -= 1;
        self.conditions.close_to(open);
        Ok(match flow {
            Break(Stop::Text) => flow,
            _ => Continue(()),
        })
    }

    /// A paste may end within a body. Its lines are then read as they stand.
    fn read_unclosed(&mut self, rest: &[Line], missing: Unresolved<'a>) -> Result<(), Error> {
        self.conditions.open_undecided(missing);
        // The search for the end read every remaining line, so those count against the limit.
        self.charge(rest.len(), 0)
    }

    fn charge(&self, lines: usize, bytes: usize) -> Result<(), Error> {
        let mut expanded = self.expanded.get();
        expanded.lines = expanded.lines.saturating_add(lines);
        expanded.bytes = expanded.bytes.saturating_add(bytes);
        self.expanded.set(expanded);
        Error::check(
            expanded.lines,
            limits::EXPANDED_LINES,
            "lines that macros and repeats expand to",
        )?;
        Error::check(
            expanded.bytes,
            limits::EXPANDED_BYTES,
            "bytes that macros and repeats expand to",
        )
    }
}
