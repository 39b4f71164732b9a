//! kdscope's own output. It gives each descriptor's target, so it is read before anything else.

mod json;
mod listing;
mod report;

use alloc::format;

pub(crate) use json::descriptor as descriptor_in_json;

use super::reading::{Reading, Shape};
use super::wrapping::{Line, Lines};
use super::{Error, Options};
use crate::descriptor::ProcessorSource;
use crate::link;

/// An error of the kind `Nothing` is only for when no other reader finds anything.
pub(super) fn read(all: &Lines, options: &Options) -> Result<Option<Reading>, Error> {
    if all.is_source {
        return Ok(None);
    }
    let links = links(&all.lines);
    let readers = [json::read, report::read, listing::read];
    let mut reading = links.clone().unwrap_or_default();
    for read in readers {
        if reading.descriptors.is_empty() {
            reading = read(&all.lines)?;
        }
    }
    if reading.descriptors.is_empty() {
        return links.map(|_| None);
    }
    // A target that some have is there to select them.
    let selects = |chosen: &crate::target::Target| {
        reading
            .descriptors
            .iter()
            .any(|it| chosen.selects(&it.target))
    };
    if let Some(chosen) = options.target.filter(|chosen| !selects(chosen)) {
        let named = reading.descriptors[0].target;
        reading.is_overruled = true;
        reading.notes.add(&format!(
            "The text names {named}, but was read for {chosen}."
        ));
        for descriptor in &mut reading.descriptors {
            (descriptor.target, descriptor.facts.processor) = (chosen, ProcessorSource::Stated);
        }
    }
    Ok(Some(reading))
}

fn links(lines: &[Line]) -> Result<Reading, Error> {
    let (mut reading, mut failure) = (Reading::default(), None);
    for view in link::find(lines.iter().map(|line| line.raw)) {
        match view {
            Ok(view) if reading.descriptors.last() == Some(&view.descriptor) => {}
            Ok(view) => reading.add(view.descriptor, Shape::Links)?,
            Err(error) => {
                reading.notes.add(&format!("A link was skipped: {error}."));
                failure = Some(Error::nothing(&format!("{error}")));
            }
        }
    }
    failure
        .filter(|_| reading.descriptors.is_empty())
        .map_or(Ok(reading), Err)
}
