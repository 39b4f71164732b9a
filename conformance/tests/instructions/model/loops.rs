//! The loop of each instruction, against the comments at the compiler's labels.

use std::collections::HashMap;

use super::build::BUILDS;
use crate::paste::statement;
use crate::tally::Tally;

/// For each line of the assembly, the line of its loop's first instruction, and the depth.
fn commented(assembly: &str) -> Vec<Option<(usize, u32)>> {
    let (mut headers, mut label, mut current) = (HashMap::new(), "", None);
    let (mut of_line, mut empty) = (Vec::new(), Vec::new());
    for (number, line) in assembly.lines().enumerate() {
        if line.starts_with(".LBB") || line.starts_with("; %bb.") {
            label = line.split(':').next().unwrap().trim_start_matches(".L");
            current = None;
            empty.push(label);
        }
        if let Some((_, depth)) = line.split_once("Loop Header: Depth=") {
            current = Some((label, depth));
        } else if let Some((_, rest)) = line.split_once("in Loop: Header=") {
            current = rest.split_once(" Depth=");
        } else if statement(line).is_some() {
            headers.extend(empty.drain(..).map(|label| (label, number)));
        }
        of_line.push(current);
    }
    let resolve = |(label, depth): (&str, &str)| (headers[label], depth.parse().unwrap());
    of_line.into_iter().map(|it| it.map(resolve)).collect()
}

#[test]
fn loops_and_depths_equal_the_comments() {
    let (mut tally, mut loops, mut deepest) = (Tally::default(), 0, 0);
    for build in BUILDS.iter() {
        let theirs = commented(&build.assembly);
        let text = Vec::from_iter(build.assembly.lines());
        build.each_kernel(|kernel| {
            let all = kernel.listing.loops();
            loops += all.len();
            deepest = all.iter().map(|it| it.depth).fold(deepest, u32::max);
            // The compiler keeps a jump out of a loop in the block of the branch before it. For us it is a block of its own.
            let is_second_branch = |number: usize| {
                text[number].starts_with("\ts_branch")
                    && text[number - 1].starts_with("\ts_cbranch")
            };
            let lines = kernel.listing.lines().iter().zip(&kernel.numbers);
            let mut lines = lines.filter(|it| !is_second_branch(*it.1));
            let difference = lines.find_map(|(line, &number)| {
                let own = line.innermost_loop.map(|it| &all[it]);
                let ours = own.map(|it| (kernel.numbers[it.header], it.depth));
                (ours != theirs[number]).then_some((number, ours, theirs[number]))
            });
            let kind = if difference.is_none() {
                "Equal"
            } else {
                "Other"
            };
            tally.add(kind, || format!("{}: {difference:?}", kernel.title));
        });
    }
    println!("{loops} loops, the deepest at {deepest}");
    tally.assert_within("kernels", &[("Equal", 300..=usize::MAX)]);
    assert!(loops >= 500 && deepest >= 3);
}
