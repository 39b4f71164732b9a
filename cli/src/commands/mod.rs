//! One command a file.

mod bug_report;
pub mod check;
mod crash;
pub mod diff;
pub mod link;
pub mod list;
mod listing;
pub mod open;
pub mod set;
pub mod show;
mod table;

use std::io;

use anyhow::Result;
use kdscope_engine::Outcome;
use kdscope_export::labels;
use kdscope_library::Gate;
use kdscope_model::analysis::Finding;
use kdscope_model::descriptor::{Descriptor, ProcessorSource, demangle, printable};
use table::print_table;

use crate::Output;
use crate::input::{self, Hit, Inputs};

/// How a command ended that could do its work.
pub enum Status {
    Fine,
    /// It found an error or a difference.
    Flagged,
}

impl Status {
    /// An answer that is not final is an error, with the option that helps.
    fn of(outcome: Outcome) -> Result<Self> {
        match outcome {
            Outcome::Passed => Ok(Self::Fine),
            Outcome::Failed => Ok(Self::Flagged),
            Outcome::Incomplete(gap) => Err(input::incomplete(gap)),
            Outcome::Undecided(doubt) => anyhow::bail!("{}", Gate::Undecided(doubt)),
        }
    }
}

/// Renders each selected descriptor on any thread, and prints it in its turn, until nobody is reading.
fn print_each<T: Send>(
    inputs: &mut Inputs,
    out: &mut Output,
    render: impl Fn(Hit, &Descriptor) -> T + Sync,
    mut print: impl FnMut(&mut Output, Hit, T) -> io::Result<()>,
) -> Result<()> {
    let render = |hit: Hit| Some(render(hit, hit.descriptor()?));
    inputs.walk(render, |hit, rendered| {
        rendered.map_or(Ok(()), |rendered| print(out, hit, rendered))?;
        Ok(!out.get_ref().is_closed)
    })?;
    anyhow::ensure!(
        inputs.build.kernel_count() > 0,
        "there is no descriptor to print"
    );
    Ok(())
}

/// A name for people to read.
fn readable(name: &str) -> String {
    if name.is_empty() {
        labels::UNNAMED.into()
    } else {
        printable(&demangle(name)).into()
    }
}

fn target(descriptor: &Descriptor) -> String {
    match descriptor.facts.processor {
        ProcessorSource::Unknown(mach) => format!("unknown ({mach:#04x})"),
        _ if descriptor.is_for_any_processor() => labels::ANY_PROCESSOR.into(),
        ProcessorSource::Assumed => format!("{} {}", descriptor.target, labels::ASSUMED),
        _ => descriptor.target.to_string(),
    }
}

fn title(descriptor: &Descriptor) -> String {
    format!(
        "{} on {}",
        readable(descriptor.subject_name()),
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
