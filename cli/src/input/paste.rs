//! Text and links.

use anyhow::{Result, anyhow, ensure};
use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::link::{self, View};
use kdscope_core::text::{self, ByteOrder, ErrorKind};

use crate::args::Selection;

/// A link's view, read for the target that the user gives.
pub fn read_link(text: &str, selection: &Selection) -> Result<View> {
    let mut view = link::decode(text)?;
    if let Some(target) = selection
        .target
        .filter(|target| !target.selects(&view.descriptor.target))
    {
        view.descriptor.target = target;
        view.descriptor.facts.processor = ProcessorSource::Stated;
    }
    Ok(view)
}

/// The descriptors of a text, and what was assumed in reading it.
pub fn read_text(text: &str, selection: &Selection) -> Result<(Vec<Descriptor>, Vec<String>)> {
    let mut options = text::Options::default();
    options.target = selection.target;
    options.layout = selection.layout;
    options.byte_order = selection.byte_order;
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
        _ => anyhow!("{error}"),
    })?;
    if let (true, Some(order)) = (paste.byte_order_guessed, paste.byte_order) {
        let other = if order == ByteOrder::Memory {
            "value"
        } else {
            "memory"
        };
        paste.notes.push(format!(
            "read the digits as {}; --byte-order {other} gives the alternative",
            order.title()
        ));
    }
    if let Some(log) = &paste.log {
        let meaning = log
            .error
            .as_ref()
            .map(|error| format!("{}: {}", error.name, error.explanation));
        ensure!(
            !paste.descriptors.is_empty(),
            "this runtime log holds no descriptor; give the kernel's file, with the log's sizes as --workgroup-size and --dynamic-lds. {}",
            meaning.unwrap_or_default()
        );
        paste.notes.extend(meaning);
        for descriptor in &mut paste.descriptors {
            if log.kernel.as_ref().is_none_or(|name| {
                *name == descriptor.facts.name || descriptor.facts.name.is_empty()
            }) {
                descriptor.facts.launch = log.launch(descriptor);
            }
        }
    }
    Ok((paste.descriptors, paste.notes))
}
