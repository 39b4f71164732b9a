//! A kernel or a function as basic blocks.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{BlockId, Decoded, Graph, Relocations, Site};
use crate::{GapKind, InstructionSet};

/// Where a function starts, and all else that its reading depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Start {
    pub site: Site,
    /// For a compute kernel, the most work-items that a group has in each dimension.
    pub work_items: Option<[u16; 3]>,
    /// For such a kernel, its fixed LDS. An access that lies within that needs no closer look.
    pub lds_bytes: u32,
    /// For a tail, whether it follows a trap or a call that may not come back.
    pub may_stop: bool,
}

impl Start {
    pub fn at(site: Site) -> Self {
        Self {
            site,
            work_items: None,
            lds_bytes: 0,
            may_stop: false,
        }
    }
}

/// An instruction at its offset.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub offset: usize,
    pub instruction: Rc<Decoded>,
}

/// Instructions that run from the first to the last. A call ends one too.
#[derive(Debug)]
pub(crate) struct Block {
    pub steps: Range<usize>,
    pub vgpr_msb: u8,
    /// Where its last instruction leads if that is a jump, or a branch that is taken.
    pub taken: Option<BlockId>,
    pub exit: Exit,
}

/// How a block leaves its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    None,
    /// It calls, and the target is known if the instruction itself or the values give it.
    Call(Option<Start>),
    /// It jumps through registers: a return, or the long branch that the walk took it for.
    IndirectJump(Option<usize>),
    /// It has no instructions, and stands for code that many functions run on into, which is read as a function of its own.
    Tail(Start),
}

/// All that can be reached from a start without a call. That may include code under other symbols.
#[derive(Debug)]
pub(crate) struct Function {
    pub set: InstructionSet,
    /// Whether it is assembly, whose offsets only count statements.
    pub is_text: bool,
    pub relocations: Relocations,
    pub start: Start,
    /// In the order that they were found, which is mostly that of their offsets.
    pub steps: Vec<Step>,
    pub blocks: Vec<Block>,
    pub graph: Graph,
    /// Where a path could not be followed.
    pub gaps: Vec<(GapKind, Site)>,
}

impl Function {
    pub fn steps_of(&self, block: BlockId) -> &[Step] {
        &self.steps[self.blocks[block].steps.clone()]
    }

    pub fn site(&self, block: BlockId, step: &Step) -> Site {
        Site {
            offset: step.offset,
            vgpr_msb: self.blocks[block].vgpr_msb,
            ..self.start.site
        }
    }

    /// The site of a block's last instruction. A tail has that of its first.
    pub fn last_site(&self, block: BlockId) -> Site {
        match (self.steps_of(block).last(), self.blocks[block].exit) {
            (Some(step), _) => self.site(block, step),
            (None, Exit::Tail(start)) => start.site,
            (None, _) => self.start.site,
        }
    }

    /// The functions that it calls, and its tails.
    pub fn successors(&self) -> impl Iterator<Item = Start> {
        self.blocks.iter().filter_map(|block| match block.exit {
            Exit::Call(target) => target,
            Exit::Tail(start) => Some(start),
            _ => None,
        })
    }
}
