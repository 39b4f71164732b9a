//! Finds the directives that assemble to a descriptor.

use alloc::vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Slot;

use super::encoder::{Encoder, Values};

impl Encoder {
    /// The directives that come closest to a descriptor, and what they assemble to.
    ///
    /// The `reserve_` directives stay at their defaults, which makes the text independent of XNACK,
    /// unless preloaded arguments leave no room for what they reserve.
    pub fn decode(&self, descriptor: &Descriptor) -> (Values, Descriptor) {
        let raw = |(name, slot): &(&str, Slot)| {
            descriptor
                .value(slot)
                .filter(|_| !name.starts_with("reserve_"))
        };
        let mut values: Values = self.directives.iter().map(raw).collect();
        for (index, (name, _)) in self.directives.iter().enumerate() {
            let blocks = values[index].map(|field| field + 1);
            values[index] = match *name {
                "next_free_vgpr" => blocks.map(|blocks| blocks * self.vgpr_granule(&values)),
                "next_free_sgpr" if !self.target.processor.allocates_sgprs() => blocks.map(|_| 0),
                "next_free_sgpr" => blocks.map(|blocks| self.next_free_sgpr(&values, blocks * 8)),
                "accum_offset" => blocks.map(|blocks| {
                    (blocks * 4).min(self.given(&values, "next_free_vgpr").unwrap_or(256))
                }),
                _ => values[index],
            };
        }
        let is_whole = descriptor.unknown_mask().is_none();
        let mut reserved = ["reserve_flat_scratch", "reserve_vcc"]
            .into_iter()
            .filter_map(|name| self.index(name));
        let is_larger = |assembled: &Descriptor, index: usize| {
            let slot = &self.directives[index].1;
            self.target.processor.has_kernarg_preload()
                && assembled.value(slot) > descriptor.value(slot)
        };
        loop {
            match self.encode(&values, is_whole) {
                Ok(assembled) => match reserved
                    .next()
                    .filter(|&index| is_larger(&assembled, index))
                {
                    Some(index) => values[index] = Some(0),
                    None => return (values, assembled),
                },
                // Leave out what the assembler would refuse.
                Err((index, _)) if values[index].is_some() => values[index] = None,
                Err(_) => match self.index("user_sgpr_kernarg_preload_length") {
                    Some(index) if values[index].is_some() => values[index] = None,
                    _ => {
                        return (
                            vec![None; values.len()],
                            Descriptor::unknown(descriptor.layout(), self.target),
                        );
                    }
                },
            }
        }
    }
}
