use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kdscope_core::binary::{Detail, Edit, Piece, WriteBack, WriteError};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::Layout;
use kdscope_core::text::{self, Format};

use super::Status;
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
    let input = Input::open(&arguments.input, selection)?;
    let (mut selected, _) = input.collect(Detail::Full)?;
    let is_extraction = arguments.code_object && arguments.assignments.is_empty();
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
    let mut changes = Vec::new();
    for Selected { descriptor, .. } in &mut selected {
        for assignment in &arguments.assignments {
            let change = assign(descriptor, assignment).with_context(|| assignment.clone())?;
            if !changes.contains(&change) {
                changes.push(change);
            }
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
            patch(source, &selected, arguments.code_object, selection.layout)?,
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
    changes.iter().for_each(say);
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
    only_code_object: bool,
    raw_layout: Option<Layout>,
) -> Result<Vec<Piece>> {
    let edit = |selected: &Selected| {
        let bytes = selected.descriptor.bytes().into();
        Some(Edit::new(selected.kernel.clone()?, bytes))
    };
    let edits: Vec<_> = selected.iter().filter_map(edit).collect();
    let mut locations: Vec<_> = edits.iter().map(|edit| &edit.kernel.location).collect();
    locations.dedup();
    let mut copy = match (only_code_object, &locations[..]) {
        (true, &[location]) => WriteBack::code_object(source.size(), location.clone(), edits),
        (true, _) => bail!(
            "{} code objects are selected; choose one with --kernel, --target or --nth",
            locations.len()
        ),
        _ if let Some(packed) = locations.iter().find(|it| it.is_compressed()) => bail!(
            "{}: {}, with --code-object",
            packed.place,
            WriteError::Compressed
        ),
        _ => WriteBack::file(source.size(), edits)?,
    };
    source.scan(copy.scan().with_raw_layout(raw_layout), |item| {
        copy.take(item);
        Ok(true)
    })?;
    Ok(copy.finish()?)
}
