//! What compilers record beside the descriptors, read in one way from a file's notes and from pasted text.
//!
//! The readers walk any [`Tree`]: MessagePack read in place, or parsed YAML.

pub mod hsa;
pub mod hsa_v2;
pub mod pal;
pub mod stages;
mod tree;
pub mod yaml;

use alloc::format;
use alloc::string::String;

pub use tree::Tree;

use crate::descriptor::{Descriptor, demangle};
use crate::limits;

/// Names the first kernel whose metadata was cut off at a limit, and the limit.
///
/// The readers keep one item more than a limit allows, which is how this can tell.
pub fn past_limit<'a>(descriptors: impl IntoIterator<Item = &'a Descriptor>) -> Option<String> {
    descriptors.into_iter().find_map(|descriptor| {
        let metadata = descriptor.facts.metadata.as_ref()?;
        let lists = [
            (metadata.arguments.len(), limits::ARGUMENTS, "arguments"),
            (metadata.named.len(), limits::NAMED_VALUES, "named values"),
        ];
        let (_, limit, what) = lists.into_iter().find(|(count, limit, _)| count > limit)?;
        let name = demangle(&descriptor.facts.name);
        Some(format!(
            "{name} has more than {limit} {what}, which is the limit"
        ))
    })
}

/// X, Y and Z of a list, where all three are given, none is zero, and their product is a count.
fn sides<'a>(list: impl Tree<'a>) -> Option<[u32; 3]> {
    let mut sides = list.items().map(Tree::count).fuse();
    let (x, y, z) = (sides.next()??, sides.next()??, sides.next()??);
    (x.checked_mul(y)?.checked_mul(z)? > 0).then_some([x, y, z])
}
