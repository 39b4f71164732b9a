//! Text, links and logs.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use kdscope_assembler as assembler;
use kdscope_link::{self as link, View};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::listing::CodeDetail;
use kdscope_report::{self as report, Guess};
use kdscope_text::{self as text, ByteOrder, ErrorKind, Paste, RuntimeLog};

use super::InputBytes;
use crate::args::Selection;

/// Whether an argument that names no file is a link, whole or not. `v1/x.so` starts like one too.
pub fn is_meant_as_link(argument: &str) -> bool {
    /// More letters and digits in a row than a file's name tends to have.
    const PAYLOAD_LENGTH: usize = 20;
    let is_url = argument.contains("://") || argument.trim_start().starts_with('#');
    let last = argument.rsplit('/').next().unwrap_or_default();
    let payload = last.split('&').next().unwrap_or_default();
    let has_payload =
        payload.len() >= PAYLOAD_LENGTH && payload.bytes().all(|it| it.is_ascii_alphanumeric());
    link::is_link(argument) && (is_url || has_payload || link::decode(argument).is_ok())
}

/// A link's view, read for the target that the user gives.
pub fn read_link(text: &str, selection: &Selection) -> Result<View> {
    let mut view = link::decode(text)?;
    if let Some(target) = selection
        .target
        .filter(|target| !target.selects(&view.shown.descriptor.target))
    {
        view.shown.descriptor.target = target;
        view.shown.descriptor.facts.processor = ProcessorSource::Stated;
    }
    build_if_asked(&mut view.shown.descriptor, selection)?;
    Ok(view)
}

fn build_if_asked(entry: &mut Descriptor, selection: &Selection) -> Result<()> {
    if selection.from_counts && !entry.contents().has_bits() {
        entry.facts.wave_size = selection.wave_size.or(entry.facts.wave_size);
        *entry = assembler::descriptor_from_counts(entry)?;
    }
    Ok(())
}

/// What a text holds. Its notes name the option that settles each assumption.
pub fn read_text(text: &str, selection: &Selection, detail: CodeDetail) -> Result<Paste> {
    let mut options = text::Options::default();
    options.target = selection.target;
    options.layout = selection.layout;
    options.byte_order = selection.byte_order;
    options.code_detail = detail;
    options.radix = selection.radix;
    options.register = selection.register.as_deref().map(str::to_ascii_lowercase);
    let choices = || text::register_choices().join(", ");
    if let Some(register) = &options.register {
        ensure!(
            text::register_choices().contains(&register.as_str()),
            "--register takes one of {}",
            choices()
        );
    }
    let mut paste = text::read(text, &options).map_err(|error| match error.kind {
        ErrorKind::WhichRegister => anyhow!("{error}; give --register with one of {}", choices()),
        ErrorKind::WhichProcessor => anyhow!("{error} with --target"),
        _ => anyhow!("{error}"),
    })?;
    for assumption in report::text_assumptions(&paste) {
        let other = match (assumption.guess, paste.byte_order) {
            (Guess::ByteOrder, Some(ByteOrder::Memory)) => " value",
            (Guess::ByteOrder, _) => " memory",
            (Guess::Radix, _) if paste.guessed_radix == Some(16) => " decimal",
            (Guess::Radix, _) => " hex",
            _ => "",
        };
        paste.notes.push(format!(
            "{}; --{}{other} gives the alternative",
            assumption.message, assumption.setting
        ));
    }
    for descriptor in &mut paste.descriptors {
        build_if_asked(descriptor, selection)?;
    }
    Ok(paste)
}

/// The launch and the crash in a log.
pub fn read_log(path: &Path) -> Result<RuntimeLog> {
    let text = InputBytes::open(path)?.text()?;
    let text = text.context("this is not a log: it is empty, binary or too long")?;
    Ok(text::read_log(&text)?)
}
