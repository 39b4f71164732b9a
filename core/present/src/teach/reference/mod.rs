//! The reference. Its index is light; an entry's content is made when it is asked for.

mod fields;
mod glossary;
mod header_names;
mod layouts;
mod others;
mod search;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

pub use glossary::{Piece, Term, TermMarker};
use kdscope_model::analysis::rules;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Field, Layout, Word, dword_index};
use kdscope_model::target::{Family, Processor};
pub use search::search;

/// What an entry is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Term,
    Layout,
    Word,
    Field,
    Directive,
    Check,
    Processor,
}

impl Kind {
    /// Every kind, in the reference's order.
    pub const ALL: &'static [Kind] = &[
        Self::Term,
        Self::Layout,
        Self::Word,
        Self::Field,
        Self::Directive,
        Self::Check,
        Self::Processor,
    ];

    /// The first part of its entries' addresses.
    pub fn name(self) -> &'static str {
        [
            "term",
            "layout",
            "word",
            "field",
            "directive",
            "check",
            "processor",
        ][self as usize]
    }

    /// A heading for all its entries.
    pub fn heading(self) -> &'static str {
        [
            "Glossary",
            "Layouts",
            "Words and registers",
            "Fields",
            "Directives",
            "Checks",
            "Processors",
        ][self as usize]
    }

    fn address(self, id: &str) -> String {
        format!("{}/{}", self.name(), id.trim_start_matches('.'))
    }

    fn link(self, id: &str) -> Cell {
        Cell {
            text: id.into(),
            link: Some(self.address(id)),
        }
    }
}

/// One cell of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Plain text.
    pub text: String,
    /// The address of the entry that it names.
    pub link: Option<String>,
}

fn cell(text: &str) -> Cell {
    Cell {
        text: text.into(),
        link: None,
    }
}

/// A piece of an entry's content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// Plain text.
    Paragraph(String),
    /// Rows of as many cells as there are headings.
    Table {
        /// A heading for each column.
        headings: Vec<&'static str>,
        /// The rows.
        rows: Vec<Vec<Cell>>,
    },
}

fn table(headings: &[&'static str], rows: Vec<Vec<Cell>>) -> Block {
    Block::Table {
        headings: headings.into(),
        rows,
    }
}

/// A descriptor to open in the explorer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Live {
    /// What to put on the link.
    pub label: String,
    /// The descriptor.
    pub descriptor: Descriptor,
    /// The id of the field to select.
    pub field: Option<String>,
}

/// One page of the reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Article {
    /// Stable and safe in a URL: `field/compute_pgm_rsrc1.priority`.
    pub address: String,
    /// What it is about.
    pub kind: Kind,
    /// Its id or name.
    pub title: String,
    /// Every name that it goes by, the title first.
    pub names: Vec<String>,
    /// A sentence or so, for a list.
    pub summary: &'static str,
}

impl Article {
    /// The content.
    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = match self.kind {
            Kind::Term => return glossary::blocks(&self.title),
            Kind::Layout => layouts::layout(&self.title),
            Kind::Word => layouts::word(&self.title),
            Kind::Field => fields::field(&self.title),
            Kind::Directive => others::directive(&self.title),
            Kind::Check => others::check(&self.title),
            Kind::Processor => others::processor(&self.title),
        };
        let in_headers = header_names::of(self.kind, &rows(self.kind, &self.title));
        let others: Vec<&str> = self.names[1..]
            .iter()
            .map(String::as_str)
            .filter(|name| !self.title.ends_with(name))
            .filter(|name| in_headers.iter().all(|it| it.name != *name))
            .collect();
        if !others.is_empty() {
            blocks.push(Block::Paragraph(format!(
                "Other names: {}.",
                others.join(", ")
            )));
        }
        for names in in_headers.chunk_by(|a, b| a.header == b.header) {
            let header = names[0].header;
            let names = Vec::from_iter(names.iter().map(|it| it.name.as_str())).join(", ");
            blocks.push(Block::Paragraph(format!("In LLVM's {header}: {names}.")));
        }
        blocks
    }

    /// Descriptors that show it: one for each layout that has a field, and a check's bad and good example. A term has none.
    pub fn examples(&self) -> Vec<Live> {
        match self.kind {
            Kind::Term => Vec::new(),
            Kind::Check => others::check_examples(&self.title),
            Kind::Processor => Vec::from([others::processor_example(&self.title)]),
            Kind::Layout | Kind::Word | Kind::Field | Kind::Directive => {
                fields::examples(&rows(self.kind, &self.title))
            }
        }
    }

    fn add_header_names(&mut self, row: TableField) {
        for found in header_names::of(self.kind, &[row]) {
            self.add_name(&found.name);
        }
    }

    fn add_name(&mut self, name: &str) {
        if !self.names.iter().any(|known| known == name) {
            self.names.push(name.into());
        }
    }
}

/// A row of the field tables, with where it stands.
#[derive(Clone, Copy)]
struct TableField {
    layout: Layout,
    word: &'static Word,
    field: &'static Field,
}

impl TableField {
    fn id(&self) -> String {
        match self.word.name {
            "" => self.field.name.into(),
            word => format!("{word}.{}", self.field.name),
        }
    }
}

fn all_rows() -> Vec<TableField> {
    let mut rows = Vec::new();
    for &layout in Layout::ALL {
        for word in layout.table() {
            rows.extend(word.fields.iter().map(|field| TableField {
                layout,
                word,
                field,
            }));
        }
    }
    rows
}

/// The rows that an entry is about.
fn rows(kind: Kind, title: &str) -> Vec<TableField> {
    let mut rows = all_rows();
    rows.retain(|row| match kind {
        Kind::Layout => row.layout.id() == title,
        Kind::Word => row.word.name == title,
        Kind::Directive => row.field.directives.contains(&title),
        _ => title.ends_with(row.field.name) && row.id() == title,
    });
    rows
}

fn first_sentence(text: &'static str) -> &'static str {
    text.find(". ").map_or(text, |end| &text[..=end])
}

/// The entry with this title among `entries`, added if it is new.
fn find_or_add<'a>(
    entries: &'a mut Vec<Article>,
    kind: Kind,
    title: &str,
    summary: &'static str,
) -> &'a mut Article {
    match entries.iter().rposition(|entry| entry.title == title) {
        Some(at) => &mut entries[at],
        None => entries.push_mut(Article {
            address: kind.address(title),
            kind,
            title: title.into(),
            names: Vec::from([title.to_string()]),
            summary: first_sentence(summary),
        }),
    }
}

/// Every entry, kind by kind.
pub fn reference() -> Vec<Article> {
    let [mut entries, mut words, mut fields, mut directives] = [const { Vec::new() }; 4];
    for &layout in Layout::ALL {
        let (about, names) = (layout.row().about, layout.row().other_names);
        let entry = find_or_add(&mut entries, Kind::Layout, layout.id(), about);
        names.iter().for_each(|name| entry.add_name(name));
    }
    for row @ TableField {
        layout,
        word,
        field,
    } in all_rows()
    {
        let entry = find_or_add(&mut fields, Kind::Field, &row.id(), field.about);
        [&[field.name], field.aliases, field.directives]
            .concat()
            .iter()
            .for_each(|name| entry.add_name(name));
        entry.add_header_names(row);
        let keyed = match word.name {
            "" => entry,
            name => find_or_add(&mut words, Kind::Word, name, layouts::about_word(name)),
        };
        keyed.add_header_names(row);
        if layout.row().is_keyed() {
            for key in [word.key(Family::Gfx12), word.key(Family::Gfx90a)]
                .into_iter()
                .chain(word.moved().map(|(address, _)| address))
            {
                keyed.add_name(&format!("{key:#x}"));
                keyed.add_name(&format!("{:#x}", dword_index(key)));
            }
        }
        for name in field.directives {
            find_or_add(
                &mut directives,
                Kind::Directive,
                name,
                others::about_directive(name, field),
            );
        }
    }
    entries.extend(words.into_iter().chain(fields).chain(directives));
    for rule in rules() {
        find_or_add(&mut entries, Kind::Check, rule.id, rule.explanation);
    }
    for processor in Processor::all() {
        let entry = find_or_add(
            &mut entries,
            Kind::Processor,
            processor.name,
            processor.family.name(),
        );
        processor
            .aliases
            .iter()
            .for_each(|name| entry.add_name(name));
    }
    glossary::entries().into_iter().chain(entries).collect()
}

/// The entry at an address.
pub fn entry(address: &str) -> Option<Article> {
    reference()
        .into_iter()
        .find(|entry| entry.address == address)
}
