//! Words and fields given by name, anywhere in a line: `rsrc1=0xaf0084`, `; SGPRBlocks: 5`.

mod constants;
mod pairs;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_assembler::field_names;
use kdscope_assembler::scan::{self, excerpt};
use kdscope_model::crash::Status;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Role, Subject};
use kdscope_model::metadata::stages;
pub use pairs::{Pairs, address_note, is_field_spelling};

use self::pairs::{Pair, Value};
use super::error::{Error, ErrorKind};
use super::evidence::Evidence;
use super::reading::{Input, Reading, Shape};
use super::text_kind::TextKind;
use super::{fit, registers, vocabulary};

fn guess_layout(pairs: &[Pair]) -> Layout {
    let only_in = |layout| {
        let is_own = |name| {
            field_names::word(layout, name).is_some()
                && field_names::word(Layout::KernelDescriptor, name).is_none()
        };
        pairs.iter().any(|pair| is_own(pair.within))
    };
    let count = |layout| {
        pairs
            .iter()
            .filter(|pair| field_names::is_field(layout, pair.name))
            .count()
    };
    // The two layouts of kernels share their words, so their fields tell them apart.
    let mut others =
        vocabulary::named_layouts().filter(|layout| layout.row().subject != Subject::Kernel);
    match others.find(|&layout| only_in(layout)) {
        Some(layout) => layout,
        None if count(Layout::AmdKernelCode) > count(Layout::KernelDescriptor) => {
            Layout::AmdKernelCode
        }
        None => Layout::KernelDescriptor,
    }
}

/// The descriptors that the pairs give, in the layout and the radix that suit them.
pub fn descriptors(input: &Input, pairs: &Pairs) -> Result<Reading, Error> {
    let layout = input.layout.unwrap_or_else(|| guess_layout(&pairs.all));
    let mut reading = in_best_radix(input, pairs, layout)?;
    // What a dispatch fills in is zero in a descriptor, and is set in the registers that the hardware gets.
    let was_dispatched = |it: &Descriptor| {
        (it.slots().iter()).any(|slot| it.role(slot) == Role::Dispatch && it.any_set(slot.bits()))
    };
    if input.layout.is_none()
        && layout == Layout::KernelDescriptor
        && (pairs.are_spelt_out || pairs.are_live && reading.descriptors.iter().any(was_dispatched))
    {
        reading = in_best_radix(input, pairs, Layout::Registers)?;
    }
    reading.notes.join(&pairs.notes);
    Ok(reading)
}

/// How far the names show that the text is about a descriptor.
pub fn evidence(input: &Input, pairs: &[Pair]) -> Option<Evidence> {
    // Other programs have these too.
    let is_common = |name: &str| {
        let sizes = [
            "wavefront_size",
            "wavefrontsize",
            "scratchsize",
            "scratch_size",
            "lds_size",
        ];
        sizes.contains(&name)
            || vocabulary::any_word(name).is_some_and(|word| !vocabulary::is_register(word))
    };
    let is_vague = |name: &str| ["priority", "priv", "debug_mode", "reserved"].contains(&name);
    let is_in_register =
        |pair: &&Pair| vocabulary::any_word(pair.within).is_some_and(vocabulary::is_register);
    if pairs.is_empty() {
        return None;
    }
    // In a program, only a register's whole value says anything about a descriptor.
    if TextKind::of(input.lines).is_some_and(TextKind::is_program) {
        let is_constant = |pair: &Pair| pair.name == pair.within && pair.value != Value::Number(0);
        return (pairs.iter().filter(is_in_register).any(is_constant))
            .then_some(Evidence::RegisterNames);
    }
    let known = pairs
        .iter()
        .map(|pair| pair.name)
        .filter(|name| vocabulary::is_kernel_field(name) && !is_vague(name));
    let (common, telling): (Vec<&str>, Vec<&str>) = known.partition(|name| is_common(name));
    if !telling.is_empty() || pairs.iter().any(|pair| is_in_register(&pair)) {
        Some(Evidence::RegisterNames)
    } else {
        let is_coincidence =
            common.iter().all(|name| *name == common[0]) && input.lines.len() > FEW_LINES;
        (!common.is_empty() && !is_coincidence).then_some(Evidence::CommonNames)
    }
}

/// In a longer text, one common name is a coincidence.
const FEW_LINES: usize = 12;

/// Digits without `0x` are hex if their neighbours are, and else whichever makes the more sense.
fn in_best_radix(input: &Input, pairs: &Pairs, layout: Layout) -> Result<Reading, Error> {
    let read_in = |radix| build(input, &pairs.all, layout, radix, Shape::NamedValues);
    let is_open = (pairs.all.iter()).any(|pair| matches!(pair.value, Value::Digits(_)));
    if !is_open || input.options.radix.is_some() {
        return read_in(input.options.chosen_radix().unwrap_or(10));
    }
    let score = |reading: &Result<Reading, Error>| {
        (reading.as_ref()).map_or(usize::MAX, |it| {
            it.descriptors.len() + fit::anomaly_count(&it.descriptors)
        })
    };
    let (decimal, hex) = (read_in(10), read_in(16));
    let (mut reading, radix) = match pairs.has_bare_hex || score(&hex) < score(&decimal) {
        true => (hex?, 16),
        false => (decimal?, 10),
    };
    reading.guessed_radix = Some(radix);
    Ok(reading)
}

/// A number by itself. The options must say which register it is.
pub fn one_register(input: &Input, value: Option<u64>) -> Result<Reading, Error> {
    let value = value.and_then(|value| u32::try_from(value).ok());
    let value = value.ok_or_else(|| {
        Error::mistake("one number can only be a register, and this is no 32-bit value")
    })?;
    let name = match (&input.options.register, input.layout) {
        (Some(name), _) => name.to_ascii_lowercase(),
        (None, Some(Layout::BufferResource)) => "sq_buf_rsrc_word3".into(),
        _ => {
            let status = Status::with_code(value).filter(|it| it.code > 0x1000);
            let or_status = status.map_or(String::new(), |it| {
                format!("; status={value:#x} is {}", it.full_name())
            });
            let question = format!(
                "which register is {value:#010x}? Name it, as in rsrc1={value:#x} or word3={value:#x}{or_status}"
            );
            return Err(Error::new(ErrorKind::WhichRegister, &question));
        }
    };
    let pairs = [Pair {
        line: input.lines.first().map_or(1, |line| line.number),
        within: &name,
        name: &name,
        value: Value::Number(value.into()),
        function: "",
    }];
    let layout = input.layout.unwrap_or_else(|| guess_layout(&pairs));
    let reading = build(input, &pairs, layout, 10, Shape::OneRegister)?;
    if reading.descriptors.is_empty() || !vocabulary::is_word(&name) {
        return Err(Error::mistake(&format!(
            "there is no register {} in this layout on {}",
            excerpt(&name),
            input.target
        )));
    }
    Ok(reading)
}

/// A descriptor with room for the pairs, and no bit known.
fn blank(input: &Input, layout: Layout, pairs: &[Pair]) -> Descriptor {
    if !layout.row().is_keyed() {
        return Descriptor::unknown(layout, input.target);
    }
    let mut keys = Vec::new();
    for word in pairs
        .iter()
        .filter_map(|pair| field_names::word(layout, pair.within))
    {
        let key = word.key(input.target.processor.family);
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    stages::list(input.target, keys.into_iter().map(|key| (key, None)))
}

/// The bits that a pair gives and their value. A pair that is skipped gets a note if it may have mattered.
fn place(
    blank: &Descriptor,
    pair: &Pair,
    radix: u32,
    is_hand_written: bool,
    reading: &mut Reading,
) -> Option<(Range<usize>, i64)> {
    let Some(bits) = field_names::bits(blank, pair.within, pair.name) else {
        if pair.value != Value::Number(0) && vocabulary::is_any_field(pair.name) {
            reading.unsupported += 1;
            reading.notes.add(&format!(
                "{} was skipped: the {} layout lacks it on {}.",
                pair.name,
                blank.layout().title(),
                blank.target
            ));
        } else if is_hand_written && !vocabulary::is_label_word(pair.name) {
            let name = excerpt(pair.name);
            reading.notes.add(&format!(
                "{name} was skipped: the {} layout has no word or field of that name.",
                blank.layout().title()
            ));
        }
        return None;
    };
    let value = match pair.value {
        Value::Number(number) => number,
        Value::Digits(digits) => scan::in_radix(digits, radix)? as i64,
        Value::Name(name) => {
            let slot = blank.slots().into_iter().find(|slot| slot.bits() == bits);
            let value = constants::value(name, slot.as_ref());
            if value.is_none() {
                reading.unsupported += 1;
                reading.notes.add(&format!(
                    "{} was skipped: {} is no value of it on {}.",
                    pair.name,
                    excerpt(name),
                    blank.target
                ));
            }
            value?
        }
    };
    Some((bits, value))
}

fn build(
    input: &Input,
    pairs: &[Pair],
    layout: Layout,
    radix: u32,
    shape: Shape,
) -> Result<Reading, Error> {
    let blank = blank(input, layout, pairs);
    let mut reading = Reading::default();
    let mut descriptor = blank.clone();
    let mut given: Vec<(Range<usize>, &str)> = Vec::new();
    let finish = |descriptor: Descriptor, reading: &mut Reading| match layout.row().is_keyed() {
        true => (registers::shaders(input, &descriptor, "")?.into_iter())
            .try_for_each(|shader| reading.add(shader, shape)),
        false => reading.add(descriptor, shape),
    };
    for pair in pairs {
        let wrong = |why: &str| Error::at(pair.line, &format!("{} {why}", pair.name));
        let Some((bits, value)) = place(&blank, pair, radix, input.is_hand_written(), &mut reading)
        else {
            continue;
        };
        // A repeat, or a field at odds with its word, belongs to the next descriptor.
        let repeats =
            given.contains(&(bits.clone(), pair.name)) || pair.function != descriptor.facts.name;
        let mut written = descriptor.clone();
        field_names::write(&mut written, bits.clone(), value).map_err(|why| wrong(&why))?;
        let conflicts = descriptor.read(bits.clone()).is_some() && !written.same_bits(&descriptor);
        if !given.is_empty() && (repeats || conflicts) {
            finish(descriptor, &mut reading)?;
            given.clear();
            written = blank.clone();
            field_names::write(&mut written, bits.clone(), value).map_err(|why| wrong(&why))?;
        }
        descriptor = written;
        descriptor.facts.name = pair.function.into();
        given.retain(|earlier| earlier.0 != bits);
        given.push((bits, pair.name));
    }
    if !given.is_empty() {
        finish(descriptor, &mut reading)?;
    }
    Ok(reading)
}
