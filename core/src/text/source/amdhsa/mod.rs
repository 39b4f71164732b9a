//! The `.amdhsa_` directives, by LLVM 23's rules. Names here lack that prefix.

mod decode;

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use crate::descriptor::Descriptor;
use crate::layout::{Layout, Role, Slot};
use crate::target::{Family, Processor, Target};
use crate::text::naming::Modes;

pub(in crate::text) const PREFIX: &str = ".amdhsa_";

/// The SGPRs that VCC, the flat scratch base and the XNACK mask take: the largest need, not a sum.
pub(super) fn extra_sgprs(
    processor: &Processor,
    vcc: bool,
    flat_scratch: bool,
    xnack: bool,
) -> u64 {
    match processor.family {
        _ if !processor.allocates_sgprs() => u64::from(vcc) * 2,
        Family::Gfx6 | Family::Gfx7 if flat_scratch => 4,
        _ if flat_scratch || processor.has_architected_flat_scratch() => 6,
        _ if xnack && processor.family >= Family::Gfx8 => 4,
        _ => u64::from(vcc) * 2,
    }
}

/// What the assembler does without a directive, in words; `None` where the processor refuses it.
pub(crate) fn directive_default(target: Target, directive: &str) -> Option<String> {
    let (assembler, name) = (
        Assembler::new(target, Modes::default()),
        directive.strip_prefix(PREFIX)?,
    );
    assembler.index(name)?;
    Some(match name {
        "next_free_vgpr" | "next_free_sgpr" | "accum_offset" => "an error".into(),
        "user_sgpr_count" => "the sum of the enabled inputs".into(),
        "reserve_xnack_mask" => "1 if xnack is on or any, else 0".into(),
        _ => format!("{}", assembler.default(name)),
    })
}

/// Makes these bits unknown.
pub(super) fn forget(descriptor: &mut Descriptor, bits: Range<usize>) {
    let mut mask = vec![0; descriptor.bytes().len()];
    bits.for_each(|bit| mask[bit / 8] |= 1 << (bit % 8));
    descriptor.forget(&mask);
}

/// A value for each of [`Assembler::directives`], where the text gives one.
pub(in crate::text) type Values = Vec<Option<u64>>;

/// The index of the directive at fault, and what is wrong with it.
pub(in crate::text) type Refusal = (usize, String);

pub(in crate::text) struct Assembler {
    pub target: Target,
    modes: Modes,
    /// Whether more user SGPRs than the processor has are refused, as they are from LLVM 23 on.
    pub limits_user_sgprs: bool,
    /// What the processor accepts, each with the field that it bears on.
    pub directives: Vec<(&'static str, Slot)>,
}

impl Assembler {
    pub fn new(target: Target, modes: Modes) -> Self {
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
            modes,
            limits_user_sgprs: true,
            directives,
        }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.directives
            .iter()
            .position(|directive| directive.0 == name)
    }

    fn given(&self, values: &Values, name: &str) -> Option<u64> {
        values[self.index(name)?]
    }

    fn or_default(&self, values: &Values, name: &str) -> u64 {
        self.given(values, name)
            .unwrap_or_else(|| self.default(name))
    }

    fn default(&self, name: &str) -> u64 {
        match name {
            "float_denorm_mode_16_64" => 3,
            "dx10_clamp" | "ieee_mode" | "system_sgpr_workgroup_id_x" | "memory_ordered" => 1,
            "forward_progress" | "reserve_vcc" | "reserve_flat_scratch" => 1,
            "reserve_xnack_mask" => self.target.xnack.may_be_on().into(),
            "wavefront_size32" => {
                (self.target.processor.wave_sizes()[0] == 32 && !self.modes.wave64).into()
            }
            "workgroup_processor_mode" => (!self.modes.cu_mode).into(),
            "tg_split" => self.modes.tg_split.into(),
            _ => 0,
        }
    }

    fn vgpr_granule(&self, values: &Values) -> u64 {
        let lanes = if self.or_default(values, "wavefront_size32") == 1 {
            32
        } else {
            64
        };
        self.target.processor.vgpr_encoding_granule(lanes).into()
    }

    fn extra_sgprs(&self, values: &Values) -> u64 {
        let on = |name| self.or_default(values, name) != 0;
        extra_sgprs(
            self.target.processor,
            on("reserve_vcc"),
            on("reserve_flat_scratch"),
            on("reserve_xnack_mask"),
        )
    }

    /// The largest `next_free_sgpr`. Some processors count the extra registers against their limit.
    fn most_sgprs(&self, values: &Values) -> u64 {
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

    /// The field's bits for a directive's value, or `None` if it only bears on another's.
    fn field_value(
        &self,
        values: &Values,
        name: &str,
        slot: &Slot,
        value: u64,
    ) -> Result<Option<u64>, String> {
        let processor = self.target.processor;
        let max = slot.max().unwrap_or(0);
        let at_most = |most: u64| match value <= most {
            true => Ok(value),
            false => Err(format!("must be 0 to {most}")),
        };
        let blocks = |count: u64, granule: u64| count.max(1).div_ceil(granule) - 1;
        let other = |name| self.given(values, name);
        Ok(Some(match name {
            "next_free_vgpr" => {
                let granule = self.vgpr_granule(values);
                blocks(at_most((max + 1) * granule)?, granule)
            }
            "next_free_sgpr" if !processor.allocates_sgprs() => 0,
            "next_free_sgpr" => {
                let mut count = at_most(self.most_sgprs(values))?;
                // With preloaded arguments, the assembler makes room for all user SGPRs.
                if other("user_sgpr_kernarg_preload_length").is_some_and(|length| length > 0) {
                    let user_sgprs =
                        other("user_sgpr_count").unwrap_or_else(|| self.implied_user_sgprs(values));
                    count = count.max(user_sgprs.min(64));
                }
                count += self.extra_sgprs(values);
                blocks(
                    if processor.has_sgpr_init_bug() {
                        96
                    } else {
                        count
                    },
                    8,
                )
            }
            "reserve_xnack_mask" if value != self.default(name) => {
                let hint = if value == 0 {
                    "; 0 needs a target with xnack-"
                } else {
                    ""
                };
                return Err(format!(
                    "must be {} on {}{hint}",
                    self.default(name),
                    self.target
                ));
            }
            "reserve_vcc" | "reserve_flat_scratch" | "reserve_xnack_mask" => {
                return at_most(1).map(|_| None);
            }
            "accum_offset" if !(4..=256).contains(&value) || !value.is_multiple_of(4) => {
                return Err("must be a multiple of 4 from 4 to 256".into());
            }
            "accum_offset"
                if other("next_free_vgpr").is_some_and(|vgprs| value - 4 >= vgprs.max(1)) =>
            {
                return Err("lies past the VGPRs that .amdhsa_next_free_vgpr allocates".into());
            }
            "accum_offset" => value / 4 - 1,
            "user_sgpr_count" if value < self.implied_user_sgprs(values) => {
                return Err(format!(
                    "is below the {} user SGPRs that are enabled",
                    self.implied_user_sgprs(values)
                ));
            }
            "user_sgpr_count"
                if self.limits_user_sgprs && value > processor.max_user_sgprs().into() =>
            {
                let most = processor.max_user_sgprs();
                return Err(format!(
                    "comes to {value}, but {} has {most} user SGPRs",
                    processor.name
                ));
            }
            "user_sgpr_kernarg_preload_length" => {
                let length = at_most(processor.max_user_sgprs().into())?;
                let end = other("user_sgpr_kernarg_preload_offset")
                    .unwrap_or(0)
                    .saturating_add(length);
                if length > 0
                    && other("kernarg_size").is_some_and(|size| size > 0 && end > size / 4)
                {
                    return Err("and its offset reach past .amdhsa_kernarg_size".into());
                }
                length
            }
            "shared_vgpr_count" if value > 0 && other("wavefront_size32") == Some(1) => {
                return Err("must be 0 in wave32".into());
            }
            "shared_vgpr_count" => {
                let vgprs = blocks(
                    other("next_free_vgpr").unwrap_or(0),
                    self.vgpr_granule(values),
                );
                at_most(max.min(63u64.saturating_sub(vgprs) / 2))?
            }
            // llvm-mc does not check this one, and lets it spill into the bits above.
            "named_barrier_count" => at_most(u64::from(u32::MAX) >> slot.low)?,
            _ => at_most(max)?,
        }))
    }

    /// The other directives whose fields are worked out from this one's value.
    fn dependents(&self, values: &Values, name: &str) -> impl Iterator<Item = usize> {
        let is_user_input = name.starts_with("user_sgpr_") && !name.ends_with("_offset");
        let may_preload = name.ends_with("_preload_length")
            || self.or_default(values, "user_sgpr_kernarg_preload_length") > 0;
        let is_count_implied = self.given(values, "user_sgpr_count").is_none();
        let dependents = [
            ("next_free_vgpr", name == "wavefront_size32"),
            (
                "next_free_sgpr",
                is_user_input && may_preload && self.target.processor.allocates_sgprs(),
            ),
            ("user_sgpr_count", is_user_input && is_count_implied),
        ];
        (dependents.into_iter()).filter_map(|(name, depends)| self.index(name).filter(|_| depends))
    }

    /// Like [`Self::encode`], where the directives at the `unknown` indexes are given but their values are not known.
    pub fn encode_around(
        &self,
        values: &Values,
        unknown: &[usize],
        is_whole: bool,
    ) -> Result<Descriptor, Refusal> {
        // Stand-ins that no other directive is refused for.
        let mut filled = values.clone();
        for &index in unknown {
            filled[index] = match self.directives[index].0 {
                _ if !is_whole => None,
                "next_free_vgpr" if self.index("accum_offset").is_some() => Some(256),
                "next_free_vgpr" | "next_free_sgpr" | "accum_offset" => Some(4),
                _ => None,
            };
        }
        let mut descriptor = self.encode(&filled, is_whole)?;
        for &index in unknown {
            let (name, slot) = self.directives[index];
            let is_always_zero = slot.field.role == Role::Unused;
            let own = (!is_always_zero).then_some(index);
            for index in self.dependents(values, name).chain(own) {
                let bits = self.directives[index].1.bits();
                forget(&mut descriptor, bits.clone());
                if !descriptor.facts.defaults.is_empty() {
                    bits.for_each(|bit| descriptor.facts.defaults[bit / 8] &= !(1 << (bit % 8)));
                }
            }
        }
        Ok(descriptor)
    }

    /// Assembles a whole block, or a fragment whose other fields stay unknown.
    pub fn encode(&self, values: &Values, is_whole: bool) -> Result<Descriptor, Refusal> {
        let mut descriptor = Descriptor::unknown(Layout::KernelDescriptor, self.target);
        let mut defaults = descriptor.clone();
        if is_whole {
            let _ = descriptor.write(0..512, 0);
        }
        for (index, &(name, slot)) in self.directives.iter().enumerate() {
            let value = match (values[index], name) {
                (Some(value), _) => value,
                _ if !is_whole || name.starts_with("reserve_") => continue,
                (_, "next_free_vgpr" | "next_free_sgpr" | "accum_offset") => {
                    return Err((
                        index,
                        format!("is required on {}", self.target.processor.name),
                    ));
                }
                (_, "user_sgpr_count") => self.implied_user_sgprs(values),
                _ => self.default(name),
            };
            let field = self
                .field_value(values, name, &slot, value)
                .map_err(|why| (index, why))?;
            if let Some(field) = field {
                let start = slot.bits().start;
                let width = slot
                    .width
                    .max(field.checked_ilog2().map_or(0, |top| top as usize + 1));
                let _ = descriptor.write(start..start + width, field);
            }
            if values[index].is_none() {
                let _ = defaults.write(slot.bits(), slot.max().unwrap_or(0));
            }
        }
        if defaults.any_set(0..512) {
            descriptor.facts.defaults = defaults.bytes().into();
        }
        Ok(descriptor)
    }
}
