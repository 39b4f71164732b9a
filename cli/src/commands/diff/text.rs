//! A comparison for a terminal.

use std::io::{self, Write};

use kdscope_library::{Column, Comparison, KernelChange, Line, Side, Verdict};
use kdscope_model::analysis::{self, Change, FieldDiff};
use kdscope_model::descriptor::printable;
use kdscope_present::fitted_names;

use crate::Output;
use crate::commands::{print_table, title};
use crate::terminal::{self, LEAST_TEXT_WIDTH};

/// Of the further lines of one that is too long for the terminal.
const DETAIL_INDENT: usize = 4;

/// Two descriptors, field by field.
pub fn pair(
    out: &mut Output,
    comparison: &Comparison,
    sides: [&Side; 2],
    says_cause: bool,
) -> io::Result<()> {
    let [(old, a), (new, b)] = sides.map(|side| &side[0]);
    writeln!(out, "A: {}\nB: {}", title(a), title(b))?;
    let change = comparison.changes.first();
    match change.filter(|change| !change.fields.is_empty()) {
        Some(change) => fields(out, &change.fields)?,
        None => writeln!(out, "no field differs")?,
    }
    let figure = |id: &str| {
        let column = Column::named(id).ok()?;
        let is_given = [old, new]
            .iter()
            .any(|row| column.number(&row.summary).is_some());
        is_given.then(|| {
            [
                column.id.into(),
                column.text(old),
                "->".into(),
                column.text(new),
            ]
        })
    };
    print_table(
        out,
        &Vec::from_iter(["occupancy", "code_bytes"].into_iter().filter_map(figure)),
    )?;
    if let Some(cause) = change
        .and_then(KernelChange::cause_sentence)
        .filter(|_| says_cause)
    {
        writeln!(out, "{cause}")?;
    }
    let rows = analysis::diff(a, b).into_iter();
    let unknown = rows.filter(|row| row.change == Change::Unknown).count();
    if unknown > 0 {
        writeln!(
            out,
            "not compared, as one side does not give them: {unknown} of the fields"
        )?;
    }
    // The metadata or the code may differ where no field does.
    if let Some(change) = change.filter(|it| it.fields.is_empty() || comparison.fails(it)) {
        writeln!(
            out,
            "{}: {}{}",
            change.verdict.id(),
            change.why(),
            figures(change)
        )?;
    }
    for note in comparison.not_compared() {
        writeln!(out, "{note}")?;
    }
    comparison
        .gate()
        .map_or(Ok(()), |gate| writeln!(out, "{gate}"))
}

fn fields(out: &mut Output, fields: &[FieldDiff]) -> io::Result<()> {
    let row = |field: &FieldDiff| {
        let [left, right] = field.values();
        [field.id.clone(), left, "->".into(), right]
    };
    print_table(out, &Vec::from_iter(fields.iter().map(row)))
}

/// The figures that moved, in brackets.
fn figures(change: &KernelChange) -> String {
    let shifts = change.shifts();
    let shifts = shifts.map(|it| format!("{} {} → {}", it.column.heading, it.before, it.after));
    match Vec::from_iter(shifts).join(", ") {
        none if none.is_empty() => none,
        figures => format!(" ({figures})"),
    }
}

/// An indented sentence.
fn detail(out: &mut Output, text: &str) -> io::Result<()> {
    terminal::print_line(out, &format!("  {text}"), DETAIL_INDENT)
}

/// The kernels' names, short enough to stand between a verdict and a target on a line of this width.
fn names_within(changes: &[&KernelChange], width: usize) -> Vec<String> {
    let around = |it: &&KernelChange| format!("{}  on {}", it.verdict.id(), it.row().target).len();
    let room = width.saturating_sub(changes.iter().map(around).max().unwrap_or(0));
    let names = Vec::from_iter(changes.iter().map(|change| &change.row().name));
    fitted_names(&names, room.max(LEAST_TEXT_WIDTH))
}

/// The headline, then each kernel. With a gate, only those that fail it, and those that came or went.
pub fn builds(out: &mut Output, comparison: &Comparison) -> io::Result<()> {
    let (headline, gate) = (&comparison.headline, comparison.gate());
    writeln!(out, "{headline}")?;
    for sentence in comparison.sentences() {
        detail(out, &printable(&sentence))?;
    }
    let has_news = |change: &&KernelChange| match gate {
        Some(_) => comparison.fails(change) || change.rows().is_none(),
        None => change.verdict != Verdict::Neutral || !change.fields.is_empty(),
    };
    writeln!(out)?;
    let one_sided = comparison.one_sided.iter().flat_map(|it| &it.changes);
    let failing = one_sided.filter(|change| comparison.fails(change));
    let changes = Vec::from_iter(comparison.changes.iter().filter(has_news).chain(failing));
    let short_names = terminal::width().map(|width| names_within(&changes, width));
    for (place, change) in changes.into_iter().enumerate() {
        if out.get_ref().is_closed {
            break;
        }
        let row = change.row();
        let verdict = change.verdict.id();
        let name = short_names
            .as_ref()
            .map_or_else(|| row.name.shown(), |it| &it[place]);
        terminal::print_line(
            out,
            &format!("{verdict} {name} on {}", row.target),
            DETAIL_INDENT,
        )?;
        if change.rows().is_some() {
            detail(
                out,
                &format!("{}{}", printable(&change.why()), figures(change)),
            )?;
        }
        if let Some(cause) = change.cause_sentence() {
            detail(out, &cause)?;
        }
        for column in &comparison.watched {
            if let Some(figure) = change.fault_of_new(column) {
                detail(out, &format!("{} is {figure}", column.id))?;
            }
        }
        fields(out, &change.fields)?;
    }
    let alone = |verdict, is_added| {
        let targets = comparison
            .one_sided
            .iter()
            .filter(|it| it.is_added == is_added);
        headline.count(verdict) + targets.map(|it| it.changes.len()).sum::<usize>()
    };
    writeln!(
        out,
        "{} changed, {} removed, {} added, {} unchanged",
        headline.compared - headline.same,
        alone(Verdict::Removed, false),
        alone(Verdict::Added, true),
        headline.same
    )?;
    gate.map_or(Ok(()), |gate| writeln!(out, "{gate}"))
}
