//! Assembly whose C++ names were demangled, by Compiler Explorer or `c++filt`. Quotes make them symbols again.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Bound::{Included, Unbounded};

use bumpalo::Bump;

use super::line::Line;
use super::scan::{self, has, has_any, in_symbol, skip, span};

/// The words of one line that are looked up in vain. This keeps the time linear.
const MOST_MISSES: usize = 256;

/// The lines with each such name in quotes, or `None` if they declare none.
pub fn quote_names<'a>(lines: &[Line<'a>], arena: &'a Bump) -> Option<Vec<Line<'a>>> {
    let names = BTreeSet::from_iter(lines.iter().filter_map(declared_name));
    let quote = |line: &Line<'a>| {
        // The metadata is YAML, and llvm-objdump's headings are no statements.
        let is_other = scan::symbol(skip(line.code, "-")).1.starts_with(": ")
            && skip(line.code, "-").starts_with('.')
            || scan::is_descriptor_heading(line.text);
        match is_other || !could_be_demangled(line.code) {
            true => *line,
            false => line.rewritten(&quoted(line.as_typed(line.code), &names), arena),
        }
    };
    (!names.is_empty()).then(|| lines.iter().map(quote).collect())
}

fn could_be_demangled(text: &str) -> bool {
    has_any(text, &["(", "::"])
}

/// The demangled name of the kernel, the symbol or the label that a line declares.
fn declared_name<'a>(line: &Line<'a>) -> Option<&'a str> {
    if !line.code.starts_with('.') && !line.code.ends_with(':') {
        return None;
    }
    let name = match scan::first_word(line.code) {
        (".amdhsa_kernel" | ".amdgpu_hsa_kernel", name) => name,
        (".type", operands) => operands.rsplit_once(',')?.0,
        _ => (line.code.strip_suffix(':')).filter(|label| label.ends_with(')'))?,
    };
    // Those marks belong to quoted names, to macros and to FileCheck's patterns.
    let is_name = could_be_demangled(name) && !has_any(name, &["\"", "\\", "{{", "[["]);
    let stem = [" (.", " [clone ."]
        .iter()
        .fold(name, |it, mark| scan::before(it, mark));
    is_name
        .then(|| line.as_typed(stem.trim_end()))
        .filter(|it| could_be_demangled(it))
}

fn quoted(mut rest: &str, names: &BTreeSet<&str>) -> String {
    let (mut text, mut misses) = (String::new(), 0);
    while misses < MOST_MISSES {
        let (gap, start) = span(rest, |c| !in_symbol(c) && !"(\"".contains(c));
        text += gap;
        rest = start;
        let Some(first) = start.chars().next() else {
            break;
        };
        // LLVM puts `.L` before the symbols of a function that is not exported.
        let local = if start.starts_with(".L") { ".L" } else { "" };
        if let Some(name) = longest_name(&start[local.len()..], names) {
            let suffix;
            (suffix, rest) = split_suffix(&start[local.len() + name.len()..]);
            text.extend(["\"", local, name, suffix, "\""]);
            continue;
        }
        rest = match first {
            '(' => &start[1..],
            '"' if !has(&start[1..], "\"") => "",
            _ => scan::symbol(start).1,
        };
        text += &start[..start.len() - rest.len()];
        misses += 1;
    }
    text + rest
}

/// The longest of the names that the text starts with.
fn longest_name<'a>(mut text: &str, names: &BTreeSet<&'a str>) -> Option<&'a str> {
    loop {
        let name = *names
            .range::<str, _>((Unbounded, Included(text)))
            .next_back()?;
        let shared = name
            .bytes()
            .zip(text.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        if shared == name.len() {
            return Some(name);
        }
        text = &text[..text.floor_char_boundary(shared)];
    }
}

/// Splits off `.num_vgpr`, which demanglers also write as ` (.num_vgpr)` or ` [clone .num_vgpr]`.
fn split_suffix(text: &str) -> (&str, &str) {
    let symbol = |text| span(text, |c| in_symbol(c) && c != '@');
    let bracketed = [(" (", ")"), (" [clone ", "]")]
        .iter()
        .find_map(|(open, close)| {
            let (suffix, rest) = symbol(text.strip_prefix(open)?);
            Some((suffix, rest.strip_prefix(close)?)).filter(|_| suffix.starts_with('.'))
        });
    bracketed.unwrap_or(symbol(text))
}
