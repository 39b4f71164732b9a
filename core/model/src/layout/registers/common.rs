//! Rows that several stages' registers share.

use crate::layout::Setting;
use crate::layout::compute::{self, explained_as};
use crate::layout::field::{Field, Reading, Role, bits, flag};
use crate::target::Families as F;
use crate::target::Family::*;

// The families that the published register tables cover.
pub const COMPUTE: F = F::until(Gfx115).and(F::span(Gfx12, Gfx125));
pub const GRAPHICS: F = COMPUTE.without(F::span(Gfx90a, Gfx94));
pub const VERTEX_STAGE: F = GRAPHICS.without(F::since(Gfx11));
/// gfx9 merged LS into HS and ES into GS; gfx10.1's tables still list them.
pub const SEPARATE_STAGES: F = F::until(Gfx8).and(F::only(Gfx10));

/// Confines rows to the families whose table is published, except where llc was seen to write them.
pub const fn within<const N: usize>(known: F, mut rows: [Field; N]) -> [Field; N] {
    let mut index = 0;
    while index < N {
        let row = &mut rows[index];
        let unpublished = row.families.without(known);
        if row.llc_writes {
            row.measured = row.measured.and(unpublished);
        } else {
            row.families = row.families.without(unpublished);
        }
        index += 1;
    }
    rows
}

pub const UNDOCUMENTED: &str = "The hardware's register headers name this field, but its purpose is not publicly documented. \
    Keep the value that the driver or compiler wrote.";

pub const fn like_rsrc1(row: Field, name: &str) -> Field {
    explained_as(row, compute::RSRC1, name)
}

#[rustfmt::skip]
mod rows {
    use super::*;

    pub const VGPRS: Field = like_rsrc1(bits(5, 0, "vgprs", "VGPRs"), "granulated_workitem_vgpr_count")
        .seen_in_llc().also(&["granulated_workitem_vgpr_count", "VGPRBlocks"]);
    pub const SGPRS: Field = like_rsrc1(bits(9, 6, "sgprs", "SGPRs"), "granulated_wavefront_sgpr_count")
        .on(F::until(Gfx94)).seen_in_llc().also(&["granulated_wavefront_sgpr_count", "SGPRBlocks"]);
    pub const UNUSED_SGPRS: Field = SGPRS.on(F::since(Gfx10)).role(Role::Unused).reads(Reading::Number).about(compute::UNUSED_SGPRS);
    pub const PRIORITY: Field = bits(11, 10, "priority", "prio")
        .about("The wave's starting priority when it competes for instruction issue, 3 being the highest. The code can change it with s_setprio.");
    pub const FLOAT_MODE: Field = bits(19, 12, "float_mode", "float mode").reads(Reading::FloatMode).seen_in_llc().also(&["FloatMode"])
        .about("How floating-point results are rounded and whether denormals are kept when the wave starts. \
            From the lowest, its four pairs of bits are 32-bit rounding, 16- and 64-bit rounding, 32-bit denormals, and 16- and 64-bit denormals. \
            0xf0 keeps all denormals and 0xc0 flushes the 32-bit ones.");
    pub const PRIV: Field = flag(20, "priv", "prv")
        .about("Starts the wave with the rights of the trap handler. Ordinary shaders leave it zero.");
    pub const DX10_CLAMP: Field = like_rsrc1(flag(21, "dx10_clamp", "clp"), "enable_dx10_clamp").on(F::until(Gfx115)).also(&["enable_dx10_clamp"]);
    pub const WG_RR_EN: Field = like_rsrc1(flag(21, "wg_rr_en", "rr"), "wg_rr_en").on(F::since(Gfx12));
    pub const DEBUG_MODE: Field = flag(22, "debug_mode", "dbg")
        .about("Makes the wave enter the trap handler after each instruction. Only a debugger sets it.");
    pub const IEEE_MODE: Field = like_rsrc1(flag(23, "ieee_mode", "iee"), "enable_ieee_mode").on(F::until(Gfx115)).also(&["enable_ieee_mode"]);
    pub const DISABLE_PERF: Field = flag(23, "disable_perf", "prf").on(F::since(Gfx12))
        .about("Hardware headers name this as a switch for performance counting, and say no more. \
            Up to gfx11.5 the bit was IEEE mode, so a value copied from an older shader may set it by accident.");

    pub const fn cache_ctl(low: usize) -> Field {
        bits(low + 2, low, "cache_ctl", "cache").on(F::until(Gfx8)).about(UNDOCUMENTED)
    }

    pub const fn cdbg_user(bit: usize) -> Field {
        flag(bit, "cdbg_user", "cdb")
            .about("A flag that code can branch on to reach its own debugging paths. Only a debugger sets it.")
    }

    pub const fn fp16_ovfl(bit: usize) -> Field {
        like_rsrc1(flag(bit, "fp16_ovfl", "ovf"), "fp16_ovfl").on(F::since(Gfx9))
    }

    pub const fn wgp_mode(bit: usize) -> Field {
        like_rsrc1(flag(bit, "wgp_mode", "wgp"), "wgp_mode").on(F::since(Gfx10))
    }

    pub const fn mem_ordered(bit: usize) -> Field {
        like_rsrc1(flag(bit, "mem_ordered", "mem"), "mem_ordered").on(F::since(Gfx10))
    }

    pub const fn fwd_progress(bit: usize) -> Field {
        like_rsrc1(flag(bit, "fwd_progress", "fwd"), "fwd_progress").on(F::since(Gfx10))
    }

    pub const SCRATCH_EN: Field = flag(0, "scratch_en", "scr").holds(Setting::ScratchOn).means("no scratch", "scratch is set up").seen_in_llc()
        .also(&["enable_private_segment"])
        .about("Gives the wave its slice of scratch memory, which holds the stack and spilled registers. \
            The slice's size is in the scratch ring register, TMPRING_SIZE.");
    pub const USER_SGPR: Field = user_sgpr(5);
    pub const TRAP_PRESENT: Field = flag(6, "trap_present", "trp").also(&["enable_trap_handler", "TRAP_HANDLER"])
        .about("Says that a trap handler is installed, which reserves the trap temporaries. Without one, exceptions are ignored.");

    pub const fn user_sgpr(width: usize) -> Field {
        bits(width, 1, "user_sgpr", "user SGPRs").holds(Setting::UserSgprs).counts(1, "user SGPRs").also(&["user_sgpr_count"])
            .about("How many SGPRs are filled from the stage's user data registers before the wave starts. \
                Drivers pass descriptor tables and constants this way. llc leaves it zero for PAL, whose front end knows the number.")
    }

    pub const fn excp_en(low: usize, width: usize) -> Field {
        bits(low + width - 1, low, "excp_en", "exceptions").reads(Reading::Mask(EXCEPTIONS))
            .about("Which events enter the trap handler, a bit each. \
                From the lowest: invalid operation, denormal input, float division by zero, overflow, underflow, inexact and integer division by zero. \
                Where the field has nine bits, address watch and memory violation follow.")
    }

    pub const EXCEPTIONS: &[&str] = &["invalid operation", "denormal input", "float division by zero", "overflow", "underflow", "inexact",
        "integer division by zero", "address watch", "memory violation"];

    pub const fn lds_size(low: usize, width: usize) -> Field {
        bits(low + width - 1, low, "lds_size", "LDS size").holds(Setting::Lds).reads(Reading::ComputeLds)
            .about("The LDS that each work-group of this stage gets, in blocks. \
                A block is 256 bytes on gfx6 and 512 on most later processors; unlike the pixel shader's, it did not double on gfx11.")
    }

    pub const fn skip_usgpr0(bit: usize) -> Field {
        flag(bit, "skip_usgpr0", "skp").about(UNDOCUMENTED)
    }

    pub const fn shared_vgpr_cnt(low: usize) -> Field {
        explained_as(bits(low + 3, low, "shared_vgpr_cnt", "shared VGPRs"), compute::RSRC3, "shared_vgpr_count")
            .on(F::since(Gfx10)).also(&["shared_vgpr_count"])
    }

    const fn wavesize(width: usize) -> Field {
        bits(11 + width, 12, "wavesize", "bytes a wave").holds(Setting::WaveScratch).reads(Reading::WaveScratch).seen_in_llc()
            .about("The scratch memory of one whole wave, in blocks: the bytes of a lane times the lanes, rounded up. \
                A block is 1024 bytes up to gfx10.3 and 256 from gfx11.")
    }

    pub const SCRATCH_RING: [Field; 4] = [
        bits(11, 0, "waves", "waves").counts(1, "waves")
            .about("How many waves the scratch ring has room for at once; others that need scratch wait. \
                The driver sets it when it allocates the ring, so a compiler leaves it zero."),
        wavesize(13).on(F::until(Gfx103)),
        wavesize(15).on(F::span(Gfx11, Gfx117)),
        wavesize(18).on(F::since(Gfx12)),
    ];

    pub const fn wave32(bit: usize, name: &'static str, label: &'static str) -> Field {
        flag(bit, name, label).on(F::since(Gfx10)).means("64 lanes", "32 lanes").seen_in_llc()
            .about("Runs the stage in waves of 32 lanes instead of 64; the code is compiled for one or the other. \
                It also doubles the VGPR block, so flipping it changes what the count in the stage's RSRC1 grants.")
    }
}
pub use rows::*;
