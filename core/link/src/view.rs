//! What a link shows.

use alloc::string::String;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Target;

use super::Excerpt;

/// What a link shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The descriptor on screen.
    pub shown: Side,
    /// The one that it is compared with.
    pub compared: Option<Side>,
    /// A bit of the selected field.
    pub selected_bit: Option<usize>,
    /// The panel beside the descriptor.
    #[doc(hidden)]
    pub panel: Panel,
    /// Set for the Code view.
    #[doc(hidden)]
    pub code: Option<Excerpt>,
    /// Set to show the descriptor alone, for an iframe.
    pub embed: Option<Embed>,
}

impl View {
    /// The descriptor with no edits and nothing selected.
    pub fn new(descriptor: Descriptor) -> Self {
        Self {
            shown: descriptor.into(),
            compared: None,
            selected_bit: None,
            panel: Panel::default(),
            code: None,
            embed: None,
        }
    }
}

/// A descriptor, and what it was before the user changed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    /// The descriptor as edited.
    pub descriptor: Descriptor,
    /// The same before its edits, if it has any. A link keeps only its bits.
    pub original: Option<Descriptor>,
    /// The target that the bytes were given for, while they are read for another.
    pub given_target: Option<Target>,
}

impl From<Descriptor> for Side {
    fn from(descriptor: Descriptor) -> Self {
        Self {
            descriptor,
            original: None,
            given_target: None,
        }
    }
}

/// The panels beside a descriptor. Links hold their places in [`Panel::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    #[default]
    Registers,
    Occupancy,
    Assembly,
    Metadata,
    File,
}

impl Panel {
    /// Every panel.
    pub const ALL: &[Self] = &[
        Self::Registers,
        Self::Occupancy,
        Self::Assembly,
        Self::Metadata,
        Self::File,
    ];
}

/// What an embedded view shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Embed {
    /// Every word.
    Descriptor,
    /// The word with this id.
    Word(String),
    /// What follows from the descriptor.
    Part(Part),
}

/// A part of the page that can be embedded by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Findings,
    Occupancy,
    Registers,
    Code,
    Comparison,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[
        Self::Findings,
        Self::Occupancy,
        Self::Registers,
        Self::Code,
        Self::Comparison,
    ];

    /// Its name in a link, which no word has.
    pub fn id(self) -> &'static str {
        ["findings", "occupancy", "registers", "code", "comparison"][self as usize]
    }
}

impl Embed {
    pub(super) fn named(id: &str) -> Self {
        let part = Part::ALL.iter().find(|part| part.id() == id);
        part.map_or_else(|| Self::Word(id.into()), |&part| Self::Part(part))
    }
}
