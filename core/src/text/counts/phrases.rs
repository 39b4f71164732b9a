//! Counts in no tool's shape, such as a person types: `gfx942 140 vgprs 8 KiB lds`.

use alloc::format;
use alloc::vec::Vec;

use super::Record;
use super::labels::{Items, Key};
use crate::descriptor::Origin;
use crate::text::Error;
use crate::text::reading::{Evidence, Input, Outcome, Reading, Shape};
use crate::text::scan::{self, excerpt};
use crate::text::seems::Seems;

/// In a text of so few lines every number is meant, so one without a label is pointed out.
const TYPED_LINES: usize = 3;

pub(in crate::text) fn read(input: &Input) -> Outcome {
    let is_short = input.lines.len() <= TYPED_LINES;
    if !(input.mentions(&["gpr", " registers"]) || is_short && input.mentions(&["lds"])) {
        return Ok(None);
    }
    let seems = Seems::of(input.lines);
    if seems.is_some_and(Seems::is_program) {
        return Ok(None);
    }
    let is_typed = is_short && seems.is_none();
    let mut reading = Reading::default();
    let (mut record, mut loose) = (Record::default(), Vec::new());
    for line in input
        .lines
        .iter()
        .filter(|line| !line.code.starts_with('.') && !scan::is_instruction(line.code))
    {
        let items = Items::of(line);
        loose.extend(
            items
                .loose
                .into_iter()
                .filter(|_| is_typed && items.all.iter().all(|it| !it.is_tied)),
        );
        // Beside code or in a log, "4 VGPRs" is a remark on something else.
        for item in items
            .all
            .into_iter()
            .filter(|item| item.is_tied || seems.is_none())
        {
            // A sentence may say a count again; a tool has gone on to the next kernel.
            if record.has(item.key) && (item.is_tied || record.get(item.key) != item.value.ok()) {
                add(input, &core::mem::take(&mut record), is_typed, &mut reading)?;
            }
            record.take([item]);
        }
        if let Some(name) = scan::after(line.text, "name(\"").filter(|_| !record.items.is_empty()) {
            record.name = super::profiled_name(line.as_typed(scan::before(name, "\""))).into();
        }
    }
    add(input, &record, is_typed, &mut reading)?;
    if !loose.is_empty() {
        let loose = loose.join(", ");
        reading.notes.add(&format!(
            "{} was skipped: no label such as VGPRs or LDS stands beside it.",
            excerpt(&loose)
        ));
    }
    reading.on(Evidence::Phrases)
}

fn add(input: &Input, record: &Record, is_typed: bool, reading: &mut Reading) -> Result<(), Error> {
    let is_register = |key| {
        matches!(
            key,
            Key::Vgprs | Key::AllVgprs | Key::Agprs | Key::Sgprs | Key::Lds
        )
    };
    let mut wrong = record
        .items
        .iter()
        .filter(|item| is_typed && is_register(item.key));
    if let Some((label, text)) = wrong.find_map(|item| Some((item.label, item.value.err()?))) {
        return Err(Error::mistake(&format!(
            "\"{}\" is no count of {label}",
            excerpt(text)
        )));
    }
    let is_enough = record.has_registers() || is_typed && record.get(Key::Lds).is_some();
    if is_enough {
        let entry = record.entry(input.target, Origin::Text, &mut reading.notes);
        if reading.descriptors.last() != Some(&entry) {
            reading.add(entry, Shape::Phrases)?;
        }
    }
    Ok(())
}
