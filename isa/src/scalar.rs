//! What the operand codes below 256 mean.

use crate::File;
use crate::operand::Place;

/// What an operand code stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meaning {
    pub place: Place,
    /// The low bits that a wide operand ignores: a run of scalar registers is aligned, whatever they say.
    pub ignorable: u8,
    /// How many dwords behind the instruction hold the value, or [`RESERVED`].
    pub literal_dwords: u8,
}

/// A code that means nothing on the processor.
pub(crate) const RESERVED: u8 = u8::MAX;

impl Meaning {
    pub const fn plain(place: Place) -> Self {
        Self {
            place,
            ignorable: 0,
            literal_dwords: 0,
        }
    }
}

pub(crate) fn meaning(code: u8, version: (u8, u8)) -> Meaning {
    let from = |file, first: u8| Meaning {
        ignorable: 3,
        ..Meaning::plain(Place::of_register(file, (code - first).into()))
    };
    let constant = || Meaning::plain(Place::of_constant(code));
    let literal = |literal_dwords| Meaning {
        literal_dwords,
        ..Meaning::plain(Place::LITERAL)
    };
    let is_gfx125_on = version >= (12, 5);
    match (code, version.0) {
        (102..=103, 8..=9) => from(File::FlatScratch, 102),
        (104..=105, 8..=9) => from(File::XnackMask, 104),
        (104..=105, 7) => from(File::FlatScratch, 104),
        (104..=105, 6) => literal(RESERVED),
        (0..=105, _) => from(File::Sgpr, 0),
        (106..=107, _) => from(File::Vcc, 106),
        (108..=109, ..=8) => from(File::TrapBase, 108),
        (110..=111, ..=8) => from(File::TrapMemory, 110),
        (112..=123, ..=8) => from(File::Ttmp, 112),
        (108..=123, _) => from(File::Ttmp, 108),
        (124, ..=10) | (125, 11..) => from(File::M0, code),
        (125, 10) | (124, 11..) => Meaning::plain(Place::NULL),
        (126..=127, _) => from(File::Exec, 126),
        (230..=231, _) if is_gfx125_on => constant(),
        (254, _) if is_gfx125_on => literal(2),
        (128..=208 | 240..=247 | 251..=254, _) | (235..=239, 9..) | (248, 8..) => constant(),
        (255, _) => literal(1),
        _ => literal(RESERVED),
    }
}

/// A constant that is no integer.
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
