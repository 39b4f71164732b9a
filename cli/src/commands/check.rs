use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use kdscope_core::analysis::{self, CodeTally, Severity};
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::printable;
use kdscope_core::report::{JsonLine, Keys};

use super::{Status, finding_line, readable, title};
use crate::Output;
use crate::args::{Check, Selection};
use crate::input::{Found, Inputs};

pub fn run(arguments: &Check, selection: &Selection, out: &mut Output) -> Result<Status> {
    let inputs = Inputs::open(&arguments.inputs, selection)?.with_code();
    let is_allowed = |id: &str| arguments.allow.iter().any(|allowed| allowed == id);
    let mut counts = BTreeMap::<(Severity, &str), usize>::new();
    let mut coverage = CodeTally::default();
    let tally = inputs.walk(Detail::Full, |input, found| {
        let mut findings = match found {
            Found::Descriptor(descriptor, _) => analysis::check(descriptor),
            Found::Missing(name, _) => vec![analysis::missing_descriptor(name)],
        };
        if let Found::Descriptor(descriptor, _) = found {
            coverage.add(descriptor);
        }
        for finding in &findings {
            *counts.entry((finding.severity, finding.id)).or_default() += 1;
        }
        findings.retain(|finding| !is_allowed(finding.id));
        let file = inputs.file_of(input, found);
        if arguments.json {
            let (mut json, mut line) = (JsonLine::new(Keys::Check), String::new());
            (json.file, json.place) = (file.as_deref(), found.place());
            (json.notes, json.allowed) = (&input.notes, &arguments.allow);
            match found {
                Found::Descriptor(descriptor, _) => json.write(&mut line, descriptor),
                Found::Missing(name, object) => json.write_missing(&mut line, name, object),
            }
            writeln!(out, "{line}")?;
        } else if !findings.is_empty() {
            let title = match found {
                Found::Descriptor(descriptor, _) => title(descriptor),
                Found::Missing(name, object) => format!("{} on {}", readable(name), object.target),
            };
            let place = [file.map_or("", |_| &input.name), found.place()];
            match &*Vec::from_iter(place.into_iter().filter(|it| !it.is_empty())).join(" › ") {
                "" => writeln!(out, "{title}")?,
                place => writeln!(out, "{title}, in {}", printable(place))?,
            }
            findings
                .iter()
                .try_for_each(|finding| writeln!(out, "  {}", finding_line(finding)))?;
        }
        Ok(true)
    })?;
    if !arguments.json {
        let plural = if tally.descriptors == 1 { "" } else { "s" };
        writeln!(
            out,
            "{} descriptor{plural} checked{}",
            tally.descriptors,
            if counts.is_empty() {
                ", no findings"
            } else {
                ":"
            }
        )?;
        for ((severity, id), count) in counts.iter().rev() {
            let remark = if is_allowed(id) { ", allowed" } else { "" };
            writeln!(out, "{count:>8} {} [{id}]{remark}", severity.name())?;
        }
        if let Some(sentence) = coverage.sentence() {
            writeln!(out, "{sentence}")?;
        }
    }
    let least = if arguments.strict {
        Severity::Warning
    } else {
        Severity::Error
    };
    let has_failed = counts
        .keys()
        .any(|&(severity, id)| severity >= least && !is_allowed(id));
    if !has_failed {
        tally.ensure_checked()?;
    }
    Ok(Status::flagged_if(has_failed))
}
