//! Reading a code object's machine code on every core.

use kdscope_core::binary::CodeObject;
use rayon::prelude::*;

/// Each share decodes anew what kernels have in common. Shares go by size alone, so results do not vary by machine.
const SHARE_BYTES: usize = 512 << 10;
const MOST_SHARES: usize = 16;

pub fn read(object: &mut CodeObject, indices: &[usize]) {
    let count = object
        .code_size()
        .div_ceil(SHARE_BYTES)
        .clamp(1, MOST_SHARES);
    let shares = indices.par_chunks(indices.len().div_ceil(count).max(1));
    let read = shares.flat_map_iter(|share| object.code_of(share.iter().copied()));
    for (index, code) in read.collect::<Vec<_>>() {
        object.kernels[index].descriptor.facts.code = Some(code);
    }
}
