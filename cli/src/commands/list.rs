use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::Result;
use kdscope_core::binary::Detail;
use kdscope_core::library::{Column, Summary};
use kdscope_core::report::Keys;

use super::{Status, print_each, print_json, readable, target};
use crate::args::{Report, Selection};
use crate::input::Input;
use crate::{Output, say};

pub fn run(arguments: &Report, selection: &Selection, out: &mut Output) -> Result<Status> {
    let input = Input::open(&arguments.input, selection)?;
    if arguments.json {
        return print_json(&input, Keys::List, out);
    }
    let mut names = HashMap::<String, String>::new();
    let mut upper_bounds = 0;
    let status = print_each(&input, Detail::Full, out, |out, descriptor, _| {
        if names.is_empty() {
            row(out, "TARGET", |it| it.heading.to_uppercase(), "NAME")?;
        }
        let summary = Summary::unchecked(descriptor);
        upper_bounds += usize::from(summary.resources.occupancy_is_upper_bound);
        let figure = |it: &Column| it.number(&summary).map_or("-".into(), |it| it.to_string());
        let name = names
            .entry(descriptor.facts.name.clone())
            .or_insert_with_key(|name| readable(name));
        // One word for the target keeps the columns countable for `sort` and `awk`.
        row(out, &target(descriptor).replace(' ', ""), figure, name)
    })?;
    if upper_bounds > 0 {
        out.flush()?;
        say(format_args!(
            "{}: occupancy is an upper bound for the kernels that take dynamic LDS ({upper_bounds}); give its size with --dynamic-lds",
            input.name
        ));
    }
    Ok(status)
}

/// The columns have fixed widths, so that rows can go out as they are found.
fn row(
    out: &mut Output,
    target: &str,
    cell: impl Fn(&Column) -> String,
    name: &str,
) -> io::Result<()> {
    write!(out, "{target:22}")?;
    for id in [
        "wave_size",
        "vgprs",
        "sgprs",
        "lds_bytes",
        "scratch_bytes",
        "occupancy",
    ] {
        let column = Column::named(id).map_err(io::Error::other)?;
        let digits = if column.id.ends_with("_bytes") { 6 } else { 0 };
        let width = column.heading.len().max(digits);
        write!(out, " {:>width$}", cell(column))?;
    }
    writeln!(out, "  {name}")
}
