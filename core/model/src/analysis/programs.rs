//! The machine code of the examples. The build script reads it, so that what shows an example needs no decoder.

use kdscope_isa::Wave::{self, Wave32, Wave64};

/// A few instructions, and how to read them.
#[derive(Clone, Copy, PartialEq)]
pub struct Program {
    pub processor: &'static str,
    pub wave: Wave,
    pub words: &'static [u32],
}

const fn program(processor: &'static str, wave: Wave, words: &'static [u32]) -> Program {
    Program {
        processor,
        wave,
        words,
    }
}

/// `v_mov_b32 v13, 0`, `s_endpgm`.
pub const NAMING_V13: Program = program("gfx942", Wave64, &[0x7e1a_0280, 0xbf81_0000]);

/// `v_accvgpr_write_b32 a0, 0`, `v_mov_b32 v13, 0`, `s_endpgm`.
pub const NAMING_A0_AND_V13: Program = program(
    "gfx942",
    Wave64,
    &[0xd3d9_4000, 0x1800_0080, 0x7e1a_0280, 0xbf81_0000],
);

/// `s_mov_b32 s12, 1`, `s_mov_b64 vcc, 0`, `s_endpgm`.
pub const NAMING_S12_AND_VCC: Program =
    program("gfx90a", Wave64, &[0xbe8c_0081, 0xbeea_0180, 0xbf81_0000]);

/// `s_load_dwordx2 s[4:5], s[0:1], 0`, `v_mov_b32 v1, s3`, `s_waitcnt lgkmcnt(0)`, `global_store_dword v0, v1, s[4:5]`, `s_endpgm`.
pub const READING_S3: Program = program(
    "gfx942",
    Wave64,
    &[
        0xc006_0100,
        0,
        0x7e02_0203,
        0xbf8c_c07f,
        0xdc70_8000,
        0x0004_0100,
        0xbf81_0000,
    ],
);

/// Copies a dword for each work-item from its first argument to its second, and writes to LDS and to the stack on the way.
#[rustfmt::skip]
pub const STAGING: Program = program("gfx942", Wave64, &[
    0xc00a_0100, 0x0000_0000, // s_load_dwordx4 s[4:7], s[0:1], 0x0
    0x2402_0082,              // v_lshlrev_b32 v1, 2, v0
    0xd81a_1000, 0x0000_0001, // ds_write_b32 v1, v0 offset:4096
    0xdc70_403c, 0x007f_0000, // scratch_store_dword off, v0, off offset:60
    0xbf8c_c07f,              // s_waitcnt lgkmcnt(0)
    0xdc50_8000, 0x0204_0001, // global_load_dword v2, v1, s[4:5]
    0xbf8c_0f70,              // s_waitcnt vmcnt(0)
    0xdc70_8000, 0x0006_0201, // global_store_dword v1, v2, s[6:7]
    0xbf81_0000,              // s_endpgm
]);

/// `s_and_saveexec_b32 s2, vcc_lo`, `s_or_b32 exec_lo, exec_lo, s2`, `s_endpgm`.
pub const MASKING_32_LANES: Program =
    program("gfx1100", Wave32, &[0xbe82_206a, 0x8c7e_027e, 0xbfb0_0000]);

/// The same, read for the wrong wave size.
pub const MASKING_32_OF_64_LANES: Program = Program {
    wave: Wave64,
    ..MASKING_32_LANES
};

/// Every program that the build script reads.
pub const ALL: &[Program] = &[
    NAMING_V13,
    NAMING_A0_AND_V13,
    NAMING_S12_AND_VCC,
    READING_S3,
    STAGING,
    MASKING_32_LANES,
    MASKING_32_OF_64_LANES,
];
