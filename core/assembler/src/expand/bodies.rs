//! Defining and calling macros, and running repeats.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow::{Break, Continue};

use kdscope_model::limits;

use super::arguments::{self, Bindings, Parameter};
use super::{Expander, Flow, Macro, REPEATS, body, conditions};
use crate::error::Error;
use crate::line::Line;
use crate::scan::{self, excerpt, has, skip};

impl<'a> Expander<'a, '_> {
    pub(super) fn define(
        &mut self,
        line: &Line<'a>,
        operands: &'a str,
        rest: &mut &'a [Line<'a>],
    ) -> Result<(), Error> {
        let (name, parameters) = scan::symbol(operands);
        let Some((body, after_body)) = body(rest, &[".macro"], &[".endm", ".endmacro"]) else {
            return self.read_unclosed(rest, "the end of a .macro");
        };
        *rest = after_body;
        let parameters = arguments::parameters(parameters);
        let definition = Macro {
            parameters: parameters
                .map_err(|why| Error::at(line.number, &format!("{}: {why}", excerpt(name))))?,
            body,
            unresolved: self.statements.unresolved,
            rounds: Cell::new(0),
            is_running: Cell::new(false),
        };
        self.macros.insert(name, definition.into());
        Ok(())
    }

    fn instantiate(&mut self, body: &'a [Line<'a>], bindings: &Bindings) -> Flow {
        self.charge(
            body.len().max(1),
            body.iter().map(|line| line.code.len()).sum(),
        )?;
        let has_names = |line: &Line| has(line.code, "\\") || bindings.is_alternate;
        if !body.iter().any(has_names) {
            return self.run(body);
        }
        let mut lines = Vec::with_capacity(body.len());
        for line in body {
            if !has_names(line) || line.code.is_empty() {
                lines.push(*line);
                continue;
            }
            let text = bindings.apply(line.as_typed(line.code), limits::EXPANDED_BYTES);
            self.charge(0, text.as_ref().map_or(usize::MAX, String::len))?;
            lines.push(line.rewritten(&text.unwrap_or_default(), self.arena));
        }
        self.run(self.arena.alloc_slice_copy(&lines))
    }

    pub(super) fn call(
        &mut self,
        called: &Macro<'a>,
        line: &Line<'a>,
        name: &'a str,
        operands: &'a str,
    ) -> Flow {
        // Only a condition ends a recursion, so it would never end under one that is undecided.
        if called.is_running.get() && self.statements.unresolved.is_some() {
            return Ok(Continue(()));
        }
        let wrong = |why: &str| {
            Error::at(
                line.number,
                &format!("the macro {} {why}", excerpt(line.as_typed(name))),
            )
        };
        let mut values = arguments::bind(&called.parameters, operands, self.is_alternate)
            .map_err(|why| wrong(&why))?;
        self.charge(0, values.iter().map(|it| it.len() + 1).sum())?;
        for value in values
            .iter_mut()
            .filter(|it| self.is_alternate && it.starts_with('%'))
        {
            let expression = self.arena.alloc_str(&value[1..]);
            let number =
                conditions::number(&self.statements.symbols, expression, self.statements.at);
            *value =
                number.map_or_else(|_| String::from(&*expression), |number| format!("{number}"));
        }
        let bindings = Bindings {
            parameters: &called.parameters,
            values: &values,
            calls: Some(self.calls),
            round: called.rounds.replace(called.rounds.get() + 1),
            is_alternate: self.is_alternate,
        };
        self.calls += 1;
        let was_running = called.is_running.replace(true);
        let flow = self.nested(|expander| {
            called
                .unresolved
                .into_iter()
                .for_each(|unresolved| expander.conditions.open_undecided(unresolved));
            expander.instantiate(called.body, &bindings)
        });
        called.is_running.set(was_running);
        flow
    }

    pub(super) fn repeat(
        &mut self,
        line: &Line<'a>,
        directive: &str,
        operands: &'a str,
        rest: &mut &'a [Line<'a>],
    ) -> Flow {
        let Some((body, after_body)) = body(rest, &REPEATS, &[".endr"]) else {
            return self
                .read_unclosed(rest, "the end of a repeat")
                .map(Continue);
        };
        *rest = after_body;
        let (name, list) = scan::symbol(operands);
        let list = skip(skip(list, "").strip_prefix(',').unwrap_or(list), "");
        let (values, count) = match directive {
            ".irp" => (arguments::list(list), None),
            ".irpc" => (
                list.trim_matches('"').chars().map(String::from).collect(),
                None,
            ),
            _ => match conditions::number(&self.statements.symbols, operands, self.statements.at) {
                Ok(..0) => {
                    return Err(Error::at(
                        line.number,
                        &format!("{directive} has a negative count"),
                    ));
                }
                Ok(count) => (
                    Vec::new(),
                    Some(usize::try_from(count).unwrap_or(usize::MAX)),
                ),
                Err(unresolved) => return self.run_undecided(unresolved, body),
            },
        };
        let rounds = count.unwrap_or(values.len());
        // Refused before the first round, so that it takes no time.
        if rounds.saturating_mul(body.len().max(1)) > limits::EXPANDED_LINES {
            self.charge(usize::MAX, 0)?;
        }
        let parameters = [Parameter {
            name,
            ..Parameter::default()
        }];
        let calls = count.is_none().then_some(self.calls);
        self.nested(|expander| {
            for round in 0..rounds {
                let bindings = Bindings {
                    parameters: &parameters[..usize::from(count.is_none())],
                    values: values.get(round..).unwrap_or_default(),
                    calls,
                    round,
                    is_alternate: expander.is_alternate && count.is_none(),
                };
                if let Break(stop) = expander.instantiate(body, &bindings)? {
                    return Ok(Break(stop));
                }
            }
            Ok(Continue(()))
        })
    }
}
