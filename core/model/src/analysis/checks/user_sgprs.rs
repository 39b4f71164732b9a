//! Rules about the SGPRs that the dispatch fills.

use alloc::format;

use super::{Kernel, Report, Rule, Scope, Severity, example, offer_count};
use crate::analysis::sample;
use crate::analysis::starting::{system_inputs, user_inputs};
use crate::descriptor::Descriptor;
use crate::layout::Setting;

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
