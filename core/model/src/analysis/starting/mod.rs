//! What each register holds when a wave starts.

mod faults;
mod map;
mod remedy;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub(super) use faults::{Fault, StartingState};
use kdscope_isa::File;
pub(super) use map::{GROUP_IDS, ITEM_IDS, system_inputs, user_inputs};
pub(crate) use map::{KERNARG_POINTER, Place, places};
pub(super) use remedy::{Remedy, remedies};

use super::kernel::Kernel;
use crate::descriptor::{Citation, Descriptor};

/// Who fills a starting register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterKind {
    /// A user SGPR, the same for every wave of the dispatch.
    User,
    /// A user SGPR that holds part of the arguments.
    Preload,
    /// A user SGPR that the count covers but nothing fills.
    Padding,
    /// An input that is enabled but lies past the user SGPR count.
    CutOff,
    /// A system SGPR, which differs from wave to wave.
    System,
    /// A trap temporary.
    Trap,
    /// A VGPR.
    Vector,
    /// The input did not give the bits that decide it.
    Unknown,
}

impl RegisterKind {
    /// A word for it, in lower case and without spaces.
    pub fn name(self) -> &'static str {
        [
            "user", "preload", "padding", "cut-off", "system", "trap", "vector", "unknown",
        ][self as usize]
    }
}

/// A register, or a run of them, as the wave finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StartingRegister {
    /// As the assembler writes it: `s[4:5]`, `ttmp9`, `v0[9:0]`. `s?` where the place is not known.
    pub register: String,
    /// What it holds.
    pub holds: String,
    /// Who fills it.
    pub kind: RegisterKind,
    /// The id of the field that enables it.
    pub field: String,
    /// The first instruction that reads it, where the code was read.
    pub first_use: Option<Citation>,
}

/// The SGPRs, trap temporaries and VGPRs of a kernel or compute shader, or the VGPRs of a pixel shader. Counts give none.
pub fn starting_registers(descriptor: &Descriptor) -> Vec<StartingRegister> {
    if !descriptor.contents().has_bits() {
        return Vec::new();
    }
    let kernel = Kernel::new(descriptor);
    let in_words = |place: Place| StartingRegister {
        register: match place.registers {
            Some(registers) => format!("{registers}{}", place.bits),
            None => if place.file == File::Vgpr { "v?" } else { "s?" }.into(),
        },
        first_use: (kernel.code.zip(place.registers)).and_then(|(code, registers)| {
            Some(code.first_use(registers, place.first_bit)?.at.clone())
        }),
        holds: place.holds.into(),
        kind: place.kind,
        field: place.slot.id(),
    };
    places(&kernel).into_iter().map(in_words).collect()
}
