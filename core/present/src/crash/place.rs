//! Where the wave stopped, and which accesses may be under way there.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::listed;
use kdscope_model::crash::{
    Access, AccessKind, Client, Event, MemoryFault, Miss, Pointer, Precision, ProgramCounter, Stop,
};
use kdscope_model::descriptor::{Citation, Descriptor, cited, place_of, printable};
use kdscope_model::listing::{Frame, arguments_in};
use kdscope_model::numbers::several;

use super::{Claim, ClaimKind, Evidence, short_name};
use crate::source_line;

fn signed(offset: i64) -> String {
    place_of(&Citation::new(offset, Vec::new(), String::new()))
}

/// `+0x4`, where that is sure.
pub(super) fn offset(evidence: &Evidence) -> Option<String> {
    let counter = &evidence.crash.counter;
    match &evidence.crash.stop {
        Some(Ok(stop)) => (stop.precision == Precision::Exact).then(|| place_of(&stop.at)),
        Some(Err(_)) => None,
        None => {
            let is_own = short_name(&counter.function) == evidence.name;
            counter
                .in_kernel
                .or(counter.in_function.filter(|_| is_own))
                .map(signed)
        }
    }
}

fn in_source(source: &Option<Frame>) -> String {
    source
        .as_ref()
        .map_or(String::new(), |it| format!(", from {}", source_line(it)))
}

/// `argument b`, of the pointers at these offsets.
pub(super) fn arguments(kernel: &Descriptor, offsets: &[u32]) -> String {
    let names = Vec::from_iter(
        offsets
            .iter()
            .map(|&at| arguments_in(kernel, at..at.saturating_add(8))),
    );
    listed(&Vec::from_iter(names.iter().map(String::as_str)))
}

/// `a load through argument b`. Only what the values prove goes without "likely".
fn described(kernel: &Descriptor, access: &Access) -> String {
    let kind = match (access.kind, access.is_scalar) {
        (AccessKind::Load, true) => "a scalar load",
        (AccessKind::Load, false) => "a load",
        (AccessKind::Store, _) => "a store",
        (AccessKind::Atomic, _) => "an atomic",
    };
    let names = arguments(kernel, access.pointer.arguments());
    match &access.pointer {
        Pointer::Unknown => format!("{kind} whose pointer could not be traced"),
        Pointer::Kernarg => format!("{kind} of the arguments"),
        Pointer::Stack => format!("{kind} on the stack"),
        Pointer::CodeObject => format!("{kind} of a constant or a global variable"),
        Pointer::Argument(_) => format!("{kind} through {names}"),
        Pointer::MadeFrom(_) => format!("{kind}, likely through {names}"),
        Pointer::LoadedThrough(_) => {
            format!("{kind} through a pointer that was likely loaded through {names}")
        }
    }
}

/// Whether what the log says of the fault allows this access to be the one.
pub(super) fn may_be_at_fault(access: &Access, fault: &MemoryFault) -> bool {
    let is_of_client = match fault.client {
        Some(Client::VectorMemory) => !access.is_scalar,
        Some(Client::ScalarMemory) => access.is_scalar,
        other => other.is_none(),
    };
    let other_kind = fault.is_write.map(|it| {
        if it {
            AccessKind::Load
        } else {
            AccessKind::Store
        }
    });
    is_of_client && other_kind != Some(access.kind)
}

/// The accesses that may be behind a fault, if all of them are known.
pub(super) fn suspects<'a>(evidence: &Evidence<'a>) -> Option<Vec<&'a Access>> {
    let stop = evidence
        .kernel?
        .stop()
        .filter(|it| it.precision == Precision::Exact && it.more_accesses == 0)?;
    let all = stop.accesses.as_ref()?.iter();
    Some(
        all.filter(|it| may_be_at_fault(it, &evidence.crash.fault))
            .collect(),
    )
}

/// The place as the text gives it, before the code is read.
fn as_logged(counter: &ProgramCounter) -> Option<String> {
    let function = short_name(&counter.function);
    let place = match (
        counter.in_function,
        counter.in_kernel,
        counter.in_object.or(counter.in_memory),
    ) {
        (Some(offset), ..) => Some(format!("{} in {function}", signed(offset))),
        (_, Some(offset), _) => Some(format!("{} from the kernel's entry", signed(offset))),
        (.., address) => address.map(|it| format!("address {it:#x}")),
    };
    let instruction = Some(&counter.instruction).filter(|it| !it.is_empty());
    let parts = [
        instruction.map(|it| format!("\"{}\"", printable(it))),
        place,
        counter
            .source
            .as_ref()
            .map(|(file, line)| format!("{}:{line}", printable(file))),
    ];
    let parts = Vec::from_iter(parts.into_iter().flatten());
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn found(stop: &Stop, counter: &ProgramCounter) -> String {
    let function = Some(&stop.function).filter(|it| !it.is_empty());
    let called = function.map_or(String::new(), |it| {
        format!(", in the called function {}", short_name(it))
    });
    let place = format!("{}{called}{}", cited(&stop.at), in_source(&stop.source));
    match stop.precision {
        Precision::Exact => format!("{place}."),
        Precision::Contradicted => format!(
            "{place}. That does not agree with the log ({}), so this may not be the build that ran.",
            as_logged(counter).unwrap_or_default()
        ),
        Precision::ByPage => format!(
            "Likely {place}. The log does not say where the code was loaded, so this goes by the low 12 bits of the address."
        ),
        Precision::BySourceLine => format!(
            "Near {place}. That is only the first instruction of the source line that the log gives."
        ),
    }
}

pub(super) fn claims(evidence: &Evidence) -> Vec<Claim> {
    let crash = evidence.crash;
    let logged = as_logged(&crash.counter);
    let (text, at) = match (&crash.stop, logged) {
        (Some(Ok(stop)), _) => (found(stop, &crash.counter), Some(&stop.at)),
        (_, None) => return Vec::new(),
        (None, Some(logged)) => (format!("As the log gives it: {logged}."), None),
        (Some(Err(Miss::Outside)), Some(logged)) => (
            format!(
                "No instruction that this kernel reaches is at {logged}. It may be another kernel, target or build."
            ),
            None,
        ),
        (Some(Err(Miss::Inside(at))), Some(logged)) => (
            format!(
                "No instruction starts at {logged}: that is inside {}. It may be another target or build.",
                cited(at)
            ),
            None,
        ),
        (Some(Err(Miss::Unplaced)), Some(logged)) => (
            format!(
                "The log gives {logged}, but not where the code was loaded, and no single instruction fits."
            ),
            None,
        ),
    };
    let mut claims = Vec::from([Claim {
        at: at.cloned(),
        ..ClaimKind::Place.of(text)
    }]);
    let is_of_memory = matches!(
        crash.event(),
        None | Some(Event::MemoryFault | Event::AddressError | Event::Hang | Event::Ecc)
    );
    if let Some(kernel) = evidence.kernel.filter(|_| is_of_memory)
        && let Some(stop) = kernel
            .stop()
            .filter(|it| it.precision != Precision::BySourceLine)
    {
        claims.extend(accesses(kernel, stop, &crash.fault));
    }
    claims
}

fn accesses(kernel: &Descriptor, stop: &Stop, fault: &MemoryFault) -> Vec<Claim> {
    let Some(accesses) = &stop.accesses else {
        return [ClaimKind::Access
            .of("The accesses are not known, as the code could not be followed.".into())]
        .into();
    };
    let claim = |access: &Access| {
        let remark = match access.is_awaited {
            _ if !may_be_at_fault(access, fault) => " The log's fault is of another kind.",
            true => " The wave is waiting for it.",
            false => "",
        };
        let text = format!(
            "{}{}: {}.{remark}",
            cited(&access.at),
            in_source(&access.source),
            described(kernel, access)
        );
        Claim {
            at: Some(access.at.clone()),
            ..ClaimKind::Access.of(text)
        }
    };
    let rest = match stop.more_accesses {
        0 => accesses
            .is_empty()
            .then(|| "No access to memory can be under way here.".into()),
        more => Some(format!(
            "And {} further back.",
            several(more as usize, "others")
        )),
    };
    accesses
        .iter()
        .map(claim)
        .chain(rest.map(|it| ClaimKind::Access.of(it)))
        .collect()
}

/// A remark for the instruction at which a kernel's crash stopped, and for each access that may be under way.
pub fn stop_marks(kernel: &Descriptor) -> Vec<(&Citation, String)> {
    let Some(stop) = kernel.stop() else {
        return Vec::new();
    };
    let own = match stop.precision {
        Precision::Exact => "stopped here",
        _ => "may have stopped here",
    };
    let accesses = stop
        .accesses
        .iter()
        .flatten()
        .filter(|_| stop.precision != Precision::BySourceLine);
    let accesses = accesses.map(|it| (&it.at, format!("under way: {}", described(kernel, it))));
    [(&stop.at, own.into())]
        .into_iter()
        .chain(accesses)
        .collect()
}
