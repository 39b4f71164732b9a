use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use super::{Processor, id_in_triple};

/// What a code object asks of XNACK or SRAM ECC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    /// The processor has no such setting.
    Unsupported,
    /// The code runs either way.
    Any,
    /// The code needs it off.
    Off,
    /// The code needs it on.
    On,
}

impl Feature {
    /// Decodes the two bits that `e_flags` and links use.
    pub(crate) fn from_bits(bits: u32) -> Self {
        [Self::Unsupported, Self::Any, Self::Off, Self::On][(bits & 3) as usize]
    }

    /// Whether the code must cope with the feature being on.
    pub fn may_be_on(self) -> bool {
        matches!(self, Self::Any | Self::On)
    }

    /// `unsupported`, `any`, `off` or `on`.
    pub fn name(self) -> &'static str {
        ["unsupported", "any", "off", "on"][self as usize]
    }

    fn on_processor(self, supported: bool) -> Self {
        if supported {
            self.max(Self::Any)
        } else {
            Self::Unsupported
        }
    }
}

/// A processor and its feature settings. It parses from and displays as a target id: `gfx90a:xnack-`.
#[derive(Clone, Copy, Debug, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The processor.
    pub processor: &'static Processor,
    /// Whether memory instructions may be replayed after a page fault.
    pub xnack: Feature,
    /// Whether on-chip memory corrects errors.
    pub sramecc: Feature,
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl Target {
    /// The processor with each feature it has at "any".
    pub fn new(processor: &'static Processor) -> Self {
        Self::with_features(processor, Feature::Any, Feature::Any)
    }

    /// The processor with these settings, as far as it has them.
    pub fn with_features(processor: &'static Processor, xnack: Feature, sramecc: Feature) -> Self {
        Self {
            processor,
            xnack: xnack.on_processor(processor.has_xnack()),
            sramecc: sramecc.on_processor(processor.has_sramecc()),
        }
    }

    /// Whether `other` is this processor with every setting that this target spells out.
    pub fn selects(&self, other: &Target) -> bool {
        let agrees = |wanted, found| wanted == Feature::Any || wanted == found;
        self.processor == other.processor
            && agrees(self.xnack, other.xnack)
            && agrees(self.sramecc, other.sramecc)
    }

    /// This target, on the [variant](Processor::variant) of its processor if `chosen` names that.
    pub fn narrowed_by(self, chosen: &Target) -> Self {
        let variant = self.processor.variant();
        let variant = variant.filter(|&it| it == chosen.processor && chosen.processor.is_variant());
        Self {
            processor: variant.unwrap_or(self.processor),
            ..self
        }
    }
}

/// The target assumed for input that names none.
impl Default for Target {
    fn default() -> Self {
        Self::new(Processor::typical(super::Family::Gfx90a))
    }
}

/// Why a target id was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// No processor has this name.
    #[error("unknown processor {0:?}; names look like gfx90a, gfx1100 or kaveri, Navi31 or MI300X")]
    Processor(String),
    /// The name covers several processors.
    #[error("{name} covers several processors; choose one of {}", Vec::from_iter(.choices.iter().map(|it| it.name)).join(", "))]
    Ambiguous {
        /// The name as it was given.
        name: String,
        /// The processors to ask about.
        choices: Vec<&'static Processor>,
    },
    /// A feature is misspelt.
    #[error("unknown target feature {0:?}; write xnack+, xnack-, sramecc+ or sramecc-")]
    Feature(String),
    /// The processor cannot switch the feature on.
    #[error("{0} has no {1} setting")]
    Unsupported(&'static str, &'static str),
}

impl FromStr for Target {
    type Err = TargetError;

    /// Also takes a triple, the names of [`Processor::called`], and code object v3's `gfx906+xnack+sram-ecc`.
    fn from_str(id: &str) -> Result<Self, TargetError> {
        let id = id.trim().trim_matches('"').to_ascii_lowercase();
        let id = id_in_triple(&id).unwrap_or(id);
        // A variant's id has a colon of its own.
        let is_variant = |it: &&Processor| it.is_variant() && id.starts_with(it.id());
        let variant = Processor::with_variants().find(is_variant);
        let start = variant.map_or(0, |it| it.id().len());
        let end = id[start..]
            .find([':', '+'])
            .map_or(id.len(), |end| start + end);
        let (name, features) = id.split_at(end);
        let choices =
            Processor::named(name).map_or_else(|| Processor::called(name), |it| [it].into());
        let processor = match choices[..] {
            [only] => only,
            [] => return Err(TargetError::Processor(name.to_string())),
            _ => {
                let name = name.to_string();
                return Err(TargetError::Ambiguous { name, choices });
            }
        };
        let mut target = Self::new(processor);
        let separator = if features.starts_with('+') { '+' } else { ':' };
        for feature in features.split(separator).skip(1) {
            let (name, setting) = match (
                separator,
                feature.strip_suffix('+'),
                feature.strip_suffix('-'),
            ) {
                ('+', ..) => (feature, Feature::On),
                (_, Some(name), _) => (name, Feature::On),
                (.., Some(name)) => (name, Feature::Off),
                _ => return Err(TargetError::Feature(feature.to_string())),
            };
            let (name, slot) = match name {
                "xnack" => ("xnack", &mut target.xnack),
                "sramecc" | "sram-ecc" => ("sramecc", &mut target.sramecc),
                _ => return Err(TargetError::Feature(feature.to_string())),
            };
            if *slot != Feature::Unsupported {
                *slot = setting;
            } else if setting == Feature::On {
                return Err(TargetError::Unsupported(processor.name, name));
            }
        }
        Ok(target)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.processor.id())?;
        for (name, feature) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match feature {
                Feature::On => write!(f, ":{name}+")?,
                Feature::Off => write!(f, ":{name}-")?,
                Feature::Any | Feature::Unsupported => {}
            }
        }
        Ok(())
    }
}

const VARIANT_BIT: u8 = 1 << 4;

impl Target {
    /// The processor's mach value, then both features as in `e_flags` bits 11:8, and above them a bit for its variant.
    #[doc(hidden)]
    pub fn to_bytes(self) -> [u8; 2] {
        let variant = VARIANT_BIT * u8::from(self.processor.is_variant());
        [
            self.processor.mach,
            self.xnack as u8 | (self.sramecc as u8) << 2 | variant,
        ]
    }

    #[doc(hidden)]
    pub fn from_bytes([mach, features]: [u8; 2]) -> Option<Self> {
        let feature = |shift: u32| Feature::from_bits(u32::from(features) >> shift);
        let processor = Processor::with_mach(mach)?;
        let variant = processor.variant().filter(|_| features & VARIANT_BIT != 0);
        Some(Self::with_features(
            variant.unwrap_or(processor),
            feature(0),
            feature(2),
        ))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bytes().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Target {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(serde::Deserialize::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("unknown processor"))
    }
}
