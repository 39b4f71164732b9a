//! The parts of `metadata-mismatch` that hold a mode's bit against the runtime's record of it.

use alloc::format;

use super::{Kernel, Report, Severity};
use crate::layout::Setting;

/// The hardware reads `amd_kernel_code_t`'s wave32 bit, and the runtime its `wavefront_size`.
pub(super) fn wavefront_size_mismatch(kernel: &Kernel, report: &mut Report) {
    let (Some(bit), Some(log2 @ (5 | 6))) =
        (kernel.raw(Setting::Wave32), kernel.raw(Setting::WaveSize))
    else {
        return;
    };
    let (by_bit, by_size) = (64 >> bit, 1 << log2);
    // A size that the processor lacks, and a bit that the metadata contradicts, have findings already.
    let is_reported = kernel.processor.wave_sizes().len() < 2
        || kernel.metadata.wave_size.is_some_and(|size| size != by_bit);
    if by_bit == by_size || is_reported || !kernel.knows_processor() {
        return;
    }
    let message = format!(
        "The wave32 bit runs waves of {by_bit} lanes, but wavefront_size tells the runtime {by_size}. \
        If the code is for {by_size}, its lane masks have the wrong width."
    );
    let finding = report
        .add(kernel.slot(Setting::WaveSize), message)
        .at(kernel.slot(Setting::Wave32))
        .as_only(Severity::Warning);
    // Only the metadata can say which of the two is right.
    if kernel.metadata.wave_size.is_some() {
        finding.offer(format!("Set it to {by_bit} lanes"), 6 - bit);
    }
}

pub(super) fn wgp_mode_mismatch(kernel: &Kernel, report: &mut Report) {
    let (Some(bit), Some(recorded)) = (kernel.raw(Setting::WgpMode), kernel.metadata.wgp_mode)
    else {
        return;
    };
    if (bit == 1) == recorded || !kernel.knows_processor() || !kernel.processor.records_wgp_mode() {
        return;
    }
    let (own, other, outcome) = match recorded {
        true => (
            "CU",
            "WGP",
            "A work-group gets half of the SIMDs that the compiler and the runtime count on.",
        ),
        false => (
            "WGP",
            "CU",
            "Such code takes a work-group's waves to share one cache, so they may miss each other's writes.",
        ),
    };
    let message = format!(
        "The descriptor runs in {own} mode, but the metadata says that the code is for {other} mode. {outcome}"
    );
    report
        .add(kernel.slot(Setting::WgpMode), message)
        .as_only(Severity::Warning)
        .offer(format!("Switch to {other} mode"), recorded.into());
}
