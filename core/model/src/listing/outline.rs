//! A kernel's code in brief: its live registers as a chart, and the figures of its loops and functions.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::{Frame, Line, Listing, Spill};
use crate::descriptor::place_of;

/// Enough for a wide screen, and few enough for a link.
const MOST_SAMPLES: usize = 640;

/// What the words about a kernel rest on. It names lines by their places in the whole listing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Outline {
    /// How many lines the listing has.
    pub lines: usize,
    /// Each stands for an equal share of them. There are none if liveness reached its limit.
    pub chart: Vec<Sample>,
    /// The kernel first, and each function before its loops. A link may lack some.
    pub parts: Vec<Part>,
    /// The kernel and the functions that it calls, summed.
    pub total: Part,
    /// How many of its spills and reloads lie in a loop.
    pub loop_spills: u32,
}

/// A stretch of lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sample {
    /// The most VGPRs and AGPRs that are live in it.
    pub live_vgprs: u16,
    /// Whether it has a spill or a reload.
    pub has_spill: bool,
}

/// What a part is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PartKind {
    /// The kernel's own code.
    #[default]
    Kernel,
    /// A function that it calls.
    Function,
    /// A loop at this depth.
    Loop(u32),
}

/// A function or a loop. Its figures include the loops inside it, and not the functions that it calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Part {
    /// What it is.
    pub kind: PartKind,
    /// A function's, not demangled.
    pub symbol: Option<String>,
    /// The line that it is entered by.
    pub entry: usize,
    /// That line's offset, or its number in assembly, in words.
    pub place: String,
    /// For a loop, the source of the branch that repeats it.
    pub source: Option<Frame>,
    /// From its first line to its last. Other code may lie between them.
    pub lines: Range<usize>,
    /// How many are its own.
    pub instructions: u32,
    /// Those that are no spill or reload, for each of [`InstructionClass::ALL`].
    pub mix: [u32; InstructionClass::ALL.len()],
    /// How many put a register aside.
    pub spills: u32,
    /// How many bring one back.
    pub reloads: u32,
    /// How many of both are of SGPRs, in the lanes of a VGPR.
    pub of_sgprs: u32,
    /// The most VGPRs and AGPRs that are live at once, and the first line where they are.
    pub peak: Option<(u16, usize)>,
}

/// What an instruction spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionClass {
    Matrix,
    Fma,
    Load,
    Store,
    Atomic,
    Lds,
    OtherVector,
    Scalar,
}

impl InstructionClass {
    /// Links keep this order.
    pub const ALL: [Self; 8] = [
        Self::Matrix,
        Self::Fma,
        Self::Load,
        Self::Store,
        Self::Atomic,
        Self::Lds,
        Self::OtherVector,
        Self::Scalar,
    ];

    fn of(mnemonic: &str) -> Self {
        let has = |parts: &[&str]| parts.iter().any(|it| mnemonic.contains(it));
        match mnemonic.split('_').next() {
            Some("v") if has(&["mfma", "wmma"]) => Self::Matrix,
            Some("v") if has(&["_fma", "_mac_", "_mad_f", "_madak", "_madmk", "_dot"]) => Self::Fma,
            Some("v") => Self::OtherVector,
            Some("ds" | "lds") => Self::Lds,
            _ if has(&["atomic"]) => Self::Atomic,
            _ if has(&["_load", "_sample", "_gather"]) && !has(&["s_wait"]) => Self::Load,
            _ if has(&["_store"]) && !has(&["s_wait"]) => Self::Store,
            Some("s") => Self::Scalar,
            _ => Self::OtherVector,
        }
    }
}

impl Part {
    fn of_line(index: usize, line: &Line) -> Self {
        let mut own = Self {
            lines: index..index + 1,
            instructions: 1,
            spills: (line.spill == Some(Spill::Store)).into(),
            reloads: (line.spill == Some(Spill::Load)).into(),
            of_sgprs: (line.spill.is_some() && line.mnemonic().contains("lane")).into(),
            peak: line.live_vgprs.map(|it| (it, index)),
            ..Self::default()
        };
        own.mix[InstructionClass::of(line.mnemonic()) as usize] = line.spill.is_none().into();
        own
    }

    fn absorb(&mut self, other: &Self) {
        self.lines = self.lines.start.min(other.lines.start)..self.lines.end.max(other.lines.end);
        let own = [
            &mut self.instructions,
            &mut self.spills,
            &mut self.reloads,
            &mut self.of_sgprs,
        ]
        .into_iter()
        .chain(&mut self.mix);
        let more = [
            other.instructions,
            other.spills,
            other.reloads,
            other.of_sgprs,
        ]
        .into_iter()
        .chain(other.mix);
        own.zip(more)
            .for_each(|(own, more)| *own = own.saturating_add(more));
        let peaks = self.peak.into_iter().chain(other.peak);
        self.peak = peaks.max_by_key(|&(live, line)| (live, Reverse(line)));
    }

    /// Whether it is a loop.
    pub fn is_loop(&self) -> bool {
        matches!(self.kind, PartKind::Loop(_))
    }

    /// Its spills and reloads of VGPRs and AGPRs.
    pub fn vector_spills(&self) -> u32 {
        self.spills
            .saturating_add(self.reloads)
            .saturating_sub(self.of_sgprs)
    }
}

impl Outline {
    /// That of a whole listing.
    pub fn of(listing: &Listing) -> Self {
        let (lines, count) = (&listing.lines, listing.lines.len());
        let empty = |kind, entry: usize| Part {
            kind,
            entry,
            place: place_of(&lines[entry].citation()),
            lines: entry..entry + 1,
            ..Part::default()
        };
        let mut loops = Vec::from_iter(
            listing
                .loops
                .iter()
                .map(|it| empty(PartKind::Loop(it.depth), it.header)),
        );
        let mut parts = Vec::new();
        for (number, function) in listing
            .functions
            .iter()
            .enumerate()
            .filter(|it| !it.1.lines.is_empty())
        {
            let kind = if number == 0 {
                PartKind::Kernel
            } else {
                PartKind::Function
            };
            let mut part = Part {
                symbol: function.symbol.clone(),
                ..empty(kind, function.entry)
            };
            for index in function.lines.clone() {
                let (line, own) = (&lines[index], Part::of_line(index, &lines[index]));
                part.absorb(&own);
                if let Some(inner) = line.innermost_loop.map(|it| &mut loops[it]) {
                    inner.absorb(&own);
                    if let Some(source) = line.source().filter(|it| it.line.is_some())
                        && (line.target == Some(inner.entry) || inner.source.is_none())
                    {
                        inner.source = Some(source.clone());
                    }
                }
            }
            parts.push(part);
        }
        let mut deepest_first = Vec::from_iter(0..loops.len());
        deepest_first.sort_by_key(|&it| Reverse(listing.loops[it].depth));
        for inner in deepest_first {
            let own = loops[inner].clone();
            listing.loops[inner]
                .parent
                .inspect(|&outer| loops[outer].absorb(&own));
        }
        parts.extend(loops);
        parts.sort_by_key(|it| {
            (
                it.kind != PartKind::Kernel,
                it.lines.start,
                it.is_loop(),
                Reverse(it.lines.end),
            )
        });

        let is_known = lines.iter().any(|it| it.live_vgprs.is_some());
        let mut chart = vec![Sample::default(); if is_known { count.min(MOST_SAMPLES) } else { 0 }];
        let samples = chart.len() as u64;
        for (index, line) in (0..).zip(lines).filter(|_| is_known) {
            let sample = &mut chart[(index * samples / count as u64) as usize];
            sample.live_vgprs = sample.live_vgprs.max(line.live_vgprs.unwrap_or(0));
            sample.has_spill |= line.spill.is_some();
        }
        let mut total = Part::default();
        let functions = parts.iter().filter(|it| !it.is_loop());
        functions.for_each(|it| total.absorb(it));
        let in_loops = lines.iter().filter(|it| it.loop_depth > 0);
        Self {
            lines: count,
            chart,
            parts,
            total,
            loop_spills: in_loops.filter(|it| it.spill.is_some()).count() as u32,
        }
    }

    /// The loop that spills most, or else the one with the most live registers. Of equals, the innermost.
    pub fn heaviest_loop(&self) -> Option<&Part> {
        let loops = self.parts.iter().filter(|it| it.is_loop());
        loops.max_by_key(|it| {
            (
                it.vector_spills(),
                it.spills.saturating_add(it.reloads),
                it.peak.map(|it| it.0),
                Reverse(it.instructions),
            )
        })
    }

    /// The innermost loop that has the kernel's peak.
    pub fn loop_at_peak(&self) -> Option<&Part> {
        let (most, _) = self.total.peak?;
        let loops = self
            .parts
            .iter()
            .filter(|it| it.is_loop() && it.peak.is_some_and(|it| it.0 == most));
        loops.min_by_key(|it| it.instructions)
    }
}
