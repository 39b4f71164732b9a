//! The lessons on shader registers and buffer resources.

use kdscope_model::analysis::sample;

use super::Goal::{Look, Target, Value};
use super::{Lesson, step};

const PIXEL_LDS: &str = "spi_shader_pgm_rsrc2_ps.extra_lds_size";
const FORMAT: &str = "sq_buf_rsrc_word3.format";

#[rustfmt::skip]
pub(super) const LDS_UNIT: Lesson = Lesson {
    id: "lds-unit",
    title: "The GFX11 LDS unit",
    summary: "Watch a pixel shader's LDS double while its registers stay the same.",
    steps: &[
        step(PIXEL_LDS, Look,
            "A graphics shader has no descriptor; the driver writes a list of registers. This pixel shader asks for LDS in blocks.",
            "Here 8 × 512 = 4096 bytes.",
        ).on(|| sample::registers("gfx1010", &[[0x2c0a, 0x022f_0000], [0x2c0b, 0x800], [0xa1b3, 1], [0xa1b4, 1], [0xa1b6, 0x8000]]).named("shade")),
        step(PIXEL_LDS, Target("gfx1100"),
            "The field kept its name and its bits in the next generation. Change the processor to gfx1100.",
            "Its unit doubled: now 8 × 1024 = 8192 bytes. Nothing fails, but fewer waves may fit.",
        ),
        step(PIXEL_LDS, Value(4),
            "A compiler must know the unit. Set the field to 4.",
            "That is 4096 bytes again, and the register reads 0x400.",
        ),
        step("compute_pgm_rsrc2.lds_size", Target("gfx1100"),
            "Here is a compute shader with as much LDS, back on gfx1010. Change the processor to gfx1100 once more.",
            "It still has 4096 bytes. Only the pixel shader's unit changed, so one shared constant gets one of the two wrong.",
        ).on(|| sample::registers("gfx1010", &[[0x2e00, 0x8000], [0x2e12, 0xe02f_0000], [0x2e13, 0x4_0000]]).named("reduce")),
    ],
};

#[rustfmt::skip]
pub(super) const BUFFER_CONSTANT: Lesson = Lesson {
    id: "buffer-constant",
    title: "Reading a buffer constant",
    summary: "Take the magic number in word 3 apart, and port it to a newer processor.",
    steps: &[
        step("sq_buf_rsrc_word3.data_format", Look,
            "Libraries build a buffer resource from a pointer, a size and a constant for word 3. On gfx9 that constant is often 0x00020000.",
            "All it sets is data format 32, so that the buffer counts as bound. With no stride, this is a raw buffer of 4096 bytes.",
        ).on(|| sample::buffer("gfx900", 0x0002_0000).named("raw buffer")),
        step(FORMAT, Target("gfx1030"),
            "The constant compiles for any processor. Change the processor to gfx1030.",
            "The same bits are now format 10_11_11_USCALED, and buffer-word3 warns that the buffer would not work.",
        ),
        step("sq_buf_rsrc_word3.oob_select", Value(3),
            "The bounds check no longer follows from the stride; word 3 chooses it. Set OOB_SELECT to 3.",
            "Byte offsets are checked again, and the size is back at 4096 bytes.",
        ),
        step("sq_buf_rsrc_word3.resource_level", Value(1),
            "This generation also has a bit that must be set. Turn on RESOURCE_LEVEL.",
            "The warning is gone.",
        ),
        step(FORMAT, Value(20),
            "Plain loads only need a format that is valid, but converting loads use it. Set the format to 20.",
            "That is 32_UINT, and the word reads 0x31014000: the constant that libraries use on this generation.",
        ),
    ],
};
