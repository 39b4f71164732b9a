//! Buffer resources in scalar registers: four in a row, from a multiple of four.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, before, has, in_radix, pieces, skip, without_0x};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;

use crate::error::Error;
use crate::evidence::Evidence;
use crate::reading::{Input, Outcome, Reading, Shape};
use crate::wrapping::Line;

const SGPRS: usize = 108;

/// The last value given to each SGPR.
type Sgprs = [Option<u32>; SGPRS];

fn index(name: &str) -> Option<usize> {
    in_radix(name.strip_prefix('s')?, 10)?.try_into().ok()
}

fn resource(input: &Input, sgprs: &Sgprs, first: usize) -> Descriptor {
    let mut descriptor = Descriptor::unknown(Layout::BufferResource, input.target);
    for (word, value) in sgprs[first..first + 4].iter().enumerate() {
        if let Some(value) = *value {
            let _ = descriptor.write(word * 32..word * 32 + 32, value.into());
        }
    }
    descriptor.facts.name = format!("s[{first}:{}]", first + 3);
    descriptor
}

/// The first register and the values of umr's `SGPRS[0..3] = { ... }`, which has no label in its newer versions.
fn umr_row(text: &str) -> Option<(usize, &str)> {
    let (label, rest) = text.split_once('[')?;
    let (first, rest) = rest.split_once("..")?;
    let values = skip(after(rest, "]")?, "=").strip_prefix('{')?;
    let first = in_radix(first.trim(), 10)?.try_into().ok()?;
    (label.is_empty() || label.ends_with("sgprs")).then_some((first, values))
}

/// umr's rows and the debug agent's `s0: 00500000`.
pub fn read_sgprs(input: &Input) -> Outcome {
    let mut reading = Reading::default();
    let mut sgprs: Sgprs = [None; _];
    let mut is_other_file = false;
    for line in input.lines {
        if line.text.ends_with(':') {
            is_other_file = scan::starts_with_any(line.text, &["vgpr", "ttmp", "lds"]);
        }
        let row = umr_row(line.text).filter(|_| !is_other_file);
        let mut next = row.map(|(first, _)| first);
        if next.is_none() && index(before(line.text, ":").trim()).is_none() {
            continue;
        }
        for piece in pieces(row.map_or(line.text, |(_, values)| values), ",:}") {
            let value = in_radix(without_0x(piece), 16).and_then(|value| u32::try_from(value).ok());
            let (Some(at), Some(value)) = (next.filter(|&at| at < SGPRS), value) else {
                next = index(piece);
                continue;
            };
            // A register that repeats belongs to the next wave.
            if sgprs[at].is_some() {
                add_wave(
                    input,
                    &core::mem::replace(&mut sgprs, [None; _]),
                    &mut reading,
                )?;
            }
            sgprs[at] = Some(value);
            next = Some(at + 1);
        }
    }
    add_wave(input, &sgprs, &mut reading)?;
    if reading.descriptors.is_empty() && sgprs.iter().any(Option::is_some) {
        return Err(Error::nothing(
            "these are a wave's SGPRs, and no four of them look like a buffer resource; \
            choose that layout to read them all the same",
        ));
    }
    reading.offer(Evidence::Offsets)
}

fn add_wave(input: &Input, sgprs: &Sgprs, reading: &mut Reading) -> Result<(), Error> {
    let is_many = sgprs.iter().flatten().count() > 4;
    let mut skipped = Vec::new();
    for (quad, values) in sgprs.chunks(4).enumerate() {
        if !values.iter().flatten().any(|&value| value != 0 || !is_many) {
            continue;
        }
        let descriptor = resource(input, sgprs, quad * 4);
        // A text with just these four means them as a resource, even if they do not look like one.
        let is_picked = !is_many && values.iter().all(Option::is_some);
        if is_picked || input.layout.is_some() || descriptor.looks_real() {
            reading.add(descriptor, Shape::Sgprs)?;
        } else {
            skipped.push(descriptor.facts.name);
        }
    }
    if !skipped.is_empty() {
        let skipped = skipped.join(", ");
        reading.notes.add(&format!(
            "{skipped} did not look like a buffer resource; the code decides which SGPRs are one."
        ));
    }
    Ok(())
}

fn constant_move(line: &Line) -> Option<(usize, u32)> {
    let operands = pieces(after(line.text, "s_mov_b32")?, ",;/");
    let literal = operands.get(1)?;
    let magnitude = u32::try_from(scan::number(literal.trim_start_matches('-'))?).ok()?;
    let value = if literal.starts_with('-') {
        magnitude.wrapping_neg()
    } else {
        magnitude
    };
    Some((index(operands[0]).filter(|&at| at < SGPRS)?, value))
}

/// The last SGPR of the resource that a buffer instruction names.
fn used_resource(line: &Line) -> Option<usize> {
    let mut ranges = after(line.text, "buffer_")?.split("s[").skip(1);
    ranges.find_map(|range| {
        let (first, last) = before(range, "]").split_once(':')?;
        let (first, last) = (in_radix(first, 10)?, in_radix(last, 10)?);
        (last.checked_sub(first) == Some(3)).then_some(last as usize)
    })
}

/// `s_mov_b32 s7, 0x1100f000`, with the moves into the other three that stand right beside it.
///
/// Among other instructions, only a buffer instruction shows that a constant is part of a resource.
pub fn read_moves(input: &Input) -> Outcome {
    let is_other_instruction = |line: &Line| {
        !has(line.text, "s_mov") && line.text.split_whitespace().any(scan::is_instruction)
    };
    let is_excerpt = !input.lines.iter().any(is_other_instruction);
    let used: BTreeSet<usize> = input.lines.iter().filter_map(used_resource).collect();
    let mut reading = Reading::default();
    for (place, line) in input.lines.iter().enumerate() {
        let Some((last, value)) = constant_move(line).filter(|(at, _)| at % 4 == 3) else {
            continue;
        };
        let mut sgprs: Sgprs = [None; _];
        let beside = input.lines.iter().skip(place.saturating_sub(3)).take(7);
        for (at, value) in beside.filter_map(constant_move) {
            sgprs[at] = sgprs[at].or(Some(value));
        }
        sgprs[last] = Some(value);
        let descriptor = resource(input, &sgprs, last - 3);
        let has_sign = (is_excerpt || used.contains(&last)) && descriptor.looks_real();
        if has_sign || is_excerpt && (input.lines.len() == 1 || input.layout.is_some()) {
            reading.add(descriptor, Shape::Move)?;
        }
    }
    reading.offer(Evidence::CommonNames)
}
