//! Words and fields given by name, such as `rsrc1=0xaf0084`, and a lone constant.

use kdscope_assembler::scan::{self, after, has, span};

use crate::error::Error;
use crate::evidence::Evidence;
use crate::fields::{self, Pairs};
use crate::reading::{Input, Outcome};
use crate::text_kind::TextKind;

pub fn read(input: &Input) -> Outcome {
    let pairs = Pairs::of(input)?;
    if let Some(evidence) = fields::evidence(input, &pairs.all) {
        return fields::descriptors(input, &pairs)?.offer(evidence);
    }
    match (pairs.address, pairs.notes.iter().next()) {
        (Some((name, address)), _) => Err(Error::nothing(&fields::address_note(name, address))),
        (_, Some(skipped)) if TextKind::of(input.lines).is_none() => Err(Error::nothing(skipped)),
        _ => Ok(None),
    }
}

/// One 32-bit constant in a line of source, such as a `#define`.
pub fn read_constant(input: &Input) -> Outcome {
    let [line] = input.lines else {
        return Ok(None);
    };
    let (digits, rest) = span(after(line.text, "0x").unwrap_or(""), |c| {
        c.is_ascii_hexdigit()
    });
    let is_operand = line.text.split_whitespace().any(scan::is_instruction);
    if digits.len() != 8 || has(rest, "0x") || is_operand {
        return Ok(None);
    }
    fields::one_register(input, scan::in_radix(digits, 16))?.offer(Evidence::Constant)
}
