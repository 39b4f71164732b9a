//! One view over the layouts, so that the analyses need not know where each keeps a setting.

use alloc::string::String;
use alloc::vec::Vec;

use crate::descriptor::{Descriptor, Metadata, ProcessorSource, Usage};
use crate::layout::{PlacedWord, Setting, Slot, Stage, Subject};
use crate::target::{Family, Feature, Processor};

const FIRST_CLANG_TO_COUNT_THE_MASK: u32 = 17;

static NO_METADATA: Metadata = Metadata::EMPTY;

/// A kernel or shader, with the figures that most analyses need read once.
pub struct Kernel<'a> {
    pub descriptor: &'a Descriptor,
    pub processor: &'static Processor,
    pub metadata: &'a Metadata,
    /// What its instructions use, where they were read.
    pub code: Option<&'a Usage>,
    pub stage: Option<Stage>,
    /// The registers that bear on `stage`.
    registers: Vec<PlacedWord>,
    /// The lanes in a wave, where something says so.
    pub stated_lanes: Option<u32>,
    /// The same, or else the compiler's default.
    pub lanes: u32,
    /// As encoded, or as counted where there are no bits.
    pub vgprs: Option<u32>,
    /// As encoded, where the processor reads the field.
    pub sgprs: Option<u32>,
    /// Without the launch's.
    pub lds: Option<u32>,
    /// For one lane.
    pub scratch: Option<u32>,
}

impl<'a> Kernel<'a> {
    pub fn new(descriptor: &'a Descriptor) -> Self {
        let processor = descriptor.target.processor;
        let (mut stage, mut registers) = (None, Vec::new());
        if descriptor.layout().row().is_keyed() {
            stage = descriptor.stage();
            registers = descriptor.words();
            registers.retain(|word| word.word.stage.is_none() || word.word.stage == stage);
        }
        let stated_lanes = descriptor.stated_wave_size();
        let mut kernel = Self {
            descriptor,
            processor,
            metadata: descriptor.facts.metadata.as_ref().unwrap_or(&NO_METADATA),
            code: descriptor.code().ok(),
            stage,
            registers,
            stated_lanes,
            lanes: stated_lanes.unwrap_or(processor.wave_sizes()[0]),
            vgprs: None,
            sgprs: None,
            lds: None,
            scratch: None,
        };
        kernel.read_resources();
        kernel
    }

    fn read_resources(&mut self) {
        if self.knows_processor() || !self.is_shader() {
            self.lds = self.amount(Setting::Lds);
        }
        self.scratch = self.amount(Setting::Scratch);
        if !self.knows_processor() {
            self.stated_lanes = self.metadata.wave_size;
            return;
        }
        // A shader's wave size is often recorded nowhere, and is then assumed. A fragment's is unknown.
        if self.stated_lanes.is_some() || self.is_shader() {
            self.vgprs = self.amount(Setting::Vgprs);
        }
        self.sgprs = self.amount(Setting::Sgprs);
        if self.rests_on_counts() {
            self.vgprs = self.used_vgprs();
            self.sgprs = (self.sgprs).or(self.used_sgprs());
        }
        if !self.is_shader() {
            self.lds = self.lds.or(self.metadata.lds_bytes);
            self.scratch = self.scratch.or(self.metadata.scratch_bytes);
        } else {
            let named =
                |setting, value: Option<u32>| value.filter(|_| self.slot(setting).is_none());
            let per_lane = self
                .amount(Setting::WaveScratch)
                .map(|bytes| bytes / self.lanes);
            (self.vgprs, self.sgprs, self.lds, self.scratch) = (
                self.vgprs.or(named(Setting::Vgprs, self.metadata.vgprs)),
                self.sgprs.or(named(Setting::Sgprs, self.metadata.sgprs)),
                self.lds.or(named(Setting::Lds, self.metadata.lds_bytes)),
                self.scratch.or(self.metadata.scratch_bytes).or(per_lane),
            );
        }
    }

    /// Whether a kernel's bits do not give its VGPRs, so that its counts stand in for its fields.
    pub fn rests_on_counts(&self) -> bool {
        self.descriptor.unknown_mask().is_some()
            && (self.descriptor.facts.metadata.is_some() || self.encodes(Setting::UsedVgprs))
            && self.descriptor.layout().row().subject == Subject::Kernel
            && (self.stated_lanes.is_none() || !self.encodes(Setting::Vgprs))
    }

    /// Whether there is a field for a setting, and its bits are known.
    pub fn encodes(&self, setting: Setting) -> bool {
        self.raw(setting).is_some()
    }

    /// What asks for the resources, to begin a sentence.
    pub fn asker(&self) -> &'static str {
        match self.rests_on_counts() {
            true => "The kernel",
            false => "The descriptor",
        }
    }

    /// Whether the stack has no known bound.
    pub fn has_dynamic_stack(&self) -> bool {
        self.is_on(Setting::DynamicStack)
            || self.rests_on_counts() && self.metadata.dynamic_stack == Some(true)
    }

    /// False where the target is only a placeholder for a processor that is not in the table.
    pub fn knows_processor(&self) -> bool {
        !matches!(self.descriptor.facts.processor, ProcessorSource::Unknown(_))
    }

    /// Whether it describes code for a processor whose register files are known.
    pub fn has_registers(&self) -> bool {
        self.descriptor.layout().describes_code() && self.knows_processor()
    }

    pub fn is_shader(&self) -> bool {
        self.descriptor.layout().row().subject == Subject::Shader
    }

    pub fn is_graphics(&self) -> bool {
        self.stage.is_some_and(|stage| stage != Stage::Cs)
    }

    pub fn slot(&self, setting: Setting) -> Option<Slot> {
        match self.descriptor.layout().row().is_keyed() {
            true => self
                .registers
                .iter()
                .find_map(|word| word.slot_for(setting)),
            false => self.descriptor.slot_for(setting),
        }
    }

    pub fn id(&self, setting: Setting) -> Option<String> {
        self.slot(setting).map(|slot| slot.id())
    }

    pub fn raw(&self, setting: Setting) -> Option<u64> {
        self.descriptor.value(&self.slot(setting)?)
    }

    pub fn is_on(&self, setting: Setting) -> bool {
        self.raw(setting) == Some(1)
    }

    /// A count in its real unit.
    pub fn amount(&self, setting: Setting) -> Option<u32> {
        let amount = self.descriptor.amount(&self.slot(setting)?)?;
        Some(amount.try_into().unwrap_or(u32::MAX))
    }

    /// The compiler's exact count, from the metadata or else from the descriptor's own note of it.
    pub fn used_vgprs(&self) -> Option<u32> {
        self.metadata
            .vgprs
            .or_else(|| self.amount(Setting::UsedVgprs))
    }

    /// The same for SGPRs. It includes the reserved ones.
    pub fn used_sgprs(&self) -> Option<u32> {
        self.metadata
            .sgprs
            .or_else(|| self.amount(Setting::UsedSgprs))
    }

    /// Whose word the exact counts are, for a sentence.
    pub fn count_source(&self) -> &'static str {
        match self.metadata.vgprs.or(self.metadata.sgprs) {
            Some(_) => self.metadata.origin.title(),
            None => "the compiler's note",
        }
    }

    /// The major version of each clang that the file names.
    pub fn clang_versions(&self) -> impl Iterator<Item = u32> {
        let producer = self
            .descriptor
            .facts
            .producer
            .as_deref()
            .unwrap_or_default();
        let versions = producer.split("clang version ").skip(1);
        versions.filter_map(|rest| rest.split('.').next()?.parse().ok())
    }

    /// The version of a clang that would have left the XNACK mask out of [`Self::used_sgprs`].
    pub fn clang_without_xnack_mask(&self) -> Option<u32> {
        // Flat scratch lies below the mask, so a count that has it has the mask's place too.
        if self.descriptor.target.xnack != Feature::Any
            || self.processor.family > Family::Gfx90a
            || self.is_on(Setting::FlatScratch)
        {
            return None;
        }
        // Before v4 the flag means "on or any", and until clang 13 it meant on, which was counted.
        let first = match self.descriptor.facts.code_object_version {
            Some(..4) => 13,
            _ => 0,
        };
        self.clang_versions()
            .find(|version| (first..FIRST_CLANG_TO_COUNT_THE_MASK).contains(version))
    }

    pub fn allocated_vgprs(&self) -> Option<u32> {
        let granule = self.processor.vgpr_allocation_granule(self.lanes);
        self.vgprs?.max(1).checked_next_multiple_of(granule)
    }

    /// The VGPRs past the allocation that the halves of a wave64 use in turn.
    pub fn shared_vgprs(&self) -> u32 {
        self.amount(Setting::SharedVgprs).unwrap_or(0)
    }

    /// Whether the code was read whole, so that what it was not seen to use, it does not use.
    pub fn has_whole_code(&self) -> bool {
        self.code.is_some_and(Usage::is_whole)
    }

    pub fn allocated_sgprs(&self) -> Option<u32> {
        let encoded = self.sgprs.filter(|_| self.processor.allocates_sgprs())?;
        encoded.checked_next_multiple_of(self.processor.sgpr_allocation_granule())
    }

    /// The kernel's LDS and the launch's together.
    pub fn total_lds(&self) -> Option<u32> {
        Some(self.lds?.saturating_add(self.dynamic_lds()))
    }

    /// The LDS that the launch is known to add.
    pub fn dynamic_lds(&self) -> u32 {
        self.added_lds().unwrap_or(0)
    }

    /// The same, or `None` where nothing says.
    pub fn added_lds(&self) -> Option<u32> {
        self.descriptor.facts.launch.added_lds(self.lds)
    }

    /// The most scratch that a lane can have. Without a wave size, only what is too much for the smaller one is certain.
    pub fn most_scratch(&self) -> u32 {
        self.processor.max_scratch_per_wave() / self.stated_lanes.unwrap_or(32)
    }

    /// Whether waves resize their VGPRs as they run, so that the count says little.
    pub fn has_dynamic_vgprs(&self) -> bool {
        self.processor.has_dynamic_vgprs()
            && (self.metadata.dynamic_vgprs == Some(true) || self.is_on(Setting::DynamicVgprs))
    }

    /// Whether a work-group draws on two compute units.
    pub fn in_wgp_mode(&self) -> Option<bool> {
        if !self.processor.records_wgp_mode() {
            return Some(self.processor.has_wgp_mode());
        }
        match self.slot(Setting::WgpMode) {
            Some(_) if let Some(bit) = self.raw(Setting::WgpMode) => Some(bit == 1),
            Some(_) if self.descriptor.facts.metadata.is_none() && !self.rests_on_counts() => None,
            _ => Some(self.metadata.wgp_mode.unwrap_or(true)),
        }
    }
}
