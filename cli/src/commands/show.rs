use std::io::{self, Write};

use anyhow::Result;
use kdscope_core::analysis;
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::{Descriptor, demangle, place_of};
use kdscope_core::report::{JsonLine, Keys};
use kdscope_core::text::{self, Format};

use super::{Status, finding_line, listing, print_each, print_table, target, title};
use crate::args::{Selection, Show};
use crate::input::Input;
use crate::{Output, say};

pub fn run(arguments: &Show, selection: &Selection, out: &mut Output) -> Result<Status> {
    let mut input = Input::open(&arguments.report.input, selection)?;
    if !arguments.asm && !arguments.hex {
        input = input.with_code();
    }
    if arguments.code {
        return listing::run(&input, out);
    }
    let mut separator = "";
    print_each(
        &input.into(),
        Detail::Full,
        out,
        |out, input, found, descriptor| {
            if arguments.report.json {
                let (file, mut line) = (found.file(input), String::new());
                let mut json = JsonLine::new(Keys::Show);
                (json.file, json.place, json.notes) =
                    (Some(file.as_str()), found.place(), &input.notes);
                json.write(&mut line, descriptor);
                return writeln!(out, "{line}");
            }
            if arguments.hex {
                return out.write_all(text::export(descriptor, Format::Hex).as_bytes());
            }
            out.write_all(std::mem::replace(&mut separator, "\n").as_bytes())?;
            if arguments.bug_report {
                super::bug_report::print(out, input.view(descriptor.clone()), &arguments.site)
            } else if arguments.asm {
                assembly(out, descriptor)
            } else {
                everything(out, descriptor, found.place())
            }
        },
    )?;
    Ok(Status::Fine)
}

fn assembly(out: &mut Output, descriptor: &Descriptor) -> io::Result<()> {
    let assembly = text::assembly(descriptor);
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

fn everything(out: &mut Output, descriptor: &Descriptor, place: &str) -> io::Result<()> {
    let facts = &descriptor.facts;
    writeln!(out, "{}", super::readable(&facts.name))?;
    let version = facts
        .code_object_version
        .map(|version| format!(", code object v{version}"));
    let about = [
        (
            "symbol",
            if demangle(&facts.name) == facts.name {
                String::new()
            } else {
                facts.name.clone()
            },
        ),
        ("target", target(descriptor)),
        (
            "layout",
            format!(
                "{}{}",
                descriptor.layout().title(),
                version.unwrap_or_default()
            ),
        ),
        ("from", place.into()),
        ("producer", facts.producer.clone().unwrap_or_default()),
    ];
    let about = about
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| [label.into(), value]);
    print_table(out, &Vec::from_iter(about))?;

    let findings = analysis::check(descriptor);
    let coverage = analysis::coverage(descriptor);
    let lines = (findings.iter().map(finding_line))
        .chain([coverage.summary])
        .chain(coverage.gaps.into_iter().map(|(sentence, _)| sentence));
    section(out, "Findings", lines.map(|line| [line]))?;
    section(
        out,
        "Resources",
        analysis::summary(descriptor)
            .into_iter()
            .map(|tile| [tile.label.into(), tile.value, tile.detail]),
    )?;
    if descriptor.code().is_ok() {
        let or_dash = |said: String| if said.is_empty() { "-".into() } else { said };
        let rows = analysis::witnesses(descriptor).into_iter();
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
    let metadata = analysis::metadata_rows(descriptor).into_iter();
    section(
        out,
        &match &facts.metadata {
            Some(counts) if descriptor.is_counts_only() => {
                format!("Counts, as {} gives them", counts.origin.title())
            }
            _ => "Metadata, beside the descriptor".into(),
        },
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
    if descriptor.is_counts_only() && !descriptor.bytes().is_empty() {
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
