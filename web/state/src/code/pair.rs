//! Two builds of a kernel side by side.

use std::sync::Arc;

use kdscope_model::listing::{AlignedRow, Listing};

use crate::shared::Shared;

#[derive(Clone, Debug)]
pub struct Pair {
    /// The pinned side's and the shown one's.
    pub listings: [Arc<Listing>; 2],
    /// `None` until the worker has aligned them.
    pub rows: Option<Shared<Vec<AlignedRow>>>,
    /// The first row of each stretch that differs.
    pub differences: Shared<Vec<usize>>,
    /// The one of those that the user is at.
    pub current: usize,
}

impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        self.is_of(&other.listings) && (&self.rows, self.current) == (&other.rows, other.current)
    }
}

impl Pair {
    pub(crate) fn new(listings: [Arc<Listing>; 2]) -> Self {
        Self {
            listings,
            rows: None,
            differences: Shared::default(),
            current: 0,
        }
    }

    pub(crate) fn is_of(&self, listings: &[Arc<Listing>; 2]) -> bool {
        self.listings
            .iter()
            .zip(listings)
            .all(|(a, b)| Arc::ptr_eq(a, b))
    }

    pub(crate) fn take(&mut self, rows: Vec<AlignedRow>) {
        let starts = |&row: &usize| !rows[row].is_same && (row == 0 || rows[row - 1].is_same);
        self.differences = Shared::new((0..rows.len()).filter(starts).collect());
        self.rows = Some(Shared::new(rows));
    }

    pub(crate) fn step(&mut self, distance: isize) {
        let count = self.differences.len().max(1) as isize;
        self.current = (self.current as isize + distance).rem_euclid(count) as usize;
    }
}
