use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::Result;
use kdscope_core::analysis;
use kdscope_core::binary::Detail;
use kdscope_core::report::Keys;

use super::{Status, print_each, print_json, readable, target};
use crate::Output;
use crate::args::{Report, Selection};
use crate::input::Input;

pub fn run(arguments: &Report, selection: &Selection, out: &mut Output) -> Result<Status> {
    let input = Input::open(&arguments.input, selection)?;
    if arguments.json {
        return print_json(&input, Keys::List, out);
    }
    let mut names = HashMap::<String, String>::new();
    print_each(&input, Detail::Full, out, |out, descriptor, _| {
        if names.is_empty() {
            row(
                out,
                "TARGET",
                ["WAVE", "VGPRS", "SGPRS", "LDS", "SCRATCH", "OCCUPANCY"],
                "NAME",
            )?;
        }
        let used = analysis::resources(descriptor);
        let figures = [
            used.wave_size,
            used.vgprs,
            used.sgprs,
            used.lds_bytes,
            used.scratch_bytes,
            used.occupancy,
        ];
        let figures = figures.map(|figure| figure.map_or("-".into(), |figure| figure.to_string()));
        let name = names
            .entry(descriptor.facts.name.clone())
            .or_insert_with_key(|name| readable(name));
        // One word for the target keeps the columns countable for `sort` and `awk`.
        row(
            out,
            &target(descriptor).replace(' ', ""),
            figures.each_ref().map(String::as_str),
            name,
        )
    })
}

/// The columns have fixed widths, so that rows can go out as they are found.
fn row(
    out: &mut Output,
    target: &str,
    [wave, vgprs, sgprs, lds, scratch, occupancy]: [&str; 6],
    name: &str,
) -> io::Result<()> {
    writeln!(
        out,
        "{target:22} {wave:>4} {vgprs:>5} {sgprs:>5} {lds:>6} {scratch:>7} {occupancy:>9}  {name}"
    )
}
