//! Runs the tasks of a scan, and turns what they need into few, large reads.

use alloc::collections::{BTreeSet, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::layout::Layout;
use kdscope_model::limits;

use super::container;
use super::context::{Context, Detail};
use super::item::Item;
use super::location::Location;
use super::notice::{Notice, NoticeKind};
use super::region::{Chunk, Region, Stop};
use super::task::{self, Node, Task};

/// What a scan has for its caller.
#[derive(Debug)]
#[allow(clippy::large_enum_variant)]
pub enum Step {
    /// Read these ranges of the file, all at once if that is faster, and [`Scan::supply`] each.
    ///
    /// The scan may be stepped while some are still on their way. It does not name those again,
    /// and names none when it can only wait for them.
    Read(Vec<Range<u64>>),
    /// The next result. The order does not depend on the detail or the cost of requests.
    Found(Item),
    /// There is no more.
    Done,
}

/// The least that is read at a time, and what a request to a local file is taken to cost.
const PAGE: u64 = 8 << 10;
/// The most tasks, and about the most bytes, that one round of reads serves.
const ROUND_TASKS: usize = 128;
const ROUND_BYTES: u64 = 16 << 20;

/// A walk through a file of any size that keeps little of it in memory.
pub struct Scan {
    size: u64,
    context: Context,
    queue: VecDeque<Node>,
    /// How many tasks at the front of the queue the current round of reads serves.
    waiting: usize,
    /// The ranges that were asked for and not yet supplied.
    pending: Vec<Range<u64>>,
    /// Where each code object starts, layer by layer. A damaged entry can cover its neighbours, which must be listed only once.
    seen: BTreeSet<Vec<u64>>,
    notices: usize,
    /// Whether the caller has had a descriptor, or a reason why there is none.
    answered: bool,
}

impl Scan {
    /// Starts on a file of `size` bytes.
    pub fn new(size: u64, detail: Detail) -> Self {
        Self {
            size,
            context: Context {
                detail,
                keeps_code: false,
                keeps_debug_info: false,
                request_cost: PAGE,
                raw_layout: None,
                keeps_unpacked: false,
                locates_metadata: false,
                is_abridged: false,
                unpack_allowance: size
                    .saturating_mul(limits::EXPANSION)
                    .saturating_add(limits::UNPACKED_BYTES),
                if_empty: String::new(),
                members: Default::default(),
            },
            queue: VecDeque::from([Node::Todo(Task::File, Region::of_file(size))]),
            waiting: 0,
            pending: Vec::new(),
            seen: BTreeSet::new(),
            notices: 0,
            answered: false,
        }
    }

    /// Reads only these code objects, which an earlier scan of the same file found.
    pub fn revisit(size: u64, detail: Detail, objects: &[Location]) -> Self {
        Self {
            queue: task::revisit(&Region::of_file(size), objects).into(),
            answered: true,
            ..Self::new(size, detail)
        }
    }

    /// Says that a request takes as long as reading this many bytes.
    ///
    /// The scan then reads across gaps up to that size, and asks for the ranges of many entries at once.
    pub fn with_request_cost(mut self, bytes: u64) -> Self {
        self.context.request_cost = bytes.clamp(PAGE, ROUND_BYTES);
        self
    }

    /// Keeps each code object's machine code for [`read_code`](super::CodeObject::read_code). This implies [`Detail::Full`].
    pub fn with_code(mut self) -> Self {
        self.context.detail = self.context.detail.max(Detail::Full);
        self.context.keeps_code = true;
        self
    }

    /// Keeps the names of functions and the DWARF for a [`Lister`](super::Lister). This implies [`with_code`](Self::with_code).
    pub fn with_debug_info(mut self) -> Self {
        self.context.keeps_debug_info = true;
        self.with_code()
    }

    /// Lets it leave out the arguments that bear on no figure. A table needs none, and they are most of the metadata.
    pub fn abridged(mut self) -> Self {
        self.context.is_abridged = true;
        self
    }

    /// Reads a file that has no known magic as descriptors of this layout, back to back.
    pub fn with_raw_layout(mut self, layout: Option<Layout>) -> Self {
        self.context.raw_layout = layout;
        self
    }

    /// Lets each compressed code object hold on to its bundle, for [`take_unpacked`](super::CodeObject::take_unpacked).
    pub fn with_unpacked(mut self) -> Self {
        self.context.keeps_unpacked = true;
        self
    }

    /// Says whether each kernel records where its metadata repeats the descriptor, which an edit needs.
    #[doc(hidden)]
    pub fn locating_metadata(mut self, locates_metadata: bool) -> Self {
        self.context.locates_metadata = locates_metadata;
        self
    }

    /// Roughly how many of the file's bytes are dealt with.
    pub fn progress(&self) -> u64 {
        let left = |node: &Node| match node {
            Node::Todo(Task::Member(member), _) => member.stored_size,
            Node::Todo(_, region) if !region.location.is_compressed() => region.len(),
            _ => 0,
        };
        self.queue
            .iter()
            .map(left)
            .fold(self.size, u64::saturating_sub)
    }

    /// Hands over the bytes of one range that [`Step::Read`] named.
    pub fn supply(&mut self, start: u64, bytes: Vec<u8>) {
        let supplied = start..start + bytes.len() as u64;
        self.pending.retain(|range| *range != supplied);
        let chunk = Arc::new(Chunk { start, bytes });
        for node in self.queue.iter_mut().take(self.waiting) {
            if let Node::Todo(_, region) = node {
                region.offer(&chunk);
            }
        }
    }

    /// Works until there is a result or more bytes are needed.
    pub fn step(&mut self) -> Step {
        loop {
            if let Some(needs) = self.advance(0) {
                return Step::Read(self.plan_round(needs));
            }
            match self.queue.pop_front() {
                Some(Node::Done(item)) => {
                    if let Some(item) = self.admit(item) {
                        return Step::Found(item);
                    }
                }
                _ if let Some(census) = self.context.members.finish() => {
                    self.answered = true;
                    let notice = self.notice(NoticeKind::NoDescriptors, format!("{census}"));
                    return Step::Found(Item::Notice(notice));
                }
                _ if self.answered => return Step::Done,
                _ => {
                    self.answered = true;
                    return Step::Found(Item::Notice(self.why_empty()));
                }
            }
        }
    }

    /// Runs to the end over a file that is in memory. It ends early if `file` is shorter than was said.
    pub fn over(mut self, file: &[u8]) -> impl Iterator<Item = Item> {
        core::iter::from_fn(move || {
            loop {
                match self.step() {
                    Step::Found(item) => return Some(item),
                    Step::Done => return None,
                    Step::Read(ranges) => {
                        for Range { start, end } in ranges {
                            let bytes = file.get(start.try_into().ok()?..end.try_into().ok()?)?;
                            self.supply(start, bytes.to_vec());
                        }
                    }
                }
            }
        })
    }

    /// Runs the task at `index` until a result stands there, or returns what it lacks.
    fn advance(&mut self, index: usize) -> Option<Vec<Range<u64>>> {
        while let Node::Todo(task, region) = self.queue.get_mut(index)? {
            // Only the task in front may decompress, so that one bundle is in memory at a time.
            if index > 0 && matches!(task, Task::Unpack { .. }) {
                return None;
            }
            if !region.needs.is_empty() {
                return Some(region.needs.clone());
            }
            let nodes = match container::run(task, region, &mut self.context) {
                Ok(nodes) => nodes,
                Err(Stop::Fail(notice)) => Vec::from([notice.into()]),
                Err(Stop::Need(mut needs)) => {
                    for need in &mut needs {
                        need.end = need.end.max(
                            need.start
                                .saturating_add(PAGE)
                                .min(region.location.range.end),
                        );
                    }
                    region.needs.clone_from(&needs);
                    return Some(needs);
                }
            };
            self.queue.remove(index);
            for node in nodes.into_iter().rev() {
                self.queue.insert(index, node);
            }
        }
        None
    }

    /// Adds what the next tasks need to `needs`, and joins ranges that lie close together.
    fn plan_round(&mut self, mut needs: Vec<Range<u64>>) -> Vec<Range<u64>> {
        let total = |ranges: &[Range<u64>]| {
            ranges
                .iter()
                .map(|range| range.end - range.start)
                .sum::<u64>()
        };
        let cost = self.context.request_cost;
        let tasks = if cost > PAGE { ROUND_TASKS } else { 1 };
        self.waiting = 1;
        while self.waiting < tasks.min(self.queue.len()) && total(&needs) < ROUND_BYTES {
            needs.extend(self.advance(self.waiting).into_iter().flatten());
            self.waiting += 1;
        }
        needs.retain(|need| {
            let covers = |range: &Range<u64>| range.start <= need.start && need.end <= range.end;
            !self.pending.iter().any(covers)
        });
        needs.sort_unstable_by_key(|range| (range.start, range.end));
        let mut spare = ROUND_BYTES;
        needs.dedup_by(|next, joined| {
            let gap = next.start.saturating_sub(joined.end);
            let joins = gap <= cost.min(spare);
            if joins {
                spare -= gap;
                joined.end = joined.end.max(next.end);
            }
            joins
        });
        self.pending.extend_from_slice(&needs);
        needs
    }

    /// Counts a result, and drops it if it repeats another or is one notice too many.
    fn admit(&mut self, mut item: Item) -> Option<Item> {
        self.context.members.admit(&item).then_some(())?;
        match &mut item {
            Item::Object(object) => {
                self.seen.insert(object.location.starts()).then_some(())?;
                self.answered |= !object.kernels.is_empty();
                for kernel in &mut object.kernels {
                    kernel.descriptor.facts.has_code = object.elf.is_some();
                }
                if self.seen.len() as u64 > limits::ENTRIES {
                    self.queue.clear();
                    self.answered = true;
                    let message = format!(
                        "the file has more than {} code objects, which is the limit",
                        limits::ENTRIES
                    );
                    return Some(Item::Notice(self.notice(NoticeKind::Unreadable, message)));
                }
            }
            Item::Notice(notice) => {
                self.answered |= !matches!(notice.kind, NoticeKind::Metadata | NoticeKind::Code);
                self.notices += 1;
                if self.notices == limits::NOTICES {
                    notice.kind = NoticeKind::Unreadable;
                    notice.message += &format!(
                        "; that makes {} notices, and no more are shown",
                        limits::NOTICES
                    );
                }
                (self.notices <= limits::NOTICES).then_some(())?;
            }
        }
        Some(item)
    }

    fn why_empty(&self) -> Notice {
        let message = match self.seen.len() {
            0 => self.context.if_empty.clone(),
            1 => "the code object has no kernels or shaders".into(),
            count => format!("none of the {count} code objects has a kernel or shader"),
        };
        self.notice(NoticeKind::NoDescriptors, message)
    }

    fn notice(&self, kind: NoticeKind, message: String) -> Notice {
        Region::of_file(self.size).notice(kind, 0, message)
    }
}
