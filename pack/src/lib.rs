//! The zstd encoder for `WriteBack::with_compressor` of `kdscope-core`.
//!
//! It is a crate of its own so that a program which only reads neither builds nor carries it.
#![no_std]
#![deny(missing_docs)]

extern crate alloc;

use alloc::vec::Vec;

use structured_zstd::encoding::{CompressionLevel, CompressionParameters, StreamingEncoder};
use structured_zstd::io::{Error, Write};

/// From zstd's least window to the largest that a decoder takes without being told to.
const WINDOW_LOGS: (u32, u32) = (10, 27);

/// How much is compressed between two reports.
const STEP: usize = 1 << 20;

/// One frame, made as clang makes it: with long-distance matching, the size, and no checksum.
///
/// `progress` is told how many of the bytes are done.
pub fn zstd(raw: &[u8], level: i32, progress: impl FnMut(usize)) -> Vec<u8> {
    encode(raw, level, progress).expect("writing to memory does not fail")
}

fn encode(raw: &[u8], level: i32, mut progress: impl FnMut(usize)) -> Result<Vec<u8>, Error> {
    let level = CompressionLevel::from_level(level);
    let whole = raw.len().next_power_of_two().ilog2();
    let parameters = CompressionParameters::builder(level)
        .window_log(whole.clamp(WINDOW_LOGS.0, WINDOW_LOGS.1))
        .enable_long_distance_matching(true)
        .build()
        .expect("the window is within zstd's bounds");
    let mut encoder = StreamingEncoder::new(Vec::new(), level);
    encoder.set_parameters(&parameters)?;
    encoder.set_content_checksum(false)?;
    encoder.set_pledged_content_size(raw.len() as u64)?;
    for (index, part) in raw.chunks(STEP).enumerate() {
        encoder.write_all(part)?;
        progress(index * STEP + part.len());
    }
    encoder.finish()
}
