//! Turns the text of `opcodes/` into the statics of `src/table`, keeping each name, operand and notation once.

mod encoding;
mod notations;
mod operations;

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use encoding::{Encoding, OpcodeRow};
use operations::Operations;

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

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    format!("&[{}]", items.join(","))
}

fn as_static(name: &str, item: &str, values: &[impl ToString]) -> String {
    let items = Vec::from_iter(values.iter().map(ToString::to_string));
    format!(
        "pub(crate) static {name}: [{item}; {}] = [{}];\n",
        items.len(),
        items.join(",\n")
    )
}

/// `bound_ctrl` as `BoundCtrl`.
fn variant(name: &str) -> String {
    let words = name.split(['_', '-']);
    words
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}

/// `gfx1250` as `(12,5)`. The last digit is the stepping.
fn version(processor: &str) -> String {
    let (major, rest) = processor[3..].split_at(processor.len() - 5);
    format!("({major},{})", &rest[..1])
}

/// The rows of all encodings, in the order of their names.
fn columns(encodings: &[Encoding]) -> String {
    let numbered = encodings.iter().enumerate();
    let mut rows: Vec<_> = numbered
        .flat_map(|(number, encoding)| encoding.rows.iter().map(move |row| (number, row)))
        .collect();
    rows.sort_by_key(|(_, row)| &row.mnemonic);
    let (mut mnemonics, mut first_rows) = (Pool::default(), vec![0]);
    for namesakes in rows.chunk_by(|a, b| a.1.mnemonic == b.1.mnemonic) {
        mnemonics.number(namesakes[0].1.mnemonic.clone());
        first_rows.push(first_rows[first_rows.len() - 1] + namesakes.len());
    }
    let mut bounds = vec![0];
    for mnemonic in &mnemonics.values {
        bounds.push(bounds[bounds.len() - 1] + mnemonic.len());
    }
    let (known, mut operations) = (Operations::new(), Pool::default());
    let of_mnemonics = Vec::from_iter(
        mnemonics
            .values
            .iter()
            .map(|it| operations.number(known.of(it))),
    );
    let mut memberships = Pool::default();
    let column = |name, item, value: &mut dyn FnMut(&(usize, &OpcodeRow)) -> usize| {
        as_static(name, item, &rows.iter().map(value).collect::<Vec<_>>())
    };
    [
        format!(
            "static MNEMONICS: &str = {:?};\n",
            mnemonics.values.concat()
        ),
        as_static("MNEMONIC_BOUNDS", "u16", &bounds),
        as_static("MNEMONIC_OPERATIONS", "u16", &of_mnemonics),
        as_static("OPERATIONS", "Operation", &operations.values),
        as_static("FIRST_ROWS", "u16", &first_rows),
        column("ROW_MNEMONICS", "u16", &mut |(_, row)| {
            mnemonics.numbers[&row.mnemonic]
        }),
        column("ROW_ENCODINGS", "u8", &mut |(encoding, _)| *encoding),
        column("ROW_OPCODES", "u16", &mut |(_, row)| row.opcode),
        column("ROW_SETS", "u8", &mut |(_, row)| {
            memberships.number(row.sets.to_string())
        }),
        column("ROW_FORMS", "u16", &mut |(_, row)| row.form),
        as_static("MEMBERSHIPS", "u32", &memberships.values),
    ]
    .concat()
}

/// What the encodings share, as Rust.
#[derive(Default)]
struct Shared {
    set_names: Vec<String>,
    /// The place of each notation, by its name.
    notations: HashMap<String, usize>,
    rules: Pool,
    numbers: Pool,
    modifiers: Pool,
    slots: Pool,
    forms: Pool,
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

fn main() {
    println!("cargo::rerun-if-changed=opcodes");
    let read = |path: &Path| fs::read_to_string(path).expect("a table file");
    let others = ["opcodes/processors.txt", "opcodes/notations.txt"].map(Path::new);
    let [processors, notations] = others.map(read);
    let sets = Vec::from_iter(lines(&processors).map(|line| Vec::from_iter(line.split(' '))));
    let (names, notations): (Vec<_>, Vec<_>) = notations::parse(&notations).into_iter().unzip();
    let mut shared = Shared {
        set_names: sets.iter().map(|names| names[0].to_owned()).collect(),
        notations: names.into_iter().zip(0..).collect(),
        ..Shared::default()
    };

    let mut paths: Vec<_> = fs::read_dir("opcodes")
        .expect("the table's folder")
        .map(|entry| entry.expect("a table file").path())
        .filter(|path| !others.contains(&&**path))
        .collect();
    paths.sort();
    let mut encodings: Vec<_> = paths
        .iter()
        .map(|path| Encoding::parse(&read(path), &mut shared))
        .collect();
    // The longest prefix is tried first. The sort is stable, so each y half stays behind its x half.
    encodings.sort_by_key(|encoding| std::cmp::Reverse(encoding.mask));

    let rust = [
        as_static(
            "SETS",
            "&[&str]",
            &Vec::from_iter(sets.iter().map(|names| format!("&{names:?}"))),
        ),
        as_static(
            "VERSIONS",
            "(u8,u8)",
            &Vec::from_iter(sets.iter().map(|names| version(names[0]))),
        ),
        as_static(
            "ENCODINGS",
            "Encoding",
            &Vec::from_iter(encodings.iter().map(Encoding::as_rust)),
        ),
        as_static("NOTATIONS", "Notation", &notations),
        as_static("RULES", "Rule", &shared.rules.values),
        as_static("NUMBERS", "Number", &shared.numbers.values),
        as_static("MODIFIERS", "ModifierField", &shared.modifiers.values),
        as_static("SLOTS", "Slot", &shared.slots.values),
        as_static("FORMS", "Form", &shared.forms.values),
        columns(&encodings),
    ];
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("table.rs"), rust.concat()).expect("room for the table");
}
