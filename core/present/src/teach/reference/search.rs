//! Finding entries by what people call them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::names::{distance, is_slip};
use kdscope_model::target::Processor;

use super::{Article, Kind, reference};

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
pub fn search(query: &str) -> Vec<Article> {
    let entries = reference();
    let typed = query.trim();
    let query = &without_header_marks(without_llvm_marks(typed, &entries), &entries);
    let whole = letters(query);
    let words: Vec<String> = query.split([' ', ':', '.']).map(letters).collect();
    let entries = entries.into_iter().filter(|_| !whole.is_empty());
    let chips = Processor::called(query);
    let rank = |entry: &Article| match chips.iter().any(|chip| chip.name == entry.title) {
        true => Some((Place::OneName, 0, false)),
        false => rank(entry, &whole, &words),
    };
    let mut found = Vec::from_iter(entries.filter_map(|entry| Some((rank(&entry)?, entry))));
    // Among equals, `VGPRS` is the field and `VGPRs` the term. `KERNARG_PRELOAD_OFFSET` is a word, and in lower case a field.
    found.sort_by_cached_key(|(rank, entry)| {
        let is_as_typed = entry.names.iter().any(|name| name == typed);
        let yields = matches!(entry.kind, Kind::Term | Kind::Word) && !is_as_typed;
        (*rank, yields)
    });
    if found
        .first()
        .is_some_and(|(rank, _)| rank.0 < Place::Misspelt)
    {
        found.retain(|(rank, _)| rank.0 < Place::Misspelt);
    }
    found.into_iter().map(|(_, entry)| entry).collect()
}

/// One of LLVM's constants without its namespace, and without the ending that makes it a shift or a width.
fn without_llvm_marks<'a>(query: &'a str, entries: &[Article]) -> &'a str {
    let name = query
        .rsplit_once("amdhsa::")
        .map_or(query, |(_, name)| name);
    let is_known = |bare: &str| {
        let bare = letters(bare);
        let mut names = entries.iter().flat_map(|entry| &entry.names);
        names.any(|known| letters(known) == bare)
    };
    match name.rsplit_once('_') {
        Some((bare, "SHIFT" | "WIDTH" | "shift" | "width"))
            if !bare.ends_with('_') && is_known(bare) && !is_known(name) =>
        {
            bare
        }
        _ => name,
    }
}

/// A register or field as the drivers' headers write it, in our own spelling: `regX`, `mmX`, `X__FIELD_MASK`,
/// `R_00B848_X`, `S_00B848_FIELD`, or an address with leading zeros. Any other query stays.
fn without_header_marks(query: &str, entries: &[Article]) -> String {
    let query = query.trim().to_ascii_lowercase();
    let mut words = entries.iter().filter(|entry| entry.kind == Kind::Word);
    let address = |digits| Some(format!("{:#x}", u32::from_str_radix(digits, 16).ok()?));
    if let Some(address) = query.strip_prefix("0x").and_then(address) {
        return address;
    }
    if let [kind @ ("r" | "s" | "g" | "c"), digits, name] =
        query.splitn(3, '_').collect::<Vec<_>>()[..]
        && let Some(address) = address(digits).filter(|_| digits.len() == 6)
    {
        let register = words.find(|word| kind != "r" && word.names.contains(&address));
        return register.map_or(name.into(), |register| format!("{}.{name}", register.title));
    }
    let bare = query.strip_prefix("reg").or(query.strip_prefix("mm"));
    let bare = bare.filter(|bare| words.any(|word| bare.starts_with(&word.title)));
    let name = bare.unwrap_or(&query);
    match name.split_once("__") {
        Some((register, field)) if !register.is_empty() => {
            let plain = field
                .strip_suffix("_mask")
                .or(field.strip_suffix("__shift"));
            format!("{register}.{}", plain.unwrap_or(field))
        }
        _ => name.into(),
    }
}

/// The place, the distance to the nearest name, and whether that is only an alias.
fn rank(entry: &Article, whole: &str, words: &[String]) -> Option<(Place, usize, bool)> {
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
    let singular = whole.strip_suffix('s').filter(|_| entry.kind == Kind::Term);
    let is_found = |name: &str| name == field || Some(name) == singular || has_words(name);
    let place = if names.iter().any(|name| is_found(name)) {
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
