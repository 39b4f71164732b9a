//! The reference against the constants of LLVM's headers.

use std::collections::BTreeSet;

use kdscope_model::layout::Layout;
use kdscope_present::teach::{Block, Kind, reference, search};

fn constants() -> impl Iterator<Item = Vec<&'static str>> {
    let lines = include_str!("../fixtures/header_names.tsv").lines();
    let rows = lines.filter(|line| !line.starts_with('#'));
    rows.map(|line| line.split('\t').collect())
}

#[test]
fn each_constant_finds_what_lies_at_its_bits_first() {
    for row in constants() {
        let layout = Layout::ALL.iter().find(|it| it.id() == row[0]).unwrap();
        let numbers = Vec::from_iter(row[2..].iter().map(|it| it.parse::<usize>().unwrap()));
        let word = layout
            .table()
            .iter()
            .find(|it| it.at == numbers[0])
            .unwrap();
        let titles = match numbers[1..] {
            [shift, width] => (word.fields.iter())
                .filter(|it| (it.low, it.width) == (shift, width))
                .map(|it| format!("{}.{}", word.name, it.name))
                .collect(),
            _ if word.name.is_empty() => vec![word.fields[0].name.to_string()],
            _ => vec![word.name.to_string()],
        };
        let best = &search(row[1])[0];
        assert!(titles.contains(&best.title), "{row:?}: {}", best.title);
        assert!(best.names.iter().any(|name| name == row[1]), "{row:?}");
    }
}

#[test]
fn the_entries_show_every_constant_and_no_other() {
    let mut shown = BTreeSet::new();
    let entries = reference().into_iter();
    for entry in entries.filter(|it| matches!(it.kind, Kind::Field | Kind::Word)) {
        for block in entry.blocks() {
            if let Block::Paragraph(text) = block
                && text.starts_with("In LLVM's AMD")
            {
                let names = text.split_once(": ").unwrap().1.trim_end_matches('.');
                shown.extend(names.split(", ").map(String::from));
            }
        }
    }
    assert_eq!(shown, constants().map(|row| row[1].into()).collect());
}

#[test]
fn a_constant_is_found_as_code_spells_it() {
    const ACCUM_OFFSET: &str = "field/compute_pgm_rsrc3.accum_offset";
    for (query, best) in [
        ("COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET", ACCUM_OFFSET),
        ("compute_pgm_rsrc3_gfx90a_accum_offset_width", ACCUM_OFFSET),
        (
            "llvm::amdhsa::COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET_SHIFT",
            ACCUM_OFFSET,
        ),
        (
            "COMPUTE_PGM_RSRC1_GFX12_PLUS_DISABLE_PERF",
            "field/compute_pgm_rsrc1.disable_perf",
        ),
        // As LLVM 14 has it.
        (
            "COMPUTE_PGM_RSRC1_WGP_MODE_SHIFT",
            "field/compute_pgm_rsrc1.wgp_mode",
        ),
        (
            "kernarg_preload_offset",
            "field/kernarg_preload.kernarg_preload_spec_offset",
        ),
    ] {
        assert_eq!(search(query)[0].address, best, "{query}");
    }
}
