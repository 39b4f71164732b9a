//! Reads the kernels of one code object, sharing the work between them.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::graph::Budget;
use super::program::{Program, Source, distance};
use super::recent::Recent;
use super::tally::Tally;
use super::walk::{Routine, Start, Walk};
use super::{GapKind, Input, Usage};
use crate::{Assembly, Decoder, Instruction, InstructionSet, Wave};

/// Where a kernel starts, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    offset: usize,
    wave: Wave,
    preloads: bool,
}

impl Entry {
    /// A kernel at `offset` in the reader's bytes.
    pub fn new(offset: usize, wave: Wave) -> Self {
        Self {
            offset,
            wave,
            preloads: false,
        }
    }

    /// Says whether the descriptor preloads kernel arguments, which on gfx9 adds a second entry 256 bytes on.
    pub fn preloading(self, preloads: bool) -> Self {
        Self { preloads, ..self }
    }
}

/// A literal that the linker has yet to fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub(super) literal: usize,
    pub(super) target: Option<usize>,
}

impl Relocation {
    /// The literal at offset `literal` leads to the code at `target`, or with `None` to something that is not in these bytes.
    ///
    /// The target is where the finished address points: for a call, the function's symbol, without the addend that
    /// makes up for the distance from `s_getpc`. Give the relocations of both halves.
    pub fn new(literal: usize, target: Option<usize>) -> Self {
        Self { literal, target }
    }
}

/// The place of an instruction, with what is needed to decode it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// In the reader's bytes.
    pub offset: usize,
    pub(super) wave: Wave,
    pub(super) vgpr_msb: u8,
}

impl Line {
    /// The instruction, given the reader's bytes and a decoder for its instruction set.
    pub fn decode(self, decoder: &Decoder, code: &[u8]) -> Option<Instruction> {
        decoder.decode_with_vgpr_msb(code.get(self.offset..)?, self.wave, self.vgpr_msb)
    }
}

#[derive(Debug)]
struct Cached {
    routine: Routine,
    extent: Option<Range<usize>>,
    /// With all that it calls.
    total: Option<Tally>,
    /// The last search of the call graph that came by.
    search: usize,
}

/// Reads kernels from a section of code, or from a window of one.
///
/// Keep one reader for all the kernels in those bytes. It reads each kernel and function once, and its total work is
/// limited to a multiple of their length. Kernels that come after the limit get a [`GapKind::Limit`].
#[derive(Debug)]
pub struct Reader<'a> {
    code: Program<'a>,
    pub(super) budget: Budget,
    owners: Vec<u32>,
    recent: Recent,
    indices: BTreeMap<Start, usize>,
    cache: Vec<Cached>,
    searches: usize,
}

impl<'a> Reader<'a> {
    /// A reader of `code`. All offsets that it takes count from the start of these bytes.
    pub fn new(set: InstructionSet, code: &'a [u8]) -> Self {
        let source = Source::Bytes(code, Box::new(Decoder::new(set)));
        Self::of(set, source, code.len())
    }

    pub(crate) fn of_assembly(set: InstructionSet, assembly: &'a Assembly<'a>, len: usize) -> Self {
        Self::of(set, Source::Text(assembly), len)
    }

    fn of(set: InstructionSet, source: Source<'a>, len: usize) -> Self {
        let code = Program {
            set,
            source,
            len,
            functions: Vec::new(),
            relocations: Vec::new(),
        };
        Self {
            recent: Recent::for_program(&code),
            code,
            budget: Budget::for_code(len),
            owners: vec![0; len / 4 + 1],
            indices: BTreeMap::new(),
            cache: Vec::new(),
            searches: 0,
        }
    }

    /// Says where kernels and functions start. Without this, code that ends in a trap runs on into the next one.
    pub fn with_functions(mut self, mut starts: Vec<usize>) -> Self {
        starts.sort_unstable();
        self.code.functions = starts;
        self
    }

    /// Gives the relocations of a relocatable file. Without them, its calls are indirect.
    pub fn with_relocations(mut self, mut relocations: Vec<Relocation>) -> Self {
        relocations.sort_unstable_by_key(|relocation| relocation.literal);
        self.code.relocations = relocations;
        self
    }

    /// What the kernel uses.
    pub fn usage(&mut self, entry: Entry) -> Usage {
        let roots = self.roots(entry);
        let mut tally = Tally::default();
        for &root in &roots {
            tally.absorb(self.kernel_total(root));
        }
        if self.has_second_entry(entry) && roots.len() == 1 {
            tally.gap(
                GapKind::UnknownEntry,
                self.start(entry, entry.offset).line(),
            );
        }
        let cite = |line| self.code.cite(line, entry.offset);
        let mut usage = tally.usage(cite);
        usage.wave = self.code.set.wave(entry.wave);
        for (&root, after_preload) in roots.iter().zip([false, true]) {
            let Cached {
                routine, extent, ..
            } = &self.cache[root];
            let reads = routine.reads.iter();
            usage.inputs.extend(reads.map(|read| {
                Input::new(
                    read.register,
                    read.operand,
                    read.need,
                    after_preload,
                    cite(read.line),
                )
            }));
            if let (Some(extent), Source::Bytes(..)) = (extent, &self.code.source) {
                usage.extent.start = usage.extent.start.min(distance(entry.offset, extent.start));
                usage.extent.end = usage.extent.end.max(distance(entry.offset, extent.end));
            }
        }
        usage
    }

    /// The instructions that the kernel can reach, those of called functions too, by rising offset.
    ///
    /// Each call takes time in proportion to the lines that it returns, outside the limit on work.
    pub fn listing(&mut self, entry: Entry) -> Vec<Line> {
        let roots = self.roots(entry);
        let wave = self.code.set.wave(entry.wave);
        let mut instruction = Instruction::blank(self.code.set);
        let mut lines = Vec::new();
        for index in self.reachable(roots, false).unwrap_or_default() {
            for (bytes, vgpr_msb) in &self.cache[index].routine.stretches {
                let mut line = Line {
                    offset: bytes.start,
                    wave,
                    vgpr_msb: *vgpr_msb,
                };
                while line.offset < bytes.end && self.code.fetch(&mut instruction, line).is_some() {
                    lines.push(line);
                    line.offset += instruction.length();
                }
            }
        }
        lines.sort_unstable_by_key(|line| line.offset);
        lines.dedup_by_key(|line| line.offset);
        lines
    }

    fn has_second_entry(&self, entry: Entry) -> bool {
        entry.preloads && self.code.set.preload_entry().is_some()
    }

    fn start(&self, entry: Entry, offset: usize) -> Start {
        Start {
            offset,
            wave: self.code.set.wave(entry.wave),
            link: None,
            vgpr_msb: 0,
        }
    }

    /// The routines at the kernel's one or two entries.
    fn roots(&mut self, entry: Entry) -> Vec<usize> {
        let second = self
            .has_second_entry(entry)
            .then(|| self.code.second_entry(entry.offset));
        let offsets = [Some(entry.offset), second.flatten()].into_iter().flatten();
        offsets
            .map(|offset| self.routine(self.start(entry, offset)))
            .collect()
    }

    /// The index in the cache of the routine, which is read if it is not there.
    fn routine(&mut self, start: Start) -> usize {
        *self.indices.entry(start).or_insert_with(|| {
            let routine = Walk::routine(
                &self.code,
                start,
                &mut self.budget,
                &mut self.owners,
                &mut self.recent,
            );
            let stretches = routine.stretches.iter().map(|(bytes, _)| bytes.clone());
            let extent =
                stretches.reduce(|all, bytes| all.start.min(bytes.start)..all.end.max(bytes.end));
            self.cache.push(Cached {
                routine,
                extent,
                total: None,
                search: 0,
            });
            self.cache.len() - 1
        })
    }

    /// Built from the totals of the functions that the kernel calls, since other kernels are likely to call them too.
    fn kernel_total(&mut self, kernel: usize) -> &Tally {
        let total = self.cache[kernel].total.take().unwrap_or_else(|| {
            let mut total = self.cache[kernel].routine.tally.clone();
            for callee in self.cache[kernel].routine.callees.clone() {
                total.absorb(self.function_total(callee));
            }
            total
        });
        self.cache[kernel].total.insert(total)
    }

    fn function_total(&mut self, start: Start) -> &Tally {
        let function = self.routine(start);
        let total = self.cache[function].total.take().unwrap_or_else(|| {
            let mut total = self.cache[function].routine.tally.clone();
            match self.reachable(vec![function], true) {
                Some(all) => all
                    .iter()
                    .for_each(|&index| total.absorb(&self.cache[index].routine.tally)),
                None => total.gap(GapKind::Limit, start.line()),
            }
            total
        });
        self.cache[function].total.insert(total)
    }

    /// The routines, and all that they call. `None` if the search is charged to the budget, and that ends first.
    fn reachable(&mut self, mut found: Vec<usize>, is_charged: bool) -> Option<Vec<usize>> {
        self.searches += 1;
        for &root in &found {
            self.cache[root].search = self.searches;
        }
        let mut next = 0;
        while let Some(&caller) = found.get(next) {
            next += 1;
            if is_charged {
                self.budget
                    .spend(self.cache[caller].routine.callees.len())?;
            }
            for callee in self.cache[caller].routine.callees.clone() {
                let index = self.routine(callee);
                if core::mem::replace(&mut self.cache[index].search, self.searches) != self.searches
                {
                    found.push(index);
                }
            }
        }
        Some(found)
    }
}
