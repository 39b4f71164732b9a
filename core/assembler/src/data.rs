//! `.byte`, `.long` and the other data directives.

use alloc::format;
use alloc::vec::Vec;

use kdscope_model::limits;

use super::block::Directive;
use super::error::Error;
use super::expression::{EvalError, Symbols};
use super::scan::{self, after, has, skip};

/// The size of each value of a data directive; 0 for those that repeat one value.
pub fn size(directive: &str) -> Option<usize> {
    Some(match directive {
        ".byte" => 1,
        ".short" | ".hword" | ".2byte" => 2,
        ".long" | ".int" | ".4byte" => 4,
        ".quad" | ".8byte" => 8,
        ".zero" | ".space" | ".skip" | ".fill" => 0,
        _ => return None,
    })
}

fn check_size(bytes: usize, more: usize) -> Result<(), Error> {
    Error::check(
        bytes.saturating_add(more),
        limits::DUMP_BYTES,
        "dumped bytes",
    )
}

/// A value that only the linker knows, or that is written `?`, becomes unknown bytes.
///
/// `earlier` is the size of the source's data so far, which counts against the limit.
pub fn assemble<'a>(
    directives: &[Directive<'a>],
    symbols: &Symbols<'a>,
    earlier: usize,
) -> Result<Vec<Option<u8>>, Error> {
    let mut bytes = Vec::new();
    for directive in directives {
        let wrong = |why: &str| Error::at(directive.line, &format!("{}: {why}", directive.name));
        let mut values = Vec::new();
        let mut rest = directive.value;
        loop {
            let start = rest;
            values.push(match symbols.take(&mut rest, directive.at) {
                Ok(value) => value.number(),
                Err(problem)
                    if matches!(problem, EvalError::Undefined(_)) || start.starts_with('?') =>
                {
                    rest =
                        &start[start.len() - after(start, ",").map_or(0, |next| next.len() + 1)..];
                    None
                }
                Err(problem) => return Err(wrong(&symbols.explain(problem))),
            });
            check_size(bytes.len(), earlier + values.len())?;
            match rest.strip_prefix(',') {
                Some(next) => rest = skip(next, ""),
                None if rest.is_empty() => break,
                None => return Err(wrong(&EvalError::Syntax(rest).message())),
            }
        }
        let (mut count, mut size) = (1, size(directive.name).unwrap_or(0));
        if size == 0 {
            let argument =
                |index: usize, default| values.get(index).copied().unwrap_or(Some(default));
            let is_fill = has(directive.name, "fill");
            count = argument(0, 0).ok_or_else(|| wrong("the count is not known"))?;
            size = if is_fill {
                argument(1, 1).unwrap_or(1).clamp(1, 8) as usize
            } else {
                1
            };
            values = alloc::vec![argument(1 + usize::from(is_fill), 0)];
        }
        check_size(
            bytes.len(),
            usize::try_from(count.max(0)).unwrap_or(usize::MAX),
        )?;
        for value in values {
            if let Some(value) = value.filter(|&value| scan::in_bytes(value.into(), size).is_none())
            {
                return Err(wrong(&format!(
                    "{value:#x} does not fit in {} bits",
                    size * 8
                )));
            }
            for _ in 0..count {
                bytes.extend((0..size).map(|byte| value.map(|value| value.to_le_bytes()[byte])));
                check_size(bytes.len(), earlier)?;
            }
        }
    }
    Ok(bytes)
}
