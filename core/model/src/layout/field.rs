use super::{Setting, Stage};
use crate::target::Families;

/// How a raw value turns into a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The value says it all.
    Number,
    /// An address or a mask.
    Hex,
    /// Two's complement, followed by a unit that may be empty.
    Signed(&'static str),
    /// What 0 and 1 mean.
    Flag(&'static str, &'static str),
    /// A name for each value from 0. An empty or missing name is undefined.
    Choice(&'static [&'static str]),
    /// `(value + bias) × step` of a plural unit.
    Count {
        bias: u32,
        step: u32,
        unit: &'static str,
    },
    /// Two to the power of the value, of a plural unit.
    Log2(&'static str),
    /// Blocks of VGPRs less one; the block follows the processor and the wave size.
    Vgprs,
    /// Blocks of a compute shader's LDS; the block follows the processor.
    ComputeLds,
    /// Blocks of a pixel shader's LDS; the block follows the processor.
    PixelLds,
    /// Blocks of one wave's scratch; the block follows the processor.
    WaveScratch,
    /// A name for each bit from the lowest.
    Mask(&'static [&'static str]),
    /// Two rounding modes and two denormal modes.
    FloatMode,
}

/// Who gives a field its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The compiler.
    Compiler,
    /// The command processor, at dispatch. A kernel descriptor must hold zero.
    Dispatch,
    /// Nobody: the hardware ignores it on this processor.
    Unused,
    /// Nobody: it must be zero.
    Reserved,
    /// Not known: no layout of these bits is published for this processor.
    Unknown,
}

/// One row of a table: a range of bits and what it means on some processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The name within its word.
    pub name: &'static str,
    /// A few letters that fit under the bits.
    pub label: &'static str,
    /// The lowest bit, counted within the word.
    pub low: usize,
    /// The number of bits.
    pub width: usize,
    /// Where the row applies.
    pub families: Families,
    /// Those of `families` where no published table has the row, and it rests on what llc writes.
    pub measured: Families,
    /// Who gives the value.
    pub role: Role,
    /// What hardware headers, LLVM's comments and older formats call it.
    pub aliases: &'static [&'static str],
    /// The assembler directives that decide it.
    pub directives: &'static [&'static str],
    /// What it does.
    pub about: &'static str,
    #[doc(hidden)]
    pub reading: Reading,
    #[doc(hidden)]
    pub setting: Option<Setting>,
    /// Whether llc writes the field even for families whose table is not published.
    pub(super) llc_writes: bool,
}

/// Starts a row for bits `high:low`, on every processor.
pub(super) const fn bits(
    high: usize,
    low: usize,
    name: &'static str,
    label: &'static str,
) -> Field {
    Field {
        name,
        label,
        low,
        width: high - low + 1,
        families: Families::ALL,
        measured: Families::NONE,
        llc_writes: false,
        role: Role::Compiler,
        aliases: &[],
        directives: &[],
        about: "",
        reading: Reading::Number,
        setting: None,
    }
}

/// Starts a row for one bit that is off or on.
pub(super) const fn flag(bit: usize, name: &'static str, label: &'static str) -> Field {
    bits(bit, bit, name, label).means("off", "on")
}

/// Starts a row for a whole word of `size` bytes.
pub(super) const fn scalar(size: usize, name: &'static str, label: &'static str) -> Field {
    bits(size * 8 - 1, 0, name, label)
}

impl Field {
    pub(super) const fn on(self, families: Families) -> Self {
        Self { families, ..self }
    }

    pub(super) const fn seen_in_llc(mut self) -> Self {
        self.llc_writes = true;
        self
    }

    /// A row that no published table has.
    pub(super) const fn only_in_llc(mut self, families: Families) -> Self {
        self.measured = families;
        self.on(families).seen_in_llc()
    }

    pub(super) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(super) const fn reads(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    pub(super) const fn holds(mut self, setting: Setting) -> Self {
        self.setting = Some(setting);
        self
    }

    pub(super) const fn means(self, clear: &'static str, set: &'static str) -> Self {
        self.reads(Reading::Flag(clear, set))
    }

    pub(super) const fn counts(self, step: u32, unit: &'static str) -> Self {
        self.reads(Reading::Count {
            bias: 0,
            step,
            unit,
        })
    }

    pub(super) const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn set_by(self, directives: &'static [&'static str]) -> Self {
        Self { directives, ..self }
    }

    pub(super) const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Whether this is one bit that is off or on.
    pub fn is_flag(&self) -> bool {
        matches!(self.reading, Reading::Flag(..))
    }

    /// The name of this value, where the field is a choice and defines it.
    #[doc(hidden)]
    pub fn choice(&self, raw: u64) -> Option<&'static str> {
        let name = self.choices()?.get(usize::try_from(raw).ok()?)?;
        Some(*name).filter(|name| !name.is_empty())
    }

    /// A name for each value from 0, where the field is a choice. An empty name is undefined.
    pub fn choices(&self) -> Option<&'static [&'static str]> {
        match self.reading {
            Reading::Choice(names) => Some(names),
            _ => None,
        }
    }
}

/// The row that stands for every bit that no other row claims.
pub(super) static RESERVED: Field = bits(0, 0, "reserved", "").reads(Reading::Hex).role(Role::Reserved).about(
    "These bits have no meaning on this processor and should be zero. \
     Where they are set, the bytes were most likely made for another processor or read at the wrong offset.",
);

/// The same, where the word's layout is not published.
pub(super) static UNKNOWN: Field = bits(0, 0, "unknown", "")
    .reads(Reading::Hex)
    .role(Role::Unknown)
    .about(
        "No layout of these bits is published for this processor. \
     Other generations' layouts differ too much to stand in, so the bits are shown raw.",
    );

/// A register, or a member of a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word {
    /// The prefix of its fields' ids. Empty for a plain number, whose one field carries the name.
    pub name: &'static str,
    /// A word or two for the byte view.
    pub label: &'static str,
    /// The size in bytes.
    pub size: usize,
    /// The rows for every processor. Bits that none claims are reserved.
    pub fields: &'static [Field],
    /// The families whose layout of the word is published. Elsewhere unclaimed bits are unknown.
    pub known: Families,
    /// The byte offset in a structure; a register's byte address.
    #[doc(hidden)]
    pub at: usize,
    /// The one shader stage that a register belongs to.
    #[doc(hidden)]
    pub stage: Option<Stage>,
    /// The variants of its layout that have it; empty for all.
    #[doc(hidden)]
    pub variants: &'static [&'static str],
}

impl Word {
    pub(super) const fn known_on(self, known: Families) -> Self {
        Self { known, ..self }
    }

    pub(super) const fn only_in(self, variants: &'static [&'static str]) -> Self {
        Self { variants, ..self }
    }

    pub(super) const fn of(mut self, stage: Stage) -> Self {
        self.stage = Some(stage);
        self
    }
}

/// A word of several fields.
pub(super) const fn packed(
    at: usize,
    size: usize,
    name: &'static str,
    label: &'static str,
    fields: &'static [Field],
) -> Word {
    Word {
        name,
        label,
        size,
        fields,
        known: Families::ALL,
        at,
        stage: None,
        variants: &[],
    }
}

/// A word that is one number.
pub(super) const fn plain(at: usize, field: &'static [Field; 1]) -> Word {
    packed(at, field[0].width / 8, "", field[0].label, field)
}

/// Bytes that hold nothing.
pub(super) const fn padding(at: usize, size: usize) -> Word {
    packed(at, size, "", "", &[])
}
