//! DPP and SDWA: a dword behind a vector instruction that holds its real first source.

use crate::table::{Bits, Encoding, Kind, Position, Role, Word};

#[derive(Clone, Copy)]
pub(crate) struct Extension {
    src0: u16,
    src1_is_scalar: bool,
    /// Where a comparison puts its result, if not in VCC.
    sdst: Option<u16>,
}

impl Extension {
    /// The extension behind an instruction of `dwords`, if its first source asks for one.
    #[inline]
    pub fn of(encoding: &Encoding, word: &Word, dwords: u8, major: u8) -> Option<Self> {
        let code = encoding.src0.of(word);
        if !matches!(code, 233 | 234 | 249 | 250) {
            return None;
        }
        let is_short = dwords == 1;
        let is_sdwa = match (code, major) {
            (249, 8..=10) if encoding.sdwa => true,
            (250, 8..=9) | (233 | 234 | 250, 10) if is_short => false,
            (233 | 234 | 250, 11..) => false,
            _ => return None,
        };
        let field = |shift: u8, count| Bits::new(dwords * 32 + shift, count).of(word) as u16;
        let is_on = |shift| is_sdwa && major >= 9 && field(shift, 1) == 1;
        Some(Self {
            src0: field(0, 8) + if is_on(23) { 0 } else { 256 },
            src1_is_scalar: is_on(31),
            sdst: (encoding.sdwa_sdst && is_on(15)).then(|| field(8, 7)),
        })
    }

    /// The code of the operand that would be `code` without the extension.
    pub fn redirect(self, role: Role, code: u32) -> u32 {
        match (role.position, self.sdst) {
            (Position::Src0, _) => self.src0.into(),
            (Position::Src1, _) if self.src1_is_scalar => code % 256,
            (Position::Other, Some(sdst)) if role.kind == Kind::Source => sdst.into(),
            _ => code,
        }
    }
}
