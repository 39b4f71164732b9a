//! The directives that a processor accepts, and their defaults.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Slot};
use kdscope_model::target::{Family, Processor, Target};

pub const PREFIX: &str = ".amdhsa_";

/// The SGPRs that VCC, the flat scratch base and the XNACK mask take: the largest need, not a sum.
pub fn extra_sgprs(processor: &Processor, vcc: bool, flat_scratch: bool, xnack: bool) -> u64 {
    match processor.family {
        _ if !processor.allocates_sgprs() => u64::from(vcc) * 2,
        Family::Gfx6 | Family::Gfx7 if flat_scratch => 4,
        _ if flat_scratch || processor.has_architected_flat_scratch() => 6,
        _ if xnack && processor.family >= Family::Gfx8 => 4,
        _ => u64::from(vcc) * 2,
    }
}

/// What the assembler does without a directive, in words; `None` where the processor refuses it.
pub fn directive_default(target: Target, directive: &str) -> Option<String> {
    let (encoder, name) = (
        Encoder::new(target, Features::default()),
        directive.strip_prefix(PREFIX)?,
    );
    encoder.index(name)?;
    Some(match name {
        "next_free_vgpr" | "next_free_sgpr" | "accum_offset" => "an error".into(),
        "user_sgpr_count" => "the sum of the enabled inputs".into(),
        "reserve_xnack_mask" => "1 if xnack is on or any, else 0".into(),
        _ => format!("{}", encoder.default(name)),
    })
}

/// The features on a command line that change the assembler's defaults.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub wave64: bool,
    pub cu_mode: bool,
    pub tg_split: bool,
}

/// A value for each of [`Encoder::directives`], where the text gives one.
pub type Values = Vec<Option<u64>>;

/// Turns the values of directives into a kernel descriptor, and back.
pub struct Encoder {
    pub target: Target,
    features: Features,
    /// Whether more user SGPRs than the processor has are refused, as they are from LLVM 23 on.
    pub limits_user_sgprs: bool,
    /// What the processor accepts, each with the field that it bears on.
    pub directives: Vec<(&'static str, Slot)>,
}

impl Encoder {
    pub fn new(target: Target, features: Features) -> Self {
        let processor = target.processor;
        let architected = processor.has_architected_flat_scratch();
        let accepts = |name: &str| match name {
            "enable_private_segment" => architected,
            "user_sgpr_private_segment_buffer"
            | "user_sgpr_flat_scratch_init"
            | "system_sgpr_private_segment_wavefront_offset" => !architected,
            "reserve_flat_scratch" => !architected && processor.family >= Family::Gfx7,
            "reserve_xnack_mask" => processor.family >= Family::Gfx8,
            "workgroup_processor_mode" => processor.has_wgp_mode(),
            _ => true,
        };
        let mut directives = Vec::new();
        for word in Descriptor::unknown(Layout::KernelDescriptor, target).words() {
            for slot in word.named_slots() {
                // The SGPR directives are still demanded where their field is unused.
                let is_sgprs = slot.field.name == "granulated_wavefront_sgpr_count";
                let rows = word.word.fields.iter();
                let row = rows
                    .filter(|_| is_sgprs)
                    .find(|row| row.name == slot.field.name);
                let names = row
                    .unwrap_or(slot.field)
                    .directives
                    .iter()
                    .map(|name| &name[PREFIX.len()..]);
                directives.extend(names.filter(|name| accepts(name)).map(|name| (name, slot)));
            }
        }
        Self {
            target,
            features,
            limits_user_sgprs: true,
            directives,
        }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.directives
            .iter()
            .position(|directive| directive.0 == name)
    }

    pub(super) fn given(&self, values: &Values, name: &str) -> Option<u64> {
        values[self.index(name)?]
    }

    pub(super) fn or_default(&self, values: &Values, name: &str) -> u64 {
        self.given(values, name)
            .unwrap_or_else(|| self.default(name))
    }

    pub(super) fn default(&self, name: &str) -> u64 {
        match name {
            "float_denorm_mode_16_64" => 3,
            "dx10_clamp" | "ieee_mode" | "system_sgpr_workgroup_id_x" | "memory_ordered" => 1,
            "forward_progress" | "reserve_vcc" | "reserve_flat_scratch" => 1,
            "reserve_xnack_mask" => self.target.xnack.may_be_on().into(),
            "wavefront_size32" => {
                (self.target.processor.wave_sizes()[0] == 32 && !self.features.wave64).into()
            }
            "workgroup_processor_mode" => (!self.features.cu_mode).into(),
            "tg_split" => self.features.tg_split.into(),
            _ => 0,
        }
    }

    pub(super) fn vgpr_granule(&self, values: &Values) -> u64 {
        let lanes = if self.or_default(values, "wavefront_size32") == 1 {
            32
        } else {
            64
        };
        self.target.processor.vgpr_encoding_granule(lanes).into()
    }

    pub(super) fn extra_sgprs(&self, values: &Values) -> u64 {
        let on = |name| self.or_default(values, name) != 0;
        extra_sgprs(
            self.target.processor,
            on("reserve_vcc"),
            on("reserve_flat_scratch"),
            on("reserve_xnack_mask"),
        )
    }

    /// The largest `next_free_sgpr`. Some processors count the extra registers against their limit.
    pub(super) fn most_sgprs(&self, values: &Values) -> u64 {
        let processor = self.target.processor;
        let counts_extra = processor.family <= Family::Gfx7 || processor.has_sgpr_init_bug();
        u64::from(processor.addressable_sgprs())
            - if counts_extra {
                self.extra_sgprs(values)
            } else {
                0
            }
    }

    /// The `next_free_sgpr` that makes a total of `sgprs`, reserved ones included, or comes nearest.
    pub fn next_free_sgpr(&self, values: &Values, sgprs: u64) -> u64 {
        (sgprs.saturating_sub(self.extra_sgprs(values))).min(self.most_sgprs(values))
    }

    pub fn implied_user_sgprs(&self, values: &Values) -> u64 {
        let sgprs = |((name, slot), value): (&(&str, Slot), &Option<u64>)| {
            let each = match name.strip_prefix("user_sgpr_")? {
                "count" | "kernarg_preload_offset" => 0,
                "private_segment_buffer" => 4,
                "private_segment_size" | "kernarg_preload_length" => 1,
                _ => 2,
            };
            Some(each * (*value)?.min(slot.max()?))
        };
        self.directives.iter().zip(values).filter_map(sgprs).sum()
    }
}
