//! Keeps docs/reference equal to the reference in the site. With `UPDATE_DOCS=1` it rewrites the folder.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use kdscope_present::teach::{Article, Block, Cell, Kind, reference};

const COMMAND: &str = "UPDATE_DOCS=1 cargo test -p kdscope-core --test teach";

fn file(kind: &str) -> String {
    match kind {
        "term" => "glossary.md".into(),
        _ => format!("{kind}s.md"),
    }
}

/// The anchor that a heading with this text gets: lower case, without dots.
fn link(address: &str) -> String {
    let (kind, id) = address.split_once('/').unwrap();
    format!("{}#{}", file(kind), id.replace('.', ""))
}

fn escaped(text: &str) -> String {
    let needs_escape = |c: char| "\\|*<[`".contains(c);
    let text: String = text
        .chars()
        .flat_map(|c| needs_escape(c).then_some('\\').into_iter().chain([c]))
        .collect();
    text.replace("__", "\\_\\_")
}

fn cell(cell: &Cell) -> String {
    match &cell.link {
        Some(address) => format!("[{}]({})", escaped(&cell.text), link(address)),
        None => escaped(&cell.text),
    }
}

fn section(entry: &Article) -> String {
    let mut text = format!("\n## {}\n", entry.title);
    for block in entry.blocks() {
        match block {
            Block::Paragraph(paragraph) => writeln!(text, "\n{}", escaped(&paragraph)).unwrap(),
            Block::Table { headings, rows, .. } => {
                writeln!(
                    text,
                    "\n| {} |\n|{}",
                    headings.join(" | "),
                    "---|".repeat(headings.len())
                )
                .unwrap();
                for row in rows {
                    writeln!(
                        text,
                        "| {} |",
                        row.iter().map(cell).collect::<Vec<_>>().join(" | ")
                    )
                    .unwrap();
                }
            }
        }
    }
    text
}

fn pages() -> BTreeMap<String, String> {
    let entries = reference();
    let mut index = format!(
        "# Reference\n\nThese pages are generated from the tables that kdscope decodes with, and the site shows the same entries live.\n\
        After a change to the tables, rewrite them with:\n\n```sh\n{COMMAND}\n```\n\n| Page | Entries |\n|---|---|\n"
    );
    let mut pages = BTreeMap::new();
    for &kind in Kind::ALL {
        let sections: Vec<String> = entries
            .iter()
            .filter(|entry| entry.kind == kind)
            .map(section)
            .collect();
        writeln!(
            index,
            "| [{}]({}) | {} |",
            kind.heading(),
            file(kind.name()),
            sections.len()
        )
        .unwrap();
        let page = format!(
            "# {}\n\nGenerated; see the [index](README.md).\n{}",
            kind.heading(),
            sections.concat()
        );
        pages.insert(file(kind.name()), page);
    }
    pages.insert("README.md".into(), index);
    pages
}

#[test]
fn the_manuals_reference_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference");
    for (name, page) in pages() {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(&name), &page).unwrap();
        }
        let stored = std::fs::read_to_string(folder.join(&name)).unwrap_or_default();
        assert!(
            stored.lines().eq(page.lines()),
            "docs/reference/{name} is out of date; run `{COMMAND}`"
        );
    }
}
