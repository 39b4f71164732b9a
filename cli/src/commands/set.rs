use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kdscope_engine::{Build, ByteSource, Depth, Gap, Keep, Plan};
use kdscope_export::{self as export, Format};
use kdscope_model::analysis::{self, Repeated, Review};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Slot};
use kdscope_patch::{Attempt, Edit, Fallback, Piece, WriteBack, WriteError};

use super::{Status, finding_line, title};
use crate::args::{Edits, Selection, Set};
use crate::input::{self, InputBytes, Inputs, Selected};
use crate::save::{Access, save};
use crate::{Output, say};

pub fn run(arguments: &Set, selection: &Selection, out: &mut Output) -> Result<Status> {
    let path = &arguments.output;
    ensure!(
        !is_input(input::Input::named(&arguments.input).path(), path),
        "{} is the input, which is never written to; choose another output",
        path.display()
    );
    let plan = input::plan(Depth::Checks, selection);
    let mut inputs = Inputs::one(&arguments.input, selection, plan)?;
    let patched = Patched::new(&mut inputs, &arguments.edits, selection)?;
    if path == "-" {
        patched.write(out)?;
    } else {
        let whole_copy = patched.source.filter(|_| !arguments.edits.code_object);
        let access = Access {
            input: metadata_of(&arguments.input),
            may_execute: whole_copy.and_then(InputBytes::permissions).is_some(),
        };
        save(path, &access, |out| patched.write(out))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    patched.remarks.iter().for_each(say);
    Ok(Status::Fine)
}

/// A copy of an input with its edits, ready to be written.
pub struct Patched<'a> {
    source: Option<&'a InputBytes>,
    pieces: Vec<Piece>,
    /// Each change, and then what came of them.
    remarks: Vec<String>,
}

impl<'a> Patched<'a> {
    pub fn new(inputs: &'a mut Inputs, arguments: &Edits, selection: &Selection) -> Result<Self> {
        let mut selected = inputs.collect(false)?;
        let input = inputs.input();
        let is_extraction =
            arguments.code_object && arguments.assignments.is_empty() && !arguments.sync_metadata;
        if !arguments.all && !is_extraction {
            inputs.ensure_one(
                &selected,
                if arguments.raw {
                    ""
                } else {
                    ", or edit each with --all"
                },
            )?;
        }
        let is_binary = input.binary().is_some();
        ensure!(
            is_binary || !arguments.sync_metadata,
            "{} is not a binary, so there is no metadata to write",
            input.name
        );
        if let Some(source) = input.binary().filter(|_| arguments.all) {
            ensure!(
                !is_damaged(source, selection.layout),
                "{} is damaged, so --all could miss kernels and nothing was written; choose one kernel with --kernel, --target or --nth",
                input.name
            );
        }
        // Text and raw bytes are written without metadata.
        let has_metadata = is_binary && !arguments.raw;
        let (mut changes, mut effects, mut edits) = (Vec::new(), Vec::new(), Vec::new());
        for Selected {
            descriptor, kernel, ..
        } in &mut selected
        {
            let before = descriptor.clone();
            let mut forced = Vec::new();
            if arguments.sync_metadata {
                forced.extend(Repeated::SIZES);
            }
            for assignment in &arguments.assignments {
                let (slot, change) =
                    assign(descriptor, assignment).with_context(|| assignment.clone())?;
                forced.extend(Repeated::in_field(&slot));
                if !changes.contains(&change) {
                    changes.push(change);
                }
            }
            let edit = (kernel.clone()).map(|kernel| Edit::new(kernel, descriptor.bytes().into()));
            if is_extraction {
                edits.extend(edit);
                continue;
            }
            let syncs = has_metadata && !arguments.descriptor_only;
            let review = analysis::review(&before, descriptor, syncs, &forced);
            let mut lines = Vec::new();
            if has_metadata {
                lines = metadata_lines(&review, arguments);
            }
            lines.extend(finding_lines(&review));
            let kernel = arguments.all.then(|| title(descriptor) + ": ");
            effects.extend(
                lines
                    .iter()
                    .map(|line| kernel.clone().unwrap_or_default() + line),
            );
            edits.extend(edit.map(|edit| edit.with_metadata(review.metadata)));
        }
        let (source, pieces) = match input.binary() {
            _ if arguments.raw => {
                let descriptor = &selected[0].descriptor;
                ensure!(
                    descriptor.unknown_mask().is_none(),
                    "the input gives only some of the bits, and raw bytes cannot say which"
                );
                (None, vec![Piece::New(descriptor.bytes().into())])
            }
            Some(source) => (
                Some(source),
                patch(source, edits, arguments, selection.layout)?,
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
        Ok(Self {
            source,
            pieces,
            remarks: [changes, effects].concat(),
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        self.pieces
            .iter()
            .try_for_each(|piece| match (piece, self.source) {
                (Piece::Keep(range), Some(source)) => source.copy(range.clone(), out),
                (Piece::Keep(_), None) => Ok(()),
                (Piece::New(bytes), _) => Ok(out.write_all(bytes)?),
            })
    }
}

/// Whether any part of the file is lost, in the selection or out of it.
fn is_damaged(source: &InputBytes, raw_layout: Option<Layout>) -> bool {
    let mut plan = Plan::default();
    (plan.depth, plan.keep, plan.raw_layout) = (Depth::Metadata, Keep::Nothing, raw_layout);
    let mut build = Build::new(plan);
    build.add_file("");
    build.read(&[source]);
    build.gaps().into_iter().any(Gap::is_damage)
}

/// A link has none.
fn metadata_of(input: &Path) -> Option<fs::Metadata> {
    match input == "-" {
        true => same_file::Handle::stdin().ok()?.as_file().metadata().ok(),
        false => fs::metadata(input).ok(),
    }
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

/// Returns the field, and the change in words.
fn assign(descriptor: &mut Descriptor, assignment: &str) -> Result<(Slot, String)> {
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
    let change = format!("{}: {before} -> {} ({effect})", slot.id(), raw(descriptor));
    Ok((slot, change))
}

fn metadata_lines(review: &Review, arguments: &Edits) -> Vec<String> {
    if arguments.sync_metadata && review.metadata.is_empty() && !arguments.all {
        return vec!["no value of the metadata needs to change".into()];
    }
    let lines = review.metadata.iter().map(|change| {
        let (what, [from, to]) = (change.what, change.values());
        match (arguments.descriptor_only, what.is_taken_from_metadata()) {
            (false, _) => format!("metadata {what}: {from} -> {to}"),
            (true, true) => format!("the metadata's {what} stays {from}, and HIP goes by that"),
            (true, false) => format!("the metadata's {what} stays {from}"),
        }
    });
    lines.collect()
}

fn finding_lines(review: &Review) -> Vec<String> {
    let mut lines = Vec::new();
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
    export::to_text(
        descriptor,
        if descriptor.layout().size().is_none() {
            Format::LongPairs
        } else {
            Format::ObjdumpRows
        },
    )
}

fn patch(
    source: &InputBytes,
    edits: Vec<Edit>,
    arguments: &Edits,
    raw_layout: Option<Layout>,
) -> Result<Vec<Piece>> {
    let mut locations: Vec<_> = edits.iter().map(|edit| &edit.kernel.location).collect();
    locations.dedup();
    let copy = match (arguments.code_object, &locations[..]) {
        (true, &[location]) => WriteBack::code_object(source.size(), location.clone(), edits),
        (true, _) => bail!(
            "{} code objects are selected; choose one with --kernel, --target or --nth",
            locations.len()
        ),
        _ => WriteBack::file(source.size(), edits).map_err(with_fallback)?,
    };
    let mut copy = copy
        .with_metadata_synced(!arguments.descriptor_only)
        .with_compressor(compress);
    source.scan(copy.scan().with_raw_layout(raw_layout), |item| {
        copy.take(item)
    })?;
    copy.finish().map_err(with_fallback)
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
fn with_fallback(error: WriteError) -> anyhow::Error {
    match error.fallback() {
        Some(Fallback::CodeObject) => anyhow!("{error}, with --code-object"),
        Some(Fallback::DescriptorOnly) => anyhow!("{error}, with --descriptor-only"),
        _ => error.into(),
    }
}
