//! Counts in no tool's shape, such as a person types: `gfx942 140 vgprs 8 KiB lds`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, excerpt};
use kdscope_model::descriptor::Origin;

use super::log;
use crate::counts::{self, KernelCounts, LabelledCount, LineCounts};
use crate::dump;
use crate::error::Error;
use crate::evidence::Evidence;
use crate::reading::{Input, Notes, Outcome, Reading, Shape};
use crate::text_kind::TextKind;
use crate::vocabulary::{self, CountKind, Wording};
use crate::wrapping::Line;

pub fn read(input: &Input) -> Outcome {
    let is_short = input.is_hand_written();
    let is_brief = is_short || is_list(input.lines);
    let typed_words = [
        "lds",
        "regs",
        "register",
        "shared",
        "smem",
        "shmem",
        "local data share",
    ];
    if !(input.mentions(&["gpr", " registers"]) || is_brief && input.mentions(&typed_words)) {
        return Ok(None);
    }
    let kind = TextKind::of(input.lines);
    if kind.is_some_and(TextKind::is_program) {
        return Ok(None);
    }
    let is_hand_written = is_short && kind.is_none();
    // A debugger's `Shared(2048)` belongs to its launch.
    let is_log = || input.lines.iter().any(|it| log::may_be_printed_in(it.text));
    let wording = match is_brief && kind.is_none() && !is_log() {
        true => Wording::Typed,
        false => Wording::Exact,
    };
    let mut reading = Reading::default();
    let (mut record, mut loose, mut others) = (KernelCounts::default(), Vec::new(), Vec::new());
    for line in input.lines.iter().filter(is_prose) {
        let mut items = LineCounts::worded(line, wording);
        loose.extend(items.loose.into_iter().filter(|_| is_hand_written));
        others.extend(items.others);
        // Only Mesa counts in blocks, whose size depends on the processor and the stage.
        for item in items.all.iter_mut().filter(|item| item.unit == "blocks") {
            item.value = Err("blocks");
        }
        // Beside code or in a log, "4 VGPRs" is a remark on something else.
        for item in items
            .all
            .into_iter()
            .filter(|item| item.is_assigned || kind.is_none())
        {
            // A repeated label starts the next kernel, unless a sentence only repeats the same count.
            if record.has(item.key) && (item.is_assigned || record.get(item.key) != item.value.ok())
            {
                add(
                    input,
                    &core::mem::take(&mut record),
                    is_hand_written,
                    &mut reading,
                )?;
            }
            record.take([item]);
        }
        if let Some(name) = scan::after(line.text, "name(\"").filter(|_| !record.items.is_empty()) {
            record.name = counts::without_kd(line.as_typed(scan::before(name, "\""))).into();
        }
    }
    add(input, &record, is_hand_written, &mut reading)?;
    if !loose.is_empty() {
        let skipped = counts::were_skipped(loose.into_iter());
        reading.notes.add(&format!(
            "{skipped}: a number needs a label such as VGPRs or LDS beside it."
        ));
    }
    if !others.is_empty() {
        let skipped = counts::were_skipped(others.into_iter());
        reading.notes.add(&format!(
            "{skipped}: only a kernel's own, fixed counts are read."
        ));
    }
    reading.offer(Evidence::Phrases)
}

/// Whether the lines could be counts that someone typed one below the other.
fn is_list(lines: &[Line]) -> bool {
    const MOST_LINES: usize = 12;
    const MOST_WORDS: usize = 7;
    let is_entry = |line: &Line| line.text.split_whitespace().nth(MOST_WORDS).is_none();
    lines.len() <= MOST_LINES && lines.iter().all(is_entry)
}

fn is_prose(line: &&Line) -> bool {
    !line.code.starts_with('.') && !scan::is_instruction(line.code)
}

/// Names the counts that stand beside a descriptor's words or bytes.
pub fn note_unused(input: &Input, notes: &mut Notes) {
    let may_count = |line: &&Line| {
        scan::has_any(line.text, &["gpr", "lds", "scratch", "threads"])
            && !input.is_export
            && !dump::has_text_column(line)
    };
    let lines = input.lines.iter().filter(is_prose).filter(may_count);
    let is_unused = |item: &LabelledCount| {
        let is_field =
            vocabulary::is_any_field(&item.label.to_ascii_lowercase()) && item.is_assigned;
        !is_field || matches!(item.key, CountKind::Vgprs | CountKind::Sgprs)
    };
    let items = lines
        .flat_map(|line| LineCounts::of(line).all)
        .filter(is_unused);
    let counts = Vec::from_iter(
        items.filter_map(|item| Some(format!("{} {}", item.label, item.value.ok()?))),
    );
    if !counts.is_empty() {
        let skipped = counts::were_skipped(counts.iter().map(String::as_str));
        notes.add(&format!(
            "{skipped}: counts are not read beside a descriptor's words or bytes."
        ));
    }
}

fn add(
    input: &Input,
    record: &KernelCounts,
    is_hand_written: bool,
    reading: &mut Reading,
) -> Result<(), Error> {
    let is_register = |key| {
        matches!(
            key,
            CountKind::Vgprs
                | CountKind::AllVgprs
                | CountKind::Agprs
                | CountKind::Sgprs
                | CountKind::Lds
                | CountKind::DynamicLds
        )
    };
    let mut wrong = record
        .items
        .iter()
        .filter(|item| is_hand_written && is_register(item.key));
    if let Some((label, text)) = wrong.find_map(|item| Some((item.label, item.value.err()?))) {
        return Err(Error::mistake(&format!(
            "\"{}\" is no count of {label}",
            excerpt(text)
        )));
    }
    let is_enough = record.has_registers() || is_hand_written && record.lds().is_some();
    if is_enough {
        let entry = record.descriptor(input.target, Origin::Text, &mut reading.notes);
        if reading.descriptors.last() != Some(&entry) {
            reading.add(entry, Shape::Phrases)?;
        }
    } else if !record.items.is_empty() {
        let skipped = counts::were_skipped(record.items.iter().map(|item| item.label));
        reading
            .notes
            .add(&format!("{skipped}: no count of registers goes with it."));
    }
    Ok(())
}
