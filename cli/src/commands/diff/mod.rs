mod code;
mod pairs;
mod text;

use std::io::Write;

use anyhow::{Result, anyhow, ensure};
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
    let conditions = arguments.conditions.join(" ");
    let filter =
        Filter::parse_for_changes(&conditions).map_err(|error| anyhow!("--where: {error}"))?;
    let keep = match arguments.bug_report || arguments.code {
        true => Keep::Everything,
        false => Keep::Rows,
    };
    let prints_every_column = arguments.json || arguments.format.table() == Some(TableFormat::Csv);
    let columns = match prints_every_column {
        true => Vec::from_iter(COLUMNS),
        false => arguments.fail_on.clone(),
    };
    let depth = Depth::for_table(&columns, &filter).max(Depth::Checks);
    let old = input::read_build(&arguments.a, selection, depth, keep)?;
    let new = input::read_build(&arguments.b, &for_b, depth, keep)?;
    let (a, b) = (&old.build, &new.build);
    let mut matching = Matching::default();
    matching.filter = conditions;
    matching.watched.clone_from(&arguments.fail_on);
    if let Some(after) = arguments
        .target_b
        .filter(|_| !(a.is_one_kernel() && b.is_one_kernel()))
    {
        let before = selection.target.or_else(|| only_processor(a));
        matching
            .targets
            .extend(before.map(|before| (before, after)));
    }
    let compared = a.compare(b, &matching);
    let (comparison, is_pair) = (
        &compared.comparison,
        compared.is_pair && compared.comparison.headline.compared > 0,
    );
    ensure!(
        arguments.target_b.is_none()
            || !matching.filter.is_empty()
            || comparison.headline.compared > 0,
        "no kernel of A pairs up with one of B; name A's target with --target, or choose one kernel with --kernel"
    );

    let sides = compared.sides.each_ref().map(Vec::as_slice);
    if arguments.bug_report && !is_pair {
        out.write_all(report::markdown_overview(comparison, sides[0], sides[1]).as_bytes())?;
    } else if !arguments.bug_report {
        print(arguments, comparison, sides, is_pair, out)?;
    }
    if arguments.bug_report || arguments.code {
        pairs::each(&compared, is_pair, [&old, &new], |pair| {
            out.write_all(if is_pair && arguments.bug_report {
                b""
            } else {
                b"\n"
            })?;
            match arguments.code {
                true => code::print(out, &pair, is_pair)?,
                false => bug_report::pair(out, pair.descriptors, &arguments.site)?,
            }
            Ok(!out.get_ref().is_closed)
        })?;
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
        None if is_pair => text::pair(out, comparison, sides, !arguments.code),
        None => text::builds(out, comparison),
    }
}
