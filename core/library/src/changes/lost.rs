//! The files and targets that have lost all their kernels. That is more often a broken build than a tidy one.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use kdscope_model::descriptor::printable;

use super::Side;
use super::matching::Matched;
use crate::{Line, Row, RowTarget};

/// A part of the older build that has no kernel in the newer. It displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lost {
    /// A target, in every file.
    Target(RowTarget),
    /// A file, by its path in the older build.
    File(Arc<str>),
    /// One target of a file.
    TargetOfFile(RowTarget, Arc<str>),
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Target(target) => write!(f, "{target} had kernels"),
            Self::File(file) => write!(f, "{} had kernels", printable(file)),
            Self::TargetOfFile(target, file) => {
                write!(f, "{} had kernels for {target}", printable(file))
            }
        }?;
        f.write_str(", and the newer build has none of them")
    }
}

/// A file counts as kept if a kernel of it has a partner anywhere, or other kernels have taken their place.
pub(super) fn lost([before, after]: [&Side; 2], roots: [usize; 2], matched: &Matched) -> Vec<Lost> {
    fn part(row: &Row, root: usize) -> (&str, u32) {
        (&row.file[root..], row.target.key())
    }
    let is_one_file = |build: &Side| build.iter().all(|(row, _)| row.file == build[0].0.file);
    // Two lone files correspond, whatever their names.
    let roots = match (before, after) {
        ([(old, _), ..], [(new, _), ..]) if is_one_file(before) && is_one_file(after) => {
            [old.file.len(), new.file.len()]
        }
        _ => roots,
    };
    let mut kept = BTreeSet::from_iter(after.iter().map(|(row, _)| part(row, roots[1])));
    for &(old, new) in &matched.targets {
        let renamed = kept.iter().filter(|&&(_, target)| target == new.key());
        kept.extend(Vec::from_iter(renamed.map(|&(path, _)| (path, old.key()))));
    }
    kept.extend((matched.pairs.iter()).map(|&(old, _)| part(&before[old].0, roots[0])));
    let kept_files = BTreeSet::from_iter(kept.iter().map(|&(path, _)| path));
    let lost_targets = matched.one_sided.iter().filter(|it| !it.is_added);
    let of_lost_targets = lost_targets
        .clone()
        .flat_map(|it| &it.changes)
        .map(Line::row);
    let of_other_targets = matched.removed.iter().map(|&place| &before[place].0);
    let mut lost = BTreeMap::new();
    for row in of_other_targets.clone().chain(of_lost_targets) {
        let (path, _) = part(row, roots[0]);
        if !kept_files.contains(path) {
            lost.insert((path, 0), Lost::File(row.file.clone()));
        }
    }
    for row in of_other_targets {
        let part @ (path, _) = part(row, roots[0]);
        if kept_files.contains(path) && !kept.contains(&part) {
            lost.insert(part, Lost::TargetOfFile(row.target, row.file.clone()));
        }
    }
    let targets = lost_targets.map(|it| Lost::Target(it.target));
    lost.into_values().chain(targets).collect()
}
