//! Rules about the size of the scalar allocation.

use alloc::format;
use alloc::string::String;

use super::{Kernel, Report, Rule, Scope, Severity, example, offer_count};
use crate::analysis::allocation::Pair;
use crate::analysis::sample;
use crate::descriptor::{Descriptor, Usage, cited};
use crate::layout::Setting;

fn using_40_sgprs(field: u64) -> Descriptor {
    let kernel = sample::kernel("gfx900").with_setting(Setting::Sgprs, field);
    kernel.with_metadata(|metadata| metadata.sgprs = Some(40))
}

pub(super) const SGPR_SHORTFALL: Rule = Rule {
    id: "sgpr-shortfall",
    severity: Severity::Error,
    explanation: "Before gfx10, the code names an SGPR past the allocation, or one where VCC or the flat scratch base lies while it uses that too. \
        Without the code, the metadata's count is taken at its word; with part of the code, that count alone gives a warning. \
        From gfx8 the hardware rounds the encoded count up to 16s; where only that saves the kernel, this is a warning. \
        On gfx802 and gfx805 a hardware fault calls for a fixed allocation, 96 or in early compilers 80, and any other gives a warning.",
    bad: example(
        "On gfx900, field 3 allocates 32 SGPRs, and the metadata counts 40.",
        || using_40_sgprs(3),
    ),
    good: example("Field 4 covers them.", || using_40_sgprs(4)),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        let earlier = report.findings.len();
        if let Some((encoded, allocated)) = kernel.sgprs.zip(kernel.allocated_sgprs())
            && (kernel.code)
                .and_then(|code| by_code(kernel, code, (encoded, allocated), report))
                .is_none()
            && !kernel.has_whole_code()
        {
            by_metadata(kernel, (encoded, allocated), report);
        }
        if report.findings.len() == earlier {
            by_init_bug(kernel, report);
        }
    },
};

/// The allocation that the processor needs whatever the code uses.
fn fixed_count(kernel: &Kernel) -> Option<u32> {
    let processor = kernel.processor;
    (processor.has_sgpr_init_bug()).then(|| processor.addressable_sgprs())
}

fn by_init_bug(kernel: &Kernel, report: &mut Report) {
    /// What LLVM wrote before it chose a larger count.
    const EARLY_FIXED_COUNT: u32 = 80;
    if let Some((fixed, allocated)) = fixed_count(kernel).zip(kernel.allocated_sgprs())
        && kernel.encodes(Setting::Sgprs)
        && !kernel.rests_on_counts()
        && ![fixed, EARLY_FIXED_COUNT].contains(&allocated)
    {
        let message = format!(
            "The descriptor allocates {allocated} SGPRs, but {} has a hardware fault for which compilers always allocate {fixed}. \
            With another count, a wave's starting SGPRs may be set up wrongly.",
            kernel.processor.name
        );
        let finding = report
            .add(kernel.slot(Setting::Sgprs), message)
            .as_only(Severity::Warning);
        if allocated < fixed {
            offer_count(finding, kernel, Setting::Sgprs, fixed);
        }
    }
}

/// `None` if the code that was read fits.
fn by_code(
    kernel: &Kernel,
    code: &Usage,
    (encoded, allocated): (u32, u32),
    report: &mut Report,
) -> Option<()> {
    let highest = code.highest_sgprs.first()?;
    // The mask that only the hardware uses has a rule of its own.
    let mut used = kernel
        .pairs()
        .filter_map(|(pair, reserved)| Some((pair, reserved, pair.used_by(code)?)));
    let reserved = used.clone().last().map_or(0, |(_, reserved, _)| reserved);
    let collision = used.find_map(|(pair, _, user)| Some((pair, user, kernel.named_under(pair)?)));
    let names =
        |named: &kdscope_isa::Named| format!("{} names s{}", cited(&named.at), named.number);
    let slot = || kernel.slot(Setting::Sgprs);
    let finding = if code.sgprs() > allocated {
        let message = format!(
            "The descriptor allocates {allocated} SGPRs, but {}. The wave does not own that register.",
            names(highest)
        );
        report.add(slot(), message).citing([&highest.at])
    } else if let Some((pair, user, named)) = collision {
        let message = format!(
            "With {allocated} SGPRs allocated, {}, where {} lies, and {} uses that too. Each would overwrite the other.",
            names(named),
            pair.title(),
            cited(user)
        );
        report.add(slot(), message).citing([&named.at, user])
    } else if code.sgprs() + reserved > encoded && unread(kernel, code) <= allocated {
        let is_clear = |(pair, _)| !kernel.uses(pair) || kernel.named_under(pair).is_none();
        let outcome = match code.is_whole() && kernel.pairs().all(is_clear) {
            true => format!(" Nothing collides in the {allocated} that the hardware allocates."),
            false => String::new(),
        };
        let and_reserved = match reserved {
            0 => String::new(),
            _ => format!(", and {reserved} more are reserved for the pairs that the code uses"),
        };
        let message = format!(
            "The descriptor encodes {encoded} SGPRs, but {}{and_reserved}.{outcome}",
            names(highest)
        );
        report
            .add(slot(), message)
            .citing([&highest.at])
            .as_only(Severity::Warning)
    } else {
        return None;
    };
    offer_count(finding, kernel, Setting::Sgprs, enough(kernel, code));
    Some(())
}

/// What the metadata says of code that was not read whole.
fn unread(kernel: &Kernel, code: &Usage) -> u32 {
    kernel
        .used_sgprs()
        .filter(|_| !code.is_whole())
        .unwrap_or(0)
}

/// A count that holds the code, and the part of it that only the metadata knows.
fn enough(kernel: &Kernel, code: &Usage) -> u32 {
    let needed = kernel.sgprs_for(code).max(unread(kernel, code));
    needed.max(fixed_count(kernel).unwrap_or(0))
}

fn by_metadata(kernel: &Kernel, (encoded, allocated): (u32, u32), report: &mut Report) {
    let Some(used) = kernel.used_sgprs().filter(|&used| used > encoded) else {
        return;
    };
    let (severity, outcome) = super::metadata_excess(kernel, used, allocated);
    let grant = if used > allocated {
        format!("allocates {allocated}")
    } else {
        format!("encodes {encoded}")
    };
    let message = format!(
        "The descriptor {grant} SGPRs, but {} says that the code uses {used}. {outcome}",
        kernel.count_source()
    );
    let finding = report
        .add(kernel.slot(Setting::Sgprs), message)
        .as_only(severity);
    let needed = used.max(fixed_count(kernel).unwrap_or(0));
    offer_count(finding, kernel, Setting::Sgprs, needed);
}

/// The mask lies below VCC, so reserving it takes four SGPRs in all.
const XNACK_SGPRS: u32 = 4;

pub(super) const XNACK_SGPR_MARGIN: Rule = Rule {
    id: "xnack-sgpr-margin",
    severity: Severity::Error,
    explanation: "With xnack on or any, the hardware keeps a mask just below VCC, and the code names an SGPR in that place. \
        The kernel then goes wrong only on machines with XNACK on. Before version 17, clang left the mask out of its count when xnack was \"any\"; LLVM review D145401 mended it. \
        Where the code was not read whole, a count from such a compiler that is within four of the allocation gives a warning.",
    bad: example(
        "clang 14 gives a gfx90a kernel that uses s12 and VCC field 1, which allocates 16 SGPRs.",
        sample::xnack_bug,
    ),
    good: example("Field 2 leaves room for the mask.", || {
        sample::xnack_bug().with_setting(Setting::Sgprs, 2)
    }),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        if let Some(code) = kernel.code
            && let Some(named) = kernel.named_under(Pair::XnackMask)
            && kernel.descriptor.target.xnack.may_be_on()
        {
            let first = named.number & !1;
            let message = format!(
                "With {} SGPRs allocated, the XNACK mask lies in s[{first}:{}], and {} names s{}. \
                Where XNACK is on, the hardware overwrites that register.",
                u32::from(first) + XNACK_SGPRS,
                first + 1,
                cited(&named.at),
                named.number
            );
            let finding = report
                .add(kernel.slot(Setting::Sgprs), message)
                .citing([&named.at]);
            offer_count(finding, kernel, Setting::Sgprs, enough(kernel, code));
        } else if !kernel.has_whole_code() {
            margin_by_compiler(kernel, report);
        }
    },
};

fn margin_by_compiler(kernel: &Kernel, report: &mut Report) {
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
            report
                .add(kernel.slot(Setting::Sgprs), message)
                .as_only(Severity::Warning),
            kernel,
            Setting::Sgprs,
            needed,
        );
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
