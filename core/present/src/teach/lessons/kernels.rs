//! The lessons on compute kernels.

use kdscope_model::analysis::sample;
use kdscope_model::descriptor::{Argument, Descriptor};

use super::Goal::{Look, Target, Value};
use super::{Lesson, step};

const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";
const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";
const USER_SGPRS: &str = "compute_pgm_rsrc2.user_sgpr_count";
const ACCUM_OFFSET: &str = "compute_pgm_rsrc3.accum_offset";
const ENTRY: &str = "kernel_code_entry_byte_offset";

#[rustfmt::skip]
pub(super) const DISPATCH: Lesson = Lesson {
    id: "dispatch",
    title: "How a dispatch uses the descriptor",
    summary: "Follow a launch from its packet to the kernel's first instruction.",
    steps: &[
        step(ENTRY, Look,
            "To launch a kernel, the runtime writes a packet with the grid size, the address of the arguments and the address of these bytes. \
            The GPU's command processor reads them and first finds the code, by the entry offset.",
            "The descriptor lies at 0x4c0, so its offset of 4160 bytes leads to the entry at 0x1500.",
        ).on(|| sample::kernel("gfx942").linked().named("scale")),
        step("kernel_code_properties.enable_sgpr_dispatch_ptr", Value(1),
            "Next it fills the first SGPRs with whatever the properties ask for, in a fixed order. Turn on the dispatch pointer.",
            "It takes s[0:1] and pushes the kernarg address to s[2:3], which the user SGPR count does not cover: user-sgpr-count fires.",
        ),
        step(USER_SGPRS, Value(4),
            "The hardware does not add the inputs up; it trusts the count. Set the user SGPR count to 4.",
            "The finding is gone, and work-group id X has moved to s4. Code built for the old descriptor would now read the wrong registers.",
        ),
        step("group_segment_fixed_size", Value(32768),
            "Last, each work-group must find room on a compute unit. Give the kernel 32768 bytes of LDS.",
            "Occupancy falls to 2 waves per SIMD. The LDS size in rsrc2 stays clear, since the command processor fills it in for each launch.",
        ),
    ],
};

/// Without the scratch buffer, which gfx11 would refuse.
fn blur() -> Descriptor {
    let kernel = sample::kernel("gfx1030").with(VGPRS, 7).with(USER_SGPRS, 2);
    let kernel = kernel.with(
        "kernel_code_properties.enable_sgpr_private_segment_buffer",
        0,
    );
    kernel
        .with_metadata(|metadata| metadata.vgprs = Some(64))
        .named("blur")
}

#[rustfmt::skip]
pub(super) const GRANULES: Lesson = Lesson {
    id: "granules",
    title: "Register granules and wave32",
    summary: "See one bit change the meaning of a field that nobody touched.",
    steps: &[
        step(VGPRS, Look,
            "The VGPR field counts blocks, less one. The block, or granule, depends on the processor and the wave size.",
            "In wave32 on this processor, (7 + 1) × 8 = 64 VGPRs, which is what the code uses.",
        ).on(blur),
        step("kernel_code_properties.enable_wavefront_size32", Value(0),
            "A register of a wave64 has twice the lanes, so the same storage makes half as many. Clear the wave32 bit.",
            "The untouched field now grants 32 VGPRs, and vgpr-shortfall fires.",
        ),
        step(VGPRS, Value(15),
            "A wave64 build of this kernel needs twice the blocks. Set the VGPR field to 15.",
            "That is 64 VGPRs again, and occupancy is 8 waves per SIMD.",
        ),
        step(VGPRS, Target("gfx1100"),
            "There is a second granule: the hardware rounds the encoded count up to blocks of its own. Change the processor to gfx1100.",
            "The same field is rounded up to 72 allocated. The register file is larger too, so 10 waves fit.",
        ),
    ],
};

#[rustfmt::skip]
pub(super) const XNACK: Lesson = Lesson {
    id: "xnack",
    title: "The XNACK SGPR bug",
    summary: "Find the one field that made a kernel fail on some machines only.",
    steps: &[
        step(SGPRS, Look,
            "clang 14 built this kernel. Its code writes s12, and then VCC, which lives at the top of the wave's SGPRs.",
            "The metadata counts 15 SGPRs, with 16 allocated. It seems to fit, yet xnack-sgpr-margin is an error.",
        ).on(sample::xnack_bug),
        step(SGPRS, Target("gfx90a:xnack-"),
            "With XNACK, the hardware replays memory instructions after a page fault, and keeps a mask for that just below VCC. Set xnack to off.",
            "With no mask the count is right, and the error goes. On such a machine the bug never shows.",
        ),
        step(SGPRS, Target("gfx90a"),
            "But the file says \"any\": it claims to run either way. Set xnack back to any.",
            "xnack-sgpr-margin is back, with proof: the mask lies in s[12:13], and the first instruction writes s12.",
        ),
        step(SGPRS, Value(2),
            "The metadata is the same in the broken and the mended build; only this field differs. Set it to 2.",
            "Now 24 SGPRs are encoded and 32 allocated, and the mask is out of the way.",
        ),
    ],
};

#[rustfmt::skip]
pub(super) const SIZES: Lesson = Lesson {
    id: "sizes",
    title: "Sizes, and the accesses that need them",
    summary: "Lower a size, and see the instruction that it breaks.",
    steps: &[
        step("kernarg_size", Look,
            "The descriptor promises the code room for its arguments, its stack and its LDS. The table holds each promise against the instructions.",
            "Every row fits: each address has a bound, and the bound lies within the size.",
        ).on(sample::staging),
        step("kernarg_size", Value(8),
            "The kernel loads two pointers at once. Lower the kernarg size to 8 bytes.",
            "kernarg-overrun points at the load. Its second pointer would be whatever lay behind the arguments, and the kernel stores through it.",
        ),
        step("private_segment_fixed_size", Value(32),
            "Here is the sound kernel again. Halve its stack: set the private segment size to 32.",
            "stack-overrun points at the store to bytes 60 to 63, and offers the size that would do.",
        ).on(sample::staging),
        step("group_segment_fixed_size", Value(6144),
            "In the sound kernel, each work-item writes its own dword of LDS, from byte 4096 on. Set the group segment size to 6144.",
            "Nothing fires, but the tick is gone. A small work-group would fit and a large one would not, so the answer is unknown.",
        ).on(sample::staging),
        step("group_segment_fixed_size", Value(2048),
            "Now go below the first work-item's address. Set it to 2048.",
            "That is a proof, and lds-overrun points at the write. It is a warning, since a launch can still add LDS.",
        ),
    ],
};

fn saxpy() -> Descriptor {
    sample::kernel("gfx942")
        .with("kernarg_size", 24)
        .with(SGPRS, 0)
        .named("saxpy")
        .with_metadata(|metadata| {
            for (name, kind, offset, size) in [
                ("x", "global_buffer", 0, 8),
                ("y", "global_buffer", 8, 8),
                ("a", "by_value", 16, 4),
                ("n", "by_value", 20, 4),
            ] {
                metadata.arguments.push(Argument {
                    name: name.into(),
                    kind: kind.into(),
                    offset,
                    size,
                    ..Argument::default()
                });
            }
        })
}

#[rustfmt::skip]
pub(super) const PRELOAD: Lesson = Lesson {
    id: "preload",
    title: "Starting registers and kernarg preload",
    summary: "Hand a kernel its arguments in registers, and watch everything else move.",
    steps: &[
        step("compute_pgm_rsrc2.enable_sgpr_workgroup_id_y", Value(1),
            "A wave starts with user SGPRs, which are the same for the whole launch, and then system SGPRs, which are its own. Turn on work-group id Y.",
            "It arrives in s3, after the kernarg address in s[0:1] and id X in s2.",
        ).on(saxpy),
        step("kernarg_preload.kernarg_preload_spec_length", Value(6),
            "Loading arguments through that address stalls every wave at its start, so firmware can preload them instead. Set the preload length to 6 dwords.",
            "The arguments line up from s[2:3] on, but lie past the user SGPR count: user-sgpr-count fires.",
        ),
        step(USER_SGPRS, Value(8),
            "Preloaded arguments are user SGPRs. Set the count to 8.",
            "The ids move to s8 and s9. That makes 10 SGPRs where 8 are encoded, so preload-overflow warns.",
        ),
        step(SGPRS, Value(1),
            "The firmware writes those registers even if the code never reads them. Set the SGPR field to 1.",
            "With 16 SGPRs the descriptor is sound. The code must be built for preload too, since such firmware enters it further on.",
        ),
    ],
};

#[rustfmt::skip]
pub(super) const AGPRS: Lesson = Lesson {
    id: "agprs",
    title: "AGPRs and occupancy",
    summary: "Split one register file in two, and win a wave by giving up a block.",
    steps: &[
        step(ACCUM_OFFSET, Look,
            "Matrix instructions accumulate in AGPRs. On this processor they share one allocation with the ordinary, or arch, VGPRs, and ACCUM_OFFSET marks the split.",
            "The 136 VGPRs are 72 arch + 64 acc. Occupancy is 3 waves per SIMD.",
        ).on(|| sample::kernel("gfx90a").with(VGPRS, 16).with(ACCUM_OFFSET, 17).named("gemm")),
        step(ACCUM_OFFSET, Value(15),
            "Suppose that the compiler saves 8 arch VGPRs. Set ACCUM_OFFSET to 15.",
            "The split is now 64 arch + 72 acc, and occupancy is still 3 waves: only the total counts.",
        ),
        step(VGPRS, Value(15),
            "A SIMD has 512 of these registers to share among its waves. Give the spare block back: set the VGPR field to 15.",
            "With 128 VGPRs, 4 waves fit. The chart in the Occupancy panel shows that occupancy moves only at such steps.",
        ),
        step(VGPRS, Target("gfx908"),
            "The processor before kept its AGPRs in a separate file. Change the processor to gfx908.",
            "The same field now means 64 VGPRs and as many AGPRs. ACCUM_OFFSET does not exist here, so reserved-bits warns.",
        ),
    ],
};

#[rustfmt::skip]
pub(super) const KERNEL_CODE: Lesson = Lesson {
    id: "kernel-code",
    title: "From amd_kernel_code_t to the 64-byte descriptor",
    summary: "See what code object v3 kept of the old header, and where the rest went.",
    steps: &[
        step(ENTRY, Look,
            "In code object v2 every kernel begins with this header, in the code section itself. Most of it served HSAIL and debuggers, and is zero.",
            "The entry offset is 256 bytes: the code follows the header directly.",
        ).on(|| sample::kernel_code("gfx803").named("scale")),
        step("workitem_vgpr_count", Value(9),
            "The header holds the exact register counts beside the rounded ones in rsrc1. Set the exact VGPR count to 9.",
            "rsrc1 still grants 4 VGPRs, so vgpr-shortfall fires. The hardware reads only rsrc1; the exact count is a note for tools.",
        ),
        step(VGPRS, Look,
            "Here is the same kernel in the descriptor of v3 and later, which lies apart from the code. Such notes have moved to the metadata.",
            "rsrc1 has the same offset and the same value, and grants 4 VGPRs. The command processor can read both formats alike.",
        ).on(|| sample::kernel("gfx803").linked().with_metadata(|metadata| (metadata.vgprs, metadata.lds_bytes) = (Some(3), Some(0))).named("scale")),
        step("group_segment_fixed_size", Value(1024),
            "The segment sizes moved to the front, and the metadata repeats them. Set the group segment size to 1024.",
            "metadata-mismatch fires: with two copies, a patch must keep both in step.",
        ),
    ],
};
