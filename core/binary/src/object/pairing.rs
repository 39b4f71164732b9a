//! Which metadata entry belongs to which kernel.
//!
//! Linking keeps a note for each input. Local kernels of several inputs may share a name, an input may have no
//! note, and a weak kernel has an entry for each definition that the linker discarded.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;
use kdscope_model::analysis;
use kdscope_model::descriptor::{Descriptor, Metadata};
use kdscope_model::limits;

use super::kernel_metadata::KernelMetadata;
use crate::Kernel;

/// What could not be paired.
#[derive(Default)]
pub(super) struct Unpaired {
    /// The names that no kernel has.
    pub missing: Vec<String>,
    /// A name whose kernels were too many to compare, and so have no metadata.
    pub past_limit: Option<String>,
}

/// Gives each kernel its own entry or none.
pub(super) fn attach(kernels: &mut [Kernel], entries: Vec<KernelMetadata>) -> Unpaired {
    if are_in_order(kernels, &entries) {
        for (kernel, entry) in kernels.iter_mut().zip(entries) {
            give(kernel, Some(entry));
        }
        return Unpaired::default();
    }
    let mut by_name = BTreeMap::<String, (Vec<KernelMetadata>, Vec<&mut Kernel>)>::new();
    for mut entry in entries {
        let name = core::mem::take(&mut entry.name);
        by_name.entry(name).or_default().0.push(entry);
    }
    for kernel in kernels {
        if let Some((_, owners)) = by_name.get_mut(&kernel.descriptor.facts.name) {
            owners.push(kernel);
        }
    }
    let mut unpaired = Unpaired::default();
    for (name, (mut entries, mut owners)) in by_name {
        if entries.len() > owners.len() {
            entries.dedup_by(|next, first| {
                let is_same = next.metadata == first.metadata;
                if is_same {
                    first.offsets.append(&mut next.offsets);
                }
                is_same
            });
        }
        match (&mut owners[..], entries.len()) {
            ([], _) => unpaired.missing.push(name),
            ([only], 1) => give(only, entries.pop()),
            _ => {
                if owners.len() != entries.len() && are_too_many(&owners, &entries) {
                    unpaired.past_limit = Some(name);
                }
                let choices = choose(&owners, &entries);
                let chosen = BTreeSet::from_iter(choices.iter().flatten().copied());
                let unowned = (0..entries.len()).find(|entry| !chosen.contains(entry));
                for (owner, choice) in owners.into_iter().zip(choices) {
                    // Offsets without metadata tell a writer that an entry may be this kernel's, so it refuses the edit.
                    if let (None, Some(entry)) = (choice, unowned) {
                        owner.metadata_offsets.clone_from(&entries[entry].offsets);
                    }
                    give(owner, choice.map(|entry| entries[entry].clone()));
                }
            }
        }
    }
    unpaired
}

/// Whether each kernel has a name of its own and its entry at the same place, as in nearly every code object.
fn are_in_order(kernels: &[Kernel], entries: &[KernelMetadata]) -> bool {
    let mut names = HashSet::with_capacity(entries.len());
    let mut pairs = kernels.iter().zip(entries);
    kernels.len() == entries.len()
        && pairs.all(|(kernel, entry)| {
            kernel.descriptor.facts.name == entry.name && names.insert(&entry.name)
        })
}

fn give(kernel: &mut Kernel, entry: Option<KernelMetadata>) {
    if let Some(entry) = entry {
        kernel.descriptor.facts.metadata = Some(entry.metadata);
        kernel.metadata_offsets = entry.offsets;
    }
}

fn are_too_many(owners: &[&mut Kernel], entries: &[KernelMetadata]) -> bool {
    owners.len().max(entries.len()) > limits::NAMESAKES
}

/// The entry for each of several namesakes.
fn choose(owners: &[&mut Kernel], entries: &[KernelMetadata]) -> Vec<Option<usize>> {
    let fits =
        |owner: usize, entry: usize| describes(&entries[entry].metadata, &owners[owner].descriptor);
    let only_fit = |owner: usize| {
        if are_too_many(owners, entries) {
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
