//! The entries of a container's table.

use alloc::vec::Vec;
use core::ops::Range;

use crate::region::{Parsed, Region, recover};
use crate::task::{Node, Task};

/// Collects the entries of a table, each of which may be damaged on its own.
pub(super) struct Entries<'a> {
    pub container: &'a Region,
    pub nodes: Vec<Node>,
    /// How many more bytes the entries may cover. Entries that overlap would multiply the work at each level of nesting.
    allowance: u64,
    /// The ranges that are accounted for.
    covered: Vec<Range<u64>>,
}

impl<'a> Entries<'a> {
    pub fn of(container: &'a Region) -> Self {
        Self {
            container,
            nodes: Vec::new(),
            allowance: container.len().saturating_mul(2),
            covered: Vec::new(),
        }
    }

    /// Adds the task that `read` makes of an entry, or a notice. Returns whether the entry was in bounds.
    pub fn add(
        &mut self,
        name: &str,
        offset: u64,
        size: u64,
        read: impl FnOnce(Region) -> Node,
    ) -> Parsed<bool> {
        let named = self.container.clone().named(name);
        match recover(named.part(offset, size, "this entry"))? {
            Ok(_) if size > self.allowance => {
                Err(self.container.fail(0, "damaged: its entries overlap"))
            }
            Ok(entry) => {
                self.allowance -= size;
                self.cover(offset, size);
                self.nodes.push(read(entry));
                Ok(true)
            }
            Err(notice) => {
                self.nodes.push(notice.into());
                Ok(false)
            }
        }
    }

    pub fn cover(&mut self, offset: u64, size: u64) {
        self.covered.push(offset..offset.saturating_add(size));
    }

    /// Searches what lies between the entries, up to `end`, where a damaged table may have left code behind.
    pub fn search_gaps(&mut self, end: u64) {
        /// Nothing that holds a kernel is smaller, even compressed.
        const SMALLEST: u64 = 256;
        self.cover(end, 0);
        self.covered.sort_unstable_by_key(|range| range.start);
        let mut at = 0;
        for range in self.covered.iter().filter(|range| range.start <= end) {
            let size = range.start.saturating_sub(at);
            if size >= SMALLEST
                && let Ok(mut gap) = self.container.part(at, size, "")
            {
                gap.depth += 1;
                self.nodes.push(Node::search(gap));
            }
            at = at.max(range.end);
        }
    }
}

/// The task for an entry whose label names its triple, its processor or both.
pub(super) fn labelled(label: &str, mut region: Region) -> Node {
    if label.starts_with("host") {
        return Node::entry(region);
    }
    region.depth += 1;
    let for_amd = label.is_empty() || label.contains("amd") || label.contains("gfx");
    Node::Todo(Task::Image { for_amd }, region)
}
