use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use super::field::RESERVED;
use super::{Field, Word};
use crate::target::Family;

/// A word at its place in one descriptor, read by one family's rows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlacedWord {
    /// The table's entry.
    pub word: &'static Word,
    /// Where its bytes start.
    pub offset: usize,
    /// The key in front of a shader register.
    pub key: Option<u32>,
    pub(crate) family: Family,
}

// Rows are compared by place and name: comparing their explanations would be slow and say no more.
impl PartialEq for PlacedWord {
    fn eq(&self, other: &Self) -> bool {
        let identity = |w: &Self| {
            (
                w.offset,
                w.key,
                w.family,
                w.word.name,
                w.word.label,
                w.word.size,
            )
        };
        identity(self) == identity(other)
    }
}

impl PlacedWord {
    pub(crate) fn fixed(word: &'static Word, family: Family) -> Self {
        Self {
            word,
            offset: word.at,
            key: None,
            family,
        }
    }

    /// The word's name; for a plain number, its field's.
    pub fn id(&self) -> String {
        match (self.word.name, self.key, self.word.fields.first()) {
            ("", Some(key), _) => format!("register_{key:#x}"),
            ("", None, Some(field)) => field.name.to_string(),
            ("", None, None) => format!("reserved_{:#x}", self.offset),
            (name, ..) => name.to_string(),
        }
    }

    /// Whether it holds several fields rather than one number.
    pub fn is_packed(&self) -> bool {
        !self.word.name.is_empty()
    }

    /// Its bytes within the descriptor.
    pub fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.word.size
    }

    /// The rows that apply, without the reserved gaps between them.
    pub(crate) fn named_slots(self) -> impl Iterator<Item = Slot> {
        let rows = self
            .word
            .fields
            .iter()
            .filter(move |field| field.families.contains(self.family));
        rows.map(move |field| Slot {
            word: self,
            field,
            low: field.low,
            width: field.width,
        })
    }

    /// Every bit of the word, lowest first, reserved ranges included.
    pub fn slots(self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.named_slots().collect();
        slots.sort_unstable_by_key(|slot| slot.low);
        let mut index = 0;
        let mut low = 0;
        while low < self.word.size * 8 {
            let next = slots.get(index).map_or(self.word.size * 8, |slot| slot.low);
            if next > low {
                slots.insert(
                    index,
                    Slot {
                        word: self,
                        field: &RESERVED,
                        low,
                        width: next - low,
                    },
                );
            }
            low = slots[index].low + slots[index].width;
            index += 1;
        }
        slots
    }
}

/// A field at its place in one descriptor.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Slot {
    /// The word that holds it.
    pub word: PlacedWord,
    /// The table's row.
    pub field: &'static Field,
    /// The lowest bit, counted within the word.
    pub low: usize,
    /// The number of bits.
    pub width: usize,
}

impl PartialEq for Slot {
    fn eq(&self, other: &Self) -> bool {
        self.low == other.low && self.word == other.word
    }
}

impl Slot {
    /// The stable id, such as `compute_pgm_rsrc1.priority`.
    pub fn id(&self) -> String {
        if self.word.is_packed() {
            format!("{}.{}", self.word.word.name, self.name())
        } else {
            self.word.id()
        }
    }

    /// The id without its word.
    pub fn name(&self) -> String {
        if !self.word.is_packed() {
            self.word.id()
        } else if core::ptr::eq(self.field, &RESERVED) {
            format!("reserved_{}", self.range().replace(':', "_"))
        } else {
            self.field.name.to_string()
        }
    }

    /// The bits within the word, as a datasheet writes them: `9:6`.
    pub fn range(&self) -> String {
        match self.width {
            1 => self.low.to_string(),
            width => format!("{}:{}", self.low + width - 1, self.low),
        }
    }

    /// The bits, counted from the start of the descriptor.
    pub fn bits(&self) -> Range<usize> {
        let first = self.word.offset * 8 + self.low;
        first..first + self.width
    }

    /// The largest raw value, unless the field is wider than 64 bits.
    pub fn max(&self) -> Option<u64> {
        (self.width <= 64).then(|| u64::MAX >> (64 - self.width))
    }
}
