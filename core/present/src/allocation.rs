//! The registers that the code names and the reserved ones, as strips to draw.

use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::analysis::Kernel;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Agprs;

/// One register file as a row of registers, to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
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
