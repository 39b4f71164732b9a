//! What is known about loading, as records. Every tag and number here is in links that people keep: only append.

use kdscope_model::descriptor::{LoadFault, Loading};

use super::Error;
use super::records::{Records, Writer};

pub(super) fn write(out: &mut Writer, loading: &Loading) {
    out.number(1, loading.needs_linking.then_some(true));
    for fault in &loading.faults {
        let (cause, number, name): (u8, u32, &str) = match fault {
            LoadFault::OsAbi(os_abi) => (0, (*os_abi).into(), ""),
            LoadFault::NoVersion => (1, 0, ""),
            LoadFault::NoSegments => (2, 0, ""),
            LoadFault::OversizedSegment(index) => (3, (*index).into(), ""),
            LoadFault::UnorderedSegment(index) => (4, (*index).into(), ""),
            LoadFault::Undefined { name, others } => (5, *others, name),
            LoadFault::LocalSymbol => (6, 0, ""),
            LoadFault::UntypedSymbol => (7, 0, ""),
            LoadFault::BareAlias(name) => (8, 0, name),
        };
        out.nested(2, |out| {
            out.number(1, Some(cause));
            out.number(2, Some(number));
            out.unless_empty(3, name);
        });
    }
}

pub(super) fn read(records: &Records) -> Result<Loading, Error> {
    Ok(Loading {
        needs_linking: records.number::<u8>(1)? == Some(1),
        faults: records.each(2, read_fault)?,
    })
}

fn read_fault(records: &Records) -> Result<LoadFault, Error> {
    let name = records.text(3).unwrap_or_default();
    Ok(match records.required::<u64>(1)? {
        0 => LoadFault::OsAbi(records.required(2)?),
        1 => LoadFault::NoVersion,
        2 => LoadFault::NoSegments,
        3 => LoadFault::OversizedSegment(records.required(2)?),
        4 => LoadFault::UnorderedSegment(records.required(2)?),
        5 => LoadFault::Undefined {
            name,
            others: records.required(2)?,
        },
        6 => LoadFault::LocalSymbol,
        7 => LoadFault::UntypedSymbol,
        8 => LoadFault::BareAlias(name),
        // To skip it would show a kernel that cannot load as sound.
        _ => return Err(Error::Newer),
    })
}
