use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use kdscope_engine::{Depth, Gap};
use kdscope_model::analysis::{self, Finding, Severity};
use kdscope_model::descriptor::printable;
use kdscope_present::{self as present, Account, CodeTally, VerdictTally};
use kdscope_report::{JsonLine, Keys};

use super::{Status, crash, finding_line, print_table, readable, title};
use crate::Output;
use crate::args::{Check, Selection};
use crate::input::{self, Hit, Inputs, Subject};

pub fn run(arguments: &Check, selection: &Selection, out: &mut Output) -> Result<Status> {
    let plan = input::plan(Depth::Checks, selection);
    let mut inputs = Inputs::open(&arguments.inputs, selection, plan)?;
    (inputs.reports_missing, inputs.tells_crash) = (true, true);
    let is_allowed = |id: &str| arguments.allow.iter().any(|allowed| allowed == id);
    let mut counts = BTreeMap::<(Severity, &str), usize>::new();
    let (mut coverage, mut proved) = (CodeTally::default(), VerdictTally::default());
    let render = |hit: Hit| {
        let findings = match hit.subject {
            Subject::Descriptor(_, descriptor) => analysis::check(descriptor),
            Subject::Missing(name, _) => vec![analysis::missing_descriptor(name)],
        };
        let judged = hit.descriptor().filter(|_| !arguments.json);
        let verdicts = judged.map(|it| present::verdict_rows(it, &findings));
        (
            findings,
            verdicts,
            arguments.json.then(|| json(hit, arguments)),
        )
    };
    let mut account = None;
    inputs.walk(render, |hit, (mut findings, verdicts, json)| {
        if let Some(descriptor) = hit.descriptor().filter(|_| account.is_none()) {
            account = present::account(descriptor, hit.input.logged_file());
        }
        hit.descriptor().into_iter().for_each(|it| coverage.add(it));
        verdicts.inspect(|it| proved.add(it));
        // A library has thousands of one note, so only the first is printed.
        findings.retain(|it| {
            let count = counts.entry((it.severity, it.id)).or_default();
            *count += 1;
            !is_allowed(it.id) && (it.severity > Severity::Note || *count == 1)
        });
        out.write_all(json.unwrap_or_else(|| lines(hit, &findings)).as_bytes())?;
        Ok(true)
    })?;
    let descriptors = inputs.build.kernel_count();
    // "No findings" would say more than is known of a log that met no kernel.
    let is_lone_log =
        descriptors == 1 && counts.is_empty() && inputs.build.gaps().contains(&Gap::NoKernel);
    if is_lone_log && !arguments.json {
        crash::print(out, "", account)?;
    } else if !arguments.json {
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
            let remark = match (severity, count) {
                _ if is_allowed(id) => ", allowed",
                (Severity::Note, 2..) => ", of which the first is printed",
                _ => "",
            };
            writeln!(out, "{count:>8} {} [{id}]{remark}", severity.name())?;
        }
        if let Some(sentence) = coverage.sentence() {
            writeln!(out, "{sentence}")?;
        }
        print_table(out, &proved.rows())?;
        // With several kernels left, only what the log says by itself is sure.
        if let Some(log) = selection.log.as_ref().filter(|_| descriptors > 1) {
            account = present::account(&log.packet, None).map(Account::before_choice);
        }
        crash::print(out, "\n", account)?;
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
fn lines(hit: Hit, findings: &[Finding]) -> String {
    let findings = String::from_iter(
        findings
            .iter()
            .map(|it| format!("  {}\n", finding_line(it))),
    );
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
