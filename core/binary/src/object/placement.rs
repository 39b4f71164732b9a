//! Where descriptors sit in relation to their code.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::descriptor::Placement;
use object::LittleEndian as LE;
use object::elf::{self, Rel64, Rela64};

use super::symbols::KernelSymbol;
use crate::elf::{ElfFile, extent, is_loaded};
use crate::region::{Parsed, little_endian};

/// Where both layouts keep the entry offset.
const ENTRY_OFFSET: u64 = 16;
/// Every kernel gets a copy of the ranges of code. Past this many, those far from its entry are joined.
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

/// The address of a kernel's code, given its descriptor's address and bytes.
pub(super) fn entry(address: u64, descriptor: &[u8]) -> u64 {
    address.wrapping_add(little_endian(&descriptor[ENTRY_OFFSET as usize..][..8]))
}

/// At most [`CODE_RANGES`] ranges, which hold `entry` exactly if `code` does. A longer `code` must be sorted and disjoint.
fn around(code: &[Range<u64>], entry: u64) -> Vec<Range<u64>> {
    if code.len() <= CODE_RANGES {
        return code.into();
    }
    let joined = |ranges: &[Range<u64>]| Some(ranges.first()?.start..ranges.last()?.end);
    let (before, after) = code.split_at(code.partition_point(|range| range.start <= entry));
    let (near, far) = after.split_at(after.len().min(CODE_RANGES - 2));
    joined(before)
        .into_iter()
        .chain(near.iter().cloned())
        .chain(joined(far))
        .collect()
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
            code.sort_unstable_by_key(|range| range.start);
            code.dedup_by(|next, joined| {
                let overlaps = next.start < joined.end;
                if overlaps {
                    joined.end = joined.end.max(next.end);
                }
                overlaps
            });
        }
        let loads = file
            .segments()?
            .iter()
            .filter(|segment| segment.p_type.get(LE) == elf::PT_LOAD);
        let loaded =
            span(loads.map(|segment| range(segment.p_vaddr.get(LE), segment.p_memsz.get(LE))))
                .or_else(|| {
                    span(
                        file.sections
                            .iter()
                            .filter(|section| is_loaded(section))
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

    pub fn of(&self, kernel: &KernelSymbol, descriptor: &[u8]) -> Option<Placement> {
        match self {
            Self::Relocatable(relocated) => {
                let field = (kernel.section, kernel.address.saturating_add(ENTRY_OFFSET));
                relocated
                    .binary_search(&field)
                    .is_ok()
                    .then_some(Placement::Relocated)
            }
            Self::Linked { code, loaded } => Some(Placement::Linked {
                address: kernel.address,
                code: around(code, entry(kernel.address, descriptor)),
                loaded: loaded.clone(),
            }),
        }
    }
}
