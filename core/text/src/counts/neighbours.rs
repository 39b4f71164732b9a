//! The words around a count that make it a count of something else.

use kdscope_assembler::scan::{self, skip, span};

use super::units;
use crate::vocabulary::CountKind;

/// Before a number, these make it a change, a part of another count, or a count of the whole launch.
#[rustfmt::skip]
const BEFORE: &[&str] = &[
    "cut", "save", "saves", "saved", "by", "extra", "another",
    "which", "including", "spill", "spills", "grid",
];
/// Behind a count, these make it a change, or what the hardware has.
const BEHIND: [&str; 5] = ["available", "more", "less", "fewer", "too many"];
/// The size of an element is not ours to guess.
#[rustfmt::skip]
const ELEMENTS: &[&str] = &["floats", "doubles", "halves", "ints", "integers", "words", "elements", "entries", "values"];

/// For a phrase that starts with its number.
pub fn is_other_by_start(previous: &str, label: &str, rest: &str) -> bool {
    // A number of work-groups is not their size.
    matches!(label, "workgroups" | "work-groups" | "block")
        || BEFORE.contains(&previous)
        || scan::starts_with_any(skip(rest, ""), &BEHIND)
}

/// If the words behind a count change its scale, as `per SIMD` and `floats` do: what follows them.
pub fn after_other_scale(key: CountKind, rest: &str) -> Option<&str> {
    let rest = units::after_per(key, rest);
    if let Some((noun, after)) = units::denominator(rest) {
        // In `vgprs 64/sgprs 32`, the slash only separates.
        let is_label = crate::vocabulary::count_kind(noun)
            .is_some_and(|it| !matches!(it, CountKind::WaveSize | CountKind::Workgroup));
        return (!is_label).then_some(after);
    }
    let (word, after) = span(skip(rest, ""), scan::in_word);
    let is_other =
        key.is_size() && ELEMENTS.contains(&word) || key == CountKind::Workgroup && word == "total";
    is_other.then_some(after)
}

/// Whether the word before a label says that there is none of it: "no LDS".
pub fn is_denial(previous: &str) -> bool {
    matches!(previous, "no" | "without")
}

/// Whether a kernel can have none of it.
pub fn may_be_absent(key: CountKind) -> bool {
    use CountKind::{Agprs, DynamicStack, SgprSpills, VgprSpills};
    key.is_size() || matches!(key, Agprs | VgprSpills | SgprSpills | DynamicStack)
}
