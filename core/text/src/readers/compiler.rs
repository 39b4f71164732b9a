//! What LLVM says of each kernel: `-Rpass-analysis=kernel-resource-usage` remarks, and llc's comments.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, before, has};
use kdscope_model::descriptor::{Descriptor, Origin};
use kdscope_model::layout::Setting;
use kdscope_model::limits;

use crate::counts::{self, KernelCounts, LabelledCount, LineCounts};
use crate::error::Error;
use crate::evidence::Evidence;
use crate::fields::{self, Pairs};
use crate::reading::{Input, Outcome, Reading, Shape};
use crate::vocabulary::CountKind;
use crate::wrapping::Line;

const UNITS: [&str; 3] = ["[bytes/lane]", "[waves/simd]", "[bytes/block]"];

fn assigned<'a>(line: &Line<'a>) -> impl Iterator<Item = LabelledCount<'a>> {
    LineCounts::of(line)
        .all
        .into_iter()
        .filter(|item| item.is_assigned)
}

pub fn read_remarks(input: &Input) -> Outcome {
    // A build log has other lines with such words in them; an excerpt may have lost every mark.
    let is_marked = input.lines.iter().any(Line::is_resource_remark);
    if !is_marked && !input.mentions(&UNITS) {
        return Ok(None);
    }
    let mut records: Vec<KernelCounts> = Vec::new();
    let mut open = BTreeMap::<&str, usize>::new();
    for line in input
        .lines
        .iter()
        .filter(|line| !is_marked || line.is_resource_remark())
    {
        let name = after(line.text, "function name:").map(|rest| before(rest, "[-r").trim());
        let items = Vec::from_iter(assigned(line).filter(|_| name.is_none()));
        let current = open.get(line.source_location()).copied();
        let is_repeat = |at: &usize| items.iter().any(|item| records[*at].has(item.key));
        let at = match current.filter(|at| name.is_none() && !is_repeat(at)) {
            Some(at) => at,
            None if name.is_none() && items.is_empty() => continue,
            None => {
                open.insert(line.source_location(), records.len());
                records.push(KernelCounts::default());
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
    let is_function = |record: &KernelCounts| {
        record.get(CountKind::Occupancy) == Some(0) && !record.has(CountKind::Lds)
    };
    for record in &records {
        if record.items.iter().all(|item| item.value.is_err()) {
            record.note_skipped(&mut reading.notes);
        } else if is_function(record) {
            functions.push(record.name.clone());
        } else {
            let entry = record.descriptor(input.target, Origin::Compiler, &mut reading.notes);
            reading.add(entry, Shape::Remarks)?;
        }
    }
    offer(reading, &functions)
}

fn offer(mut reading: Reading, functions: &[String]) -> Outcome {
    if !functions.is_empty() {
        let names = functions
            .iter()
            .map(|name| if name.is_empty() { "A function" } else { name });
        let skipped = counts::were_skipped(names);
        reading.notes.add(&format!(
            "{skipped}: a function that kernels call has no descriptor or occupancy of its own."
        ));
    }
    reading.offer_or_explain(Evidence::Labels)
}

/// `; NumVgprs: 40` and its neighbours, some of which are fields of the descriptor.
pub fn read_comments(input: &Input) -> Outcome {
    let starts = ["numvgprs:", "numsgprs:", "totalnumsgprs:", "totalnumvgprs:"];
    if !input
        .lines
        .iter()
        .any(|line| scan::starts_with_any(line.uncommented(), &starts))
    {
        return Ok(None);
    }
    let (mut reading, mut functions) = (Reading::default(), Vec::new());
    let (mut record, mut start, mut is_function) = (KernelCounts::default(), 0, false);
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
        let items = Vec::from_iter(line.filter(opens).into_iter().flat_map(assigned));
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
            (record, start, is_function) = (KernelCounts::default(), index, false);
        }
        if let Some(name) = name {
            (record.name, start) = (name.into(), index);
        }
        is_function |= heading == Some("function info:");
        record.take(items);
    }
    offer(reading, &functions)
}

fn add_commented(input: &Input, record: &KernelCounts, reading: &mut Reading) -> Result<(), Error> {
    let mut entry = record.descriptor(input.target, Origin::Compiler, &mut reading.notes);
    let pairs = Pairs::of(input)?;
    // Sizes alone are counts like the others. Only the names of registers or their fields give bits.
    let mut fragments = match fields::evidence(input, &pairs.all) {
        Some(Evidence::RegisterNames) => fields::descriptors(input, &pairs)?,
        _ => Reading::default(),
    };
    if !fragments.descriptors.is_empty() {
        entry.copy_bits_from(&fragments.descriptors.remove(0));
        fragments.shapes.clear();
        reading.join(fragments)?;
        entry.facts.wave_size = entry
            .facts
            .wave_size
            .or_else(|| wave_size_by_blocks(input, &entry));
    }
    reading.add(entry, Shape::Comments)
}

/// The wave size, if only one turns llc's `NumVGPRsForWavesPerEU` into its `VGPRBlocks`.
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
