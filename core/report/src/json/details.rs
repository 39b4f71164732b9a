//! The rest of what `show` prints.

use alloc::vec::Vec;

use kdscope_model::analysis;
use kdscope_model::descriptor::{Descriptor, Metadata};
use kdscope_present as present;
use serde::Serialize;
use serde_json::{Value, json};

use super::Instruction;

#[derive(Serialize)]
pub(super) struct Details<'a> {
    code_object_version: Option<u8>,
    producer: Option<&'a str>,
    summary: Vec<Value>,
    coverage: Vec<Value>,
    witnesses: Vec<Value>,
    occupancy_details: Option<Value>,
    starting_registers: Vec<Value>,
    metadata: Option<Value>,
}

impl<'a> Details<'a> {
    pub fn of(descriptor: &'a Descriptor) -> Self {
        let facts = &descriptor.facts;
        let tiles = present::tiles(descriptor).into_iter();
        let witnesses = present::resource_use(descriptor).into_iter().map(|it| {
            json!({"label": it.label, "code": it.code, "metadata": it.metadata, "descriptor": it.descriptor})
        });
        let occupancy = analysis::occupancy(descriptor).map(|it| {
            json!({
                "maximum": it.maximum,
                "workgroup_size": it.workgroup_size,
                "reason": it.reason,
                "workgroup": it.workgroup,
                "caveats": it.caveats,
                "advice": it.advice,
            })
        });
        let registers = analysis::starting_registers(descriptor)
            .into_iter()
            .map(|it| {
                json!({
                    "register": it.register,
                    "holds": it.holds,
                    "kind": it.kind.name(),
                    "field": it.field,
                    "first_use": it.first_use.map(Instruction::of),
                })
            });
        Self {
            code_object_version: facts.code_object_version,
            producer: facts.producer.as_deref(),
            summary: tiles
                .map(|it| json!({"label": it.label, "value": it.value, "detail": it.detail}))
                .collect(),
            coverage: present::coverage(descriptor)
                .sentences()
                .map(Value::from)
                .collect(),
            witnesses: witnesses.collect(),
            occupancy_details: occupancy,
            starting_registers: registers.collect(),
            metadata: facts.metadata.as_ref().map(metadata),
        }
    }
}

pub(super) fn metadata(metadata: &Metadata) -> Value {
    let arguments = metadata.arguments.iter().map(|it| {
        json!({"offset": it.offset, "size": it.size, "kind": it.kind, "name": it.name, "type_name": it.type_name})
    });
    json!({
        "origin": metadata.origin.id(),
        "reported_occupancy": metadata.reported_occupancy,
        "vgprs": metadata.vgprs,
        "agprs": metadata.agprs,
        "sgprs": metadata.sgprs,
        "lds_bytes": metadata.lds_bytes,
        "scratch_bytes": metadata.scratch_bytes,
        "kernarg_bytes": metadata.kernarg_bytes,
        "wave_size": metadata.wave_size,
        "max_workgroup_size": metadata.max_workgroup_size,
        "required_workgroup_size": metadata.required_workgroup_size,
        "required_workgroup": metadata.required_workgroup,
        "required_cluster": metadata.required_cluster,
        "uniform_workgroups": metadata.uniform_workgroups,
        "vgpr_spills": metadata.vgpr_spills,
        "sgpr_spills": metadata.sgpr_spills,
        "dynamic_stack": metadata.dynamic_stack,
        "wgp_mode": metadata.wgp_mode,
        "dynamic_vgprs": metadata.dynamic_vgprs,
        "arguments": Value::from_iter(arguments),
        "named": Value::from_iter(metadata.named.iter().cloned()),
    })
}
