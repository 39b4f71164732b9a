//! One numbering of all registers and constants. With it, neither the decoder nor an analysis has to branch on the kind.

use crate::{File, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Place(pub u16);

/// No operand has more registers.
pub(crate) const WIDEST: u8 = 32;

/// Each file's first place, and the place that a run of its registers may not pass.
///
/// A run of SGPRs may go on into VCC, as in the hardware. The vector files have room for the widest run from their last register.
const FILES: [(File, Place, u16); 12] = [
    (File::Sgpr, Place(0), 108),
    (File::Vcc, Place::VCC, 108),
    (File::Ttmp, Place::TTMPS, 124),
    (File::M0, Place::M0, 125),
    (File::Scc, Place::SCC, 126),
    (File::Exec, Place::EXEC, 128),
    (File::FlatScratch, Place::FLAT_SCRATCH, 130),
    (File::XnackMask, Place(130), 132),
    (File::TrapBase, Place(132), 134),
    (File::TrapMemory, Place(134), Place::SCALARS_END.0),
    (File::Vgpr, Place::VGPRS, Place::AGPRS.0),
    (File::Agpr, Place::AGPRS, Place::CONSTANTS.0),
];

impl Place {
    pub const VCC: Self = Self(106);
    pub const TTMPS: Self = Self(108);
    pub const M0: Self = Self(124);
    pub const SCC: Self = Self(125);
    pub const EXEC: Self = Self(126);
    pub const FLAT_SCRATCH: Self = Self(128);
    pub const SCALARS_END: Self = Self(136);
    pub const VGPRS: Self = Self(192);
    pub const AGPRS: Self = Self(1280);
    /// The registers end here. The operand codes from 128 to 255 follow in order.
    pub const CONSTANTS: Self = Self(1600);
    pub const NULL: Self = Self(1728);
    pub const OFF: Self = Self(1729);
    pub const LITERAL: Self = Self(1730);
    pub const LITERAL_64: Self = Self(1731);
    /// A field that holds a number.
    pub const IMMEDIATE: Self = Self(1732);
    /// In assembly, the address of a label.
    pub const LABEL: Self = Self(1733);
    /// In assembly, a constant whose value the text does not give.
    pub const UNKNOWN: Self = Self(1734);

    pub fn of_register(file: File, number: u16) -> Self {
        let start = FILES.iter().find(|it| it.0 == file);
        Self(start.map_or(0, |it| it.1.0) + number)
    }

    pub const fn of_constant(code: u8) -> Self {
        Self(Self::CONSTANTS.0 + code as u16 - 128)
    }

    pub fn is_register(self) -> bool {
        self < Self::CONSTANTS
    }

    pub fn is_scalar(self) -> bool {
        self < Self::SCALARS_END
    }

    /// Whether it is a VGPR or an AGPR.
    pub fn is_vector(self) -> bool {
        (Self::VGPRS..Self::CONSTANTS).contains(&self)
    }

    pub fn is_vgpr(self) -> bool {
        (Self::VGPRS..Self::AGPRS).contains(&self)
    }

    pub fn plus(self, count: impl Into<u16>) -> Self {
        Self(self.0 + count.into())
    }

    /// The operand code of an inline constant.
    pub fn code(self) -> Option<u8> {
        (self.0.checked_sub(Self::CONSTANTS.0)? + 128)
            .try_into()
            .ok()
    }

    fn file(self) -> (File, Self, u16) {
        FILES[FILES.partition_point(|it| it.1 <= self) - 1]
    }

    /// Whether so many registers from here lie in one file. A constant has any width.
    pub fn has_room_for(self, count: u8) -> bool {
        self >= Self::VGPRS || self.0 + u16::from(count) <= self.file().2
    }

    /// The run from here, unless this is no register.
    pub fn registers(self, count: u8) -> Option<Registers> {
        let (file, start, _) = self.is_register().then(|| self.file())?;
        Some(Registers::new(file, self.0 - start.0, count))
    }
}
