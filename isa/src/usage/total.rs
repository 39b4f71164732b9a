//! What a function uses together with all that it leads to.

use alloc::vec::Vec;
use core::ops::Range;

use super::Need;
use super::inputs::{FirstReads, Read, ReadsByNeed, Tail};
use super::tally::Tally;
use crate::place_set::PlaceSet;
use crate::values::Effect;

/// The sum of one function, or of several that lead to one another.
#[derive(Debug, Default)]
pub(crate) struct Total {
    pub(super) tally: Tally,
    pub effect: Effect,
    /// The registers that it names. This is left empty for a kernel.
    pub named: PlaceSet,
    /// Without called functions, as are the rest.
    pub(super) extent: Option<Range<usize>>,
    pub(super) reads: Vec<Read>,
    written: PlaceSet,
}

impl Total {
    pub(super) fn cover(&mut self, bytes: &Range<usize>) {
        let extent = self.extent.get_or_insert(bytes.clone());
        *extent = extent.start.min(bytes.start)..extent.end.max(bytes.end);
    }

    /// Adds the first reads of its own functions, and those of the tails that were summed before.
    pub(super) fn add_reads(
        &mut self,
        own: &[FirstReads],
        tails: &[(&Tail, &Total)],
        is_cycle: bool,
    ) {
        for found in own {
            self.written.absorb(&found.written);
            self.reads.extend(&found.reads);
        }
        if is_cycle || !tails.is_empty() {
            self.reads = self.reads_with(tails, is_cycle);
        }
        for (_, next) in tails {
            self.written.absorb(&next.written);
            next.extent.iter().for_each(|bytes| self.cover(bytes));
        }
    }

    /// Its own reads and those of its tails. Several of them may come to one instruction, and each has a say in its need.
    fn reads_with(&self, tails: &[(&Tail, &Total)], is_cycle: bool) -> Vec<Read> {
        let judge = |read: &Read| {
            let own = match is_cycle {
                _ if self.tally.has_lost_paths() => u32::MAX,
                // In a cycle, any write can come before any read.
                true => read.operand_in(&self.written),
                false => self.written_before(read).unwrap_or(0),
            };
            let ways = tails.iter().filter_map(|(tail, total)| {
                Some(total.written_before(read)? | read.operand_in(&tail.written))
            });
            read.after_writes(ways.fold(own, |all, one| all | one))
        };
        let later = tails.iter().flat_map(|(tail, total)| {
            total
                .reads
                .iter()
                .filter(|read| !tail.written.contains(read.register))
        });
        let (mut tried, mut listed) = (ReadsByNeed::NONE, ReadsByNeed::NONE);
        let new = self
            .reads
            .iter()
            .chain(later)
            .filter(|read| tried.insert(read));
        new.map(judge).filter(|read| listed.insert(read)).collect()
    }

    /// A bit for each register of the read's operand that it may write on the way there. `None` if no way leads there.
    fn written_before(&self, read: &Read) -> Option<u32> {
        (self.extent.as_ref()).filter(|bytes| bytes.contains(&read.site.offset))?;
        let same = |own: &&Read| (own.register, own.site) == (read.register, read.site);
        Some(match self.reads.iter().rfind(same).map(|own| own.need) {
            Some(Need::PartOfOperand) => 0,
            Some(Need::Register) => read.operand_in(&self.written) & !read.bit(),
            _ => read.operand_in(&self.written),
        })
    }
}
