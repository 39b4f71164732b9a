//! Edits as replacements of ranges, so that a file is never copied through memory.

use alloc::vec::Vec;
use core::ops::Range;

use super::error::WriteError;

/// Bytes that replace as many others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Patch {
    /// Where they go.
    pub offset: u64,
    /// The new bytes.
    pub bytes: Vec<u8>,
}

pub(super) fn apply(patches: &[Patch], bytes: &mut [u8]) {
    for patch in patches {
        let old = bytes.iter_mut().skip(patch.offset as usize);
        old.zip(&patch.bytes).for_each(|(old, new)| *old = *new);
    }
}

/// Part of a patched copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// This range of the original.
    Keep(Range<u64>),
    /// These bytes.
    New(Vec<u8>),
}

/// The pieces that make up `range` of the original with the patches applied.
pub(super) fn compose(
    range: Range<u64>,
    mut patches: Vec<Patch>,
) -> Result<Vec<Piece>, WriteError> {
    patches.sort_unstable();
    let mut pieces = Vec::new();
    let mut at = range.start;
    for Patch { offset, bytes } in patches {
        let end = offset + bytes.len() as u64;
        if offset < at || end > range.end {
            return Err(WriteError::Overlap);
        }
        match pieces.last_mut() {
            Some(Piece::New(last)) if offset == at => last.extend(bytes),
            _ => pieces.extend([Piece::Keep(at..offset), Piece::New(bytes)]),
        }
        at = end;
    }
    pieces.push(Piece::Keep(at..range.end));
    Ok(pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_that_overlap_are_refused() {
        let at = |offsets: [u64; 2]| {
            let patch = |offset| Patch {
                offset,
                bytes: [1, 2].into(),
            };
            compose(0..8, offsets.map(patch).into())
        };
        assert_eq!(at([2, 3]), Err(WriteError::Overlap));
        let touching = [
            Piece::Keep(0..2),
            Piece::New([1, 2, 1, 2].into()),
            Piece::Keep(6..8),
        ];
        assert_eq!(at([4, 2]), Ok(touching.into()));
    }
}
