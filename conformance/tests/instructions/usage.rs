//! What the reader finds in released kernels, against the counts in their metadata.

use std::collections::BTreeMap;

use kdscope_model::descriptor::Descriptor;

use crate::libraries::{COMPILED, each_object};

/// How the counts of code that was read whole differ from the metadata's.
pub fn against_metadata(descriptor: &Descriptor) -> Option<&'static str> {
    let usage = descriptor.code().ok().filter(|usage| usage.is_whole())?;
    let metadata = descriptor.facts.metadata.as_ref()?;
    let vgprs = match usage.agprs() {
        0 => usage.vgprs(),
        agprs if descriptor.target.processor.name == "gfx908" => agprs.max(usage.vgprs()),
        agprs => usage.vgprs().next_multiple_of(4) + agprs,
    };
    let sgprs = usage.sgprs() + if usage.vcc.is_some() { 2 } else { 0 };
    // The metadata also counts starting registers that nothing names: up to 3 VGPRs and 21 SGPRs. And it counts up to
    // three reserved pairs.
    match (metadata.vgprs?, metadata.sgprs?) {
        (theirs, _) if theirs < vgprs => Some("more VGPRs than the metadata"),
        (_, theirs) if theirs < sgprs => Some("more SGPRs than the metadata"),
        (theirs, _) if theirs > vgprs.max(3) => Some("fewer VGPRs than the metadata"),
        (_, theirs) if theirs > usage.sgprs().max(21) + 6 => Some("fewer SGPRs than the metadata"),
        _ => None,
    }
}

/// Counts the kernels by their first gap, or else by how they compare with their metadata.
#[track_caller]
fn count(libraries: &[&str], expected: &[(&str, usize)]) {
    let mut counts = BTreeMap::new();
    for library in libraries {
        each_object(library, |mut object| {
            object.read_code(0..object.kernels.len());
            for descriptor in object.kernels.iter().map(|kernel| &kernel.descriptor) {
                let remark = match descriptor.code().unwrap().gaps.first() {
                    Some(gap) => format!("{:?}", gap.kind),
                    None if descriptor.facts.metadata.is_none() => "no metadata".into(),
                    None => against_metadata(descriptor).unwrap_or("equal").into(),
                };
                *counts.entry(remark).or_insert(0) += 1;
            }
        });
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|(remark, count)| (&**remark, *count))
        .collect();
    assert_eq!(counts, expected);
}

/// On gfx802 and gfx805 the compiler always states 96 SGPRs. Two image kernels for gfx90a state one VGPR more than they name.
#[test]
fn compiled_libraries() {
    count(
        &COMPILED,
        &[
            ("VgprIndexing", 1143),
            ("equal", 13666),
            ("fewer SGPRs than the metadata", 437),
            ("fewer VGPRs than the metadata", 2),
            ("no metadata", 30),
        ],
    );
}

/// Metadata that was written with the assembly declares, and does not count. The 112 compiled kernels are among the equal.
#[test]
fn assembly_kernels() {
    count(
        &["aiter"],
        &[
            ("VgprIndexing", 20),
            ("equal", 227),
            ("fewer SGPRs than the metadata", 326),
            ("fewer VGPRs than the metadata", 1863),
            ("more SGPRs than the metadata", 177),
        ],
    );
}
