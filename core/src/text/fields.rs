//! Words and fields given by name, anywhere in a line: `rsrc1=0xaf0084`, `; SGPRBlocks: 5`.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::dump::Run;
use super::reader::{Found, Input};
use super::scan::{self, after, before, excerpt, has, in_word, skip, span};
use super::wrapping::Line;
use super::{Error, ErrorKind, dump, names, registers};
use crate::descriptor::Descriptor;
use crate::layout::{Layout, dword_index};
use crate::limits;

#[derive(Clone, Copy, Default)]
struct Pair<'a> {
    line: usize,
    /// The word that was named last.
    within: &'a str,
    name: &'a str,
    value: i64,
    /// The function that a compiler's comments are about.
    function: &'a str,
}

/// The number that follows a name, past any address in brackets and any sign for "is".
fn value_after(mut text: &str, is_word: bool) -> Option<i64> {
    text = text
        .strip_prefix(' ')
        .filter(|rest| rest.starts_with(['(', '[']))
        .unwrap_or(text);
    if text.starts_with(['(', '[']) {
        text = span(&text[1..], |c| !"()[]".contains(c)).1.get(1..)?;
    }
    let (gap, rest) = span(text, |c| " \t'\"`=:<>-|".contains(c));
    let (gap, rest) = rest
        .strip_prefix("is ")
        .map_or((gap, rest), |rest| ("=", rest));
    let (digits, rest) = span(rest, in_word);
    // In prose only a word's value can be told from other numbers; and `2*n` is not 2.
    let is_stated = gap.contains(['=', ':', '<']) || is_word && digits.len() > 5;
    if !is_stated || rest.starts_with(['+', '*', '/', '&', '|']) {
        return None;
    }
    let is_bare_hex =
        is_word && (digits.len() == 8 && digits.starts_with('0') || scan::number(digits).is_none());
    let value = if is_bare_hex {
        scan::in_radix(scan::without_0x(digits), 16)
    } else {
        scan::number(digits)
    }? as i64;
    Some(if gap.ends_with('-') && !gap.ends_with("<-") {
        value.wrapping_neg()
    } else {
        value
    })
}

fn pairs<'a>(input: &Input<'a>, found: &mut Found) -> Result<Vec<Pair<'a>>, Error> {
    let mut pairs = Vec::new();
    let mut pair = Pair::default();
    let mut is_kernel = true;
    // Remarks and shader statistics say VGPRs too, and mean a count where the field has blocks.
    let has_counts = input.mentions(&["remark", "spill", "occupancy [", "code size"]);
    for line in input.lines {
        if let Some(name) = after(line.text, "-- begin function ") {
            pair.function = line.as_typed(name);
        }
        if line.text.ends_with(" info:") {
            is_kernel = !line.text.ends_with("function info:");
        }
        let mut rest = if is_kernel { line.text } else { "" };
        while !rest.is_empty() {
            (pair.name, rest) = span(span(rest, |c| !in_word(c)).1, in_word);
            if pair.name.len() < 4
                || pair.name.len() > 64
                || !pair.name.starts_with(|c: char| c.is_ascii_alphabetic())
            {
                continue;
            }
            if let Some((word, field)) = pair.name.split_at_checked("compute_pgm_rsrc1_".len())
                && word.starts_with("compute_pgm_rsrc")
                && names::is_field(Layout::KernelDescriptor, field)
            {
                (pair.within, pair.name) = (word.trim_end_matches('_'), field);
            }
            let is_word = (has(pair.name, "rsrc")
                || value_after(rest, true).is_some()
                || rest.starts_with(" <-"))
                && names::is_word(pair.name);
            if is_word {
                pair.within = pair.name;
            }
            let Some(value) = value_after(rest, is_word) else {
                continue;
            };
            (pair.line, pair.value) = (line.number, value);
            let register =
                names::word(Layout::Registers, pair.name).filter(|word| !word.name.is_empty());
            let address = register.map(|word| word.key(input.target.processor.family));
            if address
                .is_some_and(|address| [address, dword_index(address)].contains(&(value as u32)))
            {
                found.note(&format!(
                    "{} = {value:#x} is the register's address, not a value.",
                    line.as_typed(pair.name)
                ));
                continue;
            }
            // llc's comment gives this one in registers.
            if line.as_typed(pair.name).eq_ignore_ascii_case("accumoffset")
                && line.text.starts_with(';')
            {
                pair.value = value / 4 - 1;
            }
            let is_count =
                has_counts && matches!(pair.name, "vgprs" | "sgprs") && pair.within.is_empty();
            if !is_count && (!pair.within.is_empty() || names::is_known(pair.name)) {
                pairs.push(pair);
                Error::check(pairs.len(), limits::TEXT_LINES / 8, "named values")?;
            }
        }
    }
    Ok(pairs)
}

fn guess_layout(pairs: &[Pair]) -> Layout {
    let only_in = |layout| {
        let is_own = |name| {
            names::word(layout, name).is_some()
                && names::word(Layout::KernelDescriptor, name).is_none()
        };
        pairs.iter().any(|pair| is_own(pair.within))
    };
    let count = |layout| {
        pairs
            .iter()
            .filter(|pair| names::is_field(layout, pair.name))
            .count()
    };
    match () {
        _ if only_in(Layout::Registers) => Layout::Registers,
        _ if only_in(Layout::BufferResource) => Layout::BufferResource,
        _ if count(Layout::AmdKernelCode) > count(Layout::KernelDescriptor) => {
            Layout::AmdKernelCode
        }
        _ => Layout::KernelDescriptor,
    }
}

pub(super) fn read(input: &Input, found: &mut Found) -> Result<(), Error> {
    let pairs = pairs(input, found)?;
    // A lone `priority: 1` could come from anywhere.
    if pairs.iter().any(|pair| {
        !pair.within.is_empty() || !matches!(pair.name, "priority" | "priv" | "debug_mode")
    }) {
        build(input, &pairs, "named words and fields", found)?;
    }
    Ok(())
}

/// One 32-bit constant in a line of source, such as a `#define`.
pub(super) fn read_constant(input: &Input, found: &mut Found) -> Result<(), Error> {
    let [line] = input.lines else {
        return Ok(());
    };
    let (digits, rest) = span(after(line.text, "0x").unwrap_or(""), |c| {
        c.is_ascii_hexdigit()
    });
    if digits.len() == 8 && !has(rest, "0x") && found.paste.notes.is_empty() {
        read_number(input, scan::in_radix(digits, 16), found)?;
    }
    Ok(())
}

/// A number by itself, which only the user can place.
pub(super) fn read_number(
    input: &Input,
    value: Option<u64>,
    found: &mut Found,
) -> Result<(), Error> {
    let value = value.and_then(|value| u32::try_from(value).ok());
    let value = value.ok_or_else(|| {
        Error::mistake("one number can only be a register, and this is no 32-bit value")
    })?;
    let name = match (&input.options.register, input.layout) {
        (Some(name), _) => name.to_ascii_lowercase(),
        (None, Some(Layout::BufferResource)) => "sq_buf_rsrc_word3".into(),
        _ => {
            let question = format!(
                "which register is {value:#010x}? Name it, as in rsrc1={value:#x} or word3={value:#x}"
            );
            return Err(Error::new(ErrorKind::WhichRegister, &question));
        }
    };
    let pair = Pair {
        line: input.lines.first().map_or(1, |line| line.number),
        within: &name,
        name: &name,
        value: value.into(),
        function: "",
    };
    if names::is_word(&name) {
        build(input, &[pair], "one register's value", found)?;
    }
    if found.is_empty() {
        return Err(Error::mistake(&format!(
            "there is no register {} in this layout on {}",
            excerpt(&name),
            input.target
        )));
    }
    Ok(())
}

/// A descriptor with room for the pairs, and no bit known.
fn blank(input: &Input, layout: Layout, pairs: &[Pair]) -> Result<Descriptor, Error> {
    if layout != Layout::Registers {
        return Ok(Descriptor::unknown(layout, input.target));
    }
    let (mut run, mut keys) = (Run::default(), Vec::new());
    for word in pairs
        .iter()
        .filter_map(|pair| names::word(layout, pair.within))
    {
        let key = word.key(input.target.processor.family);
        if !keys.contains(&key) {
            keys.push(key);
            run.push_value(Some(key.into()), 4);
            run.push_value(None, 4);
        }
    }
    dump::build(input, layout, run.digits(super::ByteOrder::Memory))
}

fn build(input: &Input, pairs: &[Pair], what: &str, found: &mut Found) -> Result<(), Error> {
    let layout = input.layout.unwrap_or_else(|| guess_layout(pairs));
    let blank = blank(input, layout, pairs)?;
    let mut descriptor = blank.clone();
    let mut given: Vec<(Range<usize>, &str)> = Vec::new();
    let finish = |descriptor: Descriptor, found: &mut Found| match layout {
        Layout::Registers => registers::add(input, &descriptor, "", what, found),
        _ => found.add(descriptor, what),
    };
    for pair in pairs {
        let wrong = |why: &str| Error::at(pair.line, &format!("{} {why}", pair.name));
        let Some(bits) = names::bits(&blank, pair.within, pair.name) else {
            if pair.value != 0 && names::is_known(pair.name) {
                found.misfits += 1;
                found.note(&format!(
                    "{} was skipped: the {} layout lacks it on {}.",
                    pair.name,
                    layout.title(),
                    input.target
                ));
            }
            continue;
        };
        // A repeat, or a field at odds with its word, belongs to the next descriptor.
        let repeats =
            given.contains(&(bits.clone(), pair.name)) || pair.function != descriptor.facts.name;
        let mut written = descriptor.clone();
        names::write(&mut written, bits.clone(), pair.value).map_err(|why| wrong(&why))?;
        let conflicts = descriptor.read(bits.clone()).is_some() && !written.same_bits(&descriptor);
        if !given.is_empty() && (repeats || conflicts) {
            finish(descriptor, found)?;
            given.clear();
            written = blank.clone();
            names::write(&mut written, bits.clone(), pair.value).map_err(|why| wrong(&why))?;
        }
        descriptor = written;
        descriptor.facts.name = pair.function.into();
        given.retain(|earlier| earlier.0 != bits);
        given.push((bits, pair.name));
    }
    if given.is_empty() {
        Ok(())
    } else {
        finish(descriptor, found)
    }
}

/// Our exports give in comments, as `id = value`, the known fields that their digits or directives cannot.
pub(super) fn fill_from_comments(descriptor: &mut Descriptor, lines: &[Line]) {
    for line in lines.iter().take(limits::TEXT_REGISTERS) {
        let text = line.uncommented();
        let value = after(text, " = ").and_then(|value| scan::number(before(skip(value, ""), " ")));
        if let (Some(value), Some(_)) = (value, descriptor.unknown_mask())
            && let Some(slot) = descriptor.slot(before(text, " = "))
            && descriptor.value(&slot).is_none()
        {
            let _ = descriptor.write(slot.bits(), value);
        }
    }
}
