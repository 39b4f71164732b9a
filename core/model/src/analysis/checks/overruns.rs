//! Rules about accesses past the end of the arguments, the stack or LDS.

use alloc::format;
use alloc::string::String;

use super::{Finding, Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::sample;
use crate::descriptor::{Counted, Descriptor, Reach, cited};
use crate::layout::Setting;
use crate::listing::arguments_in;

fn staging_with(setting: Setting, bytes: u64) -> Descriptor {
    sample::staging().with_setting(setting, bytes)
}

/// The access that surely ends past `size`, and a clause on the bytes that it takes.
fn overrun(reach: &Reach, size: u32) -> Option<(&Counted, String)> {
    let access = reach.least.as_ref().filter(|it| it.count > size)?;
    let (first, last) = (access.count.saturating_sub(reach.width), access.count - 1);
    let bytes = if first < last {
        format!("bytes {first} to {last}")
    } else {
        format!("byte {last}")
    };
    let is_fixed = reach
        .most
        .as_ref()
        .is_some_and(|most| most.count == access.count || most.at != access.at);
    Some((
        access,
        if is_fixed {
            bytes
        } else {
            bytes + ", or later ones,"
        },
    ))
}

fn offer_size(finding: &mut Finding, bytes: Option<u32>) {
    if let Some(bytes) = bytes {
        finding.offer(format!("Make it {bytes}"), bytes.into());
    }
}

pub(super) const KERNARG_OVERRUN: Rule = Rule {
    id: "kernarg-overrun",
    severity: Severity::Error,
    explanation: "The code reads arguments past their size, the firmware preloads some from there, or the metadata lists one there. \
        The runtime copies only so many bytes, so the kernel gets what another launch left behind. \
        Compilers widen their loads, so a dword counts only if its register is read. A descriptor whose size is 0 is judged by the metadata's.",
    bad: example(
        "The code loads two pointers, and the size is 8 bytes.",
        || staging_with(Setting::Kernarg, 8),
    ),
    good: example("The size is 16.", sample::staging),
    scope: Scope::KnownProcessor,
    run: kernarg_overrun,
};

fn kernarg_overrun(kernel: &Kernel, report: &mut Report) {
    let Some(size) = kernel.kernarg_bytes().filter(|_| !kernel.is_shader()) else {
        return;
    };
    // A scalar load takes the whole dword that a short last argument lies in.
    let in_dwords = size.checked_next_multiple_of(4).unwrap_or(size);
    let (reach, preloaded, listed) = (
        kernel.kernarg_reach(),
        kernel.preloaded_bytes(),
        kernel.last_argument(),
    );
    let read = overrun(reach, in_dwords);
    let claim = if let Some((access, bytes)) = &read {
        let names = arguments_in(
            kernel.descriptor,
            access.count.saturating_sub(reach.width)..access.count,
        );
        let names = if names.starts_with("kernarg") {
            String::new()
        } else {
            format!(" ({names})")
        };
        format!(
            "{} reads {bytes} of the arguments{names}",
            cited(&access.at)
        )
    } else if let Some(end) = preloaded.filter(|&end| end > in_dwords) {
        format!("The firmware preloads arguments up to byte {}", end - 1)
    } else if let Some((argument, end)) = listed.filter(|it| it.1 > size && it.0.size > 0) {
        format!(
            "The metadata has {} end at byte {}",
            arguments_in(kernel.descriptor, argument.offset..end),
            end - 1
        )
    } else {
        return;
    };
    let message = format!(
        "{claim}, but the size is {size} bytes. The kernel would work with whatever lies behind its arguments."
    );
    let finding = report
        .add(kernel.slot(Setting::Kernarg), message)
        .citing(read.iter().map(|it| &it.0.at));
    let by_code = if kernel.memory().is_some() {
        kernel.enough_for(reach)
    } else {
        Some(0)
    };
    offer_size(
        finding,
        by_code.map(|bytes| bytes.max(preloaded.max(listed.map(|it| it.1)).unwrap_or(0))),
    );
}

pub(super) const STACK_OVERRUN: Rule = Rule {
    id: "stack-overrun",
    severity: Severity::Error,
    explanation: "The kernel, or a function that it calls, accesses the stack past the private size; \
        or it recurses or allocates a variable amount, and the dynamic stack is off. \
        The access lands in another wave's stack, or faults. With the dynamic stack on, the launch adds room that only it knows. \
        Code objects before v5 have no bit for the dynamic stack, so recursion is no finding there.",
    bad: example(
        "The code writes bytes 60 to 63 of the stack, and the private size is 32.",
        || staging_with(Setting::Scratch, 32),
    ),
    good: example("The size is 64.", sample::staging),
    scope: Scope::KnownProcessor,
    run: stack_overrun,
};

fn stack_overrun(kernel: &Kernel, report: &mut Report) {
    let (Some(memory), Some(size), false) =
        (kernel.memory(), kernel.scratch, kernel.has_dynamic_stack())
    else {
        return;
    };
    let growth = [
        (
            &memory.recursion,
            "calls a function that is already running",
        ),
        (&memory.alloca, "allocates an amount that is not fixed"),
    ];
    let has_bit = kernel
        .descriptor
        .facts
        .code_object_version
        .is_none_or(|version| version > 4)
        && kernel.raw(Setting::DynamicStack) == Some(0);
    if let Some((at, cause)) = growth
        .into_iter()
        .find_map(|(at, cause)| Some((at.as_ref()?, cause)))
        .filter(|_| has_bit)
    {
        let message = format!(
            "{} {cause}, so the stack has no bound, but the dynamic stack is off. The launch would give each lane {size} bytes and no more.",
            cited(at)
        );
        let finding = report
            .add(kernel.slot(Setting::DynamicStack), message)
            .citing([at]);
        finding.offer("Turn the dynamic stack on".into(), 1);
    } else if let Some((access, bytes)) = overrun(&memory.stack, size) {
        let message = format!(
            "{} accesses {bytes} of the stack, but each lane has {size} bytes. The access would fault, or land in another wave's stack.",
            cited(&access.at)
        );
        let finding = report
            .add(kernel.slot(Setting::Scratch), message)
            .citing([&access.at]);
        offer_size(
            finding,
            kernel
                .enough_for(&memory.stack)
                .map(|bytes| bytes.next_multiple_of(4)),
        );
    }
}

pub(super) const LDS_OVERRUN: Rule = Rule {
    id: "lds-overrun",
    severity: Severity::Error,
    explanation: "The code accesses LDS past the fixed size and what the launch adds. Such a write is dropped and such a read gives 0, with no fault. \
        Where no launch is known, it is a warning, as one may add the rest; \
        and it is no finding if the fixed size is 0 or an argument marks dynamic LDS, as the launch is then meant to.",
    bad: example(
        "The code writes at byte 4096 and later, the fixed size is 2048, and the launch adds nothing.",
        || {
            let mut kernel = staging_with(Setting::Lds, 2048);
            kernel.facts.launch.dynamic_lds = Some(0);
            kernel
        },
    ),
    good: example("The fixed size is 8192.", sample::staging),
    scope: Scope::KnownProcessor,
    run: lds_overrun,
};

fn lds_overrun(kernel: &Kernel, report: &mut Report) {
    let (Some(memory), Some(fixed), Some(total)) =
        (kernel.memory(), kernel.lds, kernel.total_lds())
    else {
        return;
    };
    let Some((access, bytes)) = overrun(&memory.lds, total) else {
        return;
    };
    let given = kernel.descriptor.facts.launch.total_lds();
    let (severity, outcome) = match kernel.added_lds() {
        _ if let Some(given) = given.filter(|&it| it < fixed) => (
            Severity::Error,
            format!(
                ", and the launch gives only {given} in all. A write there is dropped, and a read gives 0."
            ),
        ),
        Some(added) => (
            Severity::Error,
            format!(", and the launch adds {added}. A write there is dropped, and a read gives 0."),
        ),
        None if fixed == 0 || kernel.takes_dynamic_lds() => return,
        None => (
            Severity::Warning,
            format!(
                ". Unless the launch adds at least {}, a write there is dropped, and a read gives 0.",
                access.count - fixed
            ),
        ),
    };
    let message = format!(
        "{} accesses {bytes} of LDS, but the fixed size is {fixed} bytes{outcome}",
        cited(&access.at)
    );
    let finding = report
        .add(kernel.slot(Setting::Lds), message)
        .citing([&access.at])
        .as_only(severity);
    // Dynamic LDS starts behind the fixed part, so it is the launch that has to give more.
    let enough = kernel
        .enough_for(&memory.lds)
        .filter(|&bytes| bytes <= kernel.processor.max_lds());
    offer_size(
        finding,
        enough.filter(|_| total == fixed && !kernel.takes_dynamic_lds()),
    );
}
