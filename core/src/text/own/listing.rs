//! What `kdscope show` prints: a name, a target and a layout, and then a row for each field or count.

use alloc::vec::Vec;

use crate::descriptor::{Descriptor, Metadata, Origin, ProcessorSource};
use crate::layout::Layout;
use crate::text::Error;
use crate::text::reading::{Reading, Shape};
use crate::text::scan::{self, first_word, has};
use crate::text::wrapping::Line;

pub(super) fn read(lines: &[Line]) -> Result<Reading, Error> {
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
    Ok(reading)
}

/// A descriptor with no bit known, from the lines that end with its layout.
fn heading(lines: &[Line]) -> Option<Descriptor> {
    let [.., name, target, layout] = lines else {
        return None;
    };
    let title = layout.text.strip_prefix("layout ")?.trim_start();
    let layout = Layout::ALL
        .iter()
        .find(|it| title.starts_with(it.title()))?;
    let id = target.text.strip_prefix("target ")?.trim_start();
    let mut descriptor = Descriptor::unknown(*layout, first_word(id).0.parse().ok()?);
    if has(id, "(assumed)") {
        descriptor.facts.processor = ProcessorSource::Assumed;
    }
    descriptor.facts.name = match name.raw {
        "(unnamed)" => "",
        name => name.strip_prefix("symbol ").unwrap_or(name).trim_start(),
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
    let counts = lines
        .iter()
        .position(|line| line.text.starts_with("counts, as "));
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
        let rest = lines
            .iter()
            .find_map(|line| line.text.strip_prefix(label))?;
        u32::try_from(scan::number(rest.trim())?).ok()
    };
    Metadata {
        origin: Origin::Text,
        vgprs: count("vgprs "),
        agprs: count("agprs "),
        sgprs: count("sgprs "),
        lds_bytes: count("lds bytes "),
        scratch_bytes: count("scratch bytes "),
        wave_size: count("wave size "),
        reported_occupancy: count("reported occupancy "),
        max_workgroup_size: count("largest work-group "),
        required_workgroup_size: count("required work-group "),
        vgpr_spills: count("vgpr spills "),
        sgpr_spills: count("sgpr spills "),
        ..Metadata::default()
    }
}
