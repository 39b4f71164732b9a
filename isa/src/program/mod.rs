//! The code that is read, as functions of basic blocks. It is machine code or assembly, with what is known about it beforehand.

mod cache;
mod function;
mod graph;
mod loops;
mod walk;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::cache::Decoded;
pub(crate) use self::function::{Block, Exit, Function, Start, Step};
pub(crate) use self::graph::{BlockId, Graph};
pub(crate) use self::walk::{Budget, Walker};
use crate::set::PRELOAD_PROLOGUE;
use crate::table::Word;
use crate::{Assembly, Citation, Decoder, GapKind, Instruction, InstructionSet, Relocation, Wave};

#[derive(Debug)]
pub(crate) enum CodeSource<'a> {
    Bytes(&'a [u8], Box<Decoder>),
    /// Each statement counts as four bytes.
    Text(&'a Assembly<'a>),
}

#[derive(Debug)]
pub(crate) struct Program<'a> {
    pub set: InstructionSet,
    pub source: CodeSource<'a>,
    pub len: usize,
    /// Where functions start. Sorted.
    pub functions: Vec<usize>,
    pub relocations: Relocations,
}

/// The literals that a linker has yet to fill in, by rising offset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Relocations(pub Rc<[Relocation]>);

impl Relocations {
    /// That of an instruction's literal.
    pub fn of(&self, step: &Step) -> Option<&Relocation> {
        let next = self.0.partition_point(|it| it.literal <= step.offset);
        self.0
            .get(next)
            .filter(|it| it.literal < step.offset + step.instruction.length())
    }
}

/// The place of an instruction, with what is needed to decode it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    pub offset: usize,
    pub wave: Wave,
    pub vgpr_msb: u8,
}

impl Program<'_> {
    pub fn is_text(&self) -> bool {
        matches!(self.source, CodeSource::Text(_))
    }

    pub fn fetch(&self, site: Site) -> Option<Instruction> {
        match &self.source {
            CodeSource::Bytes(bytes, decoder) => {
                decoder.decode_with_vgpr_msb(bytes.get(site.offset..)?, site.wave, site.vgpr_msb)
            }
            CodeSource::Text(assembly) => assembly.fetch(site.offset, site.wave, site.vgpr_msb),
        }
    }

    pub fn starts_function(&self, offset: usize) -> bool {
        self.functions.binary_search(&offset).is_ok()
    }

    /// From the last start of a function to the next, or else to the end of the code.
    pub fn function_around(&self, offset: usize) -> Range<usize> {
        let next = self.functions.partition_point(|&start| start <= offset);
        let (before, after) = self.functions.split_at(next);
        *before.last().unwrap_or(&0)..after.first().map_or(self.len, |&end| end.min(self.len))
    }

    /// The offset, if an instruction can start there and be reached from the one at `from`.
    pub fn inside(&self, offset: i64, from: usize) -> Option<usize> {
        usize::try_from(offset)
            .ok()
            .filter(|&offset| offset < self.len && offset % 4 == from % 4)
    }

    /// Where a kernel is entered if its arguments were preloaded.
    pub fn second_entry(&self, entry: usize) -> Option<usize> {
        match self.source {
            CodeSource::Bytes(..) => Some(entry.saturating_add(PRELOAD_PROLOGUE)),
            CodeSource::Text(assembly) => assembly.behind_prologue(entry),
        }
    }

    /// Tells an instruction that the end of the bytes cuts short from a word that is none.
    pub fn why_not_decoded(&self, site: Site) -> GapKind {
        let CodeSource::Bytes(bytes, decoder) = &self.source else {
            return GapKind::Outside;
        };
        let mut padded: Word = [0; _];
        let rest = bytes.get(site.offset..).unwrap_or_default();
        let known = rest.len().min(padded.len());
        padded[..known].copy_from_slice(&rest[..known]);
        if known < 4 || decoder.decode(&padded, site.wave).is_some() {
            GapKind::Outside
        } else {
            GapKind::UnknownWord
        }
    }

    /// In assembly, the statement at an offset.
    pub fn statement(&self, offset: usize) -> Option<Citation> {
        match self.source {
            CodeSource::Bytes(..) => None,
            CodeSource::Text(assembly) => Some(assembly.cite(offset)),
        }
    }

    pub fn cite(&self, site: Site, entry: usize) -> Citation {
        let rest = match self.source {
            CodeSource::Bytes(bytes, _) => bytes.get(site.offset..).unwrap_or_default(),
            CodeSource::Text(assembly) => return assembly.cite(site.offset),
        };
        let (length, text) = match self.fetch(site) {
            Some(instruction) => (instruction.length(), instruction.to_string()),
            None => (rest.len().min(4), Default::default()),
        };
        Citation::new(distance(entry, site.offset), rest[..length].to_vec(), text)
    }
}

pub(crate) fn distance(from: usize, to: usize) -> i64 {
    (to as i64).wrapping_sub(from as i64)
}
