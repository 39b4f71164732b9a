//! What a descriptor holds that no compiler would write for its processor.

use alloc::vec::Vec;

use kdscope_model::analysis;
use kdscope_model::descriptor::{Descriptor, Origin};
use kdscope_model::layout::{Role, Slot, Subject};
use kdscope_model::target::Agprs;

/// The descriptors by which a reading is judged.
pub const SAMPLE: usize = 4;

/// How many fields and counts of the first few descriptors hold what no compiler would write.
pub fn anomaly_count<'a>(descriptors: impl IntoIterator<Item = &'a Descriptor>) -> usize {
    let count = |it| odd_fields(it).count() + odd_values(it).len();
    descriptors.into_iter().take(SAMPLE).map(count).sum()
}

pub fn odd_fields(descriptor: &Descriptor) -> impl Iterator<Item = Slot> {
    descriptor.slots().into_iter().filter(|slot| {
        let bits = slot.bits();
        let is_size = !slot.word.is_packed() && slot.field.name.ends_with("_size");
        match descriptor.role(slot) {
            Role::Reserved | Role::Dispatch => descriptor.any_set(bits),
            _ => is_size && descriptor.any_set(bits.start + 20..bits.end),
        }
    })
}

/// What else does not suit the processor, each as it is called in a sentence.
pub fn odd_values(descriptor: &Descriptor) -> Vec<&'static str> {
    let mut signs = odd_counts(descriptor);
    signs.extend((descriptor.layout().row().signs.oddity)(descriptor));
    signs
}

fn odd_counts(descriptor: &Descriptor) -> Vec<&'static str> {
    /// Before gfx10, this is the most that drivers and profilers report.
    const MOST_ALLOCATED_SGPRS: u32 = 112;
    let Some(counts) = &descriptor.facts.metadata else {
        return Vec::new();
    };
    let processor = descriptor.target.processor;
    let has_agprs = processor.agprs() != Agprs::None;
    let is_rounded = matches!(counts.origin, Origin::Driver | Origin::Profiler);
    let is_full_set = |sgprs: u32| sgprs > MOST_ALLOCATED_SGPRS || !sgprs.is_multiple_of(8);
    let disagrees = |reported| {
        let figure = analysis::occupancy(descriptor);
        figure.is_some_and(|it| it.waves != reported && it.older_llvm_waves != Some(reported))
    };
    let signs = [
        (
            "the count of VGPRs",
            counts.vgprs > Some(processor.max_vgprs()),
        ),
        ("the count of AGPRs", counts.agprs > Some(0) && !has_agprs),
        // A compiler counts AGPRs exactly where there are any, and those processors run no graphics.
        (
            "the lack of a count of AGPRs",
            counts.origin == Origin::Compiler && counts.agprs.is_none() && has_agprs,
        ),
        (
            "the count of AGPRs",
            counts.origin == Origin::Compiler && counts.agprs.is_some() && !has_agprs,
        ),
        (
            SHADER_REGISTERS,
            descriptor.layout().row().subject == Subject::Shader && has_agprs,
        ),
        (
            "the count of SGPRs",
            is_rounded && processor.allocates_sgprs() && counts.sgprs.is_some_and(is_full_set),
        ),
        (
            "the wave size",
            (counts.wave_size).is_some_and(|lanes| !processor.wave_sizes().contains(&lanes)),
        ),
        (
            "the reported occupancy",
            counts.reported_occupancy.is_some_and(disagrees),
        ),
    ];
    signs
        .into_iter()
        .filter_map(|(name, is_odd)| is_odd.then_some(name))
        .collect()
}

pub const SHADER_REGISTERS: &str = "the kind of shader";

/// How many of the shaders' registers have no published layout on their processor.
pub fn unpublished_registers(descriptors: &[Descriptor]) -> usize {
    let words = descriptors.iter().flat_map(Descriptor::words);
    words
        .filter(|word| word.key.is_some() && word.caveat().is_some())
        .count()
}
