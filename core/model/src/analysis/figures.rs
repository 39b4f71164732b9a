//! What a row of a table needs of the analyses, from one reading of the descriptor.

use super::kernel::Kernel;
use super::occupancy::{Limits, Model, NextWave, given_workgroup};
use super::resources::{Resources, resources_of};
use crate::descriptor::Descriptor;

pub struct Figures {
    pub resources: Resources,
    pub used_vgprs: Option<u32>,
    pub used_sgprs: Option<u32>,
    pub limits: Option<Limits>,
    pub next_wave: Option<NextWave>,
    /// The work-group size that the launch or the metadata gives.
    pub workgroup_size: Option<u32>,
}

pub fn figures(descriptor: &Descriptor) -> Figures {
    let kernel = Kernel::new(descriptor);
    let model = Model::new(&kernel);
    Figures {
        resources: resources_of(&kernel, model),
        used_vgprs: kernel.used_vgprs(),
        used_sgprs: kernel.used_sgprs(),
        limits: model.map(|model| model.limits().into_iter().collect()),
        next_wave: model.and_then(|model| model.next_wave()),
        workgroup_size: given_workgroup(&kernel).map(|(size, _)| size),
    }
}
