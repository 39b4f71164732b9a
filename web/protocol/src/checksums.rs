//! What a file held when it was opened.
//!
//! Chromium refuses to read a file that has changed since it was chosen. Firefox reads the new
//! bytes at the old offsets and says nothing, so every later read is held against these.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

/// Checksums of some or all of a file's blocks, by their offsets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checksums(BTreeMap<u64, u64>);

impl Checksums {
    pub const BLOCK: u64 = 256 << 10;

    /// A file's first and last block. They hold its headers and tables, so a rebuild changes them.
    pub fn ends(size: u64) -> Vec<Range<u64>> {
        let mut starts = vec![0, Self::block_of(size.saturating_sub(1))];
        starts.dedup();
        let block = |start: u64| start..size.min(start + Self::BLOCK);
        starts.into_iter().map(block).collect()
    }

    /// Whether a file of this size has no block but its ends.
    pub fn ends_cover(size: u64) -> bool {
        size <= 2 * Self::BLOCK
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes whole blocks that start at `start`. Only the file's last block may be short.
    pub fn record(&mut self, start: u64, bytes: &[u8]) {
        self.0
            .extend(Self::blocks(start, bytes).map(|(start, block)| (start, checksum(block))));
    }

    /// What to read for `range` of a file of `size` bytes, so that each known block in it is whole.
    pub fn widen(&self, range: &Range<u64>, size: u64) -> Range<u64> {
        let mut known = self.0.range(Self::block_of(range.start)..range.end);
        match known.next() {
            Some(_) => {
                Self::block_of(range.start)..size.min(range.end.next_multiple_of(Self::BLOCK))
            }
            None => range.clone(),
        }
    }

    /// Whether the bytes of a range from [`Self::widen`] are as they were.
    pub fn agree_with(&self, start: u64, bytes: &[u8]) -> bool {
        Self::blocks(start, bytes)
            .all(|(start, block)| self.0.get(&start).is_none_or(|&sum| sum == checksum(block)))
    }

    fn block_of(offset: u64) -> u64 {
        offset - offset % Self::BLOCK
    }

    fn blocks(start: u64, bytes: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
        let starts = (0..).map(move |index| start + index * Self::BLOCK);
        starts.zip(bytes.chunks(Self::BLOCK as usize))
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: u64 = Checksums::BLOCK;
    const SIZE: u64 = 3 * BLOCK + 100;

    fn reads_the_same(checksums: &Checksums, file: &[u8], range: Range<u64>) -> bool {
        let wide = checksums.widen(&range, SIZE);
        assert!(wide.start <= range.start && range.end <= wide.end);
        checksums.agree_with(wide.start, &file[wide.start as usize..wide.end as usize])
    }

    #[test]
    fn one_changed_byte_spoils_the_reads_of_its_block_alone() {
        let mut file = vec![7; SIZE as usize];
        let mut checksums = Checksums::default();
        checksums.record(0, &file);
        file[BLOCK as usize + 5] = 8;
        assert!(reads_the_same(&checksums, &file, 10..BLOCK));
        assert!(reads_the_same(&checksums, &file, SIZE - 1..SIZE));
        assert!(!reads_the_same(&checksums, &file, 10..BLOCK + 1));
        assert!(!reads_the_same(&checksums, &file, BLOCK + 9..BLOCK + 10));
    }

    #[test]
    fn the_ends_are_checked_before_the_rest_is_known() {
        let mut file = vec![7; SIZE as usize];
        let mut checksums = Checksums::default();
        for end in Checksums::ends(SIZE) {
            checksums.record(end.start, &file[end.start as usize..end.end as usize]);
        }
        file[SIZE as usize - 1] = 8;
        let middle = BLOCK + 1..BLOCK + 2;
        assert_eq!(checksums.widen(&middle, SIZE), middle);
        assert!(!reads_the_same(&checksums, &file, BLOCK + 1..3 * BLOCK + 1));
    }
}
