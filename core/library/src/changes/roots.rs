//! Where two builds' paths start to correspond. A baseline does not record the folder that it was made of.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use kdscope_model::limits;

use super::Side;

/// How much to cut from the start of each build's paths, so that the most of them are equal.
///
/// The folder that all of a build's files share may lie below its root, until a file is added elsewhere.
pub(super) fn root_lengths(builds: [&Side; 2]) -> [usize; 2] {
    let files = builds.map(|build| {
        let runs = build.chunk_by(|a, b| a.0.file == b.0.file);
        Vec::from_iter(runs.map(|run| &*run[0].0.file))
    });
    let [old, new] = files.each_ref().map(|files| shared_folders(files));
    let higher_on_one_side =
        (old.iter().map(|&own| [own, new[0]])).chain(new.iter().map(|&own| [old[0], own]));
    let equal_paths = |cuts: &[usize; 2]| {
        let old = BTreeSet::from_iter(files[0].iter().map(|file| &file[cuts[0]..]));
        let new = files[1].iter().map(|file| &file[cuts[1]..]);
        let equal = new.filter(|path| old.contains(path));
        // Of two ways to match as many, the one with longer paths is the surer.
        equal.fold((0, 0), |(count, length), path| {
            (count + 1, length + path.len())
        })
    };
    higher_on_one_side
        .max_by_key(equal_paths)
        .unwrap_or_default()
}

/// The lengths of the folders that hold all the files, the deepest first. There is at least the empty one.
fn shared_folders(files: &[&str]) -> Vec<usize> {
    let first = files.first().copied().unwrap_or_default().as_bytes();
    let shared = |file: &&str| file.bytes().zip(first).take_while(|(a, b)| a == *b).count();
    let length = files.iter().map(shared).min().unwrap_or(0);
    let ends = (1..=length)
        .rev()
        .filter(|&end| b"/\\".contains(&first[end - 1]));
    ends.take(limits::FOLDER_DEPTH).chain([0]).collect()
}
