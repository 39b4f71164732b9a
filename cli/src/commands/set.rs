use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kdscope_core::binary::{
    self, CodeObject, Detail, Item, Location, Patch, Piece, Scan, WriteError,
};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::{Layout, Slot};
use kdscope_core::text::{self, Format};

use super::Status;
use crate::args::{Selection, Set};
use crate::input::{Content, Input, Selected, Source};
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
        save(path, whole_copy, write)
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
    output != "-" && input.is_some() && input == handle(output)
}

/// The field with this id, or the only one that goes by this name or alias.
fn field(descriptor: &Descriptor, name: &str) -> Result<Slot> {
    let name = name.trim().to_ascii_lowercase();
    if let Some(slot) = descriptor.slot(&name) {
        return Ok(slot);
    }
    let slots = descriptor.slots();
    let goes_by = |slot: &&Slot| {
        slot.name() == name
            || slot
                .field
                .aliases
                .iter()
                .any(|alias| alias.eq_ignore_ascii_case(&name))
    };
    let named: Vec<_> = slots.iter().filter(goes_by).collect();
    if let [&only] = named[..] {
        return Ok(only);
    }
    let tail = name.rsplit('.').next().unwrap_or_default();
    let similar: Vec<_> = slots
        .iter()
        .filter(|slot| goes_by(slot) || slot.id().contains(tail))
        .map(Slot::id)
        .take(6)
        .collect();
    let hint = if similar.is_empty() {
        "`kdscope show` lists the ids".into()
    } else {
        format!("did you mean {}?", similar.join(" or "))
    };
    bail!(
        "there is no such field in this {} on {}; {hint}",
        descriptor.layout().title(),
        descriptor.target.processor.name
    )
}

/// Returns the change in words.
fn assign(descriptor: &mut Descriptor, assignment: &str) -> Result<String> {
    let (name, value) = assignment.split_once('=').context("write FIELD=VALUE")?;
    let slot = field(descriptor, name)?;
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
    let edits: Vec<_> = selected
        .iter()
        .filter_map(|selected| Some((selected.home.as_ref()?, selected.descriptor.bytes())))
        .collect();
    let groups: Vec<_> = edits.chunk_by(|((a, _), _), ((b, _), _)| a == b).collect();
    ensure!(
        !only_code_object || groups.len() == 1,
        "{} code objects are selected; choose one with --kernel, --target or --nth",
        groups.len()
    );
    let mut all: Vec<Patch> = Vec::new();
    for group in groups {
        let location = &group[0].0.0;
        ensure!(
            only_code_object || !location.is_compressed(),
            "{}: {}, with --code-object",
            location.place,
            WriteError::Compressed
        );
        let detail = if location.is_compressed() {
            Detail::Bytes
        } else {
            Detail::Names
        };
        let object = load(source, location, detail, raw_layout)?;
        let patches = object.patches(group.iter().map(|&(&(_, index), bytes)| (index, bytes)))?;
        if location.is_compressed() {
            return Ok(vec![Piece::New(object.patched(&patches))]);
        }
        all.extend(location.in_file(patches)?);
        if only_code_object {
            return Ok(binary::pieces(location.range.clone(), all));
        }
    }
    Ok(binary::pieces(0..source.size(), all))
}

fn load(
    source: &Source,
    location: &Location,
    detail: Detail,
    raw_layout: Option<Layout>,
) -> Result<CodeObject> {
    let mut outcome = Err(anyhow!("the code object can no longer be read"));
    let scan = Scan::revisit(source.size(), detail, std::slice::from_ref(location))
        .with_raw_layout(raw_layout);
    source.scan(scan, |item| {
        outcome = match item {
            Item::Object(object) => Ok(object),
            Item::Notice(notice) => Err(anyhow!("{notice}")),
        };
        Ok(outcome.is_err())
    })?;
    outcome
}

/// The output appears whole or not at all. A whole copy keeps its original's permissions.
fn save(
    path: &Path,
    original: Option<&Source>,
    write: impl Fn(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    // A device or pipe must be written to, not replaced.
    if path.exists() && !path.is_file() {
        return write(&mut File::options().write(true).open(path)?);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it names no file")?;
    let mut file = tempfile::Builder::new()
        .prefix(".kdscope-")
        .make_in(folder, |path| File::create_new(path))?;
    write(&mut file)?;
    if let Some(Source::File(_, metadata)) = original {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}
