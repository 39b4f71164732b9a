//! Resources, occupancy, starting registers, checks and comparison.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod buffers;
mod code;
mod compare;
mod counts;
mod explaining;
mod figures;
mod known_answers;
mod listing;
mod loading;
mod modes;
mod occupancy;
mod promises;
mod robustness;
mod rules;
mod starting;
mod stopped;

use kdscope_binary as binary;
use kdscope_library::{Comparison, Matching, Names, Summary};
use kdscope_model::analysis::check;
use kdscope_model::descriptor::{Descriptor, Metadata};
use kdscope_model::layout::Layout;
use kdscope_present as present;

const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";
const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";
const WAVE32: &str = "kernel_code_properties.enable_wavefront_size32";
const LDS: &str = "group_segment_fixed_size";
const ENTRY: &str = "kernel_code_entry_byte_offset";

/// A descriptor that is zero but for the bytes from 0x30 on, given in memory order.
fn kernel(target: &str, row: &str) -> Descriptor {
    let mut bytes = vec![0; 48];
    bytes.extend(hex::decode(row.replace(' ', "")).unwrap());
    bytes.resize(64, 0);
    Descriptor::new(Layout::KernelDescriptor, target.parse().unwrap(), bytes).unwrap()
}

/// A kernel with no findings, after these edits.
fn edited(target: &str, edits: &[(&str, u64)]) -> Descriptor {
    let mut descriptor = kernel(target, "00000f00 84000000 08000000");
    for &(id, value) in edits {
        descriptor.set(id, value).unwrap();
    }
    descriptor
}

/// A descriptor of which only one word is given.
fn fragment(layout: Layout, target: &str, offset: usize, value: u32) -> Descriptor {
    let mut descriptor = Descriptor::unknown(layout, target.parse().unwrap());
    descriptor
        .write(offset * 8..offset * 8 + 32, value.into())
        .unwrap();
    descriptor
}

fn of_words(layout: Layout, target: &str, words: &[u32]) -> Descriptor {
    Descriptor::new(
        layout,
        target.parse().unwrap(),
        words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    )
    .unwrap()
}

fn first_in(file: &[u8]) -> Descriptor {
    binary::read(file).descriptors().next().unwrap().clone()
}

fn metadata(descriptor: &mut Descriptor) -> &mut Metadata {
    descriptor.facts.metadata.get_or_insert_default()
}

fn found(descriptor: &Descriptor) -> Vec<&'static str> {
    check(descriptor).iter().map(|finding| finding.id).collect()
}

/// The descriptor after the first finding's fix.
fn fixed(descriptor: &Descriptor) -> Descriptor {
    let mut fixed = descriptor.clone();
    check(descriptor)[0]
        .fix
        .as_ref()
        .unwrap()
        .apply(&mut fixed)
        .unwrap();
    fixed
}

fn tiles(descriptor: &Descriptor) -> Vec<String> {
    present::tiles(descriptor)
        .iter()
        .map(|tile| format!("{}: {} ({})", tile.label, tile.value, tile.detail))
        .collect()
}

/// The places of the kernels that are not the same in two builds, as before and after.
fn changed<'a>(
    before: impl IntoIterator<Item = &'a Descriptor>,
    after: impl IntoIterator<Item = &'a Descriptor>,
) -> Vec<[Option<usize>; 2]> {
    let mut names = Names::default();
    let mut row = |it: &Descriptor| (names.row("".into(), it, Summary::of(it)), it.clone());
    let before = Vec::from_iter(before.into_iter().map(&mut row));
    let after = Vec::from_iter(after.into_iter().map(&mut row));
    let comparison = Comparison::new(&before, &after, &Matching::default());
    let changes = comparison.all_changes();
    changes
        .map(|it| [&it.before, &it.after].map(|side| Some(side.as_ref()?.0)))
        .collect()
}
