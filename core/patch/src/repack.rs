//! Compressing patched data again, into exactly the space that it had.

use alloc::vec::Vec;

use kdscope_binary::{Layer, Method, SKIPPABLE_MAGIC, bundle_hash, decompresses_to};
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec_zlib};

use super::error::WriteError;
use super::pieces::Patch;

/// A skippable frame starts with its magic and its length.
const SKIPPABLE_HEADER: usize = 8;

/// Level 9 beats clang's default of 3 by some percent. The slow ones are for data that was packed harder.
const ZSTD_LEVELS: [i32; 4] = [9, 16, 19, 22];

/// One try at compressing a bundle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attempt {
    /// Which of the edited bundles it is, from 0.
    pub bundle: usize,
    /// How many bundles have edits.
    pub bundles: usize,
    /// The zstd level.
    pub level: i32,
    /// Whether a lower level did not fit.
    pub is_retry: bool,
}

/// Makes one zstd frame. The encoder is large, so it is in the crate `kdscope-pack`.
pub(super) type Zstd = dyn FnMut(&[u8], Attempt) -> Vec<u8>;

/// The changes to the file that put `raw` in place of what `layer` holds.
pub(super) fn repack(
    layer: &Layer,
    raw: &[u8],
    zstd: &mut Zstd,
    attempt: Attempt,
) -> Result<Vec<Patch>, WriteError> {
    let room = layer.stored.end - layer.stored.start;
    let mut shortest = u64::MAX;
    let mut fit = |stream: Vec<u8>| {
        shortest = shortest.min(stream.len() as u64 + SKIPPABLE_HEADER as u64);
        padded(stream, layer.method, room as usize)
    };
    let stored = match layer.method {
        Method::Deflate { .. } | Method::Stored { .. } => return Err(WriteError::Compressed),
        Method::Zlib => fit(compress_to_vec_zlib(
            raw,
            CompressionLevel::UberCompression as u8,
        )),
        Method::Zstd => ZSTD_LEVELS.into_iter().find_map(|level| {
            let attempt = Attempt {
                level,
                is_retry: level != ZSTD_LEVELS[0],
                ..attempt
            };
            fit(zstd(raw, attempt))
        }),
    };
    let stored = stored.ok_or(WriteError::NoRoom {
        needed: shortest,
        room,
    })?;
    if !decompresses_to(layer.method, &stored, raw) {
        return Err(WriteError::Unverified);
    }
    let mut patches = Vec::from([Patch {
        offset: layer.stored.start,
        bytes: stored,
    }]);
    // Every version of the header ends with the hash.
    patches.extend(layer.hash.map(|old| Patch {
        offset: layer.stored.start - old.len() as u64,
        bytes: bundle_hash(raw).into(),
    }));
    Ok(patches)
}

/// Brings a stream to the size of the old one, so that the header's sizes stay true and the next edit has the same room.
///
/// Zeros will not do for zstd: clang-offload-bundler hands them to the decoder, whatever the header says.
fn padded(mut stream: Vec<u8>, method: Method, room: usize) -> Option<Vec<u8>> {
    let spare = room.checked_sub(stream.len())?;
    if method == Method::Zstd && spare > 0 {
        let skipped = u32::try_from(spare.checked_sub(SKIPPABLE_HEADER)?).ok()?;
        stream.extend(SKIPPABLE_MAGIC);
        stream.extend(skipped.to_le_bytes());
    }
    stream.resize(room, 0);
    Some(stream)
}
