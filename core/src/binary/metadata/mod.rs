//! What compilers record beside the descriptors.

pub(super) mod hsa;
pub(super) mod msgpack;
pub(super) mod pal;
pub(super) mod yaml;

/// X × Y × Z, where all three are given and none is zero.
fn volume(sides: impl Iterator<Item = Option<u32>>) -> Option<u32> {
    let mut sides = sides.fuse();
    let (x, y, z) = (sides.next()??, sides.next()??, sides.next()??);
    x.checked_mul(y)?
        .checked_mul(z)
        .filter(|&volume| volume > 0)
}
