//! The instances of one template, together.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use hashbrown::HashMap;

use super::name::ByAddress;
use super::{Column, Line, Name};

/// The lines whose kernels are instances of one template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    first: Arc<Name>,
    /// Their places, in the order given.
    pub places: Vec<usize>,
}

/// Groups the lines at `places`. Groups come in the order of their first lines, so the worst case stays on top.
pub fn group(lines: &[impl Line], places: &[usize]) -> Vec<Group> {
    let (mut of_name, mut of_template) = (ByAddress::new(), HashMap::new());
    let mut groups = Vec::new();
    for &place in places {
        let name = &lines[place].row().name;
        let number = of_name.get(name, || {
            *of_template.entry(name.template()).or_insert(groups.len())
        });
        if number == groups.len() {
            let (first, places) = (name.clone(), Vec::new());
            groups.push(Group { first, places });
        }
        groups[number].places.push(place);
    }
    groups
}

impl Group {
    /// The name that its kernels share.
    pub fn template(&self) -> &str {
        self.first.template()
    }

    /// The least and the most that its kernels have in a column of numbers.
    pub fn range(&self, lines: &[impl Line], column: &Column) -> Option<RangeInclusive<u32>> {
        let number = |&place: &usize| column.number(&lines[place].row().summary);
        let numbers = self.places.iter().filter_map(number);
        Some(numbers.clone().min()?..=numbers.max()?)
    }
}
