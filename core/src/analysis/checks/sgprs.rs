//! Rules about scalar registers.

use alloc::format;

use super::{Kernel, Report, Rule, Scope, Severity, example, offer_count};
use crate::analysis::sample;
use crate::analysis::starting::{system_inputs, user_inputs};
use crate::descriptor::Descriptor;
use crate::layout::Setting;

fn using_40_sgprs(field: u64) -> Descriptor {
    let kernel = sample::kernel("gfx900").with_setting(Setting::Sgprs, field);
    kernel.with_metadata(|metadata| metadata.sgprs = Some(40))
}

pub(super) const SGPR_SHORTFALL: Rule = Rule {
    id: "sgpr-shortfall",
    severity: Severity::Error,
    explanation: "Before gfx10, the SGPRs allocated are fewer than the metadata says the code uses. \
        From gfx8 the hardware rounds the encoded count up to 16s; where only that saves the kernel, this is a warning. \
        VCC and the other reserved registers sit at the top of the allocation, so they are the first to be overwritten.",
    bad: example(
        "On gfx900, field 3 allocates 32 SGPRs, and the metadata counts 40.",
        || using_40_sgprs(3),
    ),
    good: example("Field 4 covers them.", || using_40_sgprs(4)),
    scope: Scope::KnownProcessor,
    run: sgpr_shortfall,
};

fn sgpr_shortfall(kernel: &Kernel, report: &mut Report) {
    let (Some(encoded), Some(allocated), Some(used)) =
        (kernel.sgprs, kernel.allocated_sgprs(), kernel.used_sgprs())
    else {
        return;
    };
    let claim = format_args!("{} says that the code uses {used}", kernel.count_source());
    let (severity, message) = if used > allocated {
        let outcome = "Its registers would overlap VCC or lie past the allocation.";
        (
            Severity::Error,
            format!("The descriptor allocates {allocated} SGPRs, but {claim}. {outcome}"),
        )
    } else if used > encoded {
        let outcome = format_args!("Only the hardware's rounding, to {allocated}, saves it.");
        (
            Severity::Warning,
            format!("The descriptor encodes {encoded} SGPRs, but {claim}. {outcome}"),
        )
    } else {
        return;
    };
    let finding = report.add(kernel.slot(Setting::Sgprs), message);
    finding.severity = severity;
    offer_count(finding, kernel, Setting::Sgprs, used);
}

/// The mask lies below VCC, so reserving it takes four SGPRs in all.
const XNACK_SGPRS: u32 = 4;

fn from_clang_14(field: u64) -> Descriptor {
    let mut kernel = sample::kernel("gfx90a")
        .with_setting(Setting::Sgprs, field)
        .with_metadata(|metadata| metadata.sgprs = Some(15));
    kernel.facts.producer = Some("clang version 14.0.6".into());
    kernel.facts.code_object_version = Some(4);
    kernel
}

pub(super) const XNACK_SGPR_MARGIN: Rule = Rule {
    id: "xnack-sgpr-margin",
    severity: Severity::Warning,
    explanation: "Before version 17, clang left the XNACK mask out of the SGPR count when xnack was \"any\", on gfx8 to gfx90a. \
        If the count is within four of the allocation, the mask may lie on registers that the code uses. \
        The kernel then goes wrong only on machines with XNACK on. LLVM review D145401 mended it.",
    bad: example(
        "clang 14 counts 15 SGPRs for gfx90a with xnack any, and field 1 allocates 16.",
        || from_clang_14(1),
    ),
    good: example("Field 2 leaves room for the mask.", || from_clang_14(2)),
    scope: Scope::KnownProcessor,
    run: xnack_sgpr_margin,
};

fn xnack_sgpr_margin(kernel: &Kernel, report: &mut Report) {
    let (Some(allocated), Some(used)) = (kernel.allocated_sgprs(), kernel.used_sgprs()) else {
        return;
    };
    if used > allocated || used + XNACK_SGPRS <= allocated {
        return;
    }
    if let Some(version) = kernel.clang_without_xnack_mask() {
        let needed = used + XNACK_SGPRS;
        let doubt = match kernel.clang_versions().all(|other| other == version) {
            true => "",
            false => ", if it is the one of this file's compilers that built the kernel,",
        };
        let message = format!(
            "clang {version}{doubt} left the XNACK mask out of its count of {used} SGPRs. \
            With the mask the kernel needs {} if it uses VCC and {needed} if not, and {allocated} are allocated. \
            Where XNACK is on, the mask may overwrite registers in use.",
            needed - 2
        );
        offer_count(
            report.add(kernel.slot(Setting::Sgprs), message),
            kernel,
            Setting::Sgprs,
            needed,
        );
    }
}

pub(super) const USER_SGPR_COUNT: Rule = Rule {
    id: "user-sgpr-count",
    severity: Severity::Error,
    explanation: "The user SGPR count is less than the enabled inputs and preloaded arguments take, or more than the processor allows. \
        System SGPRs start at the count, so too small a count puts the work-group ids where the code expects its last inputs. \
        A larger count than needed is normal: compilers pad it on some gfx11 processors.",
    bad: example("The inputs take 6 SGPRs, and the count is 4.", || {
        sample::kernel("gfx90a").with_setting(Setting::UserSgprs, 4)
    }),
    good: example("The count is 6.", || sample::kernel("gfx90a")),
    scope: Scope::KnownProcessor,
    run: user_sgpr_count,
};

fn user_sgpr_count(kernel: &Kernel, report: &mut Report) {
    let Some(count) = kernel
        .amount(Setting::UserSgprs)
        .filter(|_| !kernel.is_graphics())
    else {
        return;
    };
    let (limit, slot) = (kernel.processor.max_user_sgprs(), || {
        kernel.slot(Setting::UserSgprs)
    });
    // Bits that are not given can only add to this.
    let enabled =
        || user_inputs(kernel).filter(|(flag, ..)| kernel.descriptor.any_set(flag.bits()));
    let inputs: u32 = enabled().map(|(.., size)| size).sum();
    let preloaded = kernel.amount(Setting::PreloadLength).unwrap_or(0);
    let needed = inputs + preloaded;
    if count < needed {
        let preload = if preloaded > 0 {
            format!(" ({inputs}, and {preloaded} of preloaded arguments)")
        } else {
            "".into()
        };
        let message = format!(
            "The user SGPR count is {count}, but the enabled inputs take {needed}{preload}. \
            The last of them would not arrive, and the system SGPRs would start at s{count}."
        );
        let finding = report.add(slot(), message).at(kernel
            .slot(Setting::PreloadLength)
            .filter(|_| preloaded > 0));
        finding.bits.extend(enabled().map(|(flag, ..)| flag.bits()));
        if needed <= limit && kernel.descriptor.unknown_mask().is_none() {
            finding.offer(format!("Set the count to {needed}"), needed.into());
        }
    } else if count > limit {
        let name = kernel.processor.name;
        report.add(slot(), format!("The user SGPR count is {count}, but {name} fills at most {limit}. The rest would not arrive."));
    }
}

fn preloading(field: u64) -> Descriptor {
    let kernel = sample::kernel("gfx942")
        .with_setting(Setting::Kernarg, 32)
        .with_setting(Setting::PreloadLength, 8);
    kernel
        .with_setting(Setting::UserSgprs, 10)
        .with_setting(Setting::Sgprs, field)
}

pub(super) const PRELOAD_OVERFLOW: Rule = Rule {
    id: "preload-overflow",
    severity: Severity::Error,
    explanation: "Before gfx10, firmware writes preloaded arguments whether or not the wave owns those SGPRs. \
        If user and system SGPRs together pass the allocation, it overwrites a neighbouring wave's registers. \
        Where they pass only the encoded count, and rounding to 16s saves the kernel, this is a warning.",
    bad: example(
        "On gfx942, 10 user SGPRs and 1 system SGPR pass the 8 that field 0 encodes.",
        || preloading(0),
    ),
    good: example("Field 1 encodes 16.", || preloading(1)),
    scope: Scope::KnownProcessor,
    run: preload_overflow,
};

fn preload_overflow(kernel: &Kernel, report: &mut Report) {
    if !kernel.processor.has_kernarg_preload()
        || kernel.raw(Setting::PreloadLength).unwrap_or(0) == 0
    {
        return;
    }
    let (Some(encoded), Some(allocated), Some(user)) = (
        kernel.sgprs,
        kernel.allocated_sgprs(),
        kernel.amount(Setting::UserSgprs),
    ) else {
        return;
    };
    let system = system_inputs(kernel)
        .filter(|&(setting, _)| kernel.is_on(setting))
        .count() as u32;
    let total = user + system;
    if total > encoded {
        let (severity, outcome) = match total > allocated {
            true => (
                Severity::Error,
                "The firmware would overwrite a neighbouring wave's registers.",
            ),
            false => (
                Severity::Warning,
                "Only the rounding keeps the firmware out of a neighbouring wave's registers.",
            ),
        };
        let message = format!(
            "With preloaded arguments, {user} user and {system} system SGPRs make {total}, but {encoded} are encoded and {allocated} allocated. {outcome}"
        );
        let finding = report
            .add(kernel.slot(Setting::Sgprs), message)
            .at(kernel.slot(Setting::UserSgprs))
            .at(kernel.slot(Setting::PreloadLength));
        finding.severity = severity;
        offer_count(finding, kernel, Setting::Sgprs, total);
    }
}

pub(super) const UNUSED_SGPR_FIELD: Rule = Rule {
    id: "unused-sgpr-field",
    severity: Severity::Note,
    explanation: "From gfx10 the hardware ignores the SGPR count, and LLVM documents the field as reserved. \
        Many released compilers wrote a count there all the same. It does no harm, but llvm-objdump 22 refuses such a descriptor.",
    bad: example("A gfx1030 kernel has 5 in the SGPR field.", || {
        sample::kernel("gfx1030").with_setting(Setting::Sgprs, 5)
    }),
    good: example("The field is 0.", || sample::kernel("gfx1030")),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        if !kernel.processor.allocates_sgprs()
            && let Some(raw @ 1..) = kernel.raw(Setting::Sgprs)
        {
            let message = format!(
                "The SGPR field is {raw}, but {} ignores it and gives every wave all its SGPRs. Older compilers wrote it, and it does no harm.",
                kernel.processor.name
            );
            report
                .add(kernel.slot(Setting::Sgprs), message)
                .offer("Clear the field".into(), 0);
        }
    },
};
