//! An operand, as a place in one numbering of all registers and constants.

use crate::table::{Kind, Role};
use crate::{File, Registers};

/// Registers or a constant that an instruction uses.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub(crate) place: Place,
    pub(crate) count: u8,
    pub(crate) role: Role,
}

/// A register or a constant. With one numbering, neither the decoder nor the reader has to branch on the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub u16);

/// No operand has more registers.
pub(crate) const WIDEST: u8 = 32;

/// Where each file starts, in the order of the numbering. Each has room for the widest run from its last register.
const STARTS: [(File, u16); 11] = [
    (File::Sgpr, 0),
    (File::Ttmp, 144),
    (File::Vgpr, Place::VGPRS.0),
    (File::Agpr, Place::AGPRS.0),
    (File::Vcc, 1600),
    (File::Exec, 1632),
    (File::FlatScratch, 1664),
    (File::XnackMask, 1696),
    (File::TrapBase, 1728),
    (File::TrapMemory, 1760),
    (File::M0, 1792),
];

impl Place {
    pub const VGPRS: Self = Self(192);
    pub const AGPRS: Self = Self(1280);
    /// The operand codes from 128 to 255 follow in order.
    pub const CONSTANTS: Self = Self(1824);
    pub const NULL: Self = Self::of_constant(209);
    pub const LITERAL: Self = Self::of_constant(255);
    /// A field that holds a number.
    pub const IMMEDIATE: Self = Self(1952);
    /// In assembly, the address of a label.
    pub const LABEL: Self = Self(1953);
    pub const COUNT: usize = 2048;

    pub fn of_register(file: File, number: u16) -> Self {
        let start = STARTS.iter().find(|start| start.0 == file);
        Self(start.map_or(0, |start| start.1) + number)
    }

    pub const fn of_constant(code: u8) -> Self {
        Self(Self::CONSTANTS.0 + code as u16 - 128)
    }

    pub fn is_vgpr(self) -> bool {
        (Self::VGPRS..Self::AGPRS).contains(&self)
    }

    /// The operand code of a constant.
    pub fn code(self) -> Option<u8> {
        (self.0.checked_sub(Self::CONSTANTS.0)? + 128)
            .try_into()
            .ok()
    }

    /// The value of an inline integer.
    pub fn integer(self) -> Option<i64> {
        match i64::from(self.code()?) {
            code @ 128..=192 => Some(code - 128),
            code @ 193..=208 => Some(192 - code),
            _ => None,
        }
    }
}

impl Operand {
    /// Its registers, or `None` for a constant.
    pub fn registers(&self) -> Option<Registers> {
        if self.place >= Place::CONSTANTS {
            return None;
        }
        let (file, start) = STARTS[STARTS.iter().filter(|it| it.1 <= self.place.0).count() - 1];
        Some(Registers::new(file, self.place.0 - start, self.count))
    }

    /// Whether the instruction reads it. Keeping part of a destination does not count.
    pub fn is_read(&self) -> bool {
        self.role.reads
    }

    /// Whether the instruction writes it, in whole or in part.
    pub fn is_written(&self) -> bool {
        self.role.writes
    }

    /// Whether assembly leaves it out, as it does the VCC of `s_cbranch_vccz`.
    pub fn is_implicit(&self) -> bool {
        matches!(self.role.kind, Kind::Hidden | Kind::HiddenM0)
    }

    pub(crate) fn contains(&self, place: Place) -> bool {
        place.0.wrapping_sub(self.place.0) < self.count.into()
    }

    /// Moves one of the first 256 VGPRs to the bank that `s_set_vgpr_msb` chose for its position.
    pub(crate) fn apply_banks(&mut self, vgpr_msb: u8) {
        if self.place.0.wrapping_sub(Place::VGPRS.0) < 256 {
            self.place.0 += 256 * (u16::from(vgpr_msb) >> self.role.position as u8 & 3);
        }
    }
}
