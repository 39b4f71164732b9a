//! Decompression, with memory that grows as data arrives and never from a declared size.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::limits;
use md5::{Digest, Md5};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::io::Read;

use super::location::Method;

/// The raw data, which must have the declared size, and how many bytes follow the stream.
pub(super) fn decompress(
    method: Method,
    stored: &[u8],
    declared: usize,
) -> Result<(Vec<u8>, usize), String> {
    let mut output = Output {
        bytes: Vec::new(),
        declared,
    };
    let left = decode(method, stored, declared, &mut |block| output.push(block))?;
    match output.bytes.len() {
        size if size == declared => Ok((output.bytes, left)),
        size => Err(format!(
            "it holds {size} bytes, not the {declared} declared"
        )),
    }
}

/// The part of the MD5 of its raw data that a bundle's header stores.
pub fn bundle_hash(raw: &[u8]) -> [u8; 8] {
    let digest = Md5::digest(raw);
    core::array::from_fn(|index| digest[index])
}

/// Whether `stored` decompresses to `raw`.
pub fn decompresses_to(method: Method, stored: &[u8], mut raw: &[u8]) -> bool {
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
pub const SKIPPABLE_MAGIC: [u8; 4] = [0x50, 0x2a, 0x4d, 0x18];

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
