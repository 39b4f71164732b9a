//! The work-group, LDS and scratch of a launch.

use alloc::format;
use alloc::string::String;

use super::{Aspect, Fault, LaunchVerdict};
use crate::analysis::kernel::Kernel;
use crate::analysis::occupancy::{LARGEST_WORKGROUP, largest_workgroup};
use crate::analysis::{Promise, Severity, Verdict};
use crate::descriptor::{Packet, cited};
use crate::layout::Setting;
use crate::numbers::{bytes, in_thousands, several, sides};

const UNSAID: &str = "the launch does not give it";
const UNKNOWN_PROCESSOR: &str = "the processor is not known";
const TOO_LARGE: Fault = Fault::Of("workgroup-too-large");
const PAST_LIMIT: Fault = Fault::Of("resource-limit");

pub(super) fn workgroup(kernel: &Kernel) -> LaunchVerdict {
    let (launch, metadata) = (&kernel.descriptor.facts.launch, kernel.metadata);
    let in_words = |shape: Option<[u32; 3]>, size: Option<u32>| {
        shape.map(sides).or(size.map(|it| in_thousands(it.into())))
    };
    let given = in_words(launch.workgroup(), launch.work_items());
    let required = in_words(
        metadata.required_workgroup,
        metadata.required_workgroup_size,
    );
    let largest = metadata.max_workgroup_size.filter(|&it| it > 0);
    let allowed = (required.as_ref().map(|it| format!("exactly {it}")))
        .or(largest.map(|it| format!("at most {}", in_thousands(it.into()))));
    let row = LaunchVerdict::new(
        Aspect::Workgroup,
        Packet::WORKGROUP[0],
        given.clone(),
        allowed,
    );
    let Some((size, given)) = launch.work_items().zip(given) else {
        return row.unknown(UNSAID);
    };
    let shapes = launch.workgroup().zip(metadata.required_workgroup);
    let differs = metadata
        .required_workgroup_size
        .is_some_and(|it| it != size)
        || shapes.is_some_and(|(own, required)| own != required);
    match (required, largest) {
        _ if size == 0 => row.short("empty", Fault::Of("invalid-packet")),
        _ if size > LARGEST_WORKGROUP => row.short("too large for any processor", TOO_LARGE),
        (Some(required), _) if differs => {
            let message = format!(
                "The launch has work-groups of {given}, but the kernel was built for exactly {required}. \
                Its code has that size built in, so it would compute wrong indices."
            );
            let remedy = metadata.required_workgroup.into_iter().flatten();
            row.mismatch("another size", message)
                .mended_by(Packet::WORKGROUP.into_iter().zip(remedy))
        }
        (_, Some(most)) if size > most => {
            let message = format!(
                "The launch has work-groups of {size} work-items, but the kernel was built for at most {most}. \
                The compiler relied on that bound for its indices and barriers. Launch smaller work-groups, or raise __launch_bounds__."
            );
            let is_flat = launch.workgroup() == Some([size, 1, 1]);
            row.mismatch("too large", message)
                .mended_by(is_flat.then_some((Packet::WORKGROUP[0], most)))
        }
        (Some(_), _) if shapes.is_none() => {
            row.unknown("the number is right, and the shape is not given")
        }
        (None, None) => row.unknown("no metadata gives the largest size"),
        _ => row,
    }
}

pub(super) fn registers(kernel: &Kernel) -> LaunchVerdict {
    let (size, lanes) = (kernel.descriptor.facts.launch.work_items(), kernel.lanes);
    let is_known = kernel.knows_processor() && kernel.stated_lanes.is_some();
    let most = largest_workgroup(kernel).filter(|_| is_known && !kernel.has_dynamic_vgprs());
    let waves = |items: u32| several(items.div_ceil(lanes) as usize, "waves");
    let room = most
        .zip(kernel.allocated_vgprs())
        .map(|(most, vgprs)| format!("room for {} of {vgprs} VGPRs", waves(most)));
    let asked = size.filter(|_| is_known).map(|it| waves(it) + " together");
    let row = LaunchVerdict::new(Aspect::Registers, Packet::WORKGROUP[0], asked, room);
    match (size, most) {
        (None, _) => row.unknown("the launch does not give the work-group"),
        _ if kernel.has_dynamic_vgprs() => row.unknown("the waves resize their VGPRs as they run"),
        (_, None) => row.unknown("the input does not give the VGPRs and the wave size"),
        (Some(size), Some(most)) if size <= most || kernel.is_on(Setting::TgSplit) => row,
        _ => row.short("too many waves", TOO_LARGE),
    }
}

fn fixed(size: u32, rest: &str) -> String {
    format!("{} fixed{rest}", bytes(size))
}

pub(super) fn lds(kernel: &Kernel, promises: &[Verdict]) -> LaunchVerdict {
    let launch = &kernel.descriptor.facts.launch;
    let total = launch
        .total_lds()
        .or(launch.dynamic_lds.and(kernel.total_lds()));
    let access = kernel.memory().and_then(|it| it.lds.least.as_ref());
    let past_fixed = access.filter(|it| Some(it.count) > kernel.lds);
    let need = past_fixed.map(|it| format!(", and the code needs {}", bytes(it.count)));
    let declared = kernel.lds.map(|it| fixed(it, &need.unwrap_or_default()));
    let row = LaunchVerdict::new(Aspect::Lds, Packet::LDS, total.map(bytes), declared);
    let limit = kernel.processor.max_lds();
    let enough = kernel.memory().and_then(|it| kernel.enough_for(&it.lds));
    let mended = |row: LaunchVerdict, size: Option<u32>| {
        row.mended_by(
            size.max(kernel.lds)
                .filter(|&it| it <= limit)
                .map(|it| (Packet::LDS, it)),
        )
    };
    match (total, kernel.lds) {
        (None, _) => row.unknown(UNSAID),
        (_, None) => row.unknown("the input does not give the fixed size"),
        (Some(total), Some(size)) if total < size => {
            let message = format!(
                "The launch gives each work-group {total} bytes of LDS, but the kernel's fixed size is {size}. \
                The packet's size has to hold the fixed part too. A write past it is dropped, and a read gives 0."
            );
            mended(row.mismatch("too small", message), enough)
        }
        _ if !kernel.knows_processor() => row.unknown(UNKNOWN_PROCESSOR),
        (Some(total), _) if total > limit => {
            row.short(&format!("past the limit of {}", bytes(limit)), PAST_LIMIT)
        }
        (Some(total), _) if let Some(access) = access.filter(|it| it.count > total) => {
            let row = LaunchVerdict {
                shown_by: Some(access.at.clone()),
                ..row.short("too small", Fault::Of("lds-overrun"))
            };
            if enough.is_some() {
                mended(row, enough)
            } else {
                row
            }
        }
        _ => row.if_proved_by(promises.iter().find(|it| it.promise == Promise::Lds)),
    }
}

pub(super) fn scratch(kernel: &Kernel, packet: Packet, promises: &[Verdict]) -> LaunchVerdict {
    let (given, is_dynamic) = (packet.scratch_bytes(), kernel.has_dynamic_stack());
    let declared = kernel.scratch.map(|it| {
        fixed(
            it,
            if is_dynamic {
                ", and a dynamic stack"
            } else {
                ""
            },
        )
    });
    let row = LaunchVerdict::new(Aspect::Scratch, Packet::SCRATCH, given.map(bytes), declared);
    let access = kernel.memory().and_then(|it| it.stack.least.as_ref());
    let limit = kernel.most_scratch();
    match (given, kernel.scratch) {
        (None, _) => row.unknown(UNSAID),
        (_, None) => row.unknown("the input does not give the fixed size"),
        (Some(given), Some(size)) if given < size => {
            let message = format!(
                "The launch gives each work-item {given} bytes of scratch, but the kernel's fixed size is {size}. \
                The runtime allocates by the packet, so the stack may run into another wave's, or fault."
            );
            row.mismatch("too small", message)
                .mended_by((!is_dynamic).then_some((Packet::SCRATCH, size)))
        }
        _ if !kernel.knows_processor() => row.unknown(UNKNOWN_PROCESSOR),
        (Some(given), _) if given > limit => {
            row.short(&format!("past the limit of {}", bytes(limit)), PAST_LIMIT)
        }
        (Some(given), _)
            if let Some(access) = access.filter(|it| is_dynamic && it.count > given) =>
        {
            let message = format!(
                "The launch gives each work-item {given} bytes of scratch, but {} needs {}. The stack would run into another wave's, or fault.",
                cited(&access.at),
                access.count
            );
            LaunchVerdict {
                shown_by: Some(access.at.clone()),
                ..row.mismatch("too small", message)
            }
        }
        (Some(given), Some(size)) if is_dynamic && given == size => {
            let message = format!(
                "The kernel has a dynamic stack, but the launch gives each work-item only the fixed {size} bytes of scratch. \
                The stack overflows as soon as it grows."
            );
            row.short(
                "no room for the stack to grow",
                Fault::Mismatch(Severity::Warning, message),
            )
        }
        _ if is_dynamic => row.unknown("nothing bounds the dynamic stack"),
        _ => row.if_proved_by(promises.iter().find(|it| it.promise == Promise::Scratch)),
    }
}
