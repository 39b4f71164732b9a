//! Turns the text of `opcodes/` into the statics of `src/table.rs`, keeping each name and operand list once.

mod encoding;

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use encoding::{Encoding, OpcodeRow};

/// Distinct values, numbered in the order they came.
#[derive(Default)]
struct Pool {
    values: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Pool {
    fn number(&mut self, value: String) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

fn as_static(name: &str, item: &str, values: &[impl ToString]) -> String {
    let items: Vec<_> = values.iter().map(ToString::to_string).collect();
    format!(
        "pub(crate) static {name}: &[{item}] = &[{}];\n",
        items.join(",\n")
    )
}

/// The rows of all encodings, in the order of their names.
fn columns(encodings: &[Encoding]) -> String {
    let numbered = encodings.iter().enumerate();
    let mut rows: Vec<_> = numbered
        .flat_map(|(number, encoding)| encoding.rows.iter().map(move |row| (number, row)))
        .collect();
    rows.sort_by_key(|(_, row)| &row.mnemonic);
    let (mut mnemonics, mut bounds, mut first_rows) = (String::new(), vec![0], vec![0]);
    for namesakes in rows.chunk_by(|a, b| a.1.mnemonic == b.1.mnemonic) {
        mnemonics += &namesakes[0].1.mnemonic;
        bounds.push(mnemonics.len());
        first_rows.push(first_rows[first_rows.len() - 1] + namesakes.len());
    }
    let (mut memberships, mut forms) = (Pool::default(), Pool::default());
    let column = |name, item, value: &mut dyn FnMut(&(usize, &OpcodeRow)) -> usize| {
        as_static(name, item, &rows.iter().map(value).collect::<Vec<_>>())
    };
    [
        format!("static MNEMONICS: &str = {mnemonics:?};\n"),
        as_static("MNEMONIC_BOUNDS", "u16", &bounds),
        as_static("FIRST_ROWS", "u16", &first_rows),
        column("ROW_ENCODINGS", "u8", &mut |(encoding, _)| *encoding),
        column("ROW_OPCODES", "u16", &mut |(_, row)| row.opcode),
        column("ROW_SETS", "u8", &mut |(_, row)| {
            memberships.number(row.sets.clone())
        }),
        column("ROW_FORMS", "u16", &mut |(_, row)| {
            forms.number(row.form.clone())
        }),
        as_static("MEMBERSHIPS", "u32", &memberships.values),
        as_static("FORMS", "Form", &forms.values),
    ]
    .concat()
}

/// What the encodings share.
#[derive(Default)]
struct Shared {
    set_names: Vec<String>,
    rules: Pool,
}

fn words_of_lines(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_whitespace().collect())
}

fn main() {
    println!("cargo::rerun-if-changed=opcodes");
    let read = |path: &Path| fs::read_to_string(path).expect("a table file");
    let processors_path = Path::new("opcodes/processors.txt");
    let processors = read(processors_path);
    let mut shared = Shared {
        set_names: words_of_lines(&processors)
            .map(|names| names[0].to_owned())
            .collect(),
        ..Shared::default()
    };

    let mut paths: Vec<_> = fs::read_dir("opcodes")
        .expect("the table's folder")
        .map(|entry| entry.expect("a table file").path())
        .filter(|path| path != processors_path)
        .collect();
    paths.sort();
    let mut encodings: Vec<_> = paths
        .iter()
        .map(|path| Encoding::parse(&read(path), &mut shared))
        .collect();
    // The longest prefix is tried first. The sort is stable, so each y half stays behind its x half.
    encodings.sort_by_key(|encoding| std::cmp::Reverse(encoding.mask));

    let sets: Vec<_> = words_of_lines(&processors)
        .map(|names| format!("&{names:?}"))
        .collect();
    let layouts: Vec<_> = encodings.iter().map(Encoding::as_rust).collect();
    let rust = [
        as_static("SETS", "&[&str]", &sets),
        as_static("ENCODINGS", "Encoding", &layouts),
        as_static("RULES", "Rule", &shared.rules.values),
        columns(&encodings),
    ];
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("table.rs"), rust.concat()).expect("room for the table");
}
