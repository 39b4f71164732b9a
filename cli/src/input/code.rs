//! Reading a code object's machine code on every core.

use kdscope_core::binary::CodeObject;
use rayon::prelude::*;

/// Each share reads the functions that kernels have in common anew. The number is fixed, so results do not vary by machine.
const SHARES: usize = 16;

pub fn read(object: &mut CodeObject, indices: &[usize]) {
    let shares = indices.par_chunks(indices.len().div_ceil(SHARES).max(1));
    let read = shares.flat_map_iter(|share| object.code_of(share.iter().copied()));
    for (index, code) in read.collect::<Vec<_>>() {
        object.kernels[index].descriptor.facts.code = Some(code);
    }
}
