//! A set of the registers that can start with a value.

use crate::{File, Registers};

/// The SGPRs, the TTMPs and the first 256 VGPRs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RegisterSet([u64; WORDS]);

/// Two words of scalars and four of VGPRs, and one for a run that reaches past them.
const WORDS: usize = 7;

/// Registers as bits of a [`RegisterSet`].
#[derive(Clone, Copy)]
pub(super) struct Span {
    word: usize,
    shift: u16,
    /// A bit for each register. No operand has more than 32.
    pub all: u32,
}

impl Span {
    /// `None` for registers that a set does not follow.
    pub fn of(registers: Registers) -> Option<Self> {
        let bit = match (registers.file, registers.first) {
            (File::Sgpr, first) => first,
            (File::Ttmp, first) => 112 + first,
            (File::Vgpr, first @ ..256) => 128 + first,
            _ => return None,
        };
        Some(Self {
            word: usize::from(bit / 64),
            shift: bit % 64,
            all: ((1u64 << registers.count) - 1) as u32,
        })
    }
}

impl RegisterSet {
    pub const SCALARS: Self = Self([!0, !0, 0, 0, 0, 0, 0]);
    pub const VECTORS: Self = Self([0, 0, !0, !0, !0, !0, !0]);
    pub const ALL: Self = Self([!0; WORDS]);

    /// A bit for each register of `span` that is in the set.
    pub fn get(&self, span: Span) -> u32 {
        let pair = u128::from(self.0[span.word]) | u128::from(self.0[span.word + 1]) << 64;
        (pair >> span.shift) as u32 & span.all
    }

    pub fn insert(&mut self, span: Span) {
        let pair = u128::from(span.all) << span.shift;
        self.0[span.word] |= pair as u64;
        self.0[span.word + 1] |= (pair >> 64) as u64;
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
