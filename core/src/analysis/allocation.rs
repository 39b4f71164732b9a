//! Where the registers that the code names lie in the allocation, beside the reserved ones.

use alloc::vec::Vec;
use core::ops::Range;

use kdscope_isa::Named;

use super::kernel::Kernel;
use crate::descriptor::{Citation, Descriptor, Usage};
use crate::layout::Setting;
use crate::target::{Agprs, Family};

/// A pair of SGPRs with a fixed place at the top of the allocation, before gfx10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pair {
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

/// One register file as a row of registers, to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strip {
    /// `VGPRs` or `SGPRs`.
    pub registers: &'static str,
    /// What the field says.
    pub encoded: u32,
    /// What the hardware hands out. Spans may reach past it.
    pub allocated: u32,
    /// What lies where. Collisions come last, to be drawn on top.
    pub spans: Vec<Span>,
}

/// Neighbouring registers of a [`Strip`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Their places in the allocation.
    pub registers: Range<u32>,
    /// Who has them.
    pub kind: SpanKind,
    /// A word or two: `SGPRs named`, `XNACK mask`.
    pub label: &'static str,
}

/// Who has some registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpanKind {
    /// The code names them. Of VGPRs and AGPRs only the highest is known, so the span starts at the first.
    Named,
    /// A reserved pair that is in use.
    Reserved,
    /// The place of a pair that is not known to be in use.
    Spare,
    /// The code names them, but they are reserved, the other kind's, or past the allocation.
    Collision,
}

fn span(registers: Range<u32>, kind: SpanKind, label: &'static str) -> Span {
    Span {
        registers,
        kind,
        label,
    }
}

/// The VGPRs and, where the descriptor sizes them, the SGPRs.
pub fn allocation(descriptor: &Descriptor) -> Vec<Strip> {
    let kernel = Kernel::new(descriptor);
    if kernel.rests_on_counts() {
        return Vec::new();
    }
    let mut strips = Vec::from_iter([vgprs(&kernel), sgprs(&kernel)].into_iter().flatten());
    for strip in &mut strips {
        strip.spans.retain(|span| !span.registers.is_empty());
    }
    strips
}

fn vgprs(kernel: &Kernel) -> Option<Strip> {
    let allocated = kernel
        .allocated_vgprs()
        .filter(|_| !kernel.has_dynamic_vgprs())?;
    let mut spans = Vec::new();
    if let Some(code) = kernel.code {
        let first = kernel.first_agpr().unwrap_or(0);
        let agprs = first..first + code.agprs();
        let needed = kernel.vgprs_for(code).map_or(0, |(needed, ..)| needed);
        spans.push(span(0..code.vgprs(), SpanKind::Named, "VGPRs named"));
        spans.push(span(agprs.clone(), SpanKind::Named, "AGPRs named"));
        if kernel.processor.agprs() == Agprs::Unified {
            let both = first..code.vgprs().min(agprs.end);
            spans.push(span(both, SpanKind::Collision, "both VGPR and AGPR"));
        }
        let owned = allocated + kernel.shared_vgprs();
        spans.push(span(
            owned..needed,
            SpanKind::Collision,
            "past the allocation",
        ));
    }
    Some(Strip {
        registers: "VGPRs",
        encoded: kernel.vgprs?,
        allocated,
        spans,
    })
}

fn sgprs(kernel: &Kernel) -> Option<Strip> {
    let allocated = kernel.allocated_sgprs().filter(|&count| count > 0)?;
    let named = kernel.code.map_or(0, |code| code.named_sgprs);
    let runs = |within: Range<u32>, kind, label| {
        let within = within.start..within.end.min(u128::BITS);
        let numbers: Vec<u32> = within.filter(|number| named >> number & 1 == 1).collect();
        let runs = numbers.chunk_by(|a, b| a + 1 == *b);
        Vec::from_iter(runs.map(|run| span(run[0]..run[0] + run.len() as u32, kind, label)))
    };
    let mut spans = runs(0..u128::BITS, SpanKind::Named, "SGPRs named");
    let mut collisions = runs(
        allocated..u128::BITS,
        SpanKind::Collision,
        "past the allocation",
    );
    for (pair, reserved) in kernel.pairs() {
        let place = allocated - reserved..allocated - reserved + 2;
        if kernel.uses(pair) {
            collisions.extend(runs(place.clone(), SpanKind::Collision, "collision"));
        }
        let kind = if kernel.uses(pair) {
            SpanKind::Reserved
        } else {
            SpanKind::Spare
        };
        spans.push(span(place, kind, pair.name()));
    }
    spans.extend(collisions);
    Some(Strip {
        registers: "SGPRs",
        encoded: kernel.sgprs?,
        allocated,
        spans,
    })
}
