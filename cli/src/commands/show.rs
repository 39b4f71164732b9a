use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Result, bail};
use kdscope_engine::Depth;
use kdscope_export::{self as export, Format, labels};
use kdscope_link::View;
use kdscope_model::analysis;
use kdscope_model::crash::Miss;
use kdscope_model::descriptor::{Descriptor, cited, demangle, place_of};
use kdscope_model::listing::Outline;
use kdscope_present as present;
use kdscope_report::{JsonLine, Keys};

use super::{Status, finding_line, listing, print_each, print_table, target, title};
use crate::args::{Selection, Show};
use crate::input::{self, Hit, Inputs, Subject};
use crate::{Output, say};

pub fn run(arguments: &Show, selection: &Selection, out: &mut Output) -> Result<Status> {
    let selection = &arguments
        .pc
        .map_or(selection.clone(), |it| selection.stopped_at(it));
    let depth = match arguments.asm || arguments.hex {
        true => Depth::Metadata,
        false if arguments.report.json => Depth::Listings,
        false => Depth::Checks,
    };
    let mut plan = input::plan(depth, selection);
    // The words on why a kernel has its registers rest on its listing too.
    plan.lists_code |= arguments.code || depth == Depth::Checks;
    let mut inputs = Inputs::one(&arguments.report.input, selection, plan)?;
    (inputs.shows_stop, inputs.tells_crash) = (selection.has_counter(), true);
    if arguments.code {
        return listing::run(&mut inputs, arguments.report.json, out);
    }
    let (mut separator, mut outlines) = ("", BTreeMap::new());
    let json = |hit: Hit, descriptor: &Descriptor| {
        let (mut json, mut line) = (JsonLine::new(Keys::Show), String::new());
        (json.file, json.place, json.notes) = (Some(&**hit.file), hit.place(), hit.input.notes());
        json.write(&mut line, descriptor);
        line
    };
    let render = |hit: Hit, it: &Descriptor| arguments.report.json.then(|| json(hit, it));
    let (mut has_stop, mut miss) = (false, None);
    print_each(&mut inputs, out, render, |out, hit, json| {
        if let Some(kernel) = hit.descriptor().filter(|_| arguments.pc.is_some()) {
            has_stop |= kernel.stop().is_some();
            if kernel.stop().is_none() {
                let inside = kernel
                    .facts
                    .crash
                    .iter()
                    .flat_map(|it| &it.stop)
                    .find_map(|it| match it {
                        Err(Miss::Inside(at)) => {
                            Some(format!("that is inside {} of {}", cited(at), title(kernel)))
                        }
                        _ => None,
                    });
                miss = miss.take().or(inside);
                return Ok(());
            }
        }
        let Some(descriptor) = hit.descriptor().filter(|_| json.is_none()) else {
            return writeln!(out, "{}", json.unwrap_or_default());
        };
        if arguments.hex {
            return out.write_all(export::to_text(descriptor, Format::Hex).as_bytes());
        }
        out.write_all(std::mem::replace(&mut separator, "\n").as_bytes())?;
        if arguments.asm {
            return assembly(out, descriptor);
        }
        let descriptor = with_outline(hit, descriptor, &mut outlines);
        match arguments.bug_report {
            true => super::bug_report::print(out, view(hit, descriptor), &arguments.site),
            false => everything(out, &descriptor, hit),
        }
    })?;
    if let Some(address) = arguments.pc.filter(|_| !has_stop) {
        let cause = miss.unwrap_or("no kernel's machine code reaches it".into());
        bail!(
            "{}: no instruction starts at {address:#x}: {cause}",
            inputs.input().name
        );
    }
    Ok(Status::Fine)
}

/// The link of a crash opens at its instruction.
fn view(hit: Hit, descriptor: Descriptor) -> View {
    let mut view = hit.input.view(descriptor);
    if let (Some(object), Subject::Descriptor(index, kernel)) = (hit.object(), hit.subject) {
        let listing = kernel.stop().and_then(|_| object.listing(index));
        listing.and_then(|it| view.add_code_at_stop(&it));
    }
    view
}

/// The first kernel of a code object works out the `outlines` of all that are selected, as they share much of the work.
fn with_outline(
    hit: Hit,
    descriptor: &Descriptor,
    outlines: &mut BTreeMap<usize, Arc<Outline>>,
) -> Descriptor {
    let mut descriptor = descriptor.clone();
    if let (Some(object), Subject::Descriptor(index, _)) = (hit.object(), hit.subject) {
        if let Some(kernels) = hit.kernels_from_first() {
            let mut lister = object.lister();
            let read = kernels.into_iter().filter(|it| it.1.code().is_ok());
            *outlines = read
                .filter_map(|(index, _)| Some((index, lister.outline(index)?)))
                .collect();
        }
        descriptor.set_outline(outlines.remove(&index));
    }
    descriptor
}

fn assembly(out: &mut Output, descriptor: &Descriptor) -> io::Result<()> {
    let assembly = export::assembly(descriptor);
    if let Some(caveat) = &assembly.caveat {
        say(format_args!("{}: {caveat}", title(descriptor)));
    }
    out.write_all(assembly.text().as_bytes())
}

fn section<const N: usize>(
    out: &mut Output,
    heading: &str,
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    if !rows.is_empty() {
        writeln!(out, "\n{heading}")?;
    }
    print_table(out, &rows)
}

fn everything(out: &mut Output, descriptor: &Descriptor, hit: Hit) -> io::Result<()> {
    let account = present::account(descriptor, hit.input.logged_file());
    if descriptor.is_only_a_crash() {
        return super::crash::print(out, "", account);
    }
    let facts = &descriptor.facts;
    writeln!(out, "{}", super::readable(descriptor.subject_name()))?;
    let version = facts
        .code_object_version
        .map(|version| format!(", code object v{version}"));
    let about = [
        (
            labels::SYMBOL_ROW,
            if demangle(&facts.name) == facts.name {
                String::new()
            } else {
                facts.name.clone()
            },
        ),
        (labels::TARGET_ROW, target(descriptor)),
        (
            labels::LAYOUT_ROW,
            format!(
                "{}{}",
                descriptor.layout().title(),
                version.unwrap_or_default()
            ),
        ),
        ("from", hit.place().into()),
        ("producer", facts.producer.clone().unwrap_or_default()),
    ];
    let about = about
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| [label.into(), value]);
    print_table(out, &Vec::from_iter(about))?;

    super::crash::print(out, "\n", account)?;

    let findings = analysis::check(descriptor);
    let coverage = present::coverage(descriptor).sentences();
    let lines = findings.iter().map(finding_line).chain(coverage);
    section(out, "Findings", lines.map(|line| [line]))?;
    let verdicts = present::verdict_rows(descriptor, &findings);
    let heading = format!("{}: needed, given, verdict", present::VERDICTS_TITLE);
    section(out, &heading, verdicts.iter().map(present::verdict_cells))?;
    let launch = present::launch_rows(descriptor, &findings);
    let heading = format!("{}: launch, kernel, verdict", present::LAUNCH_TITLE);
    section(out, &heading, launch.iter().map(present::launch_cells))?;
    if let Some(sentence) = present::device_scratch(descriptor) {
        writeln!(out, "\n{sentence}")?;
    }
    section(
        out,
        "Resources",
        present::tiles(descriptor)
            .into_iter()
            .map(|tile| [tile.label.into(), tile.value, tile.detail]),
    )?;
    if let Some(why) = present::why(descriptor) {
        writeln!(out, "\n{why}")?;
    }
    if descriptor.code().is_ok() {
        let or_dash = |said: String| if said.is_empty() { "-".into() } else { said };
        let rows = present::resource_use(descriptor).into_iter();
        let rows = rows.map(|it| [it.label.into(), it.code, it.metadata, it.descriptor]);
        let heading = "Witnesses: the code, the metadata, the descriptor";
        section(out, heading, rows.map(|row| row.map(or_dash)))?;
    }
    let occupancy = analysis::occupancy(descriptor).into_iter();
    section(
        out,
        "Occupancy",
        occupancy
            .flat_map(|it| {
                [it.reason, it.workgroup]
                    .into_iter()
                    .chain(it.caveats)
                    .chain(it.advice)
            })
            .map(|line| [line]),
    )?;
    section(
        out,
        "Starting registers",
        analysis::starting_registers(descriptor)
            .into_iter()
            .map(|it| {
                let used = it
                    .first_use
                    .map(|at| format!("first used at {}", place_of(&at)));
                [it.register, it.holds, used.unwrap_or_default()]
            }),
    )?;
    let metadata = present::metadata_rows(descriptor).into_iter();
    section(
        out,
        &present::titles(descriptor).metadata,
        metadata.map(|row| [row.label, row.metadata, row.descriptor]),
    )?;
    let arguments = facts
        .metadata
        .iter()
        .flat_map(|metadata| &metadata.arguments);
    let arguments = arguments.map(|it| {
        [
            it.offset.to_string(),
            it.size.to_string(),
            it.kind.clone(),
            format!("{} {}", it.type_name, it.name).trim().into(),
        ]
    });
    section(out, "Arguments: offset, size, kind", arguments)?;
    if !descriptor.contents().has_bits() && !descriptor.bytes().is_empty() {
        let hint =
            "No bit of the descriptor is known. --from-counts builds one that holds these counts.";
        return section(out, "Fields", [[hint.into()]]);
    }
    let fields = descriptor.slots().into_iter().map(|slot| {
        let default = if descriptor.is_default(&slot) {
            " (default)"
        } else {
            ""
        };
        let raw = descriptor.raw_text(&slot).unwrap_or_else(|| "?".into());
        let raw = if slot.max().is_none() && raw.bytes().all(|digit| digit == b'0') {
            "0".into()
        } else {
            raw
        };
        [
            format!("{:#04x}", slot.word.offset),
            slot.range(),
            slot.id(),
            raw,
            descriptor.meaning(&slot) + default,
        ]
    });
    section(out, "Fields: offset, bits, id, raw value, meaning", fields)
}
