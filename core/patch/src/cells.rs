//! Edited descriptors as new values for the integers that store them.

use alloc::vec::Vec;

use kdscope_binary::{Cell, CodeObject, Storage, little_endian};

use super::error::WriteError;
use super::pieces::Patch;

/// The new value of each cell that changes, given the index and new bytes of each edited kernel.
///
/// Where shaders share a register, the bits that each changed are merged.
pub(super) fn changed<'a>(
    object: &CodeObject,
    edits: impl IntoIterator<Item = (usize, &'a [u8])>,
) -> Result<Vec<(Cell, u64)>, WriteError> {
    let mut changes = Vec::new();
    for (index, new) in edits {
        let kernel = object.kernels.get(index).ok_or(WriteError::Mismatch)?;
        let old = kernel.descriptor.bytes();
        if old.len() != new.len() {
            return Err(WriteError::Mismatch);
        }
        let (cells, unit) = match &kernel.storage {
            Storage::Whole(start) => (
                (*start..)
                    .take(old.len())
                    .map(|at| Cell::little_endian(at, 1))
                    .collect(),
                1,
            ),
            Storage::Scattered(cells) => (cells.clone(), 4),
        };
        for (cell, (old, new)) in cells
            .into_iter()
            .zip(old.chunks(unit).zip(new.chunks(unit)))
        {
            let (old, new) = (little_endian(old), little_endian(new));
            if old != new {
                changes.push((cell, old, old ^ new));
            }
        }
    }
    let merge = |changes: &[(Cell, u64, u64)]| {
        let (cell, old, _) = changes[0];
        (
            cell,
            old ^ changes.iter().fold(0, |all, (.., flipped)| all | flipped),
        )
    };
    changes.sort_unstable();
    Ok(changes.chunk_by(|a, b| a.0 == b.0).map(merge).collect())
}

/// Stores a value in a cell, if it fits.
pub(super) fn store(cell: Cell, value: u64) -> Result<Patch, WriteError> {
    let most = u64::MAX >> (64 - cell.bits);
    if value > most {
        return Err(WriteError::WouldGrow { value, most });
    }
    let mut bytes = value.to_le_bytes()[..cell.size.into()].to_vec();
    if cell.big_endian {
        bytes.reverse();
    }
    Ok(Patch {
        offset: cell.offset,
        bytes,
    })
}
