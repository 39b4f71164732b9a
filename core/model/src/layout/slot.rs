use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use super::field::{RESERVED, UNKNOWN};
use super::{Field, Setting, Word};
use crate::target::Family;

/// A word at its place in one descriptor, read by one family's rows.
#[derive(Clone, Copy, Debug)]
pub struct PlacedWord {
    /// The table's entry.
    pub word: &'static Word,
    /// Where its bytes start.
    pub offset: usize,
    /// The key in front of a shader register.
    pub key: Option<u32>,
    pub family: Family,
    /// Whether an earlier register of the list has the same key.
    pub repeats: bool,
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
    pub fn fixed(word: &'static Word, family: Family) -> Self {
        Self {
            word,
            offset: word.at,
            key: None,
            family,
            repeats: false,
        }
    }

    /// Says so where the word's layout is not known on this processor.
    pub fn caveat(&self) -> Option<String> {
        (!self.word.known.contains(self.family)).then(|| {
            let named = match self.named_slots().next() {
                Some(_) => "Only the bits that llc was seen to write are named",
                None => "Its bits are shown raw",
            };
            format!(
                "The layout of this word is not known for {}. {named}.",
                self.family.name()
            )
        })
    }

    /// The word's name; for a plain number, its field's.
    pub fn id(&self) -> String {
        match (self.word.name, self.key, self.word.fields.first()) {
            ("", _, Some(field)) if !field.name.is_empty() => field.name.to_string(),
            ("", Some(key), _) if self.repeats => format!("register_{key:#x}_{}", self.offset / 8),
            ("", Some(key), _) => format!("register_{key:#x}"),
            ("", None, _) => format!("reserved_{:#x}", self.offset),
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
    pub fn named_slots(self) -> impl Iterator<Item = Slot> {
        let rows = self
            .word
            .fields
            .iter()
            .filter(move |field| field.families.contains(self.family));
        rows.map(move |field| self.slot_of(field))
    }

    /// The row that applies and has this id.
    #[inline(always)]
    pub(crate) fn named_slot(&self, id: &str) -> Option<Slot> {
        // Lengths rule out nearly every word and row, and are much cheaper to compare than text.
        let (id, word) = (id.as_bytes(), self.word.name.as_bytes());
        let name = match word.len() {
            0 => id,
            dot if dot < id.len() && id[dot] == b'.' && id[..dot] == *word => &id[dot + 1..],
            _ => return None,
        };
        for field in self.word.fields {
            if field.name.len() == name.len()
                && !name.is_empty()
                && field.families.contains(self.family)
                && field.name.as_bytes() == name
            {
                return Some(self.slot_of(field));
            }
        }
        None
    }

    /// The row that applies and holds this setting.
    pub fn slot_for(&self, setting: Setting) -> Option<Slot> {
        let holds =
            |field: &&Field| field.setting == Some(setting) && field.families.contains(self.family);
        Some(self.slot_of(self.word.fields.iter().find(holds)?))
    }

    /// The bits that an id such as `reserved_31_27` spells, named or not: a table that grows must not end a script's id.
    pub(crate) fn spelt_slot(self, id: &str) -> Option<Slot> {
        let name = id.strip_prefix(self.word.name)?.strip_prefix('.')?;
        let (kind, range) = name.split_once('_')?;
        let field = [&RESERVED, &UNKNOWN]
            .into_iter()
            .find(|it| it.name == kind)?;
        let (high, low) = range.split_once('_').unwrap_or((range, range));
        let (high, low): (usize, usize) = (high.parse().ok()?, low.parse().ok()?);
        (low <= high && high < self.word.size * 8).then(|| Slot {
            word: self,
            field,
            low,
            width: high - low + 1,
        })
    }

    fn slot_of(self, field: &'static Field) -> Slot {
        Slot {
            word: self,
            field,
            low: field.low,
            width: field.width,
        }
    }

    /// Every bit of the word, lowest first, reserved ranges included.
    pub fn slots(self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.named_slots().collect();
        slots.sort_by_key(|slot| slot.low);
        let is_known = self.word.known.contains(self.family);
        let filler = if is_known { &RESERVED } else { &UNKNOWN };
        let mut index = 0;
        let mut low = 0;
        while low < self.word.size * 8 {
            let next = slots.get(index).map_or(self.word.size * 8, |slot| slot.low);
            if next > low {
                slots.insert(
                    index,
                    Slot {
                        word: self,
                        field: filler,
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
        } else if self.is_filler() {
            format!("{}_{}", self.field.name, self.range().replace(':', "_"))
        } else {
            self.field.name.to_string()
        }
    }

    /// Whether it stands for bits that no row claims.
    #[doc(hidden)]
    pub fn is_filler(&self) -> bool {
        core::ptr::eq(self.field, &RESERVED) || core::ptr::eq(self.field, &UNKNOWN)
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
