//! What a kernel asks for past its processor's limits. The checks report it, and it leaves no occupancy.

use super::kernel::Kernel;
use crate::descriptor::Packet;
use crate::target::Agprs;

/// An operand has eight bits for a VGPR or an AGPR.
pub(super) const NAMES_OF_A_KIND: u32 = 256;
/// Drivers and profilers give this many for a full set.
const SGPRS_WITH_TEMPORARIES: u32 = 128;

impl Kernel<'_> {
    /// The most VGPRs that a wave can have beside its shared ones.
    pub(super) fn most_vgprs(&self) -> u32 {
        (self.processor.max_vgprs()).saturating_sub(self.shared_vgprs())
    }

    /// A count of SGPRs that no wave can have.
    pub(super) fn excess_sgprs(&self) -> Option<u32> {
        (self.metadata.sgprs).filter(|&it| self.rests_on_counts() && it > SGPRS_WITH_TEMPORARIES)
    }

    /// A count of AGPRs on a processor that has none.
    pub(super) fn absent_agprs(&self) -> Option<u32> {
        let has_none = self.processor.agprs() == Agprs::None;
        (self.metadata.agprs).filter(|&it| it > 0 && has_none && self.rests_on_counts())
    }

    /// Each part of a unified file whose count is more than code can name, with that part's name.
    pub(super) fn unnameable_vgprs(&self) -> impl Iterator<Item = (u32, &'static str)> {
        let is_unified = self.processor.agprs() == Agprs::Unified;
        let agprs = (self.metadata.agprs).filter(|_| is_unified && self.rests_on_counts());
        let all = self.metadata.vgprs.unwrap_or(0);
        let parts = move |agprs| [(all.saturating_sub(agprs), "arch VGPRs"), (agprs, "AGPRs")];
        (agprs.into_iter().flat_map(parts)).filter(|&(count, _)| count > NAMES_OF_A_KIND)
    }

    /// The scratch that the kernel or its launch asks for each lane, if a lane cannot have as much.
    pub(super) fn excess_scratch(&self) -> Option<u32> {
        let packet = self.descriptor.facts.launch.packet();
        let asked = self.scratch.max(packet.and_then(Packet::scratch_bytes));
        asked.filter(|&scratch| scratch > self.most_scratch())
    }
}
