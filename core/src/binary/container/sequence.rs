//! Containers that follow one another, and the search for them in other data.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use memchr::memmem::Finder;

use super::{bundle, offload};
use crate::binary::magic::{BUNDLE, COMPRESSED_BUNDLE, ELF64, MAGIC_BYTES, Magic};
use crate::binary::region::{Parsed, Region, survive};
use crate::binary::task::{Context, Job, Node};
use crate::binary::{NoticeKind, object};

/// How much a search reads at a time, and how much of that it looks through for each magic in turn.
const SEARCH_READ: u64 = 4 << 20;
const SEARCH_BLOCK: usize = 32 << 10;

/// How far a sequence has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::binary) struct Position {
    /// The number of members so far.
    count: u32,
    /// Whether anything but members and zero padding is damage.
    strict: bool,
    /// Whether the next member was found by searching.
    embedded: bool,
    /// Where the sequence's own place ends in the place of a member.
    place_length: usize,
}

impl Position {
    /// The start of a section that holds nothing else.
    pub fn strict() -> Self {
        Self {
            strict: true,
            ..Self::default()
        }
    }

    /// The step after a member that took `used` bytes of `region`, or an unknown number because it is damaged.
    pub fn resume(self, region: &Region, used: Option<u64>) -> Node {
        let mut rest = region.rest(used.unwrap_or(1));
        let place = &mut rest.location.place;
        place.truncate(place.floor_char_boundary(self.place_length));
        let job = if used.is_some() {
            Job::Sequence
        } else {
            Job::Search
        };
        Node::Todo(
            job(Self {
                count: self.count.saturating_add(1),
                ..self
            }),
            rest,
        )
    }
}

/// Reads the member at the start of `region`, after any padding.
pub(in crate::binary) fn next(
    region: &Region,
    mut position: Position,
    context: &mut Context,
) -> Parsed<Vec<Node>> {
    if region.len() == 0 {
        return Ok(Vec::new());
    }
    region.head(MAGIC_BYTES)?;
    let at_hand = region.at_hand(0);
    let padding = at_hand
        .iter()
        .position(|&byte| byte != 0)
        .unwrap_or(at_hand.len());
    if padding > 0 {
        // Padding is a page at most. A search gets through longer runs in larger reads.
        let job = if padding < 8 << 10 {
            Job::Sequence
        } else {
            Job::Search
        };
        return Ok(vec![Node::Todo(job(position), region.rest(padding as u64))]);
    }
    position.place_length = region.location.place.len();
    let number = u64::from(position.count) + 1;
    let named = |kind: &str| region.clone().named(&format!("{kind} {number}"));
    let magic = Magic::of(at_hand);
    let member = match magic {
        Some(Magic::CodeObject) if position.count == 0 && !position.embedded => {
            object::read(region, context)
        }
        Some(Magic::CodeObject) => object::read(&named("code object"), context),
        // A compressed bundle holds one plain bundle, which needs no name of its own.
        Some(Magic::Bundle)
            if position.count == 0 && region.start() == 0 && region.location.is_compressed() =>
        {
            bundle::plain(region)
        }
        Some(Magic::Bundle) => bundle::plain(&named("bundle")),
        Some(Magic::CompressedBundle) => {
            match survive(bundle::compressed(&named("compressed bundle"), position))? {
                Ok((step, None)) => return Ok(vec![step]),
                Ok((step, Some(size))) => Ok((vec![step], size)),
                Err(notice) => Err(crate::binary::region::Stop::Fail(notice)),
            }
        }
        Some(Magic::OffloadBinary) => offload::read(&named("offload binary")),
        Some(Magic::Barren(message)) if position.strict => {
            return Ok(vec![Node::barren(region, message)]);
        }
        _ if position.strict => {
            let notice = region.notice(
                NoticeKind::Unreadable,
                0,
                "damaged: a bundle should start here",
            );
            return Ok(vec![notice.into(), position.resume(region, None)]);
        }
        _ => return Ok(vec![Node::Todo(Job::Search(position), region.clone())]),
    };
    let (mut nodes, used) = match survive(member)? {
        Ok((nodes, size)) => (nodes, Some(size)),
        Err(notice) => (vec![notice.into()], None),
    };
    // What follows a damaged entry is not news.
    position.strict &= !nodes.iter().any(|node| matches!(node, Node::Done(_)));
    if used != Some(region.len()) {
        nodes.push(position.resume(region, used));
    }
    Ok(nodes)
}

/// Looks for the next code object or bundle at any offset.
pub(in crate::binary) fn search(region: &Region, position: Position) -> Parsed<Vec<Node>> {
    if (region.at_hand(0).len() as u64) < region.len().min(4 * MAGIC_BYTES) {
        region.head(SEARCH_READ)?;
    }
    let data = region.at_hand(0);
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
        Some(at) => vec![Node::Todo(Job::Sequence(position), region.rest(at as u64))],
        None if is_last => Vec::new(),
        None => vec![Node::Todo(
            Job::Search(position),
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
