//! The processor and field tables, against the facts they were made from.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod coverage;
mod edits;
mod processors;
mod registers;
mod targets;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::target::{Processor, Target};

/// The lines of a tab-separated fixture after its heading, each as a lookup by column name.
fn table(text: &'static str) -> impl Iterator<Item = impl Fn(&str) -> &'static str> {
    let heading: Vec<_> = text.lines().next().unwrap().split('\t').collect();
    text.lines().skip(1).map(move |line| {
        let heading = heading.clone();
        move |column: &str| {
            line.split('\t')
                .nth(heading.iter().position(|name| *name == column).unwrap())
                .unwrap()
        }
    })
}

fn hex_number(text: &str) -> u32 {
    u32::from_str_radix(&text[2..], 16).unwrap()
}

fn register_list(target: Target, pairs: &[[u32; 2]]) -> Descriptor {
    let bytes = pairs
        .as_flattened()
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect();
    Descriptor::new(Layout::Registers, target, bytes).unwrap()
}

/// All zero; as a list of registers, every key that has a meaning somewhere and one that has none.
fn blank(layout: Layout, processor: &'static Processor) -> Descriptor {
    let target = Target::new(processor);
    if let Some(size) = layout.size() {
        return Descriptor::new(layout, target, vec![0; size]).unwrap();
    }
    let rows = table(include_str!("../fixtures/registers.tsv"));
    let mut keys: Vec<u32> = rows.map(|row| hex_number(row("byte_address"))).collect();
    keys.dedup();
    keys.extend(
        [4, 8, 0x1234, 0x1234]
            .into_iter()
            .chain(0x1000_0021..=0x1000_002e)
            .chain(0x1000_0044..=0x1000_004a),
    );
    register_list(
        target,
        &keys.into_iter().map(|key| [key, 0]).collect::<Vec<_>>(),
    )
}
