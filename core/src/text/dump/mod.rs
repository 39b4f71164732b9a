//! Bytes written as digits. `rows` and `bare` collect them; this cuts them into descriptors.

mod bare;
mod gdb;
mod list;
mod rows;
mod section;
mod signs;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

pub(super) use bare::read as read_bare;
pub(super) use rows::read as read_rows;
pub(super) use signs::resembles;

use super::reading::{Input, Reading, Shape};
use super::{ByteOrder, Error, fields, fit, registers, scan};
use crate::descriptor::Descriptor;
use crate::layout::Layout;
use crate::limits;

/// Bytes that lie one after another.
#[derive(Default)]
pub(super) struct Run {
    /// Where the first one is, if the text says.
    pub address: Option<u64>,
    /// Two digits a byte, `?` where unknown: as written, and with each group reversed.
    digits: [String; 2],
    /// Symbols and their addresses.
    pub names: Vec<(u64, String)>,
}

impl Run {
    fn at(address: u64) -> Self {
        Self {
            address: Some(address),
            ..Self::default()
        }
    }

    /// Takes a kernel's name from what gdb prints beside an address: `demo.kd+48`.
    fn name_from_symbol(&mut self, address: u64, symbol: &str) {
        if let Some((name, rest)) = symbol.split_once(".kd") {
            let within = rest.strip_prefix('+').and_then(scan::number).unwrap_or(0);
            self.names.push((address.wrapping_sub(within), name.into()));
        }
    }

    pub fn len(&self) -> usize {
        self.digits[0].len() / 2
    }

    /// Appends an even number of digits, which are a number in the other order if there are at most 16.
    pub fn push(&mut self, group: &str) {
        self.digits[0].push_str(group);
        if matches!(group.len(), 4 | 8 | 16) {
            let pairs = (0..group.len() / 2)
                .rev()
                .map(|byte| &group[byte * 2..][..2]);
            self.digits[1].extend(pairs);
        } else {
            self.digits[1].push_str(group);
        }
    }

    /// Appends `size` bytes, at most 8, that are the same in either order.
    pub fn push_value(&mut self, value: Option<u64>, size: usize) {
        for byte in 0..size {
            match value {
                Some(value) => self.push(&format!("{:02x}", (value >> (byte * 8)) as u8)),
                None => self.push("??"),
            }
        }
    }

    pub fn check_size(&self, others: usize) -> Result<(), Error> {
        Error::check(
            self.len().saturating_add(others),
            limits::DUMP_BYTES,
            "dumped bytes",
        )
    }

    pub fn digits(&self, order: ByteOrder) -> &str {
        &self.digits[order as usize]
    }
}

/// What a dump looks like.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub shape: Shape,
    pub order: ByteOrder,
    /// Whether no other tool prints this shape in the other order.
    pub is_certain: bool,
    /// Whether the digits are all that the text holds, as in our exports. One descriptor's worth is then read whatever it is.
    pub stands_alone: bool,
}

impl Style {
    pub const fn certain(name: &'static str, order: ByteOrder) -> Self {
        Self {
            shape: Shape::Dump(name),
            order,
            is_certain: true,
            stands_alone: false,
        }
    }

    const fn likely(name: &'static str, order: ByteOrder) -> Self {
        Self {
            is_certain: false,
            ..Self::certain(name, order)
        }
    }
}

/// A number as `size` bytes, if it fits them with or without a sign.
pub(super) fn fitted(value: i128, size: usize) -> Option<u64> {
    let range = -1 << (size * 8 - 1)..1 << (size * 8);
    (range.contains(&value)).then_some((value & (range.end - 1)) as u64)
}

fn misfit(word: &str, size: usize) -> String {
    format!("{} does not fit in {} bits", scan::excerpt(word), size * 8)
}

/// The descriptors in `runs`. An open byte order goes to the reading that makes more sense.
pub(super) fn decode(input: &Input, runs: &[Run], style: Style) -> Result<Reading, Error> {
    let differing = runs.iter().find(|run| run.digits[0] != run.digits[1]);
    let chosen = input.options.byte_order.filter(|_| differing.is_some());
    let open = differing.filter(|_| !style.is_certain && chosen.is_none());
    let mut order = chosen.unwrap_or(style.order);
    if let Some(run) = open {
        let score = |order| match cut(input, run, order) {
            Ok(Cut::Blocks(blocks) | Cut::LastRows(blocks)) => {
                let is_other_memory = !blocks
                    .iter()
                    .take(4)
                    .any(|block| resembles(&block.descriptor));
                (is_other_memory, oddness(&blocks))
            }
            Ok(Cut::Whole(descriptors)) => (false, fit::oddness(&descriptors)),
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
        match cut(input, run, order)? {
            Cut::Whole(all) => (all.into_iter()).try_for_each(|it| reading.add(it, style.shape))?,
            Cut::Blocks(blocks) => pieces.push(blocks),
            Cut::LastRows(blocks) => {
                reading
                    .notes
                    .add("So few bytes were taken as a descriptor's last row, from offset 0x30.");
                pieces.push(blocks);
            }
        }
    }
    let has_offsets = runs.iter().any(|run| run.address.is_some());
    match section::sift(input, &mut pieces, has_offsets, style, &mut reading.notes) {
        Err(_) if !reading.descriptors.is_empty() => return Ok(reading),
        sifted => sifted?,
    }
    for block in pieces.into_iter().flatten() {
        reading.add(block.descriptor, style.shape)?;
    }
    Ok(reading)
}

fn is_zero(digits: &str) -> bool {
    scan::skip(digits, "0?").is_empty()
}

/// The bytes, and a mask of the unknown bits.
fn bytes(digits: &str) -> (Vec<u8>, Vec<u8>) {
    let byte = |pair: &[u8]| {
        pair.iter().fold((0, 0), |(value, mask), &digit| {
            match char::from(digit).to_digit(16) {
                Some(digit) => (value << 4 | digit as u8, mask << 4),
                None => (value << 4, mask << 4 | 0xf),
            }
        })
    };
    digits.as_bytes().chunks(2).map(byte).unzip()
}

pub(super) fn build(input: &Input, layout: Layout, digits: &str) -> Result<Descriptor, Error> {
    let (bytes, mask) = bytes(digits);
    let descriptor = Descriptor::new(layout, input.target, bytes);
    let mut descriptor = descriptor.map_err(|error| Error::mistake(&format!("{error}")))?;
    descriptor.forget(&mask);
    Ok(descriptor)
}

fn guess_layout(input: &Input, run: &Run, digits: &str) -> Layout {
    let place = run.address.map(|address| address % 64);
    let sample = build(
        input,
        Layout::Registers,
        &digits[..digits.len().min(256) / 16 * 16],
    );
    match digits.len() / 2 {
        // Version 1, any minor version, for an AMD GPU.
        64.. if digits.starts_with("01000000") && &digits[10..20] == "0000000100" => {
            Layout::AmdKernelCode
        }
        256 if digits.starts_with('?') => Layout::AmdKernelCode,
        size if size % 8 == 0 && sample.is_ok_and(|list| registers::is_plausible(&list)) => {
            Layout::Registers
        }
        // Every row of a kernel descriptor but the one with rsrc3 ends in four zero bytes.
        16 if !is_zero(&digits[24..])
            && place != Some(48)
            && !(place == Some(32) && is_zero(&digits[..24])) =>
        {
            Layout::BufferResource
        }
        _ => Layout::KernelDescriptor,
    }
}

/// What a run of bytes falls into.
enum Cut {
    Blocks(Vec<Block>),
    /// Rows without offsets, each of which ends a kernel descriptor.
    LastRows(Vec<Block>),
    /// What needs no further sign: registers with their keys, or the one register that the user named.
    Whole(Vec<Descriptor>),
}

fn cut(input: &Input, run: &Run, order: ByteOrder) -> Result<Cut, Error> {
    let digits = run.digits(order);
    if run.len() == 4 && run.address.is_none() {
        let value = bytes(digits).0.try_into().ok().map(u32::from_le_bytes);
        let value = value.filter(|_| !scan::has(digits, "?")).map(u64::from);
        return Ok(Cut::Whole(fields::read_number(input, value)?.descriptors));
    }
    let layout = (input.layout).unwrap_or_else(|| guess_layout(input, run, digits));
    let Some(size) = layout.size() else {
        let name = run.names.first().map_or("", |name| &name.1);
        return registers::shaders(input, &build(input, layout, digits)?, name).map(Cut::Whole);
    };
    let is_kernel = layout == Layout::KernelDescriptor;
    let Some(address) = run.address else {
        if run.len().is_multiple_of(size) {
            return blocks(input, run, digits, layout, 0).map(Cut::Blocks);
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
        return Ok(Cut::LastRows(all));
    };
    // A descriptor is aligned in memory, but need not be in a file.
    let lead = match run.names.first() {
        Some(name) => address.wrapping_sub(name.0),
        None if layout == Layout::BufferResource
            || !is_kernel && digits.starts_with("01000000") =>
        {
            0
        }
        None => address,
    };
    let mut all = blocks(input, run, digits, layout, (lead % size as u64) as usize)?;
    if run.len().is_multiple_of(size) && lead % size as u64 != 0 {
        let whole = blocks(input, run, digits, layout, 0)?;
        if oddness(&whole) <= oddness(&all) {
            all = whole;
        }
    }
    Ok(Cut::Blocks(all))
}

/// Bytes of a descriptor's size.
struct Block {
    /// The addresses of those of its bytes that the dump has.
    dumped: RangeInclusive<u64>,
    descriptor: Descriptor,
    /// Whether a `.kd` symbol vouches for it.
    is_named: bool,
}

fn oddness(blocks: &[Block]) -> usize {
    fit::oddness(blocks.iter().map(|block| &block.descriptor))
}

/// Cuts the digits into descriptors, the first of which began `lead` bytes earlier.
fn blocks(
    input: &Input,
    run: &Run,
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
        None => "a kernel descriptor has 64, amd_kernel_code_t 256 and a buffer resource 16".into(),
    };
    let unit = if size == 1 { "byte" } else { "bytes" };
    Error::mistake(&format!("found {size} {unit}, but {expected}"))
}

/// Refuses a word that sits among hex digits and is nearly hex itself.
fn check_typo(line: usize, word: &str) -> Result<(), Error> {
    let digits = word.bytes().filter(u8::is_ascii_hexdigit).count();
    match scan::span(word, |c| c.is_ascii_hexdigit() || c == '?')
        .1
        .chars()
        .next()
    {
        Some(wrong) if digits * 2 >= word.len() && wrong != '.' => Err(Error::at(
            line,
            &format!("'{wrong}' in {} is not a hex digit", scan::excerpt(word)),
        )),
        _ => Ok(()),
    }
}
