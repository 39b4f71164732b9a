use std::io::Write;

use anyhow::{Result, bail, ensure};
use kdscope_core::analysis::{self, Change};
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::Descriptor;

use super::{Status, bug_report, print_table, title};
use crate::Output;
use crate::args::{Diff, Selection};
use crate::input::Input;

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
    let read = |path, selection| -> Result<_> {
        let mut input = Input::open(path, selection)?;
        if arguments.bug_report {
            input = input.with_code();
        }
        let (selected, tally) = input.collect(Detail::Full)?;
        Ok((
            selected
                .into_iter()
                .map(|selected| selected.descriptor)
                .collect::<Vec<_>>(),
            tally,
        ))
    };
    let ((a, tally_a), (b, tally_b)) =
        (read(&arguments.a, selection)?, read(&arguments.b, &for_b)?);
    let differs = match (&a[..], &b[..]) {
        ([a], [b]) if arguments.bug_report => bug_report::pair(out, a, b, &arguments.site)?,
        ([a], [b]) => descriptors(out, a, b)?,
        _ if arguments.target_b.is_some() && !shares_a_target(&a, &b) => bail!(
            "several kernels are matched by name and target, so none would pair up; choose one with --kernel"
        ),
        _ if arguments.bug_report => bug_report::files(out, &a, &b, &arguments.site)?,
        _ => files(out, &a, &b)?,
    };
    tally_a.ensure_whole().and(tally_b.ensure_whole())?;
    Ok(Status::flagged_if(differs))
}

fn shares_a_target(a: &[Descriptor], b: &[Descriptor]) -> bool {
    let mut objects = a.chunk_by(|one, next| one.target == next.target);
    objects.any(|run| b.iter().any(|other| other.target == run[0].target))
}

fn descriptors(out: &mut Output, a: &Descriptor, b: &Descriptor) -> Result<bool> {
    writeln!(out, "A: {}\nB: {}", title(a), title(b))?;
    let differs = fields(out, a, b)?;
    let unknown = analysis::diff(a, b)
        .iter()
        .filter(|row| row.change == Change::Unknown)
        .count();
    if !differs {
        writeln!(out, "no field differs")?;
    }
    if unknown > 0 {
        writeln!(
            out,
            "not compared, as one side does not give them: {unknown} of the fields"
        )?;
    }
    Ok(differs)
}

/// Prints the fields that differ, and returns whether there are any.
fn fields(out: &mut Output, a: &Descriptor, b: &Descriptor) -> Result<bool> {
    let rows = analysis::diff(a, b)
        .into_iter()
        .filter(|row| row.change.counts());
    let rows: Vec<_> = rows
        .map(|row| {
            let [left, right] = row.values();
            [row.id, left, "->".into(), right]
        })
        .collect();
    print_table(out, &rows)?;
    Ok(!rows.is_empty())
}

fn files(out: &mut Output, a: &[Descriptor], b: &[Descriptor]) -> Result<bool> {
    let diff = analysis::diff_files(a, b);
    for &(left, right) in &diff.changed {
        if out.get_ref().is_closed {
            break;
        }
        writeln!(
            out,
            "changed {}: {}",
            title(&a[left]),
            analysis::describe_change(&a[left], &b[right])
        )?;
        fields(out, &a[left], &b[right])?;
    }
    for (verb, side, places) in [("removed", a, &diff.removed), ("added", b, &diff.added)] {
        places
            .iter()
            .try_for_each(|&place| writeln!(out, "{verb} {}", title(&side[place])))?;
    }
    let [changed, removed, added] = [diff.changed.len(), diff.removed.len(), diff.added.len()];
    writeln!(
        out,
        "{changed} changed, {removed} removed, {added} added, {} unchanged",
        diff.unchanged
    )?;
    Ok(!diff.is_empty())
}
