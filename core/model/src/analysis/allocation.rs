//! Where the registers that the code names lie in the allocation, beside the reserved ones.

use kdscope_isa::Named;

use super::kernel::Kernel;
use crate::descriptor::{Citation, Usage};
use crate::layout::Setting;
use crate::target::{Agprs, Family};

/// A pair of SGPRs with a fixed place at the top of the allocation, before gfx10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pair {
    Vcc,
    XnackMask,
    FlatScratch,
}

impl Pair {
    pub fn name(self) -> &'static str {
        ["VCC", "XNACK mask", "Flat scratch"][self as usize]
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        ["VCC", "the XNACK mask", "the flat scratch base"][self as usize]
    }

    /// An instruction that uses it.
    pub fn used_by(self, code: &Usage) -> Option<&Citation> {
        [&code.vcc, &code.xnack_mask, &code.flat_scratch][self as usize].as_ref()
    }
}

impl<'a> Kernel<'a> {
    /// The processor's pairs, highest first, each with the SGPRs that are reserved if it is in use: its own and all above.
    pub fn pairs(&self) -> impl Iterator<Item = (Pair, u32)> + Clone + use<> {
        let pairs: &[Pair] = match self.processor.family {
            _ if !self.processor.allocates_sgprs() => &[],
            Family::Gfx6 | Family::Gfx7 => &[Pair::Vcc, Pair::FlatScratch],
            _ => &[Pair::Vcc, Pair::XnackMask, Pair::FlatScratch],
        };
        pairs.iter().copied().zip((2..).step_by(2))
    }

    /// Whether the code or the hardware is known to use a pair.
    pub fn uses(&self, pair: Pair) -> bool {
        let by_hardware = pair == Pair::XnackMask && self.descriptor.target.xnack.may_be_on();
        by_hardware || self.code.is_some_and(|code| pair.used_by(code).is_some())
    }

    /// The SGPRs that the code needs: those that it names, and the pairs in use.
    pub fn sgprs_for(&self, code: &Usage) -> u32 {
        let in_use = self.pairs().filter(|&(pair, _)| self.uses(pair));
        code.sgprs() + in_use.last().map_or(0, |(_, reserved)| reserved)
    }

    /// The highest SGPR that the code names where a pair lies.
    pub fn named_under(&self, pair: Pair) -> Option<&'a Named> {
        let (_, reserved) = self.pairs().find(|&(other, _)| other == pair)?;
        let first = self.allocated_sgprs()?.checked_sub(reserved)?;
        let mut highest = self.code?.highest_sgprs.iter();
        highest.find(|named| (first..first + 2).contains(&named.number.into()))
    }

    /// The place of `a0` in the allocation.
    pub fn first_agpr(&self) -> Option<u32> {
        match self.processor.agprs() {
            Agprs::Unified => self.amount(Setting::AccumOffset),
            _ => Some(0),
        }
    }

    /// The VGPRs that the code needs as this descriptor splits them, and the register that decides it.
    pub fn vgprs_for<'b>(&self, code: &'b Usage) -> Option<(u32, char, &'b Named)> {
        let arch = code.highest_vgpr.as_ref().map(|it| (code.vgprs(), 'v', it));
        let accumulation = (code.highest_agpr.as_ref())
            .map(|it| (self.first_agpr().unwrap_or(0) + code.agprs(), 'a', it));
        arch.into_iter().chain(accumulation).max_by_key(|it| it.0)
    }

    /// The least VGPR count that would hold the code, as a compiler counts.
    pub fn least_vgprs_for(&self, code: &Usage) -> u32 {
        let vgprs = code.vgprs().max(code.agprs().min(1));
        self.processor.vgprs_with_agprs(vgprs, code.agprs())
    }
}
