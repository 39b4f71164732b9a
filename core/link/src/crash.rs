//! A crash as records. Every tag and list position here is in links that people keep: only append.

use alloc::vec::Vec;

use kdscope_model::crash::{
    Access, AccessKind, Client, Crash, Event, Excess, MemoryFault, Miss, Pointer, Precision,
    ProgramCounter, Reporter, Resource, Stop,
};

use super::Error;
use super::code::{read_citation, signed, write_citation, zigzag};
use super::listing::{read_frame, write_frame};
use super::records::{Records, Writer};

const REPORTERS: [Reporter; 2] = [Reporter::Queue, Reporter::Loader];
const KINDS: [AccessKind; 3] = [AccessKind::Load, AccessKind::Store, AccessKind::Atomic];
#[rustfmt::skip]
const EVENTS: [Event; 7] = [
    Event::MemoryFault, Event::AddressError, Event::IllegalInstruction, Event::Trap, Event::Arithmetic, Event::Ecc, Event::Hang,
];
#[rustfmt::skip]
const CLIENTS: [Client; 6] = [
    Client::VectorMemory, Client::ScalarMemory, Client::InstructionFetch, Client::CommandProcessor, Client::CopyEngine, Client::Other,
];
#[rustfmt::skip]
const RESOURCES: [Resource; 7] = [
    Resource::Stack, Resource::Lds, Resource::Sgprs, Resource::LaunchBound, Resource::TritonLds, Resource::TritonWorkgroup, Resource::Scratch,
];
#[rustfmt::skip]
const PRECISIONS: [Precision; 4] = [Precision::Exact, Precision::Contradicted, Precision::ByPage, Precision::BySourceLine];

pub(super) fn write(out: &mut Writer, crash: &Crash) {
    let (fault, counter) = (&crash.fault, &crash.counter);
    out.number(1, crash.status);
    out.choice(2, &REPORTERS, crash.reporter);
    out.choice(3, &EVENTS, crash.event);
    out.number(4, fault.address);
    out.number(5, fault.is_write);
    out.number(6, fault.is_mapped);
    out.choice(7, &CLIENTS, fault.client);
    if let Some(excess) = crash.excess {
        out.choice(8, &RESOURCES, Some(excess.resource));
        out.number(9, excess.needed);
        out.number(10, excess.limit);
    }
    out.number(11, counter.in_memory);
    out.number(12, counter.in_object);
    out.number(13, counter.in_kernel.and_then(zigzag));
    out.number(14, counter.in_function.and_then(zigzag));
    out.unless_empty(15, &counter.function);
    out.unless_empty(16, &counter.instruction);
    if let Some((file, line)) = &counter.source {
        out.unless_empty(17, file);
        out.number(18, Some(*line));
    }
    out.number(19, crash.object_offset);
    out.number(20, crash.object_size);
    match &crash.stop {
        Some(Ok(stop)) => out.nested(21, |out| write_stop(out, stop)),
        Some(Err(Miss::Inside(at))) => out.nested(22, |out| write_citation(out, at)),
        Some(Err(miss)) => out.number(23, Some(*miss == Miss::Unplaced)),
        None => {}
    }
}

pub(super) fn read(records: &Records) -> Result<Crash, Error> {
    let offset = |tag| records.bytes(tag).map(|_| signed(records, tag)).transpose();
    let (needed, limit) = (records.number(9)?, records.number(10)?);
    let unfound = records
        .flag(23)?
        .map(|it| if it { Miss::Unplaced } else { Miss::Outside });
    let miss = records
        .nested(22, read_citation)?
        .map(Miss::Inside)
        .or(unfound);
    Ok(Crash {
        status: records.number(1)?,
        reporter: records.choice(2, &REPORTERS)?,
        event: records.choice(3, &EVENTS)?,
        fault: MemoryFault {
            address: records.number(4)?,
            is_write: records.flag(5)?,
            is_mapped: records.flag(6)?,
            client: records.choice(7, &CLIENTS)?,
        },
        excess: (records.choice(8, &RESOURCES)?).map(|resource| Excess {
            resource,
            needed,
            limit,
        }),
        counter: ProgramCounter {
            in_memory: records.number(11)?,
            in_object: records.number(12)?,
            in_kernel: offset(13)?,
            in_function: offset(14)?,
            function: records.text(15).unwrap_or_default(),
            instruction: records.text(16).unwrap_or_default(),
            source: records.text(17).zip(records.number(18)?),
        },
        object_offset: records.number(19)?,
        object_size: records.number(20)?,
        stop: records.nested(21, read_stop)?.map(Ok).or(miss.map(Err)),
    })
}

fn write_stop(out: &mut Writer, stop: &Stop) {
    out.nested(1, |out| write_citation(out, &stop.at));
    stop.source.iter().for_each(|it| write_frame(out, 2, it));
    out.unless_empty(3, &stop.function);
    out.choice(4, &PRECISIONS, Some(stop.precision));
    out.number(5, stop.accesses.as_ref().map(|_| stop.more_accesses));
    for access in stop.accesses.iter().flatten() {
        out.nested(6, |out| write_access(out, access));
    }
}

fn read_stop(records: &Records) -> Result<Stop, Error> {
    let (more, accesses) = (records.number(5)?, records.each(6, read_access)?);
    Ok(Stop {
        at: records.nested(1, read_citation)?.ok_or(Error::Damaged)?,
        source: records.nested(2, read_frame)?,
        function: records.text(3).unwrap_or_default(),
        precision: records.choice(4, &PRECISIONS)?.ok_or(Error::Damaged)?,
        accesses: more.map(|_| accesses),
        more_accesses: more.unwrap_or(0),
    })
}

fn write_access(out: &mut Writer, access: &Access) {
    out.nested(1, |out| write_citation(out, &access.at));
    access.source.iter().for_each(|it| write_frame(out, 2, it));
    out.choice(3, &KINDS, Some(access.kind));
    out.number(4, access.is_scalar.then_some(true));
    out.number(5, access.is_awaited.then_some(true));
    let pointer: u8 = match access.pointer {
        Pointer::Unknown => 0,
        Pointer::Kernarg => 1,
        Pointer::Stack => 2,
        Pointer::CodeObject => 3,
        Pointer::Argument(_) => 4,
        Pointer::MadeFrom(_) => 5,
        Pointer::LoadedThrough(_) => 6,
    };
    out.number(6, Some(pointer));
    out.list(7, access.pointer.arguments());
}

fn read_access(records: &Records) -> Result<Access, Error> {
    let arguments: Vec<u32> = records.list(7);
    Ok(Access {
        at: records.nested(1, read_citation)?.ok_or(Error::Damaged)?,
        source: records.nested(2, read_frame)?,
        kind: records.choice(3, &KINDS)?.ok_or(Error::Damaged)?,
        is_scalar: records.flag(4)? == Some(true),
        is_awaited: records.flag(5)? == Some(true),
        pointer: match (records.required::<u64>(6)?, &arguments[..]) {
            (1, _) => Pointer::Kernarg,
            (2, _) => Pointer::Stack,
            (3, _) => Pointer::CodeObject,
            (4, &[only]) => Pointer::Argument(only),
            (5, [_, ..]) => Pointer::MadeFrom(arguments),
            (6, [_, ..]) => Pointer::LoadedThrough(arguments),
            _ => Pointer::Unknown,
        },
    })
}
