//! Bytes, their layout and target, and what else is known about them.

mod code;
mod facts;
mod launch;
mod loading;
mod lookup;
mod meaning;
mod name;
mod packet;
mod quantity;
mod spelling;
mod statement;
mod typed;

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

pub use code::{Citation, Code, Counted, Extras, Memory, NoCode, Reach, Usage, place_of, words_of};
pub use code::{abridged, cited, gaps, name_unknown_word};
pub use facts::{Argument, Facts, Metadata, Origin, Placement, ProcessorSource};
pub use launch::Launch;
pub use loading::{LoadFault, Loading};
pub use lookup::UnknownField;
pub use meaning::counted;
pub use name::{demangle, printable};
pub use packet::{Packet, volume};
pub use quantity::count_of;
pub use quantity::parse_count;
pub use spelling::{NameMatch, SoughtName, neutral_spelling};
pub use statement::{HIDDEN, public_statement};
pub use typed::EditError;

use crate::layout::{Layout, PlacedWord, Reading, Setting, Slot, Stage};
use crate::target::Target;

/// The bytes do not have their layout's size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found} bytes do not fit the {} layout, which has {}", .layout.title(), match .layout.size() {
    Some(size) => alloc::format!("{size}"),
    None => "8 for each register".into(),
})]
pub struct SizeError {
    /// The layout that was asked for.
    pub layout: Layout,
    /// The number of bytes given.
    pub found: usize,
}

/// How much of a descriptor the input gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents<'a> {
    /// Every bit.
    Whole,
    /// Some of the bits; see [`Descriptor::unknown_mask`].
    Fragment,
    /// No bit, and only what a compiler, a driver or a profiler counted.
    Counts(&'a Metadata),
}

impl Contents<'_> {
    /// Whether there are bytes to show, edit and export.
    pub fn has_bits(self) -> bool {
        !matches!(self, Self::Counts(_))
    }
}

/// One descriptor. Any bytes of the right length decode on any processor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Descriptor {
    layout: Layout,
    bytes: Vec<u8>,
    /// A set bit for each bit that the input did not give; empty when it gave all.
    unknown: Vec<u8>,
    /// Whose rules the bytes are read by. Changing it re-reads the same bytes.
    pub target: Target,
    /// What the bytes themselves do not say.
    pub facts: Facts,
}

impl Descriptor {
    /// A descriptor whose every bit is known.
    pub fn new(layout: Layout, target: Target, bytes: Vec<u8>) -> Result<Self, SizeError> {
        if layout
            .size()
            .map_or(bytes.len().is_multiple_of(8), |size| bytes.len() == size)
        {
            Ok(Self {
                layout,
                bytes,
                unknown: Vec::new(),
                target,
                facts: Facts::default(),
            })
        } else {
            Err(SizeError {
                layout,
                found: bytes.len(),
            })
        }
    }

    /// A fragment with no bit known yet, or a list of no registers.
    pub fn unknown(layout: Layout, target: Target) -> Self {
        let size = layout.size().unwrap_or(0);
        Self {
            layout,
            bytes: vec![0; size],
            unknown: vec![0xff; size],
            target,
            facts: Facts::default(),
        }
    }

    /// How the bytes are arranged.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The bytes. Unknown bits read as zero here; see [`Self::unknown_mask`].
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A set bit for each unknown bit, or `None` when every bit is known.
    pub fn unknown_mask(&self) -> Option<&[u8]> {
        (!self.unknown.is_empty()).then_some(&self.unknown)
    }

    /// Whether the input gave none of its bits.
    #[doc(hidden)]
    pub fn is_blank(&self) -> bool {
        self.unknown.len() == self.bytes.len() && self.unknown.iter().all(|&mask| mask == 0xff)
    }

    /// How much of the descriptor the input gave.
    pub fn contents(&self) -> Contents<'_> {
        match &self.facts.metadata {
            Some(counts) if self.is_blank() => Contents::Counts(counts),
            _ if self.unknown.is_empty() => Contents::Whole,
            _ => Contents::Fragment,
        }
    }

    /// Lower-case hex, with `?` for each digit that is not wholly known.
    pub fn hex(&self) -> alloc::string::String {
        let digits = base16ct::lower::encode_string(&self.bytes);
        match self.unknown_mask() {
            None => digits,
            Some(mask) => (digits
                .chars()
                .zip(base16ct::lower::encode_string(mask).chars()))
            .map(|(digit, unknown)| if unknown == '0' { digit } else { '?' })
            .collect(),
        }
    }

    /// Whether both hold the same bytes and know the same bits.
    pub fn same_bits(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.unknown == other.unknown
    }

    /// The words, the most asked-about first.
    pub fn words(&self) -> Vec<PlacedWord> {
        self.layout.place(&self.bytes, self.target.processor.family)
    }

    /// Every field and reserved range, in the order of their bits.
    pub fn slots(&self) -> Vec<Slot> {
        let mut words = self.words();
        words.sort_by_key(|word| word.offset);
        words.into_iter().flat_map(PlacedWord::slots).collect()
    }

    /// The field with this id, if the layout has it on this processor.
    pub fn slot(&self, id: &str) -> Option<Slot> {
        // A listing asks this for every kernel, so named fields are found without building ids.
        let named = match self.layout.size() {
            Some(_) => self.layout.words_in(&self.bytes).find_map(|word| {
                PlacedWord::fixed(word, self.target.processor.family).named_slot(id)
            }),
            None => self.words().iter().find_map(|word| word.named_slot(id)),
        };
        named.or_else(|| {
            let name = id.split_once('.').map_or(id, |(_, name)| name);
            let is_generated = ["reserved_", "unknown_", "register_"]
                .iter()
                .any(|prefix| name.starts_with(prefix));
            let listed = || self.slots().into_iter().find(|slot| slot.id() == id);
            // More of the shader registers' bits gain names as their tables are published.
            let spelt = || {
                let registers = self.words().into_iter().filter(|word| word.key.is_some());
                registers.into_iter().find_map(|word| word.spelt_slot(id))
            };
            is_generated.then(|| listed().or_else(spelt))?
        })
    }

    /// The field of a fixed layout that holds a setting.
    #[doc(hidden)]
    pub fn slot_for(&self, setting: Setting) -> Option<Slot> {
        let mut settings = self.layout.settings(self.target.processor.family).iter();
        settings.find_map(|(own, slot)| (*own == setting).then_some(*slot))
    }

    /// The raw value of the field with this id, if there is one and it is known.
    pub fn get(&self, id: &str) -> Option<u64> {
        self.value(&self.slot(id)?)
    }

    /// A field's raw value, unless it is partly unknown or wider than 64 bits.
    pub fn value(&self, slot: &Slot) -> Option<u64> {
        self.read(slot.bits())
    }

    /// Up to 64 bits as a number, if all are there and known.
    pub fn read(&self, bits: Range<usize>) -> Option<u64> {
        let known = self.unknown.is_empty() || extract(&self.unknown, &bits)? == 0;
        known.then(|| extract(&self.bytes, &bits))?
    }

    /// Whether any of these bits is known to be set.
    pub fn any_set(&self, mut bits: Range<usize>) -> bool {
        match extract(&self.bytes, &bits) {
            Some(value) => value != 0,
            None => bits.any(|bit| {
                self.bytes
                    .get(bit / 8)
                    .is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
            }),
        }
    }

    /// Writes a raw value into the field with this id.
    pub fn set(&mut self, id: &str, value: u64) -> Result<(), EditError> {
        let slot = self.slot(id).ok_or_else(|| EditError::NoField {
            id: id.into(),
            processor: self.target.processor.name,
        })?;
        self.write(slot.bits(), value)
    }

    /// Writes these bits and no others, and makes them known. A value that does not fit is refused.
    pub fn write(&mut self, bits: Range<usize>, value: u64) -> Result<(), EditError> {
        if bits.end > self.bytes.len() * 8 {
            return Err(EditError::Outside);
        }
        if bits.len() < 64 && value >> bits.len() != 0 {
            return Err(EditError::Range(alloc::format!(
                "0 to {}",
                (1u64 << bits.len()) - 1
            )));
        }
        deposit(&mut self.bytes, bits.clone(), value);
        if !self.unknown.is_empty() {
            deposit(&mut self.unknown, bits, 0);
            if self.unknown.iter().all(|&byte| byte == 0) {
                self.unknown.clear();
            }
        }
        Ok(())
    }

    /// Makes the bits that are set in `mask` unknown.
    #[doc(hidden)]
    pub fn forget(&mut self, mask: &[u8]) {
        if mask.iter().take(self.bytes.len()).any(|&byte| byte != 0) {
            self.unknown.resize(self.bytes.len(), 0);
            for ((byte, unknown), mask) in self.bytes.iter_mut().zip(&mut self.unknown).zip(mask) {
                *byte &= !mask;
                *unknown |= mask;
            }
        }
    }

    /// Takes over the bytes of another state of this descriptor, and keeps the target and facts.
    pub fn copy_bits_from(&mut self, other: &Self) {
        self.layout = other.layout;
        self.bytes.clone_from(&other.bytes);
        self.unknown.clone_from(&other.unknown);
    }

    /// The shader stage that a list of registers is for: its first register's, or else the metadata's.
    #[doc(hidden)]
    pub fn stage(&self) -> Option<Stage> {
        let named = self
            .facts
            .metadata
            .iter()
            .flat_map(|metadata| &metadata.named);
        let mut listed = named.filter(|(key, _)| key == ".hardware_stages");
        (self.words().iter().find_map(|word| word.word.stage))
            .or_else(|| Stage::named(&listed.next()?.1))
    }

    /// The lanes in a wave, where the bytes or the processor settle it.
    fn own_wave_size(&self) -> Option<u32> {
        let flag = match self.layout.row().is_keyed() {
            true => (self.stage().and_then(Stage::wave32_flag)).and_then(|id| self.slot(id)),
            false => self.slot_for(Setting::Wave32),
        };
        let wave32 = flag.and_then(|flag| self.value(&flag));
        match (wave32, self.target.processor.wave_sizes()) {
            (Some(bit), _) => Some(if bit == 1 { 32 } else { 64 }),
            (None, &[only]) => Some(only),
            (None, _) => None,
        }
    }

    /// Whether the wave size matters here and has to come from [`Facts::wave_size`].
    pub fn leaves_wave_size_open(&self) -> bool {
        let is_sized_by_lanes = |slot: &Slot| {
            matches!(slot.field.reading, Reading::Vgprs | Reading::WaveScratch)
                && self.value(slot).is_some()
        };
        self.own_wave_size().is_none()
            && (!self.contents().has_bits() || self.slots().iter().any(is_sized_by_lanes))
    }

    /// The lanes in a wave, where the bytes, the processor or the input say.
    pub fn stated_wave_size(&self) -> Option<u32> {
        let runs = |size: &u32| self.target.processor.wave_sizes().contains(size);
        self.own_wave_size().or(self.facts.wave_size.filter(runs))
    }

    /// The lanes in a wave: as stated, or else the compiler's default for the processor.
    pub fn wave_size(&self) -> u32 {
        self.stated_wave_size()
            .unwrap_or(self.target.processor.wave_sizes()[0])
    }
}

fn extract(bytes: &[u8], bits: &Range<usize>) -> Option<u64> {
    if !(1..=64).contains(&bits.len()) {
        return None;
    }
    let covering = bytes.get(bits.start / 8..bits.end.div_ceil(8))?;
    let wide = covering
        .iter()
        .rev()
        .fold(0u128, |wide, &byte| wide << 8 | u128::from(byte));
    Some((wide >> (bits.start % 8)) as u64 & (u64::MAX >> (64 - bits.len())))
}

fn deposit(bytes: &mut [u8], bits: Range<usize>, mut value: u64) {
    for bit in bits {
        bytes[bit / 8] = bytes[bit / 8] & !(1 << (bit % 8)) | (value as u8 & 1) << (bit % 8);
        value >>= 1;
    }
}
