//! From the values of directives to a descriptor, with the assembler's checks.

use alloc::string::String;
use alloc::{format, vec};
use core::ops::Range;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Role, Slot};

use super::encoder::{Encoder, Values};

/// The index of the directive at fault, and what is wrong with it.
pub type Refusal = (usize, String);

/// Makes these bits unknown.
pub fn forget(descriptor: &mut Descriptor, bits: Range<usize>) {
    let mut mask = vec![0; descriptor.bytes().len()];
    bits.for_each(|bit| mask[bit / 8] |= 1 << (bit % 8));
    descriptor.forget(&mask);
}

impl Encoder {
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
    pub fn encode_with_unknowns(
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
