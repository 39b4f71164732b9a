//! Rules about a launch and its packet.

use super::{Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::launch::{Aspect, Fault, held_against, packet_faults};
use crate::analysis::sample;
use crate::crash::Cause;
use crate::descriptor::{Descriptor, Packet};
use crate::layout::Setting;

fn staging_with_lds(bytes: u64) -> Descriptor {
    let mut kernel = sample::kernel("gfx942").with_setting(Setting::Lds, 2048);
    kernel.launch_by(&sample::packet("gfx942").with(Packet::LDS, bytes));
    kernel
}

pub(super) const LAUNCH_MISMATCH: Rule = Rule {
    id: "launch-mismatch",
    severity: Severity::Error,
    explanation: "The launch is one that the kernel was not built for. Its work-group is past the largest size or is not the required one; \
        its LDS or scratch is less than the fixed size; its last work-group is partial, and the code takes all to be whole; or its clusters are not the kernel's. \
        A grid with an axis whose id the code does not read gives a warning, as does a dynamic stack that gets no room.",
    bad: example(
        "The fixed size of LDS is 2048 bytes, and the packet gives 512.",
        || staging_with_lds(512),
    ),
    good: example("The packet gives 2048.", || staging_with_lds(2048)),
    scope: Scope::AnyProcessor,
    run: |kernel, report| {
        for row in held_against(kernel, &[]) {
            let setting = match row.aspect {
                Aspect::Lds => Some(Setting::Lds),
                Aspect::Scratch => Some(Setting::Scratch),
                _ => None,
            };
            if let Some(Fault::Mismatch(severity, message)) = row.fault {
                let finding = report.add(setting.and_then(|it| kernel.slot(it)), message);
                finding.citing(&row.shown_by).as_only(severity);
            }
        }
    },
};

pub(super) const INVALID_PACKET: Rule = Rule {
    id: "invalid-packet",
    severity: Severity::Error,
    explanation: "A dispatch packet has a value that the command processor or the runtime refuses, whatever the kernel: \
        a size of 0, a size along an axis that it does not use, a size past the processor's limit, an address that is null or not aligned, or an undefined type or scope. \
        The queue aborts with a status.",
    bad: example("The grid has one axis, and 2 work-items along Y.", || {
        let packet = sample::packet("gfx942").with(Packet::GRID[1], 2);
        packet.with(Packet::DIMENSIONS, 1)
    }),
    good: example("It has three axes.", || {
        sample::packet("gfx942").with(Packet::GRID[1], 2)
    }),
    scope: Scope::AnyProcessor,
    run: invalid_packet,
};

fn invalid_packet(subject: &Kernel, report: &mut Report) {
    let (descriptor, launch) = (subject.descriptor, &subject.descriptor.facts.launch);
    let packet = launch.packet.as_deref().unwrap_or(descriptor);
    // With a kernel, its own rules hold the sizes against the limits.
    let has_kernel = launch.packet.is_some() || launch.kernel.is_some();
    for fault in packet_faults(packet, descriptor.stated_processor()) {
        let is_size = matches!(
            fault.cause,
            Cause::WorkgroupSize | Cause::Lds | Cause::Scratch
        );
        if !(is_size && has_kernel) {
            let slot = launch.packet.is_none().then(|| packet.slot(fault.field));
            report.add(slot.flatten(), fault.message);
        }
    }
}
