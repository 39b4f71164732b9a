//! Inline constants and literals: the codes from 128 to 255.

pub(crate) const LITERAL_64: u8 = 254;
pub(crate) const LITERAL: u8 = 255;
const FIRST_FLOAT: u8 = 240;
pub(crate) const INVERSE_TWO_PI: u8 = 248;

/// The inline floats in the order of their codes: their text, and their bits as f16, f32 and f64.
const FLOATS: [(&str, u16, u32, u64); 9] = [
    ("0.5", 0x3800, 0x3f00_0000, 0x3fe0 << 48),
    ("-0.5", 0xb800, 0xbf00_0000, 0xbfe0 << 48),
    ("1.0", 0x3c00, 0x3f80_0000, 0x3ff0 << 48),
    ("-1.0", 0xbc00, 0xbf80_0000, 0xbff0 << 48),
    ("2.0", 0x4000, 0x4000_0000, 0x4000 << 48),
    ("-2.0", 0xc000, 0xc000_0000, 0xc000 << 48),
    ("4.0", 0x4400, 0x4080_0000, 0x4010 << 48),
    ("-4.0", 0xc400, 0xc080_0000, 0xc010 << 48),
    ("0.15915494", 0x3118, 0x3e22_f983, 0x3fc4_5f30_6dc9_c882),
];

/// The sources that are neither registers nor numbers, by code.
pub(crate) const SPECIALS: [(u8, &str); 11] = [
    (230, "src_flat_scratch_base_lo"),
    (231, "src_flat_scratch_base_hi"),
    (235, "src_shared_base"),
    (236, "src_shared_limit"),
    (237, "src_private_base"),
    (238, "src_private_limit"),
    (239, "src_pops_exiting_wave_id"),
    (251, "src_vccz"),
    (252, "src_execz"),
    (253, "src_scc"),
    (254, "src_lds_direct"),
];

/// How an operand takes a constant, which decides the literals that have an inline code too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    B32,
    I16,
    F16,
    Bf16,
    PackedF16,
    PackedBf16,
    /// Two f16, for both of which an inline constant stands.
    SplatF16,
    I64,
    /// A 32-bit literal is the high half.
    F64,
    /// Always a literal, as in `v_fmamk_f32`.
    K32,
    K64,
    /// Always a literal, which the text spells as an inline constant where there is one.
    U32,
}

pub(crate) fn integer(code: u8) -> Option<i64> {
    match i64::from(code) {
        code @ 128..=192 => Some(code - 128),
        code @ 193..=208 => Some(192 - code),
        _ => None,
    }
}

fn float(code: u8) -> Option<&'static (&'static str, u16, u32, u64)> {
    FLOATS.get(usize::from(code.checked_sub(FIRST_FLOAT)?))
}

impl NumberType {
    pub fn is_64_bit(self) -> bool {
        matches!(self, Self::I64 | Self::F64 | Self::K64)
    }

    pub fn float_text(self, code: u8) -> Option<&'static str> {
        match code {
            INVERSE_TWO_PI if self.is_64_bit() => Some("0.15915494309189532"),
            _ => float(code).map(|it| it.0),
        }
    }

    pub fn float_code(self, text: &str) -> Option<u8> {
        (FIRST_FLOAT..=INVERSE_TWO_PI).find(|&code| self.float_text(code) == Some(text))
    }

    /// The bits that an inline float stands for.
    pub fn float_bits(self, code: u8) -> Option<u64> {
        let &(_, half, single, double) = float(code)?;
        Some(match self {
            Self::F16 | Self::PackedF16 => half.into(),
            Self::SplatF16 => u64::from(half) * 0x1_0001,
            Self::Bf16 | Self::PackedBf16 => (single >> 16).into(),
            Self::I64 | Self::F64 | Self::K64 => double,
            Self::B32 | Self::I16 | Self::K32 | Self::U32 => single.into(),
        })
    }

    /// The code that stands for a whole value of this type. gfx6 and gfx7 have none for 1/(2π).
    pub fn inline_code(self, bits: u64, major: u8) -> Option<u8> {
        let (signed, bits) = match self {
            Self::F16 | Self::Bf16 => ((bits as i16).into(), bits & 0xffff),
            _ if self.is_64_bit() => (bits as i64, bits),
            _ => ((bits as i32).into(), bits & 0xffff_ffff),
        };
        let mut floats = FIRST_FLOAT..INVERSE_TWO_PI + u8::from(major >= 8);
        match signed {
            0..=64 => Some(128 + signed as u8),
            -16..0 => Some((192 - signed) as u8),
            _ => floats.find(|&code| self.float_bits(code) == Some(bits)),
        }
    }

    /// The whole value that a literal of one dword stands for.
    pub fn widened(self, literal: u64) -> u64 {
        if self == Self::F64 {
            literal << 32
        } else {
            literal
        }
    }
}
