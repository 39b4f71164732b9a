//! Where a walk stops in code that many routines run through, so that the rest is read once for all of them.

use super::{Start, Walk};
use crate::Instruction;
use crate::table::Effect;
use crate::usage::Line;
use crate::usage::graph::Run;
use crate::usage::register_set::RegisterSet;

/// Shared code is cut at its branches and at each multiple of this many bytes, so that all walks stop at the same places.
const CUT_BYTES: usize = 32;
/// The bytes in which compilers get from `s_getpc` to the call. Only a return address is carried across a cut.
const CALL_BYTES: usize = 64;

/// Code that a routine goes on into, and that is read as a routine of its own.
#[derive(Debug)]
pub(in crate::usage) struct Tail {
    pub start: Start,
    /// What was read or written before it, on the path by which it was found.
    pub touched: RegisterSet,
    /// What any path writes before it.
    pub written: RegisterSet,
}

impl Tail {
    pub(super) fn new(start: Start, from: &Run, is_settled: bool) -> Self {
        Self {
            start,
            touched: from.touched,
            written: if is_settled {
                from.written
            } else {
                RegisterSet::ALL
            },
        }
    }
}

/// Where a run may be cut next.
pub(super) struct Cut {
    due: usize,
    /// The end of a call that may lie across that place.
    not_before: usize,
}

impl Cut {
    /// Keeps the making of an address together with its use. Addresses of data have none, so the wait is bounded.
    pub fn put_off(&mut self, instruction: &Instruction, line: Line) {
        match instruction.effect {
            Effect::GetPc if line.offset.saturating_sub(self.due) < 4 * CALL_BYTES => {
                self.not_before = line.offset + CALL_BYTES;
            }
            Effect::SwapPc => self.not_before = 0,
            _ => {}
        }
    }
}

impl Walk<'_> {
    pub(super) fn is_shared(&self, offset: usize) -> bool {
        self.shared.get(offset / 4) == Some(&true)
    }

    pub(super) fn next_cut(&self, offset: usize) -> Cut {
        Cut {
            due: match self.shared {
                [] => usize::MAX,
                _ => (offset + 1).next_multiple_of(CUT_BYTES),
            },
            not_before: 0,
        }
    }

    /// Whether the run ends before the instruction at `offset`.
    pub(super) fn is_cut(&self, cut: &Cut, offset: usize) -> bool {
        offset >= cut.due && offset >= cut.not_before && self.is_shared(offset)
    }
}
