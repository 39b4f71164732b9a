//! Storing new numbers in a MessagePack document.

use alloc::vec::Vec;
use core::ops::Range;

use kdscope_binary::MessagePack as Value;
use kdscope_model::metadata::Tree;
use rmp::Marker;
use rmp::encode::{self, ByteBuf};

use super::cells;
use super::pieces::{Patch, apply};

/// The document with each value replaced for whose bytes `new_value` has a number, and whether other values moved.
///
/// Every value keeps its width if each new one fits. Otherwise all take their shortest form, as LLVM writes them.
pub(super) fn rewrite(
    document: &[u8],
    new_value: impl Fn(Range<usize>) -> Option<u64>,
) -> Option<(Vec<u8>, bool)> {
    let root = Value::parse(document)?;
    let with_new = |old: Value| {
        let range = old.offset()..old.offset() + old.encoded().len();
        new_value(range)
    };
    let edited = root
        .flattened()
        .filter_map(|old| Some((old, with_new(old)?)));
    let in_place = edited.map(|(old, new)| patch_in_place(old, new));
    if let Some(patches) = in_place.collect::<Option<Vec<_>>>() {
        let mut contents = document.to_vec();
        apply(&patches, &mut contents);
        return Some((contents, false));
    }
    let mut out = ByteBuf::new();
    for old in root.flattened() {
        write_shortest(&mut out, old, with_new(old))?;
    }
    let after_root = &document[document.len() - root.bytes_after()..];
    Some(([out.as_slice(), after_root].concat(), true))
}

fn marker(value: Value) -> Marker {
    Marker::from_u8(value.encoded()[0])
}

fn patch_in_place(old: Value, new: u64) -> Option<Patch> {
    let flag = match (marker(old), new) {
        (Marker::True | Marker::False, 0) => Marker::False,
        (Marker::True | Marker::False, _) => Marker::True,
        _ => return cells::store(old.cell(0)?, new).ok(),
    };
    Some(Patch {
        offset: old.offset() as u64,
        bytes: [flag.to_u8()].into(),
    })
}

/// Writes one value, without its children.
fn write_shortest(out: &mut ByteBuf, old: Value, new: Option<u64>) -> Option<()> {
    use Marker::*;
    let mut encoded = old.encoded();
    match (marker(old), new) {
        (True | False, Some(new)) => encode::write_bool(out, new != 0).ok()?,
        (_, Some(new)) => _ = encode::write_uint(out, new).ok()?,
        (U8 | U16 | U32 | U64, _) => _ = encode::write_uint(out, old.integer()?).ok()?,
        (Array16 | Array32, _) => _ = encode::write_array_len(out, old.length()? as u32).ok()?,
        (Map16 | Map32, _) => {
            let length = rmp::decode::read_map_len(&mut encoded).ok()?;
            encode::write_map_len(out, length).ok()?;
        }
        (Str8 | Str16 | Str32, _) => {
            encode::write_str_len(out, old.bytes().len() as u32).ok()?;
            out.as_mut_vec().extend(old.bytes());
        }
        _ => out.as_mut_vec().extend(encoded),
    }
    Some(())
}
