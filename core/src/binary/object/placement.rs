//! Where descriptors sit in relation to their code.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::Range;

use object::LittleEndian as LE;
use object::elf::{self, ProgramHeader64, Rel64, Rela64};

use super::elf::{ElfFile, extent};
use super::symbols::KernelSymbol;
use crate::binary::region::{Parsed, little_endian};
use crate::descriptor::Placement;

/// Where both layouts keep the entry offset.
const ENTRY_OFFSET: u64 = 16;
/// Every kernel gets a copy of the ranges of code; past this many, their span stands for them.
const CODE_RANGES: usize = 8;

pub(super) enum Placements {
    /// The section and offset of each relocation that may touch a descriptor, in order.
    Relocatable(Vec<(u32, u64)>),
    Linked {
        code: Vec<Range<u64>>,
        loaded: Range<u64>,
    },
}

pub(super) fn span(ranges: impl Iterator<Item = Range<u64>>) -> Option<Range<u64>> {
    ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

impl Placements {
    pub fn read(file: &ElfFile, kernels: &[KernelSymbol]) -> Parsed<Self> {
        if file.is_relocatable() {
            return Self::relocations(file, kernels);
        }
        let range = |start: u64, size: u64| start..start.saturating_add(size);
        let addresses = |section: &elf::SectionHeader64<LE>| {
            range(section.sh_addr.get(LE), section.sh_size.get(LE))
        };
        let mut code: Vec<_> = file
            .sections
            .iter()
            .filter(|section| ElfFile::is_code(section))
            .map(addresses)
            .collect();
        if code.len() > CODE_RANGES {
            code = span(code.into_iter()).into_iter().collect();
        }
        let (table, count) = (file.header.e_phoff.get(LE), file.header.e_phnum.get(LE));
        let segments: &[ProgramHeader64<LE>] =
            file.region
                .array(table, count.into(), "the program headers")?;
        let loads = segments
            .iter()
            .filter(|segment| segment.p_type.get(LE) == elf::PT_LOAD);
        let loaded =
            span(loads.map(|segment| range(segment.p_vaddr.get(LE), segment.p_memsz.get(LE))))
                .or_else(|| {
                    span(
                        file.sections
                            .iter()
                            .filter(|section| ElfFile::is_loaded(section))
                            .map(addresses),
                    )
                });
        Ok(Self::Linked {
            code,
            loaded: loaded.unwrap_or(0..0),
        })
    }

    fn relocations(file: &ElfFile, kernels: &[KernelSymbol]) -> Parsed<Self> {
        let sections: BTreeSet<_> = kernels.iter().map(|kernel| kernel.section).collect();
        let has_kernels = |section| sections.contains(&section);
        let mut relocated = Vec::new();
        let mut allowance = file.region.len();
        for (kind, size) in [
            (elf::SHT_RELA, size_of::<Rela64<LE>>()),
            (elf::SHT_REL, size_of::<Rel64<LE>>()),
        ] {
            let tables: Vec<_> = file
                .of_type(kind)
                .filter(|table| has_kernels(table.sh_info.get(LE)))
                .collect();
            file.region.want(tables.iter().map(|table| extent(table)))?;
            for table in tables {
                allowance = (allowance.checked_sub(extent(table).1))
                    .ok_or_else(|| file.region.fail(0, "damaged: its relocations overlap"))?;
                let entries = file
                    .contents(table, "a table of relocations")?
                    .chunks_exact(size);
                relocated.extend(
                    entries.map(|entry| (table.sh_info.get(LE), little_endian(&entry[..8]))),
                );
            }
        }
        relocated.sort_unstable();
        Ok(Self::Relocatable(relocated))
    }

    pub fn of(&self, kernel: &KernelSymbol) -> Option<Placement> {
        match self {
            Self::Relocatable(relocated) => {
                let entry = (kernel.section, kernel.address.saturating_add(ENTRY_OFFSET));
                relocated
                    .binary_search(&entry)
                    .is_ok()
                    .then_some(Placement::Relocated)
            }
            Self::Linked { code, loaded } => Some(Placement::Linked {
                address: kernel.address,
                code: code.clone(),
                loaded: loaded.clone(),
            }),
        }
    }
}
