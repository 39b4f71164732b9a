//! The Markdown bug report, where its link is lost.

use alloc::string::String;
use core::cell::Cell;

use crate::descriptor::Descriptor;
use crate::layout::Layout;
use crate::target::Target;
use crate::text::naming::Modes;
use crate::text::reading::{Input, Reading, Shape};
use crate::text::scan::{after, skip};
use crate::text::wrapping::Line;
use crate::text::{Error, Options, dump, variants};

/// ``"`name`: kernel descriptor for `gfx90a`"``.
#[derive(Clone)]
struct Title {
    name: String,
    layout: Layout,
    target: Target,
}

impl Title {
    fn of(text: &str) -> Option<Self> {
        let (what, target) = text.rsplit_once(" for `")?;
        let (name, what) = what.rsplit_once("`: ").unwrap_or(("", what));
        let what = what.replace('\\', "");
        Some(Self {
            name: name.trim_matches(['`', ' ']).into(),
            layout: *Layout::ALL.iter().find(|layout| layout.title() == what)?,
            target: target.trim_end_matches('`').parse().ok()?,
        })
    }
}

pub(super) fn read(lines: &[Line]) -> Result<Reading, Error> {
    let mut reading = Reading::default();
    // The report's subject, and the other side where that has a title of its own.
    let mut titles: Option<[Title; 2]> = None;
    let mut is_about_before = false;
    for section in lines.chunk_by(|_, next| !next.text.starts_with("###")) {
        let heading = skip(section[0].raw, "#");
        if let Some(title) = Title::of(heading).filter(|_| section[0].text.starts_with("### ")) {
            titles = Some([title.clone(), title]);
            is_about_before = false;
        }
        let Some([own, before]) = &mut titles else {
            continue;
        };
        for line in section {
            if line.raw.starts_with("**") {
                is_about_before = line.raw.starts_with("**Before");
            }
            if let Some(title) = line.raw.strip_prefix("**Before:** ").and_then(Title::of) {
                *before = title;
            }
            if let Some(symbol) = after(line.raw, "Symbol: `") {
                let title = if is_about_before {
                    &mut *before
                } else {
                    &mut *own
                };
                title.name = symbol.trim_matches(['`', ' ']).into();
            }
        }
        if let Some(label) = heading.strip_prefix("Bytes").map(str::trim) {
            let title = if label == "before" { before } else { own };
            if let Some(mut descriptor) = bytes(&section[1..], title)? {
                if !label.is_empty() {
                    variants::label(&mut descriptor, label);
                }
                reading.add(descriptor, Shape::Report)?;
            }
        }
    }
    Ok(reading)
}

fn bytes(lines: &[Line], title: &Title) -> Result<Option<Descriptor>, Error> {
    let rows = dump::read_rows(&Input {
        lines,
        options: &Options::default(),
        target: title.target,
        layout: Some(title.layout),
        is_export: true,
        modes: Modes::default(),
        expanded: &Cell::default(),
    })?;
    let mut descriptor = rows.and_then(|it| it.reading.descriptors.into_iter().next());
    descriptor
        .iter_mut()
        .for_each(|it| it.facts.name.clone_from(&title.name));
    Ok(descriptor)
}
