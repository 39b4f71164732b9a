//! What the kernel list shows of each descriptor.

use kdscope_core::descriptor::Descriptor;
use serde::{Deserialize, Serialize};

/// The columns that need no metadata. `None` where one does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub wave_size: Option<u32>,
    pub vgprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub lds_bytes: Option<u32>,
    pub scratch_bytes: Option<u32>,
}

impl Usage {
    pub fn of(descriptor: &Descriptor) -> Self {
        Self {
            wave_size: descriptor.stated_wave_size(),
            ..Self::default()
        }
    }
}

/// The columns that need the metadata.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Waves per SIMD.
    pub occupancy: Option<u32>,
}

impl Verdict {
    pub fn of(_descriptor: &Descriptor) -> Self {
        Self::default()
    }
}
