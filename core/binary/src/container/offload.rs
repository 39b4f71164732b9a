//! LLVM's offload binaries, as in `.llvm.offloading`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::limits;

use super::entries::{Entries, labelled};
use crate::region::{Parsed, Region, label_at, little_endian, text};
use crate::task::Node;

const HEADER: u64 = 32;
const ENTRY: u64 = 40;
/// Real entries have two to four.
const STRINGS_READ: u64 = 16;

/// The images of one offload binary, and its size.
pub(super) fn read(region: &Region) -> Parsed<(Vec<Node>, u64)> {
    let number = |at, size| region.integer(at, size, "the offload binary's header");
    let (version, size, table) = (number(4, 4)?, number(8, 8)?, number(16, 8)?);
    let (count, string_size) = match version {
        1 => (1, 16),
        2 => (number(24, 8)?, 24),
        _ => {
            return Err(region.fail(
                4,
                format!("offload binary version {version} is unknown; 1 and 2 can be read"),
            ));
        }
    };
    region.check_count(count, "entries")?;
    let binary = region.part(0, size.max(HEADER), "the offload binary")?;
    binary.bytes(table, count * ENTRY, "the table of entries")?;
    // The strings come between the table and the images.
    let head = binary.head((table + count * 512 + 4096).min(limits::TABLE_BYTES))?;
    let mut entries = Entries::of(&binary);
    // The images come last, so their end stands in for a size that is too large and would hide the next binary.
    let mut end = HEADER;
    for at in (0..count).map(|index| table + index * ENTRY) {
        let field = |offset| binary.integer(at + offset, 8, "an entry");
        let label = label(head, field(8)?, field(16)?, string_size);
        let (offset, size) = (field(24)?, field(32)?);
        let is_inside = entries.add(&label, offset, size, |image| labelled(&label, image))?;
        end = end.max(if is_inside && size > 0 {
            offset + size
        } else {
            binary.len()
        });
    }
    Ok((entries.nodes, if count == 0 { binary.len() } else { end }))
}

/// The triple and processor among an entry's strings, as far as they lie in `head`.
fn label(head: &[u8], table: u64, count: u64, string_size: u64) -> String {
    let string = |pointer: u64| {
        let pointer = usize::try_from(pointer)
            .ok()
            .and_then(|at| head.get(at..)?.get(..8));
        pointer.map_or(&[][..], |pointer| label_at(head, little_endian(pointer)))
    };
    let keys = (0..count.min(STRINGS_READ)).map(|index| table.saturating_add(index * string_size));
    let value = |key: &[u8]| {
        keys.clone()
            .find(|&at| string(at) == key)
            .map(|at| text(string(at + 8)))
    };
    let [triple, processor] = [&b"triple"[..], b"arch"].map(|key| value(key).unwrap_or_default());
    format!("{triple} {processor}").trim().into()
}
