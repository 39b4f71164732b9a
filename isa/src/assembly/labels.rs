//! Labels, which may be named before they are defined.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug)]
enum Definition {
    Missing,
    At(usize),
    /// Nothing tells which is meant.
    Several,
}

#[derive(Debug, Default)]
pub(super) struct Labels<'a> {
    definitions: Vec<Definition>,
    /// Each name's place in `definitions`. A local label's is that of its next definition.
    numbers: BTreeMap<&'a str, usize>,
    /// The same for the last definition of a local label.
    above: BTreeMap<&'a str, usize>,
}

fn is_local(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Labels<'a> {
    fn number(&mut self, name: &'a str) -> usize {
        let number = *self.numbers.entry(name).or_insert(self.definitions.len());
        if number == self.definitions.len() {
            self.definitions.push(Definition::Missing);
        }
        number
    }

    pub fn define(&mut self, name: &'a str, offset: usize) {
        let number = self.number(name);
        self.definitions[number] = match self.definitions[number] {
            Definition::Missing => Definition::At(offset),
            _ => Definition::Several,
        };
        if is_local(name) {
            self.above.insert(name, number);
            self.numbers.insert(name, self.definitions.len());
            self.definitions.push(Definition::Missing);
        }
    }

    /// The number by which to ask for [`Self::offset`] once all labels are defined.
    pub fn refer(&mut self, name: &'a str) -> usize {
        let local = |suffix| name.strip_suffix(suffix).filter(|name| is_local(name));
        match local('b').and_then(|name| self.above.get(name)) {
            Some(&number) => number,
            // A bare number is a distance, not a label.
            None if is_local(name) => usize::MAX,
            None => self.number(local('f').unwrap_or(name)),
        }
    }

    pub fn offset(&self, number: usize) -> Option<usize> {
        match *self.definitions.get(number)? {
            Definition::At(offset) => Some(offset),
            Definition::Missing | Definition::Several => None,
        }
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.offset(*self.numbers.get(name)?)
    }
}
