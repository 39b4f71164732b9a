//! Containers that follow one another, and the search for them in other data.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use memchr::memmem::Finder;

use super::{bundle, offload};
use crate::context::Context;
use crate::magic::{BUNDLE, COMPRESSED_BUNDLE, ELF64, MAGIC_BYTES, Magic};
use crate::region::{Parsed, Region, Stop, recover};
use crate::task::{Node, Position, Task};
use crate::{NoticeKind, object};

/// How much a search reads at a time, and how much of that it looks through for each magic in turn.
const SEARCH_READ: u64 = 4 << 20;
const SEARCH_BLOCK: usize = 32 << 10;

/// Reads the member at the start of `region`, after any padding.
pub(super) fn next(
    region: &Region,
    mut position: Position,
    context: &mut Context,
) -> Parsed<Vec<Node>> {
    if region.len() == 0 {
        return Ok(Vec::new());
    }
    region.head(MAGIC_BYTES)?;
    let available = region.available(0);
    let padding = available
        .iter()
        .position(|&byte| byte != 0)
        .unwrap_or(available.len());
    if padding > 0 {
        // Padding is a page at most. A search gets through longer runs in larger reads.
        let task = if padding < 8 << 10 {
            Task::Sequence
        } else {
            Task::Search
        };
        return Ok(vec![Node::Todo(
            task(position),
            region.rest(padding as u64),
        )]);
    }
    position.place_length = region.location.place.len();
    let number = u64::from(position.count) + 1;
    let named = |kind: &str| region.clone().named(&format!("{kind} {number}"));
    let magic = Magic::of(available);
    let member = match magic {
        Some(Magic::CodeObject) if position.count == 0 && !position.embedded => {
            code_object(region, context)
        }
        Some(Magic::CodeObject) => code_object(&named("code object"), context),
        // A compressed bundle holds one plain bundle, which needs no name of its own.
        Some(Magic::Bundle)
            if position.count == 0 && region.start() == 0 && region.location.is_compressed() =>
        {
            bundle::plain(region)
        }
        Some(Magic::Bundle) => bundle::plain(&named("bundle")),
        Some(Magic::CompressedBundle) => {
            match recover(bundle::compressed(&named("compressed bundle"), position))? {
                Ok((step, None)) => return Ok(vec![step]),
                Ok((step, Some(size))) => Ok((vec![step], size)),
                Err(notice) => Err(Stop::Fail(notice)),
            }
        }
        Some(Magic::OffloadBinary) => offload::read(&named("offload binary")),
        Some(Magic::Bitcode | Magic::Spirv | Magic::Foreign(_)) if position.strict => {
            return Ok(vec![Node::Todo(Task::Entry, region.clone())]);
        }
        _ if position.strict => {
            let notice = region.notice(
                NoticeKind::Unreadable,
                0,
                "damaged: a bundle should start here",
            );
            return Ok(vec![notice.into(), position.resume(region, None)]);
        }
        _ => return Ok(vec![Node::Todo(Task::Search(position), region.clone())]),
    };
    let (mut nodes, used) = match recover(member)? {
        Ok((nodes, size)) => (nodes, Some(size)),
        Err(notice) => (vec![notice.into()], None),
    };
    // After a damaged member, stray bytes get no notice of their own.
    position.strict &= !nodes.iter().any(|node| matches!(node, Node::Done(_)));
    if used != Some(region.len()) {
        nodes.push(position.resume(region, used));
    }
    Ok(nodes)
}

/// The code object at the start of `region` and any notices about it, and its size.
pub(super) fn code_object(region: &Region, context: &Context) -> Parsed<(Vec<Node>, u64)> {
    let (items, size) = object::read(region, context)?;
    Ok((items.into_iter().map(Node::Done).collect(), size))
}

/// Looks for the next code object or bundle at any offset.
pub(super) fn search(region: &Region, position: Position) -> Parsed<Vec<Node>> {
    if (region.available(0).len() as u64) < region.len().min(4 * MAGIC_BYTES) {
        region.head(SEARCH_READ)?;
    }
    let data = region.available(0);
    let is_last = data.len() as u64 == region.len();
    // A header that the end of this read cuts is left to the next.
    let searched = data.len() - if is_last { 0 } else { MAGIC_BYTES as usize };
    let found = first_container(data, searched);
    let position = Position {
        strict: false,
        embedded: true,
        ..position
    };
    Ok(match found {
        Some(at) => vec![Node::Todo(Task::Sequence(position), region.rest(at as u64))],
        None if is_last => Vec::new(),
        None => vec![Node::Todo(
            Task::Search(position),
            region.rest(searched as u64),
        )],
    })
}

pub(super) fn holds_container(data: &[u8]) -> bool {
    first_container(data, data.len()).is_some()
}

/// Where the first code object or bundle starts, if that is before `searched`.
fn first_container(data: &[u8], searched: usize) -> Option<usize> {
    let finders = [ELF64, BUNDLE, COMPRESSED_BUNDLE].map(Finder::new);
    (0..searched).step_by(SEARCH_BLOCK).find_map(|start| {
        let block = &data[start..data.len().min(start + SEARCH_BLOCK + BUNDLE.len())];
        let first = |finder: &Finder| {
            finder
                .find_iter(block)
                .find(|at| Magic::is_convincing(&data[start + at..]))
        };
        let at = finders.iter().filter_map(first).min()?;
        (at < SEARCH_BLOCK && start + at < searched).then_some(start + at)
    })
}
