//! Storing new numbers in the YAML note of code object v2.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::metadata::Tree;
use kdscope_model::metadata::yaml::Yaml;

/// The note with each value replaced for whose bytes `new_value` has a number, and whether other values moved.
///
/// A shorter value is padded with spaces. A longer one takes the spaces that line other values up, as far as they go.
pub(super) fn rewrite(
    note: &[u8],
    new_value: impl Fn(Range<usize>) -> Option<u64>,
) -> Option<(Vec<u8>, bool)> {
    let text = str::from_utf8(note).ok()?;
    let document = Yaml::parse(text.trim_end_matches('\0'))?;
    let mut scalars = Vec::new();
    collect_values(&document, &mut scalars);
    let spelt = |&(at, old): &(usize, &str)| {
        let new = match new_value(at..at + 1)? {
            flag if old.starts_with(char::is_alphabetic) => (flag != 0).to_string(),
            number => number.to_string(),
        };
        Some(format!("{new:>width$}", width = old.len()))
    };
    let growth = |scalar: &(usize, &str)| Some(spelt(scalar)?.len() - scalar.1.len());
    let mut excess: usize = scalars.iter().filter_map(growth).sum();
    let has_moved = excess > 0;
    let (mut new, mut copied) = (String::new(), 0);
    for scalar @ &(at, old) in &scalars {
        let before = text.get(copied..at)?;
        let key = before.trim_end_matches(' ');
        let spare = (before.len() - key.len()).saturating_sub(1);
        let taken = if key.ends_with(':') {
            spare.min(excess)
        } else {
            0
        };
        new += &before[..before.len() - taken];
        (excess, copied) = (excess - taken, at);
        if let Some(value) = spelt(scalar) {
            text[at..].starts_with(old).then_some(())?;
            new += &value;
            copied += old.len();
        }
    }
    Some(((new + &text[copied..]).into(), has_moved))
}

/// The offset and text of each plain scalar that is the value of a key, in the document's order.
fn collect_values<'a>(tree: &'a Yaml<'a>, scalars: &mut Vec<(usize, &'a str)>) {
    tree.items().for_each(|item| collect_values(item, scalars));
    for (_, value) in tree.entries() {
        match value {
            Yaml::Located(text, at) => scalars.push((*at, text)),
            _ => collect_values(value, scalars),
        }
    }
}
