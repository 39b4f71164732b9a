//! A kernel in a table.

use alloc::sync::Arc;
use core::fmt;

use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::target::Target;

use super::{KernelChange, Name, Summary};

/// A kernel in a table. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The name or path of its file. The rows of a file should share one.
    pub file: Arc<str>,
    /// Its name.
    pub name: Arc<Name>,
    /// What it was built for.
    pub target: RowTarget,
    /// Its figures.
    pub summary: Summary,
    /// Whether it has edits, for the filter's `is=edited`.
    pub is_edited: bool,
    /// Its descriptor has the bytes and none of the facts.
    #[doc(hidden)]
    pub is_from_baseline: bool,
}

impl Row {
    /// A row without edits. [`Names::row`](super::Names::row) makes one of a descriptor.
    pub fn new(file: Arc<str>, name: Arc<Name>, target: RowTarget, summary: Summary) -> Self {
        Self {
            file,
            name,
            target,
            summary,
            is_edited: false,
            is_from_baseline: false,
        }
    }

    /// The most waves that a SIMD of its processor holds, to draw its occupancy against.
    pub fn wave_slots(&self) -> Option<u32> {
        Some(self.target.known()?.processor.max_waves_per_simd())
    }
}

/// What a kernel was built for. It displays as a target id, or as `unknown(0x5b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowTarget {
    /// A processor of the table.
    Known(Target),
    /// This mach value, which is not in the table.
    Unknown(u8),
}

impl RowTarget {
    /// The target, unless `source` says that it is only a placeholder.
    pub fn new(target: Target, source: ProcessorSource) -> Self {
        match source {
            ProcessorSource::Unknown(mach) => Self::Unknown(mach),
            _ => Self::Known(target),
        }
    }

    /// The target, if its processor is known.
    pub fn known(self) -> Option<Target> {
        match self {
            Self::Known(target) => Some(target),
            Self::Unknown(_) => None,
        }
    }

    /// Orders targets by generation and name. Without the low byte, which has the features, it stands for the processor.
    pub fn key(self) -> u32 {
        match self {
            Self::Known(target) => {
                let [mach, features] = target.to_bytes();
                // Mach values follow the order of release. A generic target has no stepping, and goes last.
                let name = target.processor.name;
                let stepping = u8::from_str_radix(&name[name.len() - 2..], 16).unwrap_or(u8::MAX);
                u32::from_be_bytes([
                    target.processor.family.place() as u8,
                    stepping,
                    mach,
                    features,
                ])
            }
            Self::Unknown(mach) => u32::from_be_bytes([u8::MAX, 0, mach, 0]),
        }
    }
}

impl From<&Descriptor> for RowTarget {
    fn from(descriptor: &Descriptor) -> Self {
        Self::new(descriptor.target, descriptor.facts.processor)
    }
}

impl fmt::Display for RowTarget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(target) => target.fmt(f),
            Self::Unknown(mach) => write!(f, "unknown({mach:#04x})"),
        }
    }
}

/// What can be filtered, sorted, grouped and exported: a [`Row`] or a [`KernelChange`].
pub trait Line {
    /// The kernel; of a change, the newer side if there is one.
    fn row(&self) -> &Row;

    /// How it changed, in a comparison.
    fn change(&self) -> Option<&KernelChange> {
        None
    }
}

impl Line for Row {
    fn row(&self) -> &Row {
        self
    }
}
