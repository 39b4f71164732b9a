//! Settles the byte order and the layout of dumped bytes, and cuts them into descriptors.

use alloc::format;
use alloc::vec::Vec;

use kdscope_assembler::scan;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, RawBytes};

use super::run::{self, ByteRun, DumpStyle};
use super::section::{self, Block};
use crate::error::Error;
use crate::options::ByteOrder;
use crate::reading::{Input, Reading};
use crate::{fields, fit, registers};

/// The descriptors in `runs`. An open byte order goes to the reading that makes more sense.
pub fn decode(input: &Input, runs: &[ByteRun], style: DumpStyle) -> Result<Reading, Error> {
    let differing = runs
        .iter()
        .find(|run| run.digits(ByteOrder::Memory) != run.digits(ByteOrder::Value));
    let chosen = input.options.byte_order.filter(|_| differing.is_some());
    let open = differing.filter(|_| !style.is_certain && chosen.is_none());
    let mut order = chosen.unwrap_or(style.order);
    if let Some(run) = open {
        let score = |order| match split(input, run, order) {
            Ok(Split::Blocks(blocks) | Split::LastRows(blocks)) => {
                let is_other_memory = !blocks
                    .iter()
                    .take(4)
                    .any(|block| block.descriptor.looks_real());
                (is_other_memory, block_anomalies(&blocks))
            }
            Ok(Split::Whole(descriptors)) => (false, fit::anomaly_count(&descriptors)),
            Err(_) => (true, usize::MAX),
        };
        if score(order.other()) < score(order) {
            order = order.other();
        }
    }
    let mut reading = Reading {
        byte_order: Some(order),
        byte_order_guessed: open.is_some(),
        ..Reading::default()
    };
    let mut pieces = Vec::new();
    for run in runs {
        match split(input, run, order)? {
            Split::Whole(all) => {
                (all.into_iter()).try_for_each(|it| reading.add(it, style.shape))?
            }
            Split::Blocks(blocks) => pieces.push(blocks),
            Split::LastRows(blocks) => {
                reading
                    .notes
                    .add("So few bytes were taken as a descriptor's last row, from offset 0x30.");
                pieces.push(blocks);
            }
        }
    }
    let has_offsets = runs.iter().any(|run| run.address.is_some());
    match section::keep_descriptors(input, &mut pieces, has_offsets, style, &mut reading.notes) {
        Err(_) if !reading.descriptors.is_empty() => return Ok(reading),
        result => result?,
    }
    for block in pieces.into_iter().flatten() {
        reading.add(block.descriptor, style.shape)?;
    }
    Ok(reading)
}

fn is_zero(digits: &str) -> bool {
    scan::skip(digits, "0?").is_empty()
}

fn build(input: &Input, layout: Layout, digits: &str) -> Result<Descriptor, Error> {
    let (bytes, mask) = run::bytes(digits);
    let descriptor = Descriptor::new(layout, input.target, bytes);
    let mut descriptor = descriptor.map_err(|error| Error::mistake(&format!("{error}")))?;
    descriptor.forget(&mask);
    Ok(descriptor)
}

fn guess_layout(input: &Input, run: &ByteRun, digits: &str) -> Layout {
    let (bytes, unknown) = run::bytes(digits);
    Layout::recognise(&RawBytes {
        bytes: &bytes,
        unknown: &unknown,
        address: run.address,
        target: input.target,
    })
}

/// The ways in which a run of bytes splits into descriptors.
enum Split {
    Blocks(Vec<Block>),
    /// Rows without offsets, each of which ends a kernel descriptor.
    LastRows(Vec<Block>),
    /// Descriptors that need no test of likeness: registers with their keys, or the one register that the user named.
    Whole(Vec<Descriptor>),
}

fn split(input: &Input, run: &ByteRun, order: ByteOrder) -> Result<Split, Error> {
    let digits = run.digits(order);
    if run.len() == 4 && run.address.is_none() {
        let value = run::bytes(digits).0.try_into().ok().map(u32::from_le_bytes);
        let value = value.filter(|_| !scan::has(digits, "?")).map(u64::from);
        return Ok(Split::Whole(
            fields::one_register(input, value)?.descriptors,
        ));
    }
    let layout = (input.layout).unwrap_or_else(|| guess_layout(input, run, digits));
    let Some(size) = layout.size() else {
        let name = run.names.first().map_or("", |name| &name.1);
        return registers::shaders(input, &build(input, layout, digits)?, name).map(Split::Whole);
    };
    let is_kernel = layout == Layout::KernelDescriptor;
    let Some(address) = run.address else {
        if run.len().is_multiple_of(size) {
            return blocks(input, run, digits, layout, 0).map(Split::Blocks);
        }
        // A last row has float modes in rsrc1, and ends in reserved bytes that people leave off.
        let rows = (0..digits.len())
            .step_by(32)
            .map(|at| &digits[at..digits.len().min(at + 32)]);
        let is_last =
            |row: &str| matches!(row.len(), 24 | 32) && !is_zero(&row[4..6]) && is_zero(&row[24..]);
        if !is_kernel || run.len() != 16 && !rows.clone().all(is_last) {
            return Err(wrong_size(run.len(), input.layout));
        }
        let mut all = Vec::new();
        for row in rows {
            all.extend(blocks(input, run, row, layout, 48)?);
        }
        return Ok(Split::LastRows(all));
    };
    // A descriptor is aligned in memory, but need not be in a file.
    let signs = &layout.row().signs;
    let opening = base16ct::lower::encode_string(signs.opening);
    let lead = match run.names.first() {
        Some(name) => address.wrapping_sub(name.0),
        None if !signs.is_aligned || !opening.is_empty() && digits.starts_with(&opening) => 0,
        None => address,
    };
    let mut all = blocks(input, run, digits, layout, (lead % size as u64) as usize)?;
    if run.len().is_multiple_of(size) && lead % size as u64 != 0 {
        let whole = blocks(input, run, digits, layout, 0)?;
        if block_anomalies(&whole) <= block_anomalies(&all) {
            all = whole;
        }
    }
    Ok(Split::Blocks(all))
}

fn block_anomalies(blocks: &[Block]) -> usize {
    fit::anomaly_count(blocks.iter().map(|block| &block.descriptor))
}

/// Cuts the digits into descriptors, the first of which began `lead` bytes earlier.
fn blocks(
    input: &Input,
    run: &ByteRun,
    digits: &str,
    layout: Layout,
    lead: usize,
) -> Result<Vec<Block>, Error> {
    let size = layout.size().unwrap_or(8);
    let mut padded = "??".repeat(lead) + digits;
    padded += &"?".repeat(padded.len().next_multiple_of(size * 2) - padded.len());
    let mut names = run.names.iter().peekable();
    let mut all = Vec::new();
    for start in (0..padded.len() / 2).step_by(size) {
        let mut descriptor = build(input, layout, &padded[start * 2..][..size * 2])?;
        let address = (run.address.unwrap_or(0))
            .wrapping_add(start as u64)
            .wrapping_sub(lead as u64);
        while let Some((at, name)) = names.next_if(|name| name.0 <= address) {
            if *at == address {
                descriptor.facts.name.clone_from(name);
            }
        }
        let at = |offset: usize| {
            run.address
                .unwrap_or(0)
                .wrapping_add((offset - lead) as u64)
        };
        let end = (start + size).min(lead + digits.len() / 2);
        let dumped = at(start.max(lead))..=at(end.max(lead + 1) - 1);
        let is_named = run.address.is_some() && !descriptor.facts.name.is_empty();
        all.push(Block {
            dumped,
            descriptor,
            is_named,
        });
    }
    Ok(all)
}

fn wrong_size(size: usize, layout: Option<Layout>) -> Error {
    let expected = match layout.and_then(|layout| Some((layout.title(), layout.size()?))) {
        Some((title, size)) => format!("the {title} layout has {size}"),
        None => {
            let sizes = Layout::ALL
                .iter()
                .filter_map(|it| Some(format!("{} ({})", it.size()?, it.title())));
            format!("a descriptor has {}", Vec::from_iter(sizes).join(" or "))
        }
    };
    let unit = if size == 1 { "byte" } else { "bytes" };
    Error::mistake(&format!("found {size} {unit}, but {expected}"))
}
