//! A whole descriptor from counts.

use alloc::{format, vec};

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Stage;

use super::amdhsa::{Encoder, Features, PREFIX};
use super::error::Error;

/// The key under which an entry keeps a profiler's count of the registers below ACCUM_OFFSET.
pub const ARCH_VGPRS: &str = "Arch VGPRs";

/// The kernel descriptor that an assembler would make of an entry's counts.
///
/// It is a new descriptor, not the one that the counts came from: all that they do not decide holds the
/// assembler's default, and is [marked](Descriptor::is_default) so. The name, the counts and the launch stay.
pub fn descriptor_from_counts(entry: &Descriptor) -> Result<Descriptor, Error> {
    let counts = entry.facts.metadata.as_ref();
    let Some((counts, vgprs)) = counts.and_then(|counts| Some((counts, counts.vgprs?))) else {
        return Err(Error::Counts("a descriptor needs a count of VGPRs".into()));
    };
    if entry.stage().is_some_and(|stage| stage != Stage::Cs) {
        return Err(Error::Counts(
            "a graphics shader has no kernel descriptor".into(),
        ));
    }
    let encoder = Encoder::new(entry.target, Features::default());
    let has_stack = counts.scratch_bytes > Some(0) || counts.dynamic_stack == Some(true);
    let stack = has_stack.then_some(1);
    let profiled = counts.named.iter().find(|(key, _)| key == ARCH_VGPRS);
    let arch_vgprs = (profiled.and_then(|(_, count)| count.parse().ok()))
        .unwrap_or(vgprs.saturating_sub(counts.agprs.unwrap_or(0)));
    let mut values = vec![None; encoder.directives.len()];
    // Each processor takes only some of these.
    for (name, value) in [
        ("next_free_vgpr", Some(vgprs)),
        (
            "accum_offset",
            Some(arch_vgprs.clamp(1, 256).next_multiple_of(4)),
        ),
        ("group_segment_fixed_size", counts.lds_bytes),
        ("private_segment_fixed_size", counts.scratch_bytes),
        ("enable_private_segment", stack),
        ("system_sgpr_private_segment_wavefront_offset", stack),
        ("user_sgpr_private_segment_buffer", stack),
        ("uses_dynamic_stack", counts.dynamic_stack.map(u32::from)),
        ("kernarg_size", counts.kernarg_bytes),
        (
            "user_sgpr_kernarg_segment_ptr",
            counts.kernarg_bytes.map(|bytes| bytes.min(1)),
        ),
        (
            "wavefront_size32",
            entry.stated_wave_size().map(|lanes| (lanes == 32).into()),
        ),
        ("workgroup_processor_mode", counts.wgp_mode.map(u32::from)),
    ] {
        if let Some(index) = encoder.index(name) {
            values[index] = value.map(u64::from);
        }
    }
    if let Some(index) = encoder.index("next_free_sgpr") {
        values[index] = Some(encoder.next_free_sgpr(&values, counts.sgprs.unwrap_or(0).into()));
    }
    let mut built = encoder.encode(&values, true).map_err(|(index, why)| {
        let name = encoder.directives[index].0;
        Error::Counts(format!(
            "no descriptor holds these counts: {PREFIX}{name} {why}"
        ))
    })?;
    let defaults = core::mem::take(&mut built.facts.defaults);
    built.facts = entry.facts.clone();
    (built.facts.defaults, built.facts.wave_size) = (defaults, None);
    Ok(built)
}
