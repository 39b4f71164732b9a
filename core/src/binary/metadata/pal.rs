//! The named values of PAL's MessagePack note.

use alloc::format;
use alloc::string::String;

use super::hsa::read_shared_key;
use super::msgpack::Value;
use super::volume;
use crate::descriptor::Metadata;
use crate::limits;

/// The function name and values of a hardware stage such as `ps`, if the pipeline lists it.
pub(in crate::binary) fn stage(pipeline: Value, name: &str) -> Option<(Option<String>, Metadata)> {
    let values = pipeline.get(".hardware_stages")?.get(&format!(".{name}"))?;
    let mut metadata = function(values);
    metadata
        .named
        .insert(0, (".hardware_stages".into(), format!(".{name}")));
    let group = if name == "cs" {
        ".compute_registers"
    } else {
        ".graphics_registers"
    };
    for (key, value) in pipeline.get(group).into_iter().flat_map(Value::entries) {
        let key = key.label();
        let is_for_pixels = [".ps_", ".spi_ps_", ".db_", ".cb_"]
            .iter()
            .any(|prefix| key.starts_with(prefix));
        if name == "ps" && key == ".ps_extra_lds_size" {
            metadata.lds_bytes = value.count().max(metadata.lds_bytes);
        }
        if name == "cs" || is_for_pixels == (name == "ps") {
            add_named(&mut metadata, key, value);
        }
    }
    let symbol = values
        .get(".entry_point_symbol")
        .or_else(|| values.get(".entry_point"));
    Some((symbol.and_then(Value::text).map(String::from), metadata))
}

/// The values of a stage or of a callable function.
pub(in crate::binary) fn function(values: Value) -> Metadata {
    let mut metadata = Metadata::default();
    for (key, value) in values.entries() {
        match key.bytes() {
            b".lds_size" => metadata.lds_bytes = value.count(),
            b".scratch_memory_size" | b".stack_frame_size_in_bytes" => {
                metadata.scratch_bytes = value.count()
            }
            b".wgp_mode" => metadata.wgp_mode = value.flag(),
            b".threadgroup_dimensions" => {
                metadata.required_workgroup_size = volume(value.items().map(Value::count))
            }
            key => read_shared_key(&mut metadata, key, value),
        }
        add_named(&mut metadata, key.label(), value);
    }
    metadata
}

/// Adds a value or, for a register given field by field or a long list, each of its parts.
fn add_named(metadata: &mut Metadata, key: String, value: Value) {
    // Keys grow with each level, so this also bounds the recursion.
    if metadata.named.len() >= limits::NAMED_VALUES || key.len() > limits::LABEL_BYTES {
        return;
    }
    if value.is_map() {
        for (field, value) in value.entries() {
            let field = field.label();
            let field = field.strip_prefix('.').unwrap_or(&field);
            add_named(metadata, format!("{key}.{field}"), value);
        }
    } else if value.fits_label() {
        metadata.named.push((key, value.label()));
    } else {
        for (index, item) in value.items().enumerate() {
            add_named(metadata, format!("{key}[{index}]"), item);
        }
    }
}
