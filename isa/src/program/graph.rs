//! The edges between basic blocks, and an order to visit them in.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::loops::Loops;

pub(crate) type BlockId = usize;

/// A list of blocks for each block.
#[derive(Debug)]
pub(crate) struct Lists {
    starts: Vec<usize>,
    blocks: Vec<BlockId>,
}

impl Lists {
    /// Keeps the order of `pairs` within each list.
    fn new(
        count: usize,
        pairs: impl DoubleEndedIterator<Item = (BlockId, BlockId)> + Clone,
    ) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|(owner, _)| starts[owner] += 1);
        (1..=count).for_each(|owner| starts[owner] += starts[owner - 1]);
        let mut blocks = vec![0; starts[count]];
        for (owner, block) in pairs.rev() {
            starts[owner] -= 1;
            blocks[starts[owner]] = block;
        }
        Self { starts, blocks }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, block: BlockId) -> &[BlockId] {
        &self.blocks[self.starts[block]..self.starts[block + 1]]
    }
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub entry: BlockId,
    pub successors: Lists,
    pub predecessors: Lists,
    pub loops: Loops,
    /// The blocks that can be reached. Each comes before its successors but for loops, and an outermost loop's are together.
    pub order: Vec<BlockId>,
    /// The places in `order` of each outermost loop, and of each block that is in none.
    pub components: Vec<Range<usize>>,
}

impl Graph {
    pub fn new(count: usize, entry: BlockId, edges: &[(BlockId, BlockId)]) -> Self {
        let successors = Lists::new(count, edges.iter().copied());
        let predecessors = Lists::new(count, edges.iter().map(|&(from, to)| (to, from)));
        let (loops, postorder) = Loops::find(&successors, entry);
        let first = |block| loops.outermost_header(block).unwrap_or(block);
        let members = Lists::new(
            count,
            postorder.iter().rev().map(|&block| (first(block), block)),
        );
        let (mut order, mut components) = (Vec::with_capacity(count), Vec::new());
        for own in postorder
            .iter()
            .rev()
            .map(|&block| members.of(block))
            .filter(|own| !own.is_empty())
        {
            components.push(order.len()..order.len() + own.len());
            order.extend(own);
        }
        Self {
            entry,
            successors,
            predecessors,
            loops,
            order,
            components,
        }
    }
}
