//! What the operand codes below 256 mean.

use crate::File;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Register(File, u8),
    Integer(i8),
    /// Neither a register of the wave's own nor an integer. [`name`] spells it.
    Named,
    /// The value is in this many dwords behind the instruction.
    Literal(u8),
    Reserved,
}

pub(crate) fn meaning(code: u8, version: (u8, u8)) -> Scalar {
    let from = |file, first| Scalar::Register(file, code - first);
    let is_gfx125_on = version >= (12, 5);
    match (code, version.0) {
        (102..=103, 8..=9) => from(File::FlatScratch, 102),
        (104..=105, 8..=9) => from(File::XnackMask, 104),
        (104..=105, 7) => from(File::FlatScratch, 104),
        (104..=105, 6) => Scalar::Reserved,
        (0..=105, _) => from(File::Sgpr, 0),
        (106..=107, _) => from(File::Vcc, 106),
        (108..=109, ..=8) => from(File::TrapBase, 108),
        (110..=111, ..=8) => from(File::TrapMemory, 110),
        (112..=123, ..=8) => from(File::Ttmp, 112),
        (108..=123, _) => from(File::Ttmp, 108),
        (124, ..=10) | (125, 11..) => from(File::M0, code),
        (125, 10) | (124, 11..) => Scalar::Named,
        (126..=127, _) => from(File::Exec, 126),
        (128..=192, _) => Scalar::Integer((code - 128) as i8),
        (193..=208, _) => Scalar::Integer(-((code - 192) as i8)),
        (230..=231, _) if is_gfx125_on => Scalar::Named,
        (254, _) if is_gfx125_on => Scalar::Literal(2),
        (235..=239, 9..) | (240..=247 | 251..=253, _) | (248, 8..) | (254, ..=10) => Scalar::Named,
        (255, _) => Scalar::Literal(1),
        _ => Scalar::Reserved,
    }
}

pub(crate) fn name(code: u8) -> &'static str {
    match code {
        230 => "src_flat_scratch_base_lo",
        231 => "src_flat_scratch_base_hi",
        235 => "src_shared_base",
        236 => "src_shared_limit",
        237 => "src_private_base",
        238 => "src_private_limit",
        239 => "src_pops_exiting_wave_id",
        240 => "0.5",
        241 => "-0.5",
        242 => "1.0",
        243 => "-1.0",
        244 => "2.0",
        245 => "-2.0",
        246 => "4.0",
        247 => "-4.0",
        248 => "0.15915494",
        251 => "src_vccz",
        252 => "src_execz",
        253 => "src_scc",
        254 => "src_lds_direct",
        _ => "null",
    }
}
