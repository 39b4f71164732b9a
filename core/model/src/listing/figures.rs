//! The figures of a kernel that need a listing.

use alloc::vec::Vec;

use kdscope_isa::{self as isa, EntryPoint, LimitReached, Reader};

use super::Omission;
use crate::descriptor::Descriptor;

/// What the columns take from a listing, with the functions that the kernel calls. `None` stands for a limit that was reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CodeFigures {
    /// How many instructions the kernel can reach.
    pub instructions: Option<u32>,
    /// The most VGPRs and AGPRs that are live at once.
    pub live_vgprs: Option<u32>,
    /// The spills and reloads that lie inside loops.
    pub loop_spills: Option<u32>,
}

impl CodeFigures {
    /// Those of the kernel at `entry`. All the calls with one reader together take linear time.
    pub fn read(reader: &mut Reader, entry: EntryPoint, descriptor: &Descriptor) -> Self {
        let listing = reader.limited_listing(entry);
        listing.map_or_else(Self::default, |it| Self::of(&it, descriptor))
    }

    /// Those of a listing of this descriptor's code.
    pub fn of(listing: &isa::Listing, descriptor: &Descriptor) -> Self {
        let lines = listing.lines();
        let peak = |all: Vec<isa::LiveCounts>| all.iter().map(|it| it.vector()).max();
        let in_loops = |all: Vec<Option<isa::Spill>>| {
            let spills = lines.iter().zip(all).filter(|(_, spill)| spill.is_some());
            let inside = spills.filter(|(line, _)| line.innermost_loop.is_some());
            inside.count() as u32
        };
        Self {
            instructions: Some(lines.len() as u32),
            live_vgprs: listing.live_counts().ok().and_then(peak).map(u32::from),
            loop_spills: match listing.loops() {
                [] => Some(0),
                _ => spills(listing, descriptor).ok().map(in_loops),
            },
        }
    }

    /// Why a figure is missing, if one is.
    pub fn omission(&self) -> Option<Omission> {
        match (self.instructions, self.live_vgprs, self.loop_spills) {
            (None, ..) => Some(Omission::Everything),
            (Some(1..), None, _) => Some(Omission::Liveness),
            (.., None) => Some(Omission::Spills),
            _ => None,
        }
    }
}

pub(super) fn spills(
    listing: &isa::Listing,
    descriptor: &Descriptor,
) -> Result<Vec<Option<isa::Spill>>, LimitReached> {
    let metadata = descriptor.facts.metadata.as_ref();
    listing.spills(metadata.and_then(|it| it.vgpr_spills))
}
