//! Moving sections to make room, and updating the headers that point at them.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use kdscope_binary::{extent, is_loaded};
use object::LittleEndian as LE;
use object::elf::{self, Dyn64, Sym64};
use object::pod::{Pod, bytes_of};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader};

use super::hash_table;
use super::image::{Image, Section};
use super::layout::{self, Block};
use super::segments::{Segment, follow, move_to_segment_end};
use crate::pieces::Patch;

/// New contents by the index of their section.
pub(crate) type NewContents = BTreeMap<usize, Vec<u8>>;

/// The loaded sections that no code refers to.
const TABLES: [elf::SectionType; 11] = [
    elf::SHT_NOTE,
    elf::SHT_DYNSYM,
    elf::SHT_STRTAB,
    elf::SHT_HASH,
    elf::SHT_GNU_HASH,
    elf::SHT_GNU_VERSYM,
    elf::SHT_GNU_VERDEF,
    elf::SHT_GNU_VERNEED,
    elf::SHT_REL,
    elf::SHT_RELA,
    elf::SHT_RELR,
];

/// No ELF structure needs more alignment in the file. A larger `sh_addralign` only concerns the address that the linker assigns.
const FILE_ALIGNMENT: u64 = 8;

impl Image<'_> {
    /// The changes that put these contents in, to be made in order, or `None` if there is no room.
    pub fn replace(&self, mut contents: NewContents) -> Option<Vec<Patch>> {
        let old = |index: &usize| extent(&self.sections[*index]);
        if (contents.iter()).all(|(index, new)| new.len() as u64 == old(index).1) {
            let patch = |(index, bytes)| Patch {
                offset: old(&index).0,
                bytes,
            };
            return Some(contents.into_iter().map(patch).collect());
        }
        if let Some(patches) = self.rearrange(&contents, None) {
            return Some(patches);
        }
        let growth = |(index, new): (_, &Vec<u8>)| (new.len() as u64).saturating_sub(old(index).1);
        let growth: u64 = contents.iter().map(growth).sum();
        contents.extend(hash_table::shortened(
            self,
            growth.next_multiple_of(FILE_ALIGNMENT),
        ));
        // In a small code object, a whole hash table fits the gap before the code.
        [None, Some(elf::SHT_GNU_HASH), Some(elf::SHT_HASH)]
            .into_iter()
            .find_map(|last| self.rearrange(&contents, last))
    }

    /// The table of the type `last` goes to the end of its segment. All else keeps its order.
    fn rearrange(
        &self,
        contents: &NewContents,
        last: Option<elf::SectionType>,
    ) -> Option<Vec<Patch>> {
        let segments = self.header.program_headers(LE, self.bytes).ok()?;
        let mut blocks = self.blocks(segments, contents)?;
        if let Some(kind) = last {
            let table = self
                .sections
                .iter()
                .position(|it| it.sh_type.get(LE) == kind)?;
            move_to_segment_end(&mut blocks, table, segments)?;
        }
        layout::place(&mut blocks, self.bytes.len() as u64)?;
        let is_replaced =
            |block: &Block| block.section.is_some_and(|it| contents.contains_key(&it));
        blocks.retain(|block| block.is_changed() || is_replaced(block));

        let cleared = |block: &Block| Patch {
            offset: block.old_offset,
            bytes: vec![0; block.old_size as usize],
        };
        let mut patches = Vec::from_iter(blocks.iter().map(cleared));
        for block in &blocks {
            let index = block.section?;
            let bytes = match contents.get(&index) {
                Some(new) => new.clone(),
                None => self.contents(index)?.into(),
            };
            patches.push(Patch {
                offset: block.offset,
                bytes,
            });
            let header = self.section_header(block, !segments.is_empty())?;
            patches.push(record_patch(self.header.e_shoff.get(LE), index, &header));
        }
        for (index, segment) in segments.iter().enumerate() {
            let new = follow(segment, &blocks, segments)?;
            patches.push(record_patch(self.header.e_phoff.get(LE), index, &new));
            patches.extend(self.dynamic_entries(segment, &blocks)?);
        }
        Some(patches)
    }

    /// Every part of the file in order, or `None` if they overlap.
    fn blocks(&self, segments: &[Segment], contents: &NewContents) -> Option<Vec<Block>> {
        let mut blocks = Vec::from([
            Block::fixed(0, size_of_val(self.header) as u64),
            Block::fixed(
                self.header.e_shoff.get(LE),
                size_of_val(self.sections) as u64,
            ),
        ]);
        if !segments.is_empty() {
            blocks.push(Block::fixed(
                self.header.e_phoff.get(LE),
                size_of_val(segments) as u64,
            ));
        }
        // No section may pass the start of a segment.
        let loads = segments
            .iter()
            .filter(|it| it.p_type.get(LE) == elf::PT_LOAD);
        blocks.extend(loads.map(|load| Block::fixed(load.p_offset.get(LE), 0)));
        let with_symbols = self.sections_with_symbols()?;
        for (index, section) in self.sections.iter().enumerate().skip(1) {
            let (kind, old_size) = (section.sh_type.get(LE), extent(section).1);
            let alignment = section.sh_addralign.get(LE).max(1);
            let alignment = if segments.is_empty() || !is_loaded(section) {
                Some(alignment.min(FILE_ALIGNMENT))
            } else {
                let is_table = TABLES.contains(&kind) && !with_symbols.contains(&index);
                (is_table && alignment <= FILE_ALIGNMENT).then_some(alignment)
            };
            blocks.push(Block {
                size: contents
                    .get(&index)
                    .map_or(old_size, |new| new.len() as u64),
                alignment,
                is_note: kind == elf::SHT_NOTE,
                section: Some(index),
                ..Block::fixed(section.sh_offset.get(LE), old_size)
            });
        }
        blocks.sort_by_key(|block| (block.old_offset, block.old_size, block.section));
        self.with_used_gaps(blocks)
    }

    /// Adds a fixed block for each gap that is not all zeros, as something unknown may use it.
    fn with_used_gaps(&self, sorted: Vec<Block>) -> Option<Vec<Block>> {
        let (mut blocks, mut end, size) = (Vec::new(), 0, self.bytes.len() as u64);
        for block in sorted {
            let is_inside = |offset| (end..=size).contains(&offset);
            if block.old_size == 0 && !is_inside(block.old_offset) {
                continue;
            }
            if !is_inside(block.old_offset) || block.old_size > size - block.old_offset {
                return None;
            }
            let gap = &self.bytes[end as usize..block.old_offset as usize];
            if gap.iter().any(|&byte| byte != 0) {
                blocks.push(Block::fixed(end, gap.len() as u64));
            }
            end = block.old_end();
            blocks.push(block);
        }
        Some(blocks)
    }

    fn sections_with_symbols(&self) -> Option<BTreeSet<usize>> {
        let mut indices = BTreeSet::new();
        for table in self.sections {
            if [elf::SHT_SYMTAB, elf::SHT_DYNSYM].contains(&table.sh_type.get(LE)) {
                let symbols: &[Sym64<LE>] = table.data_as_array(LE, self.bytes).ok()?;
                indices.extend(symbols.iter().map(|it| usize::from(it.st_shndx.get(LE).0)));
            }
        }
        Some(indices)
    }

    fn section_header(&self, block: &Block, is_linked: bool) -> Option<Section> {
        let mut section = self.sections[block.section?];
        if is_linked && is_loaded(&section) {
            section
                .sh_addr
                .set(LE, block.moved(section.sh_addr.get(LE)));
        }
        section.sh_offset.set(LE, block.offset);
        if block.size != block.old_size {
            section.sh_size.set(LE, block.size);
        }
        Some(section)
    }

    /// The entries of a dynamic segment that point at a changed block.
    fn dynamic_entries(&self, segment: &Segment, changed: &[Block]) -> Option<Vec<Patch>> {
        let entries = segment.dynamic(LE, self.bytes).ok()?.unwrap_or_default();
        let mut patches = Vec::new();
        let is_address = |it: &Dyn64<LE>| it.is_address(LE) || it.tag(LE) == elf::DT_RELR;
        for (index, old) in entries.iter().enumerate().filter(|(_, it)| is_address(it)) {
            let address = old.d_val.get(LE);
            let holds_it = |block: &&Block| {
                let section = block.section.map(|index| &self.sections[index]);
                section.is_some_and(|section| {
                    let offset = address.checked_sub(section.sh_addr.get(LE));
                    is_loaded(section) && offset.is_some_and(|it| it < block.old_size)
                })
            };
            if let Some(block) = changed.iter().find(holds_it) {
                let mut new = *old;
                new.d_val.set(LE, block.moved(address));
                patches.push(record_patch(segment.p_offset.get(LE), index, &new));
            }
        }
        Some(patches)
    }
}

/// Replaces one record of the table at `table`.
fn record_patch<T: Pod>(table: u64, index: usize, record: &T) -> Patch {
    Patch {
        offset: table + (index * size_of::<T>()) as u64,
        bytes: bytes_of(record).into(),
    }
}
