//! Runs of registers.

use core::fmt;

/// The most SGPRs that a processor has. A run of them may go on into VCC, which comes next.
pub(crate) const SGPRS: u16 = 106;

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum File {
    /// `v0` and up.
    Vgpr,
    /// `a0` and up.
    Agpr,
    /// `s0` and up.
    Sgpr,
    /// The trap handler's `ttmp0` and up. From gfx12, some of them bring the work-group's id.
    Ttmp,
    /// The pair `vcc`.
    Vcc,
    /// The pair `exec`.
    Exec,
    /// The pair `flat_scratch`, from gfx7 to gfx9.
    FlatScratch,
    /// The pair `xnack_mask`, on gfx8 and gfx9.
    XnackMask,
    /// The pair `tba`, up to gfx8.
    TrapBase,
    /// The pair `tma`, up to gfx8.
    TrapMemory,
    /// `m0`.
    M0,
    /// The scalar condition bit.
    Scc,
}

/// Neighbouring registers, such as `s[4:7]`, `v0` or `vcc_hi`. A 16-bit half counts as its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Registers {
    /// Their kind.
    pub file: File,
    /// The number of the first. In a pair such as `vcc`, 0 is the low register.
    pub first: u16,
    /// How many there are.
    pub count: u8,
}

impl Registers {
    /// `count` registers from `first` up.
    pub const fn new(file: File, first: u16, count: u8) -> Self {
        Self { file, first, count }
    }

    /// The number after the last.
    pub fn end(self) -> u16 {
        self.first.saturating_add(self.count.into())
    }

    /// Each register by itself.
    pub fn each(self) -> impl Iterator<Item = Self> {
        (self.first..self.end()).map(move |number| Self::new(self.file, number, 1))
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, is_numbered) = match self.file {
            File::Vgpr => ("v", true),
            File::Agpr => ("a", true),
            File::Sgpr => ("s", true),
            File::Ttmp => ("ttmp", true),
            File::Vcc => ("vcc", false),
            File::Exec => ("exec", false),
            File::FlatScratch => ("flat_scratch", false),
            File::XnackMask => ("xnack_mask", false),
            File::TrapBase => ("tba", false),
            File::TrapMemory => ("tma", false),
            File::M0 => return f.write_str("m0"),
            File::Scc => return f.write_str("scc"),
        };
        f.write_str(name)?;
        match (is_numbered, self.count, self.first) {
            (true, 0 | 1, first) => write!(f, "{first}"),
            (true, _, first) => write!(f, "[{first}:{}]", self.end() - 1),
            (false, 1, 0) => f.write_str("_lo"),
            (false, 1, _) => f.write_str("_hi"),
            (false, ..) => Ok(()),
        }
    }
}
