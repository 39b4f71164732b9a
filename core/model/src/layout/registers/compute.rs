//! A compute shader's registers, under the hardware's names.

use super::common::*;
use crate::layout::compute::{self as descriptor, explained_as};
use crate::layout::field::{Field, Reading, bits, flag};
use crate::target::Families as F;
use crate::target::Family::*;

const GFX125: F = F::only(Gfx125);
const TRAPPING: F = F::span(Gfx11, Gfx115).and(F::only(Gfx94));

const fn like_rsrc2(row: Field, name: &'static [&'static str; 1]) -> Field {
    explained_as(row, descriptor::RSRC2, name[0]).also(name)
}

const fn like_rsrc3(row: Field) -> Field {
    explained_as(row, descriptor::RSRC3, row.name)
}

#[rustfmt::skip]
pub const RSRC1: &[Field] = &within(COMPUTE, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, WG_RR_EN, DEBUG_MODE, IEEE_MODE, DISABLE_PERF,
    flag(24, "bulky", "blk").about("Keeps a compute unit to one such work-group at a time. The driver decides this, not the compiler."),
    cdbg_user(25), fp16_ovfl(26), like_rsrc1(flag(27, "flat_scratch_is_nv", "nv"), "flat_scratch_is_nv").on(GFX125),
    wgp_mode(29), mem_ordered(30), fwd_progress(31),
]);

#[rustfmt::skip]
pub const RSRC2: &[Field] = &within(COMPUTE, [
    SCRATCH_EN, USER_SGPR.on(F::until(Gfx12)), user_sgpr(6).on(GFX125), TRAP_PRESENT.on(F::until(Gfx115)),
    like_rsrc2(flag(6, "dynamic_vgpr", "dyn"), &["enable_dynamic_vgpr"]).on(F::only(Gfx12)),
    like_rsrc2(flag(7, "tgid_x_en", "X"), &["enable_sgpr_workgroup_id_x"]),
    like_rsrc2(flag(8, "tgid_y_en", "Y"), &["enable_sgpr_workgroup_id_y"]),
    like_rsrc2(flag(9, "tgid_z_en", "Z"), &["enable_sgpr_workgroup_id_z"]),
    like_rsrc2(flag(10, "tg_size_en", "inf"), &["enable_sgpr_workgroup_info"]),
    like_rsrc2(bits(12, 11, "tidig_comp_cnt", "item id"), &["enable_vgpr_workitem_id"]),
    bits(14, 13, "excp_en_msb", "exc").reads(Reading::Mask(&["address watch", "memory violation"]))
        .about("Two more events that enter the trap handler: a watched address in the low bit, a memory violation in the high one. \
            They continue EXCP_EN, which had no room to grow."),
    lds_size(15, 9).seen_in_llc().also(&["granulated_lds_size"]),
    excp_en(24, 7),
    skip_usgpr0(31).on(F::span(Gfx9, Gfx94)),
    flag(31, "wgp_takeover", "tko").on(F::since(Gfx12)).about(UNDOCUMENTED),
]);

#[rustfmt::skip]
pub const RSRC3: &[Field] = &within(COMPUTE, [
    like_rsrc3(bits(5, 0, "accum_offset", "accum offset")).on(F::span(Gfx90a, Gfx94)),
    shared_vgpr_cnt(0),
    like_rsrc3(bits(9, 4, "inst_pref_size", "prefetch")).on(F::span(Gfx11, Gfx115)),
    like_rsrc3(bits(11, 4, "inst_pref_size", "prefetch")).on(F::since(Gfx12)),
    flag(10, "trap_on_start", "ts").on(TRAPPING)
        .about("Enters the trap handler before the wave's first instruction. Only a debugger sets it."),
    flag(11, "trap_on_end", "te").on(TRAPPING).about("Enters the trap handler when the wave ends. Only a debugger sets it."),
    flag(13, "glg_en", "glg").on(F::since(Gfx12))
        .about("Asks for the group launch guarantee on this dispatch. What that guarantees is not publicly documented."),
    like_rsrc3(flag(16, "tg_split", "spl")).on(F::span(Gfx90a, Gfx94)),
    like_rsrc3(bits(16, 14, "named_bar_cnt", "barriers")).on(GFX125),
    explained_as(flag(17, "dynamic_vgpr", "dyn"), descriptor::RSRC3, "enable_dynamic_vgpr").on(GFX125).also(&["enable_dynamic_vgpr"]),
    like_rsrc3(bits(20, 18, "tcp_split", "split")).on(GFX125),
    explained_as(flag(21, "didt_throttle", "thr"), descriptor::RSRC3, "enable_didt_throttle").on(GFX125).also(&["enable_didt_throttle"]),
    like_rsrc3(flag(31, "image_op", "img")).on(F::since(Gfx11)),
]);

pub const TMPRING_SIZE: &[Field] = &within(COMPUTE, SCRATCH_RING);

const INVALIDATES: &str = "Asks for the volatile lines of a first-level cache, scalar or vector by the name, to be dropped as the dispatch starts. \
    The kernel then sees what others have written there.";
const INVALIDATES_L0: &str = "By its name, drops the lines of the scalar or the vector L0 cache as the dispatch starts. \
    The details are not publicly documented.";

#[rustfmt::skip]
pub const DISPATCH_INITIATOR: &[Field] = &within(COMPUTE, [
    flag(0, "compute_shader_en", "en")
        .about("Makes the write of this register launch work. The driver sets it in every dispatch, so a compiler leaves it zero."),
    flag(1, "partial_tg_en", "par")
        .about("Lets the last work-group in each dimension be smaller than the rest. The grid then need not be a multiple of the work-group size."),
    flag(2, "force_start_at_000", "000")
        .about("Numbers the work-groups from (0, 0, 0), whatever the start registers hold. Drivers clear it for a dispatch with a base offset."),
    flag(3, "ordered_append_enbl", "app")
        .about("Numbers the waves so that they can append through the global data share in launch order. Few shaders do."),
    flag(4, "ordered_append_mode", "apm")
        .about("Chooses how waves are numbered for ordered appends. It means nothing while those are off."),
    flag(5, "use_thread_dimensions", "thr").means("grid is in work-groups", "grid is in work-items")
        .about("The unit of the dispatch's three dimensions. Graphics APIs count work-groups, while HSA counts work-items."),
    flag(6, "order_mode", "ord").on(F::until(Gfx12)).means("waves launch in order", "waves may launch out of order")
        .about("Lets the hardware start waves out of order, so that one busy shader engine does not hold up the rest. Mesa sets it from gfx7."),
    bits(7, 6, "order_mode", "order").on(GFX125)
        .about("Up to gfx12 this is one bit, which lets the hardware start waves out of order. \
            What the four values of gfx12.5 mean is not publicly documented."),
    bits(9, 7, "dispatch_cache_cntl", "cache").on(F::until(Gfx8)).about(UNDOCUMENTED),
    flag(10, "scalar_l1_inv_vol", "sL1").on(F::until(Gfx12)).about(INVALIDATES),
    flag(10, "scalar_l0_inv", "sL0").on(GFX125).about(INVALIDATES_L0),
    flag(11, "vector_l1_inv_vol", "vL1").on(F::until(Gfx12)).about(INVALIDATES),
    flag(11, "vector_l0_inv", "vL0").on(GFX125).about(INVALIDATES_L0),
    flag(12, "data_atc", "atc").on(F::until(Gfx8))
        .about("By its name, sends the dispatch's data addresses through the IOMMU's translation cache, as ATC does in a buffer resource. \
            The details are not publicly documented."),
    flag(12, "reserved", "").on(F::span(Gfx9, Gfx115))
        .about("The hardware's register headers call this bit RESERVED. It was DATA_ATC up to gfx8 and is used again on gfx12."),
    flag(12, "ping_pong_en", "png").on(F::since(Gfx12)).about(UNDOCUMENTED),
    flag(13, "tunnel_enable", "tun").on(F::since(Gfx10))
        .about("Lets this dispatch's waves pass other queues' waiting work. Drivers use it for real-time compute queues."),
    flag(14, "restore", "rst").about(UNDOCUMENTED),
    wave32(15, "cs_w32_en", "w32"),
    flag(16, "amp_shader_en", "amp").on(F::since(Gfx11))
        .about("Marks the dispatch as an amplification shader, a task shader in Vulkan. Its work-groups launch mesh shaders."),
    flag(17, "disable_disp_prempt_en", "npr").on(F::since(Gfx10).and(F::only(Gfx9)))
        .about("Keeps the command processor from pre-empting the dispatch part way, where it cannot save and restore waves. \
            The register headers name the bit from gfx11, but PAL sets it on gfx9 and gfx10 too."),
    flag(18, "interleave_2d_en", "2d").on(F::since(Gfx12))
        .about("By its name, deals work-groups to the shader engines in two-dimensional tiles. The details are not publicly documented."),
    flag(19, "wgs_dispatch", "wgs").on(F::since(Gfx12)).about(UNDOCUMENTED),
    flag(20, "cluster_en", "clu").on(GFX125)
        .about("By its name, launches the work-groups in clusters. The details are not publicly documented."),
    bits(31, 29, "ttrace_queue_id", "trace").on(F::since(Gfx12))
        .about("By its name, the queue number that thread traces record for this dispatch. The details are not publicly documented."),
]);
