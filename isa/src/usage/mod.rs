//! What a kernel's code uses, as a plain value.

mod calls;
mod exits;
mod inputs;
mod tally;
#[cfg(test)]
mod tests;
mod total;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::calls::CallGraph;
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
    /// An instruction that saves or restores 32 bits of EXEC.
    pub exec32: Option<Citation>,
    /// An instruction that saves or restores 64 bits of EXEC.
    pub exec64: Option<Citation>,
    /// The SGPRs, TTMPs and first 256 VGPRs that the kernel reads before it writes them or calls a function.
    ///
    /// A register is here with its first read, and again only if a later read has a stronger [`Need`].
    pub inputs: Vec<Input>,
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
        for (&root, after_preload) in roots.iter().zip([false, true]) {
            let total = calls.total(code, root);
            tally.absorb(&total.tally);
            // Nothing called a kernel, so it has nowhere to return to.
            total
                .effect
                .returns_by
                .inspect(|&(_, jump)| tally.gap(GapKind::IndirectJump, jump));
            inputs.extend(total.reads.iter().filter_map(|read| {
                let (register, operand) = (
                    read.register.registers(1)?,
                    read.operand.0.registers(read.operand.1)?,
                );
                Some(Input::new(
                    register,
                    operand,
                    read.need,
                    after_preload,
                    cite(read.site),
                ))
            }));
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

    /// The first read of the value that `register` starts with.
    pub fn first_use(&self, register: Registers) -> Option<&Input> {
        self.inputs
            .iter()
            .find(|input| register.each().any(|one| one == input.register))
    }

    /// The reads that surely find nothing, if only the single registers that `is_filled` accepts start with a value.
    ///
    /// `preloads` says whether the descriptor asks for kernel arguments to be preloaded.
    pub fn unset_reads(
        &self,
        preloads: bool,
        is_filled: impl Fn(Registers) -> bool,
    ) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(move |input| {
            (preloads || !input.after_preload)
                && match input.need {
                    Need::Perhaps => false,
                    Need::PartOfOperand => !input.operand.each().any(&is_filled),
                    Need::Register => !is_filled(input.register),
                }
        })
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

/// A read of a register that nothing has written on a path from the entry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Input {
    /// One register.
    pub register: Registers,
    /// The operand that it is part of.
    pub operand: Registers,
    /// How sure it is that the code needs a value there.
    pub need: Need,
    /// Whether the path starts at the second entry, which is taken only if arguments are preloaded.
    pub after_preload: bool,
    /// The instruction.
    pub at: Citation,
}

impl Input {
    /// Puts together one that was stored.
    pub fn new(
        register: Registers,
        operand: Registers,
        need: Need,
        after_preload: bool,
        at: Citation,
    ) -> Self {
        Self {
            register,
            operand,
            need,
            after_preload,
            at,
        }
    }
}

/// How much a read shows, weakest first. Compilers do read registers whose value does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Need {
    /// Another path may write the register first, or the rest of the operand was written and this may be padding.
    Perhaps,
    /// No path writes any of the operand first, so some of it must start with a value.
    PartOfOperand,
    /// No path writes the register first, and it is part of an address or a resource.
    Register,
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
