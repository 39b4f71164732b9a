//! Rules about where the code is.

use alloc::format;

use super::{Example, Finding, Rule, Scope, Severity, example};
use crate::analysis::sample;
use crate::descriptor::{Descriptor, Placement, printable};
use crate::layout::Setting;

const ENTRY_ALIGNMENT: u64 = 256;

/// In a linked file, the entry's address and the end of the code that holds it.
fn entry(descriptor: &Descriptor) -> Option<(u64, Option<u64>)> {
    let Some(Placement::Linked { address, code, .. }) = &descriptor.facts.placement else {
        return None;
    };
    let entry = address.wrapping_add(descriptor.value(&descriptor.slot_for(Setting::Entry)?)?);
    let mut end = code
        .iter()
        .find(|range| range.contains(&entry))
        .map(|range| range.end);
    // Sections that follow closely lie in the same segment.
    for range in code {
        if end
            .is_some_and(|end| range.end > end && range.start.saturating_sub(end) < ENTRY_ALIGNMENT)
        {
            end = Some(range.end);
        }
    }
    Some((entry, end))
}

pub(in crate::analysis) fn has_bad_entry(descriptor: &Descriptor) -> bool {
    entry(descriptor)
        .is_some_and(|(entry, end)| end.is_none() || !entry.is_multiple_of(ENTRY_ALIGNMENT))
}

pub(super) const ENTRY_POINT: Rule = Rule {
    id: "entry-point",
    severity: Severity::Error,
    explanation: "In a linked file, the entry offset leads to an address that is not 256-byte aligned or not in executable code. \
        The hardware drops the low 8 bits of the address, so the wave starts somewhere other than the kernel's first instruction.",
    bad: example("The entry lies at 0x1504.", || {
        sample::kernel("gfx90a")
            .linked()
            .with_setting(Setting::Entry, 0x1044)
    }),
    good: example("The entry lies at 0x1500, where the code begins.", || {
        sample::kernel("gfx90a").linked()
    }),
    scope: Scope::AnyProcessor,
    run: |kernel, report| {
        let fault = match entry(kernel.descriptor) {
            Some((entry, None)) => format!(
                "The entry at {entry:#x} is not in executable code. The wave would fault or run data."
            ),
            Some((entry, _)) if !entry.is_multiple_of(ENTRY_ALIGNMENT) => format!(
                "The entry at {entry:#x} is not 256-byte aligned. The wave would start at {:#x} instead.",
                entry - entry % ENTRY_ALIGNMENT
            ),
            _ => return,
        };
        report.add(kernel.slot(Setting::Entry), fault);
    },
};

fn prefetching(blocks: u64) -> Descriptor {
    sample::kernel("gfx1100")
        .linked()
        .with_setting(Setting::Prefetch, blocks)
}

pub(super) const PREFETCH_PAST_CODE: Rule = Rule {
    id: "prefetch-past-code",
    severity: Severity::Warning,
    explanation: "In a linked file, the instruction prefetch reaches from the entry to beyond the end of the code. \
        If nothing is mapped there, the launch faults before the first instruction runs.",
    bad: example("8064 bytes are prefetched from 1024 bytes of code.", || {
        prefetching(63)
    }),
    good: example("1024 bytes are prefetched.", || prefetching(8)),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        if let Some(bytes @ 1..) = kernel.amount(Setting::Prefetch)
            && let Some((entry, Some(end))) = entry(kernel.descriptor)
            // Compilers round the code's size up to whole lines, and the last line is mapped with the code.
            && u64::from(bytes).saturating_sub(end - entry) >= 128
        {
            let room = end - entry;
            let message = format!(
                "The prefetch reads {bytes} bytes from the entry at {entry:#x}, but the code ends after {room}. It may reach memory that is not mapped, and fault."
            );
            report
                .add(kernel.slot(Setting::Prefetch), message)
                .offer(format!("Prefetch {} bytes", room / 128 * 128), room / 128);
        }
    },
};

pub(super) const MISSING_DESCRIPTOR: Rule = Rule {
    id: "missing-descriptor",
    severity: Severity::Error,
    explanation: "The metadata names a descriptor's symbol that the file lacks, so the runtime cannot load the kernel. \
        A linker's version script or symbol stripping that keeps NAME but not NAME.kd does this.",
    bad: Example {
        text: "The metadata lists scale.kd, and the symbol table has only scale.",
        build: None,
    },
    good: Example {
        text: "The symbol table has both scale and scale.kd.",
        build: None,
    },
    scope: Scope::AnyProcessor,
    // No descriptor can show it: the file reader reports the name.
    run: |_, _| {},
};

/// The finding for a kernel that a file's metadata lists but its symbols lack.
pub fn missing_descriptor(name: &str) -> Finding {
    let name = printable(name.strip_suffix(".kd").unwrap_or(name));
    MISSING_DESCRIPTOR.finding(format!("The metadata names {name}.kd, but the file has no such symbol. The runtime could not load this kernel."))
}
