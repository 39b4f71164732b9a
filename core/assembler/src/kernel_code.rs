//! The keys of an `.amd_kernel_code_t` block.

use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::target::{Family, Processor, Target};

use super::field_names::{self, SPANS};

/// The keys that llc prints, with their bits. They are the same on every processor.
pub fn keys() -> Vec<(&'static str, Range<usize>)> {
    let mut keys: Vec<(&str, Range<usize>)> = Vec::new();
    for slot in with_every_key().slots() {
        let bits = slot.bits();
        let key = match SPANS.iter().find(|span| span.1.contains(&bits.start)) {
            Some(span) => span.clone(),
            None => (slot.field.name, bits),
        };
        #[rustfmt::skip]
        let keyless = ["reserved", "bulky", "cdbg_user", "fp16_ovfl", "kernel_code_prefetch_byte_offset",
            "max_scratch_backing_memory_byte_size", "control_directives"];
        if !keyless.contains(&key.0) && keys.last() != Some(&key) {
            keys.push(key);
        }
    }
    keys
}

fn with_every_key() -> Descriptor {
    Descriptor::unknown(
        Layout::AmdKernelCode,
        Target::new(Processor::typical(Family::Gfx10)),
    )
}

/// The bits of a key's older spelling, such as `compute_pgm_rsrc1_vgprs`.
pub fn older_key(key: &str) -> Option<Range<usize>> {
    let name = key
        .strip_prefix("compute_pgm_rsrc1_")
        .or(key.strip_prefix("compute_pgm_rsrc2_"));
    let is_version = key.starts_with("amd_kernel_code_version_");
    field_names::bits(&with_every_key(), "", name.or(is_version.then_some(key))?)
}

/// Whether llvm-mc refuses this value on this processor.
pub fn is_refused(processor: &Processor, key: &str, value: u64) -> bool {
    let sizes = processor.wave_sizes();
    match key {
        "enable_wgp_mode"
        | "enable_mem_ordered"
        | "enable_fwd_progress"
        | "enable_wavefront_size32" => value != 0 && !sizes.contains(&32),
        "enable_dx10_clamp" | "enable_ieee_mode" => value != 0 && !processor.has_ieee_mode(),
        "wavefront_size" => value == 5 && !sizes.contains(&32),
        _ => false,
    }
}

/// What an empty block assembles to.
pub fn defaults(target: Target) -> Descriptor {
    let processor = target.processor;
    let wave32 = u64::from(processor.wave_sizes()[0] == 32);
    let [major, minor, stepping] = processor.isa_version.map(u64::from);
    let mut descriptor = Descriptor::unknown(Layout::AmdKernelCode, target);
    let _ = descriptor.write(0..2048, 0);
    for (id, value) in [
        ("amd_code_version_major", 1),
        ("amd_code_version_minor", 2),
        ("amd_machine_kind", 1),
        ("amd_machine_version_major", major),
        ("amd_machine_version_minor", minor),
        ("amd_machine_version_stepping", stepping),
        ("kernel_code_entry_byte_offset", 256),
        ("kernarg_segment_alignment", 4),
        ("group_segment_alignment", 4),
        ("private_segment_alignment", 4),
        ("wavefront_size", 6 - wave32),
        ("call_convention", u32::MAX.into()),
        ("code_properties.enable_wavefront_size32", wave32),
        (
            "compute_pgm_rsrc1.wgp_mode",
            processor.has_wgp_mode().into(),
        ),
        ("compute_pgm_rsrc1.mem_ordered", 1),
        ("compute_pgm_rsrc1.fwd_progress", 1),
    ] {
        // Older processors lack the last four.
        let _ = descriptor.set(id, value);
    }
    descriptor
}
