//! Buffer resources in scalar registers: four in a row, from a multiple of four.

use alloc::format;

use super::Error;
use super::reader::{Found, Input};
use super::scan::{self, after, before, in_radix, pieces, without_0x};
use crate::descriptor::Descriptor;
use crate::layout::Layout;

/// The last value given to each SGPR.
type Sgprs = [Option<u32>; 108];

fn index(name: &str) -> Option<usize> {
    in_radix(name.strip_prefix('s')?, 10)?.try_into().ok()
}

fn add(
    input: &Input,
    sgprs: &Sgprs,
    first: usize,
    what: &str,
    found: &mut Found,
) -> Result<(), Error> {
    let mut descriptor = Descriptor::unknown(Layout::BufferResource, input.target);
    for (word, value) in sgprs[first..first + 4].iter().enumerate() {
        if let Some(value) = *value {
            let _ = descriptor.write(word * 32..word * 32 + 32, value.into());
        }
    }
    descriptor.facts.name = format!("s[{first}:{}]", first + 3);
    found.add(descriptor, what)
}

/// umr's `SGPRS[0..3] = { ... }` and the debug agent's `s0: 00500000`.
pub(super) fn read_sgprs(input: &Input, found: &mut Found) -> Result<(), Error> {
    let mut sgprs: Sgprs = [None; _];
    for line in input.lines {
        let range = after(line.text, "sgprs[").filter(|rest| scan::has(rest, "{"));
        let mut next = range
            .and_then(|rest| in_radix(before(rest, "..").trim(), 10))
            .map(|first| first as usize);
        if next.is_none() && index(before(line.text, ":").trim()).is_none() {
            continue;
        }
        for piece in pieces(
            range.and_then(|rest| after(rest, "{")).unwrap_or(line.text),
            ",:}",
        ) {
            let value = in_radix(without_0x(piece), 16).and_then(|value| u32::try_from(value).ok());
            let (Some(at), Some(value)) = (next.filter(|&at| at < sgprs.len()), value) else {
                next = index(piece);
                continue;
            };
            // The same register again is another wave's.
            if sgprs[at].is_some() {
                add_all(input, &core::mem::replace(&mut sgprs, [None; _]), found)?;
            }
            sgprs[at] = Some(value);
            next = Some(at + 1);
        }
    }
    add_all(input, &sgprs, found)
}

fn add_all(input: &Input, sgprs: &Sgprs, found: &mut Found) -> Result<(), Error> {
    let is_many = sgprs.iter().flatten().count() > 4;
    if is_many {
        found.note("Each four SGPRs that are not all zero were read as a buffer resource; the code decides which are.");
    }
    for (quad, values) in sgprs.chunks(4).enumerate() {
        if values.iter().flatten().any(|&value| value != 0 || !is_many) {
            add(input, sgprs, quad * 4, "SGPR values", found)?;
        }
    }
    Ok(())
}

/// `s_mov_b32 s7, 0x1100f000`, with the moves into the other three that stand right beside it.
pub(super) fn read_moves(input: &Input, found: &mut Found) -> Result<(), Error> {
    let parse = |text| {
        let operands = pieces(after(text, "s_mov_b32")?, ",;/");
        let literal = operands.get(1)?;
        let magnitude = u32::try_from(scan::number(literal.trim_start_matches('-'))?).ok()?;
        let value = if literal.starts_with('-') {
            magnitude.wrapping_neg()
        } else {
            magnitude
        };
        Some((index(operands[0]).filter(|&at| at < 108)?, value))
    };
    for (place, line) in input.lines.iter().enumerate() {
        // Word 3 has type 0 in its top bits, and a format or flags above its selectors.
        let could_be = |value| input.lines.len() == 1 || (0x1000..0x4000_0000).contains(&value);
        let Some((last, value)) =
            parse(line.text).filter(|&(at, value)| at % 4 == 3 && could_be(value))
        else {
            continue;
        };
        let mut sgprs: Sgprs = [None; _];
        for beside in input.lines.iter().skip(place.saturating_sub(3)).take(7) {
            if let Some((at, value)) = parse(beside.text) {
                sgprs[at] = sgprs[at].or(Some(value));
            }
        }
        sgprs[last] = Some(value);
        add(
            input,
            &sgprs,
            last - 3,
            "a constant moved into word 3",
            found,
        )?;
    }
    Ok(())
}
