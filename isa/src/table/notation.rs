//! Numbers in an instruction that name no register, and how the text spells them.

use super::{Bits, Word};

/// Where a modifier or an immediate operand is in the word.
#[derive(Debug)]
pub(crate) struct Number {
    /// Low bits first.
    pub bits: &'static [Bits],
    pub is_signed: bool,
    pub notation: &'static Notation,
}

impl Number {
    pub fn of(&self, word: &Word) -> i32 {
        let (mut value, mut count) = (0, 0);
        for bits in self.bits {
            value |= bits.of(word) << count;
            count += bits.count;
        }
        match self.is_signed {
            true => (value << (32 - count)) as i32 >> (32 - count),
            false => value as i32,
        }
    }

    /// Stores as many of the low bits of `value` as there is room for.
    pub fn put(&self, word: &mut Word, mut value: i32) {
        for bits in self.bits {
            bits.put(word, value as u32);
            value >>= bits.count;
        }
    }
}

/// A value has its name if it has one, and else the prefix and the number in the style.
#[derive(Debug)]
pub(crate) struct Notation {
    pub style: Style,
    pub prefix: &'static str,
    pub names: Names,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Style {
    Decimal,
    Hex,
    HexAbove(i32),
    /// Eight lane numbers of three bits.
    Lanes,
    /// The offset of `ds_swizzle_b32`. gfx9 adds the modes FFT and ROTATE.
    Swizzle {
        has_modes: bool,
    },
    /// `hwreg(..)`. The names are those of the registers alone.
    HardwareRegister,
    /// `sendmsg(..)`. Before gfx11, the id leaves room for an operation and a stream.
    Message {
        has_operation: bool,
    },
    /// Named parts, such as wait counters, with the prefix between them. Each has a mask.
    Parts {
        parts: &'static [(u16, Names)],
        ignored: u16,
    },
}

/// The texts of some values, by rising value. An empty text means that the value goes unsaid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Names {
    /// Each value, with where its text ends.
    pub values: &'static [(u16, u16)],
    pub texts: &'static str,
}

impl Names {
    fn text(self, index: usize) -> &'static str {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.values[before].1);
        &self.texts[start.into()..self.values[index].1.into()]
    }

    pub fn of(self, value: i32) -> Option<&'static str> {
        let index = self.values.binary_search_by_key(&value, |it| it.0.into());
        index.ok().map(|index| self.text(index))
    }

    pub fn iter(self) -> impl Iterator<Item = (i32, &'static str)> {
        (0..self.values.len()).map(move |index| (self.values[index].0.into(), self.text(index)))
    }
}
