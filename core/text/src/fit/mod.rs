//! Judges how well a processor, a byte order or a radix fits, where the text leaves it open.

mod anomalies;
mod ruled_out;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub use anomalies::anomaly_count;
use kdscope_assembler::scan::{self, has};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::target::{Family, Feature, Processor, Target};

use self::anomalies::unpublished_registers;
use self::ruled_out::Trial;
use super::error::{Error, ErrorKind};
use super::reading::Reading;
use super::wrapping::Line;

/// The targets to try on a text that names none, the likeliest first.
pub fn likeliest(lines: &[Line]) -> Vec<Target> {
    use Family::*;
    let no_mask = |line: &Line| has(line.code, "reserve_xnack_mask") && line.code.ends_with(" 0");
    // llvm-objdump prints that line whatever the setting.
    let xnack = if lines.iter().any(no_mask)
        && !lines
            .iter()
            .any(|line| scan::is_descriptor_heading(line.text))
    {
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
pub fn assume(
    targets: &[Target],
    read_for: &dyn Fn(Target) -> Result<Reading, Error>,
) -> Result<Reading, Error> {
    let mut best: Option<(usize, Reading)> = None;
    let mut failure: Option<Error> = None;
    let mut tried = Vec::new();
    for &target in targets {
        match read_for(target) {
            Ok(reading) if reading.has_own_targets => return Ok(reading),
            Ok(reading) => {
                let score = reading.unsupported
                    + anomaly_count(&reading.descriptors)
                    + unpublished_registers(&reading.descriptors);
                tried.push(Trial::of(target, score, &reading));
                if best.as_ref().is_none_or(|(least, _)| score < *least) {
                    best = Some((score, reading));
                }
                if score == 0 {
                    break;
                }
            }
            // The error on the latest line is the likeliest to be a real mistake, and not the wrong target.
            Err(error) if error.kind == ErrorKind::Mistake => {
                tried.push(Trial::refused(target, &error));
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
    let (score, mut reading) = match (best, failure) {
        (None, Some(error)) => return Err(error),
        (best, _) => best.unwrap_or_default(),
    };
    if reading
        .descriptors
        .iter()
        .any(|it| own_target(it).is_none())
    {
        ruled_out::note(&tried, score, &mut reading);
    }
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

/// Gives each kernel's remarks to one of the processors for which they were read, all in the same order.
///
/// clang compiles for processors in the order of their names. That decides where the counts fit several.
pub fn assign_processors(descriptors: &mut [Descriptor], mut readings: Vec<Vec<Descriptor>>) {
    readings.retain(|reading| reading.len() == descriptors.len());
    readings.sort_by_key(|reading| reading[0].target.processor.name);
    let mut namesakes = BTreeMap::<_, Vec<usize>>::new();
    for (index, descriptor) in descriptors.iter().enumerate() {
        namesakes
            .entry(descriptor.facts.name.clone())
            .or_default()
            .push(index);
    }
    for indices in namesakes.values() {
        for (turn, &index) in indices.iter().enumerate() {
            let has_turns = indices.len().is_multiple_of(readings.len());
            let in_turn = has_turns.then(|| &readings[turn % readings.len()][index]);
            let others = readings.iter().map(|reading| &reading[index]);
            let all = in_turn
                .into_iter()
                .chain([&descriptors[index]])
                .chain(others);
            if let Some(best) = all.min_by_key(|&it| anomaly_count([it])) {
                descriptors[index] = best.clone();
            }
        }
    }
}
