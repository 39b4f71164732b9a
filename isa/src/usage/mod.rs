//! What a kernel's code uses, as a plain value.

mod arguments;
mod calls;
mod collector;
mod exits;
mod inputs;
mod memory;
mod needs;
mod tally;
#[cfg(test)]
mod tests;
mod total;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::calls::CallGraph;
pub use self::inputs::{Input, Need, Role};
pub use self::memory::{Counted, Memory, Reach};
use self::needs::Needs;
pub(crate) use self::tally::Footprint;
use self::tally::Tally;
use crate::program::{Program, Start, distance};
use crate::{Registers, Wave};

/// What was found on the paths from a kernel's entry, in the functions that it calls too.
///
/// Unless [`Usage::is_whole`], the code may use more. Each citation is the first that the reader met.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Usage {
    /// The wave size that the code was read with. With the other, lane masks would name other SGPRs.
    pub wave: Wave,
    /// The highest VGPR.
    pub highest_vgpr: Option<Named>,
    /// The highest AGPR.
    pub highest_agpr: Option<Named>,
    /// The six highest SGPRs, highest first. If all fit the allocation, no other can lie under a reserved pair.
    pub highest_sgprs: Vec<Named>,
    /// A bit for each SGPR that is named, the lowest for `s0`.
    pub named_sgprs: u128,
    /// A use of VCC.
    pub vcc: Option<Citation>,
    /// An instruction that [uses flat scratch](crate::Instruction::uses_flat_scratch).
    pub flat_scratch: Option<Citation>,
    /// An instruction that names the XNACK mask.
    pub xnack_mask: Option<Citation>,
    /// An instruction that [accesses scratch](crate::Instruction::accesses_scratch).
    pub scratch: Option<Citation>,
    /// An instruction that [accesses LDS](crate::Instruction::accesses_lds).
    pub lds: Option<Citation>,
    /// An instruction that only code for waves of 32 has.
    pub exec32: Option<Citation>,
    /// The same for waves of 64.
    pub exec64: Option<Citation>,
    /// An instruction that waits at a barrier.
    pub barrier: Option<Citation>,
    /// An instruction that sets up or joins a named barrier.
    pub named_barrier: Option<Citation>,
    /// The starting registers that it reads, of those that a kernel can be given.
    pub inputs: Vec<Input>,
    /// How far its accesses reach. A summary that was stored by an early release lacks this, and its inputs are not all there.
    pub memory: Option<Memory>,
    /// From the lowest instruction to the end of the highest, in bytes from the entry, without called functions.
    /// It is empty for assembly.
    pub extent: Range<i64>,
    /// Why the code was not read whole: the first gap of each kind.
    pub gaps: Vec<Gap>,
}

impl Usage {
    /// What a kernel uses from its one or two entries. `lacks_entry` says that it has a second one that was not found.
    pub(crate) fn of(
        code: &Program,
        calls: &mut CallGraph,
        roots: &[Start],
        lacks_entry: bool,
    ) -> Self {
        let entry = roots[0].site;
        let cite = |site| code.cite(site, entry.offset);
        let (mut tally, mut inputs, mut extent) = (Tally::default(), Vec::new(), 0i64..0);
        let mut needs = Needs::default();
        for (&root, after_preload) in roots.iter().zip([false, true]) {
            let total = calls.total(code, root);
            tally.absorb(&total.tally);
            // Nothing called a kernel, so it has nowhere to return to.
            total
                .effect
                .returns_by
                .inspect(|&(_, jump)| tally.gap(GapKind::IndirectJump, jump));
            let own = inputs::of(&total.needs, tally.has_lost_paths(), cite);
            inputs.extend(own.map(|input| Input {
                after_preload,
                ..input
            }));
            needs.absorb(&total.needs);
            if let Some(bytes) = total.extent.as_ref().filter(|_| !code.is_text()) {
                extent.start = extent.start.min(distance(entry.offset, bytes.start));
                extent.end = extent.end.max(distance(entry.offset, bytes.end));
            }
        }
        if lacks_entry {
            tally.gap(GapKind::UnknownEntry, entry);
        }
        Self {
            wave: entry.wave,
            inputs,
            memory: Some(Memory::of(&needs, roots[0].work_items, &cite)),
            extent,
            ..tally.usage(cite)
        }
    }

    /// The highest VGPR plus one.
    pub fn vgprs(&self) -> u32 {
        count(self.highest_vgpr.as_ref())
    }

    /// The highest AGPR plus one.
    pub fn agprs(&self) -> u32 {
        count(self.highest_agpr.as_ref())
    }

    /// The highest SGPR plus one, with no reserved pairs.
    pub fn sgprs(&self) -> u32 {
        count(self.highest_sgprs.first())
    }

    /// Whether every path was followed to its end, with no indexing.
    pub fn is_whole(&self) -> bool {
        self.gaps.is_empty()
    }

    /// Whether every instruction that can run was read. Indexing hides registers, but no instruction.
    pub fn has_all_instructions(&self) -> bool {
        self.gaps.iter().all(|gap| gap.kind.is_indexing())
    }

    /// The earliest read of the value that `registers` start with, from a bit on.
    pub fn first_use(&self, registers: Registers, first_bit: u8) -> Option<&Input> {
        let is_own = |input: &&Input| {
            input.first_bit == first_bit && registers.each().any(|one| one == input.register)
        };
        self.inputs
            .iter()
            .filter(is_own)
            .min_by_key(|input| (input.at.line, input.at.offset as u64))
    }

    /// Every instruction that it cites.
    pub fn citations(&mut self) -> impl Iterator<Item = &mut Citation> {
        let highest = self
            .highest_vgpr
            .iter_mut()
            .chain(&mut self.highest_agpr)
            .chain(&mut self.highest_sgprs);
        let uses = [
            &mut self.vcc,
            &mut self.flat_scratch,
            &mut self.xnack_mask,
            &mut self.scratch,
            &mut self.lds,
            &mut self.exec32,
            &mut self.exec64,
            &mut self.barrier,
            &mut self.named_barrier,
        ];
        (highest.map(|named| &mut named.at))
            .chain(uses.into_iter().flatten())
            .chain(self.inputs.iter_mut().map(|input| &mut input.at))
            .chain(self.memory.iter_mut().flat_map(Memory::citations))
            .chain(self.gaps.iter_mut().map(|gap| &mut gap.at))
    }
}

fn count(highest: Option<&Named>) -> u32 {
    highest.map_or(0, |named| u32::from(named.number) + 1)
}

/// An instruction given as evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Citation {
    /// In bytes from the kernel's entry. A called function may lie before it. In assembly, it is 0.
    pub offset: i64,
    /// In assembly, the number of its line.
    pub line: Option<u32>,
    /// The instruction, or up to four bytes where there is none.
    pub bytes: Vec<u8>,
    /// Its assembly, or nothing where there is no instruction.
    pub text: String,
}

impl Citation {
    /// Puts together a citation that was stored.
    pub fn new(offset: i64, bytes: Vec<u8>, text: String) -> Self {
        Self {
            offset,
            line: None,
            bytes,
            text,
        }
    }
}

/// A register, and an instruction that names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Named {
    /// The register's number.
    pub number: u16,
    /// The instruction.
    pub at: Citation,
}

impl Named {
    /// Puts together one that was stored.
    pub fn new(number: u16, at: Citation) -> Self {
        Self { number, at }
    }
}

/// A place where the reader could not tell what the code uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Gap {
    /// Why.
    pub kind: GapKind,
    /// Where.
    pub at: Citation,
}

impl Gap {
    /// Puts together one that was stored.
    pub fn new(kind: GapKind, at: Citation) -> Self {
        Self { kind, at }
    }
}

/// Why counts are only lower bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum GapKind {
    /// The bytes, or the text, are not an instruction of this processor.
    UnknownWord,
    /// VGPRs are reached by an index.
    VgprIndexing,
    /// SGPRs are reached by an index.
    SgprIndexing,
    /// The address of a called function is not known.
    IndirectCall,
    /// The target of a jump is not known.
    IndirectJump,
    /// The entry, a target or the next instruction lies outside the bytes given.
    Outside,
    /// The code runs on into padding or another function.
    NoEnd,
    /// Paths meet with different `s_set_vgpr_msb` settings, and only one was read.
    VgprBanksDiffer,
    /// The reader's limit on work was reached.
    Limit,
    /// In assembly, a branch or call names no label, or one that the text has twice.
    UnknownTarget,
    /// In assembly, nothing shows where a kernel with preloaded arguments is entered.
    UnknownEntry,
}

impl GapKind {
    /// Whether it hides only which registers are used.
    pub fn is_indexing(self) -> bool {
        matches!(self, Self::VgprIndexing | Self::SgprIndexing)
    }
}
