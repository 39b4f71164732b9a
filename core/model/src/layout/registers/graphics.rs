//! RSRC1 and RSRC2 of the six graphics stages. Bits 24 and up of RSRC1 differ in each.

use super::common::*;
use crate::layout::Setting;
use crate::layout::field::{Field, Reading, Role, bits, flag};
use crate::target::Families as F;
use crate::target::Family::*;

const GFX6: F = F::only(Gfx6);
const AFTER_GFX6: F = F::since(Gfx7);
const NOT_GFX9: F = F::ALL.without(F::only(Gfx9));

#[rustfmt::skip]
mod rows {
    use super::*;

    pub const fn cu_group(bit: usize, name: &'static str) -> Field {
        flag(bit, name, "grp").about("By its name, decides whether the stage's waves are placed on compute units by groups. \
            The details are not publicly documented.")
    }

    pub const fn input_vgprs(low: usize, name: &'static str) -> Field {
        bits(low + 1, low, name, "inputs").reads(Reading::Count { bias: 1, step: 1, unit: "input VGPRs" })
            .about("How many of the stage's inputs, such as the vertex and instance ids, are loaded into VGPRs, less one. \
                Their order is fixed for each stage and generation, so a later one brings all before it.")
    }

    /// gfx12's tables dropped the bit from the graphics stages, but llc has not.
    pub const fn former_mem_ordered(bit: usize) -> Field {
        flag(bit, "mem_ordered", "mem").only_in_llc(F::span(Gfx12, Gfx125)).role(Role::Unused)
            .about("Up to gfx11.5 this bit made loads and samples return in order. gfx12's register tables no longer list it, but llc still sets it.")
    }

    pub const fn oc_lds_en(bit: usize) -> Field {
        flag(bit, "oc_lds_en", "ocl")
            .about("Passes the wave its offset into the off-chip buffer that holds tessellation data, in an SGPR. \
                Hull shaders write that buffer and domain shaders read it.")
    }

    pub const fn user_sgpr_msb(bit: usize) -> Field {
        flag(bit, "user_sgpr_msb", "+32").means("adds none", "adds 32 user SGPRs")
            .about("The sixth bit of the user SGPR count, which lets it reach 32. It is bit 28 on gfx9 and bit 27 from gfx10.")
    }

    pub const fn stream_out_base(bit: usize, name: &'static str, label: &'static str) -> Field {
        flag(bit, name, label).about("Passes the write offset of one of the four stream-out buffers in an SGPR. \
            Stream-out, or transform feedback, saves the shader's vertices to memory.")
    }

    pub const GFX9_SKIP: Field = skip_usgpr0(27).on(F::only(Gfx9));
    pub const GFX9_MSB: Field = user_sgpr_msb(28).on(F::only(Gfx9));
    pub const GFX10_MSB: Field = user_sgpr_msb(27).on(F::since(Gfx10));
}
use rows::*;

#[rustfmt::skip]
pub const RSRC1_PS: &[Field] = &within(GRAPHICS, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, WG_RR_EN, DEBUG_MODE, IEEE_MODE, DISABLE_PERF,
    cu_group(24, "cu_group_disable"), cache_ctl(25), mem_ordered(25).on(F::span(Gfx10, Gfx115)), fwd_progress(26),
    flag(27, "load_provoking_vtx", "pvx").on(F::since(Gfx103))
        .about("Tells the pixel shader which vertex of its primitive is the provoking one. A shader that reads raw per-vertex attributes needs that."),
    cdbg_user(28), fp16_ovfl(29), former_mem_ordered(25),
]);

#[rustfmt::skip]
pub const RSRC1_VS: &[Field] = &within(VERTEX_STAGE, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, DEBUG_MODE, IEEE_MODE,
    input_vgprs(24, "vgpr_comp_cnt"), cu_group(26, "cu_group_enable"), cache_ctl(27), mem_ordered(27), fwd_progress(28),
    cdbg_user(30), fp16_ovfl(31),
]);

#[rustfmt::skip]
pub const RSRC1_GS: &[Field] = &within(GRAPHICS, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, WG_RR_EN, DEBUG_MODE, IEEE_MODE, DISABLE_PERF,
    cu_group(24, "cu_group_enable"), cache_ctl(25), mem_ordered(25).on(F::span(Gfx10, Gfx115)), fwd_progress(26), wgp_mode(27),
    cdbg_user(28), input_vgprs(29, "gs_vgpr_comp_cnt").on(F::since(Gfx9)), fp16_ovfl(31), former_mem_ordered(25),
]);

#[rustfmt::skip]
pub const RSRC1_ES: &[Field] = &within(SEPARATE_STAGES, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, DEBUG_MODE, IEEE_MODE,
    input_vgprs(24, "vgpr_comp_cnt"), cu_group(26, "cu_group_enable"), cache_ctl(27), cdbg_user(30), fp16_ovfl(31),
]);

#[rustfmt::skip]
pub const RSRC1_HS: &[Field] = &within(GRAPHICS, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, WG_RR_EN, DEBUG_MODE, IEEE_MODE, DISABLE_PERF,
    cache_ctl(24), mem_ordered(24).on(F::span(Gfx10, Gfx115)), fwd_progress(25), wgp_mode(26), cdbg_user(27),
    input_vgprs(28, "ls_vgpr_comp_cnt").on(F::since(Gfx9)), fp16_ovfl(30), former_mem_ordered(24),
]);

#[rustfmt::skip]
pub const RSRC1_LS: &[Field] = &within(SEPARATE_STAGES, [
    VGPRS, SGPRS, UNUSED_SGPRS, PRIORITY, FLOAT_MODE, PRIV, DX10_CLAMP, DEBUG_MODE, IEEE_MODE,
    input_vgprs(24, "vgpr_comp_cnt"), cache_ctl(26), cdbg_user(29), fp16_ovfl(30),
]);

#[rustfmt::skip]
pub const RSRC2_PS: &[Field] = &within(GRAPHICS, [
    SCRATCH_EN, USER_SGPR, TRAP_PRESENT,
    flag(7, "wave_cnt_en", "cnt")
        .about("By its name, passes the wave a running count of the stage's waves. The details are not publicly documented."),
    bits(15, 8, "extra_lds_size", "extra LDS").holds(Setting::Lds).reads(Reading::PixelLds).seen_in_llc().also(&["ps_extra_lds_size"])
        .about("The LDS that each wave gets beyond what holds its interpolation data, in blocks. \
            The block doubled from 512 to 1024 bytes on gfx11 while the compute shader's stayed, so a value carried over asks for twice as much."),
    excp_en(16, 7).on(GFX6), excp_en(16, 9).on(AFTER_GFX6),
    flag(25, "load_collision_waveid", "col").on(F::since(Gfx9))
        .about("Passes an SGPR that names the latest earlier wave to cover the same pixels. \
            Shaders that must run in primitive order wait for that wave."),
    flag(26, "load_intrawave_collision", "icl").on(F::since(Gfx9))
        .about("Passes an SGPR that marks where pixels within this wave overlap. \
            Shaders that must run in primitive order then take those parts in turn."),
    GFX9_SKIP, GFX9_MSB, GFX10_MSB, shared_vgpr_cnt(28),
]);

#[rustfmt::skip]
pub const RSRC2_VS: &[Field] = &within(VERTEX_STAGE, [
    SCRATCH_EN, USER_SGPR, TRAP_PRESENT, oc_lds_en(7),
    stream_out_base(8, "so_base0_en", "so0"), stream_out_base(9, "so_base1_en", "so1"),
    stream_out_base(10, "so_base2_en", "so2"), stream_out_base(11, "so_base3_en", "so3"),
    flag(12, "so_en", "so")
        .about("Passes the stream-out state and write index in SGPRs. A shader that saves its vertices to memory needs both."),
    excp_en(13, 7).on(GFX6), excp_en(13, 9).on(AFTER_GFX6),
    flag(22, "pc_base_en", "pcb").on(F::since(Gfx9)).about(UNDOCUMENTED),
    flag(24, "dispatch_draw_en", "ddr").on(F::since(Gfx8)).about(UNDOCUMENTED),
    GFX9_SKIP, GFX9_MSB, GFX10_MSB, shared_vgpr_cnt(28),
]);

#[rustfmt::skip]
pub const RSRC2_GS: &[Field] = &within(GRAPHICS, [
    SCRATCH_EN, USER_SGPR, TRAP_PRESENT, excp_en(7, 7).on(GFX6), excp_en(7, 9).on(AFTER_GFX6),
    input_vgprs(16, "es_vgpr_comp_cnt").on(F::since(Gfx9)), oc_lds_en(18).on(F::since(Gfx9)), lds_size(19, 8).on(F::since(Gfx9)),
    GFX9_SKIP, GFX9_MSB, GFX10_MSB, shared_vgpr_cnt(28),
]);

#[rustfmt::skip]
pub const RSRC2_ES: &[Field] = &within(SEPARATE_STAGES, [
    SCRATCH_EN, USER_SGPR, TRAP_PRESENT, oc_lds_en(7), excp_en(8, 7).on(GFX6), excp_en(8, 9).on(AFTER_GFX6), lds_size(20, 9),
]);

#[rustfmt::skip]
pub const RSRC2_HS: &[Field] = &within(GRAPHICS, [
    SCRATCH_EN, USER_SGPR, TRAP_PRESENT, oc_lds_en(7).on(NOT_GFX9),
    flag(8, "tg_size_en", "inf").holds(Setting::GroupInfo).on(NOT_GFX9)
        .about("Adds an SGPR that says how many waves the work-group has. gfx9 alone lacks this bit, so the fields above it sit lower there."),
    excp_en(9, 7).on(GFX6), excp_en(7, 9).on(F::only(Gfx9)), excp_en(9, 9).on(NOT_GFX9.without(GFX6)),
    lds_size(16, 9).on(F::only(Gfx9)), lds_size(18, 9).on(F::since(Gfx10)),
    GFX9_SKIP, GFX9_MSB, GFX10_MSB, shared_vgpr_cnt(28),
]);

#[rustfmt::skip]
pub const RSRC2_LS: &[Field] = &within(SEPARATE_STAGES, [
    SCRATCH_EN, USER_SGPR, TRAP_PRESENT, lds_size(7, 9), excp_en(16, 7).on(GFX6), excp_en(16, 9).on(AFTER_GFX6),
]);
