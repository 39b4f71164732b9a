//! The MessagePack note of code object v3 and later.

use alloc::string::String;
use alloc::vec::Vec;

use super::msgpack::Value;
use super::volume;
use crate::binary::region::text;
use crate::descriptor::{Argument, Metadata};
use crate::limits;

/// Each kernel's symbol, without `.kd`, and its entry.
pub(in crate::binary) fn kernels(root: Value) -> Vec<(String, Metadata)> {
    let kernels = root
        .get("amdhsa.kernels")
        .into_iter()
        .flat_map(Value::items);
    kernels
        .take(limits::ENTRIES as usize)
        .filter_map(kernel)
        .collect()
}

fn kernel(entry: Value) -> Option<(String, Metadata)> {
    let mut metadata = Metadata::default();
    let mut symbol = None;
    for (key, value) in entry.entries() {
        match key.bytes() {
            b".symbol" => symbol = Some(value.bytes()),
            b".args" => {
                metadata.arguments = value
                    .items()
                    .take(limits::ARGUMENTS)
                    .filter_map(argument)
                    .collect()
            }
            b".group_segment_fixed_size" => metadata.lds_bytes = value.count(),
            b".private_segment_fixed_size" => metadata.scratch_bytes = value.count(),
            b".kernarg_segment_size" => metadata.kernarg_bytes = value.count(),
            b".max_flat_workgroup_size" => metadata.max_workgroup_size = value.count(),
            b".reqd_workgroup_size" => {
                metadata.required_workgroup_size = volume(value.items().map(Value::count))
            }
            b".workgroup_processor_mode" => metadata.wgp_mode = value.flag(),
            key => read_shared_key(&mut metadata, key, value),
        }
    }
    let symbol = symbol?;
    Some((
        text(symbol.strip_suffix(b".kd").unwrap_or(symbol)),
        metadata,
    ))
}

/// Takes a key that HSA and PAL spell alike.
pub(super) fn read_shared_key(metadata: &mut Metadata, key: &[u8], value: Value) {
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

fn argument(entry: Value) -> Option<Argument> {
    let mut argument = Argument::default();
    let mut size = None;
    for (key, value) in entry.entries() {
        match key.bytes() {
            b".name" => argument.name = text(value.bytes()),
            b".type_name" => argument.type_name = text(value.bytes()),
            b".value_kind" => argument.kind = text(value.bytes()),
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
