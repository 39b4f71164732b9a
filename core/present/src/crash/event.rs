//! What happened.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::crash::{Client, Event, Excess, MemoryFault, Reporter, Resource, Status};
use kdscope_model::numbers::{bytes, in_thousands};

use super::{Evidence, place};

pub(super) fn headline(evidence: &Evidence) -> String {
    let (crash, name) = (evidence.crash, &*evidence.name);
    let what = match (crash.excess, crash.event()) {
        (Some(excess), _) => Some(of_excess(
            excess,
            if name.is_empty() { "The kernel" } else { name },
        )),
        (_, Some(event)) => Some(of_event(evidence, event)),
        _ if crash.status().is_none() => Some(format!("A wave stopped{}.", location(evidence))),
        _ => None,
    };
    let status = crash
        .status()
        .map(|status| of_status(evidence, status, what.is_none()));
    Vec::from_iter(what.into_iter().chain(status)).join(" ")
}

/// ` in acc at +0x4`, as far as that is known.
fn location(evidence: &Evidence) -> String {
    let within = Some(&evidence.name)
        .filter(|it| !it.is_empty())
        .map(|it| format!(" in {it}"));
    let at = place::offset(evidence).map(|it| format!(" at {it}"));
    within.into_iter().chain(at).collect()
}

fn of_event(evidence: &Evidence, event: Event) -> String {
    let what = match event {
        Event::MemoryFault => "A memory fault",
        Event::AddressError => "An address beyond the legal range",
        Event::IllegalInstruction => "An illegal instruction",
        Event::Trap => "A trap",
        Event::Arithmetic => "An arithmetic exception",
        Event::Ecc => "An error of the memory itself",
        Event::Hang => "A queue that is stuck",
    };
    let access = access(&evidence.crash.fault).map(|it| format!(": {it}"));
    format!(
        "{what}{}{}.",
        location(evidence),
        access.unwrap_or_default()
    )
}

fn access(fault: &MemoryFault) -> Option<String> {
    let kind = match fault.is_write {
        Some(true) => "a write",
        Some(false) => "a read",
        None => "an access",
    };
    let by = fault.client.map(|client| match client {
        Client::VectorMemory => " by a vector memory instruction",
        Client::ScalarMemory => " by a scalar memory instruction",
        Client::InstructionFetch => " by the fetch of instructions",
        Client::CommandProcessor => " by the command processor",
        Client::CopyEngine => " by a copy engine",
        Client::Other => " by a part of the GPU that runs no kernel",
    });
    let at = fault.address.map(|it| format!(" at address {it:#x}"));
    let page = fault.is_mapped.map(|it| {
        if it {
            ", whose page does not allow it"
        } else {
            ", where no page is mapped"
        }
    });
    let parts = [Some(kind), by, at.as_deref(), page];
    (*fault != MemoryFault::default()).then(|| parts.into_iter().flatten().collect())
}

fn of_status(evidence: &Evidence, status: &Status, is_alone: bool) -> String {
    let of = Some(&evidence.name)
        .filter(|it| !it.is_empty())
        .map_or(String::new(), |it| format!(" of {it}"));
    let who = match evidence.crash.reporter {
        _ if !is_alone => String::new(),
        _ if status.causes(evidence.crash.reporter).is_empty() => {
            ", which is not known to come from a kernel or its launch".into()
        }
        Some(Reporter::Queue) => format!(", with which the queue refused a launch{of}"),
        Some(Reporter::Loader) => ", with which the loader refused a code object".into(),
        None => String::new(),
    };
    format!("Status {:#x} is {}{who}.", status.code, status.full_name())
}

fn of_excess(excess: Excess, name: &str) -> String {
    let size = |unit: Option<&str>, count: u64| {
        unit.map_or(bytes(count), |it| format!("{} {it}", in_thousands(count)))
    };
    let (unit, what, bound, outcome) = match excess.resource {
        Resource::Stack => (
            None,
            " of stack for each work-item",
            "the limit",
            "The compiler refused it.",
        ),
        Resource::Lds => (None, " of LDS", "the limit", "The compiler refused it."),
        Resource::Sgprs => (Some("SGPRs"), "", "the limit", "The compiler refused it."),
        Resource::LaunchBound => (
            Some("work-items"),
            " in a work-group",
            "its launch bound",
            "HIP does not allow such a launch.",
        ),
        Resource::TritonLds => (None, " of LDS", "the limit", "Triton refused the launch."),
        Resource::TritonWorkgroup => (
            Some("work-items"),
            " in a work-group",
            "the limit",
            "Triton refused the launch.",
        ),
        Resource::Scratch => (None, " of scratch", "the limit", "HIP refused the launch."),
    };
    let verb = if unit == Some("work-items") {
        "was given"
    } else {
        "needs"
    };
    let needed = excess
        .needed
        .map_or("an amount".into(), |it| size(unit, it));
    let limit = excess
        .limit
        .map_or(String::new(), |it| format!(" of {}", size(unit, it)));
    format!("{name} {verb} {needed}{what}, past {bound}{limit}. {outcome}")
}
