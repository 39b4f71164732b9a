//! The same bits by every generation's rules.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{PlacedWord, Slot};
use kdscope_model::target::{Families, Family, Processor, Target};

/// One field as some generation reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldReading {
    /// The field's name within its word.
    pub name: String,
    /// Its bits, as a datasheet writes them.
    pub bits: String,
    /// The raw value, or `?`.
    pub raw: String,
    /// What that means there.
    pub meaning: String,
    /// Whether the descriptor's own processor reads these bits otherwise.
    pub differs: bool,
}

/// The generations that read some bits alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generation {
    /// Which they are. This displays as a heading.
    pub families: Families,
    /// One of their processors, to switch to.
    pub processor: &'static Processor,
    /// Whether the descriptor's own processor is among them.
    pub is_current: bool,
    /// The fields, lowest first.
    pub fields: Vec<FieldReading>,
    /// Why the word's value makes no sense there.
    pub problems: Vec<String>,
}

impl Generation {
    /// The fields in one line. Their names are left out where the current processor has the same.
    pub fn text(&self, current: &Slot) -> String {
        let named = |field: &FieldReading| match field.name == current.name()
            || field.name.starts_with("reserved")
        {
            true => field.meaning.clone(),
            false => format!("{}: {}", field.name, field.meaning),
        };
        self.fields.iter().map(named).collect::<Vec<_>>().join("; ")
    }
}

/// How a word reads on each generation, without the reserved ranges that are zero.
pub fn across_generations(descriptor: &Descriptor, word: &PlacedWord) -> Vec<Generation> {
    compare(descriptor, word, None)
}

/// How one field's bits read on each generation: every field there that overlaps them.
pub fn slot_across_generations(descriptor: &Descriptor, slot: &Slot) -> Vec<Generation> {
    compare(
        descriptor,
        &slot.word,
        Some(slot.low..slot.low + slot.width),
    )
}

fn read(
    descriptor: &Descriptor,
    word: &PlacedWord,
    only: &Option<Range<usize>>,
) -> Vec<FieldReading> {
    let mut fields = Vec::new();
    for mut slot in (PlacedWord {
        family: descriptor.target.processor.family,
        ..*word
    })
    .slots()
    {
        if let Some(only) = only {
            let (low, end) = (
                slot.low.max(only.start),
                (slot.low + slot.width).min(only.end),
            );
            if low >= end {
                continue;
            } else if slot.is_filler() {
                (slot.low, slot.width) = (low, end - low);
            }
        } else if slot.is_filler()
            && slot.word.caveat().is_none()
            && !descriptor.any_set(slot.bits())
        {
            continue;
        }
        fields.push(FieldReading {
            name: slot.name(),
            bits: slot.range(),
            raw: descriptor.raw_text(&slot).unwrap_or("?".into()),
            meaning: descriptor.meaning(&slot),
            differs: false,
        });
    }
    fields
}

fn compare(
    descriptor: &Descriptor,
    word: &PlacedWord,
    only: Option<Range<usize>>,
) -> Vec<Generation> {
    let own = descriptor.target.processor;
    let current = read(descriptor, word, &only);
    let mut elsewhere = descriptor.clone();
    let mut generations: Vec<Generation> = Vec::new();
    for &family in Family::ALL {
        let is_current = family == own.family;
        let processor = if is_current {
            own
        } else {
            Processor::typical(family)
        };
        elsewhere.target = Target::new(processor);
        let mut fields = read(&elsewhere, word, &only);
        for field in &mut fields {
            field.differs = !current.contains(field);
        }
        let problems = match only {
            None => (descriptor.layout().row().word_problems)(&elsewhere, word),
            Some(_) => Vec::new(),
        };
        match generations
            .iter_mut()
            .find(|known| known.fields == fields && known.problems == problems)
        {
            Some(known) => {
                known.families = known.families.and(Families::only(family));
                if is_current {
                    (known.is_current, known.processor) = (true, own);
                }
            }
            None => generations.push(Generation {
                families: Families::only(family),
                processor,
                is_current,
                fields,
                problems,
            }),
        }
    }
    generations
}
