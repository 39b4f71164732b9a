//! What would make more waves resident.

use alloc::vec::Vec;

use super::{Cut, LARGEST_WORKGROUP, Limit, Model};

impl Model<'_> {
    /// The fewest work-groups, and wave slots a SIMD, that make a gain, if the slots and barriers allow one.
    fn next_gain(&self) -> Option<(u32, u32)> {
        let resident = self.resident_waves();
        let mut groups = 1..=self.groups(self.maximum(), 0);
        let groups = groups.find(|&groups| self.waves_of(groups) > resident)?;
        let slots = match self.needs_whole_groups() {
            true => self.waves_of(groups),
            false => resident + 1,
        };
        (self.size <= LARGEST_WORKGROUP).then_some((groups, slots))
    }

    /// The smallest cuts that together gain a resident wave. Waves come in whole work-groups, so a smaller one gains nothing.
    pub(super) fn cuts(&self) -> Vec<Cut> {
        let Some((groups, slots)) = self.next_gain() else {
            return Vec::new();
        };
        let (processor, lanes) = (self.kernel.processor, self.kernel.lanes);
        let cut = |limit, from, most: u32, block: u32| Cut {
            limit,
            from,
            to: most / block * block,
        };
        let sgprs = (processor.total_sgprs() / slots).saturating_sub(self.trap_handler_sgprs());
        let lds = (self.lds_pool() / groups).min(processor.max_lds());
        let mut cuts = Vec::from([
            cut(
                Limit::Vgprs,
                self.vgprs,
                (processor.total_vgprs(lanes) / slots).min(self.kernel.most_vgprs()),
                processor.vgpr_allocation_granule(lanes),
            ),
            cut(
                Limit::Sgprs,
                self.sgprs,
                sgprs,
                processor.sgpr_allocation_granule(),
            ),
            // The hardware's block may be larger than the compiler's, and a cut must be real.
            cut(
                Limit::Lds,
                self.lds,
                lds,
                processor.lds_allocation_granule(),
            ),
        ]);
        cuts.retain(|cut| cut.from > cut.to);
        let is_fixed = |cut: &Cut| cut.limit == Limit::Sgprs && processor.has_sgpr_init_bug();
        // With fewer VGPRs it would only spill more.
        let is_short = |cut: &Cut| {
            cut.limit == Limit::Vgprs && self.excess(cut) > 0 && self.kernel.spills_vgprs()
        };
        if cuts.iter().any(|cut| is_fixed(cut) || is_short(cut)) || !self.after(&cuts).can_start() {
            cuts.clear();
        }
        cuts
    }

    /// The same kernel with no more than these registers.
    pub fn with_at_most(self, vgprs: Option<u32>, sgprs: Option<u32>) -> Self {
        let lower = |own: u32, most: Option<u32>| own.min(most.unwrap_or(own));
        Self {
            vgprs: lower(self.vgprs, vgprs),
            sgprs: lower(self.sgprs, sgprs),
            ..self
        }
    }

    pub(super) fn after(mut self, cuts: &[Cut]) -> Self {
        for cut in cuts {
            match cut.limit {
                Limit::Vgprs => self.vgprs = cut.to,
                Limit::Sgprs => self.sgprs = cut.to,
                Limit::Lds => self.lds = cut.to,
                Limit::WorkgroupSize => self.size = cut.to,
                Limit::Scratch => {}
            }
        }
        self
    }

    /// The same kernel at the nearest work-group size that makes more waves resident.
    pub(super) fn at_better_size(&self) -> Option<Self> {
        let lanes = self.kernel.lanes;
        let sizes = (1..=LARGEST_WORKGROUP / lanes).map(|waves| Self {
            size: waves * lanes,
            ..*self
        });
        sizes
            .filter(|other| other.resident_waves() > self.resident_waves())
            .min_by_key(|other| other.size.abs_diff(self.size))
    }
}
