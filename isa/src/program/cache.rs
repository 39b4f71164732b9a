//! Instructions that were decoded lately. Compiled code repeats itself, and looking one up costs a tenth of decoding it.

use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::ops::Deref;

use super::{CodeSource, Program, Site};
use crate::usage::Footprint;
use crate::{Instruction, Wave};

const MOST_ENTRIES: usize = 1 << 15;
/// Small programs repeat too little to pay for more than one entry for this many bytes.
const BYTES_PER_ENTRY: usize = 32;

/// An instruction, with what is worked out once for all the places that have it.
#[derive(Debug)]
pub(crate) struct Decoded {
    pub footprint: Footprint,
    instruction: Instruction,
    text: OnceCell<String>,
}

impl Decoded {
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.instruction.to_string())
    }
}

impl Deref for Decoded {
    type Target = Instruction;

    fn deref(&self) -> &Instruction {
        &self.instruction
    }
}

#[derive(Clone, Debug)]
struct Entry {
    /// The instruction's one or two dwords.
    bytes: u64,
    is_short: bool,
    mode: (Wave, u8),
    decoded: Rc<Decoded>,
}

#[derive(Debug)]
pub(super) struct DecodeCache(Vec<Option<Entry>>);

impl DecodeCache {
    pub fn for_program(program: &Program) -> Self {
        let count = (program.len / BYTES_PER_ENTRY).next_power_of_two();
        Self(vec![None; count.min(MOST_ENTRIES)])
    }

    pub fn fetch(&mut self, program: &Program, site: Site) -> Option<Rc<Decoded>> {
        let head = match program.source {
            CodeSource::Bytes(bytes, _) => bytes.get(site.offset..)?.first_chunk().copied(),
            CodeSource::Text(_) => None,
        };
        let Some(bytes) = head.map(u64::from_le_bytes) else {
            return decode(program, site);
        };
        let own = |is_short| if is_short { bytes & 0xffff_ffff } else { bytes };
        // The long encodings start with two ones, and a first source from 233 up may ask for a second dword.
        let is_surely_short =
            bytes as u32 >> 30 != 3 && !matches!(bytes as u8, 233 | 234 | 249 | 250 | 255);
        let index = (own(is_surely_short).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
            & (self.0.len() - 1);
        let mode = (site.wave, site.vgpr_msb);
        match &mut self.0[index] {
            Some(entry) if entry.bytes == own(entry.is_short) && entry.mode == mode => {
                Some(entry.decoded.clone())
            }
            entry => {
                let decoded = decode(program, site)?;
                let is_short = decoded.length() == 4;
                if decoded.length() <= 8 {
                    *entry = Some(Entry {
                        bytes: own(is_short),
                        is_short,
                        mode,
                        decoded: decoded.clone(),
                    });
                }
                Some(decoded)
            }
        }
    }
}

fn decode(program: &Program, site: Site) -> Option<Rc<Decoded>> {
    let instruction = program.fetch(site)?;
    Some(Rc::new(Decoded {
        footprint: Footprint::of(&instruction, site.wave),
        instruction,
        text: OnceCell::new(),
    }))
}
