//! The `.hash` section of a linked code object, as a source of room.
//!
//! lld gives it a bucket of 4 bytes for every symbol, and a kernel has two symbols. With fewer buckets the
//! table still finds each of them.

use alloc::vec;
use alloc::vec::Vec;

use object::LittleEndian as LE;
use object::elf::{self, Sym64};
use object::pod::slice_from_all_bytes;
use object::read::StringTable;

use super::image::Image;

/// The index of the table, and its contents made shorter by `bytes`, or by as much as leaves one bucket.
pub(super) fn shortened(image: &Image, bytes: u64) -> Option<(usize, Vec<u8>)> {
    let link = |index: usize| Some(image.sections.get(index)?.sh_link.get(LE) as usize);
    let index = (image.sections.iter()).position(|it| it.sh_type.get(LE) == elf::SHT_HASH)?;
    let symbols: &[Sym64<LE>] = slice_from_all_bytes(image.contents(link(index)?)?).ok()?;
    let names = image.contents(link(link(index)?)?)?;
    let names: StringTable = StringTable::new(names);

    // The table is two counts, the buckets, and a link for each symbol.
    let old_count = (image.contents(index)?.len() / 4).checked_sub(2 + symbols.len())?;
    let count = old_count.saturating_sub(bytes.div_ceil(4) as usize).max(1);
    let (mut buckets, mut chains) = (vec![0u32; count], vec![0u32; symbols.len()]);
    for (number, symbol) in symbols.iter().enumerate().skip(1) {
        let name = names.get(symbol.st_name.get(LE)).ok()?;
        let bucket = &mut buckets[elf::hash(name) as usize % count];
        chains[number] = core::mem::replace(bucket, number as u32);
    }
    let counts = [count as u32, symbols.len() as u32];
    let words = counts.into_iter().chain(buckets).chain(chains);
    Some((index, words.flat_map(u32::to_le_bytes).collect()))
}
