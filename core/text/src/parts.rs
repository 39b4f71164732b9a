//! Cuts a text into parts that each have one processor, and has the chooser read each part.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;

use kdscope_assembler::ExpansionSize;
use kdscope_assembler::scan::{self, after, before, skip};
use kdscope_export::{Header, labels};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::limits;
use kdscope_model::target::{Processor, Target};

use super::error::{Error, ErrorKind};
use super::mentions::{self, MOST_ALTERNATIVES, Mention, Strength};
use super::options::Options;
use super::reading::{Input, Reading, Shape};
use super::wrapping::{Line, Lines, variants};
use super::{choice, fit};

/// What all the parts hold, and the first failure among them.
pub fn read(all: &Lines, options: &Options) -> Result<(Reading, Option<Error>), Error> {
    let expanded = &Cell::default();
    Context { options, expanded }.read_variants(all)
}

#[derive(Clone, Copy)]
struct Context<'a> {
    options: &'a Options,
    expanded: &'a Cell<ExpansionSize>,
}

impl Context<'_> {
    /// Reads each side of a diff and each run of a test.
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
                            whole.unread += 1;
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
        let sorted = mentions::in_order_of_commands(lines);
        let lines = sorted.as_deref().unwrap_or(lines);
        let mentions = match mentions::find(lines) {
            Err(_) if chosen.is_some() => Vec::new(),
            mentions => mentions?,
        };
        if mentions.is_empty() {
            return self.read_part(lines, chosen.or(named), "", &fit::likeliest(lines));
        }
        let (mut whole, mut explanation) = (Reading::default(), None);
        // After several commands in a row, the output may be that of any of them.
        let mut alternatives: Vec<Target> = Vec::new();
        for (index, mention) in mentions.iter().enumerate() {
            let start = if index == 0 { 0 } else { mention.index };
            let end = (mentions.get(index + 1)).map_or(lines.len(), |next| next.index);
            let mut part = match self.read_under(&lines[start..end], mention, &alternatives) {
                Err(error) if error.kind == ErrorKind::Nothing => {
                    explanation = explanation.or(Some(error));
                    Reading::default()
                }
                part => part?,
            };
            if part.descriptors.is_empty() {
                let may_be_alternative =
                    (Strength::Generation..Strength::Declared).contains(&mention.strength);
                if may_be_alternative && alternatives.len() < MOST_ALTERNATIVES {
                    alternatives.extend(mention.targets.first());
                }
                continue;
            }
            if let Some(chosen) =
                chosen.filter(|chosen| mention.excludes(chosen.processor) && !part.has_own_targets)
            {
                part.note_overruled(mention.targets[0], chosen);
            }
            whole.join(part)?;
        }
        match explanation {
            Some(error) if whole.descriptors.is_empty() => Err(error),
            _ => Ok(whole),
        }
    }

    /// Reads the lines under a mention. If it leaves the processor open, one is assumed or the user is asked.
    fn read_under(
        self,
        lines: &[Line],
        mention: &Mention,
        alternatives: &[Target],
    ) -> Result<Reading, Error> {
        let read_for =
            |target, tried: &[Target]| self.read_part(lines, target, mention.line, tried);
        if self.options.target.is_some() {
            return read_for(self.options.target, &[]);
        }
        let first = mention.targets[0];
        let mut reading = match mention.strength {
            Strength::Incidental => read_for(None, &fit::likeliest(lines))?,
            Strength::Generation => return read_for(None, &mention.targets),
            Strength::Several => {
                let reading = read_for(None, &mention.targets)?;
                let mut sources = reading.descriptors.iter().map(|it| it.facts.processor);
                if sources.any(|source| source == ProcessorSource::Assumed) {
                    let question = Error::which_processor(mention.name, &mention.targets);
                    return Err(question.with_evidence(reading.evidence));
                }
                return Ok(reading);
            }
            _ => read_for(Some(first), &[])?,
        };
        if reading.has_own_targets {
            return Ok(reading);
        }
        let mut named = mention.targets.clone();
        for alternative in alternatives
            .iter()
            .filter(|alternative| mention.excludes(alternative.processor))
        {
            if !named.contains(alternative) && mention.strength < Strength::Declared {
                named.push(*alternative);
            }
        }
        let is_open = named.len() > 1 || mention.line.ends_with(labels::ASSUMED);
        // A build for several processors prints each kernel's counts once for each.
        if is_open && reading.shapes == [Shape::Remarks] {
            let readings = named
                .iter()
                .map(|&it| Ok(read_for(Some(it), &[])?.descriptors));
            let readings = readings.collect::<Result<_, Error>>()?;
            fit::assign_processors(&mut reading.descriptors, readings);
        }
        for descriptor in &mut reading.descriptors {
            let facts = &mut descriptor.facts;
            if is_open && mention.strength != Strength::Incidental {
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
        let header =
            (lines.iter()).find_map(|line| Header::parse(line.as_typed(line.uncommented())));
        let expanded_before = self.expanded.get();
        let read_for = |target| {
            self.expanded.set(expanded_before);
            choice::choose_in_part(&Input {
                lines,
                options: self.options,
                target,
                layout: self.options.layout.or(header.as_ref().map(|it| it.layout)),
                is_export: header.is_some(),
                features: mentions::assembler_features(command),
                expanded: self.expanded,
            })
        };
        let mut reading = match stated {
            Some(target) => read_for(target)?,
            None => fit::assume(tried, &read_for)?,
        };
        if let ([descriptor], Some(header)) = (&mut reading.descriptors[..], header) {
            (descriptor.facts.name, descriptor.facts.wave_size) = (header.name, header.wave_size);
            fill_from_comments(descriptor, lines);
        }
        Ok(reading)
    }
}

/// Takes the fields that an export gives in comments, as `id = value`, because its digits or directives cannot.
fn fill_from_comments(descriptor: &mut Descriptor, lines: &[Line]) {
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
