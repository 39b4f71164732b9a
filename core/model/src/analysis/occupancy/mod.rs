//! Waves per SIMD: the compiler's `; Occupancy:` figure, and how many of those waves are in whole work-groups.

mod advice;
mod headroom;
mod model;
mod sentences;
mod start;

use alloc::string::String;
use alloc::vec::Vec;

pub use headroom::{Limits, NextWave};
pub use model::{LARGEST_WORKGROUP, Model, UnknownLds, waves_by_vgprs};
pub(crate) use model::{given_workgroup, largest_workgroup};

use super::kernel::Kernel;
use crate::descriptor::Descriptor;
use crate::layout::Setting;

/// A resource that holds occupancy down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Vgprs,
    Sgprs,
    Lds,
    WorkgroupSize,
    /// Only where a lane cannot have as much, so that no wave starts.
    Scratch,
}

impl Limit {
    pub const ALL: [Self; 5] = [
        Self::Vgprs,
        Self::Sgprs,
        Self::Lds,
        Self::WorkgroupSize,
        Self::Scratch,
    ];

    /// The name in the `limiter` column.
    pub fn id(self) -> &'static str {
        ["vgprs", "sgprs", "lds", "workgroup", "scratch"][self as usize]
    }

    /// The name in a sentence.
    pub fn name(self) -> &'static str {
        ["VGPRs", "SGPRs", "LDS", "work-group size", "scratch"][self as usize]
    }

    pub fn setting(self) -> Option<Setting> {
        match self {
            Self::Vgprs => Some(Setting::Vgprs),
            Self::Sgprs => Some(Setting::Sgprs),
            Self::Lds => Some(Setting::Lds),
            Self::WorkgroupSize => None,
            Self::Scratch => Some(Setting::Scratch),
        }
    }
}

/// Where a work-group size came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeSource {
    /// A runtime log or the user.
    Launch,
    /// The only size that the metadata allows.
    Required,
    /// The largest size that the metadata allows.
    Largest,
    /// Nothing gave one.
    Assumed,
    /// Nothing gave one, and the usual size would not make the occupancy that stood beside the counts.
    Inferred,
}

/// One step of the chart: the occupancy at any VGPR count past the step before and up to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OccupancyStep {
    /// The last VGPR count of the step.
    pub vgprs: u32,
    /// Waves per SIMD.
    pub waves: u32,
}

/// How far one resource has to come down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The resource.
    pub limit: Limit,
    /// The registers or bytes that the descriptor and the launch ask for.
    pub from: u32,
    /// The most that they may ask for.
    pub to: u32,
}

/// How many waves fit, and why no more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupancy {
    /// Waves per SIMD, as the compiler counts them; 0 where none can start.
    pub waves: u32,
    /// The same, counting only work-groups that fit whole.
    pub resident_waves: u32,
    /// What LLVM 22 prints instead of `waves`, where that differs.
    pub older_llvm_waves: Option<u32>,
    /// Whether fewer waves may fit, as nothing gives the LDS that a launch adds, or a count is missing.
    pub is_upper_bound: bool,
    /// The processor's wave slots per SIMD.
    pub maximum: u32,
    /// Everything that holds it at `waves`; empty at the maximum.
    pub limits: Vec<Limit>,
    /// The same as a sentence.
    pub reason: String,
    /// Sentences on where the figure differs from the hardware's or an older compiler's.
    pub caveats: Vec<String>,
    /// The cuts that together make more waves resident; empty where none can.
    pub cuts: Vec<Cut>,
    /// Those cuts, and a better work-group size, as sentences.
    pub advice: Vec<String>,
    /// The work-items in a work-group that the figure is for.
    pub workgroup_size: u32,
    /// Where that size came from.
    pub size_source: SizeSource,
    /// Both as a sentence.
    pub workgroup: String,
    /// The kernel's place on the chart.
    pub vgprs: u32,
    /// Occupancy against VGPR count with all else unchanged, up to the most VGPRs that a wave can have.
    pub steps: Vec<OccupancyStep>,
}

/// Whether the kernel's occupancy is an upper bound that reading its code may make exact, or tighter.
pub fn occupancy_needs_code(descriptor: &Descriptor) -> bool {
    let kernel = Kernel::new(descriptor);
    match Model::new(&kernel).and_then(|model| model.unknown_lds()) {
        Some(UnknownLds::Argument) => descriptor.facts.has_code && descriptor.facts.code.is_none(),
        cause => cause == Some(UnknownLds::CodeUnread),
    }
}

/// The occupancy, unless the registers or the LDS are not known or the VGPRs are dynamic.
pub fn occupancy(descriptor: &Descriptor) -> Option<Occupancy> {
    let kernel = Kernel::new(descriptor);
    let model = Model::new(&kernel)?;
    let (limits, cuts) = (model.limits(), model.cuts());
    Some(Occupancy {
        waves: model.waves(),
        resident_waves: model.resident_waves(),
        older_llvm_waves: model.older_llvm_waves(),
        is_upper_bound: model.is_upper_bound(),
        maximum: model.maximum(),
        reason: sentences::reason(&model, &limits),
        caveats: sentences::caveats(&model),
        advice: sentences::advice(&model, &cuts),
        limits,
        cuts,
        workgroup_size: model.size,
        size_source: model.source,
        workgroup: sentences::workgroup(&model),
        vgprs: model.vgprs,
        steps: model.steps(),
    })
}
