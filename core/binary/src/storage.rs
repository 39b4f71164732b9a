//! Where a descriptor's bytes are stored.

use alloc::vec::Vec;

/// Where a descriptor's bytes are within its code object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Storage {
    /// In one piece, at this offset.
    Whole(u64),
    /// A cell for each 32-bit word.
    Scattered(Vec<Cell>),
}

/// One stored integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// Within the code object.
    pub offset: u64,
    /// In bytes.
    pub size: u8,
    /// The bits that a value may use.
    pub bits: u8,
    /// MessagePack is big-endian, and all else is little-endian.
    pub big_endian: bool,
}

impl Cell {
    /// A little-endian integer that may use all its bits.
    pub fn little_endian(offset: u64, size: u8) -> Self {
        Self {
            offset,
            size,
            bits: size * 8,
            big_endian: false,
        }
    }
}
