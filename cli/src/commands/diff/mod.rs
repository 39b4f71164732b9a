mod text;

use std::io::Write;

use anyhow::{Result, ensure};
use kdscope_engine::{Build, Depth, Keep};
use kdscope_library::{COLUMNS, Comparison, Filter, KernelChange, Matching, RowTarget, Side};
use kdscope_model::target::Target;
use kdscope_report::{self as report, Table, TableFormat};

use super::{Status, bug_report};
use crate::Output;
use crate::args::{Diff, Selection};
use crate::input;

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
    let keep = match arguments.bug_report {
        true => Keep::Everything,
        false => Keep::Rows,
    };
    let prints_every_column = arguments.json || arguments.format.table() == Some(TableFormat::Csv);
    let columns = match prints_every_column {
        true => Vec::from_iter(COLUMNS),
        false => arguments.fail_on.clone(),
    };
    let depth = Depth::for_table(&columns, &Filter::default()).max(Depth::Checks);
    let a = input::read_build(&arguments.a, selection, depth, keep)?;
    let b = input::read_build(&arguments.b, &for_b, depth, keep)?;
    let mut matching = Matching::default();
    matching.watched.clone_from(&arguments.fail_on);
    if let Some(after) = arguments
        .target_b
        .filter(|_| !(a.is_one_kernel() && b.is_one_kernel()))
    {
        let before = selection.target.or_else(|| only_processor(&a));
        matching
            .targets
            .extend(before.map(|before| (before, after)));
    }
    let compared = a.compare(&b, &matching);
    let (comparison, is_pair) = (&compared.comparison, compared.is_pair);
    ensure!(
        arguments.target_b.is_none() || comparison.headline.compared > 0,
        "no kernel of A pairs up with one of B; name A's target with --target, or choose one kernel with --kernel"
    );

    let (site, sides) = (
        &arguments.site,
        compared.sides.each_ref().map(Vec::as_slice),
    );
    match (arguments.bug_report, is_pair) {
        (true, true) => bug_report::pair(out, &sides[0][0].1, &sides[1][0].1, site)?,
        (true, false) => bug_report::files(out, comparison, sides, site)?,
        (false, _) => print(arguments, comparison, sides, is_pair, out)?,
    }
    Status::of(compared.outcome())
}

fn only_processor(build: &Build) -> Option<Target> {
    let processor = |target: RowTarget| Some(target.known()?.processor);
    let mut processors = build.kernels().map(|kernel| processor(kernel.target()));
    let first = processors.next()??;
    processors
        .all(|other| other == Some(first))
        .then(|| Target::new(first))
}

fn print(
    arguments: &Diff,
    comparison: &Comparison,
    sides: [&Side; 2],
    is_pair: bool,
    out: &mut Output,
) -> std::io::Result<()> {
    let mut each = |heading: &str, line: &dyn Fn(&KernelChange) -> String| {
        out.write_all(heading.as_bytes())?;
        (comparison.all_changes()).try_for_each(|change| out.write_all(line(change).as_bytes()))
    };
    match arguments.format.table() {
        _ if arguments.json => each("", &|change| report::change_json(change) + "\n"),
        Some(TableFormat::Markdown) => out.write_all(report::comment(comparison).as_bytes()),
        Some(format) => {
            let columns = Vec::from_iter(COLUMNS);
            let table = Table::new(format, &columns);
            each(&table.heading(true), &|change| table.line(change))
        }
        None if is_pair => text::pair(out, comparison, sides.map(|side| &side[0].1)),
        None => text::builds(out, comparison),
    }
}
