//! Whether ROCr's loader would find each kernel by its symbols.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use kdscope_model::descriptor::LoadFault;
use kdscope_model::layout::Layout;
use object::LittleEndian as LE;
use object::elf;

use super::symbols::{
    self, KernelSymbol, Names, Symbol, is_function, is_local, kind, label, place,
};
use crate::elf::{ElfFile, Section};
use crate::region::Parsed;

/// The fault of each kernel's symbols. The names that are `missing` have a finding of their own.
pub(super) fn faults(
    file: &ElfFile,
    kernels: &[KernelSymbol],
    missing: &[String],
) -> Parsed<Vec<Option<LoadFault>>> {
    let (mut faults, mut last_read) = (Vec::new(), None);
    // The second table is read only if the first does not export every descriptor.
    for table in symbols::tables(file) {
        (faults, last_read) = (of_descriptors(file, table, kernels)?, Some(table));
        if faults.iter().all(Option::is_none) {
            break;
        }
    }
    // A descriptor's symbol is judged once the file is linked, but no linker gives an alias one.
    if file.is_relocatable() {
        faults.fill(None);
    }
    if let Some(table) = last_read {
        for (kernel, alias) in bare_aliases(file, table, kernels, missing)? {
            // Where the kernel is local too, the alias is the name that was meant to be launched.
            faults[kernel] = Some(LoadFault::BareAlias(label(alias)));
        }
    }
    Ok(faults)
}

fn of_descriptors(
    file: &ElfFile,
    table: &Section,
    kernels: &[KernelSymbol],
) -> Parsed<Vec<Option<LoadFault>>> {
    let mut names = Names::of(file, table)?;
    // For each place with an exported `.kd` symbol, whether any of those is an object.
    let mut exported = HashMap::<_, bool>::with_capacity(kernels.len());
    for entry in symbols::entries(file, table)? {
        if !is_function(entry)
            && !is_local(entry)
            && names.get(entry)?.is_some_and(|it| it.ends_with(b".kd"))
        {
            *exported.entry(place(entry)).or_default() |= kind(entry) == elf::STT_OBJECT.0;
        }
    }
    let fault = |kernel: &KernelSymbol| match exported.get(&(kernel.section, kernel.address)) {
        // The loader takes the symbol of an `amd_kernel_code_t` even if it is local.
        _ if kernel.layout != Layout::KernelDescriptor => None,
        Some(true) => None,
        Some(false) => Some(LoadFault::UntypedSymbol),
        None => Some(LoadFault::LocalSymbol),
    };
    Ok(kernels.iter().map(fault).collect())
}

/// The index of each kernel whose code is also exported under a name with no descriptor, and that name.
fn bare_aliases<'a>(
    file: &ElfFile<'a>,
    table: &Section,
    kernels: &[KernelSymbol],
    missing: &[String],
) -> Parsed<Vec<(usize, &'a [u8])>> {
    // The size tells an alias from an empty function that lies in front of a kernel.
    let code = |it: &&Symbol| (place(it), it.st_size.get(LE));
    let entries = symbols::entries(file, table)?.iter();
    let mut functions = Vec::from_iter(entries.filter(|it| is_function(it)));
    functions.sort_by_key(code);
    let groups = functions.chunk_by(|a, b| code(a) == code(b));
    let mut shared = groups.filter(|group| group.len() > 1).peekable();
    if shared.peek().is_none() {
        return Ok(Vec::new());
    }
    let by_name: HashMap<_, _> = kernels.iter().map(|it| it.name).zip(0..).collect();
    let missing: HashSet<_> = missing.iter().map(String::as_bytes).collect();
    let (mut names, mut aliases) = (Names::of(file, table)?, Vec::new());
    for group in shared {
        let (mut kernel, mut alias) = (None, None);
        for function in group {
            let Some(name) = names.get(function)? else {
                continue;
            };
            match by_name.get(name) {
                Some(&index) => kernel = kernel.or(Some(index)),
                None if !is_local(function) && !missing.contains(name) => {
                    alias = alias.or(Some(name));
                }
                None => {}
            }
        }
        let has_kd = |&index: &usize| kernels[index].layout == Layout::KernelDescriptor;
        aliases.extend(kernel.filter(has_kd).zip(alias));
    }
    Ok(aliases)
}
