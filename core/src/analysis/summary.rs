//! The headline figures.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::buffer;
use super::kernel::Kernel;
use super::occupancy::{Model, waves_by_vgprs};
use super::witnesses::count_in;
use crate::descriptor::{Descriptor, Usage};
use crate::layout::Setting;

/// What a kernel or shader takes. A figure is `None` where it does not apply or is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Resources {
    /// Lanes in a wave.
    pub wave_size: Option<u32>,
    /// Whether nothing records the wave size of a shader or of counts, so that the figures use the compiler's default.
    pub wave_size_assumed: bool,
    /// VGPRs as encoded; where there are only counts, as they are counted.
    pub vgprs: Option<u32>,
    /// SGPRs in the same way. The field is not used from gfx10 on.
    pub sgprs: Option<u32>,
    /// LDS for a work-group, without what a launch adds.
    pub lds_bytes: Option<u32>,
    /// Scratch for a lane.
    pub scratch_bytes: Option<u32>,
    /// Waves per SIMD, as the compiler counts them.
    pub occupancy: Option<u32>,
    /// The same, counting only work-groups that fit whole.
    pub resident_waves: Option<u32>,
    /// Whether fewer waves may fit, as nothing gives the LDS that a launch adds, or a count is missing.
    pub occupancy_is_upper_bound: bool,
}

/// The resource that a headline figure is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TileKind {
    Vgprs,
    Sgprs,
    Lds,
    Scratch,
    Occupancy,
    Other,
}

/// One labelled figure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// Which of the headline resources it gives, if any.
    pub kind: TileKind,
    /// What is counted.
    pub label: &'static str,
    /// The figure, or a word such as `unknown`.
    pub value: String,
    /// What to read it with; may be empty.
    pub detail: String,
    /// The id of the field that it comes from.
    pub field: Option<String>,
}

pub(super) fn tile(
    label: &'static str,
    value: String,
    detail: &str,
    field: Option<String>,
) -> Tile {
    Tile {
        kind: TileKind::Other,
        label,
        value,
        detail: detail.into(),
        field,
    }
}

/// A number with a suffix, or `unknown`.
pub(super) fn figure(number: Option<u32>, suffix: &str) -> String {
    number.map_or("unknown".into(), |number| format!("{number}{suffix}"))
}

/// The figures of the kernel list.
pub fn resources(descriptor: &Descriptor) -> Resources {
    let kernel = Kernel::new(descriptor);
    resources_of(&kernel, Model::new(&kernel))
}

pub(super) fn resources_of(kernel: &Kernel, model: Option<Model>) -> Resources {
    if !kernel.descriptor.layout().describes_code() {
        return Resources::default();
    }
    let wave_size_assumed = kernel.stated_lanes.is_none()
        && (kernel.is_shader() || kernel.rests_on_counts())
        && kernel.knows_processor();
    Resources {
        wave_size: kernel
            .stated_lanes
            .or(wave_size_assumed.then_some(kernel.lanes)),
        wave_size_assumed,
        vgprs: kernel.vgprs,
        sgprs: kernel.sgprs,
        lds_bytes: kernel.lds,
        scratch_bytes: kernel.scratch,
        occupancy: model.map(|model| model.waves()),
        resident_waves: model.map(|model| model.resident_waves()),
        occupancy_is_upper_bound: model.is_some_and(|model| model.is_upper_bound()),
    }
}

/// The five cards above a descriptor: its resources, or a buffer's base, size, stride, format and bounds rule.
pub fn summary(descriptor: &Descriptor) -> Vec<Tile> {
    if !descriptor.layout().describes_code() {
        return buffer::tiles(descriptor);
    }
    let kernel = Kernel::new(descriptor);
    let tiles = [
        (TileKind::Vgprs, vgprs(&kernel)),
        (TileKind::Sgprs, sgprs(&kernel)),
        (TileKind::Lds, lds(&kernel)),
        (TileKind::Scratch, scratch(&kernel)),
        (TileKind::Occupancy, occupancy(&kernel)),
    ];
    let mut tiles = Vec::from(tiles.map(|(kind, tile)| Tile { kind, ..tile }));
    if !kernel.knows_processor() {
        for tile in &mut tiles {
            tile.detail = "the processor is not known".into();
        }
    }
    tiles
}

fn joined(parts: &[Option<String>]) -> String {
    let parts: Vec<&str> = parts.iter().flatten().map(String::as_str).collect();
    parts.join(" · ")
}

/// The best witness's count, and who that is.
fn in_use(
    kernel: &Kernel,
    by_code: impl Fn(&Usage) -> String,
    recorded: Option<u32>,
) -> Option<String> {
    match (kernel.code, recorded) {
        (Some(code), recorded) if code.is_whole() || recorded.is_none() => {
            Some(format!("code needs {}", by_code(code)))
        }
        (_, recorded) => {
            recorded.map(|count| format!("{count} used, says {}", kernel.count_source()))
        }
    }
}

/// AGPRs lie behind ACCUM_OFFSET, however few VGPRs the code names in front of it.
fn vgprs_needed(kernel: &Kernel, code: &Usage) -> String {
    let least = kernel.least_vgprs_for(code);
    match kernel.vgprs_for(code) {
        Some((needed, ..)) if needed > least && code.is_whole() => {
            format!("{needed}, or {least} with a lower ACCUM_OFFSET")
        }
        Some((needed, ..)) => count_in(code, needed.max(least)),
        None => count_in(code, least),
    }
}

fn vgprs(kernel: &Kernel) -> Tile {
    let field = kernel.id(Setting::Vgprs);
    let Some(encoded) = kernel.vgprs else {
        let either = kernel.raw(Setting::Vgprs).map(|raw| {
            let count =
                |lanes| (raw + 1) * u64::from(kernel.processor.vgpr_encoding_granule(lanes));
            format!("{} in wave32, {} in wave64", count(32), count(64))
        });
        return tile(
            "VGPRs",
            figure(None, ""),
            &either.unwrap_or_default(),
            field,
        );
    };
    let split = kernel
        .amount(Setting::AccumOffset)
        .filter(|&arch| arch <= encoded);
    let assumed = if kernel.stated_lanes.is_none() {
        " assumed"
    } else {
        ""
    };
    let detail = joined(&[
        match split {
            Some(arch) => Some(format!("{arch} arch + {} acc", encoded - arch)),
            None => Some(format!("wave{}{assumed}", kernel.lanes)),
        },
        (kernel
            .metadata
            .agprs
            .filter(|&agprs| agprs > 0 && kernel.rests_on_counts()))
        .map(|agprs| format!("with {agprs} AGPRs")),
        (kernel.allocated_vgprs().filter(|&count| count != encoded))
            .map(|count| format!("{count} allocated")),
        in_use(
            kernel,
            |code| vgprs_needed(kernel, code),
            kernel.used_vgprs().filter(|_| field.is_some()),
        ),
        kernel.has_dynamic_vgprs().then(|| "dynamic".into()),
    ]);
    tile("VGPRs", encoded.to_string(), &detail, field)
}

fn sgprs(kernel: &Kernel) -> Tile {
    let field = kernel.id(Setting::Sgprs);
    let needed = |code: &Usage| count_in(code, kernel.sgprs_for(code));
    let used = in_use(kernel, needed, kernel.used_sgprs());
    if kernel.knows_processor() && !kernel.processor.allocates_sgprs() {
        let value = kernel.processor.addressable_sgprs().to_string();
        return tile(
            "SGPRs",
            value,
            &joined(&[Some("always".into()), used]),
            field,
        );
    }
    let allocated = kernel
        .allocated_sgprs()
        .map(|count| format!("{count} allocated"));
    tile(
        "SGPRs",
        figure(kernel.sgprs, ""),
        &joined(&[allocated, used]),
        field,
    )
}

fn lds(kernel: &Kernel) -> Tile {
    let slot = kernel.slot(Setting::Lds);
    if slot.is_none() && kernel.lds.is_none() {
        return tile("LDS", "–".into(), "not in these registers", None);
    }
    let dynamic = kernel.descriptor.facts.launch.dynamic_lds;
    let in_llc = slot.and_then(|slot| {
        Some(kernel.descriptor.disputed_step(&slot)? * kernel.descriptor.value(&slot)?)
    });
    let detail = joined(&[
        (dynamic > 0).then(|| format!("+ {dynamic} B at launch")),
        Some(format!("of {} KiB", kernel.processor.max_lds() >> 10)),
        in_llc.map(|bytes| format!("{bytes} B as llc counts")),
    ]);
    tile(
        "LDS",
        figure(kernel.lds, " B"),
        &detail,
        kernel.id(Setting::Lds),
    )
}

fn scratch(kernel: &Kernel) -> Tile {
    let field = kernel
        .id(Setting::Scratch)
        .or_else(|| kernel.id(Setting::WaveScratch));
    if field.is_none() && kernel.scratch.is_none() {
        return tile("Scratch", "–".into(), "not in these registers", None);
    }
    let detail = joined(&[
        Some("per lane".into()),
        kernel
            .has_dynamic_stack()
            .then(|| "plus a dynamic stack".into()),
        kernel
            .amount(Setting::WaveScratch)
            .map(|bytes| format!("{bytes} B a wave")),
    ]);
    tile("Scratch", figure(kernel.scratch, " B"), &detail, field)
}

fn occupancy(kernel: &Kernel) -> Tile {
    let most = kernel.processor.max_waves_per_simd();
    let Some(model) = Model::new(kernel) else {
        let detail = match kernel.vgprs {
            _ if kernel.has_dynamic_vgprs() => "VGPRs are dynamic".into(),
            Some(vgprs) => format!(
                "at most {} / {most}, by VGPRs",
                waves_by_vgprs(kernel, vgprs)
            ),
            None => String::new(),
        };
        return tile("Occupancy", figure(None, ""), &detail, None);
    };
    let limits = model.limits();
    let names: Vec<_> = limits.iter().map(|limit| limit.name()).collect();
    let (waves, resident) = (model.waves(), model.resident_waves());
    let bound = if model.is_upper_bound() { "≤ " } else { "" };
    let detail = joined(&[
        Some("waves per SIMD".into()),
        (resident != waves).then(|| format!("{resident} resident")),
        model
            .awaits_dynamic_lds()
            .then(|| "before dynamic LDS".into()),
        (model.uncounted().next()).map(|_| "by the counts given".into()),
        (!names.is_empty()).then(|| format!("limited by {}", super::listed(&names))),
    ]);
    let field = limits.first().and_then(|limit| kernel.id(limit.setting()?));
    tile(
        "Occupancy",
        format!("{bound}{waves} / {most}"),
        &detail,
        field,
    )
}
