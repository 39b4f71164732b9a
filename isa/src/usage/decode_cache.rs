//! Instructions that were decoded lately. Compiled code repeats itself, and looking one up costs a tenth of decoding it.

use alloc::vec;
use alloc::vec::Vec;

use super::Line;
use super::program::{CodeSource, Program};
use crate::{Instruction, Wave};

const MOST_ENTRIES: usize = 1 << 13;
/// Small programs repeat too little to pay for more than one entry for this many bytes.
const BYTES_PER_ENTRY: usize = 128;

#[derive(Clone, Debug)]
#[repr(C)]
struct CachedInstruction {
    /// The instruction's bytes, and ones for each of them.
    bytes: u64,
    mask: u64,
    /// `None` if the entry matches nothing.
    mode: Option<(Wave, u8)>,
    instruction: Instruction,
}

#[derive(Debug)]
pub(super) struct DecodeCache(Vec<CachedInstruction>);

impl DecodeCache {
    pub fn for_program(program: &Program) -> Self {
        let blank = CachedInstruction {
            bytes: 0,
            mask: 0,
            mode: None,
            instruction: Instruction::blank(program.set),
        };
        let count = (program.len / BYTES_PER_ENTRY).next_power_of_two();
        Self(vec![blank; count.min(MOST_ENTRIES)])
    }

    /// The instruction at `line`.
    #[inline]
    pub fn fetch(&mut self, program: &Program, line: Line) -> Option<&Instruction> {
        let head = match program.source {
            CodeSource::Bytes(bytes, _) => bytes.get(line.offset..)?.first_chunk().copied(),
            CodeSource::Text(_) => None,
        };
        let bytes = head.map_or(0, u64::from_le_bytes);
        // The long encodings start with two ones. Behind a short one lies the next instruction, which must not count.
        let own = if bytes as u32 >> 30 == 3 {
            bytes
        } else {
            bytes & 0xffff_ffff
        };
        let index = (own.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize & (self.0.len() - 1);
        let (entry, mode) = (&mut self.0[index], Some((line.wave, line.vgpr_msb)));
        if head.is_none() || bytes & entry.mask != entry.bytes || mode != entry.mode {
            entry.mode = None;
            program.fetch(&mut entry.instruction, line)?;
            if let (Some(_), length @ ..=8) = (head, entry.instruction.length()) {
                entry.mask = u64::MAX >> (64 - 8 * length);
                (entry.bytes, entry.mode) = (bytes & entry.mask, mode);
            }
        }
        Some(&entry.instruction)
    }
}
