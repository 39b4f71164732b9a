//! Takes a text through the steps: wrappings, variants, processors, and the choice of a reading.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;

use super::naming::{self, Mention, Modes, Strength};
use super::reading::{Expansion, Input, Reading, Shape};
use super::scan::{self, after};
use super::wrapping::{self, Line, Lines};
use super::{Error, ErrorKind, Options, Paste, RuntimeLog};
use super::{choice, fields, fit, log, own, seems, variants};
use crate::descriptor::ProcessorSource;
use crate::layout::Layout;
use crate::limits;
use crate::target::{Processor, Target};

/// Reads whatever descriptors, counts or runtime log a text holds.
pub fn read(text: &str, options: &Options) -> Result<Paste, Error> {
    let (reading, log) = read_typed(text, options)?;
    let titles = reading.shapes.iter().map(|shape| shape.title());
    Ok(Paste {
        recognised: Vec::from_iter(titles).join(" and "),
        descriptors: reading.descriptors,
        byte_order: reading.byte_order,
        byte_order_guessed: reading.byte_order_guessed,
        guessed_radix: reading.guessed_radix,
        notes: reading.notes.0,
        log,
    })
}

/// The same, before anything is put into words.
pub(super) fn read_typed(
    text: &str,
    options: &Options,
) -> Result<(Reading, Option<RuntimeLog>), Error> {
    Error::check(text.len(), limits::TEXT_BYTES, "bytes")?;
    let clean = wrapping::normalise(text);
    let lower = clean.to_ascii_lowercase();
    let all = wrapping::strip(&clean, &lower)?;
    let (mut reading, failure) = match own::read(&all, options) {
        Ok(Some(reading)) => (reading, None),
        Err(error) if error.kind != ErrorKind::Nothing => return Err(error),
        own => {
            let context = Context {
                options,
                expanded: &Cell::default(),
            };
            let (reading, failure) = context.read_variants(&all)?;
            (reading, own.err().or(failure))
        }
    };
    let log = log::read(&all);
    match failure {
        Some(error) if error.kind == ErrorKind::WhichProcessor => return Err(error),
        _ if log.is_some() => reading.recognise(Shape::Log),
        _ if !reading.descriptors.is_empty() => {}
        failure => return Err(failure.unwrap_or_else(|| seems::nothing_in(&clean, &all.lines))),
    }
    Ok((reading, log))
}

#[derive(Clone, Copy)]
struct Context<'a> {
    options: &'a Options,
    expanded: &'a Cell<Expansion>,
}

impl Context<'_> {
    /// What each side of a diff and each run of a test holds, and the first failure among them.
    fn read_variants(self, all: &Lines) -> Result<(Reading, Option<Error>), Error> {
        let mut whole = Reading::default();
        if all.skipped_not {
            whole
                .notes
                .add("-NOT lines hold wrong values and were ignored.");
        }
        let variants = variants::variants(all);
        let mut results: Vec<(String, Reading)> = Vec::new();
        let mut failure = None;
        for &(side, hidden) in variants::sides(&all.lines) {
            for variant in &variants {
                let label = format!("{} {side}", variant.label).trim().to_string();
                let named = Processor::named(variant.label).map(Target::new);
                let is_repeat = |reading: &Reading| {
                    let mut earlier = results.iter();
                    earlier.any(|(_, seen)| seen.descriptors == reading.descriptors)
                };
                match self.read_variant(&variant.select(&all.lines, hidden), named) {
                    Err(error) if error.kind == ErrorKind::Limit => return Err(error),
                    Err(error) => {
                        if error.kind != ErrorKind::Nothing
                            && (error.line.is_some() || !label.is_empty())
                        {
                            whole
                                .notes
                                .add(&format!("Part of the text could not be read: {error}."));
                        }
                        failure = failure.or(Some(error));
                    }
                    Ok(reading) if reading.descriptors.is_empty() || is_repeat(&reading) => {}
                    Ok(reading) => results.push((label, reading)),
                }
                let counts = results.iter().map(|(_, reading)| reading.descriptors.len());
                Error::check(counts.sum(), limits::TEXT_DESCRIPTORS, "descriptors")?;
            }
        }
        let are_several = results.len() > 1;
        for (label, mut reading) in results {
            if are_several && !label.is_empty() {
                (reading.descriptors.iter_mut()).for_each(|it| variants::label(it, &label));
            }
            whole.join(reading)?;
        }
        Ok((whole, failure))
    }

    /// Reads each stretch of lines for the target that heads it.
    fn read_variant(self, lines: &[Line], named: Option<Target>) -> Result<Reading, Error> {
        let chosen = self.options.target;
        let mentions = match naming::mentions(lines) {
            Err(_) if chosen.is_some() => Vec::new(),
            mentions => mentions?,
        };
        if mentions.is_empty() {
            return self.read_part(lines, chosen.or(named), "", &fit::likeliest(lines));
        }
        let (mut whole, mut explanation) = (Reading::default(), None);
        // Of several commands in a row, nothing says which one made what follows.
        let mut rivals: Vec<Target> = Vec::new();
        for (index, mention) in mentions.iter().enumerate() {
            let start = if index == 0 { 0 } else { mention.index };
            let end = (mentions.get(index + 1)).map_or(lines.len(), |next| next.index);
            let mut part = match self.read_under(&lines[start..end], mention, &rivals) {
                Err(error) if error.kind == ErrorKind::Nothing => {
                    explanation = explanation.or(Some(error));
                    Reading::default()
                }
                part => part?,
            };
            if part.descriptors.is_empty() {
                if mention.strength < Strength::Declared && rivals.len() < naming::MOST_RIVALS {
                    rivals.extend(mention.targets.first());
                }
                continue;
            }
            if let Some(chosen) =
                chosen.filter(|chosen| mention.excludes(chosen.processor) && !part.has_own_targets)
            {
                let named = mention.targets[0];
                part.is_overruled = true;
                part.notes.add(&format!(
                    "The text names {named}, but was read for {chosen}."
                ));
            }
            whole.join(part)?;
        }
        match explanation {
            Some(error) if whole.descriptors.is_empty() => Err(error),
            _ => Ok(whole),
        }
    }

    /// Reads lines for what a mention of a processor settles, and marks or asks what it leaves open.
    fn read_under(
        self,
        lines: &[Line],
        mention: &Mention,
        rivals: &[Target],
    ) -> Result<Reading, Error> {
        let read_for =
            |target, tried: &[Target]| self.read_part(lines, target, mention.line, tried);
        if self.options.target.is_some() {
            return read_for(self.options.target, &[]);
        }
        let first = mention.targets[0];
        let mut reading = match mention.strength {
            Strength::Aside => read_for(None, &fit::likeliest(lines))?,
            Strength::Generation => return read_for(None, &mention.targets),
            Strength::Several => {
                let reading = read_for(None, &mention.targets)?;
                let mut sources = reading.descriptors.iter().map(|it| it.facts.processor);
                if sources.any(|source| source == ProcessorSource::Assumed) {
                    return Err(Error::which_processor(mention.name, &mention.targets));
                }
                return Ok(reading);
            }
            _ => read_for(Some(first), &[])?,
        };
        if reading.has_own_targets {
            return Ok(reading);
        }
        let mut named = mention.targets.clone();
        named.extend(
            rivals
                .iter()
                .filter(|rival| mention.excludes(rival.processor)),
        );
        let is_open = named.len() > 1 || mention.line.ends_with("(assumed)");
        // A build for several processors prints each kernel's counts once for each.
        if is_open && reading.shapes == [Shape::Remarks] {
            for &other in &named[1..] {
                fit::keep_better(
                    &mut reading.descriptors,
                    read_for(Some(other), &[])?.descriptors,
                );
            }
        }
        for descriptor in &mut reading.descriptors {
            let facts = &mut descriptor.facts;
            if is_open && mention.strength != Strength::Aside {
                facts.processor = ProcessorSource::Assumed;
            }
            if facts.processor == ProcessorSource::Assumed {
                facts.other_targets.clone_from(&named);
                facts
                    .other_targets
                    .retain(|other| other.processor != descriptor.target.processor);
            }
        }
        if !mention.name.is_empty() && mention.strength == Strength::Prose {
            reading
                .notes
                .add(&format!("{} was taken for {first}.", mention.name));
        }
        Ok(reading)
    }

    /// Reads for the `stated` target, or else for the one of those `tried` that fits best.
    fn read_part(
        self,
        lines: &[Line],
        stated: Option<Target>,
        command: &str,
        tried: &[Target],
    ) -> Result<Reading, Error> {
        let header = lines.iter().find_map(|line| {
            let rest = line.uncommented().strip_prefix("kdscope: ")?;
            let layout = Layout::ALL
                .iter()
                .find(|layout| rest.starts_with(layout.id()))?;
            Some((*layout, line.as_typed(rest)))
        });
        let expanded_before = self.expanded.get();
        let read_for = |target| {
            self.expanded.set(expanded_before);
            choice::choose(&Input {
                lines,
                options: self.options,
                target,
                layout: self.options.layout.or(header.map(|header| header.0)),
                is_export: header.is_some(),
                modes: Modes::of(command),
                expanded: self.expanded,
            })
        };
        let mut reading = match stated {
            Some(target) => read_for(target)?,
            None => fit::assume(tried, &read_for)?,
        };
        if let ([descriptor], Some((_, header))) = (&mut reading.descriptors[..], header) {
            descriptor.facts.name = scan::unescaped(after(header, "\"").unwrap_or(""));
            let lanes = after(scan::before(header, "\""), " wave").and_then(|rest| rest.get(..2));
            descriptor.facts.wave_size = [("32", 32), ("64", 64)]
                .iter()
                .find(|size| Some(size.0) == lanes)
                .map(|size| size.1);
            fields::fill_from_comments(descriptor, lines);
        }
        Ok(reading)
    }
}
