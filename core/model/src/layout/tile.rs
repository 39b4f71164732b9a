//! The cards above a descriptor.

use alloc::string::String;
use alloc::vec::Vec;

use crate::descriptor::Descriptor;

/// The cards that a layout gets.
#[derive(Clone, Copy)]
pub enum Tiles {
    /// VGPRs, SGPRs, LDS, scratch and occupancy.
    Resources,
    Own(fn(&Descriptor) -> Vec<Tile>),
}

/// The resource that a headline figure is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileKind {
    Vgprs,
    Sgprs,
    Lds,
    Scratch,
    Spills,
    Occupancy,
    Other,
}

/// One labelled figure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Which of the headline resources it gives, if any.
    pub kind: TileKind,
    /// What is counted.
    pub label: &'static str,
    /// The figure, or a word such as `unknown`.
    pub value: String,
    /// What to read it with; may be empty.
    pub detail: String,
    /// The id of the field that it comes from.
    pub field: Option<String>,
}

pub fn tile(label: &'static str, value: String, detail: &str, field: Option<String>) -> Tile {
    Tile {
        kind: TileKind::Other,
        label,
        value,
        detail: detail.into(),
        field,
    }
}
