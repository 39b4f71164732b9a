//! The kernels of the metadata of code object v3 and later.

use alloc::string::String;

use super::{Tree, sides};
use crate::descriptor::{Argument, Metadata};
use crate::limits;

pub fn entries<'a, T: Tree<'a>>(root: T) -> impl Iterator<Item = T> {
    root.get("amdhsa.kernels").into_iter().flat_map(T::items)
}

/// A kernel's symbol, without `.kd`, and its entry. With `is_abridged`, arguments that affect no figure may be left out.
pub fn kernel<'a>(entry: impl Tree<'a>, is_abridged: bool) -> Option<(String, Metadata)> {
    let (symbol, metadata) = values(entry, is_abridged);
    Some((symbol?, metadata))
}

/// An entry of which a paste may have left out any key, its symbol included.
pub fn excerpt<'a>(entry: impl Tree<'a>) -> (String, Metadata) {
    let (symbol, metadata) = values(entry, false);
    let name = symbol.or_else(|| Some(entry.get(".name")?.string()));
    (name.unwrap_or_default(), metadata)
}

/// Whether a key with one value belongs to a kernel, rather than to one of its arguments.
pub fn is_kernel_key(key: &str) -> bool {
    let endings = [
        "_count",
        "_segment_size",
        "_fixed_size",
        "_flat_workgroup_size",
        "wavefront_size",
        "_stack",
        "_mode",
    ];
    matches!(key, ".name" | ".symbol") || endings.iter().any(|ending| key.ends_with(ending))
}

fn values<'a>(entry: impl Tree<'a>, is_abridged: bool) -> (Option<String>, Metadata) {
    let mut metadata = Metadata::default();
    let mut symbol = None;
    for (key, value) in entry.entries() {
        match key.bytes() {
            b".symbol" => symbol = Some(value.string()),
            b".args" if is_abridged && !value.may_mention(Argument::SIGN_OF_DYNAMIC_LDS) => {}
            b".args" => {
                metadata.arguments = value
                    .items()
                    .filter_map(argument)
                    .take(limits::ARGUMENTS + 1)
                    .collect()
            }
            b".group_segment_fixed_size" => metadata.lds_bytes = value.count(),
            b".private_segment_fixed_size" => metadata.scratch_bytes = value.count(),
            b".kernarg_segment_size" => metadata.kernarg_bytes = value.count(),
            b".max_flat_workgroup_size" => metadata.max_workgroup_size = value.count(),
            b".reqd_workgroup_size" => metadata.require_workgroup(sides(value)),
            b".cluster_dims" => metadata.required_cluster = sides(value),
            b".uniform_work_group_size" => metadata.uniform_workgroups = value.flag(),
            b".workgroup_processor_mode" => metadata.wgp_mode = value.flag(),
            key => read_shared_key(&mut metadata, key, value),
        }
    }
    if let Some(name) = &mut symbol {
        name.truncate(name.strip_suffix(".kd").unwrap_or(name).len());
    }
    (symbol, metadata)
}

/// Takes a key that HSA and PAL spell alike.
pub(super) fn read_shared_key<'a>(metadata: &mut Metadata, key: &[u8], value: impl Tree<'a>) {
    match key {
        b".vgpr_count" => metadata.vgprs = value.count(),
        b".agpr_count" => metadata.agprs = value.count(),
        b".sgpr_count" => metadata.sgprs = value.count(),
        b".wavefront_size" => metadata.wave_size = value.count(),
        b".vgpr_spill_count" => metadata.vgpr_spills = value.count(),
        b".sgpr_spill_count" => metadata.sgpr_spills = value.count(),
        b".uses_dynamic_stack" => metadata.dynamic_stack = value.flag(),
        _ => {}
    }
}

fn argument<'a>(entry: impl Tree<'a>) -> Option<Argument> {
    let mut argument = Argument::default();
    let mut size = None;
    for (key, value) in entry.entries() {
        match key.bytes() {
            b".name" => argument.name = value.string(),
            b".type_name" => argument.type_name = value.string(),
            b".value_kind" => argument.kind = value.string(),
            b".offset" => argument.offset = value.count()?,
            b".size" => size = value.count(),
            _ => {}
        }
    }
    Some(Argument {
        size: size?,
        ..argument
    })
}
