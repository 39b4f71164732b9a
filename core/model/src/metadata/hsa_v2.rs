//! The kernels of code object v2's metadata.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Tree, sides};
use crate::descriptor::{Argument, Metadata};
use crate::limits;

/// Each kernel's name and entry.
pub fn kernels<'a, T: Tree<'a>>(root: T) -> Vec<(String, Metadata)> {
    entries(root).filter_map(kernel).collect()
}

pub fn entries<'a, T: Tree<'a>>(root: T) -> impl Iterator<Item = T> {
    root.get("Kernels").into_iter().flat_map(T::items)
}

pub fn kernel<'a, T: Tree<'a>>(entry: T) -> Option<(String, Metadata)> {
    let property = |key| entry.get("CodeProps")?.get(key);
    let count = |key| property(key)?.count();
    let required = || sides(entry.get("Attrs")?.get("ReqdWorkGroupSize")?);
    let mut metadata = Metadata {
        kernarg_bytes: count("KernargSegmentSize"),
        lds_bytes: count("GroupSegmentFixedSize"),
        scratch_bytes: count("PrivateSegmentFixedSize"),
        wave_size: count("WavefrontSize"),
        sgprs: count("NumSGPRs"),
        vgprs: count("NumVGPRs"),
        max_workgroup_size: count("MaxFlatWorkGroupSize"),
        sgpr_spills: count("NumSpilledSGPRs"),
        vgpr_spills: count("NumSpilledVGPRs"),
        dynamic_stack: property("IsDynamicCallStack").and_then(T::flag),
        arguments: entry.get("Args").map(arguments).unwrap_or_default(),
        ..Metadata::default()
    };
    metadata.require_workgroup(required());
    Some((entry.get("Name")?.text()?.into(), metadata))
}

/// v2 gives no offsets: each argument follows the last at its own alignment.
fn arguments<'a, T: Tree<'a>>(list: T) -> Vec<Argument> {
    let mut end = 0u32;
    let argument = |entry: T| {
        let string = |key| entry.get(key).map(T::string).unwrap_or_default();
        let count = |key| entry.get(key).and_then(T::count).unwrap_or(0);
        let offset = end.checked_next_multiple_of(count("Align")).unwrap_or(end);
        end = offset.saturating_add(count("Size"));
        Argument {
            name: string("Name"),
            type_name: string("TypeName"),
            kind: kind_as_in_v3(&string("ValueKind")),
            offset,
            size: count("Size"),
        }
    };
    list.items()
        .take(limits::ARGUMENTS + 1)
        .map(argument)
        .collect()
}

/// `HiddenGlobalOffsetX` as `hidden_global_offset_x`.
fn kind_as_in_v3(kind: &str) -> String {
    let mut snake = String::new();
    for letter in kind.replace("MultiGrid", "Multigrid").chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
