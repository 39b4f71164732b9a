//! Waves per SIMD, by the rule that llc uses for its `; Occupancy:` comment.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::kernel::{Kernel, Part};
use super::listed;
use crate::descriptor::{Descriptor, counted};
use crate::layout::Stage;

/// Small enough that it never limits occupancy by itself, and the commonest size.
const ASSUMED_WORKGROUP: u32 = 256;
pub(super) const LARGEST_WORKGROUP: u32 = 1024;

/// A resource that holds occupancy down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Limit {
    Vgprs,
    Sgprs,
    Lds,
    WorkgroupSize,
}

impl Limit {
    /// The name in a sentence.
    pub fn name(self) -> &'static str {
        ["VGPRs", "SGPRs", "LDS", "work-group size"][self as usize]
    }

    pub(super) fn part(self) -> Option<Part> {
        [Part::VGPRS, Part::SGPRS, Part::LDS]
            .get(self as usize)
            .copied()
    }
}

/// Where a work-group size came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeSource {
    /// A runtime log or the user.
    Launch,
    /// The only size that the metadata allows.
    Required,
    /// The largest size that the metadata allows.
    Largest,
    /// Nothing gave one.
    Assumed,
}

/// One step of the chart: the occupancy at any VGPR count past the step before and up to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OccupancyStep {
    /// The last VGPR count of the step.
    pub vgprs: u32,
    /// Waves per SIMD.
    pub waves: u32,
}

/// How many waves fit, and why no more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupancy {
    /// Waves per SIMD.
    pub waves: u32,
    /// The processor's wave slots per SIMD.
    pub maximum: u32,
    /// Everything that holds it at `waves`; empty at the maximum.
    pub limits: Vec<Limit>,
    /// The same as a sentence.
    pub reason: String,
    /// A sentence for each limit on what one more wave would take.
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

/// The work-group size that the launch or the metadata gives.
pub(super) fn given_workgroup(kernel: &Kernel) -> Option<(u32, SizeSource)> {
    [
        (
            kernel.descriptor.facts.launch.workgroup_size,
            SizeSource::Launch,
        ),
        (
            kernel.metadata.required_workgroup_size,
            SizeSource::Required,
        ),
        (kernel.metadata.max_workgroup_size, SizeSource::Largest),
    ]
    .into_iter()
    .find_map(|(size, source)| Some((size.filter(|&size| size > 0)?, source)))
}

pub(super) fn waves_by_vgprs(kernel: &Kernel, vgprs: u32) -> u32 {
    let processor = kernel.processor;
    let granule = processor.vgpr_allocation_granule(kernel.lanes);
    let blocks = processor.total_vgprs(kernel.lanes) / granule;
    (blocks / vgprs.max(1).div_ceil(granule)).clamp(1, processor.max_waves_per_simd())
}

/// The most work-items whose waves all fit at once beside these VGPRs.
pub(super) fn largest_workgroup(kernel: &Kernel) -> Option<u32> {
    let simds = kernel.processor.simds_per_workgroup(kernel.in_wgp_mode()?);
    Some(waves_by_vgprs(kernel, kernel.vgprs?) * simds * kernel.lanes)
}

/// The inputs of the rule, all known.
pub(super) struct Model<'a> {
    kernel: &'a Kernel<'a>,
    vgprs: u32,
    sgprs: u32,
    lds: u32,
    size: u32,
    source: SizeSource,
    wgp_mode: bool,
}

impl<'a> Model<'a> {
    pub fn new(kernel: &'a Kernel<'a>) -> Option<Self> {
        // A function that shaders call has no waves of its own.
        let is_launched = !kernel.is_shader() || kernel.stage.is_some();
        let vgprs = kernel
            .vgprs
            .filter(|_| is_launched && !kernel.has_dynamic_vgprs())?;
        // One threshold lies inside a block of 8, so the exact count matters where it is known.
        let sgprs = match kernel.processor.allocates_sgprs() {
            true => kernel.sgprs.map(|top| {
                kernel
                    .used_sgprs()
                    .unwrap_or(top)
                    .clamp(top.saturating_sub(7), top)
            })?,
            false => 0,
        };
        let has_no_lds = || {
            let has_rsrc2 = kernel.slot(Part::USER_SGPRS).is_some();
            kernel.stage == Some(Stage::Vs)
                || (kernel.is_graphics() && has_rsrc2 && kernel.slot(Part::LDS).is_none())
        };
        let assumed = if kernel.is_graphics() {
            kernel.lanes
        } else {
            ASSUMED_WORKGROUP
        };
        let (size, source) = given_workgroup(kernel).unwrap_or((assumed, SizeSource::Assumed));
        Some(Self {
            kernel,
            vgprs,
            sgprs,
            lds: kernel.total_lds().or_else(|| has_no_lds().then_some(0))?,
            size,
            source,
            wgp_mode: kernel.in_wgp_mode()?,
        })
    }

    fn maximum(&self) -> u32 {
        self.kernel.processor.max_waves_per_simd()
    }

    fn lds_pool(&self) -> u32 {
        self.kernel.processor.max_lds() << u32::from(self.wgp_mode)
    }

    fn by_sgprs(&self) -> u32 {
        let mut steps = self.kernel.processor.waves_by_sgprs().iter();
        let step = steps.find(|&&(most, _)| self.sgprs <= most);
        step.map_or(u32::MAX, |&(_, waves)| waves)
            .min(self.maximum())
    }

    /// Waves come in whole work-groups, and each of those takes LDS and a barrier.
    fn by_workgroups(&self, size: u32, lds: u32) -> u32 {
        let simds = self.kernel.processor.simds_per_workgroup(self.wgp_mode);
        let waves_in_group = size.div_ceil(self.kernel.lanes);
        let barriers = if waves_in_group == 1 {
            u32::MAX
        } else {
            16 << u32::from(self.wgp_mode)
        };
        let by_lds = self.lds_pool().checked_div(lds).unwrap_or(u32::MAX);
        let groups = (self.maximum() * simds / waves_in_group)
            .min(barriers)
            .min(by_lds);
        (groups * waves_in_group)
            .div_ceil(simds)
            .clamp(1, self.maximum())
    }

    fn by_registers(&self, vgprs: u32) -> u32 {
        waves_by_vgprs(self.kernel, vgprs).min(self.by_sgprs())
    }

    fn waves_with(&self, vgprs: u32) -> u32 {
        self.by_registers(vgprs)
            .min(self.by_workgroups(self.size, self.lds))
    }

    pub fn waves(&self) -> u32 {
        self.waves_with(self.vgprs)
    }

    pub fn limits(&self) -> Vec<Limit> {
        let waves = self.waves();
        let (with_lds, without_lds) = (
            self.by_workgroups(self.size, self.lds),
            self.by_workgroups(self.size, 0),
        );
        let binding = [
            (
                Limit::Vgprs,
                waves_by_vgprs(self.kernel, self.vgprs) == waves,
            ),
            (Limit::Sgprs, self.by_sgprs() == waves),
            (Limit::Lds, with_lds == waves && with_lds < without_lds),
            (Limit::WorkgroupSize, without_lds == waves),
        ];
        let binding = binding
            .into_iter()
            .filter(|&(_, binds)| binds && waves < self.maximum());
        binding.map(|(limit, _)| limit).collect()
    }

    fn advice(&self, limit: Limit) -> String {
        let (kernel, waves) = (self.kernel, self.waves());
        let cut = |now: u32, used: Option<u32>, most: u32, unit: &str| match used
            .filter(|&used| used <= now)
        {
            Some(used) if used <= most => format!(
                "The code uses only {}, and {most} would allow another wave. \
                Compilers pad the count when something else already limits occupancy, or when told to.",
                counted(used, unit)
            ),
            used => {
                let now = used.unwrap_or(now);
                format!(
                    "Cut {}, from {now} to {most}, for another wave.",
                    counted(now.saturating_sub(most), unit)
                )
            }
        };
        // The registers cap what is gained. Where they bind already, their own advice makes room for one more.
        let cap = self.by_registers(self.vgprs).max(waves + 1);
        let gained = |size, lds| self.by_workgroups(size, lds).min(cap);
        match limit {
            Limit::Vgprs => {
                let granule = kernel.processor.vgpr_allocation_granule(kernel.lanes);
                let most =
                    kernel.processor.total_vgprs(kernel.lanes) / (waves + 1) / granule * granule;
                cut(self.vgprs, kernel.used_vgprs(), most, "VGPRs")
            }
            Limit::Sgprs => {
                let steps = kernel.processor.waves_by_sgprs().iter();
                let most = steps
                    .rev()
                    .find(|&&(_, more)| more > waves)
                    .map_or(0, |&(most, _)| most);
                cut(
                    kernel.sgprs.unwrap_or(0),
                    kernel.used_sgprs(),
                    most,
                    "SGPRs",
                )
            }
            Limit::Lds => {
                // llc does not round to blocks, but a cut must be real on the hardware, which does.
                let block = kernel.processor.lds_allocation_granule();
                let mut sizes =
                    (1..=self.maximum() * 4).map(|groups| self.lds_pool() / groups / block * block);
                let most = sizes
                    .find(|&lds| self.by_workgroups(self.size, lds) > waves)
                    .unwrap_or(0);
                format!(
                    "Cut {} of LDS, from {} to {most}, for {} waves.",
                    counted(self.lds.saturating_sub(most), "bytes"),
                    self.lds,
                    gained(self.size, most)
                )
            }
            Limit::WorkgroupSize => {
                let sizes =
                    (1..=LARGEST_WORKGROUP / kernel.lanes).map(|waves| waves * kernel.lanes);
                let better = sizes.filter(|&size| self.by_workgroups(size, self.lds) > waves);
                match better.min_by_key(|size| size.abs_diff(self.size)) {
                    Some(size) => format!(
                        "Work-groups of {size} would leave room for {} waves.",
                        gained(size, self.lds)
                    ),
                    None => "Another work-group size helps only together with less LDS.".into(),
                }
            }
        }
    }

    fn reason(&self, limits: &[Limit]) -> String {
        let kernel = self.kernel;
        let fits =
            largest_workgroup(kernel).is_some_and(|most| self.size <= most.min(LARGEST_WORKGROUP));
        let names: Vec<_> = limits.iter().map(|limit| limit.name()).collect();
        let fails =
            self.lds > kernel.processor.max_lds() || (!fits && !kernel.is_on(Part::TG_SPLIT));
        let mut reason = match limits.len() {
            0 if fails => "No resource holds it down.".into(),
            0 => "Every wave slot can be filled.".into(),
            1 => format!("Limited by {}.", names[0]),
            _ => format!(
                "Limited by {}; more waves need each of them to give.",
                listed(&names)
            ),
        };
        if fails {
            reason += " Not even one work-group of this size fits, so such a launch would fail.";
        }
        reason
    }

    fn workgroup(&self) -> String {
        let source = match self.source {
            SizeSource::Launch => "as launched",
            SizeSource::Required => "the size that the metadata requires",
            SizeSource::Largest => "the largest that the metadata allows",
            SizeSource::Assumed => "assumed because nothing gives a size",
        };
        format!("For work-groups of {}, {source}.", self.size)
    }

    fn steps(&self) -> Vec<OccupancyStep> {
        let granule = self
            .kernel
            .processor
            .vgpr_encoding_granule(self.kernel.lanes);
        let mut steps: Vec<OccupancyStep> = Vec::new();
        for vgprs in
            (1..=self.kernel.processor.max_vgprs() / granule).map(|blocks| blocks * granule)
        {
            let waves = self.waves_with(vgprs);
            match steps.last_mut() {
                Some(last) if last.waves == waves => last.vgprs = vgprs,
                _ => steps.push(OccupancyStep { vgprs, waves }),
            }
        }
        steps
    }
}

/// The occupancy, unless the registers or the LDS are not known or the VGPRs are dynamic.
pub fn occupancy(descriptor: &Descriptor) -> Option<Occupancy> {
    let kernel = Kernel::new(descriptor);
    let model = Model::new(&kernel)?;
    let limits = model.limits();
    Some(Occupancy {
        waves: model.waves(),
        maximum: model.maximum(),
        reason: model.reason(&limits),
        advice: limits.iter().map(|&limit| model.advice(limit)).collect(),
        limits,
        workgroup_size: model.size,
        size_source: model.source,
        workgroup: model.workgroup(),
        vgprs: model.vgprs,
        steps: model.steps(),
    })
}
