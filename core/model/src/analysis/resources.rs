//! The headline figures.

use super::kernel::Kernel;
use super::occupancy::Model;
use crate::descriptor::Descriptor;

/// What a kernel or shader takes. A figure is `None` where it does not apply or is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Resources {
    /// Lanes in a wave.
    pub wave_size: Option<u32>,
    /// Whether nothing records the wave size of a shader or of counts, so that the figures use the compiler's default.
    pub wave_size_assumed: bool,
    /// VGPRs as encoded; where there are only counts, as they are counted.
    pub vgprs: Option<u32>,
    /// SGPRs in the same way. The field is not used from gfx10 on.
    pub sgprs: Option<u32>,
    /// LDS for a work-group, without what a launch adds.
    pub lds_bytes: Option<u32>,
    /// Scratch for a lane.
    pub scratch_bytes: Option<u32>,
    /// Waves per SIMD, as the compiler counts them; 0 where none can start.
    pub occupancy: Option<u32>,
    /// The same, counting only work-groups that fit whole.
    pub resident_waves: Option<u32>,
    /// Whether fewer waves may fit, as nothing gives the LDS that a launch adds, or a count is missing.
    pub occupancy_is_upper_bound: bool,
}

/// The figures of the kernel list.
pub fn resources(descriptor: &Descriptor) -> Resources {
    let kernel = Kernel::new(descriptor);
    resources_of(&kernel, Model::new(&kernel))
}

pub(super) fn resources_of(kernel: &Kernel, model: Option<Model>) -> Resources {
    if !kernel.descriptor.layout().describes_code() {
        return Resources::default();
    }
    let wave_size_assumed = kernel.stated_lanes.is_none()
        && (kernel.is_shader() || kernel.rests_on_counts())
        && kernel.knows_processor();
    Resources {
        wave_size: kernel
            .stated_lanes
            .or(wave_size_assumed.then_some(kernel.lanes)),
        wave_size_assumed,
        vgprs: kernel.vgprs,
        sgprs: kernel.sgprs,
        lds_bytes: kernel.lds,
        scratch_bytes: kernel.scratch,
        occupancy: model.map(|model| model.waves()),
        resident_waves: model.map(|model| model.resident_waves()),
        occupancy_is_upper_bound: model.is_some_and(|model| model.is_upper_bound()),
    }
}
