use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Feature, Processor, Target};

/// An ELF header's `e_flags`, with the version that says how to read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ElfFlags {
    /// The word as stored.
    pub raw: u32,
    /// 2 to 6 for HSA; `None` for PAL and Mesa, which use the v3 scheme.
    pub code_object_version: Option<u8>,
}

/// Mach values below this belong to R600, or are the flags of AMD's finalizer.
const FIRST_GCN_MACH: u8 = 0x20;

impl ElfFlags {
    /// Pairs the word with its code object version.
    pub fn new(raw: u32, code_object_version: Option<u8>) -> Self {
        Self {
            raw,
            code_object_version,
        }
    }

    /// The processor's number, unless the file leaves it to the ISA note.
    pub fn mach(self) -> Option<u8> {
        let mach = self.raw as u8;
        let finalized = self.code_object_version == Some(2) && mach < FIRST_GCN_MACH;
        (mach != 0 && !finalized).then_some(mach)
    }

    /// The target, if the flags name a known processor.
    pub fn target(self) -> Option<Target> {
        Some(self.target_for(Processor::with_mach(self.mach()?)?))
    }

    /// The flags' feature settings on a processor that was learnt some other way.
    pub fn target_for(self, processor: &'static Processor) -> Target {
        let [xnack, sramecc] = self.features();
        Target::with_features(processor, xnack, sramecc)
    }

    fn has_two_bit_features(self) -> bool {
        self.code_object_version >= Some(4)
    }

    fn features(self) -> [Feature; 2] {
        // One bit cannot tell "on" from "any"; "any" claims less.
        let one_bit = |mask: u32| {
            if self.raw & mask == 0 {
                Feature::Off
            } else {
                Feature::Any
            }
        };
        if self.has_two_bit_features() {
            [
                Feature::from_bits(self.raw >> 8),
                Feature::from_bits(self.raw >> 10),
            ]
        } else if self.code_object_version == Some(2) && self.mach().is_none() {
            [
                if self.raw & 1 == 0 {
                    Feature::Off
                } else {
                    Feature::On
                },
                Feature::Off,
            ]
        } else {
            [one_bit(0x100), one_bit(0x200)]
        }
    }

    /// Each part of the word: its name and what it says.
    pub fn describe(self) -> Vec<(&'static str, String)> {
        let processor = match (self.mach(), self.target()) {
            (Some(mach), Some(target)) => format!("{mach:#04x}: {}", target.processor.name),
            (Some(mach), None) => format!("{mach:#04x}: not a processor that kdscope knows"),
            (None, _) => "not given here".to_string(),
        };
        let setting = |feature: Feature| match feature {
            Feature::Any if !self.has_two_bit_features() => "on or any".to_string(),
            Feature::Off if !self.has_two_bit_features() => "off or unsupported".to_string(),
            _ => feature.name().to_string(),
        };
        let [xnack, sramecc] = self.features();
        let mut parts = Vec::from([
            ("processor", processor),
            ("xnack", setting(xnack)),
            ("sramecc", setting(sramecc)),
        ]);
        if self.code_object_version == Some(2) && self.mach().is_none() {
            parts.push((
                "trap handler",
                if self.raw & 2 == 0 { "off" } else { "on" }.to_string(),
            ));
        }
        if self.code_object_version >= Some(6) && self.raw >> 24 != 0 {
            parts.push(("generic version", (self.raw >> 24).to_string()));
        }
        parts
    }
}
