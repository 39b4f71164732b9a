//! Spills and reloads, against the compiler's comments and its count of spilt SGPRs.

use kdscope_isa::{Spill, SpillHome};

use super::build::{BUILDS, Kernel};
use crate::paste::{evaluate, statement};
use crate::tally::Tally;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MarkedBy {
    Both,
    Compiler,
    Us,
}

/// Whether the comment on a line calls it a reload or a spill.
fn is_commented_as_reload(line: &str) -> Option<bool> {
    let (statement, comment) = line.trim().split_once(';')?;
    match comment {
        _ if comment.contains("Folded Spill") => Some(false),
        _ if comment.contains("Folded Reload") => Some(true),
        // Both copies have this one.
        _ if comment.contains("Reload Reuse") => Some(!statement.starts_with("v_accvgpr_write")),
        _ => None,
    }
}

/// The same for each line. The instructions of a clause have no comment, as its `s_clause` has one for all.
fn commented(lines: &[&str]) -> Vec<Option<bool>> {
    let mut marks = Vec::from_iter(lines.iter().map(|it| is_commented_as_reload(it)));
    for (number, line) in lines.iter().enumerate() {
        if let Some(length) = statement(line).and_then(|it| it.strip_prefix("s_clause ")) {
            let (mark, count) = (marks[number].take(), evaluate(length).unwrap() as usize + 1);
            let members = (number + 1..).filter(|&it| statement(lines[it]).is_some());
            members
                .take(count)
                .for_each(|it| marks[it] = marks[it].or(mark));
        }
    }
    marks
}

/// The shares of the compiler's marks that we have, and of ours that the compiler has.
fn agreement(title: &str, count_of: impl Fn(&Kernel) -> Option<u32>) -> [f64; 2] {
    let mut tally = Tally::default();
    for build in BUILDS.iter() {
        let lines = Vec::from_iter(build.assembly.lines());
        let marks = commented(&lines);
        build.each_kernel(|kernel| {
            let spills = kernel.listing.spills(count_of(&kernel)).unwrap();
            for (spill, &number) in spills.iter().zip(&kernel.numbers) {
                let ours = spill.filter(|it| it.home != SpillHome::Lane);
                let theirs = marks[number];
                let kind = match (ours.map(|it| it.is_reload), theirs) {
                    (None, None) => continue,
                    (ours, theirs) if ours == theirs => MarkedBy::Both,
                    (None, _) => MarkedBy::Compiler,
                    _ => MarkedBy::Us,
                };
                tally.add(kind, || {
                    format!("{title} {} {number} {}", kernel.title, lines[number])
                });
            }
        });
    }
    let counts = [MarkedBy::Both, MarkedBy::Compiler, MarkedBy::Us].map(|it| tally.count(&it));
    println!("{title}: marked by both, by the compiler alone and by us alone: {counts:?}");
    assert!(counts[0] > 3000);
    [counts[1], counts[2]].map(|alone| counts[0] as f64 / (counts[0] + alone) as f64)
}

#[test]
fn with_the_count_of_the_metadata() {
    let shares = agreement("counted", |kernel| {
        kernel.descriptor.facts.metadata.as_ref()?.vgpr_spills
    });
    assert!(shares.iter().all(|&it| it >= 0.95), "{shares:?}");
}

/// Without the count, an array whose index has no bound hides the spills behind it. And on gfx908 the compiler has no
/// comment for most of its copies to AGPRs.
#[test]
fn from_the_code_alone() {
    let shares = agreement("uncounted", |_| None);
    assert!(shares[0] >= 0.8 && shares[1] >= 0.9, "{shares:?}");
}

#[test]
fn spills_to_lanes_equal_the_count_of_the_metadata() {
    let (mut tally, mut total) = (Tally::default(), 0);
    for build in BUILDS.iter() {
        build.each_kernel(|kernel| {
            let metadata = kernel.descriptor.facts.metadata.as_ref().unwrap();
            let spills = kernel.listing.spills(metadata.vgpr_spills).unwrap();
            let own = &spills[kernel.listing.functions()[0].lines.clone()];
            let is_to_lane = |it: &&Spill| it.home == SpillHome::Lane && !it.is_reload;
            let ours = own.iter().flatten().filter(is_to_lane).count() as u32;
            let theirs = metadata.sgpr_spills.unwrap();
            total += theirs;
            let kind = if ours == theirs { "Equal" } else { "Other" };
            tally.add(kind, || format!("{}: {ours}, not {theirs}", kernel.title));
        });
    }
    println!("{total} SGPRs are spilt");
    tally.assert_within("kernels", &[("Equal", 300..=usize::MAX)]);
    assert!(total > 500);
}
