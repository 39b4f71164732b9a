//! Rules about waves: their size, and how many fit.

use alloc::format;
use alloc::vec::Vec;

use super::{Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::occupancy::{
    LARGEST_WORKGROUP, Model, SizeSource, given_workgroup, largest_workgroup,
};
use crate::analysis::programs::{self, Program};
use crate::analysis::sample;
use crate::descriptor::{Descriptor, cited};
use crate::layout::Setting;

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

fn masking_32_lanes(wave32: u64, program: Program) -> Descriptor {
    let kernel = sample::kernel("gfx1100").with_setting(Setting::Wave32, wave32);
    kernel.with_code(program)
}

pub(super) const WAVE_SIZE_MISMATCH: Rule = Rule {
    id: "wave-size-mismatch",
    severity: Severity::Error,
    explanation: "The code has signs only of the other wave size: EXEC or a lane mask of that width, or `v_dual_*`, which needs wave32. \
        Wave64 code in waves of 32 is a warning, as some of it still works. \
        Wave32 code in waves of 64 never masks the upper lanes.",
    bad: example(
        "The code uses s_and_saveexec_b32, and the wave32 bit is clear.",
        || masking_32_lanes(0, programs::MASKING_32_OF_64_LANES),
    ),
    good: example("The bit is set.", || {
        masking_32_lanes(1, programs::MASKING_32_LANES)
    }),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        let (Some(code), Some(lanes)) = (kernel.code, kernel.stated_lanes) else {
            return;
        };
        let (other, instruction) = match (lanes, &code.exec32, &code.exec64) {
            (32, None, Some(instruction)) => (64, instruction),
            (64, Some(instruction), None) => (32, instruction),
            _ => return,
        };
        if kernel.processor.wave_sizes().contains(&other) {
            let message = format!(
                "The descriptor runs waves of {lanes} lanes, but {} is written for waves of {other}, and no instruction for waves of {lanes}. \
                Its lane masks would have the wrong width.",
                cited(instruction)
            );
            let finding = report
                .add(kernel.slot(Setting::Wave32), message)
                .citing([instruction])
                .as_only(if other == 32 {
                    Severity::Error
                } else {
                    Severity::Warning
                });
            if kernel.metadata.wave_size.is_none_or(|size| size == other) {
                finding.offer(format!("Switch to wave{other}"), (other == 32).into());
            }
        }
    },
};

fn declaring(vgprs: u32) -> Descriptor {
    let mut kernel = sample::naming_v13().with_setting(Setting::Vgprs, (vgprs / 8 - 1).into());
    kernel.facts.metadata.get_or_insert_default().vgprs = Some(vgprs);
    kernel
}

pub(super) const REGISTER_SURPLUS: Rule = Rule {
    id: "register-surplus",
    severity: Severity::Note,
    explanation: "The metadata and the descriptor both declare more registers than the whole of the code names, and the lower count would let more waves fit. \
        Hand-written kernels often declare all that there are. Some do so on purpose, to have a SIMD to themselves.",
    bad: example("A gfx942 kernel names v13 and declares 512 VGPRs.", || {
        declaring(512)
    }),
    good: example("It declares 16.", || declaring(16)),
    scope: Scope::KnownProcessor,
    run: register_surplus,
};

fn register_surplus(kernel: &Kernel, report: &mut Report) {
    let Some(code) = kernel.code.filter(|code| code.is_whole()) else {
        return;
    };
    // Compilers and the assembler may keep every pair's place, in use or not.
    let pairs = kernel.pairs().last().map_or(0, |(_, reserved)| reserved);
    let starting_sgprs = kernel.amount(Setting::UserSgprs).unwrap_or(0);
    let needs = [
        (
            Setting::Vgprs,
            "VGPRs",
            kernel.used_vgprs(),
            kernel.least_vgprs_for(code),
        ),
        (
            Setting::Sgprs,
            "SGPRs",
            // A hardware fault fixes the count, whatever the code needs.
            (kernel.used_sgprs()).filter(|_| !kernel.processor.has_sgpr_init_bug()),
            code.sgprs().max(starting_sgprs) + pairs,
        ),
    ];
    let [vgprs, sgprs] =
        needs.map(|(.., declared, needed)| (declared > Some(needed)).then_some(needed));
    let Some(model) = vgprs.or(sgprs).and_then(|_| Model::new(kernel)) else {
        return;
    };
    let (now, lowered) = (
        model.resident_waves(),
        model.with_at_most(vgprs, sgprs).resident_waves(),
    );
    if lowered > now {
        // Name only what has to come down.
        let vgprs_matter = model.with_at_most(None, sgprs).resident_waves() < lowered;
        let sgprs_matter = model.with_at_most(vgprs, None).resident_waves() < lowered;
        let surplus = needs.into_iter().zip([vgprs_matter, sgprs_matter]);
        let (settings, clauses): (Vec<_>, Vec<_>) = (surplus.filter(|(_, matters)| *matters))
            .map(|((setting, unit, declared, needed), _)| {
                (
                    setting,
                    format!(
                        "{} {unit} where the code needs {needed}",
                        declared.unwrap_or(0)
                    ),
                )
            })
            .unzip();
        let message = format!(
            "The descriptor follows {}, which declares {}. With no more than that, {lowered} waves would fit on a SIMD instead of {now}.",
            kernel.count_source(),
            clauses.join(", and ")
        );
        let finding = report.add(None, message);
        for setting in settings {
            finding.at(kernel.slot(setting));
        }
    }
}
