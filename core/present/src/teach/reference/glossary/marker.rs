//! Finds the glossary's terms in a text.

use alloc::vec::Vec;

use super::{TERMS, Term};

/// A stretch of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text to show as it is.
    Plain(&'a str),
    /// A term, as the text spells it.
    Term(&'a str, &'static Term),
}

/// Marks each term once in a run of texts, such as the paragraphs of a lesson. Make a new one for each run.
#[derive(Clone, Debug, Default)]
pub struct TermMarker {
    marked: Vec<&'static str>,
}

impl TermMarker {
    /// The run's next text, in pieces that together are all of it.
    pub fn split<'a>(&mut self, text: &'a str) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        let (mut plain_start, mut term_end) = (0, 0);
        for start in word_starts(text) {
            // The `SGPR` of `user SGPR` is no term of its own, even where the longer one is not marked again.
            if start < term_end {
                continue;
            }
            let Some((term, length)) = longest_term(&text[start..]) else {
                continue;
            };
            term_end = start + length;
            if !self.marked.contains(&term.name) {
                self.marked.push(term.name);
                pieces.push(Piece::Plain(&text[plain_start..start]));
                pieces.push(Piece::Term(&text[start..term_end], term));
                plain_start = term_end;
            }
        }
        pieces.push(Piece::Plain(&text[plain_start..]));
        pieces.retain(|&piece| piece != Piece::Plain(""));
        pieces
    }
}

/// Where a word of prose starts, outside backticks. Only a blank parts words, so an identifier, a rule's id or a path is one.
fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let (mut is_code, mut is_between_words) = (false, true);
    text.char_indices().filter_map(move |(at, letter)| {
        let starts = is_between_words && !is_code && letter.is_alphabetic();
        is_code ^= letter == '`';
        is_between_words = letter.is_whitespace() || is_between_words && letter == '(';
        starts.then_some(at)
    })
}

/// Whether only punctuation or a possessive stands before the next blank.
fn ends_word(rest: &str) -> bool {
    let rest = rest.strip_prefix("'s").unwrap_or(rest);
    let rest = rest.trim_start_matches(['.', ',', ';', ':', '?', '!', ')', '\'']);
    rest.chars().next().is_none_or(char::is_whitespace)
}

/// The term that starts the text, and its length there.
fn longest_term(text: &str) -> Option<(&'static Term, usize)> {
    let is_there = |spelling: &&str| {
        // A sentence or a label may start with a capital.
        let (first, others) = spelling.split_at(1);
        let rest = text
            .strip_prefix(|letter: char| first.starts_with([letter, letter.to_ascii_lowercase()]));
        rest.and_then(|rest| rest.strip_prefix(others))
            .is_some_and(ends_word)
    };
    let lengths = TERMS.iter().filter_map(|term| {
        let longest = term.spellings().filter(is_there).map(str::len).max()?;
        Some((term, longest))
    });
    lengths.max_by_key(|&(_, length)| length)
}
