//! What a reader reads: machine code or assembly, and what is known about it beforehand.

use alloc::boxed::Box;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Citation, GapKind, Line, Relocation};
use crate::set::PRELOAD_PROLOGUE;
use crate::table::Word;
use crate::{Assembly, Decoder, Instruction, InstructionSet};

#[derive(Debug)]
pub(super) enum CodeSource<'a> {
    Bytes(&'a [u8], Box<Decoder>),
    /// Each statement counts as four bytes.
    Text(&'a Assembly<'a>),
}

#[derive(Debug)]
pub(super) struct Program<'a> {
    pub set: InstructionSet,
    pub source: CodeSource<'a>,
    pub len: usize,
    /// Sorted, as are the relocations.
    pub functions: Vec<usize>,
    pub relocations: Vec<Relocation>,
}

impl Program<'_> {
    /// Overwrites `into` with the instruction at `line`.
    #[inline]
    pub fn fetch(&self, into: &mut Instruction, line: Line) -> Option<()> {
        match &self.source {
            CodeSource::Bytes(bytes, decoder) => {
                decoder.decode_into(into, bytes.get(line.offset..)?, line.wave, line.vgpr_msb)
            }
            CodeSource::Text(assembly) => assembly.fetch(into, line.offset, line.vgpr_msb),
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

    /// Where a kernel is entered if its arguments were preloaded.
    pub fn second_entry(&self, entry: usize) -> Option<usize> {
        match self.source {
            CodeSource::Bytes(..) => Some(entry.saturating_add(PRELOAD_PROLOGUE)),
            CodeSource::Text(assembly) => assembly.behind_prologue(entry),
        }
    }

    /// Tells an instruction that the end of the bytes cuts short from a word that is none.
    pub fn why_not_decoded(&self, line: Line) -> GapKind {
        let CodeSource::Bytes(bytes, decoder) = &self.source else {
            return GapKind::Outside;
        };
        let mut padded: Word = [0; _];
        let rest = &bytes[line.offset..];
        let known = rest.len().min(padded.len());
        padded[..known].copy_from_slice(&rest[..known]);
        if known < 4 || decoder.decode(&padded, line.wave).is_some() {
            GapKind::Outside
        } else {
            GapKind::UnknownWord
        }
    }

    pub fn cite(&self, line: Line, entry: usize) -> Citation {
        let rest = match self.source {
            CodeSource::Bytes(bytes, _) => bytes.get(line.offset..).unwrap_or_default(),
            CodeSource::Text(assembly) => return assembly.cite(line.offset),
        };
        let mut instruction = Instruction::blank(self.set);
        let (length, text) = match self.fetch(&mut instruction, line) {
            Some(()) => (instruction.length(), instruction.to_string()),
            None => (rest.len().min(4), Default::default()),
        };
        Citation::new(distance(entry, line.offset), rest[..length].to_vec(), text)
    }
}

pub(super) fn distance(from: usize, to: usize) -> i64 {
    (to as i64).wrapping_sub(from as i64)
}
