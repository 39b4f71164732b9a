//! Reads the kernels of one code object, sharing the work between them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::calls::CallGraph;
use super::program::{CodeSource, Program, distance};
use super::tally::Tally;
use super::walk::Start;
use super::{GapKind, Input, Usage};
use crate::{Assembly, Decoder, Instruction, InstructionSet, Wave};

/// Where a kernel starts, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryPoint {
    offset: usize,
    wave: Wave,
    preloads: bool,
}

impl EntryPoint {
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

/// Reads kernels from a section of code, or from a window of one.
///
/// Keep one reader for all the kernels in those bytes. It reads each kernel and function once, and its total work is
/// limited to a multiple of their length. Kernels that come after the limit get a [`GapKind::Limit`].
#[derive(Debug)]
pub struct Reader<'a> {
    code: Program<'a>,
    pub(super) calls: CallGraph,
}

impl<'a> Reader<'a> {
    /// A reader of `code`. All offsets that it takes count from the start of these bytes.
    pub fn new(set: InstructionSet, code: &'a [u8]) -> Self {
        let source = CodeSource::Bytes(code, Box::new(Decoder::new(set)));
        Self::of(set, source, code.len())
    }

    pub(crate) fn of_assembly(set: InstructionSet, assembly: &'a Assembly<'a>, len: usize) -> Self {
        Self::of(set, CodeSource::Text(assembly), len)
    }

    fn of(set: InstructionSet, source: CodeSource<'a>, len: usize) -> Self {
        let code = Program {
            set,
            source,
            len,
            functions: Vec::new(),
            relocations: Vec::new(),
        };
        Self {
            calls: CallGraph::new(&code),
            code,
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
    pub fn usage(&mut self, entry: EntryPoint) -> Usage {
        let roots = self.roots(entry);
        let cite = |line| self.code.cite(line, entry.offset);
        let (mut tally, mut inputs, mut extent) = (Tally::default(), Vec::new(), 0i64..0);
        for (&root, after_preload) in roots.iter().zip([false, true]) {
            let total = self.calls.total(&self.code, root);
            tally.absorb(&total.tally);
            inputs.extend(total.reads.iter().map(|read| {
                let at = cite(read.line);
                Input::new(read.register, read.operand, read.need, after_preload, at)
            }));
            if let (Some(bytes), CodeSource::Bytes(..)) = (&total.extent, &self.code.source) {
                extent.start = extent.start.min(distance(entry.offset, bytes.start));
                extent.end = extent.end.max(distance(entry.offset, bytes.end));
            }
        }
        if self.has_second_entry(entry) && roots.len() == 1 {
            tally.gap(GapKind::UnknownEntry, roots[0].line());
        }
        Usage {
            wave: self.code.set.wave(entry.wave),
            inputs,
            extent,
            ..tally.usage(cite)
        }
    }

    /// The instructions that the kernel can reach, those of called functions too, by rising offset.
    ///
    /// Each call takes time in proportion to the lines that it returns, outside the limit on work.
    pub fn listing(&mut self, entry: EntryPoint) -> Vec<Line> {
        let roots = self.roots(entry);
        let wave = self.code.set.wave(entry.wave);
        let mut instruction = Instruction::blank(self.code.set);
        let mut lines = Vec::new();
        for routine in self.calls.reachable(&self.code, &roots) {
            for (bytes, vgpr_msb) in &routine.stretches {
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

    fn has_second_entry(&self, entry: EntryPoint) -> bool {
        entry.preloads && self.code.set.preload_entry().is_some()
    }

    /// The kernel's one or two entries.
    fn roots(&self, entry: EntryPoint) -> Vec<Start> {
        let second = self
            .has_second_entry(entry)
            .then(|| self.code.second_entry(entry.offset));
        let offsets = [Some(entry.offset), second.flatten()].into_iter().flatten();
        let start = |offset| Start {
            offset,
            wave: self.code.set.wave(entry.wave),
            link: None,
            vgpr_msb: 0,
            may_stop: false,
        };
        offsets.map(start).collect()
    }
}
