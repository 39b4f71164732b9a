//! What two descriptors must share to have no field that differs.

use alloc::string::String;
use alloc::vec::Vec;

use super::checks::has_bad_entry;
use super::diff::{counts, is_compared_by_counts, named_values};
use crate::descriptor::Descriptor;

/// The bytes before and after an entry offset that may move.
fn compared_bytes(descriptor: &Descriptor) -> [&[u8]; 2] {
    let (bytes, moving) = (descriptor.bytes(), &descriptor.layout().row().moving_bytes);
    [&bytes[..moving.start], &bytes[moving.end..]]
}

/// All that [`diff`](super::diff) looks at besides the target: where two are equal, no field differs.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Content<'a> {
    bytes: [&'a [u8]; 2],
    unknown: Option<&'a [u8]>,
    layout: u8,
    named: Vec<&'a (String, String)>,
    counts: Option<[Option<u32>; 7]>,
    wave_size: Option<u32>,
    has_bad_entry: bool,
}

/// Whether a comparison needs more of a descriptor from a code object than its bytes and its counts.
pub fn is_compared_by_facts(descriptor: &Descriptor) -> bool {
    let facts = &descriptor.facts;
    let has_named_values = facts
        .metadata
        .as_ref()
        .is_some_and(|it| !it.named.is_empty());
    descriptor.layout().row().is_keyed()
        || has_named_values
        || facts.wave_size.is_some()
        || facts.launch.is_of_build
        || has_bad_entry(descriptor)
}

impl<'a> Content<'a> {
    pub fn of(descriptor: &'a Descriptor) -> Self {
        Self {
            bytes: compared_bytes(descriptor),
            unknown: descriptor.unknown_mask(),
            layout: descriptor.layout().row().link_number,
            named: named_values(descriptor).collect(),
            counts: is_compared_by_counts(descriptor).then(|| counts(descriptor).map(|it| it.1)),
            wave_size: descriptor.facts.wave_size,
            has_bad_entry: has_bad_entry(descriptor),
        }
    }
}
