//! What ROCr's loader would refuse in a code object as a whole.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use kdscope_model::descriptor::LoadFault;
use object::LittleEndian as LE;
use object::elf::{self, ProgramHeader64, Rela64};

use super::notes::{NoteKind, RawNote};
use super::symbols::{self, Names, Symbol, is_local, kind, label, place};
use crate::Elf;
use crate::elf::{ElfFile, extent};
use crate::region::Parsed;

/// The faults that keep every kernel of the file from loading.
pub(super) fn faults(file: &ElfFile, notes: &[RawNote]) -> Parsed<Vec<LoadFault>> {
    if file.is_relocatable() {
        return Ok(Vec::new());
    }
    let faults = [header(file, notes), segments(file)?, undefined(file)?];
    Ok(faults.into_iter().flatten().collect())
}

/// An ABI version past those known today passes, as a later loader may take it.
fn header(file: &ElfFile, notes: &[RawNote]) -> Option<LoadFault> {
    let ident = &file.header.e_ident;
    match (ident.abi_version, ident.os_abi.0) {
        (0, _) if notes.iter().any(|it| it.kind() == NoteKind::Version) => None,
        (0, Elf::HSA) => Some(LoadFault::NoVersion),
        (_, Elf::HSA) => None,
        (_, os_abi) => Some(LoadFault::OsAbi(os_abi)),
    }
}

fn segments(file: &ElfFile) -> Parsed<Option<LoadFault>> {
    let segments = file.segments()?;
    // Code object v1 has four types of segment of its own.
    let is_of_v1 = |it: &ProgramHeader64<LE>| it.p_type.get(LE).0 & !3 == 0x6000_0000;
    if file.header.e_ident.abi_version == 0 && segments.iter().any(is_of_v1) {
        return Ok(None);
    }
    let loads = || (0..=u16::MAX).zip(segments);
    let loads = || loads().filter(|(_, it)| it.p_type.get(LE) == elf::PT_LOAD);
    let (Some((_, first)), Some((_, last))) = (loads().next(), loads().next_back()) else {
        return Ok(Some(LoadFault::NoSegments));
    };
    // The loader allocates as many bytes as the last segment's end, and counts them from the first one's start.
    let allocated = last.p_vaddr.get(LE).saturating_add(last.p_memsz.get(LE));
    Ok(loads().find_map(|(index, segment)| {
        let size = segment.p_filesz.get(LE);
        let is_cut = size > 0 && segment.p_offset.get(LE).saturating_add(size) > file.region.len();
        if size > segment.p_memsz.get(LE) || is_cut {
            return Some(LoadFault::OversizedSegment(index));
        }
        let start = segment.p_vaddr.get(LE).checked_sub(first.p_vaddr.get(LE));
        (start.is_none_or(|start| start.saturating_add(size) > allocated))
            .then_some(LoadFault::UnorderedSegment(index))
    }))
}

/// The loader looks up every object, but a symbol without a type only for a relocation. A weak one is no exception.
fn undefined(file: &ElfFile) -> Parsed<Option<LoadFault>> {
    let Some(table) = file.of_type(elf::SHT_DYNSYM).next() else {
        return Ok(None);
    };
    let entries = symbols::entries(file, table)?;
    let is_undefined = |it: &Symbol| place(it) == (0, 0) && !is_local(it);
    if !entries.iter().any(is_undefined) {
        return Ok(None);
    }
    let relocated = relocated_symbols(file)?;
    let mut needed = (0..).zip(entries).filter(|(index, it)| {
        let is_looked_up = kind(it) == elf::STT_OBJECT.0
            || kind(it) == elf::STT_NOTYPE.0 && relocated.contains(index);
        is_undefined(it) && is_looked_up
    });
    let Some((_, first)) = needed.next() else {
        return Ok(None);
    };
    Ok(Some(LoadFault::Undefined {
        name: label(Names::of(file, table)?.get(first)?.unwrap_or_default()),
        others: needed.count() as u32,
    }))
}

/// The symbols whose bare address a dynamic relocation asks for. With an addend, the loader does not notice that one is missing.
fn relocated_symbols(file: &ElfFile) -> Parsed<BTreeSet<u64>> {
    let mut tables = file.of_type(elf::SHT_RELA);
    let Some((offset, size)) = tables.find(|it| it.sh_info.get(LE) == 0).map(extent) else {
        return Ok(BTreeSet::new());
    };
    let count = size / size_of::<Rela64<LE>>() as u64;
    let relocations: &[Rela64<LE>] = file.region.array(offset, count, "a table of relocations")?;
    let bare = relocations.iter().filter(|it| it.r_addend.get(LE) == 0);
    Ok(bare.map(|it| it.r_info.get(LE) >> 32).collect())
}
