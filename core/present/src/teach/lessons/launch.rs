//! The lesson on a launch, and its diagram.

use alloc::format;
use alloc::string::String;

use kdscope_model::analysis::{Kernel, sample};
use kdscope_model::descriptor::{Descriptor, Packet, Placement};
use kdscope_model::layout::Setting;
use kdscope_model::numbers::{bytes, sides};

use super::Goal::{Look, Value};
use super::{Lesson, step};

/// One box of the diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchStage {
    pub title: &'static str,
    /// Who writes it.
    pub author: &'static str,
    pub holds: String,
    /// How the hardware gets from it to the next; empty for the last.
    pub pointer: String,
}

/// The packet, the descriptor and the code with their present values, for a packet that knows its kernel.
pub fn launch_diagram(packet: &Descriptor) -> Option<[LaunchStage; 3]> {
    let (own, launched) = (Packet::of(packet)?, packet.launched_kernel()?);
    let kernel = Kernel::new(&launched);
    let entry = kernel.raw(Setting::Entry)?;
    let Some(Placement::Linked { address, .. }) = launched.facts.placement else {
        return None;
    };
    let stage = |title, author, holds, pointer| LaunchStage {
        title,
        author,
        holds,
        pointer,
    };
    let (workgroup, lds) = (sides(own.workgroup()?), bytes(own.lds_bytes()?));
    Some([
        stage(
            "Packet",
            "the runtime, for each launch",
            format!("work-groups of {workgroup}, each with {lds} of LDS"),
            format!("kernel_object {:#x}", own.kernel_address()?),
        ),
        stage(
            "Descriptor",
            "the compiler, once",
            format!(
                "at {address:#x} in the file; {} of LDS are fixed",
                bytes(kernel.lds?)
            ),
            format!("entry offset {entry:#x}"),
        ),
        stage(
            "Code",
            "the compiler, once",
            format!(
                "at {:#x} in the file; trusts both",
                address.wrapping_add(entry)
            ),
            String::new(),
        ),
    ])
}

fn staging_launch() -> Descriptor {
    let mut kernel = sample::staging()
        .linked()
        .with_metadata(|metadata| metadata.max_workgroup_size = Some(256));
    let packet = sample::packet("gfx942")
        .with(Packet::WORKGROUP[0], 256)
        .with(Packet::GRID[0], 65536)
        .with(Packet::LDS, 8192)
        .with(Packet::SCRATCH, 64)
        .with(Packet::KERNEL, 0x7f00_0002_04c0);
    kernel.launch_by(&packet);
    kernel.launching_packet().unwrap_or(packet)
}

#[rustfmt::skip]
pub(super) const LAUNCH: Lesson = Lesson {
    id: "launch",
    title: "A launch and its packet",
    summary: "Break a launch of a sound kernel, from the other 64 bytes.",
    steps: &[
        step(Packet::KERNEL, Look,
            "These bytes are no descriptor but a dispatch packet, which the runtime writes anew for each launch. \
            It points to the descriptor, and that points to the code. A crash log often prints it.",
            "The address is 0x7f00000204c0. It ends as the descriptor's address in the file does, which helps to find a kernel that a log does not name.",
        ).on(staging_launch),
        step(Packet::WORKGROUP[0], Value(512),
            "The compiler built this kernel for work-groups of up to 256, and says so only in the metadata, which the hardware never reads. Launch 512 work-items.",
            "The hardware would run it, but launch-mismatch fires: the code may count on no more than 256.",
        ),
        step(Packet::LDS, Value(4096),
            "Back to the sound launch. The hardware allocates LDS by the packet, and not by the descriptor. Give each work-group 4096 bytes.",
            "Now launch-mismatch is about LDS, and the code's writes would be dropped without any fault.",
        ).on(staging_launch),
        step(Packet::LDS, Value(32768),
            "Whatever the packet has beyond the fixed size is dynamic LDS. Give it 32768 bytes.",
            "The finding is gone, and occupancy is 2 waves per SIMD. No tool could tell that from the kernel's file alone.",
        ),
    ],
};
