//! The loops of a graph and their nesting, in time that is nearly linear.
//!
//! This is Tarjan's collapsing of loops from the innermost out. As Ramalingam showed, it stays linear on irreducible loops if
//! an edge waits until the search comes back to a block that lies above both of its ends.

use alloc::vec;
use alloc::vec::Vec;

use super::graph::{BlockId, Lists};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    /// The block that it is entered by. Of several, the first that the search met.
    pub header: BlockId,
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub is_irreducible: bool,
    outermost: usize,
}

#[derive(Debug)]
pub(crate) struct Loops {
    /// Each comes before its parent.
    pub all: Vec<Loop>,
    /// For each block, the innermost of `all` that has it.
    pub of_block: Vec<Option<usize>>,
}

/// Lists of edges that share their storage.
struct EdgeLists {
    heads: Vec<Option<usize>>,
    links: Vec<((BlockId, BlockId), Option<usize>)>,
}

impl EdgeLists {
    fn new(count: usize) -> Self {
        Self {
            heads: vec![None; count],
            links: Vec::new(),
        }
    }

    fn push(&mut self, owner: BlockId, edge: (BlockId, BlockId)) {
        self.links
            .push((edge, self.heads[owner].replace(self.links.len())));
    }

    fn pop(&mut self, owner: BlockId) -> Option<(BlockId, BlockId)> {
        let (edge, next) = self.links[self.heads[owner]?];
        self.heads[owner] = next;
        Some(edge)
    }
}

struct Search {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    /// Under each block, the edges back to it.
    back: EdgeLists,
    /// Every other edge, under the lowest block that lies above both of its ends.
    waiting: EdgeLists,
}

impl Search {
    fn depth_first(successors: &Lists, entry: BlockId) -> Self {
        let count = successors.count();
        let (back, waiting) = (EdgeLists::new(count), EdgeLists::new(count));
        let mut search = Self {
            preorder: vec![entry],
            postorder: Vec::new(),
            back,
            waiting,
        };
        let (mut numbers, mut path) = (
            vec![None; count],
            vec![(entry, successors.of(entry).iter())],
        );
        numbers[entry] = Some(0);
        while let Some((from, rest)) = path.last_mut() {
            // The fall-through is searched last, so that it comes first in reverse postorder.
            let (from, Some(&to)) = (*from, rest.next_back()) else {
                search.postorder.extend(path.pop().map(|it| it.0));
                continue;
            };
            if numbers[to].is_none() {
                numbers[to] = Some(search.preorder.len());
                search.preorder.push(to);
                search.waiting.push(from, (from, to));
                path.push((to, successors.of(to).iter()));
                continue;
            }
            match path[path.partition_point(|it| numbers[it.0] <= numbers[to]) - 1].0 {
                above if above == to => search.back.push(to, (from, to)),
                above => search.waiting.push(above, (from, to)),
            }
        }
        search
    }
}

/// The header of the outermost loop found so far that has the block, or the block itself.
fn collapsed(into: &mut [BlockId], mut block: BlockId) -> BlockId {
    while into[block] != block {
        into[block] = into[into[block]];
        block = into[block];
    }
    block
}

impl Loops {
    /// The loops, and the blocks that can be reached in postorder.
    pub(super) fn find(successors: &Lists, entry: BlockId) -> (Self, Vec<BlockId>) {
        let count = successors.count();
        let mut search = Search::depth_first(successors, entry);
        let mut loops = Self {
            all: Vec::new(),
            of_block: vec![None; count],
        };
        let (mut into, mut incoming) = (Vec::from_iter(0..count), EdgeLists::new(count));
        let mut side_entries = Vec::new();
        for &header in search.preorder.iter().rev() {
            while let Some((from, to)) = search.waiting.pop(header) {
                let entered = collapsed(&mut into, to);
                if entered != to {
                    side_entries.push((to, loops.of_block[entered]));
                }
                incoming.push(entered, (from, to));
            }
            let mut open =
                Vec::from_iter(core::iter::from_fn(|| search.back.pop(header)).map(|edge| edge.0));
            if open.is_empty() {
                continue;
            }
            let own = loops.all.len();
            loops.all.push(Loop {
                header,
                parent: None,
                depth: 1,
                is_irreducible: false,
                outermost: own,
            });
            loops.of_block[header] = Some(own);
            while let Some(member) = open.pop().map(|block| collapsed(&mut into, block)) {
                if member == header {
                    continue;
                }
                into[member] = header;
                match loops.of_block[member] {
                    Some(inner) => loops.all[inner].parent = Some(own),
                    None => loops.of_block[member] = Some(own),
                }
                open.extend(core::iter::from_fn(|| incoming.pop(member)).map(|edge| edge.0));
            }
        }
        for index in (0..loops.all.len()).rev() {
            if let Some(parent) = loops.all[index].parent.map(|parent| loops.all[parent]) {
                (loops.all[index].depth, loops.all[index].outermost) =
                    (parent.depth + 1, parent.outermost);
            }
        }
        loops.mark_irreducible(side_entries);
        (loops, search.postorder)
    }

    /// Takes each block that is entered from the side, with the outermost loop that the edge enters. It enters those between too.
    fn mark_irreducible(&mut self, side_entries: Vec<(BlockId, Option<usize>)>) {
        let mut entered_up_to = vec![None; self.all.len()];
        for (block, outermost) in side_entries {
            let innermost = self.of_block[block].and_then(|own| match self.all[own] {
                found if found.header == block => found.parent,
                _ => Some(own),
            });
            if let Some(own) = innermost {
                entered_up_to[own] = entered_up_to[own].max(outermost);
            }
        }
        for (index, own) in self.all.iter_mut().enumerate() {
            own.is_irreducible = entered_up_to[index] >= Some(index);
            if let Some(parent) = own.parent {
                entered_up_to[parent] = entered_up_to[parent].max(entered_up_to[index]);
            }
        }
    }

    pub fn outermost_header(&self, block: BlockId) -> Option<BlockId> {
        Some(self.all[self.all[self.of_block[block]?].outermost].header)
    }
}
