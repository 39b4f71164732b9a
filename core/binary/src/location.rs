//! Where a code object is in its file.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::decompress::decompress;

/// Where a code object is: enough to read it again without the containers around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Location {
    /// The containers around it, outermost first: `.hip_fatbin › bundle 2 › hipv4-…-gfx90a`. Empty for a bare one.
    pub place: String,
    /// Its bytes in the file or, if it is compressed, in the decompressed data.
    pub range: Range<u64>,
    pub(super) layers: Vec<Layer>,
    /// The path of the member of a zip archive that holds it, if one does.
    pub(super) member: String,
}

impl Location {
    /// The file that holds it, given the input's name: that, or a member of it such as `a.whl/a/liba.so`.
    pub fn file(&self, input: &str) -> String {
        match self.member.is_empty() {
            true => input.into(),
            false => [input, &self.member].join("/"),
        }
    }

    /// Whether it lies in compressed data, so that edits need a compressor to go back into the file.
    pub fn is_compressed(&self) -> bool {
        !self.layers.is_empty()
    }

    /// The compressed streams around it, outermost first.
    #[doc(hidden)]
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Where it starts, layer by layer. No two code objects of a file share these.
    #[doc(hidden)]
    pub fn starts(&self) -> Vec<u64> {
        let layers = self.layers.iter().map(|layer| layer.stored.start);
        layers.chain([self.range.start]).collect()
    }

    /// Where in the file its compressed data starts, and its location if that data, unpacked, were a file.
    ///
    /// With [`take_unpacked`](super::CodeObject::take_unpacked) kept, this lets it be read again without decompressing.
    pub fn in_unpacked(&self) -> Option<(u64, Self)> {
        let [layer] = &self.layers[..] else {
            return None;
        };
        let within = Self {
            layers: Vec::new(),
            ..self.clone()
        };
        Some((layer.stored.start, within))
    }

    /// The member of a zip archive that holds it, and its location if that member, unpacked, were the file.
    #[doc(hidden)]
    pub fn in_member(&self) -> Option<(Member, Self)> {
        let is_member = |layer: &Layer| layer.method.member_crc().is_some();
        let (outer, inner) = self.layers.split_first()?;
        (is_member(outer) && !inner.iter().any(is_member)).then(|| {
            let member = Member {
                path: self.member.clone(),
                layer: outer.clone(),
            };
            let within = Self {
                layers: inner.into(),
                member: String::new(),
                ..self.clone()
            };
            (member, within)
        })
    }
}

/// A file in a zip archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Member {
    /// Its path in the archive.
    pub path: String,
    layer: Layer,
}

impl Member {
    /// Its bytes in the archive.
    pub fn stored(&self) -> Range<u64> {
        self.layer.stored.clone()
    }

    /// The file that those bytes hold, unless they have changed since it was listed.
    pub fn unpack(&self, stored: &[u8]) -> Option<Vec<u8>> {
        let (method, size) = (self.layer.method, self.layer.raw_size);
        let (raw, _) = decompress(method, stored, size.try_into().ok()?).ok()?;
        (method.member_crc() == Some(rawzip::crc32(&raw))).then_some(raw)
    }
}

/// One compressed stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layer {
    /// How it is compressed.
    pub method: Method,
    /// Its bytes, in the file or in the layer before.
    pub stored: Range<u64>,
    /// Its declared size after decompression.
    pub raw_size: u64,
    /// The first bytes of the MD5 of the raw data.
    pub hash: Option<[u8; 8]>,
}

/// A compression method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Method {
    Zlib,
    Zstd,
    /// A member of a zip archive, with the checksum of its raw data.
    Deflate {
        crc: u32,
    },
    /// An uncompressed member. It counts as a layer because an edit would break its checksum.
    Stored {
        crc: u32,
    },
}

impl Method {
    /// The checksum, if the stream is a member of a zip archive.
    pub(super) fn member_crc(self) -> Option<u32> {
        match self {
            Self::Zlib | Self::Zstd => None,
            Self::Deflate { crc } | Self::Stored { crc } => Some(crc),
        }
    }
}
