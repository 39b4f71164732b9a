//! The fixed labels by which kdscope's own output is read when it is pasted back.
//!
//! Writers and readers both use these constants. Stored text has them too, so they must not change.

/// Starts the comment at the top of an export.
pub const HEADER: &str = "kdscope:";
/// Follows a target that the input did not state.
pub const ASSUMED: &str = "(assumed)";

/// In front of an occupancy that is an upper bound.
pub const AT_MOST: char = '≤';
/// The JSON key and the column that say the same.
pub const IS_UPPER_BOUND: &str = "occupancy_is_upper_bound";
/// In the text of `show` and in a bug report: starts the row with the occupancy.
pub const OCCUPANCY_ROW: &str = "Occupancy";

/// In the text of `show`: stands for an empty name.
pub const UNNAMED: &str = "(unnamed)";
/// In the text of `show`: the row with a mangled name.
pub const SYMBOL_ROW: &str = "symbol";
/// In the text of `show`: the row with the target.
pub const TARGET_ROW: &str = "target";
/// In the text of `show`: the row with the layout's title.
pub const LAYOUT_ROW: &str = "layout";
/// In the text of `show`: starts the heading above the counts of a kernel that has no bytes.
pub const COUNTS: &str = "Counts, as";

/// In a bug report: starts the item with a mangled name.
pub const SYMBOL_ITEM: &str = "Symbol:";
/// In a bug report: the earlier of two descriptors.
pub const BEFORE: &str = "Before";
/// In a bug report: starts the heading above a descriptor's rows of bytes.
pub const BYTES: &str = "Bytes";

/// In the text of `show`: the rows of counts.
pub mod counts {
    pub const VGPRS: &str = "VGPRs";
    pub const AGPRS: &str = "AGPRs";
    pub const SGPRS: &str = "SGPRs";
    pub const LDS_BYTES: &str = "LDS bytes";
    pub const SCRATCH_BYTES: &str = "Scratch bytes";
    pub const WAVE_SIZE: &str = "Wave size";
    pub const REPORTED_OCCUPANCY: &str = "Reported occupancy";
    pub const LARGEST_WORKGROUP: &str = "Largest work-group";
    pub const REQUIRED_WORKGROUP: &str = "Required work-group";
    pub const VGPR_SPILLS: &str = "VGPR spills";
    pub const SGPR_SPILLS: &str = "SGPR spills";
}
/// The target of a packet whose input names none.
pub const ANY_PROCESSOR: &str = "any processor";
