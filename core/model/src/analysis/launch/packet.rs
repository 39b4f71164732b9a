//! What is wrong with a packet, whatever kernel it launches.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::analysis::occupancy::LARGEST_WORKGROUP;
use crate::crash::Cause;
use crate::descriptor::{Descriptor, Packet, volume};
use crate::layout::Layout;
use crate::numbers::{bytes, in_thousands};
use crate::target::Processor;

/// A value that the command processor or the runtime refuses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PacketFault {
    pub cause: Cause,
    /// The id of its field.
    pub field: &'static str,
    /// A sentence.
    pub message: String,
}

/// The faults of a packet. Without a processor, only a size that no processor allows is one.
pub fn packet_faults(descriptor: &Descriptor, processor: Option<&Processor>) -> Vec<PacketFault> {
    let mut faults = Vec::new();
    if descriptor.layout() != Layout::DispatchPacket {
        return faults;
    }
    let mut add = |cause, field, message| {
        faults.push(PacketFault {
            cause,
            field,
            message,
        })
    };
    let is_undefined = |id| {
        let slot = descriptor.slot(id)?;
        descriptor
            .value(&slot)
            .filter(|&raw| slot.field.choice(raw).is_none())
    };
    for id in [
        "header.type",
        "header.scacquire_fence_scope",
        "header.screlease_fence_scope",
    ] {
        if let Some(raw) = is_undefined(id) {
            add(
                Cause::PacketType,
                id,
                format!("{id} is {raw}, which HSA does not define."),
            );
        }
    }
    let Some(packet) = Packet::of(descriptor) else {
        return faults;
    };
    let axes = descriptor.get(Packet::DIMENSIONS);
    if axes == Some(0) {
        add(
            Cause::Dimensions,
            Packet::DIMENSIONS,
            "The grid has 0 axes, and must have 1 to 3.".into(),
        );
    }
    for ids in [Packet::WORKGROUP, packet.grid_fields(), Packet::CLUSTER] {
        for (axis, id) in (0..).zip(ids) {
            match (descriptor.get(id), axes) {
                (Some(0), _) => add(
                    Cause::Dimensions,
                    id,
                    format!("{id} is 0, and must be at least 1."),
                ),
                (Some(size @ 2..), Some(axes @ 1..)) if axis >= axes => add(
                    Cause::Dimensions,
                    id,
                    format!(
                        "{id} is {size}, but setup.dimensions is {axes}. Along an unused axis it must be 1."
                    ),
                ),
                _ => {}
            }
        }
    }
    if let Some(size) = packet
        .workgroup()
        .map(volume)
        .filter(|&it| it > LARGEST_WORKGROUP)
    {
        let message = format!(
            "A work-group has {} work-items, but the largest on any processor is {LARGEST_WORKGROUP}.",
            in_thousands(size.into())
        );
        add(Cause::WorkgroupSize, Packet::WORKGROUP[0], message);
    }
    let limit = |of: fn(&Processor) -> u32| {
        processor.map_or(Processor::all().iter().map(of).max(), |it| Some(of(it)))
    };
    let lane_scratch = |it: &Processor| it.max_scratch_per_wave() / it.wave_sizes()[0];
    for (cause, field, what, size, most) in [
        (
            Cause::Lds,
            Packet::LDS,
            "LDS for a work-group",
            packet.lds_bytes(),
            limit(Processor::max_lds),
        ),
        (
            Cause::Scratch,
            Packet::SCRATCH,
            "scratch for a work-item",
            packet.scratch_bytes(),
            limit(lane_scratch),
        ),
    ] {
        if let Some((size, most)) = size.zip(most).filter(|(size, most)| size > most) {
            let whose = processor.map_or("any processor", |it| it.name);
            let (size, most) = (bytes(size), bytes(most));
            add(
                cause,
                field,
                format!("It asks for {size} of {what}, past the limit of {most} on {whose}."),
            );
        }
    }
    match packet.kernel_address() {
        Some(0) => add(
            Cause::KernelAddress,
            Packet::KERNEL,
            "The address of the kernel's descriptor is null.".into(),
        ),
        Some(address) if !address.is_multiple_of(64) => add(
            Cause::KernelAddress,
            Packet::KERNEL,
            format!("The kernel's descriptor is at {address:#x}, which is no multiple of 64."),
        ),
        _ => {}
    }
    if let Some(address) = descriptor
        .get(Packet::ARGUMENTS)
        .filter(|it| !it.is_multiple_of(16))
    {
        let message = format!("The arguments are at {address:#x}, which is no multiple of 16.");
        add(Cause::Arguments, Packet::ARGUMENTS, message);
    }
    faults
}
