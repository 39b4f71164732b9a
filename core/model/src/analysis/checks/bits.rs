//! Rules about bits that should be clear, and about modes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::sample;
use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::{PlacedWord, Role, Setting, Slot};
use crate::target::Families;

pub(crate) const RESERVED_BITS: Rule = Rule {
    id: "reserved-bits",
    severity: Severity::Warning,
    explanation: "A bit is set that this processor reserves, or that the command processor fills in at dispatch. \
        Most often the bytes were made for another processor, so the finding names those on which the bit has a meaning.",
    bad: example("A gfx90a kernel has gfx10's WGP_MODE bit set.", || {
        sample::kernel("gfx90a").with("compute_pgm_rsrc1.reserved_31_27", 4)
    }),
    good: example("The bit is clear.", || sample::kernel("gfx90a")),
    scope: Scope::KnownProcessor,
    run: reserved_bits,
};

/// The quick test that nearly every word passes: no bit is set outside the fields that may be.
fn is_clean(descriptor: &Descriptor, word: PlacedWord) -> bool {
    let bits = word.offset * 8..word.bytes().end * 8;
    let Some(mut stray) = descriptor.read(bits) else {
        return descriptor.bytes()[word.bytes()]
            .iter()
            .all(|&byte| byte == 0);
    };
    if stray != 0 {
        for slot in word
            .named_slots()
            .filter(|slot| !matches!(slot.field.role, Role::Reserved | Role::Dispatch))
        {
            stray &= !(slot.max().unwrap_or(0) << slot.low);
        }
    }
    stray == 0
}

/// The fields that other processors have in the set bits of `slot`: `wgp_mode on gfx10.1 – gfx12.5`.
pub(crate) fn meanings_elsewhere(descriptor: &Descriptor, slot: &Slot) -> String {
    let (own, start) = (descriptor.target.processor.family, slot.word.offset * 8);
    let mut found: Vec<(&str, Families)> = Vec::new();
    for field in slot.word.word.fields {
        let overlap = start + field.low.max(slot.low)
            ..start + (field.low + field.width).min(slot.low + slot.width);
        let has_meaning =
            matches!(field.role, Role::Compiler | Role::Dispatch) && !field.families.contains(own);
        if has_meaning && !overlap.is_empty() && descriptor.any_set(overlap) {
            match found.iter_mut().find(|(name, _)| *name == field.name) {
                Some((_, families)) => *families = families.and(field.families),
                None => found.push((field.name, field.families)),
            }
        }
    }
    let found: Vec<String> = found
        .iter()
        .map(|(name, families)| format!("{name} on {families}"))
        .collect();
    found.join("; ")
}

fn reserved_bits(kernel: &Kernel, report: &mut Report) {
    let (descriptor, name) = (kernel.descriptor, kernel.processor.name);
    let mut add = |slot: Slot, message: String| {
        let finding = report.add(Some(slot), message);
        // On a guessed processor the guess is the likelier fault.
        if descriptor.facts.processor == ProcessorSource::Stated
            && slot.field.role != Role::Compiler
        {
            finding.offer("Clear the bits".into(), 0);
        }
    };
    for word in descriptor
        .words()
        .into_iter()
        .filter(|&word| !is_clean(descriptor, word))
    {
        for slot in word
            .slots()
            .into_iter()
            .filter(|slot| descriptor.any_set(slot.bits()))
        {
            let value = descriptor
                .raw_text(&slot)
                .filter(|_| slot.max().is_some())
                .unwrap_or("not zero".into());
            let why = match descriptor.role(&slot) {
                Role::Reserved => {
                    format!("it is reserved on {name} and what it does there is not defined")
                }
                Role::Dispatch => {
                    "the command processor fills it in at dispatch and expects zero".into()
                }
                _ => continue,
            };
            let mut message = format!("{} is {value}, but {why}.", slot.id());
            match meanings_elsewhere(descriptor, &slot) {
                elsewhere if elsewhere.is_empty() => {}
                elsewhere => message += &format!(" The set bits are {elsewhere}."),
            }
            add(slot, message);
        }
    }
    if kernel.processor.has_architected_flat_scratch() {
        for slot in [Setting::ScratchBuffer, Setting::FlatScratch]
            .into_iter()
            .filter(|&setting| kernel.is_on(setting))
            .filter_map(|setting| kernel.slot(setting))
        {
            let id = slot.id();
            add(
                slot,
                format!(
                    "{id} is 1, but {name} sets up scratch itself and needs it zero. It has a meaning on gfx6 – gfx90a, gfx10.1, gfx10.3."
                ),
            );
        }
    }
    if let Some(slot) = kernel
        .slot(Setting::ItemIds)
        .filter(|slot| descriptor.value(slot) == Some(3))
    {
        add(
            slot,
            format!(
                "{} is 3, which no processor defines. 2 gives all three work-item ids.",
                slot.id()
            ),
        );
    }
}

pub(super) const DENORMALS_FLUSHED: Rule = Rule {
    id: "denormals-flushed",
    severity: Severity::Note,
    explanation: "32-bit denormals are treated as zero. That is the assembler's default but not llc's, \
        so a hand-written kernel that omits the directive can give other results than a compiled one. \
        Fast-math options choose it on purpose, and released libraries have it throughout their gfx803 kernels.",
    bad: example(
        "The 32-bit denormal mode is 0, as when the directive is left out.",
        || sample::kernel("gfx90a").with_setting(Setting::Denormals, 0),
    ),
    good: example("Mode 3 keeps denormals.", || sample::kernel("gfx90a")),
    scope: Scope::AnyProcessor,
    run: |kernel, report| {
        if let Some(mode @ ..3) = kernel.raw(Setting::Denormals) {
            let which = ["inputs and results", "results", "inputs"][mode as usize];
            let message = format!(
                "32-bit denormal {which} are flushed to zero (mode {mode}). The assembler flushes by default, and compilers do when asked to or for some old processors; mode 3 keeps them."
            );
            report.add(kernel.slot(Setting::Denormals), message);
        }
    },
};
