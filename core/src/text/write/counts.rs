//! A whole descriptor from counts.

use alloc::{format, vec};

use crate::descriptor::Descriptor;
use crate::layout::Stage;
use crate::text::Error;
use crate::text::naming::Modes;
use crate::text::source::amdhsa::{Assembler, PREFIX};

/// The kernel descriptor that an assembler would make of an entry's counts. See [`Descriptor::is_counts_only`].
///
/// It is a new descriptor, not the one that the counts came from: all that they do not decide holds the
/// assembler's default, and is [marked](Descriptor::is_default) so. The name, the counts and the launch stay.
pub fn descriptor_from_counts(entry: &Descriptor) -> Result<Descriptor, Error> {
    let counts = entry.facts.metadata.as_ref();
    let Some((counts, vgprs)) = counts.and_then(|counts| Some((counts, counts.vgprs?))) else {
        return Err(Error::mistake("a descriptor needs a count of VGPRs"));
    };
    if entry.stage().is_some_and(|stage| stage != Stage::Cs) {
        return Err(Error::mistake("a graphics shader has no kernel descriptor"));
    }
    let assembler = Assembler::new(entry.target, Modes::default());
    let has_stack = counts.scratch_bytes > Some(0) || counts.dynamic_stack == Some(true);
    let stack = has_stack.then_some(1);
    let arch_vgprs = vgprs.saturating_sub(counts.agprs.unwrap_or(0));
    let mut values = vec![None; assembler.directives.len()];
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
        if let Some(index) = assembler.index(name) {
            values[index] = value.map(u64::from);
        }
    }
    if let Some(index) = assembler.index("next_free_sgpr") {
        values[index] = Some(assembler.next_free_sgpr(&values, counts.sgprs.unwrap_or(0).into()));
    }
    let mut built = assembler.encode(&values, true).map_err(|(index, why)| {
        let name = assembler.directives[index].0;
        Error::mistake(&format!(
            "no descriptor holds these counts: {PREFIX}{name} {why}"
        ))
    })?;
    let defaults = core::mem::take(&mut built.facts.defaults);
    built.facts = entry.facts.clone();
    (built.facts.defaults, built.facts.wave_size) = (defaults, None);
    Ok(built)
}
