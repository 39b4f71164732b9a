//! Reads the kernels of one code object, sharing the work between them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::program::{Budget, CodeSource, Program, Relocations, Site, Start};
use crate::usage::CallGraph;
use crate::{Assembly, Decoder, InstructionSet, Listing, Usage, Wave};

/// Where a kernel starts, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryPoint {
    offset: usize,
    wave: Wave,
    preloads: bool,
    work_items: Option<[u16; 3]>,
    lds_bytes: u32,
}

impl EntryPoint {
    /// A kernel at `offset` in the reader's bytes.
    pub fn new(offset: usize, wave: Wave) -> Self {
        Self {
            offset,
            wave,
            preloads: false,
            work_items: None,
            lds_bytes: 0,
        }
    }

    /// Says whether the descriptor preloads kernel arguments, which on gfx9 adds a second entry 256 bytes on.
    pub fn preloading(self, preloads: bool) -> Self {
        Self { preloads, ..self }
    }

    /// Gives the kernel's fixed LDS. The bound on its accesses is then made only as tight as it takes to show that they fit.
    pub fn with_lds(self, lds_bytes: u32) -> Self {
        Self { lds_bytes, ..self }
    }

    /// Says that it is a compute kernel whose work-item ids stay below these sizes. An id that is off has the size 1.
    pub fn with_work_items(self, sizes: [u16; 3]) -> Self {
        Self {
            work_items: Some(sizes),
            ..self
        }
    }
}

/// A literal that the linker has yet to fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub(crate) literal: usize,
    pub(crate) target: Option<usize>,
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

/// Reads kernels from a section of code, or from a window of one.
///
/// Keep one reader for all the kernels in those bytes. It reads each kernel and function once, and its total work is
/// limited to a multiple of their length. Kernels that come after the limit get a [`GapKind::Limit`](crate::GapKind::Limit).
#[derive(Debug)]
pub struct Reader<'a> {
    code: Program<'a>,
    pub(crate) calls: CallGraph,
    /// For [`Self::limited_listing`].
    listing_budget: Budget,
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
            relocations: Relocations::default(),
        };
        Self {
            calls: CallGraph::new(&code),
            listing_budget: Budget::for_code(len),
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
        self.code.relocations = Relocations(relocations.into());
        self
    }

    /// What the kernel uses.
    pub fn usage(&mut self, entry: EntryPoint) -> Usage {
        let roots = self.roots(entry);
        let lacks_entry = self.has_second_entry(entry) && roots.len() == 1;
        Usage::of(&self.code, &mut self.calls, &roots, lacks_entry)
    }

    /// The instructions that the kernel can reach, those of called functions too.
    ///
    /// Each call takes time in proportion to the lines that it returns, outside the limit on work.
    pub fn listing(&mut self, entry: EntryPoint) -> Listing {
        let roots = self.roots(entry);
        Listing::of(
            &self.code,
            &mut self.calls,
            &roots,
            &mut Budget::for_code(self.code.len),
        )
    }

    /// The same for a caller that keeps only a few figures of each kernel, and so needs all of them in linear time.
    ///
    /// It is `None` once the listings have together passed the limit on work.
    pub fn limited_listing(&mut self, entry: EntryPoint) -> Option<Listing> {
        let roots = self.roots(entry);
        let listing = Listing::of(
            &self.code,
            &mut self.calls,
            &roots,
            &mut self.listing_budget,
        );
        (self.listing_budget.0 > 0).then_some(listing)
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
            work_items: entry.work_items,
            lds_bytes: entry.lds_bytes,
            ..Start::at(Site {
                offset,
                wave: self.code.set.wave(entry.wave),
                vgpr_msb: 0,
            })
        };
        offsets.map(start).collect()
    }
}
