//! Keeping the program headers true when sections move.

use alloc::vec::Vec;

use object::LittleEndian as LE;
use object::elf::{self, ProgramHeader64};
use object::read::elf::ProgramHeader;

use super::layout::Block;

pub(super) type Segment = ProgramHeader64<LE>;

/// Puts a section behind all others of its `PT_LOAD`, in the order of the blocks.
pub(super) fn move_to_segment_end(
    blocks: &mut [Block],
    section: usize,
    segments: &[Segment],
) -> Option<()> {
    let from = blocks.iter().position(|it| it.section == Some(section))?;
    let loads = segments
        .iter()
        .filter(|it| it.p_type.get(LE) == elf::PT_LOAD);
    let mut ranges = loads
        .map(|it| it.file_range(LE))
        .map(|(start, size)| start..start.saturating_add(size));
    let segment = ranges.find(|range| range.contains(&blocks[from].old_offset))?;
    let to = blocks.iter().rposition(|it| it.old_offset < segment.end)?;
    blocks[from].alignment?;
    blocks[from..=to].rotate_left(1);
    Some(())
}

/// A segment that covers the same sections as before, or `None` if there is none.
pub(super) fn follow(old: &Segment, changed: &[Block], segments: &[Segment]) -> Option<Segment> {
    let (start, size) = old.file_range(LE);
    let end = start.checked_add(size)?;
    let is_inside = |block: &&Block| block.old_size > 0 && (start..end).contains(&block.old_offset);
    let inside = Vec::from_iter(changed.iter().filter(is_inside));
    let (Some(&first), Some(&last)) = (inside.first(), inside.last()) else {
        return Some(*old);
    };
    let mut new = *old;
    let new_size = match old.p_type.get(LE) {
        elf::PT_NOTE => {
            if first.old_offset == start {
                new.p_offset.set(LE, first.offset);
                new.p_vaddr.set(LE, first.moved(old.p_vaddr.get(LE)));
                new.p_paddr.set(LE, first.moved(old.p_paddr.get(LE)));
            }
            let new_end = if last.old_end() == end {
                last.end()
            } else {
                end
            };
            let new_size = new_end.checked_sub(new.p_offset.get(LE))?;
            let sum = |size: fn(&Block) -> u64| inside.iter().map(|it| size(it)).sum::<u64>();
            let has_no_gap = new_size + sum(|it| it.old_size) == size + sum(|it| it.size);
            has_no_gap.then_some(new_size)?
        }
        elf::PT_LOAD if last.end() <= end => size,
        elf::PT_LOAD => {
            let (address, new_size) = (old.p_vaddr.get(LE), last.end() - start);
            let added = address.checked_add(size)?..address.checked_add(new_size)?;
            let is_in_the_way = |other: &Segment| {
                other.p_type.get(LE) == elf::PT_LOAD && added.contains(&other.p_vaddr.get(LE))
            };
            let is_free = old.p_memsz.get(LE) == size && !segments.iter().any(is_in_the_way);
            is_free.then_some(new_size)?
        }
        _ => return None,
    };
    new.p_filesz.set(LE, new_size);
    if old.p_memsz.get(LE) == size {
        new.p_memsz.set(LE, new_size);
    }
    Some(new)
}
