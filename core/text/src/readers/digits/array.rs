//! The arrays of C, Rust and Python: their element type, their sign and their declared length.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, before, has, has_any, in_radix, without_0x};

use crate::dump::{self, ByteRun, DumpStyle};
use crate::error::Error;
use crate::options::ByteOrder::{Memory, Value};
use crate::wrapping::Line;

/// What stands before the `=` of an array.
#[derive(Default)]
pub struct Declaration {
    /// Whether there is one.
    pub is_there: bool,
    /// The bytes of an element.
    pub size: Option<usize>,
    /// The elements that C fills up to with zeros.
    pub length: Option<usize>,
}

impl Declaration {
    pub fn of(lines: &[Line]) -> Self {
        let declarations = lines.iter().filter_map(|line| {
            let (declaration, _) = before(line.text, "//").split_once('=')?;
            has_any(declaration, &["[", "<"]).then_some(declaration)
        });
        let declarations: Vec<&str> = declarations.take(2).collect();
        let is_whole = lines.iter().any(|line| has(line.text, "}"))
            && !lines.iter().any(|line| has_any(line.text, &["...", "…"]));
        Self {
            is_there: !declarations.is_empty(),
            size: declarations.iter().find_map(|it| element_size(it)),
            length: match declarations[..] {
                [only] if is_whole => length(only),
                _ => None,
            },
        }
    }
}

fn element_size(declaration: &str) -> Option<usize> {
    let types: [(usize, &[&str]); 4] = [
        (1, &["int8", "8", "i8", "char", "byte"]),
        (2, &["int16", "16", "i16", "short"]),
        (8, &["int64", "64", "i64", "long"]),
        (4, &["int32", "32", "i32", "int", "nsigned", "dword"]),
    ];
    let words = declaration.split(|c| !scan::in_word(c));
    let words = words.filter(|word| !word.starts_with(char::is_numeric));
    let stems: Vec<&str> = words
        .map(|word| {
            word.trim_start_matches('_')
                .trim_start_matches("cl_")
                .trim_start_matches('u')
                .trim_end_matches("_t")
        })
        .collect();
    let row = types
        .iter()
        .find(|row| row.1.iter().any(|name| stems.contains(name)))?;
    Some(row.0)
}

/// The 64 of `kd[64]` or of `std::array<uint8_t, 64>`.
fn length(declaration: &str) -> Option<usize> {
    let digits = match declaration.split_once('[') {
        Some((_, inside)) => inside.trim_end().strip_suffix(']')?,
        None => before(scan::after(scan::after(declaration, "array<")?, ",")?, ">"),
    };
    scan::number(digits.trim())?.try_into().ok()
}

/// Elements are numbers, as wide as their type or else as the widest of them.
pub fn append(
    words: &[String],
    declaration: &Declaration,
    run: &mut ByteRun,
) -> Result<DumpStyle, Error> {
    let is_padded_hex = |word: &String| {
        !word.starts_with(['-'])
            && !word.starts_with("0x")
            && (scan::number(word).is_none() || word.len() > 1 && word.starts_with('0'))
    };
    let all_hex = words.iter().any(is_padded_hex);
    let value = |word: &str| {
        let (sign, digits) = word
            .strip_prefix('-')
            .map_or((1, word), |digits| (-1, digits));
        let radix = if all_hex || digits.starts_with("0x") {
            16
        } else {
            10
        };
        Some(sign * i128::from(in_radix(without_0x(digits), radix)?))
    };
    let least_size = |word: &String| {
        let is_hex = all_hex || word.starts_with("0x");
        let written = if is_hex {
            without_0x(word).len().div_ceil(2)
        } else {
            1
        };
        let fits = |&size: &usize| {
            size >= written && value(word).is_none_or(|it| scan::in_bytes(it, size).is_some())
        };
        [1, 2, 4].into_iter().find(fits).unwrap_or(8)
    };
    let size =
        (declaration.size).unwrap_or_else(|| words.iter().map(least_size).max().unwrap_or(1));
    for word in words {
        let unknown_digits =
            Some(without_0x(word)).filter(|it| has(it, "?") && it.len() <= size * 2);
        match (
            value(word).and_then(|it| scan::in_bytes(it, size)),
            unknown_digits,
        ) {
            (Some(value), _) => run.push(&format!("{value:0digits$x}", digits = size * 2)),
            (_, Some(digits)) => run.push(&format!("{digits:0>width$}", width = size * 2)),
            _ => return Err(Error::mistake(&dump::too_wide(word, size))),
        }
        run.check_size(0)?;
    }
    let missing = declaration.length.unwrap_or(0).saturating_sub(words.len());
    run.check_size(missing.saturating_mul(size))?;
    (0..missing).for_each(|_| run.push_value(Some(0), size));
    Ok(match size {
        1 => DumpStyle::certain("a list of bytes", Memory),
        _ if all_hex => DumpStyle::likely("a list of words", Value),
        _ => DumpStyle::certain("a list of words", Value),
    })
}
