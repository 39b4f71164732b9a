//! The terminal's lines on what a rebuild moved.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use kdscope_engine::{Build, Depth, Keep};
use kdscope_library::{KernelChange, Line, Matching};
use kdscope_model::descriptor::printable;
use kdscope_present as present;

use super::files::Root;
use crate::args::Selection;
use crate::{Output, input, messages, say};

/// A new compiler moves thousands of kernels.
const MOST_LINES: usize = 10;

/// Reads each root now, and again whenever its number comes.
pub fn tell(
    roots: &[Root],
    selection: &Selection,
    rebuilt: Receiver<usize>,
    out: &mut Output,
) -> io::Result<()> {
    let mut builds = Vec::from_iter(roots.iter().map(|root| read(root, selection)));
    while let Ok(first) = rebuilt.recv() {
        // Several rebuilds may have come during a long read.
        for number in BTreeSet::from_iter(rebuilt.try_iter().chain([first])) {
            // After a broken build, the next is compared with the last that could be read.
            let Some(new) = read(&roots[number], selection) else {
                continue;
            };
            for line in builds[number].iter().flat_map(|old| lines(old, &new)) {
                writeln!(out, "{}: {line}", printable(&roots[number].name))?;
            }
            builds[number] = Some(new);
        }
        out.flush()?;
    }
    Ok(())
}

/// The page tells of damaged parts and assumptions, so here they are only summed up.
fn read(root: &Root, selection: &Selection) -> Option<Build> {
    let (read, _) = messages::collect(|| {
        input::read_build(&root.path, selection, Depth::Occupancy, Keep::Rows)
    });
    let build = read
        .inspect_err(|error| say(format_args!("{error:#}")))
        .ok()?
        .build;
    match build.gaps().first() {
        Some(gap) => say(format_args!("{}: {}: {gap}", root.name, count(&build))),
        None => say(format_args!("{}: {}", root.name, count(&build))),
    }
    Some(build)
}

fn count(build: &Build) -> String {
    match build.kernel_count() {
        1 => "read 1 kernel".into(),
        count => format!("read {count} kernels"),
    }
}

fn lines(old: &Build, new: &Build) -> Vec<String> {
    let mut matching = Matching::default();
    // A count may move within its granule, which no field shows.
    matching.watched = present::moving_columns()
        .filter(|it| it.can_worsen())
        .collect();
    let line = |change: &KernelChange| {
        let news = match change.rows() {
            Some([old, new]) => present::moved_figures(&old.summary, &new.summary)?,
            None => change.verdict.id().into(),
        };
        Some(format!(
            "{} on {}: {news}",
            change.row().name.shown(),
            change.row().target
        ))
    };
    let comparison = old.compare(new, &matching).comparison;
    let mut lines = Vec::from_iter(comparison.all_changes().filter_map(line));
    if lines.len() > MOST_LINES {
        let more = lines.split_off(MOST_LINES).len();
        lines.push(format!("and {more} more"));
    } else if lines.is_empty() {
        lines.push("no registers, memory or waves moved".into());
    }
    lines
}
