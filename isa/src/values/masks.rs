//! Which lanes a scalar register's bits stand for.
//!
//! A vector instruction leaves the inactive lanes alone, so a VGPR can hold different values in different lanes. The state
//! therefore sorts the lanes into a few partitions, as EXEC parts them, and has the VGPRs of each. To see which partitions
//! a saved mask brings back, each scalar register has what is known of its bit for the lanes of each partition.

use crate::operation::TruthTable;

pub(super) const PARTITIONS: usize = 8;

/// A bit for each partition.
pub(super) type Partitions = u8;

pub(super) fn each(partitions: Partitions) -> impl Iterator<Item = usize> {
    (0..PARTITIONS).filter(move |partition| partitions >> partition & 1 == 1)
}

/// The partitions whose lanes surely have their bit set, and those whose lanes surely have it clear.
///
/// A register holds the bits of the lanes 0 to 31 or of 32 to 63, depending on its place in a pair. So it has the two sets for
/// either case. They are the four bytes of one number, as whole rows of them are changed at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MaskBits(u32);

const EACH_BYTE: u32 = 0x0101_0101;

impl MaskBits {
    pub const UNKNOWN: Self = Self(0);
    pub const SET: Self = Self(0x0000_ffff);
    pub const CLEAR: Self = Self(0xffff_0000);

    /// For register `half` of a pair.
    pub fn new(half: usize, set: Partitions, clear: Partitions) -> Self {
        Self((u32::from(set) | u32::from(clear) << 16) << (8 * half))
    }

    /// The partitions that have `bit`, if this is register `half` of a pair.
    pub fn with_bit(self, half: usize, bit: bool) -> Partitions {
        (self.0 >> (8 * half + if bit { 0 } else { 16 })) as u8
    }

    /// Adds what `other` knows.
    pub fn and_also(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// What both know. A partition that one side lacks takes the other side's.
    pub fn join(self, own: Partitions, other: Self, others: Partitions) -> Self {
        let absent = |present: Partitions| u32::from(!present) * EACH_BYTE;
        Self((self.0 | absent(own)) & (other.0 | absent(others)) & !absent(own | others))
    }

    /// What is known of the partitions other than these.
    pub fn without(self, partitions: Partitions) -> Self {
        Self(self.0 & !(u32::from(partitions) * EACH_BYTE))
    }

    /// After the lanes of one partition were added to another, which may have been empty.
    pub fn merged(self, from: usize, into: usize, was_empty: bool) -> Self {
        let (own, arriving) = (EACH_BYTE << into, (self.0 >> from & EACH_BYTE) << into);
        Self(self.0 & !own | arriving & if was_empty { own } else { self.0 })
    }

    pub fn combine(self, table: TruthTable, other: Self) -> Self {
        let may_be = |bits: Self, bit: bool| !(if bit { bits.0 >> 16 } else { bits.0 }) & 0xffff;
        let mut possible = [0; 2];
        for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
            possible[usize::from(table.of(a, b))] |= may_be(self, a) & may_be(other, b);
        }
        Self(!possible[0] & 0xffff | !possible[1] << 16)
    }
}
