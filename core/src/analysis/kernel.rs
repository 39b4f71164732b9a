//! One view over the layouts, so that the analyses need not know where each keeps a setting.

use alloc::string::String;
use alloc::vec::Vec;

use crate::descriptor::{Descriptor, Metadata, ProcessorSource};
use crate::layout::{Layout, PlacedWord, Slot, Stage, Subject};
use crate::target::{Family, Feature, Processor};

/// A setting's id in the kernel descriptor and in `amd_kernel_code_t`, and how its name ends among a stage's registers.
#[derive(Clone, Copy)]
pub(super) struct Part(pub &'static str, pub &'static str, &'static str);

const fn shared(id: &'static str, in_registers: &'static str) -> Part {
    Part(id, id, in_registers)
}

#[rustfmt::skip]
impl Part {
    pub const VGPRS: Part = shared("compute_pgm_rsrc1.granulated_workitem_vgpr_count", "vgprs");
    pub const SGPRS: Part = shared("compute_pgm_rsrc1.granulated_wavefront_sgpr_count", "sgprs");
    pub const DENORMALS: Part = shared("compute_pgm_rsrc1.float_denorm_mode_32", "");
    pub const WGP_MODE: Part = shared("compute_pgm_rsrc1.wgp_mode", "wgp_mode");
    pub const SCRATCH_ON: Part = shared("compute_pgm_rsrc2.enable_private_segment", "scratch_en");
    pub const USER_SGPRS: Part = shared("compute_pgm_rsrc2.user_sgpr_count", "user_sgpr");
    pub const GROUP_IDS: [Part; 3] = [
        shared("compute_pgm_rsrc2.enable_sgpr_workgroup_id_x", "tgid_x_en"),
        shared("compute_pgm_rsrc2.enable_sgpr_workgroup_id_y", "tgid_y_en"),
        shared("compute_pgm_rsrc2.enable_sgpr_workgroup_id_z", "tgid_z_en"),
    ];
    pub const GROUP_INFO: Part = shared("compute_pgm_rsrc2.enable_sgpr_workgroup_info", "tg_size_en");
    pub const ITEM_IDS: Part = shared("compute_pgm_rsrc2.enable_vgpr_workitem_id", "tidig_comp_cnt");
    pub const DYNAMIC_VGPRS: [Part; 2] = [
        shared("compute_pgm_rsrc2.enable_dynamic_vgpr", "dynamic_vgpr"),
        Part("compute_pgm_rsrc3.enable_dynamic_vgpr", "", ""),
    ];
    pub const ACCUM_OFFSET: Part = Part("compute_pgm_rsrc3.accum_offset", "", "accum_offset");
    pub const TG_SPLIT: Part = Part("compute_pgm_rsrc3.tg_split", "", "tg_split");
    pub const SHARED_VGPRS: Part = Part("compute_pgm_rsrc3.shared_vgpr_count", "", "shared_vgpr_cnt");
    pub const PREFETCH: Part = Part("compute_pgm_rsrc3.inst_pref_size", "", "");
    pub const PRELOAD_LENGTH: Part = Part("kernarg_preload.kernarg_preload_spec_length", "", "");
    pub const PRELOAD_OFFSET: Part = Part("kernarg_preload.kernarg_preload_spec_offset", "", "");
    pub const ENTRY: Part = shared("kernel_code_entry_byte_offset", "");
    pub const LDS: Part = Part("group_segment_fixed_size", "workgroup_group_segment_byte_size", "lds_size");
    pub const SCRATCH: Part = Part("private_segment_fixed_size", "workitem_private_segment_byte_size", "scratch_size");
    pub const KERNARG: Part = Part("kernarg_size", "kernarg_segment_byte_size", "");
    pub const WAVE_SCRATCH: Part = Part("", "", "wavesize");
    pub const USED_VGPRS: Part = Part("", "workitem_vgpr_count", "num_used_vgprs");
    pub const USED_SGPRS: Part = Part("", "wavefront_sgpr_count", "num_used_sgprs");
    pub const WAVE32: Part = Part("kernel_code_properties.enable_wavefront_size32", "code_properties.enable_wavefront_size32", "");
    pub const DYNAMIC_STACK: Part = Part("kernel_code_properties.uses_dynamic_stack", "code_properties.is_dynamic_callstack", "");
    pub const SCRATCH_BUFFER: Part = Part("kernel_code_properties.enable_sgpr_private_segment_buffer", "code_properties.enable_sgpr_private_segment_buffer", "");
    pub const FLAT_SCRATCH: Part = Part("kernel_code_properties.enable_sgpr_flat_scratch_init", "code_properties.enable_sgpr_flat_scratch_init", "");
}

const FIRST_CLANG_TO_COUNT_THE_MASK: u32 = 17;

static NO_METADATA: Metadata = Metadata::EMPTY;

/// A kernel or shader, with the figures that most analyses need read once.
pub(super) struct Kernel<'a> {
    pub descriptor: &'a Descriptor,
    pub processor: &'static Processor,
    pub metadata: &'a Metadata,
    pub stage: Option<Stage>,
    /// The registers that bear on `stage`.
    registers: Vec<PlacedWord>,
    /// The lanes in a wave, where something says so.
    pub stated_lanes: Option<u32>,
    /// The same, or else the compiler's default.
    pub lanes: u32,
    /// As encoded.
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
            self.lds = self.amount(Part::LDS);
        }
        self.scratch = self.amount(Part::SCRATCH);
        if !self.knows_processor() {
            self.stated_lanes = self.metadata.wave_size;
            return;
        }
        // A shader's wave size is often recorded nowhere, and is then assumed. A fragment's is unknown.
        if self.stated_lanes.is_some() || self.is_shader() {
            self.vgprs = self.amount(Part::VGPRS);
        }
        self.sgprs = self.amount(Part::SGPRS);
        if self.is_shader() {
            let named = |part, value: Option<u32>| value.filter(|_| self.slot(part).is_none());
            let per_lane = self
                .amount(Part::WAVE_SCRATCH)
                .map(|bytes| bytes / self.lanes);
            (self.vgprs, self.sgprs, self.lds, self.scratch) = (
                self.vgprs.or(named(Part::VGPRS, self.metadata.vgprs)),
                self.sgprs.or(named(Part::SGPRS, self.metadata.sgprs)),
                self.lds.or(named(Part::LDS, self.metadata.lds_bytes)),
                self.scratch.or(self.metadata.scratch_bytes).or(per_lane),
            );
        }
    }

    /// False where the target is only a placeholder for a processor that is not in the table.
    pub fn knows_processor(&self) -> bool {
        !matches!(self.descriptor.facts.processor, ProcessorSource::Unknown(_))
    }

    pub fn is_shader(&self) -> bool {
        self.descriptor.layout().row().subject == Subject::Shader
    }

    pub fn is_graphics(&self) -> bool {
        self.stage.is_some_and(|stage| stage != Stage::Cs)
    }

    pub fn slot(&self, part: Part) -> Option<Slot> {
        match self.descriptor.layout() {
            Layout::KernelDescriptor if !part.0.is_empty() => self.descriptor.slot(part.0),
            Layout::AmdKernelCode if !part.1.is_empty() => self.descriptor.slot(part.1),
            Layout::Registers if !part.2.is_empty() => {
                // A stage may put its name, or "extra", in front.
                let matches = |name: &str| {
                    let prefix = name.strip_suffix(part.2);
                    prefix.is_some_and(|prefix| matches!(prefix.len(), 0 | 3) || prefix == "extra_")
                };
                let mut slots = self.registers.iter().flat_map(|word| word.named_slots());
                slots.find(|slot| matches(slot.field.name))
            }
            _ => None,
        }
    }

    pub fn id(&self, part: Part) -> Option<String> {
        self.slot(part).map(|slot| slot.id())
    }

    pub fn raw(&self, part: Part) -> Option<u64> {
        self.descriptor.value(&self.slot(part)?)
    }

    pub fn is_on(&self, part: Part) -> bool {
        self.raw(part) == Some(1)
    }

    /// A count in its real unit.
    pub fn amount(&self, part: Part) -> Option<u32> {
        let amount = self.descriptor.amount(&self.slot(part)?)?;
        Some(amount.try_into().unwrap_or(u32::MAX))
    }

    /// The compiler's exact count, from the metadata or else from the descriptor's own note of it.
    pub fn used_vgprs(&self) -> Option<u32> {
        self.metadata
            .vgprs
            .or_else(|| self.amount(Part::USED_VGPRS))
    }

    /// The same for SGPRs. It includes the reserved ones.
    pub fn used_sgprs(&self) -> Option<u32> {
        self.metadata
            .sgprs
            .or_else(|| self.amount(Part::USED_SGPRS))
    }

    /// Whose word the exact counts are, for a sentence.
    pub fn count_source(&self) -> &'static str {
        match self.metadata.vgprs.or(self.metadata.sgprs) {
            Some(_) => "the metadata",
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
            || self.is_on(Part::FLAT_SCRATCH)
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

    pub fn allocated_sgprs(&self) -> Option<u32> {
        let encoded = self.sgprs.filter(|_| self.processor.allocates_sgprs())?;
        encoded.checked_next_multiple_of(self.processor.sgpr_allocation_granule())
    }

    /// The kernel's LDS and the launch's together.
    pub fn total_lds(&self) -> Option<u32> {
        Some(
            self.lds?
                .saturating_add(self.descriptor.facts.launch.dynamic_lds),
        )
    }

    /// Whether waves resize their VGPRs as they run, so that the count says little.
    pub fn has_dynamic_vgprs(&self) -> bool {
        let is_on = |&part| self.is_on(part);
        self.processor.has_dynamic_vgprs()
            && (self.metadata.dynamic_vgprs == Some(true) || Part::DYNAMIC_VGPRS.iter().any(is_on))
    }

    /// Whether a work-group draws on two compute units.
    pub fn in_wgp_mode(&self) -> Option<bool> {
        if !self.processor.records_wgp_mode() {
            return Some(self.processor.has_wgp_mode());
        }
        match self.slot(Part::WGP_MODE) {
            Some(slot) => Some(self.descriptor.value(&slot)? == 1),
            None => Some(self.metadata.wgp_mode.unwrap_or(true)),
        }
    }
}
