//! The shape of a launch: its axes, its partial work-groups and its clusters.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Aspect, Fault, LaunchVerdict};
use crate::analysis::kernel::Kernel;
use crate::analysis::starting::{GROUP_IDS, ITEM_IDS, places};
use crate::analysis::{Severity, listed};
use crate::descriptor::{Packet, volume};
use crate::layout::Setting;
use crate::numbers::sides;

const AXES: [&str; 3] = ["X", "Y", "Z"];
/// A trap temporary holds the ids along Y and Z in 16 bits each.
const MOST_PACKED_GROUPS: u64 = 1 << 16;
/// A cluster's masks have a bit for each of its work-groups.
const LARGEST_CLUSTER: u32 = 16;

/// Whether the code can tell work-items apart by an id.
fn reads(kernel: &Kernel, id: &str) -> Option<bool> {
    let flags = [Setting::ItemIds, Setting::GroupIdY, Setting::GroupIdZ];
    if !flags.into_iter().all(|it| kernel.encodes(it)) {
        return None;
    }
    let places = places(kernel);
    let Some(place) = places.iter().find(|it| it.holds.starts_with(id)) else {
        return Some(false);
    };
    let is_read = kernel
        .code?
        .first_use(place.registers?, place.first_bit)
        .is_some();
    (is_read || kernel.has_whole_code() && kernel.memory().is_some()).then_some(is_read)
}

/// One row of work-items, or of work-groups that draw their work from a counter, needs no id. So only Y and Z are judged.
pub(super) fn grid(kernel: &Kernel, packet: Packet) -> LaunchVerdict {
    let shape = packet.workgroup().zip(packet.workgroups());
    let axes = |ids: [&'static str; 3]| (1..3).map(move |axis| (axis, ids[axis]));
    let used = [ITEM_IDS, GROUP_IDS].into_iter().flat_map(axes);
    let used = Vec::from_iter(used.map(|(axis, id)| (axis, id, reads(kernel, id))));
    let read = Vec::from_iter(used.iter().filter(|it| it.2 == Some(true)).map(|it| it.1));
    let reading = match &read[..] {
        [] if used.iter().all(|it| it.2.is_some()) => Some("reads no id along Y or Z".into()),
        [] => None,
        ids => Some(format!("reads {}", listed(ids))),
    };
    let counts = shape.map(|it| format!("{} work-groups", sides(it.1)));
    let mut row = LaunchVerdict::new(Aspect::Grid, packet.grid_fields()[0], counts, reading);
    let Some(((workgroup, groups), grid)) = shape.zip(packet.grid()) else {
        return row.unknown("the launch does not give it");
    };
    if groups.contains(&0) {
        return row.short("empty", Fault::Of("invalid-packet"));
    }
    let partial = (0..3).find(|&it| grid[it] % u64::from(workgroup[it]) != 0);
    if let Some(axis) = partial.filter(|_| kernel.metadata.uniform_workgroups == Some(true)) {
        let message = format!(
            "The grid has {} work-items along {}, which is no multiple of the work-group's {}. \
            The kernel was built for whole work-groups, so it would take the last one for larger than it is.",
            grid[axis], AXES[axis], workgroup[axis]
        );
        row.field = packet.grid_fields()[axis];
        return row.mismatch("the last work-group is partial", message);
    }
    let is_packed = kernel.knows_processor() && kernel.processor.has_architected_sgprs();
    if let Some(axis) =
        (1..3).find(|&it| is_packed && !packet.is_extended() && groups[it] > MOST_PACKED_GROUPS)
    {
        let message = format!(
            "The grid has {} work-groups along {}, but on {} that id has 16 bits. Work-groups would share an id.",
            groups[axis], AXES[axis], kernel.processor.name
        );
        row.field = packet.grid_fields()[axis];
        return row.mismatch("too many work-groups", message);
    }
    let spread = used.into_iter().filter_map(|(axis, id, is_read)| {
        let (count, field, what) = match ITEM_IDS.contains(&id) {
            true => (
                workgroup[axis].into(),
                Packet::WORKGROUP[axis],
                "work-items in a work-group",
            ),
            false => (groups[axis], packet.grid_fields()[axis], "work-groups"),
        };
        (count > 1).then(|| {
            (
                format!("{count} {what} along {}", AXES[axis]),
                field,
                id,
                is_read,
            )
        })
    });
    let spread: Vec<(String, _, _, _)> = spread.collect();
    if let Some((extent, field, id, _)) = spread.iter().find(|it| it.3 == Some(false)) {
        let message = format!(
            "The launch has {extent}, but the kernel does not read {id}. Unless it tells them apart in another way, they all do the same work."
        );
        row.field = field;
        return row.short(
            &format!("{id} is not read"),
            Fault::Mismatch(Severity::Warning, message),
        );
    }
    // Before v5 the metadata does not say whether work-groups must be whole.
    let allows_partial = kernel.descriptor.facts.metadata.is_some()
        && kernel.descriptor.facts.code_object_version >= Some(5);
    match spread.iter().find(|it| it.3.is_none()) {
        Some((_, _, id, _)) => row.unknown(&format!("it is not known whether the code reads {id}")),
        None if partial.is_some() && !allows_partial => {
            row.unknown("the last work-group is partial, and nothing says that the code allows it")
        }
        None => row,
    }
}

/// `None` where neither the launch nor the kernel has clusters.
pub(super) fn clusters(kernel: &Kernel, packet: Packet) -> Option<LaunchVerdict> {
    let (given, required) = (packet.cluster(), kernel.metadata.required_cluster);
    if !packet.is_extended() && required.is_none() {
        return None;
    }
    let field = if packet.is_extended() {
        Packet::CLUSTER[0]
    } else {
        "header.type"
    };
    let allowed = required.map(|it| format!("exactly {}", sides(it)));
    let row = LaunchVerdict::new(Aspect::Clusters, field, given.map(sides), allowed);
    let Some(given) = given else {
        return Some(row.unknown("the launch does not give them"));
    };
    let asked = format!("The launch has clusters of {} work-groups", sides(given));
    Some(match (volume(given), required) {
        (0, _) => row.short("empty", Fault::Of("invalid-packet")),
        _ if !kernel.knows_processor() => row.unknown("the processor is not known"),
        (2.., _) if !kernel.processor.has_clusters() => {
            let message = format!("{asked}, but {} has no clusters.", kernel.processor.name);
            row.mismatch("the processor has none", message)
        }
        (size, _) if size > LARGEST_CLUSTER => row.mismatch(
            "too large",
            format!("{asked}, but a cluster can have {LARGEST_CLUSTER}."),
        ),
        (_, Some(required)) if required != given => {
            let message = format!(
                "{asked}, but the kernel was built for exactly {}. Its code has that size built in, so it would compute wrong ids.",
                sides(required)
            );
            row.mismatch("another size", message)
                .mended_by(Packet::CLUSTER.into_iter().zip(required))
        }
        (2.., None) => row.unknown("no metadata says that the code allows clusters"),
        (_, None) if kernel.descriptor.facts.metadata.is_none() => {
            row.unknown("no metadata says whether the code needs clusters")
        }
        _ => row,
    })
}
