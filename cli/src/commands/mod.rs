//! One command a file.

mod bug_report;
pub mod check;
pub mod diff;
pub mod link;
pub mod list;
mod listing;
pub mod set;
pub mod show;

use std::io::{self, Write};

use anyhow::Result;
use kdscope_core::analysis::Finding;
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::{Descriptor, ProcessorSource, demangle, printable};

use crate::Output;
use crate::input::{Found, Input, Inputs, Tally};

/// How a command ended that could do its work.
pub enum Status {
    Fine,
    /// It found an error or a difference.
    Flagged,
}

impl Status {
    fn flagged_if(condition: bool) -> Self {
        if condition { Self::Flagged } else { Self::Fine }
    }
}

/// Prints each selected descriptor, until nobody is reading.
fn print_each(
    inputs: &Inputs,
    detail: Detail,
    out: &mut Output,
    mut print: impl FnMut(&mut Output, &Input, Found, &Descriptor) -> io::Result<()>,
) -> Result<Tally> {
    let tally = inputs.walk(detail, |input, found| {
        match found {
            Found::Descriptor(descriptor, _) => print(out, input, found, descriptor)?,
            Found::Missing(name, object) => input.say_missing(name, object),
        }
        Ok(!out.get_ref().is_closed)
    })?;
    anyhow::ensure!(tally.descriptors > 0, "there is no descriptor to print");
    Ok(tally)
}

/// A name for people to read.
fn readable(name: &str) -> String {
    if name.is_empty() {
        "(unnamed)".into()
    } else {
        printable(&demangle(name)).into()
    }
}

fn target(descriptor: &Descriptor) -> String {
    match descriptor.facts.processor {
        ProcessorSource::Unknown(mach) => format!("unknown ({mach:#04x})"),
        ProcessorSource::Assumed => format!("{} (assumed)", descriptor.target),
        _ => descriptor.target.to_string(),
    }
}

fn title(descriptor: &Descriptor) -> String {
    format!(
        "{} on {}",
        readable(&descriptor.facts.name),
        target(descriptor)
    )
}

fn finding_line(finding: &Finding) -> String {
    format!(
        "{} [{}] {}",
        finding.severity.name(),
        finding.id,
        printable(&finding.message)
    )
}

/// Prints indented rows with their columns lined up.
fn print_table<const N: usize>(out: &mut Output, rows: &[[String; N]]) -> io::Result<()> {
    // One very wide cell, such as 128 bytes in hex, should not push the others off the screen.
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .filter(|&width| width <= 64)
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    for row in rows {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("  {:width$}", printable(cell)));
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
