use alloc::vec::Vec;

use super::{PlacedWord, Word};
use crate::target::Family;

pub(super) const WORDS: &[Word] = &[];

pub(super) fn place(_bytes: &[u8], _family: Family) -> Vec<PlacedWord> {
    Vec::new()
}
