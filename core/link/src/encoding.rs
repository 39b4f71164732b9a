//! Bytes as letters and digits only, which no Markdown, chat or mail program rewrites or trims.

use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
use kdscope_model::limits;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::Error;

// A table would be the largest constant in the page, for a few hundred bytes of input.
const CRC_32: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// Any bytes as such text.
pub fn pack(payload: &[u8]) -> String {
    let mut packed = compress_to_vec(payload, 9);
    packed.extend(CRC_32.checksum(&packed).to_le_bytes());
    URL_SAFE_NO_PAD
        .encode(packed)
        .replace('Z', "Z0")
        .replace('-', "Z1")
        .replace('_', "Z2")
}

pub(super) fn encode(payload: &[u8]) -> Result<String, Error> {
    let text = pack(payload);
    if text.len() > limits::LINK_LENGTH || payload.len() > limits::LINK_BYTES {
        Err(Error::TooLong)
    } else {
        Ok(text)
    }
}

pub(super) fn decode(text: &str) -> Result<Vec<u8>, Error> {
    if text.len() > limits::LINK_LENGTH {
        return Err(Error::TooLong);
    }
    unpack(text, limits::LINK_BYTES)
}

/// The bytes that [`pack`] was given, if they are at most so many.
pub fn unpack(text: &str, most_bytes: usize) -> Result<Vec<u8>, Error> {
    let base64 = text
        .replace("Z2", "_")
        .replace("Z1", "-")
        .replace("Z0", "Z");
    let bytes = URL_SAFE_NO_PAD.decode(base64).map_err(|_| Error::Damaged)?;
    let (packed, checksum) = bytes.split_last_chunk().ok_or(Error::Damaged)?;
    if CRC_32.checksum(packed) != u32::from_le_bytes(*checksum) {
        return Err(Error::Damaged);
    }
    decompress_to_vec_with_limit(packed, most_bytes).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Error::TooLong,
        _ => Error::Damaged,
    })
}
