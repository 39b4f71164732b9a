//! Clang's offload bundles, plain and compressed.

use alloc::format;
use alloc::vec::Vec;

use kdscope_model::limits;

use super::entries::{Entries, labelled};
use crate::location::Method;
use crate::magic::{BUNDLE, SPIRV, compressed_header_size};
use crate::region::{Parsed, Region, text};
use crate::task::{Node, Position};

/// The entries of a plain bundle, and its size.
pub(super) fn plain(region: &Region) -> Parsed<(Vec<Node>, u64)> {
    let number = |at| region.integer(at, 8, "the bundle's header");
    let mut at = BUNDLE.len() as u64;
    let count = number(at)?;
    region.check_count(count, "entries")?;
    at += 8;
    // One read for a long table, so that it is not walked again after each page.
    region.head(at + count * 96)?;
    let mut table = Vec::new();
    for _ in 0..count {
        let id_length = number(at + 16)?;
        if id_length > limits::LABEL_BYTES as u64 {
            return Err(region.fail(
                at + 16,
                format!("damaged: an entry's id is said to have {id_length} bytes"),
            ));
        }
        if region.available(at).len() < 2 * limits::LABEL_BYTES {
            region.want([(at, (2 * at + 1024).min(region.len() - at))])?;
        }
        table.push((
            number(at)?,
            number(at + 8)?,
            region.bytes(at + 24, id_length, "an entry's id")?,
        ));
        at += 24 + id_length;
    }
    let mut entries = Entries::of(region);
    let mut end = at;
    entries.cover(0, at);
    // A bundler writes the entries in order, and only the host's is empty.
    let mut is_orderly = true;
    // SPIR-V beside native code is only a fallback for other processors, and hides no kernel.
    let is_spirv = |id: &str| id.contains("spirv");
    let is_native = |id: &str| id.contains("gfx") && !is_spirv(id);
    let has_native = table.iter().any(|(.., id)| is_native(&text(id)));
    let read = |id: &str, entry: Region| match has_native && is_spirv(id) {
        true => Node::no_code(&entry, SPIRV),
        false => labelled(id, entry),
    };
    for (offset, size, id) in table {
        let id = text(id);
        is_orderly &= if size == 0 {
            id.starts_with("host")
        } else {
            offset >= end
        };
        if size > 0 && entries.add(&id, offset, size, |entry| read(&id, entry))? {
            end = end.max(offset + size);
        }
    }
    // Reading the padding of every bundle would slow a listing down.
    if !is_orderly {
        entries.search_gaps(end);
    }
    Ok((entries.nodes, end))
}

/// The step that expands a compressed bundle, and the bundle's size if its header gives it.
pub(super) fn compressed(region: &Region, position: Position) -> Parsed<(Node, Option<u64>)> {
    const WHAT: &str = "the compressed bundle's header";
    let number = |at, size| region.integer(at, size, WHAT);
    let version = number(4, 2)?;
    let header = compressed_header_size(version).ok_or_else(|| {
        region.fail(
            4,
            format!("compressed bundle version {version} is unknown; 1 to 3 can be read"),
        )
    })? as u64;
    let method = match number(6, 2)? {
        0 => Method::Zlib,
        1 => Method::Zstd,
        other => {
            return Err(region.fail(
                6,
                format!("compression method {other} is neither zlib (0) nor zstd (1)"),
            ));
        }
    };
    let (total, raw_size) = match version {
        1 => (None, number(8, 4)?),
        2 => (Some(number(8, 4)?), number(12, 4)?),
        _ => (Some(number(8, 8)?), number(16, 8)?),
    };
    let hash = Some(number(header - 8, 8)?.to_le_bytes());
    let stored = match total {
        None => region.rest(header),
        Some(total) if total <= header => {
            return Err(region.fail(
                8,
                format!("damaged: the bundle is said to have {total} bytes, less than its header"),
            ));
        }
        Some(total) => region.part(0, total, "the compressed bundle")?.rest(header),
    };
    let open_ended = total.is_none().then_some(position);
    Ok((
        Node::unpack(method, stored, raw_size, hash, open_ended),
        total,
    ))
}
