//! The three COMPUTE_PGM_RSRC registers, under the names that LLVM's AMDGPUUsage gives them.

use super::Setting;
use super::field::{Field, Reading, Role, bits, flag};
use crate::target::Families as F;
use crate::target::Family::*;

pub(crate) const ROUNDING: &[&str] = &["nearest even", "toward +∞", "toward −∞", "toward zero"];
pub(crate) const DENORMALS: &[&str] = &[
    "flush inputs and results",
    "flush results",
    "flush inputs",
    "keep denormals",
];
const UNIFIED_VGPRS: F = F::span(Gfx90a, Gfx94);
const DYNAMIC_VGPRS: &str = "Starts each wave with one block of VGPRs and lets it ask for more, or give some back, while it runs. \
    The VGPR count then no longer says how much the wave will hold, so occupancy cannot be read from the descriptor.";
const USER_SGPRS: &str = "How many SGPRs, from s0, the dispatch fills before the wave starts. \
    It must cover every enabled input and the preloaded arguments, and may be larger. \
    The work-group ids come right after it, so a wrong count makes the code read them from the wrong registers.";
const PREFETCH: &str = "How much code, from the entry point on, is fetched into the instruction cache before the wave starts. \
    Compilers set it from the kernel's length. A value that reaches past the loaded code can fault.";

pub(super) const UNUSED_SGPRS: &str = "From gfx10 on every wave gets a full set of scalar registers, and the hardware ignores these bits. \
    Older compilers still write a count here, which does no harm.";

/// `row` with the reading, setting and explanation of the first row of `table` that has this name.
pub(super) const fn explained_as(row: Field, table: &[Field], name: &str) -> Field {
    let mut index = 0;
    while !table[index].name.eq_ignore_ascii_case(name) {
        index += 1;
    }
    let Field {
        reading,
        about,
        setting,
        ..
    } = table[index];
    Field {
        reading,
        about,
        setting,
        ..row
    }
}

/// Bits that gfx12.5 added and that nothing confirms or denies for gfx13.
const fn unpublished(high: usize, low: usize, name: &'static str) -> Field {
    bits(high, low, name, "").on(F::only(Gfx13)).reads(Reading::Hex).role(Role::Unknown).about(
        "These bits have a meaning on gfx12.5. Whether gfx13 keeps it is not published, and LLVM never sets them.",
    )
}

const fn exception(bit: usize, name: &'static str, label: &'static str) -> Field {
    flag(bit, name, label).means("ignored", "traps")
}

#[rustfmt::skip]
pub(super) const RSRC1: &[Field] = &[
    bits(5, 0, "granulated_workitem_vgpr_count", "VGPRs").holds(Setting::Vgprs).reads(Reading::Vgprs)
        .also(&["VGPRS", "VGPRBlocks"]).set_by(&[".amdhsa_next_free_vgpr"])
        .about("How many vector registers each lane gets, in blocks, less one. \
            The block size depends on the processor and the wave size, so the same value can mean 4, 8 or 16 registers a step. \
            Too few, and the kernel reads and writes registers it does not own; more than needed, and fewer waves fit."),
    bits(9, 6, "granulated_wavefront_sgpr_count", "SGPRs").holds(Setting::Sgprs).on(F::until(Gfx94))
        .reads(Reading::Count { bias: 1, step: 8, unit: "SGPRs" }).also(&["SGPRS", "SGPRBlocks"])
        .set_by(&[".amdhsa_next_free_sgpr", ".amdhsa_reserve_vcc", ".amdhsa_reserve_flat_scratch", ".amdhsa_reserve_xnack_mask"])
        .about("How many scalar registers each wave gets, in blocks of 8, less one. \
            VCC, the XNACK mask and the flat scratch base sit at the top of this allocation, so they count too. \
            If it is too small they overlap registers that the code uses."),
    bits(9, 6, "granulated_wavefront_sgpr_count", "SGPRs").holds(Setting::Sgprs).on(F::since(Gfx10)).role(Role::Unused)
        .also(&["SGPRS", "SGPRBlocks"])
        .about(UNUSED_SGPRS),
    bits(11, 10, "priority", "prio").role(Role::Dispatch)
        .about("The wave's starting priority when it competes for instruction issue. \
            The command processor takes it from the queue, so a descriptor leaves it zero."),
    bits(13, 12, "float_round_mode_32", "rnd32").reads(Reading::Choice(ROUNDING)).set_by(&[".amdhsa_float_round_mode_32"])
        .about("How 32-bit floating-point results are rounded when the wave starts. \
            Compilers fold constants on the assumption of nearest even. These are bits 1:0 of the hardware's FLOAT_MODE."),
    bits(15, 14, "float_round_mode_16_64", "rnd16/64").reads(Reading::Choice(ROUNDING)).set_by(&[".amdhsa_float_round_mode_16_64"])
        .about("How 16-bit and 64-bit floating-point results are rounded when the wave starts. \
            The two sizes cannot be set apart. These are bits 3:2 of the hardware's FLOAT_MODE."),
    bits(17, 16, "float_denorm_mode_32", "den32").holds(Setting::Denormals).reads(Reading::Choice(DENORMALS)).set_by(&[".amdhsa_float_denorm_mode_32"])
        .about("Whether 32-bit values too small to be normal are kept or treated as zero. \
            The compiler keeps them by default but the assembler flushes them, so hand-written kernels can give different results. \
            These are bits 5:4 of the hardware's FLOAT_MODE."),
    bits(19, 18, "float_denorm_mode_16_64", "den16/64").reads(Reading::Choice(DENORMALS)).set_by(&[".amdhsa_float_denorm_mode_16_64"])
        .about("Whether 16-bit and 64-bit values too small to be normal are kept or treated as zero. \
            Half precision has little range, so flushing loses real data there. These are bits 7:6 of the hardware's FLOAT_MODE."),
    flag(20, "priv", "prv").role(Role::Dispatch)
        .about("Starts the wave with the rights of the trap handler. \
            Only the command processor may grant that, so a descriptor leaves it zero."),
    flag(21, "enable_dx10_clamp", "clp").on(F::until(Gfx115)).means("clamping passes NaN on", "clamping turns NaN into 0")
        .also(&["DX10_CLAMP"]).set_by(&[".amdhsa_dx10_clamp"])
        .about("What an instruction's clamp modifier does with a NaN. \
            When set the result is zero, as Direct3D 10 demands. gfx11.7 dropped the mode, and gfx12 reuses the bit for scheduling."),
    flag(21, "wg_rr_en", "rr").on(F::since(Gfx12)).means("oldest wave first", "waves take turns")
        .also(&["round_robin_scheduling"]).set_by(&[".amdhsa_round_robin_scheduling"])
        .about("Makes the waves on a SIMD issue in turn instead of by age. \
            Up to gfx11.5 this bit was DX10 clamp and normally set, so a value copied from an older kernel switches it on by accident."),
    flag(22, "debug_mode", "dbg").role(Role::Dispatch)
        .about("Makes the wave stop after each instruction. \
            A debugger asks the command processor for this, so a descriptor leaves it zero."),
    flag(23, "enable_ieee_mode", "iee").on(F::until(Gfx115)).means("signalling NaNs not quieted", "IEEE 754 NaN handling")
        .also(&["IEEE_MODE", "IeeeMode"]).set_by(&[".amdhsa_ieee_mode"])
        .about("Makes instructions such as min and max quiet a signalling NaN, as IEEE 754-2008 asks. \
            Compute kernels normally set it and graphics shaders do not. From gfx11.7 there are separate instructions instead."),
    flag(23, "disable_perf", "prf").on(F::since(Gfx12)).role(Role::Reserved)
        .about("Hardware headers name this as a switch for performance counting, and a descriptor must leave it zero. \
            Up to gfx11.5 the bit was IEEE mode and normally set."),
    flag(24, "bulky", "blk").role(Role::Dispatch)
        .about("Keeps a compute unit to one such work-group at a time. \
            The command processor decides this, so a descriptor leaves it zero."),
    flag(25, "cdbg_user", "cdb").role(Role::Dispatch)
        .about("A flag that code can branch on to reach its own debugging paths. \
            The command processor sets it, so a descriptor leaves it zero."),
    flag(26, "fp16_ovfl", "ovf").on(F::since(Gfx9)).means("overflow gives ∞", "overflow saturates")
        .also(&["fp16_overflow"]).set_by(&[".amdhsa_fp16_overflow"])
        .about("What a 16-bit float result that is too large becomes. \
            When set it is the largest finite value, unless an input was infinite or a divisor zero."),
    flag(27, "flat_scratch_is_nv", "nv").on(F::only(Gfx125)).means("as the instruction says", "scratch is non-volatile")
        .about("Treats every flat access that lands in scratch as non-volatile, whatever the instruction's own NV bit says. \
            Flat accesses to global memory keep the instruction's setting."),
    unpublished(27, 27, "unpublished_27"),
    flag(29, "wgp_mode", "wgp").holds(Setting::WgpMode).on(F::since(Gfx10)).means("CU mode", "WGP mode")
        .also(&["workgroup_processor_mode"]).set_by(&[".amdhsa_workgroup_processor_mode"])
        .about("Lets a work-group's waves spread over both compute units of a work-group processor, with twice the SIMDs and LDS to draw on. \
            The two have separate caches, so code compiled for CU mode lacks the synchronisation this needs. \
            Compilers leave it zero on gfx12.5 and gfx13."),
    flag(30, "mem_ordered", "mem").on(F::since(Gfx10)).means("samples may overtake loads", "loads and samples return in order")
        .also(&["memory_ordered", "MemOrdered"]).set_by(&[".amdhsa_memory_ordered"])
        .about("Makes loads and texture samples report completion in the order they were issued. \
            The compiler's wait instructions count on that order."),
    flag(31, "fwd_progress", "fwd").on(F::since(Gfx10)).means("oldest wave first", "every wave makes progress")
        .also(&["forward_progress", "FwdProgress"]).set_by(&[".amdhsa_forward_progress"])
        .about("Guarantees each wave some issue slots, so that one that spins on a lock cannot starve the holder. \
            LLVM 22 sets it and LLVM 14 does not; both are normal."),
];

#[rustfmt::skip]
pub(super) const RSRC2: &[Field] = &[
    flag(0, "enable_private_segment", "scr").holds(Setting::ScratchOn).means("no scratch", "scratch is set up")
        .also(&["SCRATCH_EN", "enable_sgpr_private_segment_wave_byte_offset"])
        .set_by(&[".amdhsa_enable_private_segment", ".amdhsa_system_sgpr_private_segment_wavefront_offset"])
        .about("Gives the wave its slice of scratch memory, which holds the stack and spilled registers. \
            On gfx9.4 and from gfx11 the hardware points a register of its own at it; elsewhere the offset arrives in the last system SGPR."),
    bits(5, 1, "user_sgpr_count", "user SGPRs").holds(Setting::UserSgprs).on(F::until(Gfx12)).counts(1, "user SGPRs")
        .also(&["USER_SGPR"]).set_by(&[".amdhsa_user_sgpr_count"]).about(USER_SGPRS),
    bits(6, 1, "user_sgpr_count", "user SGPRs").holds(Setting::UserSgprs).on(F::since(Gfx125)).counts(1, "user SGPRs")
        .also(&["USER_SGPR"]).set_by(&[".amdhsa_user_sgpr_count"]).about(USER_SGPRS),
    flag(6, "enable_trap_handler", "trp").on(F::until(Gfx117)).role(Role::Dispatch).also(&["TRAP_PRESENT", "TRAP_HANDLER"])
        .about("Says that a trap handler is installed, which reserves the trap temporaries. \
            The command processor knows whether one is, so a descriptor leaves it zero."),
    flag(6, "enable_dynamic_vgpr", "dyn").holds(Setting::DynamicVgprs).on(F::only(Gfx12)).also(&["DYNAMIC_VGPR"]).about(DYNAMIC_VGPRS),
    flag(7, "enable_sgpr_workgroup_id_x", "X").holds(Setting::GroupIdX).also(&["TGID_X_EN"]).set_by(&[".amdhsa_system_sgpr_workgroup_id_x"])
        .about("Hands the wave its work-group's X index, blockIdx.x in HIP. \
            It takes the first SGPR after the user SGPRs; from gfx12 it arrives in ttmp9."),
    flag(8, "enable_sgpr_workgroup_id_y", "Y").holds(Setting::GroupIdY).also(&["TGID_Y_EN"]).set_by(&[".amdhsa_system_sgpr_workgroup_id_y"])
        .about("Hands the wave its work-group's Y index, blockIdx.y in HIP. \
            It takes the next system SGPR; from gfx12 it arrives in the low half of ttmp7."),
    flag(9, "enable_sgpr_workgroup_id_z", "Z").holds(Setting::GroupIdZ).also(&["TGID_Z_EN"]).set_by(&[".amdhsa_system_sgpr_workgroup_id_z"])
        .about("Hands the wave its work-group's Z index, blockIdx.z in HIP. \
            It takes the next system SGPR; from gfx12 it arrives in the high half of ttmp7."),
    flag(10, "enable_sgpr_workgroup_info", "inf").holds(Setting::GroupInfo).also(&["TG_SIZE_EN"]).set_by(&[".amdhsa_system_sgpr_workgroup_info"])
        .about("Adds a system SGPR that says how many waves the work-group has and whether this is the first. \
            Compiled kernels seldom ask for it."),
    bits(12, 11, "enable_vgpr_workitem_id", "item id").holds(Setting::ItemIds).reads(Reading::Choice(&["X", "X and Y", "X, Y and Z"]))
        .also(&["TIDIG_COMP_CNT"]).set_by(&[".amdhsa_system_vgpr_workitem_id"])
        .about("Which coordinates within the work-group each lane is given, threadIdx in HIP. X is always there. \
            They fill v0, v1 and v2, or three 10-bit parts of v0 on gfx90a, gfx9.4 and from gfx11."),
    exception(13, "enable_exception_address_watch", "adr").role(Role::Dispatch)
        .about("Traps when the wave touches a watched address. \
            The command processor sets it for a debugger, so a descriptor leaves it zero. It is bit 0 of the hardware's EXCP_EN_MSB."),
    exception(14, "enable_exception_memory", "mem").role(Role::Dispatch)
        .about("Traps on a memory violation, such as an LDS access out of range. \
            The command processor sets it as the runtime asks, so a descriptor leaves it zero. It is bit 1 of the hardware's EXCP_EN_MSB."),
    bits(23, 15, "granulated_lds_size", "LDS size").reads(Reading::ComputeLds).role(Role::Dispatch).also(&["LDS_SIZE"])
        .about("The work-group's LDS in blocks. \
            A launch may add dynamic LDS, so the command processor fills this in from the dispatch packet and a descriptor leaves it zero. \
            The kernel's own need is its group segment size."),
    exception(24, "enable_exception_ieee_754_fp_invalid_operation", "inv").set_by(&[".amdhsa_exception_fp_ieee_invalid_op"])
        .about("Traps when a floating-point operation has no sensible result, such as 0 / 0. Otherwise the result is NaN and the wave goes on."),
    exception(25, "enable_exception_fp_denormal_source", "den").set_by(&[".amdhsa_exception_fp_denorm_src"])
        .about("Traps when a floating-point input is a denormal. It helps to find where tiny values enter a calculation."),
    exception(26, "enable_exception_ieee_754_fp_division_by_zero", "div").set_by(&[".amdhsa_exception_fp_ieee_div_zero"])
        .about("Traps when a finite float is divided by zero. Otherwise the result is an infinity and the wave goes on."),
    exception(27, "enable_exception_ieee_754_fp_overflow", "ovf").set_by(&[".amdhsa_exception_fp_ieee_overflow"])
        .about("Traps when a floating-point result is too large for its type. Otherwise it rounds to an infinity or the largest finite value."),
    exception(28, "enable_exception_ieee_754_fp_underflow", "unf").set_by(&[".amdhsa_exception_fp_ieee_underflow"])
        .about("Traps when a floating-point result is too small to be normal. Otherwise it becomes a denormal or zero."),
    exception(29, "enable_exception_ieee_754_fp_inexact", "inx").set_by(&[".amdhsa_exception_fp_ieee_inexact"])
        .about("Traps whenever a floating-point result had to be rounded. Nearly all real arithmetic does that, so it is rarely useful."),
    exception(30, "enable_exception_int_divide_by_zero", "int").set_by(&[".amdhsa_exception_int_div_zero"])
        .about("Traps on an integer division by zero. The GPU divides integers through a reciprocal instruction, and only that one raises it."),
];

#[rustfmt::skip]
pub(super) const RSRC3: &[Field] = &[
    bits(5, 0, "accum_offset", "accum offset").holds(Setting::AccumOffset).on(UNIFIED_VGPRS).reads(Reading::Count { bias: 1, step: 4, unit: "arch VGPRs" })
        .set_by(&[".amdhsa_accum_offset"])
        .about("Where the wave's vector registers are split, in blocks of 4, less one. \
            Those below the split are ordinary VGPRs and those from it on are the AGPRs of the matrix instructions. \
            Set too low, the two kinds overlap."),
    flag(16, "tg_split", "spl").holds(Setting::TgSplit).on(UNIFIED_VGPRS).means("one CU per work-group", "waves may spread over CUs")
        .set_by(&[".amdhsa_tg_split"])
        .about("Lets the waves of one work-group start on different compute units. \
            They then share no LDS and no first-level cache, so the code must have been compiled for it."),
    bits(3, 0, "shared_vgpr_count", "shared VGPRs").holds(Setting::SharedVgprs).on(F::span(Gfx10, Gfx117)).counts(8, "shared VGPRs")
        .also(&["SHARED_VGPR_CNT"]).set_by(&[".amdhsa_shared_vgpr_count"])
        .about("Extra vector registers, in blocks of 8, that the two halves of a wave64 use in turn. \
            With the ordinary VGPRs they may not pass 256, and a wave32 kernel must leave this zero."),
    bits(9, 4, "inst_pref_size", "prefetch").holds(Setting::Prefetch).on(F::span(Gfx11, Gfx117)).counts(128, "bytes")
        .set_by(&[".amdhsa_inst_pref_size"]).about(PREFETCH),
    bits(11, 4, "inst_pref_size", "prefetch").holds(Setting::Prefetch).on(F::since(Gfx12)).counts(128, "bytes")
        .set_by(&[".amdhsa_inst_pref_size"]).about(PREFETCH),
    flag(10, "trap_on_start", "ts").on(F::span(Gfx11, Gfx117)).role(Role::Dispatch)
        .about("Enters the trap handler before the wave's first instruction. \
            The command processor sets it for a debugger, so a descriptor leaves it zero."),
    flag(11, "trap_on_end", "te").on(F::span(Gfx11, Gfx117)).role(Role::Dispatch)
        .about("Enters the trap handler when the wave ends. \
            The command processor sets it for a debugger, so a descriptor leaves it zero."),
    flag(13, "glg_en", "glg").on(F::since(Gfx12))
        .about("Asks for the group launch guarantee on this dispatch. \
            No assembler directive sets it, so it is lost when the descriptor goes through assembly text."),
    bits(16, 14, "named_bar_cnt", "barriers").holds(Setting::NamedBarriers).on(F::since(Gfx125)).counts(4, "named barriers")
        .also(&["NamedBarCnt"]).set_by(&[".amdhsa_named_barrier_count"])
        .about("How many named barriers each work-group gets, in blocks of 4, up to 16. \
            They let some of a work-group's waves wait for each other without stopping the rest."),
    flag(17, "enable_dynamic_vgpr", "dyn").holds(Setting::DynamicVgprs).on(F::only(Gfx125)).also(&["DYNAMIC_VGPR"]).about(DYNAMIC_VGPRS),
    bits(20, 18, "tcp_split", "split").on(F::only(Gfx125))
        .reads(Reading::Choice(&["no preference", "LDS 0, cache 448 KiB", "LDS 64, cache 384 KiB", "LDS 128, cache 320 KiB",
            "LDS 192, cache 256 KiB", "LDS 256, cache 192 KiB", "LDS 320, cache 128 KiB", "LDS 384, cache 64 KiB"]))
        .about("LDS and the vector cache share one 448 KiB memory here. \
            This says how the kernel would like it divided; zero leaves the choice to the hardware."),
    flag(21, "enable_didt_throttle", "thr").on(F::only(Gfx125))
        .about("Lets the compute queues be slowed when the chip's current draw changes too quickly. \
            It is a power control and does not change results."),
    unpublished(21, 17, "unpublished_21_17"),
    flag(31, "image_op", "img").on(F::since(Gfx11))
        .about("Says that the code has image instructions, so that in a graphics pipeline its reads wait for earlier stages' writes. \
            A compute kernel outside such a pipeline leaves it zero."),
];
