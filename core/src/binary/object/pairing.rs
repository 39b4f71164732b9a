//! Which metadata entry belongs to which kernel.
//!
//! Linking keeps a note for each input. Local kernels of several inputs may share a name, an input may have no
//! note, and a weak kernel has an entry for each definition that lost.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use crate::analysis;
use crate::binary::Kernel;
use crate::binary::stored::Entry;
use crate::descriptor::{Descriptor, Metadata};

/// More kernels of one name than this are not each held against every entry.
const NAMESAKES_COMPARED: usize = 64;

/// Gives each kernel its own entry or none, and returns the names that no kernel has.
pub(super) fn attach(kernels: &mut [Kernel], entries: Vec<Entry>) -> Vec<String> {
    let mut by_name = BTreeMap::<String, (Vec<Entry>, Vec<&mut Kernel>)>::new();
    for mut entry in entries {
        let name = core::mem::take(&mut entry.name);
        by_name.entry(name).or_default().0.push(entry);
    }
    for kernel in kernels {
        if let Some((_, owners)) = by_name.get_mut(&kernel.descriptor.facts.name) {
            owners.push(kernel);
        }
    }
    let mut missing = Vec::new();
    for (name, (mut entries, mut owners)) in by_name {
        if entries.len() > owners.len() {
            entries.dedup_by(|next, first| {
                let is_same = next.metadata == first.metadata;
                if is_same {
                    first.stored.append(&mut next.stored);
                }
                is_same
            });
        }
        match (&mut owners[..], entries.len()) {
            ([], _) => missing.push(name),
            ([only], 1) => give(only, entries.pop()),
            _ => {
                let choices = choose(&owners, &entries);
                for (owner, choice) in owners.into_iter().zip(choices) {
                    give(owner, choice.map(|entry| entries[entry].clone()));
                }
            }
        }
    }
    missing
}

fn give(kernel: &mut Kernel, entry: Option<Entry>) {
    if let Some(entry) = entry {
        kernel.descriptor.facts.metadata = Some(entry.metadata);
        kernel.repeats = entry.stored;
    }
}

/// The entry for each of several namesakes.
fn choose(owners: &[&mut Kernel], entries: &[Entry]) -> Vec<Option<usize>> {
    let fits =
        |owner: usize, entry: usize| describes(&entries[entry].metadata, &owners[owner].descriptor);
    let only_fit = |owner: usize| {
        if owners.len().max(entries.len()) > NAMESAKES_COMPARED {
            return None;
        }
        let entry = only((0..entries.len()).filter(|&entry| fits(owner, entry)))?;
        only((0..owners.len()).filter(|&other| fits(other, entry))).map(|_| entry)
    };
    let by_figures: Vec<_> = (0..owners.len()).map(only_fit).collect();
    // Descriptors and notes are both joined in the order of the inputs. A kernel that fits no entry
    // must still get its own, as that disagreement is a finding.
    let mut places = by_figures.iter().enumerate();
    let keeps_order = places.all(|(owner, entry)| entry.is_none_or(|entry| entry == owner));
    if owners.len() == entries.len() && keeps_order {
        (0..owners.len()).map(Some).collect()
    } else {
        by_figures
    }
}

fn only(mut items: impl Iterator<Item = usize>) -> Option<usize> {
    items.next().filter(|_| items.next().is_none())
}

/// Whether a compiler that wrote this entry would have written this descriptor.
fn describes(entry: &Metadata, descriptor: &Descriptor) -> bool {
    let resources = analysis::resources(descriptor);
    let granule = (descriptor.target.processor).vgpr_encoding_granule(descriptor.wave_size());
    let blocks = |vgprs: u32| vgprs.max(1).div_ceil(granule);
    // Early compilers left the size of the arguments zero.
    let kernarg_bytes = descriptor.get("kernarg_size").filter(|&size| size > 0);
    [
        (entry.vgprs.map(blocks), resources.vgprs.map(blocks)),
        (entry.lds_bytes, resources.lds_bytes),
        (entry.scratch_bytes, resources.scratch_bytes),
        (entry.wave_size, resources.wave_size),
        (entry.kernarg_bytes, kernarg_bytes.map(|size| size as u32)),
    ]
    .into_iter()
    .all(|(said, encoded)| {
        said.zip(encoded)
            .is_none_or(|(said, encoded)| said == encoded)
    })
}
