//! Terms to tests, or to what is wrong with them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::analysis::{Limit, rules};
use kdscope_model::descriptor::{SoughtName, count_of};
use kdscope_model::limits;
use kdscope_model::target::{Target, TargetError};
use memchr::memmem::Finder;

use super::terms::{self, KEYWORDS, Term};
use super::{Condition, Filter, FilterError, Test, Word};
use crate::column::{Cell, Unit};
use crate::{COLUMNS, Cause, Column, Verdict};

pub(super) fn filter(text: &str, is_for_changes: bool) -> Result<Filter, FilterError> {
    let mut filter = Filter::default();
    for (count, term) in terms::split(text).enumerate() {
        let added = match term.comparison {
            _ if count == limits::FILTER_TERMS => Err(format!(
                "a filter can have {} words and conditions",
                limits::FILTER_TERMS
            )),
            Some((left, operator)) => condition(left, operator, &term, is_for_changes)
                .map(|condition| filter.conditions.push(condition)),
            None => add_word(&mut filter, &term),
        };
        added.map_err(|message| FilterError {
            span: term.span,
            message,
        })?;
    }
    Ok(filter)
}

fn add_word(filter: &mut Filter, term: &Term) -> Result<(), String> {
    let lower = term.value.to_ascii_lowercase();
    let (word, is_negated) = match &*lower {
        word if term.is_quoted => (word, false),
        "and" | "&&" | "&" | "-" => return Ok(()),
        "or" | "||" | "|" => {
            return Err("a kernel has to meet every term, so there is no \"or\"; for a choice, list values, as in target=gfx90a,gfx942".into());
        }
        word => (word.strip_prefix('-')).map_or((word, false), |word| (word, true)),
    };
    let target = word.parse::<Target>().ok();
    match target.filter(|_| word.starts_with("gfx") && !term.is_quoted) {
        Some(target) => filter.conditions.push(Condition {
            tests: vec![Test::Target(target)],
            is_negated,
        }),
        None => filter.words.push(Word {
            finder: Finder::new(word).into_owned(),
            name: (word.contains(['<', '(', ',']))
                .then(|| SoughtName::new(&term.value[term.value.len() - word.len()..])),
            is_negated,
        }),
    }
    Ok(())
}

fn condition(
    left: &str,
    operator: &str,
    term: &Term,
    is_for_changes: bool,
) -> Result<Condition, String> {
    let (right, has_minus) = (term.value, left.starts_with('-'));
    let left = &left[has_minus.into()..];
    if left.starts_with(|c: char| c.is_ascii_digit()) {
        return Err("a condition starts with its column, as in vgprs>64".into());
    }
    let keyword = KEYWORDS.iter().find(|it| it.eq_ignore_ascii_case(left));
    let column = match keyword {
        Some(_) => None,
        None => Some(Column::named(left).map_err(|unknown| unknown.to_string())?),
    };
    let (is_negated, is_equality) = match operator {
        "=" | "==" => (false, true),
        "!=" | "≠" | "<>" => (true, true),
        "<" | "<=" | "≤" | ">" | ">=" | "≥" => (false, false),
        _ => {
            return Err(format!(
                "{operator} is no comparison; write =, !=, <, <=, > or >="
            ));
        }
    };
    if right.is_empty() {
        return Err(format!("{left}{operator} needs a value after it"));
    }
    let right = right.to_ascii_lowercase();
    let tests = match column {
        Some(column) if column.is_number() => vec![number(column, operator, &right)?],
        _ if !is_equality => return Err(format!("{left} is not a number; write = or !=")),
        Some(column) if matches!(column.source, Cell::IsUpperBound) => match &*right {
            "true" | "yes" | "1" => vec![Test::Flag(column, true)],
            "false" | "no" | "0" => vec![Test::Flag(column, false)],
            _ => return Err(format!("{} is true or false, not {right:?}", column.id)),
        },
        // Names are full of commas, and paths are not.
        Some(column) if matches!(column.source, Cell::File) && !term.is_quoted => {
            let parts = right.split(',').filter(|part| !part.is_empty());
            parts
                .map(|part| Test::Contains(column, part.into()))
                .collect()
        }
        Some(column) if !matches!(column.source, Cell::Target | Cell::Limiter) => {
            vec![Test::Contains(column, right)]
        }
        _ => {
            let subject = column.map(|it| it.id).or(keyword.copied());
            let test = |value| choice(subject.unwrap_or_default(), value, is_for_changes);
            right.split(',').map(test).collect::<Result<_, _>>()?
        }
    };
    Ok(Condition {
        tests,
        is_negated: is_negated != has_minus,
    })
}

fn number(column: &'static Column, operator: &str, right: &str) -> Result<Test, String> {
    let (unit, example) = match column.unit() {
        Some(Unit::Bytes) => ("bytes", "a size, such as 512 or 32K"),
        _ => ("", "a whole number"),
    };
    let value = count_of(right, unit, 0)
        .map_err(|_| format!("{} is compared with {example}, not {right:?}", column.id))?;
    let value = u64::from(value);
    let range = match operator {
        "<" => 0..value,
        "<=" | "≤" => 0..value + 1,
        ">" => value + 1..u64::MAX,
        ">=" | "≥" => value..u64::MAX,
        _ => value..value + 1,
    };
    Ok(Test::Number(column, range))
}

/// One of the values that a subject can have.
fn choice(subject: &str, value: &str, is_for_changes: bool) -> Result<Test, String> {
    let choices: Vec<(&str, Test)> = match subject {
        "target" => {
            let target = value.parse().map_err(|it: TargetError| it.to_string())?;
            return Ok(Test::Target(target));
        }
        "limiter" => (Limit::ALL.iter())
            .map(|&limit| (limit.id(), Test::Limiter(Some(limit))))
            .chain([("none", Test::Limiter(None))])
            .collect(),
        "is" => vec![
            ("edited", Test::Edited),
            ("close", Test::Close),
            ("flagged", Test::Flagged),
        ],
        "rule" => (rules().iter())
            .map(|rule| (rule.id, Test::Rule(rule.id)))
            .collect(),
        _ if !is_for_changes => {
            return Err(format!("{subject}= is for a comparison of two builds"));
        }
        "cause" => Cause::all().map(|it| (it.id(), Test::Cause(it))).collect(),
        "verdict" => (Verdict::ALL.iter())
            .map(|&verdict| (verdict.id(), Test::Verdict(verdict)))
            .collect(),
        _ => (COLUMNS.iter().filter(|column| column.can_worsen()))
            .map(|column| (column.id, Test::Moved(column, subject == "worse")))
            .collect(),
    };
    // `limiter=vgpr` and `worse=scratch` use a column's short name.
    let is_chosen = |id: &str| id == value || Column::named(value).is_ok_and(|it| it.id == id);
    match choices.iter().find(|(id, _)| is_chosen(id)) {
        Some((_, test)) => Ok(test.clone()),
        None => Err(format!(
            "{subject} cannot be {value:?}; choose from {}",
            Vec::from_iter(choices.iter().map(|&(id, _)| id)).join(", ")
        )),
    }
}
