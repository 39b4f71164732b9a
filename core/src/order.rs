//! Sorting for the whole crate. Each use of the slice sorts with a new type or key adds a kilobyte to the site.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;

pub(crate) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    BinaryHeap::from_iter(items).into_sorted_vec()
}
