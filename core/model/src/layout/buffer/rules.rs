//! The rule about buffer constants.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::tiles::Buffer;
use crate::analysis::checks::{Rule, Scope, Severity, example, meanings_elsewhere};
use crate::analysis::sample;
use crate::descriptor::Descriptor;
use crate::layout::{PlacedWord, Role, Slot};
use crate::target::{Families, Family, Processor, Target};

const WORD3: core::ops::Range<usize> = 96..128;
/// gfx10's RESOURCE_LEVEL, which compilers and libraries go on setting after it.
const RESOURCE_LEVEL: usize = 24;
/// gfx9's DATA_FORMAT 32, the format of nearly every hand-written constant, and the two bits above it.
const OLD_DWORD_FORMAT: u64 = 4;

pub(super) const BUFFER_WORD3: Rule = Rule {
    id: "buffer-word3",
    severity: Severity::Warning,
    explanation: "Word 3 of a buffer resource only makes sense on another generation, or its format is invalid. \
        Code often holds this word as a constant, and its layout changed with gfx9, gfx10, gfx11 and gfx12. \
        With the wrong one, loads quietly return zero and stores are dropped.",
    bad: example("gfx9's constant 0x00020000 is used on gfx1030.", || {
        sample::buffer("gfx1030", 0x0002_0000)
    }),
    good: example("gfx10's constant is 0x31014000.", || {
        sample::buffer("gfx1030", 0x3101_4000)
    }),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        let descriptor = kernel.descriptor;
        let problems = word3_problems(descriptor);
        let Some((first, _)) = problems.first() else {
            return;
        };
        let sentences: Vec<&str> = problems.iter().map(|(_, text)| text.as_str()).collect();
        let mut message = format!(
            "On {}, word 3 would not give a working buffer. {}",
            kernel.processor.name,
            sentences.join(" ")
        );
        let mut elsewhere = descriptor.clone();
        let mut sensible = Families::NONE;
        for family in first.word.word.known.iter() {
            elsewhere.target = Target::new(Processor::typical(family));
            if word3_problems(&elsewhere).is_empty() {
                sensible = sensible.and(Families::only(family));
            }
        }
        if sensible != Families::NONE {
            message += &format!(" The value makes sense on {sensible}.");
        }
        let finding = report.add(Some(*first), message);
        finding
            .bits
            .extend(problems[1..].iter().map(|(slot, _)| slot.bits()));
    },
};

pub(super) fn word_problems(descriptor: &Descriptor, word: &PlacedWord) -> Vec<String> {
    let problems = word3_problems(descriptor).into_iter();
    let in_word = problems.filter(|(slot, _)| slot.word.offset == word.offset);
    in_word.map(|(_, problem)| problem).collect()
}

/// Each field of word 3 that makes no sense on the descriptor's processor, and why.
fn word3_problems(descriptor: &Descriptor) -> Vec<(Slot, String)> {
    let (buffer, family) = (Buffer(descriptor), descriptor.target.processor.family);
    let mut problems = Vec::new();
    // All zeros is how drivers write "no buffer".
    if descriptor.read(0..64) == Some(0) && descriptor.read(64..128) == Some(0) {
        return problems;
    }
    let slots = descriptor
        .slots()
        .into_iter()
        .filter(|slot| WORD3.contains(&slot.bits().start));
    for slot in slots {
        let Some(raw) = descriptor.value(&slot) else {
            continue;
        };
        let (name, is_undefined) = (slot.field.name, slot.field.choice(raw).is_none());
        let problem = match name {
            "type" if raw != 0 => format!("The type is {raw}, and a buffer's is 0."),
            "data_format" if descriptor.format_extends_stride() => continue,
            "format" | "data_format" if raw == 0 => "The format is 0, INVALID, which marks the buffer as unbound.".into(),
            "format" | "data_format" | "num_format" if is_undefined => format!("The value {raw} is no valid {name}."),
            "resource_level" if raw == 0 => "RESOURCE_LEVEL is 0 and must be 1.".into(),
            "mtype" if raw > 3 => format!("MTYPE is {raw}, which is no memory type that compilers or drivers use."),
            "oob_select" if raw == 0 && buffer.stride() == Some(0) => {
                "OOB_SELECT is 0 with a stride of 0, so every offset is out of bounds; a raw buffer needs 3.".into()
            }
            "oob_select" if raw == 0 && buffer.stride().is_none() && descriptor.read(111..117) == Some(OLD_DWORD_FORMAT) => {
                "OOB_SELECT is 0, so every offset of a raw buffer is out of bounds; such a buffer needs 3.".into()
            }
            _ if slot.field.role == Role::Reserved && raw != 0 => {
                if family >= Family::Gfx11 && raw << slot.low == 1 << RESOURCE_LEVEL {
                    continue;
                }
                match meanings_elsewhere(descriptor, &slot) {
                    elsewhere if elsewhere.is_empty() => format!("Bits {} are reserved but not zero.", slot.range()),
                    elsewhere => format!("Bits {} are reserved but not zero ({elsewhere}).", slot.range()),
                }
            }
            _ => continue,
        };
        problems.push((slot, problem));
    }
    problems
}
