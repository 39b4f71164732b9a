//! What tells a buffer resource from other bytes.

use crate::descriptor::Descriptor;
use crate::layout::{RawBytes, Signs};

pub(super) const SIGNS: Signs = Signs {
    is_aligned: false,
    opening: &[],
    claims,
    resembles,
    is_certain: |_| false,
    // Word 3 has a format, unless the buffer is for scratch.
    oddity: |bytes| {
        (bytes.read(108..115) == Some(0) && bytes.read(119..120) == Some(0))
            .then_some("the buffer's format")
    },
};

/// Sixteen bytes may also be one row of a kernel descriptor. Each of those but the one with rsrc3 ends in four zero bytes.
fn claims(raw: &RawBytes) -> bool {
    let is_zero = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    raw.bytes.len() == 16
        && !is_zero(&raw.bytes[12..])
        && match raw.address.map(|address| address % 64) {
            Some(32) => !is_zero(&raw.bytes[..12]),
            place => place != Some(48),
        }
}

fn resembles(bytes: &Descriptor) -> bool {
    /// Vulkan's limit on a vertex's stride.
    const USUAL_STRIDE: u64 = 2048;
    let Some(word3) = bytes.read(96..128) else {
        return false;
    };
    let selects = [0, 1, 2, 3].map(|place| word3 >> (place * 3) & 7);
    let is_usual = |(select, own): (u64, u64)| select <= 1 || select == own;
    let has_usual_selects = selects.into_iter().zip(4..).all(is_usual) || selects[..3] == [6, 5, 4];
    let (has_format, is_scratch, is_raw) = (
        word3 >> 12 & 0x7f != 0,
        word3 >> 23 & 1 == 1,
        word3 >> 28 == 3,
    );
    // Bit 26 is all but never set in a buffer, and is in most floats.
    let has_other_bits = word3 >> 30 != 0 || word3 >> 26 & 1 == 1;
    has_usual_selects
        && (has_format || is_scratch || is_raw)
        && !has_other_bits
        && bytes
            .read(48..62)
            .is_none_or(|stride| stride <= USUAL_STRIDE)
}
