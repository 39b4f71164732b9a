//! The steps of a scan. Each reads one header and is replaced by what that header points at.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::census::Members;
use super::container::{archive, host, kpack, raw, sequence, zip};
use super::magic::{MAGIC_BYTES, Magic, describe_other};
use super::region::{Parsed, Region};
use super::unpack::{self, Layer};
use super::{Detail, Item, Location, Notice, NoticeKind, object};
use crate::layout::Layout;
use crate::limits;

pub(super) enum Job {
    /// The whole file.
    File,
    /// An entry of a container, of any format.
    Entry,
    /// An entry that its container lists as device code, so that an unknown format is worth a notice.
    Image { for_amd: bool },
    /// Bundles, offload binaries or code objects, one after another.
    Sequence(sequence::Position),
    /// Data of no known format that may have code objects anywhere.
    Search(sequence::Position),
    /// The members of an archive, from some header on.
    Members(archive::LongNames),
    /// The compressed code objects of a kpack archive, from some frame on.
    Frames(kpack::Frames),
    /// A member of a zip archive, from its header on.
    Member(zip::Member),
    /// Compressed data, and the code objects to revisit in it; with none, all are looked for.
    Unpack(Layer, Vec<Location>),
    /// A code object that an earlier scan found.
    Revisit,
}

pub(super) enum Node {
    Todo(Job, Region),
    Done(Item),
}

impl From<Notice> for Node {
    fn from(notice: Notice) -> Self {
        Self::Done(Item::Notice(notice))
    }
}

impl Node {
    /// An entry of the container that `region` was cut from.
    pub fn entry(mut region: Region) -> Self {
        region.depth += 1;
        Self::Todo(Job::Entry, region)
    }

    pub fn search(region: Region) -> Self {
        Self::Todo(Job::Search(sequence::Position::default()), region)
    }

    pub fn barren(region: &Region, message: impl Into<String>) -> Self {
        region.notice(NoticeKind::NoDescriptors, 0, message).into()
    }
}

/// What the steps of one scan share.
pub(super) struct Context {
    pub detail: Detail,
    /// Whether each code object keeps its machine code.
    pub keeps_code: bool,
    /// How many bytes could be read in the time that one more request takes.
    pub request_cost: u64,
    /// The layout of a file that has no magic.
    pub raw_layout: Option<Layout>,
    /// Whether a code object keeps the decompressed data around it.
    pub keeps_unpacked: bool,
    /// Whether each kernel notes where its metadata repeats the descriptor.
    pub locates_metadata: bool,
    /// Whether arguments that bear on no figure may be left out.
    pub is_abridged: bool,
    /// How many more bytes may be decompressed.
    pub unpack_allowance: u64,
    /// What to say should the file turn out to hold nothing.
    pub if_empty: String,
    pub members: Members,
}

impl Job {
    pub fn run(&self, region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
        if region.depth > limits::NESTING {
            let message = format!(
                "containers are nested more than {} deep, which is the limit",
                limits::NESTING
            );
            return Err(region.fail(0, message));
        }
        match self {
            Self::File => file(region, context),
            Self::Entry => entry(region, context),
            Self::Image { for_amd } => match (Magic::of(ends(region)?), for_amd) {
                (None, true) => {
                    Err(region.fail(0, "damaged: this entry does not start like a code object"))
                }
                (Some(Magic::HostElf), true) => {
                    let message = "damaged: this entry is listed as AMDGPU code, but its ELF header says otherwise";
                    let notice = region.notice(NoticeKind::Unreadable, 0, message);
                    Ok(vec![notice.into(), Node::search(region.clone())])
                }
                (None | Some(Magic::HostElf | Magic::Barren(_)), false) => Ok(vec![Node::barren(
                    region,
                    "this is code for another kind of device; open a build for an AMD GPU",
                )]),
                _ => entry(region, context),
            },
            Self::Sequence(position) => sequence::next(region, *position, context),
            Self::Search(position) => sequence::search(region, *position),
            Self::Members(names) => archive::members(region, names),
            Self::Frames(frames) => kpack::frame(region, frames),
            Self::Member(member) => zip::member(region, member),
            Self::Unpack(layer, wanted) => unpack::run(region, layer, wanted, context),
            Self::Revisit => match Magic::of(ends(region)?) {
                Some(Magic::CodeObject) => Ok(object::read(region, context)?.0),
                _ => file(region, context),
            },
        }
    }
}

/// Enough of a code object's end for its section table.
const TAIL: u64 = 8 << 10;

/// The first bytes of what is probably a code object.
///
/// Its section table comes last and touches the start of the next entry, so that where requests
/// are dear, one request can serve both.
fn ends(region: &Region) -> Parsed<&[u8]> {
    if region.at_hand(0).is_empty() {
        let tail = TAIL.min(region.len());
        region.want([
            (0, MAGIC_BYTES.min(region.len())),
            (region.len() - tail, tail),
        ])?;
    }
    region.head(MAGIC_BYTES)
}

fn file(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    if region.len() == 0 {
        return Ok(vec![Node::barren(region, "the file is empty")]);
    }
    let head = region.head(MAGIC_BYTES)?;
    // The two-byte magics of PE and COFF are also plausible LDS sizes.
    if let None | Some(Magic::Pe | Magic::Coff) = Magic::of(head)
        && (Magic::of(head).is_none() || region.len() <= 64)
        && let Some(layout) = raw::layout_for(region, head, context.raw_layout)?
    {
        return raw::descriptors(region, layout, context.detail);
    }
    context.if_empty = describe_other(head).into();
    entry(region, context)
}

fn entry(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    match Magic::of(ends(region)?) {
        Some(
            Magic::CodeObject | Magic::Bundle | Magic::CompressedBundle | Magic::OffloadBinary,
        ) => sequence::next(region, sequence::Position::default(), context),
        Some(magic @ (Magic::HostElf | Magic::Pe | Magic::Coff)) => {
            host::read(region, magic, context)
        }
        Some(Magic::Archive) => Ok(archive::open(region, context)),
        Some(Magic::Zip) => zip::open(region, context),
        Some(Magic::Kpack) => kpack::open(region),
        Some(Magic::Barren(message)) => Ok(vec![Node::barren(region, message)]),
        None => Ok(vec![Node::search(region.clone())]),
    }
}

/// The steps that read these code objects again. `region` is the data that holds them or their next layer.
pub(super) fn revisit(region: &Region, wanted: &[Location]) -> Vec<Node> {
    let level = region.location.layers.len();
    let same_layer = |a: &Location, b: &Location| {
        a.layers.len() > level && a.layers.get(level) == b.layers.get(level)
    };
    let step = |group: &[Location]| {
        let (job, range) = match group[0].layers.get(level) {
            Some(layer) => (Job::Unpack(layer.clone(), group.to_vec()), &layer.stored),
            None => (Job::Revisit, &group[0].range),
        };
        let mut part = region.rest(range.start);
        part.location.range.end = range.end.clamp(part.start(), part.location.range.end);
        part.location.place.clone_from(&group[0].place);
        part.location.member.clone_from(&group[0].member);
        Node::Todo(job, part)
    };
    wanted.chunk_by(same_layer).map(step).collect()
}
