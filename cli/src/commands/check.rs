use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use kdscope_engine::Depth;
use kdscope_model::analysis::{self, Finding, Severity};
use kdscope_model::descriptor::printable;
use kdscope_present::CodeTally;
use kdscope_report::{JsonLine, Keys};

use super::{Status, finding_line, readable, title};
use crate::Output;
use crate::args::{Check, Selection};
use crate::input::{self, Hit, Inputs, Subject};

pub fn run(arguments: &Check, selection: &Selection, out: &mut Output) -> Result<Status> {
    let plan = input::plan(Depth::Checks, selection);
    let mut inputs = Inputs::open(&arguments.inputs, selection, plan)?;
    inputs.reports_missing = true;
    let is_allowed = |id: &str| arguments.allow.iter().any(|allowed| allowed == id);
    let mut counts = BTreeMap::<(Severity, &str), usize>::new();
    let mut coverage = CodeTally::default();
    let render = |hit: Hit| {
        let findings = match hit.subject {
            Subject::Descriptor(_, descriptor) => analysis::check(descriptor),
            Subject::Missing(name, _) => vec![analysis::missing_descriptor(name)],
        };
        let text = match arguments.json {
            true => json(hit, arguments),
            false => lines(hit, findings.iter().filter(|it| !is_allowed(it.id))),
        };
        (findings, text)
    };
    inputs.walk(render, |hit, (findings, text)| {
        hit.descriptor().into_iter().for_each(|it| coverage.add(it));
        for finding in &findings {
            *counts.entry((finding.severity, finding.id)).or_default() += 1;
        }
        out.write_all(text.as_bytes())?;
        Ok(true)
    })?;
    let descriptors = inputs.build.kernel_count();
    if !arguments.json {
        let plural = if descriptors == 1 { "" } else { "s" };
        writeln!(
            out,
            "{} descriptor{plural} checked{}",
            descriptors,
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
    Status::of(inputs.build.outcome(has_failed))
}

fn json(hit: Hit, arguments: &Check) -> String {
    let (mut json, mut line) = (JsonLine::new(Keys::Check), String::new());
    (json.file, json.place) = (hit.file_if_several(), hit.place());
    (json.notes, json.allowed) = (hit.input.notes(), &arguments.allow);
    match hit.subject {
        Subject::Descriptor(_, descriptor) => json.write(&mut line, descriptor),
        Subject::Missing(name, object) => json.write_missing(&mut line, name, object),
    }
    line + "\n"
}

/// The findings under their kernel's name, or nothing.
fn lines<'a>(hit: Hit, findings: impl Iterator<Item = &'a Finding>) -> String {
    let findings = String::from_iter(findings.map(|it| format!("  {}\n", finding_line(it))));
    if findings.is_empty() {
        return findings;
    }
    let title = match hit.subject {
        Subject::Descriptor(_, descriptor) => title(descriptor),
        Subject::Missing(name, object) => format!("{} on {}", readable(name), object.target),
    };
    let place = [
        hit.file_if_several().map_or("", |_| &hit.input.name),
        hit.place(),
    ];
    match &*Vec::from_iter(place.into_iter().filter(|it| !it.is_empty())).join(" › ") {
        "" => format!("{title}\n{findings}"),
        place => format!("{title}, in {}\n{findings}", printable(place)),
    }
}
