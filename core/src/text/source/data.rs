//! `.byte`, `.long` and their kin.

use alloc::format;

use super::block::Entry;
use super::expression::{Problem, Symbols};
use crate::text::Error;
use crate::text::dump::{Run, fitted};
use crate::text::scan::{after, has, skip};

/// The size of each value of a data directive; 0 for those that repeat one value.
pub(super) fn size(directive: &str) -> Option<usize> {
    Some(match directive {
        ".byte" => 1,
        ".short" | ".hword" | ".2byte" => 2,
        ".long" | ".int" | ".4byte" => 4,
        ".quad" | ".8byte" => 8,
        ".zero" | ".space" | ".skip" | ".fill" => 0,
        _ => return None,
    })
}

/// A value that only the linker knows, or that is written `?`, becomes unknown bytes.
pub(super) fn assemble<'a>(
    entries: &[Entry<'a>],
    symbols: &Symbols<'a>,
    earlier: usize,
) -> Result<Run, Error> {
    let mut run = Run::default();
    for entry in entries {
        let wrong = |why: &str| Error::at(entry.line, &format!("{}: {why}", entry.name));
        let mut values = alloc::vec::Vec::new();
        let mut rest = entry.value;
        loop {
            let start = rest;
            values.push(match symbols.take(&mut rest, entry.at) {
                Ok(value) => value.number(),
                Err(problem)
                    if matches!(problem, Problem::Undefined(_)) || start.starts_with('?') =>
                {
                    rest =
                        &start[start.len() - after(start, ",").map_or(0, |next| next.len() + 1)..];
                    None
                }
                Err(problem) => return Err(wrong(&symbols.explain(problem))),
            });
            run.check_size(earlier + values.len())?;
            match rest.strip_prefix(',') {
                Some(next) => rest = skip(next, ""),
                None if rest.is_empty() => break,
                None => return Err(wrong(&Problem::Syntax(rest).message())),
            }
        }
        let (mut count, mut size) = (1, size(entry.name).unwrap_or(0));
        if size == 0 {
            let argument =
                |index: usize, default| values.get(index).copied().unwrap_or(Some(default));
            let is_fill = has(entry.name, "fill");
            count = argument(0, 0).ok_or_else(|| wrong("the count is not known"))?;
            size = if is_fill {
                argument(1, 1).unwrap_or(1).clamp(1, 8) as usize
            } else {
                1
            };
            values = alloc::vec![argument(1 + usize::from(is_fill), 0)];
        }
        run.check_size(usize::try_from(count.max(0)).unwrap_or(usize::MAX))?;
        for value in values {
            if let Some(value) = value.filter(|&value| fitted(value.into(), size).is_none()) {
                return Err(wrong(&format!(
                    "{value:#x} does not fit in {} bits",
                    size * 8
                )));
            }
            for _ in 0..count {
                run.push_value(value.map(|value| value as u64), size);
                run.check_size(earlier)?;
            }
        }
    }
    Ok(run)
}
