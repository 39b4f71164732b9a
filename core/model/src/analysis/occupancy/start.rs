//! What keeps a kernel from starting at all. The compiler's rule never gives less than one wave, even then.

use super::{LARGEST_WORKGROUP, Limit, Model, SizeSource, waves_by_vgprs};

impl Model<'_> {
    /// Whether this resource alone leaves room for no wave.
    pub(super) fn is_stopped_by(&self, limit: Limit) -> bool {
        let kernel = self.kernel;
        // Where the size is only assumed or allowed, a launch of smaller work-groups may still start.
        let is_size_certain = matches!(self.source, SizeSource::Launch | SizeSource::Required);
        let crowds_out_a_group = || {
            is_size_certain
                && self.size <= LARGEST_WORKGROUP
                && self.needs_whole_groups()
                && waves_by_vgprs(kernel, self.vgprs) * self.simds() < self.waves_in_group()
        };
        match limit {
            Limit::Vgprs => {
                self.vgprs > kernel.most_vgprs()
                    || kernel.absent_agprs().is_some()
                    || kernel.unnameable_vgprs().next().is_some()
                    || crowds_out_a_group()
            }
            Limit::Sgprs => kernel.excess_sgprs().is_some(),
            Limit::Lds => self.lds > kernel.processor.max_lds(),
            Limit::WorkgroupSize => is_size_certain && self.size > LARGEST_WORKGROUP,
            Limit::Scratch => kernel.excess_scratch().is_some(),
        }
    }

    pub(super) fn can_start(&self) -> bool {
        !Limit::ALL.into_iter().any(|it| self.is_stopped_by(it))
    }
}
