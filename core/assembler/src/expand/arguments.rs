//! A macro's parameters, the arguments of a call, and their substitution in its body.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::scan::{self, excerpt, skip, span};

#[derive(Clone, Default)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub default: String,
    pub is_required: bool,
    /// Whether it takes the rest of the line.
    pub is_variadic: bool,
}

fn in_name(c: char) -> bool {
    scan::in_word(c) || matches!(c, '$' | '.')
}

/// Takes one argument, and the comma after it. A blank ends it too, unless it is beside an operator or in brackets.
fn take(text: &mut &str, is_alternate: bool) -> String {
    const OPERATORS: [char; 12] = ['+', '-', '~', '/', '*', '=', '|', '^', '&', '!', '<', '>'];
    let (mut argument, mut depth) = (String::new(), 0usize);
    let mut rest = skip(text, "");
    if let Some((inside, end)) = rest
        .strip_prefix('<')
        .and_then(|it| it.split_once('>'))
        .filter(|_| is_alternate)
    {
        (argument, rest) = (inside.into(), end);
    }
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match next {
            ',' if depth == 0 => break,
            '"' => {
                // The quotes go, and the escapes stay.
                let end = scan::unescape(&rest[1..], b'"').1;
                let inside = &rest[1..rest.len() - end.len()];
                argument += inside.strip_suffix('"').unwrap_or(inside);
                rest = end;
                continue;
            }
            _ if depth == 0 && next.is_whitespace() => {
                rest = skip(rest, "");
                if rest.starts_with(OPERATORS) {
                    continue;
                }
                break;
            }
            _ if depth == 0 && OPERATORS.contains(&next) => {
                length = rest.len() - skip(&rest[1..], "").len()
            }
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        argument.push(next);
        rest = &rest[length..];
    }
    rest = skip(rest, "");
    *text = skip(rest.strip_prefix(',').unwrap_or(rest), "");
    argument
}

/// The values of an `.irp`. Empty ones at the end do not count.
pub fn list(mut text: &str) -> Vec<String> {
    let mut values = Vec::new();
    while !text.is_empty() {
        values.push(take(&mut text, false));
    }
    while values.pop_if(|last| last.is_empty()).is_some() {}
    values
}

/// `a, b=1, c:req, d:vararg`.
pub fn parameters(mut text: &str) -> Result<Vec<Parameter<'_>>, String> {
    let mut parameters = Vec::new();
    text = skip(text, ",");
    while !text.is_empty() {
        let mut parameter = Parameter::default();
        (parameter.name, text) = span(text, in_name);
        if parameter.name.is_empty() {
            return Err(format!(
                "cannot read the parameters at \"{}\"",
                excerpt(text)
            ));
        }
        if let Some(rest) = skip(text, "").strip_prefix(':') {
            let qualifier;
            (qualifier, text) = span(skip(rest, ""), in_name);
            parameter.is_required = qualifier.eq_ignore_ascii_case("req");
            parameter.is_variadic = qualifier.eq_ignore_ascii_case("vararg");
        }
        if let Some(rest) = skip(text, "").strip_prefix('=') {
            text = rest;
            parameter.default = take(&mut text, false);
        }
        text = skip(text, ",");
        parameters.push(parameter);
        if parameters.len() > kdscope_model::limits::MACRO_PARAMETERS {
            return Err(format!(
                "has more than {} parameters",
                kdscope_model::limits::MACRO_PARAMETERS
            ));
        }
    }
    Ok(parameters)
}

/// A value for each parameter, from arguments given in order or as `name=value`.
pub fn bind(
    parameters: &[Parameter],
    mut text: &str,
    is_alternate: bool,
) -> Result<Vec<String>, String> {
    let mut values = alloc::vec![String::new(); parameters.len()];
    let mut place = 0;
    while !text.is_empty() {
        let (name, rest) = span(text, in_name);
        let value = skip(rest, "")
            .strip_prefix('=')
            .filter(|it| !name.is_empty() && !it.starts_with('='));
        let index = match value {
            Some(value) => {
                text = skip(value, "");
                let named = parameters.iter().position(|it| it.name == name);
                named.ok_or_else(|| format!("has no parameter {}", excerpt(name)))?
            }
            None if place < parameters.len() => place,
            None => {
                return Err(format!(
                    "takes {} arguments, and is given more",
                    parameters.len()
                ));
            }
        };
        values[index] = match parameters[index].is_variadic {
            true => core::mem::take(&mut text).into(),
            false => take(&mut text, is_alternate),
        };
        place += 1;
    }
    for (value, parameter) in values
        .iter_mut()
        .zip(parameters)
        .filter(|it| it.0.is_empty())
    {
        if parameter.is_required {
            return Err(format!("needs a value for {}", excerpt(parameter.name)));
        }
        value.clone_from(&parameter.default);
    }
    Ok(values)
}

/// What stands for the names in one expansion of a body.
pub struct Bindings<'a> {
    pub parameters: &'a [Parameter<'a>],
    pub values: &'a [String],
    /// `\@`, which counts the calls of all macros. A `.rept` has none.
    pub calls: Option<usize>,
    /// `\+`, which counts the expansions of this body.
    pub round: usize,
    /// Whether a name needs no backslash, as after `.altmacro`.
    pub is_alternate: bool,
}

impl Bindings<'_> {
    fn value(&self, name: &str) -> Option<&str> {
        let index = self.parameters.iter().position(|it| it.name == name)?;
        Some(&self.values[index])
    }

    /// The text with each name replaced; `None` if it would pass `most` bytes.
    pub fn apply(&self, mut text: &str, most: usize) -> Option<String> {
        let mut result = String::new();
        while let Some(next) = text.chars().next() {
            let escaped = text.strip_prefix('\\');
            let (name, rest) = span(escaped.unwrap_or(text), in_name);
            let value = self
                .value(name)
                .filter(|_| escaped.is_some() || self.is_alternate);
            text = match (escaped.and_then(|it| it.chars().next()), value) {
                (_, Some(value)) => {
                    result += value;
                    rest.strip_prefix('&')
                        .filter(|_| self.is_alternate)
                        .unwrap_or(rest)
                }
                (Some('@'), _) if let Some(calls) = self.calls => {
                    result += &format!("{calls}");
                    &text[2..]
                }
                (Some('+'), _) => {
                    result += &format!("{}", self.round);
                    &text[2..]
                }
                (Some('('), _) if text.starts_with("\\()") => &text[3..],
                _ => {
                    let length = (text.len() - rest.len()).max(next.len_utf8());
                    result += &text[..length];
                    &text[length..]
                }
            };
            if result.len() > most {
                return None;
            }
        }
        Some(result)
    }
}
