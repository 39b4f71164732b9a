use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kdscope_core::analysis;
use kdscope_core::binary::{Attempt, Detail, Edit, Piece, WayOut, WriteBack, WriteError};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::Layout;
use kdscope_core::text::{self, Format};

use super::{Status, finding_line, title};
use crate::args::{Selection, Set};
use crate::input::{Content, Input, Selected, Source};
use crate::save::save;
use crate::{Output, say};

pub fn run(arguments: &Set, selection: &Selection, out: &mut Output) -> Result<Status> {
    let path = &arguments.output;
    ensure!(
        !is_input(&arguments.input, path),
        "{} is the input, which is never written to; choose another output",
        path.display()
    );
    let input = Input::open(&arguments.input, selection)?.with_code();
    let (mut selected, _) = input.collect(Detail::Full)?;
    let is_extraction =
        arguments.code_object && arguments.assignments.is_empty() && !arguments.sync_metadata;
    if !arguments.all && !is_extraction {
        input.ensure_one(
            &selected,
            if arguments.raw {
                ""
            } else {
                ", or edit each with --all"
            },
        )?;
    }
    let is_binary = matches!(input.content, Content::Binary(_));
    ensure!(
        is_binary || !arguments.sync_metadata,
        "{} is not a binary, so there is no metadata to write",
        input.name
    );
    let mut changes = Vec::new();
    let mut effects = Vec::new();
    for Selected { descriptor, .. } in &mut selected {
        let before = descriptor.clone();
        for assignment in &arguments.assignments {
            let change = assign(descriptor, assignment).with_context(|| assignment.clone())?;
            if !changes.contains(&change) {
                changes.push(change);
            }
        }
        if !is_extraction {
            let kernel = arguments.all.then(|| title(descriptor) + ": ");
            let lines = review(&before, descriptor, arguments, is_binary).into_iter();
            effects.extend(lines.map(|line| kernel.clone().unwrap_or_default() + &line));
        }
    }
    let (source, pieces) = match &input.content {
        _ if arguments.raw => {
            let descriptor = &selected[0].descriptor;
            ensure!(
                descriptor.unknown_mask().is_none(),
                "the input gives only some of the bits, and raw bytes cannot say which"
            );
            (None, vec![Piece::New(descriptor.bytes().into())])
        }
        Content::Binary(source) => (
            Some(source),
            patch(source, &selected, arguments, selection.layout)?,
        ),
        _ if arguments.code_object => {
            bail!("{} is not a binary, so it has no code object", input.name)
        }
        _ => (
            None,
            selected
                .iter()
                .map(|selected| Piece::New(as_text(&selected.descriptor).into()))
                .collect(),
        ),
    };
    let write = |out: &mut dyn Write| {
        pieces.iter().try_for_each(|piece| match (piece, source) {
            (Piece::Keep(range), Some(source)) => source.copy(range.clone(), out),
            (Piece::Keep(_), None) => Ok(()),
            (Piece::New(bytes), _) => Ok(out.write_all(bytes)?),
        })
    };
    if path == "-" {
        write(out)?;
    } else {
        let whole_copy = source.filter(|_| !arguments.code_object);
        save(path, whole_copy.and_then(Source::permissions), write)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    changes.iter().chain(&effects).for_each(say);
    Ok(Status::Fine)
}

fn is_input(input: &Path, output: &Path) -> bool {
    // Opening a pipe to compare it would block.
    let handle = |path: &Path| {
        path.is_file()
            .then(|| same_file::Handle::from_path(path).ok())?
    };
    let input = if input == "-" {
        same_file::Handle::stdin().ok()
    } else {
        handle(input)
    };
    let output = if output == "-" {
        same_file::Handle::stdout().ok()
    } else {
        handle(output)
    };
    let is_file = |handle: &same_file::Handle| {
        (handle.as_file().metadata()).is_ok_and(|metadata| metadata.is_file())
    };
    input == output && input.as_ref().is_some_and(is_file)
}

/// Returns the change in words.
fn assign(descriptor: &mut Descriptor, assignment: &str) -> Result<String> {
    let (name, value) = assignment.split_once('=').context("write FIELD=VALUE")?;
    let slot = descriptor.find_slot(name).map_err(|error| {
        match error.suggestions.join(" or ").as_str() {
            "" => anyhow!("{error}; `kdscope show` lists the ids"),
            ids => anyhow!("{error}; did you mean {ids}?"),
        }
    })?;
    let raw = |descriptor: &Descriptor| descriptor.raw_text(&slot).unwrap_or_else(|| "?".into());
    let before = raw(descriptor);
    descriptor.write_text(&slot, value)?;
    let effect = if descriptor.is_relocated(&slot) {
        "this has no effect: the linker overwrites it through a relocation".into()
    } else {
        descriptor.meaning(&slot)
    };
    Ok(format!(
        "{}: {before} -> {} ({effect})",
        slot.id(),
        raw(descriptor)
    ))
}

/// What an edit does beyond its own fields, a line each.
fn review(
    before: &Descriptor,
    after: &Descriptor,
    arguments: &Set,
    is_binary: bool,
) -> Vec<String> {
    let review = analysis::review(before, after, arguments.sync_metadata);
    let mut lines = Vec::new();
    if arguments.sync_metadata && review.metadata.is_empty() && !arguments.all {
        lines.push("no value of the metadata needs to change".into());
    }
    for change in &review.metadata {
        let (what, [from, to]) = (change.what, change.values());
        if arguments.sync_metadata {
            lines.push(format!("metadata {what}: {from} -> {to}"));
        } else if is_binary && !arguments.raw {
            lines.push(format!(
                "the metadata's {what} stays {from}, and the runtime may go by that; --sync-metadata changes it too"
            ));
        }
    }
    lines.extend(
        review
            .brought
            .iter()
            .map(|it| format!("new {}", finding_line(it))),
    );
    lines.extend(
        review
            .cleared
            .iter()
            .map(|it| format!("cleared {} [{}]", it.severity.name(), it.id)),
    );
    lines.extend(
        (review.unchecked_code).map(|cause| format!("not checked against the code: {cause}")),
    );
    lines
}

fn as_text(descriptor: &Descriptor) -> String {
    text::export(
        descriptor,
        if descriptor.layout() == Layout::Registers {
            Format::LongPairs
        } else {
            Format::ObjdumpRows
        },
    )
}

fn patch(
    source: &Source,
    selected: &[Selected],
    arguments: &Set,
    raw_layout: Option<Layout>,
) -> Result<Vec<Piece>> {
    let edit = |selected: &Selected| {
        let bytes = selected.descriptor.bytes().into();
        Some(Edit::new(selected.kernel.clone()?, bytes))
    };
    let edits: Vec<_> = selected.iter().filter_map(edit).collect();
    let mut locations: Vec<_> = edits.iter().map(|edit| &edit.kernel.location).collect();
    locations.dedup();
    let copy = match (arguments.code_object, &locations[..]) {
        (true, &[location]) => WriteBack::code_object(source.size(), location.clone(), edits),
        (true, _) => bail!(
            "{} code objects are selected; choose one with --kernel, --target or --nth",
            locations.len()
        ),
        _ => WriteBack::file(source.size(), edits).map_err(with_way_out)?,
    };
    let mut copy = copy
        .with_metadata_synced(arguments.sync_metadata)
        .with_compressor(compress);
    source.scan(copy.scan().with_raw_layout(raw_layout), |item| {
        copy.take(item);
        Ok(true)
    })?;
    copy.finish().map_err(with_way_out)
}

fn compress(raw: &[u8], attempt: Attempt) -> Vec<u8> {
    if attempt.is_retry {
        say(format_args!(
            "the bundle does not fit yet; trying zstd level {}, which is slower",
            attempt.level
        ));
    }
    kdscope_pack::zstd(raw, attempt.level, |_| {})
}

/// Names the option that an error's advice stands for.
fn with_way_out(error: WriteError) -> anyhow::Error {
    match error.way_out() {
        Some(WayOut::CodeObject) => anyhow!("{error}, with --code-object"),
        Some(WayOut::LeaveMetadata) => anyhow!("{error}, without --sync-metadata"),
        _ => error.into(),
    }
}
