//! Turns the text of `opcodes/` into the statics of `src/table.rs`, keeping each name and operand list once.

mod encoding;

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use encoding::Encoding;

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

    fn as_static(&self, name: &str, item: &str) -> String {
        let items = self.values.join(",\n");
        format!("pub(crate) static {name}: &[{item}] = &[{items}];\n")
    }
}

/// What the encodings share.
#[derive(Default)]
struct Shared {
    set_names: Vec<String>,
    mnemonics: Pool,
    memberships: Pool,
    forms: Pool,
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
    let encodings: Vec<_> = encodings.iter().map(Encoding::as_rust).collect();
    let mut bounds = vec![0];
    for mnemonic in &shared.mnemonics.values {
        bounds.push(bounds[bounds.len() - 1] + mnemonic.len());
    }
    let rust = [
        format!(
            "pub(crate) static SETS: &[&[&str]] = &[{}];\n",
            sets.join(",")
        ),
        format!(
            "pub(crate) static ENCODINGS: &[Encoding] = &[{}];\n",
            encodings.join(",\n")
        ),
        format!(
            "static MNEMONICS: &str = {:?};\n",
            shared.mnemonics.values.concat()
        ),
        format!("static MNEMONIC_BOUNDS: &[u16] = &{bounds:?};\n"),
        shared.memberships.as_static("MEMBERSHIPS", "u32"),
        shared.forms.as_static("FORMS", "Form"),
        shared.rules.as_static("RULES", "Rule"),
    ];
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("table.rs"), rust.concat()).expect("room for the table");
}
