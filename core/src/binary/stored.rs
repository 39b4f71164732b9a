//! A note's kernels, and where it stores the values that repeat a descriptor's, to change them in place.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::msgpack::Value;
use super::write::Cell;
use super::{Kernel, Patch, WriteError};
use crate::analysis::{MetadataChange, Repeated};
use crate::descriptor::{Descriptor, Metadata, demangle, printable};
use crate::metadata::yaml::Yaml;
use crate::metadata::{Tree, hsa, hsa_v2};

/// Each value's key in MessagePack, and among the `CodeProps` of code object v2.
#[rustfmt::skip]
const KEYS: [(Repeated, &str, Option<&str>); 6] = [
    (Repeated::Lds, ".group_segment_fixed_size", Some("GroupSegmentFixedSize")),
    (Repeated::Scratch, ".private_segment_fixed_size", Some("PrivateSegmentFixedSize")),
    (Repeated::Kernarg, ".kernarg_segment_size", Some("KernargSegmentSize")),
    (Repeated::WaveSize, ".wavefront_size", Some("WavefrontSize")),
    (Repeated::DynamicStack, ".uses_dynamic_stack", None),
    (Repeated::WgpMode, ".workgroup_processor_mode", None),
];

/// One kernel in a note.
#[derive(Clone)]
pub(super) struct Entry {
    pub name: String,
    pub metadata: Metadata,
    pub stored: Vec<(Repeated, Stored)>,
}

/// The kernels of a note. Given its offset in the code object, their values are located too.
pub(super) fn in_message_pack(root: Value, offset: Option<u64>, is_abridged: bool) -> Vec<Entry> {
    let entry = |entry: Value| {
        let (name, metadata) = hsa::kernel(entry, is_abridged)?;
        let locate =
            |&(what, key, _)| Some((what, offset.and_then(|at| entry.get(key)?.stored(at))?));
        let stored = KEYS.iter().filter_map(locate).collect();
        Some(Entry {
            name,
            metadata,
            stored,
        })
    };
    hsa::entries(root).filter_map(entry).collect()
}

/// The same for code object v2, or `None` if the note is damaged.
pub(super) fn in_yaml(note: &[u8], offset: Option<u64>) -> Option<Vec<Entry>> {
    let text = str::from_utf8(note).ok()?.trim_end_matches('\0');
    // The parser counts characters, which are bytes only in ASCII.
    let offset = offset.filter(|_| text.is_ascii());
    let entry = |entry: &Yaml| {
        let (name, metadata) = hsa_v2::kernel(entry)?;
        let locate = |&(what, _, key): &(_, _, Option<_>)| {
            let (offset, value) = (offset?, entry.get("CodeProps")?.get(key?)?);
            Some((what, digits(text, value, offset)?))
        };
        let stored = KEYS.iter().filter_map(locate).collect();
        Some(Entry {
            name,
            metadata,
            stored,
        })
    };
    Some(
        hsa_v2::entries(&Yaml::parse(text)?)
            .filter_map(entry)
            .collect(),
    )
}

fn digits(note: &str, value: &Yaml, offset: u64) -> Option<Stored> {
    let Yaml::Number(number, at) = value else {
        return None;
    };
    let (before, rest) = note.split_at_checked(*at)?;
    let start = before.trim_end_matches(' ').strip_suffix(':')?.len() + ": ".len();
    rest.starts_with(&**number).then_some(Stored::Digits {
        offset: offset + start as u64,
        width: at.checked_sub(start)? + number.len(),
    })
}

/// A value's place in its code object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Integer(Cell),
    /// A MessagePack boolean at this offset.
    Flag(u64),
    /// Decimal digits, with the spaces before them that can be spared.
    Digits {
        offset: u64,
        width: usize,
    },
}

impl Stored {
    fn most(self) -> u64 {
        match self {
            Self::Integer(cell) => cell.most(),
            Self::Flag(_) => 1,
            Self::Digits { width, .. } => 10u64.saturating_pow(width as u32) - 1,
        }
    }

    fn patch(self, change: &MetadataChange, of: &Descriptor) -> Result<Patch, WriteError> {
        let (value, most) = (u64::from(change.to), self.most());
        if value > most {
            let what = change.what;
            let kernel = format!("{} on {}", printable(&demangle(&of.facts.name)), of.target);
            return Err(WriteError::MetadataWouldGrow {
                kernel,
                what,
                value,
                most,
            });
        }
        let (offset, bytes) = match self {
            Self::Integer(cell) => return cell.patch(value),
            Self::Flag(offset) if value == 0 => (offset, [rmp::Marker::False.to_u8()].into()),
            Self::Flag(offset) => (offset, [rmp::Marker::True.to_u8()].into()),
            Self::Digits { offset, width } => (offset, format!("{value:width$}").into()),
        };
        Ok(Patch { offset, bytes })
    }
}

/// What makes these changes to a kernel's metadata.
pub(super) fn patches(
    kernel: &Kernel,
    changes: &[MetadataChange],
) -> Result<Vec<Patch>, WriteError> {
    let mut patches = Vec::new();
    for change in changes {
        let before = patches.len();
        for (_, place) in kernel
            .repeats
            .iter()
            .filter(|(what, _)| *what == change.what)
        {
            patches.push(place.patch(change, &kernel.descriptor)?);
        }
        if patches.len() == before {
            return Err(WriteError::MetadataNotPlain(change.what));
        }
    }
    Ok(patches)
}
