//! Counts the outcomes of a comparison by their kind.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::RangeInclusive;

const EXAMPLES: usize = 8;

pub struct Tally<K>(BTreeMap<K, (usize, Vec<String>)>);

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Debug> Tally<K> {
    pub fn add(&mut self, kind: K, example: impl FnOnce() -> String) {
        let (count, examples) = self.0.entry(kind).or_default();
        *count += 1;
        if examples.len() < EXAMPLES {
            examples.push(example());
        }
    }

    pub fn join(mut self, other: Self) -> Self {
        for (kind, (count, examples)) in other.0 {
            let own = self.0.entry(kind).or_default();
            own.0 += count;
            own.1.extend(examples);
            own.1.truncate(EXAMPLES);
        }
        self
    }

    pub fn count(&self, kind: &K) -> usize {
        self.0.get(kind).map_or(0, |it| it.0)
    }

    /// Prints the counts, and panics with examples of each that is out of its bounds. A kind with none must not occur.
    #[track_caller]
    pub fn assert_within(&self, title: &str, bounds: &[(K, RangeInclusive<usize>)]) {
        let counts = Vec::from_iter(self.0.iter().map(|(kind, own)| (kind, own.0)));
        println!("{title}: {counts:?}");
        let mut faults = String::new();
        for (kind, (count, examples)) in &self.0 {
            if !bounds
                .iter()
                .any(|it| it.0 == *kind && it.1.contains(count))
            {
                faults += &format!("{count} are {kind:?}, like\n  {}\n", examples.join("\n  "));
            }
        }
        assert!(faults.is_empty(), "{title}:\n{faults}");
        for (kind, own) in bounds {
            assert!(own.contains(&self.count(kind)), "{title}: none is {kind:?}");
        }
    }
}
