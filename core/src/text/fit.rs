//! Judges how well a processor, a byte order or a radix fits, where the text leaves it open.

use alloc::vec::Vec;

use super::reading::Reading;
use super::scan::has;
use super::wrapping::Line;
use super::{Error, ErrorKind};
use crate::analysis;
use crate::descriptor::{Descriptor, Origin, ProcessorSource};
use crate::layout::{Layout, Role};
use crate::target::{Agprs, Family, Feature, Processor, Target};

/// The targets to try on a text that names none, the likeliest first.
pub(super) fn likeliest(lines: &[Line]) -> Vec<Target> {
    use Family::*;
    let no_mask = |line: &Line| has(line.code, "reserve_xnack_mask") && line.code.ends_with(" 0");
    // llvm-objdump prints that line whatever the setting.
    let is_listed = |line: &Line| line.text.ends_with(".kd>:");
    let xnack = if lines.iter().any(no_mask) && !lines.iter().any(is_listed) {
        Feature::Off
    } else {
        Feature::Any
    };
    let families = [
        Gfx90a, Gfx94, Gfx9, Gfx103, Gfx11, Gfx12, Gfx125, Gfx10, Gfx8, Gfx7,
    ];
    let typical = |&family| Target::with_features(Processor::typical(family), xnack, Feature::Any);
    families.iter().map(typical).collect()
}

/// Reads for the first target that fits, or else for the one that fits best.
pub(super) fn assume(
    targets: &[Target],
    read_for: &dyn Fn(Target) -> Result<Reading, Error>,
) -> Result<Reading, Error> {
    let mut best: Option<(usize, Reading)> = None;
    let mut failure: Option<Error> = None;
    for &target in targets {
        match read_for(target) {
            Ok(reading) if reading.has_own_targets => return Ok(reading),
            Ok(reading) => {
                let score = reading.misfits
                    + oddness(&reading.descriptors)
                    + unpublished_registers(&reading.descriptors);
                if best.as_ref().is_none_or(|(least, _)| score < *least) {
                    best = Some((score, reading));
                }
                if score == 0 {
                    break;
                }
            }
            // The target that got furthest has met the real mistake.
            Err(error) if error.kind == ErrorKind::Mistake => {
                failure = Some(
                    failure
                        .filter(|other| other.line >= error.line)
                        .unwrap_or(error),
                );
            }
            Err(error) if best.is_none() || error.kind == ErrorKind::Limit => return Err(error),
            Err(_) => {}
        }
    }
    let mut reading = match (best, failure) {
        (None, Some(error)) => return Err(error),
        (best, _) => best.unwrap_or_default().1,
    };
    // A block that gives its own machine version takes that processor's defaults.
    if let [only] = &reading.descriptors[..]
        && let Some(own) = own_target(only).filter(|&own| own != only.target)
    {
        reading = read_for(own)?;
    }
    for descriptor in &mut reading.descriptors {
        match own_target(descriptor) {
            Some(target) => descriptor.target = target,
            None => descriptor.facts.processor = ProcessorSource::Assumed,
        }
    }
    Ok(reading)
}

/// The processor that an `amd_kernel_code_t` gives as its machine version, unless that is the assembler's default.
fn own_target(descriptor: &Descriptor) -> Option<Target> {
    let part = |id| {
        let slot = descriptor
            .slot(id)
            .filter(|slot| !descriptor.is_default(slot))?;
        u8::try_from(descriptor.value(&slot)?).ok()
    };
    let version = [
        part("amd_machine_version_major")?,
        part("amd_machine_version_minor")?,
        part("amd_machine_version_stepping")?,
    ];
    let processor = Processor::all().iter().find(|it| it.isa_version == version);
    (processor.map(Target::new)).or_else(|| Target::with_isa_version(version.map(u32::from)))
}

/// Replaces each descriptor by its counterpart, read for another processor, where that fits better.
pub(super) fn keep_better(descriptors: &mut [Descriptor], others: Vec<Descriptor>) {
    for (descriptor, other) in descriptors.iter_mut().zip(others) {
        if other.facts.name == descriptor.facts.name && oddness([&other]) < oddness([&*descriptor])
        {
            *descriptor = other;
        }
    }
}

/// How many fields and counts of the first few descriptors hold what no compiler would write.
pub(super) fn oddness<'a>(descriptors: impl IntoIterator<Item = &'a Descriptor>) -> usize {
    let mut count = 0;
    for descriptor in descriptors.into_iter().take(4) {
        // Word 3 of a buffer resource has a format, unless it is for scratch.
        let lacks_format =
            descriptor.read(108..115) == Some(0) && descriptor.read(119..120) == Some(0);
        count += usize::from(descriptor.layout() == Layout::BufferResource && lacks_format);
        for slot in descriptor.slots() {
            let bits = slot.bits();
            let is_size = !slot.word.is_packed() && slot.field.name.ends_with("_size");
            count += usize::from(match descriptor.role(&slot) {
                Role::Reserved | Role::Dispatch => descriptor.any_set(bits),
                _ => is_size && descriptor.any_set(bits.start + 20..bits.end),
            });
        }
        count += odd_counts(descriptor);
    }
    count
}

fn odd_counts(descriptor: &Descriptor) -> usize {
    /// Before gfx10, this is the most that drivers and profilers report.
    const MOST_ALLOCATED_SGPRS: u32 = 112;
    let Some(counts) = &descriptor.facts.metadata else {
        return 0;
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
        counts.vgprs > Some(processor.max_vgprs()),
        counts.agprs > Some(0) && !has_agprs,
        // A compiler counts AGPRs exactly where there are any, and those processors run no graphics.
        counts.origin == Origin::Compiler && counts.agprs.is_some() != has_agprs,
        descriptor.layout() == Layout::Registers && has_agprs,
        is_rounded && processor.allocates_sgprs() && counts.sgprs.is_some_and(is_full_set),
        (counts.wave_size).is_some_and(|lanes| !processor.wave_sizes().contains(&lanes)),
        counts.reported_occupancy.is_some_and(disagrees),
    ];
    signs.into_iter().filter(|&sign| sign).count()
}

/// How many of the shaders' registers have no published layout on their processor.
fn unpublished_registers(descriptors: &[Descriptor]) -> usize {
    let words = descriptors.iter().flat_map(Descriptor::words);
    words
        .filter(|word| word.key.is_some() && word.caveat().is_some())
        .count()
}
