//! What `kdscope show` prints of a descriptor of fixed size: its name, target and layout, and a row for each field.

use alloc::vec::Vec;

use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::Layout;
use crate::text::Error;
use crate::text::reading::{Reading, Shape};
use crate::text::scan::{first_word, has};
use crate::text::wrapping::Line;

pub(super) fn read(lines: &[Line]) -> Result<Reading, Error> {
    let mut reading = Reading::default();
    let mut open: Option<Descriptor> = None;
    let mut finish = |open: Option<Descriptor>| {
        let has_bits = |it: &Descriptor| {
            it.unknown_mask()
                .is_none_or(|mask| mask.iter().any(|&byte| byte != 0xff))
        };
        (open.filter(has_bits)).map_or(Ok(()), |it| reading.add(it, Shape::Listing))
    };
    for (index, line) in lines.iter().enumerate() {
        if line.text.starts_with("layout ") {
            finish(core::mem::replace(&mut open, heading(&lines[..=index])))?;
        } else if let Some(descriptor) = open.as_mut().filter(|_| line.text.starts_with("0x"))
            && let [_, _, id, raw] = Vec::from_iter(line.text.split_whitespace().take(4))[..]
            && let Some(slot) = descriptor.slot(id)
        {
            // An unknown value is a question mark, and stays unknown.
            let _ = descriptor.write_text(&slot, raw);
        }
    }
    finish(open)?;
    Ok(reading)
}

/// A descriptor with no bit known, from the lines that end with its layout.
fn heading(lines: &[Line]) -> Option<Descriptor> {
    let [.., name, target, layout] = lines else {
        return None;
    };
    let title = first_word(layout.text).1;
    let layout = Layout::ALL
        .iter()
        .find(|it| it.size().is_some() && title.starts_with(it.title()))?;
    let id = target.text.strip_prefix("target ")?.trim_start();
    let mut descriptor = Descriptor::unknown(*layout, first_word(id).0.parse().ok()?);
    if has(id, "(assumed)") {
        descriptor.facts.processor = ProcessorSource::Assumed;
    }
    descriptor.facts.name = match name.raw {
        "(unnamed)" => "",
        name => name.strip_prefix("symbol ").unwrap_or(name).trim_start(),
    }
    .into();
    Some(descriptor)
}
