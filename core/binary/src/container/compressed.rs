//! A compressed bundle, a kpack frame or a member of a zip archive.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::limits;

use crate::context::Context;
use crate::decompress::{bundle_hash, decompress};
use crate::location::{Layer, Location};
use crate::magic::is_container;
use crate::region::{Parsed, Region, recover};
use crate::task::{self, Node, Position, Task};

/// Decompresses `region`, and returns the tasks for what it holds.
pub(super) fn read(
    region: &Region,
    layer: &Layer,
    wanted: &[Location],
    open_ended: Option<Position>,
    context: &mut Context,
) -> Parsed<Vec<Node>> {
    let (mut nodes, used) = match recover(expand(region, layer, context))? {
        Ok((raw, used)) => {
            let mut layer = layer.clone();
            if open_ended.is_some() {
                layer.stored.end = layer.stored.start + used;
            }
            let task = match layer.method.member_crc() {
                Some(_) if wanted.is_empty() && !is_container(&raw) => return Ok(Vec::new()),
                Some(_) => Task::Entry,
                None => Task::Image { for_amd: true },
            };
            let raw = region.unpacked(layer, raw);
            if !wanted.is_empty() {
                return Ok(task::revisit(&raw, wanted));
            }
            (vec![Node::Todo(task, raw)], Some(used))
        }
        Err(notice) => (vec![notice.into()], None),
    };
    nodes.extend(open_ended.map(|position| position.resume(region, used)));
    Ok(nodes)
}

/// The raw data, and how many stored bytes it took.
fn expand(region: &Region, layer: &Layer, context: &mut Context) -> Parsed<(Vec<u8>, u64)> {
    let declared = layer.raw_size;
    let outer: u64 = region
        .location
        .layers
        .iter()
        .map(|layer| layer.raw_size)
        .sum();
    if declared.saturating_add(outer) > limits::UNPACKED_BYTES {
        let limit = limits::UNPACKED_BYTES >> 30;
        return Err(region.fail(
            0,
            format!("it declares {declared} bytes after decompression; the limit is {limit} GiB"),
        ));
    }
    if declared > context.unpack_allowance {
        let limit = limits::EXPANSION;
        return Err(region.fail(
            0,
            format!("the file expands to more than {limit} times its size, which is the limit"),
        ));
    }
    // No method makes data longer than this.
    let size = region.len().min(declared + declared / 64 + 1024);
    let stored = region.bytes_up_to(u64::MAX, 0, size, "the compressed data")?;
    context.unpack_allowance -= declared;
    let damaged =
        |cause: &str| region.fail(0, format!("the compressed data cannot be read: {cause}"));
    let (raw, left) =
        decompress(layer.method, stored, declared as usize).map_err(|cause| damaged(&cause))?;
    // Clang's streams have no checksum, so a flipped bit would otherwise come out as a wrong descriptor.
    if layer.hash.is_some_and(|stated| stated != bundle_hash(&raw)) {
        return Err(damaged("it does not match the hash in the bundle's header"));
    }
    if (layer.method.member_crc()).is_some_and(|crc| crc != rawzip::crc32(&raw)) {
        return Err(damaged("it does not match the checksum in the archive"));
    }
    Ok((raw, size - left as u64))
}
