//! Finding entries by what people call them.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Entry, reference};
use crate::names::{distance, is_slip};

/// Where a query was found, the best place first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    OneName,
    SeveralNames,
    Summary,
    /// Nowhere, but a name is nearly the query.
    Misspelt,
}

/// The entries that any name of theirs, or else their summary, finds. The best come first.
pub fn search(query: &str) -> Vec<Entry> {
    let whole = letters(query);
    let words: Vec<String> = query.split([' ', ':', '.']).map(letters).collect();
    let entries = reference().into_iter().filter(|_| !whole.is_empty());
    let mut found: Vec<_> = entries
        .filter_map(|entry| Some((rank(&entry, &whole, &words)?, entry)))
        .collect();
    found.sort_by_key(|&(rank, _)| rank);
    if found
        .first()
        .is_some_and(|(rank, _)| rank.0 < Place::Misspelt)
    {
        found.retain(|(rank, _)| rank.0 < Place::Misspelt);
    }
    found.into_iter().map(|(_, entry)| entry).collect()
}

/// The place, the distance to the nearest name, and whether that is only an alias.
fn rank(entry: &Entry, whole: &str, words: &[String]) -> Option<(Place, usize, bool)> {
    let names: Vec<String> = entry.names.iter().map(|name| letters(name)).collect();
    // A register's name may stand in front of any name of its field.
    let register = letters(entry.title.split_once('.').map_or("", |(word, _)| word));
    let field = whole.strip_prefix(&register).unwrap_or(whole);
    let nearest = || {
        let is_alias = (0..).map(|index| index > 0);
        let distances = names.iter().map(|name| {
            if name == field {
                0
            } else {
                distance(whole, name)
            }
        });
        distances.zip(is_alias).min()
    };
    let has_words = |text: &str| words.iter().all(|word| text.contains(word.as_str()));
    let all_names = names.join(" ");
    let place = if names.iter().any(|name| name == field || has_words(name)) {
        Place::OneName
    } else if has_words(&all_names) {
        Place::SeveralNames
    } else if has_words(&(all_names + &entry.summary.to_ascii_lowercase())) {
        Place::Summary
    } else if (names.iter()).any(|name| is_slip(whole, name.len().abs_diff(whole.len()))) {
        Place::Misspelt
    } else {
        return None;
    };
    let (distance, is_alias) = nearest()?;
    (place < Place::Misspelt || is_slip(whole, distance)).then_some((place, distance, is_alias))
}

/// Only the letters and digits, in lower case, so that `computePgmRsrc1` is `COMPUTE_PGM_RSRC1`.
fn letters(text: &str) -> String {
    text.chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|letter| letter.to_ascii_lowercase())
        .collect()
}
