//! What compilers record beside the descriptors, read in one way from a file's notes and from pasted text.
//!
//! The readers walk any [`Tree`]: MessagePack read in place, or parsed YAML.

pub(crate) mod hsa;
pub(crate) mod hsa_v2;
pub(crate) mod pal;
pub(crate) mod stages;
mod tree;
pub(crate) mod yaml;

pub(crate) use tree::Tree;

/// X × Y × Z of a list, where all three are given and none is zero.
fn volume<'a>(sides: impl Tree<'a>) -> Option<u32> {
    let mut sides = sides.items().map(Tree::count).fuse();
    let (x, y, z) = (sides.next()??, sides.next()??, sides.next()??);
    x.checked_mul(y)?
        .checked_mul(z)
        .filter(|&volume| volume > 0)
}
