//! The graphics registers around the stages: pixel inputs, which stages run, and the scratch ring.

use super::common::*;
use crate::layout::Setting;
use crate::layout::field::{Field, Reading, bits, flag};
use crate::target::Families as F;
use crate::target::Family::*;

const BEFORE_GFX12: F = F::until(Gfx115);

pub const TMPRING_SIZE: &[Field] = &within(GRAPHICS, SCRATCH_RING);

const fn input(bit: usize, name: &'static str, label: &'static str, vgprs: u8) -> Field {
    flag(bit, name, label)
        .means("off", ["1 VGPR", "2 VGPRs", "3 VGPRs"][vgprs as usize - 1])
        .holds(Setting::PixelInput { vgprs })
}

const fn weights(bit: usize, name: &'static str, label: &'static str) -> Field {
    input(bit, name, label, 2).about(
        "A pair of barycentric weights for interpolating attributes: perspective-correct or linear, \
        and taken at the sample, the pixel's centre or the centroid of its covered samples, as the name says. \
        INPUT_ADDR gives an input its VGPRs and INPUT_ENA fills them. At least one kind of weights must be enabled, or the GPU hangs.",
    )
}

const fn position(bit: usize, name: &'static str, label: &'static str) -> Field {
    input(bit, name, label, 1).about(
        "One coordinate of the pixel's position as a float, for gl_FragCoord or SV_Position. \
        INPUT_ADDR gives an input its VGPR and INPUT_ENA fills it.",
    )
}

#[rustfmt::skip]
const PS_INPUTS: [Field; 17] = within(GRAPHICS, [
    weights(0, "persp_sample_ena", "pS"), weights(1, "persp_center_ena", "pC"), weights(2, "persp_centroid_ena", "pD"),
    input(3, "persp_pull_model_ena", "pul", 3)
        .about("The values 1/W, I/W and J/W at the pixel's centre. From them the shader can interpolate at any offset it likes."),
    weights(4, "linear_sample_ena", "lS"), weights(5, "linear_center_ena", "lC"), weights(6, "linear_centroid_ena", "lD"),
    input(7, "line_stipple_tex_ena", "stp", 1)
        .about("The pixel's distance along a line, as a texture coordinate. A shader can draw stippled lines with it."),
    position(8, "pos_x_float_ena", "X"), position(9, "pos_y_float_ena", "Y"),
    position(10, "pos_z_float_ena", "Z"), position(11, "pos_w_float_ena", "W"),
    input(12, "front_face_ena", "fac", 1)
        .about("Whether the primitive faces the viewer. It is gl_FrontFacing, or SV_IsFrontFace."),
    input(13, "ancillary_ena", "anc", 1)
        .about("Several small values packed into one register. The sample's number and the render target's layer are among them."),
    input(14, "sample_coverage_ena", "cov", 1)
        .about("A mask of the pixel's samples that the primitive covers. It is gl_SampleMaskIn, or SV_Coverage."),
    input(15, "pos_fixed_pt_ena", "fix", 1)
        .about("The pixel's X and Y as two 16-bit integers. It saves converting the float position."),
    bits(17, 16, "coverage_to_shader_select", "coverage").on(F::since(Gfx12))
        .about("Chooses which coverage mask the sample coverage input holds. Its values are not publicly documented for this register."),
]);
pub const PS_INPUT_ENA: &[Field] = &PS_INPUTS;
pub const PS_INPUT_ADDR: &[Field] = PS_INPUT_ENA.split_at(16).0;

#[rustfmt::skip]
pub const PS_IN_CONTROL: &[Field] = &within(GRAPHICS, [
    bits(5, 0, "num_interp", "attributes").on(BEFORE_GFX12).counts(1, "attributes")
        .about("How many per-vertex attributes the pixel shader interpolates. Each takes LDS in addition to the shader's extra LDS size."),
    flag(6, "param_gen", "gen")
        .about("Has the hardware make one more attribute, after the shader's own. It holds the coordinates within a point or line."),
    flag(7, "offchip_param_en", "off").on(F::span(Gfx9, Gfx115)).about(UNDOCUMENTED),
    flag(8, "late_pc_dealloc", "lat").on(F::span(Gfx9, Gfx115)).about(UNDOCUMENTED),
    bits(13, 9, "num_prim_interp", "per primitive").on(F::span(Gfx103, Gfx115)).counts(1, "attributes")
        .about("How many attributes come once for each primitive rather than for each vertex. Mesh shaders write such attributes."),
    flag(14, "bc_optimize_disable", "bco")
        .about("Makes the hardware always work out centroid weights. \
            Otherwise it skips them for fully covered pixels, and the shader must use the centre's weights there."),
    wave32(15, "ps_w32_en", "w32"),
]);

const WAVE_IDS: &str =
    "Gives the stage's waves consecutive ids. Shaders need them to write stream-out data in order.";
const FAST_LAUNCH: &str = "Starts the geometry stage's work-groups directly, without assembling vertices and primitives first. \
    Mesh shaders run this way.";

#[rustfmt::skip]
pub const SHADER_STAGES_EN: &[Field] = &within(GRAPHICS, [
    bits(1, 0, "ls_en", "LS").on(BEFORE_GFX12).reads(Reading::Choice(&["off", "on", "runs a compute shader"]))
        .about("Whether the local shader stage runs. It is the vertex shader of a pipeline with tessellation, and writes its results to LDS."),
    flag(2, "hs_en", "HS").about("Whether the hull shader stage runs. It is on exactly when the pipeline tessellates."),
    bits(4, 3, "es_en", "ES").on(BEFORE_GFX12).reads(Reading::Choice(&["off", "runs the domain shader", "runs the vertex shader"]))
        .about("What the export shader stage runs. It is the stage that feeds the geometry stage."),
    flag(5, "gs_en", "GS").about("Whether the pipeline has a geometry shader. Such a shader can add and drop primitives."),
    bits(7, 6, "vs_en", "VS").on(BEFORE_GFX12).reads(Reading::Choice(&["runs the vertex shader", "runs the domain shader", "runs the copy shader"]))
        .about("What the hardware's vertex stage, the last before the rasteriser, runs. After a geometry shader it only copies that shader's results."),
    flag(8, "dynamic_hs", "dhs").on(BEFORE_GFX12.without(F::only(Gfx9)))
        .about("Drivers set this together with the hull stage. What it changes is not publicly documented."),
    flag(9, "dispatch_draw_en", "ddr").on(F::span(Gfx8, Gfx103)).about(UNDOCUMENTED),
    flag(10, "dis_dealloc_accum_0", "da0").on(F::span(Gfx8, Gfx103)).about(UNDOCUMENTED),
    flag(11, "dis_dealloc_accum_1", "da1").on(F::span(Gfx8, Gfx103)).about(UNDOCUMENTED),
    flag(12, "vs_wave_id_en", "vid").on(F::span(Gfx8, Gfx115)).about(WAVE_IDS),
    flag(13, "primgen_en", "ngg").on(F::span(Gfx9, Gfx115))
        .about("Turns on next-generation geometry, NGG. The geometry stage then hands primitives to the rasteriser itself, and the vertex stage is idle."),
    flag(14, "ordered_id_mode", "oid").on(F::span(Gfx9, Gfx115)).about(UNDOCUMENTED),
    bits(18, 15, "max_primgrp_in_wave", "groups").on(F::span(Gfx9, Gfx115)).counts(1, "primitive groups")
        .about("The most primitive groups whose vertices may share one wave. Mesa writes 2."),
    bits(20, 19, "gs_fast_launch", "fast").on(F::span(Gfx9, Gfx115)).about(FAST_LAUNCH),
    flag(19, "gs_fast_launch", "fst").on(F::since(Gfx12)).about(FAST_LAUNCH),
    wave32(21, "hs_w32_en", "h32"), wave32(22, "gs_w32_en", "g32"),
    wave32(23, "vs_w32_en", "v32").on(F::span(Gfx10, Gfx115)), wave32(23, "vs_w32_en", "v32").only_in_llc(F::since(Gfx117)),
    flag(24, "ngg_wave_id_en", "nid").on(F::since(Gfx10)).about(WAVE_IDS),
    flag(25, "primgen_passthru_en", "pas").on(F::span(Gfx10, Gfx115))
        .about("Says that an NGG shader passes its primitives on unchanged. It receives them already packed for export."),
    flag(26, "primgen_passthru_no_msg", "msg").on(F::since(Gfx103))
        .about("Lets a pass-through NGG shader leave out the message that allocates its outputs. The hardware already knows how many there are."),
]);
