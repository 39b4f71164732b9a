//! What a routine uses together with all that it leads to.

use alloc::vec::Vec;
use core::ops::Range;

use super::Need;
use super::inputs::{Read, ReadsByNeed};
use super::register_set::RegisterSet;
use super::tally::Tally;
use super::walk::{Routine, Tail};

/// The sum of one routine, or of several that lead to one another.
#[derive(Debug, Default)]
pub(super) struct Total {
    pub tally: Tally,
    /// Without called functions, as are the rest.
    pub extent: Option<Range<usize>>,
    pub reads: Vec<Read>,
    written: RegisterSet,
}

/// A way from the routines of a total into code that was summed before.
pub(super) struct Successor<'a> {
    pub total: &'a Total,
    /// `None` for a call.
    pub tail: Option<&'a Tail>,
}

impl Total {
    pub fn of(routines: &[&Routine], is_cycle: bool, successors: &[Successor]) -> Self {
        let mut total = Self::default();
        for routine in routines {
            total.tally.absorb(&routine.tally);
            total.written.absorb(&routine.written);
            total.reads.extend(&routine.reads);
            for (bytes, _) in &routine.stretches {
                total.cover(bytes);
            }
        }
        for way in successors {
            total.tally.absorb(&way.total.tally);
        }
        let tails = Vec::from_iter(
            successors
                .iter()
                .filter_map(|way| Some((way.tail?, way.total))),
        );
        if is_cycle || !tails.is_empty() {
            total.reads = total.reads_with(&tails, is_cycle);
        }
        for (_, next) in tails {
            total.written.absorb(&next.written);
            next.extent.iter().for_each(|bytes| total.cover(bytes));
        }
        total
    }

    fn cover(&mut self, bytes: &Range<usize>) {
        let extent = self.extent.get_or_insert(bytes.clone());
        *extent = extent.start.min(bytes.start)..extent.end.max(bytes.end);
    }

    /// Its own reads and those of its tails. Several of them may come to one instruction, and each has a say in its need.
    fn reads_with(&self, tails: &[(&Tail, &Total)], is_cycle: bool) -> Vec<Read> {
        let judge = |read: &Read| {
            let own = match is_cycle {
                _ if self.tally.has_lost_paths() => u32::MAX,
                // In a cycle, any write can come before any read.
                true => self.written.get(read.span),
                false => self.written_before(read).unwrap_or(0),
            };
            let ways = tails.iter().filter_map(|(tail, total)| {
                Some(total.written_before(read)? | tail.written.get(read.span))
            });
            read.after_writes(ways.fold(own, |all, one| all | one))
        };
        let later = tails.iter().flat_map(|(tail, total)| {
            let reads = total.reads.iter();
            reads.filter(|read| !read.is_in(&tail.touched))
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
        (self.extent.as_ref()).filter(|bytes| bytes.contains(&read.line.offset))?;
        let same = |own: &&Read| (own.register, own.line) == (read.register, read.line);
        Some(match self.reads.iter().rfind(same).map(|own| own.need) {
            Some(Need::PartOfOperand) => 0,
            Some(Need::Register) => self.written.get(read.span) & !read.bit,
            _ => self.written.get(read.span),
        })
    }
}
