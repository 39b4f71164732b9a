//! What LLVM says of each kernel: `-Rpass-analysis=kernel-resource-usage` remarks, and llc's comments.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Record;
use super::labels::{Item, Items, Key};
use crate::descriptor::{Descriptor, Origin};
use crate::layout::Setting;
use crate::limits;
use crate::text::reading::{Evidence, Input, Outcome, Reading, Shape};
use crate::text::scan::{self, after, before, has, has_any};
use crate::text::wrapping::Line;
use crate::text::{Error, ErrorKind, fields};

const UNITS: [&str; 3] = ["[bytes/lane]", "[waves/simd]", "[bytes/block]"];

fn tied<'a>(line: &Line<'a>) -> impl Iterator<Item = Item<'a>> {
    Items::of(line).all.into_iter().filter(|item| item.is_tied)
}

/// The `k.hip:7:1` of a remark, before or after the word "remark". Parallel builds mix the lines of their kernels.
fn place<'a>(line: &Line<'a>) -> &'a str {
    let is_place =
        |word: &&str| word.trim_end_matches(':').ends_with(char::is_numeric) && has(word, ":");
    line.text
        .split_whitespace()
        .take(3)
        .find(is_place)
        .unwrap_or("")
}

pub(in crate::text) fn read_remarks(input: &Input) -> Outcome {
    let is_remark = |line: &Line| has_any(line.text, &["remark:", "kernel-resource-usage]"]);
    // A build log has other lines with such words in them; an excerpt may have lost every mark.
    let is_marked = input.lines.iter().any(is_remark);
    if !is_marked && !input.mentions(&UNITS) {
        return Ok(None);
    }
    let mut records: Vec<Record> = Vec::new();
    let mut open = BTreeMap::<&str, usize>::new();
    for line in input
        .lines
        .iter()
        .filter(|line| !is_marked || is_remark(line))
    {
        let name = after(line.text, "function name:").map(|rest| before(rest, "[-r").trim());
        let items = Vec::from_iter(tied(line).filter(|_| name.is_none()));
        let current = open.get(place(line)).copied();
        let is_repeat = |at: &usize| items.iter().any(|item| records[*at].has(item.key));
        let at = match current.filter(|at| name.is_none() && !is_repeat(at)) {
            Some(at) => at,
            None if name.is_none() && items.is_empty() => continue,
            None => {
                open.insert(place(line), records.len());
                records.push(Record::default());
                records.len() - 1
            }
        };
        if let Some(name) = name {
            records[at].name = line.as_typed(name).into();
        }
        records[at].take(items);
        Error::check(records.len(), limits::TEXT_DESCRIPTORS, "descriptors")?;
    }
    let (mut reading, mut functions) = (Reading::default(), Vec::new());
    // LLVM gives a function that kernels call no LDS, and an occupancy of 0.
    let is_function =
        |record: &Record| record.get(Key::Occupancy) == Some(0) && !record.has(Key::Lds);
    for record in records
        .iter()
        .filter(|record| record.items.iter().any(|item| item.value.is_ok()))
    {
        if is_function(record) {
            functions.push(record.name.clone());
        } else {
            let entry = record.entry(input.target, Origin::Compiler, &mut reading.notes);
            reading.add(entry, Shape::Remarks)?;
        }
    }
    offer(reading, &functions)
}

fn offer(mut reading: Reading, functions: &[String]) -> Outcome {
    if let [first, others @ ..] = functions {
        let name = if first.is_empty() {
            "A function"
        } else {
            scan::excerpt(first)
        };
        let and_others = match others.len() {
            0 => "was".into(),
            count => format!("and {count} more were"),
        };
        reading.notes.add(&format!("{name} {and_others} skipped: a function that kernels call has no descriptor or occupancy of its own."));
    }
    match reading.notes.0.first() {
        Some(why) if reading.descriptors.is_empty() => Err(Error::nothing(why)),
        _ => reading.on(Evidence::Labels),
    }
}

/// `; NumVgprs: 40` and its neighbours, some of which are fields of the descriptor.
pub(in crate::text) fn read_comments(input: &Input) -> Outcome {
    let starts = ["numvgprs:", "numsgprs:", "totalnumsgprs:", "totalnumvgprs:"];
    if !input
        .lines
        .iter()
        .any(|line| scan::starts_with_any(line.uncommented(), &starts))
    {
        return Ok(None);
    }
    let (mut reading, mut functions) = (Reading::default(), Vec::new());
    let (mut record, mut start, mut is_function) = (Record::default(), 0, false);
    for index in 0..=input.lines.len() {
        let line = input.lines.get(index);
        let name =
            line.and_then(|line| Some(line.as_typed(after(line.text, "-- begin function ")?)));
        let heading = line
            .map(Line::uncommented)
            .filter(|text| matches!(*text, "kernel info:" | "function info:"));
        let opens = |line: &&Line| {
            !line.is_statement()
                || has(line.text, ":") && line.code.starts_with(char::is_alphabetic)
        };
        let items = Vec::from_iter(line.filter(opens).into_iter().flat_map(tied));
        let is_repeat = items.iter().any(|item| record.has(item.key));
        if !record.items.is_empty()
            && (line.is_none() || name.is_some() || heading.is_some() || is_repeat)
        {
            if is_function {
                functions.push(core::mem::take(&mut record.name));
            } else {
                add_commented(
                    &Input {
                        lines: &input.lines[start..index],
                        ..*input
                    },
                    &record,
                    &mut reading,
                )?;
            }
            (record, start, is_function) = (Record::default(), index, false);
        }
        if let Some(name) = name {
            (record.name, start) = (name.into(), index);
        }
        is_function |= heading == Some("function info:");
        record.take(items);
    }
    offer(reading, &functions)
}

fn add_commented(input: &Input, record: &Record, reading: &mut Reading) -> Result<(), Error> {
    let mut entry = record.entry(input.target, Origin::Compiler, &mut reading.notes);
    let fragments = match fields::read(input) {
        Err(error) if error.kind == ErrorKind::Nothing => None,
        fragments => fragments?,
    };
    // The sizes alone are counts like the others.
    if let Some(mut fragments) = fragments.filter(|it| it.evidence == Evidence::RegisterNames) {
        entry.copy_bits_from(&fragments.reading.descriptors.remove(0));
        fragments.reading.shapes.clear();
        reading.join(fragments.reading)?;
        entry.facts.wave_size = entry
            .facts
            .wave_size
            .or_else(|| wave_size_by_blocks(input, &entry));
    }
    reading.add(entry, Shape::Comments)
}

/// The one wave size in which the count that llc padded makes the blocks that it printed.
fn wave_size_by_blocks(input: &Input, entry: &Descriptor) -> Option<u32> {
    let processor = input.target.processor;
    let padded = (input.lines.iter()).find_map(|line| after(line.text, "numvgprsforwavespereu:"));
    let padded = scan::number(padded?.trim())?.max(1);
    let blocks = entry.value(&entry.slot_for(Setting::Vgprs)?)? + 1;
    let fits =
        |&&lanes: &&u32| padded.div_ceil(processor.vgpr_encoding_granule(lanes).into()) == blocks;
    let mut sizes = processor.wave_sizes().iter().filter(fits);
    sizes
        .next()
        .filter(|_| sizes.next().is_none() && processor.wave_sizes().len() > 1)
        .copied()
}
