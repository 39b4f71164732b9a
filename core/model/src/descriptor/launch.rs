//! The sizes of a launch.

use super::{EditError, count_of};

/// The sizes of a launch, from a runtime log or the user. What neither gave is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Launch {
    /// Work-items in a work-group. Without it the metadata's size applies.
    pub workgroup_size: Option<u32>,
    /// LDS bytes on top of the kernel's fixed size.
    pub dynamic_lds: Option<u32>,
}

impl Launch {
    /// Reads a typed work-group size: `1,024`, `256 work-items` or `16 × 16 × 1`.
    pub fn parse_workgroup_size(text: &str) -> Result<u32, EditError> {
        const UNIT: &str = "work-items";
        let is_hex = text.trim().to_ascii_lowercase().starts_with("0x");
        let sides = text.splitn(3, |c| c == '×' || (!is_hex && matches!(c, 'x' | 'X')));
        let volume = sides
            .map(|side| count_of(side, UNIT, 1).map(u128::from))
            .product::<Result<u128, _>>()?;
        u32::try_from(volume).map_err(|_| EditError::Range(alloc::format!("1 to {}", u32::MAX)))
    }

    /// Reads a typed amount of dynamic LDS: `65,536`, `4096 B` or `24.5 KiB`.
    pub fn parse_dynamic_lds(text: &str) -> Result<u32, EditError> {
        count_of(text, "bytes", 0)
    }
}
