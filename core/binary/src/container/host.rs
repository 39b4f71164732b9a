//! Host programs, libraries and objects: which of their sections hold device code.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use object::LittleEndian as LE;
use object::elf;

use super::entries::{Entries, labelled};
use super::section::Section;
use super::{coff, kpack};
use crate::context::Context;
use crate::elf::ElfFile;
use crate::magic::{BUNDLE, ELF64, MAGIC_BYTES, Magic};
use crate::region::{Parsed, Region, recover, text};
use crate::task::{Node, Position, Task};

pub(super) fn read(region: &Region, magic: Magic, context: &mut Context) -> Parsed<Vec<Node>> {
    let head = region.head(MAGIC_BYTES)?;
    if region.depth == 0 {
        context.if_empty = format!(
            "this is {} with no AMDGPU code in it",
            describe(magic, head)
        );
    }
    let sections = match magic {
        Magic::HostElf if head.len() as u64 == MAGIC_BYTES && !head.starts_with(ELF64) => {
            Ok(Vec::new())
        }
        Magic::HostElf => elf_sections(region),
        Magic::Pe => coff::image_sections(region),
        _ => coff::object_sections(region),
    };
    // With no table to go by, as in a core dump or a cut-off download, everything is searched.
    let sections = match recover(sections)? {
        Ok(sections) if sections.is_empty() => return Ok(vec![Node::search(region.clone())]),
        Ok(sections) => sections,
        Err(notice) => return Ok(vec![notice.into(), Node::search(region.clone())]),
    };
    let mut entries = Entries::of(region);
    let mut data = Vec::new();
    for section in sections.iter().filter(|section| section.size > 0) {
        let name = text(section.name);
        let Section { offset, size, .. } = *section;
        match section.name {
            // PE images cut names to eight bytes.
            b".hip_fatbin" | b".hip_fat" | b".llvm.offloading" | b".llvm.of" => {
                entries.add(&name, offset, size, |mut part| {
                    part.depth += 1;
                    Node::Todo(Task::Sequence(Position::strict()), part)
                })?;
            }
            b".rocm_kpack_ref" | b".kpackrf" => {
                let reference = recover(region.bytes(offset, size, "the kpack reference"))?;
                let message = kpack::describe_reference(reference.unwrap_or_default());
                entries.nodes.push(Node::code_elsewhere(region, message));
            }
            _ if section.name.starts_with(BUNDLE) => {
                let id = name.get(BUNDLE.len()..).unwrap_or_default();
                entries.add(id, offset, size, |part| labelled(id, part))?;
            }
            _ if section.is_code
                || section.is_table
                || size < MAGIC_BYTES
                || is_bookkeeping(&name) =>
            {
                entries.cover(offset, size)
            }
            _ => data.push((name, offset, size)),
        }
    }
    // Searching is slow and seldom finds anything, so it comes last.
    for (name, offset, size) in data {
        entries.add(&name, offset, size, |mut part| {
            part.depth += 1;
            Node::search(part)
        })?;
    }
    // An ELF file ends with its section table, and what follows is not its own.
    let end = match magic {
        Magic::HostElf => ElfFile::parse(region)?.header.e_shoff.get(LE),
        _ => region.len(),
    };
    entries.search_gaps(end);
    Ok(entries.nodes)
}

fn is_bookkeeping(name: &str) -> bool {
    [
        ".debug",
        ".zdebug",
        ".eh_frame",
        ".gcc_except_table",
        ".pdata",
        ".xdata",
        ".reloc",
        ".nv_fatb",
    ]
    .iter()
    .any(|prefix| name.starts_with(prefix))
}

fn elf_sections(region: &Region) -> Parsed<Vec<Section<'_>>> {
    let file = ElfFile::parse(region)?;
    let names = file.section_names()?;
    if names.is_empty() && file.sections.len() > 1 {
        let table = file.header.e_shoff.get(LE);
        return Err(region.fail(table, "damaged: the ELF sections have no names"));
    }
    let has_bytes = |section: &&elf::SectionHeader64<LE>| {
        ![elf::SHT_NULL, elf::SHT_NOBITS].contains(&section.sh_type.get(LE))
    };
    let is_data =
        |kind: elf::SectionType| kind == elf::SHT_PROGBITS || kind.0 == SHT_LLVM_OFFLOADING;
    let sections = file
        .sections
        .iter()
        .filter(has_bytes)
        .map(|section| Section {
            name: ElfFile::name(names, section),
            offset: section.sh_offset.get(LE),
            size: section.sh_size.get(LE),
            is_code: ElfFile::is_code(section),
            is_table: !is_data(section.sh_type.get(LE)),
        });
    Ok(sections.collect())
}

const SHT_LLVM_OFFLOADING: u32 = 0x6fff_4c0b;

fn describe(magic: Magic, head: &[u8]) -> String {
    let machine = match (magic, head.get(18..20)) {
        (Magic::Pe, _) => return "a Windows program or DLL".into(),
        (Magic::Coff, _) => return "a Windows object file".into(),
        (_, Some([62, 0])) => " for x86-64",
        (_, Some([3, 0])) => " for x86",
        (_, Some([183, 0])) => " for AArch64",
        (_, Some([190, 0])) => " for NVIDIA GPUs",
        (_, Some([224, 0])) => return "an ELF file for the older R600 GPUs".into(),
        _ => "",
    };
    format!("an ELF file{machine}")
}
