//! The tasks of a scan. Each reads one header, and is replaced by what that header points at.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use rawzip::CompressionMethod;

use super::item::Item;
use super::location::{Layer, Location, Method};
use super::notice::{Notice, NoticeKind};
use super::region::Region;

/// What to read a region as.
pub(super) enum Task {
    /// The whole file.
    File,
    /// An entry of a container, of any format.
    Entry,
    /// An entry that its container lists as device code, so that an unknown format is worth a notice.
    Image { for_amd: bool },
    /// Bundles, offload binaries or code objects, one after another.
    Sequence(Position),
    /// Data of no known format that may have code objects anywhere.
    Search(Position),
    /// The members of an archive, from some header on.
    Members(LongNames),
    /// The compressed code objects of a kpack archive, from some frame on.
    Frames(KpackFrames),
    /// A member of a zip archive, from its header on.
    Member(ZipMember),
    /// Compressed data.
    Unpack {
        layer: Layer,
        /// The code objects to revisit in it. With none, all are looked for.
        wanted: Vec<Location>,
        /// Set if only the stream tells where it ends. The sequence around it then goes on from there.
        open_ended: Option<Position>,
    },
    /// A code object that an earlier scan found.
    Revisit,
}

/// An element of a scan's queue.
pub(super) enum Node {
    Todo(Task, Region),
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
        Self::Todo(Task::Entry, region)
    }

    pub fn search(region: Region) -> Self {
        Self::Todo(Task::Search(Position::default()), region)
    }

    /// The task that decompresses `stored`.
    pub fn unpack(
        method: Method,
        stored: Region,
        raw_size: u64,
        hash: Option<[u8; 8]>,
        open_ended: Option<Position>,
    ) -> Self {
        let layer = Layer {
            method,
            stored: stored.location.range.clone(),
            raw_size,
            hash,
        };
        Self::Todo(
            Task::Unpack {
                layer,
                wanted: Vec::new(),
                open_ended,
            },
            stored,
        )
    }

    pub fn no_code(region: &Region, message: impl Into<String>) -> Self {
        region.notice(NoticeKind::NoDescriptors, 0, message).into()
    }

    pub fn code_elsewhere(region: &Region, message: impl Into<String>) -> Self {
        region.notice(NoticeKind::Elsewhere, 0, message).into()
    }
}

/// How far a sequence has got.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// The number of members so far.
    pub count: u32,
    /// Whether anything but members and zero padding is damage.
    pub strict: bool,
    /// Whether the next member was found by searching.
    pub embedded: bool,
    /// The length of the sequence's own place, without the name of a member.
    pub place_length: usize,
}

impl Position {
    /// The start of a section that holds nothing else.
    pub fn strict() -> Self {
        Self {
            strict: true,
            ..Self::default()
        }
    }

    /// The task after a member that took `used` bytes of `region`, or an unknown number because it is damaged.
    pub fn resume(self, region: &Region, used: Option<u64>) -> Node {
        let mut rest = region.rest(used.unwrap_or(1));
        let place = &mut rest.location.place;
        place.truncate(place.floor_char_boundary(self.place_length));
        let task = if used.is_some() {
            Task::Sequence
        } else {
            Task::Search
        };
        Node::Todo(
            task(Self {
                count: self.count.saturating_add(1),
                ..self
            }),
            rest,
        )
    }
}

/// A static archive's member `//`, which holds the names that do not fit a header.
pub(super) type LongNames = Rc<[u8]>;

/// The ordinal, name and decompressed size of each code object of a kpack archive, in order.
pub(super) type KpackIndex = Vec<(u64, String, u64)>;

/// How far the walk over a kpack archive's zstd frames has got.
pub(super) struct KpackFrames {
    pub index: Rc<KpackIndex>,
    pub ordinal: u64,
    pub count: u64,
}

/// What a zip archive's directory says about a member.
pub(super) struct ZipMember {
    pub method: CompressionMethod,
    pub is_encrypted: bool,
    pub crc: u32,
    pub stored_size: u64,
    pub raw_size: u64,
}

/// The tasks that read these code objects again. `region` is the data that holds them or their next layer.
pub(super) fn revisit(region: &Region, wanted: &[Location]) -> Vec<Node> {
    let level = region.location.layers.len();
    let same_layer = |a: &Location, b: &Location| {
        a.layers.len() > level && a.layers.get(level) == b.layers.get(level)
    };
    let step = |group: &[Location]| {
        let (task, range) = match group[0].layers.get(level) {
            Some(layer) => (
                Task::Unpack {
                    layer: layer.clone(),
                    wanted: group.to_vec(),
                    open_ended: None,
                },
                &layer.stored,
            ),
            None => (Task::Revisit, &group[0].range),
        };
        let mut part = region.rest(range.start);
        part.location.range.end = range.end.clamp(part.start(), part.location.range.end);
        part.location.place.clone_from(&group[0].place);
        part.location.member.clone_from(&group[0].member);
        Node::Todo(task, part)
    };
    wanted.chunk_by(same_layer).map(step).collect()
}
