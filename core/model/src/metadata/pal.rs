//! A PAL pipeline: its stages and functions, their named values and their wave sizes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::hsa::read_shared_key;
use super::stages::{self, Description, Shader};
use super::{Tree, sides};
use crate::descriptor::{Descriptor, Metadata};
use crate::layout::Stage;
use crate::limits;

/// Whether a list holds all the registers that the pipeline writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Such as the lines that a test checks.
    Excerpt,
}

/// The stages and then the functions of an item of `amdpal.pipelines`, whose `.registers` are `list`.
pub fn pipeline<'a, T: Tree<'a>>(pipeline: T, list: &Descriptor, extent: Extent) -> Vec<Shader> {
    let mut shaders = stages::split_described(list, |stage| describe(pipeline, stage));
    if extent == Extent::Whole {
        shaders.iter_mut().for_each(settle_wave_size);
    }
    let functions = pipeline
        .get(".shader_functions")
        .into_iter()
        .flat_map(T::entries);
    // Looked up once, since a pipeline can have very many functions.
    let dynamic_vgprs = dynamic_vgprs(pipeline);
    // This stops just past the limits of both callers, which then refuse the input.
    let most = limits::SHADERS.max(limits::TEXT_DESCRIPTORS);
    for (name, values) in functions.take(most + 1) {
        let mut shader = Shader::select(list, Vec::new(), name.text().unwrap_or("function"));
        shader.descriptor.facts.metadata = Some(Metadata {
            dynamic_vgprs,
            ..named_values(values)
        });
        shaders.push(shader);
    }
    shaders
}

/// The stages of the legacy note. It has no names, so a stage is named after the function only if there is one of each.
pub fn legacy(list: &Descriptor, lone_function: Option<&str>) -> Vec<Shader> {
    let mut shaders = stages::split(list);
    shaders.iter_mut().for_each(settle_wave_size);
    if let ([shader], Some(name)) = (&mut shaders[..], lone_function) {
        shader.descriptor.facts.name = name.into();
    }
    shaders
}

/// Takes the wave size from the stage's wave32 flag. A whole list that lacks the flag means wave64.
fn settle_wave_size(shader: &mut Shader) {
    let descriptor = &shader.descriptor;
    let flagged = || {
        let stage = shader.stage.filter(|_| !shader.places.is_empty())?;
        match descriptor.slot(stage.wave32_flag()?) {
            Some(flag) => Some(if descriptor.value(&flag)? == 1 {
                32
            } else {
                64
            }),
            // llc also leaves the flag out for wave32 kernels and functions.
            None if stage == Stage::Cs => vgprs_imply_wave64(descriptor).then_some(64),
            None => Some(64),
        }
    };
    let runs = |size: &u32| descriptor.target.processor.wave_sizes().contains(size);
    let size = descriptor
        .facts
        .wave_size
        .or_else(|| flagged().filter(runs));
    shader.descriptor.facts.wave_size = size;
}

/// Whether a compute shader's VGPR field is too large to count the blocks of wave32, which are twice the size.
fn vgprs_imply_wave64(shader: &Descriptor) -> bool {
    let recorded = shader
        .facts
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.vgprs);
    let used = recorded.map(u64::from).or(shader.get("cs_num_used_vgprs"));
    let field = shader.get("compute_pgm_rsrc1.vgprs");
    used.zip(field)
        .is_some_and(|(used, field)| (5..=(field + 1) * 4).contains(&used))
}

fn dynamic_vgprs<'a>(pipeline: impl Tree<'a>) -> Option<bool> {
    pipeline
        .get(".compute_registers")?
        .get(".dynamic_vgpr_en")?
        .flag()
}

/// The stage's own named values, and those of the pipeline that bear on it.
fn describe<'a, T: Tree<'a>>(pipeline: T, stage: Stage) -> Option<Description> {
    let key = format!(".{}", stage.name());
    let values = pipeline.get(".hardware_stages")?.get(&key)?;
    let mut metadata = named_values(values);
    metadata.named.insert(0, (".hardware_stages".into(), key));
    let group = if stage == Stage::Cs {
        metadata.dynamic_vgprs = dynamic_vgprs(pipeline);
        ".compute_registers"
    } else {
        ".graphics_registers"
    };
    for (key, value) in pipeline.get(group).into_iter().flat_map(T::entries) {
        let key = key.label();
        let is_for_pixels = [".ps_", ".spi_ps_", ".db_", ".cb_"]
            .iter()
            .any(|prefix| key.starts_with(prefix));
        if stage == Stage::Ps && key == ".ps_extra_lds_size" {
            metadata.lds_bytes = value.count().max(metadata.lds_bytes);
        }
        if stage == Stage::Cs || is_for_pixels == (stage == Stage::Ps) {
            add_named(&mut metadata, key, value);
        }
    }
    let symbol = values
        .get(".entry_point_symbol")
        .or_else(|| values.get(".entry_point"));
    Some(Description {
        function: symbol.and_then(T::text).map(String::from),
        metadata,
    })
}

/// The values of a stage or of a callable function.
fn named_values<'a>(values: impl Tree<'a>) -> Metadata {
    let mut metadata = Metadata::default();
    for (key, value) in values.entries() {
        match key.bytes() {
            b".lds_size" => metadata.lds_bytes = value.count(),
            b".scratch_memory_size" | b".stack_frame_size_in_bytes" => {
                metadata.scratch_bytes = value.count()
            }
            b".wgp_mode" => metadata.wgp_mode = value.flag(),
            b".threadgroup_dimensions" => metadata.require_workgroup(sides(value)),
            key => read_shared_key(&mut metadata, key, value),
        }
        add_named(&mut metadata, key.label(), value);
    }
    metadata
}

/// Adds a value or, for a register given field by field or a long list, each of its parts.
fn add_named<'a>(metadata: &mut Metadata, key: String, value: impl Tree<'a>) {
    // Keys grow with each level, so this also bounds the recursion.
    if metadata.named.len() > limits::NAMED_VALUES || key.len() > limits::LABEL_BYTES {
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
