//! The Markdown bug report, when it has no link.

use alloc::string::String;
use core::cell::Cell;

use kdscope_assembler::Features;
use kdscope_assembler::scan::{after, skip};
use kdscope_export::labels;
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;

use crate::dump;
use crate::error::Error;
use crate::evidence::Evidence;
use crate::options::Options;
use crate::reading::{Input, Outcome, Reading, Shape};
use crate::wrapping::{Line, variants};

/// What a heading gives: a code span with the name, if there is one, a layout's title, and a code span with the target.
#[derive(Clone)]
struct Title {
    name: String,
    layout: Layout,
    /// `None` for a packet that is for any processor.
    target: Option<Target>,
}

impl Title {
    fn of(text: &str) -> Option<Self> {
        let (what, target) = match text.strip_suffix(labels::ANY_PROCESSOR) {
            Some(what) => (what, None),
            None => {
                let (what, target) = text.trim_end_matches('`').rsplit_once('`')?;
                (what, Some(target.parse().ok()?))
            }
        };
        let (name, what) = what.rsplit_once("`: ").unwrap_or(("", what));
        let what = what.replace('\\', "");
        Some(Self {
            name: name.trim_matches(['`', ' ']).into(),
            layout: *Layout::ALL
                .iter()
                .find(|layout| what.starts_with(layout.title()))?,
            target,
        })
    }
}

pub fn read(lines: &[Line]) -> Outcome {
    let mut reading = Reading::default();
    // The report's subject, and the other side where that has a title of its own.
    let mut titles: Option<[Title; 2]> = None;
    let (mut is_about_before, mut is_upper_bound) = (false, false);
    for section in lines.chunk_by(|_, next| !next.text.starts_with("###")) {
        let heading = skip(section[0].raw, "#");
        if let Some(title) = Title::of(heading).filter(|_| section[0].text.starts_with("### ")) {
            titles = Some([title.clone(), title]);
            (is_about_before, is_upper_bound) = (false, false);
        }
        let Some([own, before]) = &mut titles else {
            continue;
        };
        for line in section {
            if let Some(bold) = line.raw.strip_prefix("**") {
                is_about_before = bold.starts_with(labels::BEFORE);
                let title = after(bold, ":** ").filter(|_| is_about_before);
                if let Some(title) = title.and_then(Title::of) {
                    *before = title;
                }
            }
            // One row holds every side's figure, so a bound on any is taken for all.
            is_upper_bound |= skip(line.raw, "|").starts_with(labels::OCCUPANCY_ROW)
                && line.raw.contains(labels::AT_MOST);
            let item = after(line.raw, labels::SYMBOL_ITEM);
            if let Some(symbol) = item.and_then(|rest| rest.strip_prefix(" `")) {
                let title = if is_about_before {
                    &mut *before
                } else {
                    &mut *own
                };
                title.name = symbol.trim_matches(['`', ' ']).into();
            }
        }
        if let Some(label) = heading.strip_prefix(labels::BYTES).map(str::trim) {
            let title = if label.eq_ignore_ascii_case(labels::BEFORE) {
                before
            } else {
                own
            };
            if let Some(mut descriptor) = bytes(&section[1..], title)? {
                descriptor.facts.occupancy_is_upper_bound = is_upper_bound;
                if !label.is_empty() {
                    variants::label(&mut descriptor, label);
                }
                reading.add(descriptor, Shape::Report)?;
            }
        }
    }
    reading.offer(Evidence::Syntax)
}

fn bytes(lines: &[Line], title: &Title) -> Result<Option<Descriptor>, Error> {
    let input = Input {
        lines,
        options: &Options::default(),
        target: title.target.unwrap_or_default(),
        layout: Some(title.layout),
        is_export: true,
        features: Features::default(),
        expanded: &Cell::default(),
    };
    let Some((runs, style)) = dump::hex_rows(&input)? else {
        return Ok(None);
    };
    let mut descriptor = dump::decode(&input, &runs, style)?
        .descriptors
        .into_iter()
        .next();
    if let Some(Descriptor { facts, .. }) = &mut descriptor {
        facts.name.clone_from(&title.name);
        if title.target.is_none() {
            facts.processor = ProcessorSource::Assumed;
        }
    }
    Ok(descriptor)
}
