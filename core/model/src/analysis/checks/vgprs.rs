//! Rules about the size and the split of the vector allocation.

use alloc::format;
use alloc::string::String;

use super::{Kernel, Report, Rule, Scope, Severity, example, metadata_excess, offer_count};
use crate::analysis::programs;
use crate::analysis::sample;
use crate::descriptor::{Citation, Descriptor, cited};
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
    explanation: "The code names a VGPR or an AGPR past the allocation, and so reads and writes registers that it does not own. \
        The usual cause is a count worked out with another wave size's or processor's block. \
        Without the code, the metadata's counts are taken at their word; with part of the code, those counts alone give a warning. \
        Where the hardware's rounding to larger blocks saves the kernel, this is a warning too.",
    bad: example(
        "On gfx1030 in wave64, field 7 grants 32 VGPRs, and the metadata counts 64.",
        || wave64_with_64_vgprs(7),
    ),
    good: example("Field 15 grants all 64.", || wave64_with_64_vgprs(15)),
    scope: Scope::KnownProcessor,
    run: vgpr_shortfall,
};

/// A claim, by the code or the metadata, that more VGPRs are needed than the descriptor grants.
struct Excess<'a> {
    needed: u32,
    claim: String,
    severity: Severity,
    outcome: String,
    instruction: Option<&'a Citation>,
}

fn by_code<'a>(kernel: &Kernel<'a>, granted: u32, allocated: u32) -> Option<Excess<'a>> {
    let (needed, file, named) = kernel.vgprs_for(kernel.code?)?;
    let shared = kernel.shared_vgprs();
    if needed <= granted + shared {
        return None;
    }
    let mut claim = format!("{} names {file}{}", cited(&named.at), named.number);
    if needed - 1 != u32::from(named.number) {
        claim += &format!(", which ACCUM_OFFSET makes register {}", needed - 1);
    }
    let (severity, outcome) = match needed > allocated + shared {
        true => (
            Severity::Error,
            "The wave does not own that register.".into(),
        ),
        false => (
            Severity::Warning,
            format!("Only the hardware's rounding, to {allocated}, covers that register."),
        ),
    };
    let unread = kernel.used_vgprs().filter(|_| !kernel.has_whole_code());
    let needed = needed.max(unread.unwrap_or(0));
    Some(Excess {
        needed,
        claim,
        severity,
        outcome,
        instruction: Some(&named.at),
    })
}

fn by_metadata<'a>(kernel: &Kernel, granted: u32, allocated: u32) -> Option<Excess<'a>> {
    let needed = kernel
        .used_vgprs()
        .filter(|&used| used > granted && metadata_counts(kernel))?;
    let (severity, outcome) = metadata_excess(kernel, needed, allocated);
    let claim = format!("{} says that the code uses {needed}", kernel.count_source());
    Some(Excess {
        needed,
        claim,
        severity,
        outcome,
        instruction: None,
    })
}

/// Whole code overrules the metadata, and without a wave size the two counts cannot be compared.
fn metadata_counts(kernel: &Kernel) -> bool {
    !kernel.has_whole_code() && kernel.stated_lanes.is_some()
}

fn vgpr_shortfall(kernel: &Kernel, report: &mut Report) {
    // An assumed wave size is the one that grants more, so a shortfall with it is certain.
    let Some((granted, allocated)) = kernel.vgprs.zip(kernel.allocated_vgprs()) else {
        return;
    };
    if kernel.has_dynamic_vgprs() || kernel.rests_on_counts() {
        return;
    }
    let claims = [
        by_metadata(kernel, granted, allocated),
        by_code(kernel, granted, allocated),
    ];
    // The code's proof goes before the metadata's word, unless only the metadata reaches past the allocation.
    let weight = |it: &Excess| match it.instruction {
        Some(_) => it.severity == Severity::Error,
        None => it.needed > allocated,
    };
    let excess = claims.into_iter().flatten().max_by_key(weight);
    let Some(Excess {
        needed,
        claim,
        severity,
        outcome,
        instruction,
    }) = excess
    else {
        return split_shortfall(kernel, report, granted);
    };
    let mut message = format!("The descriptor grants {granted} VGPRs, but {claim}. {outcome}");
    let wave32 =
        (kernel.slot(Setting::Wave32)).filter(|_| kernel.lanes == 64 && granted * 2 >= needed);
    if wave32.is_some() {
        message += &format!(
            " In wave32 the same field would grant {}: is the wave32 bit missing?",
            granted * 2
        );
    }
    let finding = report.add(kernel.slot(Setting::Vgprs), message).at(wave32);
    finding.citing(instruction).as_only(severity);
    // With the wrong wave size, more registers would only hide the fault.
    let is_wave_size_sure = kernel
        .stated_lanes
        .is_some_and(|lanes| kernel.metadata.wave_size.unwrap_or(lanes) == lanes);
    if needed <= kernel.processor.max_vgprs() && is_wave_size_sure {
        offer_count(finding, kernel, Setting::Vgprs, needed);
    }
}

/// ACCUM_OFFSET against the metadata's two counts.
fn split_shortfall(kernel: &Kernel, report: &mut Report, granted: u32) {
    let counts = kernel.used_vgprs().zip(kernel.metadata.agprs);
    let Some((used, agprs)) = counts.filter(|_| metadata_counts(kernel)) else {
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
        // With no AGPRs to overlap, it is not known whether the hardware enforces the split. Code has a rule of its own.
        if agprs == 0 || kernel.code.is_some() {
            finding.severity = Severity::Warning;
        }
        if agprs <= granted.saturating_sub(arch.max(1).next_multiple_of(4)) {
            offer_count(finding, kernel, Setting::AccumOffset, arch);
        }
    }
}

fn splitting_at(field: u64) -> Descriptor {
    let kernel = sample::kernel("gfx942").with_setting(Setting::Vgprs, 2);
    (kernel.with_setting(Setting::AccumOffset, field)).with_code(programs::NAMING_A0_AND_V13)
}

pub(super) const ACCUM_OVERLAP: Rule = Rule {
    id: "accum-overlap",
    severity: Severity::Error,
    explanation: "The code names VGPRs at or past ACCUM_OFFSET, where its AGPRs begin, so each of those registers has two names. \
        If the code names no AGPR this is only a note: released hand-written kernels do it.",
    bad: example(
        "ACCUM_OFFSET puts a0 at register 12, and the code names v13 and a0.",
        || splitting_at(2),
    ),
    good: example("It puts a0 at register 16.", || splitting_at(3)),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        if let Some(code) = kernel.code
            && let Some(named) = &code.highest_vgpr
            && let Some(split) = kernel.amount(Setting::AccumOffset)
            && code.vgprs() > split
        {
            let (severity, outcome) = match &code.highest_agpr {
                Some(agpr) => (
                    Severity::Error,
                    format!(
                        "The code also uses AGPRs, up to a{} in {}, so the two kinds' ranges overlap.",
                        agpr.number,
                        cited(&agpr.at)
                    ),
                ),
                None if code.is_whole() => (
                    Severity::Note,
                    "The code names no AGPR, so nothing overlaps.".into(),
                ),
                None => (
                    Severity::Note,
                    "The part of the code that could be read names no AGPR.".into(),
                ),
            };
            let message = format!(
                "ACCUM_OFFSET puts a0 at register {split}, but {} names v{}. {outcome}",
                cited(&named.at),
                named.number
            );
            let finding = report
                .add(kernel.slot(Setting::AccumOffset), message)
                .as_only(severity);
            finding
                .citing([&named.at])
                .citing(code.highest_agpr.iter().map(|agpr| &agpr.at));
            if code.is_whole() && Some(kernel.least_vgprs_for(code)) <= kernel.vgprs {
                offer_count(finding, kernel, Setting::AccumOffset, code.vgprs());
            }
        }
    },
};
