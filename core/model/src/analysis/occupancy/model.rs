//! The arithmetic, which is LLVM 23's. `docs/analysis.md` spells it out.

use alloc::vec::Vec;

use super::{Limit, OccupancyStep, SizeSource};
use crate::analysis::kernel::Kernel;
use crate::descriptor::{NoCode, Origin};
use crate::layout::{Setting, Stage};

/// Small enough that it never limits occupancy by itself, and the commonest size.
const ASSUMED_WORKGROUP: u32 = 256;
pub const LARGEST_WORKGROUP: u32 = 1024;
/// HSA runtimes install a trap handler, whose temporaries come out of the same file.
const TRAP_HANDLER_SGPRS: u32 = 16;

/// The work-group size that the launch or the metadata gives.
pub fn given_workgroup(kernel: &Kernel) -> Option<(u32, SizeSource)> {
    [
        (
            kernel.descriptor.facts.launch.work_items(),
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

pub fn waves_by_vgprs(kernel: &Kernel, vgprs: u32) -> u32 {
    let processor = kernel.processor;
    if vgprs > processor.max_vgprs() {
        return 0;
    }
    let granule = processor.vgpr_allocation_granule(kernel.lanes);
    let blocks = processor.total_vgprs(kernel.lanes) / granule;
    (blocks / vgprs.max(1).div_ceil(granule)).clamp(1, processor.max_waves_per_simd())
}

/// The most work-items whose waves all fit at once beside these VGPRs, unless not even one wave does.
pub fn largest_workgroup(kernel: &Kernel) -> Option<u32> {
    let simds = kernel.processor.simds_per_workgroup(kernel.in_wgp_mode()?);
    Some(waves_by_vgprs(kernel, kernel.vgprs?) * simds * kernel.lanes).filter(|&size| size > 0)
}

/// Why the LDS that a launch adds may not be zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownLds {
    /// An argument stands for it.
    Argument,
    /// The code uses LDS, and the kernel declares none.
    Used,
    /// The kernel declares none, and code that was not read may use some.
    CodeUnread,
    /// rocprofv3 gives the fixed size alone.
    Profiler,
    /// The input says so.
    Stated,
}

/// The inputs of the rule, all known. A changed copy answers "what if".
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub(super) kernel: &'a Kernel<'a>,
    pub(super) vgprs: u32,
    pub(super) sgprs: u32,
    pub(super) lds: u32,
    pub(super) size: u32,
    pub(super) source: SizeSource,
    pub(super) wgp_mode: bool,
}

impl<'a> Model<'a> {
    pub fn new(kernel: &'a Kernel<'a>) -> Option<Self> {
        // A function that shaders call has no waves of its own.
        let is_launched = !kernel.is_shader() || kernel.stage.is_some();
        let has_other_counts = !kernel.descriptor.contents().has_bits()
            && kernel.rests_on_counts()
            && kernel.lds.or(kernel.sgprs).is_some();
        let vgprs = (kernel.vgprs.or(has_other_counts.then_some(0)))
            .filter(|_| is_launched && !kernel.has_dynamic_vgprs())?;
        let sgprs = match kernel.processor.allocates_sgprs() {
            true => (kernel.sgprs).or(kernel.rests_on_counts().then_some(0))?,
            false => 0,
        };
        let has_no_lds = || {
            let has_rsrc2 = kernel.slot(Setting::UserSgprs).is_some();
            kernel.stage == Some(Stage::Vs)
                || (kernel.is_graphics() && has_rsrc2 && kernel.slot(Setting::Lds).is_none())
        };
        let assumed = if kernel.is_graphics() {
            kernel.lanes
        } else {
            ASSUMED_WORKGROUP
        };
        let (size, source) = given_workgroup(kernel).unwrap_or((assumed, SizeSource::Assumed));
        let launched_lds = kernel.dynamic_lds();
        let mut model = Self {
            kernel,
            vgprs,
            sgprs,
            lds: (kernel.total_lds())
                .or_else(|| has_no_lds().then_some(0))
                .or(kernel.rests_on_counts().then_some(launched_lds))?,
            size,
            source,
            wgp_mode: kernel.in_wgp_mode()?,
        };
        model.lds = model.least_lds().unwrap_or(model.lds);
        Some(model.at_reported_size().unwrap_or(model))
    }

    /// Where the launch supplies LDS, the least that the code needs in all, if that is more than the fixed size.
    pub(super) fn least_lds(&self) -> Option<u32> {
        let least = self.kernel.memory()?.lds.least.as_ref()?.count;
        let is_supplied = matches!(
            self.unknown_lds(),
            Some(UnknownLds::Argument | UnknownLds::Used)
        );
        (is_supplied && Some(least) > self.kernel.lds && least <= self.kernel.processor.max_lds())
            .then_some(least)
    }

    /// A compiler's figure is for the largest work-group that the kernel allows, which it does not print.
    fn at_reported_size(&self) -> Option<Self> {
        if self.source != SizeSource::Assumed || self.disputed_report().is_none() {
            return None;
        }
        let sizes = [LARGEST_WORKGROUP, 512, 128, 64].map(|size| Self {
            size,
            source: SizeSource::Inferred,
            ..*self
        });
        let fits = |other: &Self| other.disputed_report().is_none() && other.resident_waves() > 0;
        sizes.into_iter().find(fits)
    }

    /// The occupancy that stood beside the counts, if neither LLVM 23 nor LLVM 22 would print it for them.
    pub fn disputed_report(&self) -> Option<u32> {
        let agrees =
            |waves| waves == self.compilers_waves() || Some(waves) == self.older_llvm_waves();
        (self.kernel.metadata.reported_occupancy).filter(|&waves| !agrees(waves))
    }

    pub fn maximum(&self) -> u32 {
        self.kernel.processor.max_waves_per_simd()
    }

    pub(crate) fn simds(&self) -> u32 {
        self.kernel.processor.simds_per_workgroup(self.wgp_mode)
    }

    pub(crate) fn lds_pool(&self) -> u32 {
        self.kernel.processor.max_lds() << u32::from(self.wgp_mode)
    }

    pub(crate) fn waves_in_group(&self) -> u32 {
        self.size.div_ceil(self.kernel.lanes)
    }

    pub(crate) fn trap_handler_sgprs(&self) -> u32 {
        TRAP_HANDLER_SGPRS * u32::from(self.kernel.descriptor.is_for_hsa())
    }

    fn by_sgprs(&self) -> u32 {
        let processor = self.kernel.processor;
        if !processor.allocates_sgprs() {
            return self.maximum();
        }
        let granule = processor.sgpr_allocation_granule();
        let blocks = self.sgprs.max(1).div_ceil(granule) + self.trap_handler_sgprs() / granule;
        (processor.total_sgprs() / granule / blocks).clamp(1, self.maximum())
    }

    fn by_registers(&self) -> u32 {
        waves_by_vgprs(self.kernel, self.vgprs).min(self.by_sgprs())
    }

    /// The work-groups that fit in this many wave slots a SIMD, each with a barrier and this much LDS.
    pub fn groups(&self, slots: u32, lds: u32) -> u32 {
        let barriers = match self.waves_in_group() {
            1 => u32::MAX,
            _ => 16 << u32::from(self.wgp_mode),
        };
        let by_lds = self.lds_pool().checked_div(lds).unwrap_or(u32::MAX);
        (slots * self.simds() / self.waves_in_group())
            .min(barriers)
            .min(by_lds)
    }

    /// The waves that this many work-groups put on the busiest SIMD.
    pub(crate) fn waves_of(&self, groups: u32) -> u32 {
        (groups * self.waves_in_group()).div_ceil(self.simds())
    }

    fn by_workgroups(&self, lds: u32) -> u32 {
        self.waves_of(self.groups(self.maximum(), lds)).max(1)
    }

    fn lds_in_blocks(&self) -> u32 {
        let granule = self.kernel.processor.lds_granule();
        self.lds.div_ceil(granule).saturating_mul(granule)
    }

    /// The compiler's figure, or 0 where no wave can start.
    pub fn waves(&self) -> u32 {
        if self.can_start() {
            self.compilers_waves()
        } else {
            0
        }
    }

    pub(super) fn compilers_waves(&self) -> u32 {
        self.by_registers()
            .min(self.by_workgroups(self.lds_in_blocks()))
    }

    /// Whether a work-group's waves have to fit on one compute unit or work-group processor together.
    pub(crate) fn needs_whole_groups(&self) -> bool {
        !self.kernel.is_on(Setting::TgSplit)
    }

    /// The compiler's figure without the waves of a work-group that only partly fits beside the registers.
    pub fn resident_waves(&self) -> u32 {
        if !self.can_start() || self.size > LARGEST_WORKGROUP {
            0
        } else if self.needs_whole_groups() {
            self.waves_of(self.groups(self.by_registers(), self.lds_in_blocks()))
        } else {
            self.waves()
        }
    }

    /// What LLVM 22 prints, where that differs: it takes SGPRs from a table that forgets the trap handler, and does not round LDS.
    pub fn older_llvm_waves(&self) -> Option<u32> {
        // One step of the table lies inside a block of 8, so the exact count matters where it is known.
        let exact = self.kernel.used_sgprs().unwrap_or(self.sgprs);
        let sgprs = exact.clamp(self.sgprs.saturating_sub(7), self.sgprs);
        let mut steps = self.kernel.processor.older_llvm_waves_by_sgprs().iter();
        let by_sgprs = steps.find(|&&(most, _)| sgprs <= most);
        let waves = waves_by_vgprs(self.kernel, self.vgprs)
            .min(by_sgprs.map_or(u32::MAX, |&(_, waves)| waves))
            .min(self.by_workgroups(self.lds));
        (waves != self.waves() && self.can_start() && !self.kernel.processor.is_new_in_llvm_23())
            .then_some(waves)
    }

    pub fn is_upper_bound(&self) -> bool {
        (self.unknown_lds().is_some() || self.uncounted().next().is_some()) && self.can_start()
    }

    /// The resources that the counts leave out, and that could lower the figure.
    pub fn uncounted(&self) -> impl Iterator<Item = Limit> {
        let kernel = self.kernel;
        let with_all_sgprs = Self {
            sgprs: kernel.processor.addressable_sgprs(),
            ..*self
        };
        let lacks_sgprs = kernel.sgprs.is_none() && with_all_sgprs.by_sgprs() < self.waves();
        let lacks_lds = kernel.lds.is_none() && kernel.added_lds().is_none();
        let lacking = [
            (Limit::Vgprs, kernel.vgprs.is_none()),
            (Limit::Sgprs, lacks_sgprs),
            (Limit::Lds, lacks_lds),
        ];
        (lacking.into_iter())
            .filter_map(move |(limit, lacks)| (lacks && kernel.rests_on_counts()).then_some(limit))
    }

    /// Why a launch may add LDS that nothing gives the size of.
    pub fn unknown_lds(&self) -> Option<UnknownLds> {
        let Kernel {
            descriptor,
            metadata,
            ..
        } = self.kernel;
        let facts = &descriptor.facts;
        if self.kernel.added_lds().is_some() {
            return None;
        } else if self.kernel.takes_dynamic_lds() {
            return Some(UnknownLds::Argument);
        } else if metadata.origin == Origin::Profiler {
            return Some(UnknownLds::Profiler);
        } else if facts.occupancy_is_upper_bound {
            return Some(UnknownLds::Stated);
        } else if self.kernel.is_shader() || self.kernel.lds != Some(0) {
            return None;
        }
        // Code that is read for another processor still shows what the kernel does.
        let is_own = descriptor.code() != Err(NoCode::OtherEntry);
        match &facts.code {
            Some(code)
                if is_own && (code.usage.lds.is_some() || self.kernel.lds_access().is_some()) =>
            {
                Some(UnknownLds::Used)
            }
            Some(code) if is_own && code.usage.has_all_instructions() => None,
            None if !facts.has_code => None,
            _ => Some(UnknownLds::CodeUnread),
        }
    }

    /// Everything that holds the figure where it is.
    pub fn limits(&self) -> Vec<Limit> {
        if !self.can_start() {
            return Vec::from_iter(Limit::ALL.into_iter().filter(|&it| self.is_stopped_by(it)));
        }
        let waves = self.waves();
        let with_lds = self.by_workgroups(self.lds_in_blocks());
        let without_lds = self.by_workgroups(0);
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

    pub fn steps(&self) -> Vec<OccupancyStep> {
        let granule = self
            .kernel
            .processor
            .vgpr_encoding_granule(self.kernel.lanes);
        let mut steps: Vec<OccupancyStep> = Vec::new();
        for vgprs in
            (1..=self.kernel.processor.max_vgprs() / granule).map(|blocks| blocks * granule)
        {
            let waves = Self { vgprs, ..*self }.waves();
            match steps.last_mut() {
                Some(last) if last.waves == waves => last.vgprs = vgprs,
                _ => steps.push(OccupancyStep { vgprs, waves }),
            }
        }
        steps
    }
}
