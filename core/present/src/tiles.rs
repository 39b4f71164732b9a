//! The headline figures.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_export::labels;
use kdscope_model::analysis::{Kernel, Model, UnknownLds, listed, waves_by_vgprs};
use kdscope_model::descriptor::{Descriptor, Usage};
use kdscope_model::layout::{Setting, Tile, TileKind, Tiles, tile};
use kdscope_model::numbers::{grouped, several};

use super::resource_use::count_in;

/// A number with a suffix, or `unknown`.
pub(super) fn figure(number: Option<u32>, suffix: &str) -> String {
    number.map_or("unknown".into(), |number| format!("{number}{suffix}"))
}

/// The cards above a descriptor.
pub fn tiles(descriptor: &Descriptor) -> Vec<Tile> {
    match descriptor.layout().row().tiles {
        Tiles::Resources => resources(descriptor),
        Tiles::Own(tiles) => {
            let of_kernel = descriptor.launched_kernel().map(|kernel| Tile {
                kind: TileKind::Occupancy,
                field: None,
                ..occupancy(&Kernel::new(&kernel))
            });
            tiles(descriptor).into_iter().chain(of_kernel).collect()
        }
    }
}

fn resources(descriptor: &Descriptor) -> Vec<Tile> {
    let kernel = Kernel::new(descriptor);
    let tiles = [
        (TileKind::Vgprs, Some(vgprs(&kernel))),
        (TileKind::Sgprs, Some(sgprs(&kernel))),
        (TileKind::Lds, Some(lds(&kernel))),
        (TileKind::Scratch, Some(scratch(&kernel))),
        (TileKind::Spills, spills(&kernel)),
        (TileKind::Occupancy, Some(occupancy(&kernel))),
    ];
    let mut tiles = Vec::from_iter(
        tiles
            .into_iter()
            .filter_map(|(kind, tile)| Some(Tile { kind, ..tile? })),
    );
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

/// The code's count where that is the best known, or else the recorded one, with its source.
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
    let dynamic = kernel.dynamic_lds();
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

/// Only a kernel that spills has this one.
fn spills(kernel: &Kernel) -> Option<Tile> {
    let counts = [
        (kernel.metadata.vgpr_spills, "VGPRs"),
        (kernel.metadata.sgpr_spills, "SGPRs"),
    ]
    .into_iter();
    let mut counts = counts
        .filter_map(|(count, what)| Some(several(count.filter(|&it| it > 0)? as usize, what)));
    let outline = kernel.descriptor.outline();
    let by_code = || Some(outline?.total.spills.to_string()).filter(|_| kernel.spills_vgprs());
    let value = counts.next().or_else(by_code)?;
    let in_loops = outline.map(|it| match it.loop_spills {
        0 => "none in a loop".into(),
        count => format!("{} spills and reloads in loops", grouped(count as usize)),
    });
    Some(tile(
        "Spills",
        value,
        &joined(&[counts.next().map(|it| format!("and {it}")), in_loops]),
        None,
    ))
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
        return tile(labels::OCCUPANCY_ROW, figure(None, ""), &detail, None);
    };
    let limits = model.limits();
    let names: Vec<_> = limits.iter().map(|limit| limit.name()).collect();
    let (waves, resident) = (model.waves(), model.resident_waves());
    let bound = match model.is_upper_bound() {
        true => format!("{} ", labels::AT_MOST),
        false => String::new(),
    };
    let starts = waves > 0;
    let detail = joined(&[
        Some(
            if starts {
                "waves per SIMD"
            } else {
                "no wave can run"
            }
            .into(),
        ),
        (resident != waves).then(|| format!("{resident} resident")),
        model
            .unknown_lds()
            .filter(|_| starts)
            .map(|cause| match cause {
                UnknownLds::CodeUnread => "unread code may use LDS".into(),
                _ => "before dynamic LDS".into(),
            }),
        (model.uncounted().next().filter(|_| starts)).map(|_| "by the counts given".into()),
        (!names.is_empty()).then(|| format!("limited by {}", listed(&names))),
    ]);
    let field = limits.first().and_then(|limit| kernel.id(limit.setting()?));
    tile(
        labels::OCCUPANCY_ROW,
        format!("{bound}{waves} / {most}"),
        &detail,
        field,
    )
}
