//! Sets of registers, a bit for each [`Place`].

use crate::Operand;
use crate::operand::Place;

/// A set of the places below `64 * (WORDS - 1)`. The last word stands for all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

/// The registers that can start with a value: the SGPRs, the TTMPs and the first 256 VGPRs.
pub(super) type RegisterSet = Set<8>;

/// Any registers and constants.
pub(super) type PlaceSet = Set<{ Place::COUNT / 64 }>;

/// An operand's registers as bits of a [`Set`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    word: usize,
    shift: u8,
    count: u8,
}

impl Span {
    pub fn of(operand: &Operand) -> Self {
        Self {
            word: usize::from(operand.place.0 / 64),
            shift: (operand.place.0 % 64) as u8,
            count: operand.count,
        }
    }

    /// A bit for each register.
    pub fn all(self) -> u32 {
        ((1u64 << self.count) - 1) as u32
    }

    /// The word and the bits in it, unless it reaches into a second word.
    pub fn in_one_word(self) -> Option<(usize, u64)> {
        let bits = ((1u64 << self.count) - 1) << self.shift;
        (self.shift + self.count <= 64).then_some((self.word, bits))
    }
}

impl Default for RegisterSet {
    fn default() -> Self {
        Self::NONE
    }
}

impl RegisterSet {
    pub const SCALARS: Self = Self([!0, !0, !0, 0, 0, 0, 0, 0]);
    pub const VECTORS: Self = Self([0, 0, 0, !0, !0, !0, !0, !0]);
    /// All that cannot start with a value.
    pub const OTHERS: Self = Self([0, 0, 0, 0, 0, 0, 0, !0]);
}

impl<const WORDS: usize> Set<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([!0; WORDS]);

    pub fn word(&self, index: usize) -> u64 {
        self.0[index.min(WORDS - 1)]
    }

    pub fn insert_in_word(&mut self, index: usize, bits: u64) {
        self.0[index.min(WORDS - 1)] |= bits;
    }

    /// A bit for each register of `span` that is in the set.
    pub fn get(&self, span: Span) -> u32 {
        let pair = u128::from(self.word(span.word)) | u128::from(self.word(span.word + 1)) << 64;
        (pair >> span.shift) as u32 & span.all()
    }

    /// Adds the registers of `span` that have a bit in `chosen`.
    pub fn insert(&mut self, span: Span, chosen: u32) {
        let pair = u128::from(chosen) << span.shift;
        self.insert_in_word(span.word, pair as u64);
        self.insert_in_word(span.word + 1, (pair >> 64) as u64);
    }

    /// Adds `other`, and tells whether that changed anything.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let mut added = 0;
        for (own, other) in self.0.iter_mut().zip(other.0) {
            added |= other & !*own;
            *own |= other;
        }
        added != 0
    }
}
