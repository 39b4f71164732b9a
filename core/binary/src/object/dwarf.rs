//! Loading the DWARF sections that give source lines.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use kdscope_isa::SourceLines;
use kdscope_model::limits;
use object::LittleEndian as LE;
use object::elf::{self, CompressionHeader64, Rel64, Rela64};

use super::symbols::{self, Symbol};
use crate::decompress::decompress;
use crate::elf::{ElfFile, Section, extent};
use crate::location::Method;
use crate::machine_code::Dwarf;
use crate::region::{Parsed, little_endian, recover};

// The relocations that give an address or an offset as it is.
const ABS64: u32 = 3;
const ABS32: u32 = 6;

/// A section, and the table that relocates it.
type Stored<'a> = (&'a Section, Option<&'a Section>);

/// The first section of each name. With no table of names, there are none.
fn find<'a>(file: &ElfFile<'a>) -> Parsed<BTreeMap<&'static str, Stored<'a>>> {
    let names = recover(file.section_names())?.unwrap_or_default();
    let mut found = BTreeMap::new();
    for (index, section) in (0..).zip(file.sections) {
        let own = ElfFile::name(names, section);
        let Some(&name) = SourceLines::SECTIONS.iter().find(|it| it.as_bytes() == own) else {
            continue;
        };
        found.entry(name).or_insert_with(|| {
            let mut tables = file
                .of_type(elf::SHT_RELA)
                .chain(file.of_type(elf::SHT_REL));
            let table = tables.find(|table| table.sh_info.get(LE) == index);
            (section, table.filter(|_| file.is_relocatable()))
        });
    }
    Ok(found)
}

/// What [`read`] will need, so that it can be fetched in one round.
pub(super) fn likely_reads(file: &ElfFile) -> Parsed<Vec<(u64, u64)>> {
    let stored = find(file)?.into_values();
    let sections = stored.flat_map(|(section, table)| table.into_iter().chain([section]));
    Ok(sections.map(extent).collect())
}

/// Damage spoils only the source lines, so it is kept for the listing to tell.
pub(super) fn read(file: &ElfFile) -> Parsed<Dwarf> {
    Ok(match recover(sections(file))? {
        Ok(sections) if sections.contains_key(".debug_line") => Dwarf::Sections(sections),
        Ok(_) => Dwarf::None,
        Err(notice) => Dwarf::Unreadable(notice.message),
    })
}

fn sections(file: &ElfFile) -> Parsed<BTreeMap<&'static str, Vec<u8>>> {
    let (mut all, mut room) = (BTreeMap::new(), limits::DWARF_BYTES);
    for (name, (section, table)) in find(file)? {
        let mut bytes = contents(file, section, name, room)?;
        room -= bytes.len() as u64;
        if let Some(table) = table {
            relocate(file, table, &mut bytes)?;
        }
        all.insert(name, bytes);
    }
    Ok(all)
}

/// A section's bytes after decompression, if there is room for them.
fn contents(file: &ElfFile, section: &Section, name: &str, room: u64) -> Parsed<Vec<u8>> {
    let ((offset, size), region) = (extent(section), file.region);
    let damaged = |cause: &str| region.fail(offset, format!("{name} is damaged: {cause}"));
    let check_room = |size| match size > room {
        true => {
            let limit = limits::DWARF_BYTES >> 20;
            let message = format!("the DWARF has more than {limit} MiB, which is the limit");
            Err(region.fail(offset, message))
        }
        false => Ok(()),
    };
    check_room(size)?;
    let stored = file.contents(section, name)?;
    if section.sh_flags.get(LE).0 & elf::SHF_COMPRESSED.0 == 0 {
        return Ok(stored.into());
    }
    let (header, stream) = object::pod::from_bytes::<CompressionHeader64<LE>>(stored)
        .map_err(|()| damaged("it is cut short"))?;
    let method = match header.ch_type.get(LE) {
        elf::ELFCOMPRESS_ZLIB => Method::Zlib,
        elf::ELFCOMPRESS_ZSTD => Method::Zstd,
        _ => return Err(damaged("its compression is not known")),
    };
    let declared = header.ch_size.get(LE);
    check_room(declared)?;
    if declared > size.saturating_mul(limits::EXPANSION) {
        let times = limits::EXPANSION;
        let message = format!("{name} expands more than {times} times, which is the limit");
        return Err(region.fail(offset, message));
    }
    let (bytes, _) = decompress(method, stream, declared as usize).map_err(|it| damaged(&it))?;
    Ok(bytes)
}

/// Links as if each section of code had its offset in the file for an address, as the machine code is linked.
fn relocate(file: &ElfFile, table: &Section, bytes: &mut [u8]) -> Parsed<()> {
    let (offset, _) = extent(table);
    let damaged = || (file.region).fail(offset, "a relocation of the DWARF is damaged");
    let symbols = file.section(table.sh_link.get(LE)).ok_or_else(damaged)?;
    let symbols: &[Symbol] = symbols::entries(file, symbols)?;
    let size = match table.sh_type.get(LE) {
        elf::SHT_RELA => size_of::<Rela64<LE>>(),
        _ => size_of::<Rel64<LE>>(),
    };
    let entries = file.contents(table, "a table of relocations")?;
    for entry in entries.chunks_exact(size) {
        let [at, kind, symbol] = [0..8, 8..12, 12..16].map(|it| little_endian(&entry[it]));
        let width = match kind as u32 {
            ABS64 => 8,
            ABS32 => 4,
            _ => continue,
        };
        let field = (usize::try_from(at).ok()).and_then(|at| bytes.get_mut(at..)?.get_mut(..width));
        let (field, symbol) = (field.zip(symbols.get(symbol as usize))).ok_or_else(damaged)?;
        let (section, value) = symbols::place(symbol);
        let code = file.section(section).filter(|it| ElfFile::is_code(it));
        let addend = match &entry[16..] {
            [] => little_endian(field),
            addend => little_endian(addend),
        };
        let address = value.wrapping_add(code.map_or(0, |it| extent(it).0));
        field.copy_from_slice(&address.wrapping_add(addend).to_le_bytes()[..width]);
    }
    Ok(())
}
