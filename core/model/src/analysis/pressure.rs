//! What limited the compiler's VGPRs, for a kernel that spills.

use super::kernel::Kernel;
use super::occupancy::{LARGEST_WORKGROUP, waves_by_vgprs};
use crate::layout::Setting;

/// An instruction can name no more VGPRs, however many AGPRs share their file.
const NAMED_VGPRS: u32 = 256;

/// A work-group size, and the most VGPRs that leave room for all its waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchBound {
    /// The work-items.
    pub size: u32,
    /// The VGPRs of each wave.
    pub vgprs: u32,
}

/// Why the compiler gave a kernel no more VGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VgprCap {
    /// Its largest work-group has to fit. The second is the nearest smaller one that would allow more.
    LaunchBound(LaunchBound, LaunchBound),
    /// It has all that instructions can name.
    Processor,
    /// Neither. With its largest work-group, where that is known.
    Other(Option<LaunchBound>),
}

impl Kernel<'_> {
    /// Whether VGPRs are spilt, by the metadata or else by the code. With many to spare, what looks so is a private variable.
    pub fn spills_vgprs(&self) -> bool {
        let by_code = || {
            let own = self.descriptor.outline()?.parts.first()?;
            (4 * u32::from(own.peak?.0) >= 3 * self.vgprs?).then(|| own.vector_spills())
        };
        self.metadata.vgpr_spills.or_else(by_code) > Some(0)
    }

    fn launch_bound(&self, size: u32) -> Option<LaunchBound> {
        let processor = self.processor;
        let simds = processor.simds_per_workgroup(self.in_wgp_mode()?);
        let waves = size.div_ceil(self.lanes).div_ceil(simds);
        let granule = processor.vgpr_allocation_granule(self.lanes);
        let vgprs = processor.total_vgprs(self.lanes).checked_div(waves)? / granule * granule;
        Some(LaunchBound {
            size,
            vgprs: vgprs.min(processor.max_vgprs()),
        })
    }

    /// What stands between the kernel and more VGPRs.
    pub fn vgpr_cap(&self) -> Option<VgprCap> {
        let vgprs = self
            .vgprs
            .filter(|_| self.knows_processor() && !self.has_dynamic_vgprs())?;
        let size = self
            .metadata
            .required_workgroup_size
            .or(self.metadata.max_workgroup_size);
        let bound = size
            .filter(|&it| it <= LARGEST_WORKGROUP)
            .and_then(|it| self.launch_bound(it));
        let binding = bound.filter(|it| {
            vgprs <= it.vgprs && waves_by_vgprs(self, vgprs) == waves_by_vgprs(self, it.vgprs)
        });
        let looser = binding.and_then(|own| {
            let smaller = (0..own.size.next_power_of_two().ilog2()).rev();
            smaller
                .filter_map(|log| self.launch_bound(1 << log))
                .find(|it| it.vgprs > own.vgprs)
        });
        let has_all = vgprs >= self.processor.max_vgprs()
            || self.amount(Setting::AccumOffset) == Some(NAMED_VGPRS);
        Some(match binding.zip(looser) {
            Some((own, looser)) => VgprCap::LaunchBound(own, looser),
            None if has_all => VgprCap::Processor,
            None => VgprCap::Other(bound),
        })
    }
}
