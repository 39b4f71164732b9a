//! A range of a file, with as much of it as has been read so far.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::limits;
use object::pod::{self, Pod};

use super::location::{Layer, Location};
use super::notice::{Notice, NoticeKind};

/// Bytes that one read or one decompression gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Chunk {
    pub start: u64,
    pub bytes: Vec<u8>,
}

impl Chunk {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

/// Why a parser stopped.
pub(super) enum Stop {
    /// It will be run again once these ranges of the file are there.
    Need(Vec<Range<u64>>),
    Fail(Notice),
}

pub(super) type Parsed<T> = Result<T, Stop>;

/// Lets the caller handle a failure, while `?` passes a request for more bytes on.
pub(super) fn recover<T>(result: Parsed<T>) -> Parsed<Result<T, Notice>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Fail(notice)) => Ok(Err(notice)),
        Err(need) => Err(need),
    }
}

/// A range of the file or of decompressed data. The offsets that its methods take count from its own start.
#[derive(Clone)]
pub(super) struct Region {
    pub location: Location,
    /// The number of containers around it.
    pub depth: usize,
    /// The ranges that its task asked for. The task is not run again until more of the region is read.
    pub needs: Vec<Range<u64>>,
    chunks: Vec<Arc<Chunk>>,
}

impl Region {
    pub fn of_file(size: u64) -> Self {
        let location = Location {
            range: 0..size,
            ..Location::default()
        };
        Self {
            location,
            depth: 0,
            needs: Vec::new(),
            chunks: Vec::new(),
        }
    }

    /// The data that `layer`, which lies in this region, expands to.
    pub fn unpacked(&self, layer: Layer, bytes: Vec<u8>) -> Self {
        let mut location = self.location.clone();
        location.range = 0..bytes.len() as u64;
        location.layers.push(layer);
        Self {
            location,
            depth: self.depth + 1,
            needs: Vec::new(),
            chunks: vec![Arc::new(Chunk { start: 0, bytes })],
        }
    }

    /// All of the decompressed data that this region is part of.
    pub fn unpacked_data(&self) -> Option<Arc<Chunk>> {
        let chunk = self.chunks.first().cloned();
        chunk.filter(|_| self.location.is_compressed())
    }

    pub fn start(&self) -> u64 {
        self.location.range.start
    }

    pub fn len(&self) -> u64 {
        self.location.range.end - self.start()
    }

    /// Keeps a chunk of the file if it overlaps this region.
    pub fn offer(&mut self, chunk: &Arc<Chunk>) {
        if !self.location.is_compressed() && overlaps(chunk, &self.location.range) {
            self.chunks.push(chunk.clone());
            self.needs.clear();
        }
    }

    fn absolute(&self, offset: u64, size: u64, what: &str) -> Parsed<Range<u64>> {
        match offset.checked_add(size) {
            Some(end) if end <= self.len() => Ok(self.start() + offset..self.start() + end),
            _ => Err(self.fail(
                if offset < self.len() { offset } else { 0 },
                format!(
                    "truncated or damaged: {what} needs {size} bytes from byte {offset}, but there are only {} in all",
                    self.len()
                ),
            )),
        }
    }

    /// A range within this region; `what` names it should it not fit.
    pub fn part(&self, offset: u64, size: u64, what: &str) -> Parsed<Self> {
        Ok(self.narrowed(self.absolute(offset, size, what)?))
    }

    /// Everything from `offset` on.
    pub fn rest(&self, offset: u64) -> Self {
        self.narrowed(self.start() + offset.min(self.len())..self.location.range.end)
    }

    fn narrowed(&self, range: Range<u64>) -> Self {
        let chunks = self.chunks.iter().filter(|chunk| overlaps(chunk, &range));
        Self {
            chunks: chunks.cloned().collect(),
            depth: self.depth,
            needs: Vec::new(),
            location: Location {
                range,
                ..self.location.clone()
            },
        }
    }

    /// Adds a step to the place that messages and kernels show.
    pub fn named(mut self, name: &str) -> Self {
        let place = &mut self.location.place;
        if !place.is_empty() && !name.is_empty() {
            place.push_str(" › ");
        }
        place.push_str(&name[..name.floor_char_boundary(limits::LABEL_BYTES)]);
        self
    }

    /// Says that it lies in this member of a zip archive.
    pub fn in_member(mut self, name: &str) -> Self {
        let name = &name[..name.floor_char_boundary(limits::LABEL_BYTES)];
        let outer = &self.location.member;
        self.location.member = match outer.is_empty() {
            true => name.into(),
            false => format!("{outer}/{name}"),
        };
        self
    }

    /// What has been read from `offset` on, in one piece.
    pub fn available(&self, offset: u64) -> &[u8] {
        let start = self.start() + offset.min(self.len());
        let holding = self
            .chunks
            .iter()
            .filter(|chunk| (chunk.start..chunk.end()).contains(&start));
        holding
            .max_by_key(|chunk| chunk.end())
            .map_or(&[], |chunk| {
                let end = chunk.end().min(self.location.range.end);
                &chunk.bytes[(start - chunk.start) as usize..(end - chunk.start) as usize]
            })
    }

    pub fn bytes(&self, offset: u64, size: u64, what: &str) -> Parsed<&[u8]> {
        self.bytes_up_to(limits::TABLE_BYTES, offset, size, what)
    }

    pub fn bytes_up_to(&self, limit: u64, offset: u64, size: u64, what: &str) -> Parsed<&[u8]> {
        let range = self.absolute(offset, size, what)?;
        if size > limit {
            let message = format!("{what} has {size} bytes; the limit is {} MiB", limit >> 20);
            return Err(self.fail(offset, message));
        }
        let bytes = self.available(offset).get(..size as usize);
        bytes.ok_or_else(|| Stop::Need(vec![range]))
    }

    /// The first `size` bytes, or all if there are fewer.
    pub fn head(&self, size: u64) -> Parsed<&[u8]> {
        self.bytes(0, size.min(self.len()), "the start")
    }

    pub fn array<T: Pod>(&self, offset: u64, count: u64, what: &str) -> Parsed<&[T]> {
        let bytes = self.bytes(offset, count.saturating_mul(size_of::<T>() as u64), what)?;
        pod::slice_from_all_bytes(bytes)
            .map_err(|()| self.fail(offset, format!("{what} is misaligned")))
    }

    pub fn record<T: Pod>(&self, offset: u64, what: &str) -> Parsed<&T> {
        Ok(&self.array(offset, 1, what)?[0])
    }

    /// A little-endian integer of `size` bytes.
    pub fn integer(&self, offset: u64, size: u64, what: &str) -> Parsed<u64> {
        Ok(little_endian(self.bytes(offset, size, what)?))
    }

    /// Asks for several ranges in one round. Those that do not fit are left to fail when they are read.
    pub fn want(&self, parts: impl IntoIterator<Item = (u64, u64)>) -> Parsed<()> {
        let (mut needs, mut total) = (Vec::new(), 0);
        for (offset, size) in parts {
            if let Err(Stop::Need(need)) = self.bytes(offset, size, "") {
                needs.extend(need);
                total += size;
            }
            if total > limits::TABLE_BYTES {
                break;
            }
        }
        if needs.is_empty() {
            Ok(())
        } else {
            Err(Stop::Need(needs))
        }
    }

    pub fn notice(&self, kind: NoticeKind, offset: u64, message: impl Into<String>) -> Notice {
        Notice {
            kind,
            place: self.location.place.clone(),
            offset: Some(self.start().saturating_add(offset)),
            compressed: self.location.is_compressed(),
            message: message.into(),
            member: self.location.member.clone(),
        }
    }

    pub fn fail(&self, offset: u64, message: impl Into<String>) -> Stop {
        Stop::Fail(self.notice(NoticeKind::Unreadable, offset, message))
    }

    /// Refuses a declared count that is past the limit.
    pub fn check_count(&self, count: u64, what: &str) -> Parsed<()> {
        if count > limits::ENTRIES {
            let message = format!(
                "it declares {count} {what}; the limit is {}",
                limits::ENTRIES
            );
            return Err(self.fail(0, message));
        }
        Ok(())
    }
}

fn overlaps(chunk: &Chunk, range: &Range<u64>) -> bool {
    chunk.start < range.end && range.start < chunk.end()
}

/// An integer of up to eight bytes.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The string at `offset` of a string table, cut to the length of a label.
pub(super) fn label_at(table: &[u8], offset: u64) -> &[u8] {
    let rest = usize::try_from(offset)
        .ok()
        .and_then(|offset| table.get(offset..));
    let rest = rest.unwrap_or_default();
    let rest = &rest[..rest.len().min(limits::LABEL_BYTES)];
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

/// Bytes from a file as text.
pub(super) fn text(bytes: &[u8]) -> String {
    // The strict check is several times faster, and names are most of what a listing reads.
    str::from_utf8(bytes).map_or_else(
        |_| String::from_utf8_lossy(bytes).into_owned(),
        String::from,
    )
}
