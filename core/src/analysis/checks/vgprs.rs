//! Rules about vector registers.

use alloc::format;

use super::{Kernel, Report, Rule, Scope, Severity, example, offer_count};
use crate::analysis::occupancy::{
    LARGEST_WORKGROUP, SizeSource, given_workgroup, largest_workgroup,
};
use crate::analysis::sample;
use crate::descriptor::Descriptor;
use crate::layout::Setting;

fn wave64_with_64_vgprs(field: u64) -> Descriptor {
    let kernel = sample::kernel("gfx1030")
        .with_setting(Setting::Wave32, 0)
        .with_setting(Setting::Vgprs, field);
    kernel.with_metadata(|metadata| metadata.vgprs = Some(64))
}

pub(super) const VGPR_SHORTFALL: Rule = Rule {
    id: "vgpr-shortfall",
    severity: Severity::Error,
    explanation: "The descriptor grants fewer VGPRs than the metadata says the code uses, or ACCUM_OFFSET leaves too few on one side of its split \
        (a warning if the code uses no AGPRs). \
        The code then reads and writes registers that it does not own. \
        Where the hardware's rounding to larger blocks saves the kernel, this is a warning. \
        The usual cause is a count worked out with another wave size's or processor's block.",
    bad: example(
        "On gfx1030 in wave64, field 7 grants 32 VGPRs, and the metadata counts 64.",
        || wave64_with_64_vgprs(7),
    ),
    good: example("Field 15 grants all 64.", || wave64_with_64_vgprs(15)),
    scope: Scope::KnownProcessor,
    run: vgpr_shortfall,
};

fn vgpr_shortfall(kernel: &Kernel, report: &mut Report) {
    let (Some(granted), Some(used), Some(lanes)) =
        (kernel.vgprs, kernel.used_vgprs(), kernel.stated_lanes)
    else {
        return;
    };
    if granted >= used {
        return split_shortfall(kernel, report, granted, used);
    } else if kernel.has_dynamic_vgprs() {
        return;
    }
    let allocated = kernel.allocated_vgprs().unwrap_or(granted);
    let (severity, outcome) = match used > allocated {
        true => (
            Severity::Error,
            "It would read and write registers that it does not own.".into(),
        ),
        false => (
            Severity::Warning,
            format!("Only the hardware's rounding, to {allocated}, saves it."),
        ),
    };
    let mut message = format!(
        "The descriptor grants {granted} VGPRs, but {} says that the code uses {used}. {outcome}",
        kernel.count_source()
    );
    let wave32 = kernel
        .slot(Setting::Wave32)
        .filter(|_| lanes == 64 && granted * 2 >= used);
    if wave32.is_some() {
        message += &format!(
            " In wave32 the same field would grant {}: is the wave32 bit missing?",
            granted * 2
        );
    }
    let finding = report.add(kernel.slot(Setting::Vgprs), message).at(wave32);
    finding.severity = severity;
    // With the wrong wave size, more registers would only hide the fault.
    if used <= kernel.processor.max_vgprs()
        && kernel.metadata.wave_size.is_none_or(|size| size == lanes)
    {
        offer_count(finding, kernel, Setting::Vgprs, used);
    }
}

fn split_shortfall(kernel: &Kernel, report: &mut Report, granted: u32, used: u32) {
    let Some(agprs) = kernel.metadata.agprs else {
        return;
    };
    let Some(split) = kernel
        .amount(Setting::AccumOffset)
        .filter(|&split| split <= granted)
    else {
        return;
    };
    let arch = used.saturating_sub(agprs);
    if split < arch || granted - split < agprs {
        let message = format!(
            "ACCUM_OFFSET splits {granted} registers into {split} arch VGPRs and {} AGPRs, but the metadata says that the code uses {arch} and {agprs}. \
            Some would lie in the other kind's share or past the allocation.",
            granted - split
        );
        let finding = report.add(kernel.slot(Setting::AccumOffset), message);
        // With no AGPRs to overlap, it is not known whether the hardware enforces the split.
        if agprs == 0 {
            finding.severity = Severity::Warning;
        }
        if agprs <= granted.saturating_sub(arch.max(1).next_multiple_of(4)) {
            offer_count(finding, kernel, Setting::AccumOffset, arch);
        }
    }
}

fn with_128_vgprs(size: u32) -> Descriptor {
    let mut kernel = sample::kernel("gfx906").with_setting(Setting::Vgprs, 31);
    kernel.facts.launch.workgroup_size = Some(size);
    kernel
}

pub(super) const WORKGROUP_TOO_LARGE: Rule = Rule {
    id: "workgroup-too-large",
    severity: Severity::Error,
    explanation: "All waves of a work-group must be resident at once, on one compute unit or work-group processor. \
        With this many VGPRs, those of the metadata's or the launch's work-group size do not fit, and the launch fails. \
        The runtime reports that as INVALID_ISA or OUT_OF_REGISTERS.",
    bad: example(
        "On gfx906, 128 VGPRs leave room for 8 waves, and a launch asks for 1024 work-items.",
        || with_128_vgprs(1024),
    ),
    good: example("Work-groups of 512 fit.", || with_128_vgprs(512)),
    scope: Scope::KnownProcessor,
    run: workgroup_too_large,
};

fn workgroup_too_large(kernel: &Kernel, report: &mut Report) {
    let Some((size, source)) = given_workgroup(kernel) else {
        return;
    };
    let whose = if source == SizeSource::Launch {
        "The launch asks for"
    } else {
        "The metadata allows"
    };
    let by_vgprs = largest_workgroup(kernel)
        .filter(|&most| size > most && most < LARGEST_WORKGROUP && kernel.stated_lanes.is_some());
    if let Some((most, vgprs)) = by_vgprs.zip(kernel.allocated_vgprs())
        && !kernel.is_on(Setting::TgSplit)
        && !kernel.has_dynamic_vgprs()
    {
        let message = format!(
            "{whose} work-groups of {size}, but with {vgprs} VGPRs allocated to each wave the largest that fits is {most}. Such a launch would fail."
        );
        report.add(kernel.slot(Setting::Vgprs), message);
    } else if size > LARGEST_WORKGROUP && source == SizeSource::Launch {
        report.add(None, format!("{whose} work-groups of {size}, but the largest on any processor is {LARGEST_WORKGROUP}. Such a launch would fail."));
    }
}
