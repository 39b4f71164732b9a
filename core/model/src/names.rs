//! How near a typed name is to a real one.

/// No name is longer, and the time to compare grows with the length.
const COMPARED_BYTES: usize = 96;

/// The letters that have to be added, dropped or changed.
pub fn distance(typed: &str, name: &str) -> usize {
    textdistance::str::levenshtein(&typed[..typed.floor_char_boundary(COMPARED_BYTES)], name)
}

/// Whether `typed` could be a slip of the hand for a name at this distance.
pub fn is_slip(typed: &str, distance: usize) -> bool {
    distance <= (typed.len() / 4).min(2)
}

/// The name that takes the fewest edits to reach; empty if there is none.
pub fn nearest<'a>(typed: &str, names: &[&'a str]) -> &'a str {
    let nearest = names.iter().min_by_key(|name| distance(typed, name));
    nearest.unwrap_or(&"")
}
