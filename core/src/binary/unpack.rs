//! Decompression, with memory that grows as data arrives and never from a declared size.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use md5::{Digest, Md5};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::io::Read;

use super::Location;
use super::container::sequence::Position;
use super::region::{Parsed, Region, Stop};
use super::task::{self, Context, Job, Node};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Method {
    Zlib,
    Zstd,
    /// A member of a zip archive, with the checksum of its raw data.
    Deflate {
        crc: u32,
    },
    /// The same, not compressed. It is a layer all the same, as an edit would break the checksum.
    Stored {
        crc: u32,
    },
}

impl Method {
    fn member_crc(self) -> Option<u32> {
        match self {
            Self::Zlib | Self::Zstd => None,
            Self::Deflate { crc } | Self::Stored { crc } => Some(crc),
        }
    }
}

/// One compressed stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Layer {
    pub method: Method,
    /// Its bytes, in the file or in the layer before.
    pub stored: Range<u64>,
    pub raw_size: u64,
    /// The first bytes of the MD5 of the raw data.
    pub hash: Option<[u8; 8]>,
    /// Set if only the stream tells where it ends: where the sequence that it is part of goes on.
    pub open_ended: Option<Position>,
}

impl Layer {
    /// The step that expands `stored`.
    pub fn step(
        method: Method,
        stored: Region,
        raw_size: u64,
        hash: Option<[u8; 8]>,
        open_ended: Option<Position>,
    ) -> Node {
        let layer = Self {
            method,
            stored: stored.location.range.clone(),
            raw_size,
            hash,
            open_ended,
        };
        Node::Todo(Job::Unpack(layer, Vec::new()), stored)
    }
}

pub(super) fn run(
    region: &Region,
    layer: &Layer,
    wanted: &[Location],
    context: &mut Context,
) -> Parsed<Vec<Node>> {
    let (mut nodes, used) = match expand(region, layer, context) {
        Ok((raw, used)) => {
            let mut layer = layer.clone();
            if layer.open_ended.is_some() {
                layer.stored.end = layer.stored.start + used;
            }
            let job = match layer.method.member_crc() {
                Some(_) => Job::Entry,
                None => Job::Image { for_amd: true },
            };
            let raw = region.unpacked(layer, raw);
            if !wanted.is_empty() {
                return Ok(task::revisit(&raw, wanted));
            }
            (vec![Node::Todo(job, raw)], Some(used))
        }
        Err(Stop::Fail(notice)) => (vec![notice.into()], None),
        Err(need) => return Err(need),
    };
    if let Some(position) = layer.open_ended.filter(|_| wanted.is_empty()) {
        nodes.push(position.resume(region, used));
    }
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
    let mut output = Output {
        bytes: Vec::new(),
        declared: declared as usize,
    };
    let left = decode(layer.method, stored, output.declared, &mut |block| {
        output.push(block)
    });
    context.unpack_allowance -= declared;
    let damaged =
        |cause: &str| region.fail(0, format!("the compressed data cannot be read: {cause}"));
    let left = left.map_err(|cause| damaged(&cause))?;
    if output.bytes.len() != output.declared {
        return Err(damaged(&format!(
            "it holds {} bytes, not the {declared} declared",
            output.bytes.len()
        )));
    }
    // Clang's streams have no checksum, so a flipped bit would otherwise come out as a wrong descriptor.
    if layer
        .hash
        .is_some_and(|stated| stated != hash(&output.bytes))
    {
        return Err(damaged("it does not match the hash in the bundle's header"));
    }
    if (layer.method.member_crc()).is_some_and(|crc| crc != rawzip::crc32(&output.bytes)) {
        return Err(damaged("it does not match the checksum in the archive"));
    }
    Ok((output.bytes, size - left as u64))
}

/// What a bundle's header has of the MD5 of its raw data.
pub(super) fn hash(raw: &[u8]) -> [u8; 8] {
    let digest = Md5::digest(raw);
    core::array::from_fn(|index| digest[index])
}

/// Whether `stored` decompresses to `raw`.
pub(super) fn gives(method: Method, stored: &[u8], mut raw: &[u8]) -> bool {
    let decoded = decode(method, stored, raw.len(), &mut |block| {
        raw = raw.strip_prefix(block).ok_or("")?;
        Ok(())
    });
    decoded.is_ok() && raw.is_empty()
}

/// The first `size` bytes of what a stream holds, if its start gives that many.
pub(super) fn first_bytes(method: Method, start: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    // The decoder is stopped by an error, so its result says nothing.
    _ = decode(method, start, size, &mut |block| {
        head.extend_from_slice(block);
        (head.len() < size).then_some(()).ok_or_else(String::new)
    });
    (head.len() >= size).then_some(head)
}

/// Takes the raw data, a block at a time.
type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), String>;

/// Returns how many bytes follow the stream.
fn decode(method: Method, stored: &[u8], declared: usize, sink: Sink) -> Result<usize, String> {
    match method {
        Method::Zlib => deflate(DataFormat::Zlib, stored, declared, sink),
        Method::Deflate { .. } => deflate(DataFormat::Raw, stored, declared, sink),
        Method::Stored { .. } => sink(stored).map(|()| 0),
        Method::Zstd => zstd(stored, declared, sink),
    }
}

/// A zstd frame that decoders step over is this magic, a 32-bit length, and that many bytes.
pub(super) const SKIPPABLE_MAGIC: [u8; 4] = [0x50, 0x2a, 0x4d, 0x18];
pub(super) const SKIPPABLE_HEADER: usize = 8;

fn after_skippable(stored: &[u8]) -> Option<&[u8]> {
    let (length, rest) = stored.strip_prefix(&SKIPPABLE_MAGIC)?.split_first_chunk()?;
    rest.get(u32::from_le_bytes(*length) as usize..)
}

const BLOCK: usize = 128 << 10;

struct Output {
    bytes: Vec<u8>,
    declared: usize,
}

impl Output {
    fn push(&mut self, block: &[u8]) -> Result<(), String> {
        let needed = self.bytes.len() + block.len();
        if needed > self.declared {
            return Err(format!(
                "it holds more than the {} bytes declared",
                self.declared
            ));
        }
        if needed > self.bytes.capacity() {
            let capacity = needed.max(BLOCK).saturating_mul(8).min(self.declared);
            let room = self.bytes.try_reserve_exact(capacity - self.bytes.len());
            room.map_err(|_| format!("there is no memory for {} bytes", self.declared))?;
        }
        self.bytes.extend_from_slice(block);
        Ok(())
    }
}

fn zstd(mut stored: &[u8], declared: usize, sink: Sink) -> Result<usize, String> {
    let mut decoder = FrameDecoder::new();
    decoder.set_max_window_size(limits::WINDOW_BYTES);
    decoder
        .init(&mut stored)
        .map_err(|error| error.to_string())?;
    let mut block = vec![0; BLOCK.min(declared + 1)];
    // The decoder holds a window's worth back, so the output alone would show too late that there is too much.
    let mut batches_left = declared / BLOCK + 1;
    while !decoder.is_finished() {
        batches_left = (batches_left.checked_sub(1))
            .ok_or_else(|| format!("it holds more than the {declared} bytes declared"))?;
        let batch = decoder.decode_blocks(&mut stored, BlockDecodingStrategy::UptoBytes(BLOCK));
        batch.map_err(|_| "the zstd stream is damaged or cut short")?;
        while let Ok(size @ 1..) = decoder.read(&mut block) {
            sink(&block[..size])?;
        }
    }
    Ok(after_skippable(stored).unwrap_or(stored).len())
}

fn deflate(
    format: DataFormat,
    mut stored: &[u8],
    declared: usize,
    sink: Sink,
) -> Result<usize, String> {
    let mut state = InflateState::new_boxed(format);
    let mut block = vec![0; BLOCK.min(declared + 1)];
    loop {
        let result = inflate(&mut state, stored, &mut block, MZFlush::None);
        stored = &stored[result.bytes_consumed..];
        sink(&block[..result.bytes_written])?;
        match result.status {
            Ok(MZStatus::StreamEnd) => return Ok(stored.len()),
            Ok(MZStatus::Ok) if result.bytes_consumed + result.bytes_written > 0 => {}
            _ if format == DataFormat::Zlib => {
                return Err("the zlib stream is damaged or cut short".into());
            }
            _ => return Err("the deflate stream is damaged or cut short".into()),
        }
    }
}
