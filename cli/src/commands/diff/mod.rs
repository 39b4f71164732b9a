mod text;

use std::io::Write;

use anyhow::{Result, bail, ensure};
use kdscope_core::library::{COLUMNS, Comparison, Gate, KernelChange, Matching, RowTarget};
use kdscope_core::report::{self, Table, TableFormat};
use kdscope_core::target::Target;

use super::{Status, bug_report};
use crate::Output;
use crate::args::{Diff, Selection};
use crate::input::Build;

pub fn run(arguments: &Diff, selection: &Selection, out: &mut Output) -> Result<Status> {
    ensure!(
        arguments.a != *"-" || arguments.b != *"-",
        "only one of A and B can be standard input"
    );
    let for_b = Selection {
        kernel: arguments
            .kernel_b
            .clone()
            .or_else(|| selection.kernel.clone()),
        target: arguments.target_b.or(selection.target),
        ..selection.clone()
    };
    let (a, b) = (
        Build::read(&arguments.a, selection)?,
        Build::read(&arguments.b, &for_b)?,
    );
    let is_pair = [&a, &b]
        .iter()
        .all(|it| it.kernels.len() == 1 && !it.is_collection);
    let completeness = match arguments.fail_on.is_empty() {
        true => a.tally.ensure_whole().and(b.tally.ensure_whole()),
        false => (a.tally.ensure_checked().and(b.tally.ensure_checked()))
            .and(b.ensure_none_lost_since(&a)),
    };
    let mut matching = Matching::default();
    matching.is_incomplete = completeness.is_err();
    matching.watched.clone_from(&arguments.fail_on);
    matching.pairs_lone_kernels = is_pair;
    if let Some(after) = arguments.target_b.filter(|_| !is_pair) {
        let before = selection.target.or_else(|| only_processor(&a));
        matching
            .targets
            .extend(before.map(|before| (before, after)));
    }
    let comparison = Comparison::new(&a.kernels, &b.kernels, &matching);
    ensure!(
        arguments.target_b.is_none() || comparison.headline.compared > 0,
        "no kernel of A pairs up with one of B; name A's target with --target, or choose one kernel with --kernel"
    );

    let (site, sides) = (&arguments.site, [&a.kernels[..], &b.kernels[..]]);
    match (arguments.bug_report, is_pair) {
        (true, true) => bug_report::pair(out, &sides[0][0].1, &sides[1][0].1, site)?,
        (true, false) => bug_report::files(out, &comparison, sides, site)?,
        (false, _) => print(arguments, &comparison, [&a, &b], is_pair, out)?,
    }
    // Builds for different targets differ, unless the user says to match those.
    let is_retargeted =
        !is_pair && matching.targets.is_empty() && !comparison.matched_targets.is_empty();
    let differs =
        is_retargeted || !comparison.changes.is_empty() || !comparison.one_sided.is_empty();
    match (comparison.gate(), completeness) {
        (Some(Gate::Failed(_)), _) => Ok(Status::Flagged),
        (_, Err(cause)) => Err(cause),
        (None, _) => Ok(Status::flagged_if(differs)),
        (Some(Gate::Passed(_)), _) => Ok(Status::Fine),
        (Some(undecided), _) => bail!("{undecided}"),
    }
}

fn only_processor(build: &Build) -> Option<Target> {
    let processor = |target: RowTarget| Some(target.known()?.processor);
    let mut processors = build.kernels.iter().map(|(row, _)| processor(row.target));
    let first = processors.next()??;
    processors
        .all(|other| other == Some(first))
        .then(|| Target::new(first))
}

fn print(
    arguments: &Diff,
    comparison: &Comparison,
    [a, b]: [&Build; 2],
    is_pair: bool,
    out: &mut Output,
) -> std::io::Result<()> {
    let mut each = |heading: &str, line: &dyn Fn(&KernelChange) -> String| {
        out.write_all(heading.as_bytes())?;
        let one_sided = comparison.one_sided_changes(&a.kernels, &b.kernels);
        let mut changes = comparison.changes.iter().cloned().chain(one_sided);
        changes.try_for_each(|change| out.write_all(line(&change).as_bytes()))
    };
    match arguments.format.table() {
        _ if arguments.json => each("", &|change| report::change_json(change) + "\n"),
        Some(TableFormat::Markdown) => out.write_all(report::comment(comparison).as_bytes()),
        Some(format) => {
            let columns = Vec::from_iter(COLUMNS);
            let table = Table::new(format, &columns);
            each(&table.heading(true), &|change| table.line(change))
        }
        None if is_pair => text::pair(out, comparison, [a, b].map(|it| &it.kernels[0].1)),
        None => text::builds(out, comparison),
    }
}
