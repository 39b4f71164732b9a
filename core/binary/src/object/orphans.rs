//! Descriptors that no symbol names, found by how they point at code.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::limits;
use object::LittleEndian as LE;
use object::elf::{self, Rela64};

use super::placement::{entry, span};
use super::symbols::KernelSymbol;
use crate::elf::{ElfFile, Section, extent, is_loaded};
use crate::region::{Parsed, little_endian};

const ENTRY_ALIGNMENT: usize = 256;
const DESCRIPTOR_BYTES: usize = 64;
/// Where a descriptor keeps the distance to its code.
const ENTRY_OFFSET: usize = 16;
const R_AMDGPU_REL64: u64 = 5;

/// The offset of the first descriptor that is not among `kernels`. It fails if a section cannot be searched.
pub(super) fn find(file: &ElfFile, kernels: &[KernelSymbol]) -> Parsed<Option<u64>> {
    // `amd_kernel_code_t` lies in front of its code, and is what ABI version 0 has.
    let may_be_in_code = file.header.e_ident.abi_version == 0;
    let is_searched = |section: &&Section| match section.sh_type.get(LE) {
        elf::SHT_RELA => file.is_relocatable(),
        _ if ElfFile::is_code(section) => may_be_in_code,
        kind => kind == elf::SHT_PROGBITS && is_loaded(section),
    };
    let searched: Vec<_> = file.sections.iter().filter(is_searched).collect();
    let mut total = 0;
    for (offset, size) in searched.iter().copied().map(extent) {
        total += file.region.part(offset, size, "a section")?.len();
        if total > limits::SEARCHED_BYTES {
            let message = format!(
                "its symbols and its metadata may not list every kernel, and it has more than {} MiB to search for the others, which is the limit",
                limits::SEARCHED_BYTES >> 20
            );
            return Err(file.region.fail(offset, message));
        }
    }
    file.region.want(searched.iter().copied().map(extent))?;

    let named: BTreeSet<_> = kernels.iter().map(|kernel| kernel.offset).collect();
    let mut entries = BTreeSet::new();
    for kernel in kernels {
        let bytes = (file.region).bytes(kernel.offset, DESCRIPTOR_BYTES as u64, "a descriptor")?;
        entries.insert(entry(kernel.address, bytes));
    }
    let code = code_addresses(file);
    // The definitions of a weak kernel that the linker discarded keep their descriptors, which point at the code that it chose.
    let is_new_code = |entry: u64| {
        entry.is_multiple_of(ENTRY_ALIGNMENT as u64)
            && code.contains(&entry)
            && !entries.contains(&entry)
    };
    for section in searched {
        let bytes = file.contents(section, "a section")?;
        let offsets = match section.sh_type.get(LE) {
            elf::SHT_RELA => relocated(file, section, bytes),
            _ if ElfFile::is_code(section) => headers(section, bytes),
            _ if file.is_relocatable() => continue,
            _ => linked(section, bytes, is_new_code),
        };
        if let Some(&at) = offsets.iter().find(|at| !named.contains(at)) {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// The span of a linked file's executable addresses; all of them, if it has lost its code section too.
fn code_addresses(file: &ElfFile) -> Range<u64> {
    let sections = (file.sections.iter()).filter(|it| ElfFile::is_code(it));
    let spans = sections.map(|it| (it.sh_addr.get(LE), it.sh_size.get(LE)));
    let spans = spans.map(|(start, size)| start..start.saturating_add(size));
    span(spans.filter(|span| !span.is_empty())).unwrap_or(0..u64::MAX)
}

/// Whether RSRC1 and RSRC2 hold something, and the bytes that are reserved on every processor do not.
fn is_shaped_like_descriptor(bytes: &[u8]) -> bool {
    let reserved = [12..16, 24..44, 60..64].map(|range| bytes.get(range));
    let has_registers = bytes.get(48..56).is_some_and(|words| words != [0; 8]);
    has_registers
        && (reserved.iter()).all(|part| part.is_some_and(|part| part.iter().all(|&byte| byte == 0)))
}

fn linked(section: &Section, bytes: &[u8], is_new_code: impl Fn(u64) -> bool) -> Vec<u64> {
    let address = |at: u64| section.sh_addr.get(LE).wrapping_add(at);
    let candidates = (0..).step_by(DESCRIPTOR_BYTES);
    (candidates.zip(bytes.chunks(DESCRIPTOR_BYTES)))
        .filter(|&(at, it)| is_shaped_like_descriptor(it) && is_new_code(entry(address(at), it)))
        .map(|(at, _)| extent(section).0 + at)
        .collect()
}

/// Before linking, a relocation stands for the distance to the code.
fn relocated(file: &ElfFile, table: &Section, bytes: &[u8]) -> Vec<u64> {
    let descriptor = |relocation: &[u8]| {
        let (start, _) = extent(file.section(table.sh_info.get(LE))?);
        let at = little_endian(&relocation[..8]).checked_sub(ENTRY_OFFSET as u64)?;
        let offset = start.checked_add(at)?;
        (little_endian(&relocation[8..12]) == R_AMDGPU_REL64
            && is_shaped_like_descriptor(file.region.available(offset)))
        .then_some(offset)
    };
    let relocations = bytes.chunks_exact(size_of::<Rela64<LE>>());
    relocations.filter_map(descriptor).collect()
}

/// `amd_kernel_code_t` has major version 1 and machine kind 1, and its code follows it.
fn headers(section: &Section, bytes: &[u8]) -> Vec<u64> {
    let is_header = |bytes: &[u8]| {
        bytes[..4] == [1, 0, 0, 0] && bytes[8..10] == [1, 0] && entry(0, bytes) == 256
    };
    let candidates = (extent(section).0..).step_by(ENTRY_ALIGNMENT);
    (candidates.zip(bytes.chunks_exact(ENTRY_ALIGNMENT)))
        .filter_map(|(at, bytes)| is_header(bytes).then_some(at))
        .collect()
}
