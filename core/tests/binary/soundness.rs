//! Whether a rearranged ELF file still loads as it did, by the `object` crate's reading of it.

use object::LittleEndian as LE;
use object::elf;
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, Sym, VersionTable};

use crate::header;

pub fn section<'a>(object: &'a [u8], name: &str) -> &'a [u8] {
    let sections = header(object).sections(LE, object).unwrap();
    let (_, section) = sections.section_by_name(LE, name.as_bytes()).unwrap();
    section.data(LE, object).unwrap()
}

/// Holds a patched code object against what the linker and the loader rely on.
pub fn assert_sound(old: &[u8], new: &[u8]) {
    let [old_sections, sections] = [old, new].map(|it| header(it).sections(LE, it).unwrap());
    let segments = header(new).program_headers(LE, new).unwrap();
    let of_type = |kind| sections.iter().find(|it| it.sh_type(LE) == kind).unwrap();
    let mut ranges = Vec::new();
    for (before, after) in old_sections.iter().zip(sections.iter()) {
        let name = str::from_utf8(sections.section_name(LE, after).unwrap()).unwrap();
        let [contents_before, contents] = [before.data(LE, old), after.data(LE, new)];
        let has_descriptors = [".rodata", ".text"].contains(&name);
        if !has_descriptors && ![".note", ".hash", ".dynamic"].contains(&name) {
            assert_eq!(contents_before, contents, "{name}");
        }
        if has_descriptors {
            assert_eq!(before.sh_addr(LE), after.sh_addr(LE));
        }
        let (offset, size) = after.file_range(LE).unwrap_or_default();
        ranges.extend((size > 0).then_some(offset..offset + size));
        assert_eq!(offset % after.sh_addralign(LE).clamp(1, 8), 0, "{name}");
        let is_loaded = after.sh_flags(LE).0 & elf::SHF_ALLOC.0 != 0;
        if is_loaded && size > 0 && !segments.is_empty() {
            let mut loads = segments.iter().filter(|it| it.p_type(LE) == elf::PT_LOAD);
            let address = after.sh_addr(LE);
            let loaded = loads.find_map(|it| it.data_range(LE, new, address, size).unwrap());
            assert_eq!(loaded, contents.ok(), "{name}");
        }
    }
    ranges.sort_by_key(|range| range.start);
    assert!(ranges.is_sorted_by(|a, b| a.end <= b.start));
    for segment in segments {
        if segment.p_type(LE) == elf::PT_NOTE {
            let note = of_type(elf::SHT_NOTE);
            assert_eq!(Some(segment.file_range(LE)), note.file_range(LE));
            assert_eq!(segment.p_vaddr(LE), note.sh_addr(LE));
            assert_eq!(segment.p_memsz(LE), note.sh_size(LE));
        }
        for entry in segment.dynamic(LE, new).unwrap().unwrap_or_default() {
            let table = match entry.tag(LE) {
                elf::DT_SYMTAB => of_type(elf::SHT_DYNSYM),
                elf::DT_STRTAB => of_type(elf::SHT_STRTAB),
                elf::DT_HASH => of_type(elf::SHT_HASH),
                elf::DT_GNU_HASH => of_type(elf::SHT_GNU_HASH),
                _ => continue,
            };
            assert_eq!(entry.d_val.get(LE), table.sh_addr(LE));
        }
    }
    if let Some((table, _)) = sections.hash(LE, new).unwrap() {
        let symbols = sections.symbols(LE, new, elf::SHT_DYNSYM).unwrap();
        for (index, symbol) in symbols.enumerate().skip(1) {
            let name = symbol.name(LE, symbols.strings()).unwrap();
            let versions = VersionTable::default();
            let found = table.find(LE, name, elf::hash(name), None, &symbols, &versions);
            assert_eq!(found.map(|it| it.0), Some(index));
        }
    }
}
