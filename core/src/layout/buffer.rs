use super::Word;

pub(super) const WORDS: &[Word] = &[];
