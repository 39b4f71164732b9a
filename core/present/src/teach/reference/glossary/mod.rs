//! The glossary: what a term is, and its entry.

mod marker;
mod terms;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub use marker::{Piece, TermMarker};
use terms::TERMS;

use super::{Article, Block, Cell, Kind, cell, first_sentence, reference, table};

/// One row of the glossary.
#[derive(Debug, PartialEq, Eq)]
pub struct Term {
    /// The title of its entry.
    pub name: &'static str,
    /// Other words that mean it wherever they stand.
    synonyms: &'static [&'static str],
    /// Plurals and short forms, which an entry does not list.
    forms: &'static [&'static str],
    /// What CUDA and others call it. Only the search knows these, as most mean something else in our sentences.
    aliases: &'static [&'static str],
    /// The first sentence defines it alone.
    about: &'static str,
    /// Addresses of other entries.
    related: &'static [&'static str],
}

const fn term(name: &'static str, forms: &'static [&'static str]) -> Term {
    Term {
        name,
        synonyms: &[],
        forms,
        aliases: &[],
        about: "",
        related: &[],
    }
}

impl Term {
    const fn also(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    const fn elsewhere(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    const fn see(self, related: &'static [&'static str]) -> Self {
        Self { related, ..self }
    }

    /// The address of its entry: `term/user-sgpr`.
    pub fn address(&self) -> String {
        Kind::Term.address(&self.name.to_ascii_lowercase().replace(' ', "-"))
    }

    /// One sentence, for a tooltip.
    pub fn definition(&self) -> &'static str {
        first_sentence(self.about)
    }

    /// The words that stand for it in a text.
    fn spellings(&self) -> impl Iterator<Item = &'static str> {
        let others = self.synonyms.iter().chain(self.forms).copied();
        [self.name].into_iter().chain(others)
    }
}

pub(super) fn entries() -> Vec<Article> {
    let entry = |term: &Term| Article {
        address: term.address(),
        kind: Kind::Term,
        title: term.name.into(),
        names: (term.spellings().chain(term.aliases.iter().copied()))
            .map(String::from)
            .collect(),
        summary: term.definition(),
    };
    TERMS.iter().map(entry).collect()
}

pub(super) fn blocks(name: &str) -> Vec<Block> {
    let Some(term) = TERMS.iter().find(|term| term.name == name) else {
        return Vec::new();
    };
    let mut blocks = Vec::from([Block::Paragraph(term.about.into())]);
    let others = [term.synonyms, term.aliases].concat().join(", ");
    if !others.is_empty() {
        blocks.push(Block::Paragraph(format!("Other names: {others}.")));
    }
    let entries = reference();
    let line = |&address: &&str| {
        let entry = entries.iter().find(|entry| entry.address == address);
        let link = Cell {
            text: entry.map_or(address, |entry| &entry.title).into(),
            link: Some(address.into()),
        };
        Vec::from([link, cell(entry.map_or("", |entry| entry.kind.name()))])
    };
    let related = term.related.iter().map(line).collect();
    blocks.push(table(&["See also", "Kind"], related));
    blocks
}
