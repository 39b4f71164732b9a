//! What `kdscope show` prints: a name, a target and a layout, and then a row for each field or count.

use alloc::vec::Vec;

use kdscope_assembler::scan::{self, first_word, has};
use kdscope_export::labels::{self, counts};
use kdscope_model::descriptor::{Descriptor, Metadata, Origin, ProcessorSource};
use kdscope_model::layout::Layout;

use crate::error::Error;
use crate::evidence::Evidence;
use crate::reading::{Outcome, Reading, Shape};
use crate::wrapping::Line;

pub fn read(lines: &[Line]) -> Outcome {
    let mut reading = Reading::default();
    let mut start = None;
    for index in 0..=lines.len() {
        let next = lines.get(..=index).and_then(heading);
        if next.is_none() && index < lines.len() {
            continue;
        }
        if let Some((first, mut descriptor)) =
            core::mem::replace(&mut start, next.map(|it| (index, it)))
        {
            fill(&mut descriptor, &lines[first..index])?;
            reading.add(descriptor, Shape::Listing)?;
        }
    }
    reading.offer(Evidence::Syntax)
}

/// The value in a row that starts with this label.
fn cell<'a>(row: &'a str, label: &str) -> Option<&'a str> {
    Some(
        scan::strip_label(row, label)?
            .strip_prefix(' ')?
            .trim_start(),
    )
}

/// A descriptor with no bit known, if the last three lines give its name, target and layout.
fn heading(lines: &[Line]) -> Option<Descriptor> {
    let [.., name, target, layout] = lines else {
        return None;
    };
    let title = cell(layout.text, labels::LAYOUT_ROW)?;
    let layout = Layout::ALL
        .iter()
        .find(|it| title.starts_with(it.title()))?;
    let id = cell(target.text, labels::TARGET_ROW)?;
    let is_any = id == labels::ANY_PROCESSOR;
    let target = first_word(id)
        .0
        .parse()
        .ok()
        .or(is_any.then(Default::default))?;
    let mut descriptor = Descriptor::unknown(*layout, target);
    if is_any || has(id, labels::ASSUMED) {
        descriptor.facts.processor = ProcessorSource::Assumed;
    }
    descriptor.facts.name = match name.raw {
        labels::UNNAMED => "",
        name => cell(name, labels::SYMBOL_ROW).unwrap_or(name),
    }
    .into();
    Some(descriptor)
}

/// `lines` start at the layout's.
fn fill(descriptor: &mut Descriptor, lines: &[Line]) -> Result<(), Error> {
    let mut has_fields = false;
    for line in lines.iter().filter(|line| line.text.starts_with("0x")) {
        if let [_, _, id, raw] = Vec::from_iter(line.text.split_whitespace().take(4))[..]
            && let Some(slot) = descriptor.slot(id)
        {
            // An unknown value is a question mark, and stays unknown.
            has_fields |= descriptor.write_text(&slot, raw).is_ok();
        }
    }
    let mut occupancies = lines
        .iter()
        .filter_map(|line| cell(line.text, labels::OCCUPANCY_ROW));
    descriptor.facts.occupancy_is_upper_bound =
        occupancies.any(|it| it.starts_with(labels::AT_MOST));
    let counts = lines
        .iter()
        .position(|line| cell(line.text, labels::COUNTS).is_some());
    match counts.filter(|_| descriptor.layout().size().is_some()) {
        Some(at) => {
            let counts = counts_in(&lines[at..]);
            descriptor.facts.wave_size = counts.wave_size;
            descriptor.facts.metadata = Some(counts);
        }
        None if has_fields => {}
        None => {
            let why = "this listing of kdscope's does not hold the whole descriptor; give the output of `show --json`, or a link";
            return Err(Error::at(lines[0].number, why));
        }
    }
    Ok(())
}

fn counts_in(lines: &[Line]) -> Metadata {
    let count = |label: &str| {
        let rest = lines.iter().find_map(|line| cell(line.text, label))?;
        u32::try_from(scan::number(rest.trim())?).ok()
    };
    Metadata {
        origin: Origin::Text,
        vgprs: count(counts::VGPRS),
        agprs: count(counts::AGPRS),
        sgprs: count(counts::SGPRS),
        lds_bytes: count(counts::LDS_BYTES),
        scratch_bytes: count(counts::SCRATCH_BYTES),
        wave_size: count(counts::WAVE_SIZE),
        reported_occupancy: count(counts::REPORTED_OCCUPANCY),
        max_workgroup_size: count(counts::LARGEST_WORKGROUP),
        required_workgroup_size: count(counts::REQUIRED_WORKGROUP),
        vgpr_spills: count(counts::VGPR_SPILLS),
        sgpr_spills: count(counts::SGPR_SPILLS),
        ..Metadata::default()
    }
}
