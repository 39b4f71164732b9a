//! What a row of a table needs of the analyses, from one reading of the descriptor.

use super::kernel::Kernel;
use super::occupancy::{Limits, Model, NextWave};
use super::summary::{Resources, resources_of};
use crate::descriptor::Descriptor;

pub(crate) struct Figures {
    pub resources: Resources,
    pub used_vgprs: Option<u32>,
    pub used_sgprs: Option<u32>,
    pub limits: Option<Limits>,
    pub next_wave: Option<NextWave>,
}

pub(crate) fn figures(descriptor: &Descriptor) -> Figures {
    let kernel = Kernel::new(descriptor);
    let model = Model::new(&kernel);
    Figures {
        resources: resources_of(&kernel, model),
        used_vgprs: kernel.used_vgprs(),
        used_sgprs: kernel.used_sgprs(),
        limits: model.map(|model| model.limits().into_iter().collect()),
        next_wave: model.and_then(|model| model.next_wave()),
    }
}
