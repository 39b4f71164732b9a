//! Macros, repeats and conditions, as LLVM's assembler follows them. What is left goes to the [`Source`].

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

pub(super) use self::conditions::Doubt;

use self::arguments::Parameter;
use self::conditions::Conditions;
use super::Source;
use crate::limits;
use crate::text::Error;
use crate::text::reading::Expansion;
use crate::text::scan::{self, after, before, excerpt, has, skip};
use crate::text::wrapping::Line;

struct Macro<'a> {
    parameters: Vec<Parameter<'a>>,
    body: &'a [Line<'a>],
    /// Of the condition under which it was defined.
    doubt: Option<Doubt<'a>>,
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

pub(super) struct Expander<'a, 's> {
    source: &'s mut Source<'a>,
    /// Holds the lines that expansion makes.
    arena: &'a Bump,
    spent: &'a Cell<Expansion>,
    macros: BTreeMap<&'a str, Rc<Macro<'a>>>,
    conditions: Conditions<'a>,
    calls: usize,
    depth: usize,
    is_alternate: bool,
}

/// Feeds the source every line that the assembler would see.
pub(super) fn expand<'a>(
    lines: &'a [Line<'a>],
    source: &mut Source<'a>,
    arena: &'a Bump,
    spent: &'a Cell<Expansion>,
) -> Result<(), Error> {
    let mut expander = Expander {
        source,
        arena,
        spent,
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
    let mut idle = expander
        .macros
        .iter()
        .filter(|(_, it)| it.rounds.get() == 0 && holds_block(it));
    expander.source.idle_macro = idle.next().map(|(name, _)| *name);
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

    fn rewritten(&self, line: &Line<'a>, text: &str) -> Line<'a> {
        let raw: &str = self.arena.alloc_str(text.trim());
        let text = self.arena.alloc_str(raw);
        text.make_ascii_lowercase();
        Line {
            raw,
            text,
            code: text,
            ..*line
        }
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
        self.rewritten(line, &(code + rest))
    }

    /// Takes one line, and from `rest` the body that it opens.
    fn follow(&mut self, line: &Line<'a>, rest: &mut &'a [Line<'a>]) -> Flow {
        self.source.at += 1;
        self.source.doubt = self.conditions.doubt();
        if self.conditions.are_met() && self.source.takes_as_metadata(line) {
            return Ok(Continue(()));
        }
        let mut code = line.code;
        let (mut name, mut operands) = scan::symbol(code);
        while let Some(statement) = operands
            .strip_prefix(':')
            .filter(|_| self.conditions.are_met())
        {
            self.source.label(name, line);
            code = skip(statement, "");
            (name, operands) = scan::symbol(code);
        }
        let operands = line.as_typed(skip(operands, ""));
        let (symbols, at) = (&self.source.symbols, self.source.at);
        if self.conditions.follow(name, |directive| {
            conditions::decide(directive, operands, symbols, at)
        }) {
            return self
                .source
                .condition(self.conditions.doubt(), line)
                .map(Continue);
        }
        if !self.conditions.are_met() {
            return Ok(Continue(()));
        }
        let is_sure = self.source.doubt.is_none();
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
            ".exitm" if self.depth > 0 => match self.source.doubt {
                None => return Ok(Break(Stop::Body)),
                Some(doubt) => return self.run_in_doubt(doubt, core::mem::take(rest)),
            },
            ".end" if is_sure && operands.is_empty() => return Ok(Break(Stop::Text)),
            ".err" | ".error" if is_sure => {
                let message = format!("the source stops here with {name} {}", excerpt(operands));
                return Err(Error::at(line.number, message.trim_end()));
            }
            _ => self.source.statement(code, line)?,
        }
        Ok(Continue(()))
    }

    /// Reads lines that may or may not be assembled.
    fn run_in_doubt(&mut self, doubt: Doubt<'a>, lines: &'a [Line<'a>]) -> Flow {
        let outer = core::mem::take(&mut self.conditions);
        self.conditions.open_in_doubt(doubt);
        // They may close conditions that they did not open.
        (0..outer.depth()).for_each(|_| self.conditions.open_in_doubt(doubt));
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
    fn cut_off(&mut self, rest: &[Line], missing: Doubt<'a>) -> Result<(), Error> {
        self.conditions.open_in_doubt(missing);
        // Each such search goes to the end of the text.
        self.spend(rest.len(), 0)
    }

    fn spend(&self, lines: usize, bytes: usize) -> Result<(), Error> {
        let mut spent = self.spent.get();
        spent.lines = spent.lines.saturating_add(lines);
        spent.bytes = spent.bytes.saturating_add(bytes);
        self.spent.set(spent);
        Error::check(
            spent.lines,
            limits::EXPANDED_LINES,
            "lines that macros and repeats expand to",
        )?;
        Error::check(
            spent.bytes,
            limits::EXPANDED_BYTES,
            "bytes that macros and repeats expand to",
        )
    }
}
