//! The readers, and the one place that chooses among their candidates.

use alloc::vec::Vec;
use core::cmp::Ordering;

use bumpalo::Bump;
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;

use super::error::{Error, ErrorKind};
use super::evidence::Evidence;
use super::log::RuntimeLog;
use super::program::Expanded;
use super::readers::{
    buffer, compiler, digits, directives, log, mesa, metadata, named_values, own, pal, phrases,
    rows, table,
};
use super::reading::{Candidate, Input, Outcome, Reading, Shape};
use super::text_kind;
use super::wrapping::{self, Form, Line, Lines, PrefixCut};

/// A reader's function, by what it is given.
#[derive(Clone, Copy)]
enum Read {
    /// The lines as they were pasted.
    Lines(fn(&Input) -> Outcome),
    /// The lines after the assembler has expanded them, and the program that they make.
    Assembly(fn(&Input, &Expanded) -> Outcome),
}

struct Reader {
    read: Read,
    /// The strongest evidence that it gives. It is not asked once a candidate has as much.
    at_best: Evidence,
    /// The evidence that its errors count as. Only a stronger candidate overrides such an error.
    mistakes: Evidence,
    /// Whether what it finds is kept beside a stronger reading of the same lines.
    joins: fn(&Input, &Reading) -> bool,
}

const fn reader(read: Read, at_best: Evidence) -> Reader {
    Reader {
        read,
        at_best,
        mistakes: at_best,
        joins: |_, _| false,
    }
}

/// The readers of kdscope's own output, the most complete form first. Such text names its own targets,
/// so they get it whole, before it is cut into parts.
const OWN_OUTPUT_READERS: [fn(&[Line]) -> Outcome; 4] = [
    own::links::read,
    own::json::read,
    own::report::read,
    own::listing::read,
];

/// The readers of one part, by falling evidence.
const READERS: &[Reader] = &[
    reader(Read::Assembly(directives::read), Evidence::Syntax),
    reader(Read::Assembly(pal::read), Evidence::Syntax),
    Reader {
        // A test often checks the directives under one prefix and their bytes under another.
        joins: |input, best| input.lines.iter().any(|line| line.prefix != 0) && !is_shader(best),
        ..reader(Read::Lines(rows::read), Evidence::Offsets)
    },
    Reader {
        // A driver's log can hold a shader's registers and the buffers in its SGPRs.
        joins: |_, best| is_shader(best),
        ..reader(Read::Lines(buffer::read_sgprs), Evidence::Offsets)
    },
    reader(Read::Lines(metadata::read), Evidence::Labels),
    reader(Read::Lines(compiler::read_comments), Evidence::Labels),
    Reader {
        joins: is_dump,
        ..reader(Read::Lines(compiler::read_remarks), Evidence::Labels)
    },
    Reader {
        joins: is_dump,
        ..reader(Read::Lines(mesa::read), Evidence::Labels)
    },
    reader(Read::Lines(table::read), Evidence::Labels),
    Reader {
        // Any other candidate overrides an error about stray numbers.
        mistakes: Evidence::Constant,
        joins: has_only_counts,
        ..reader(Read::Lines(digits::read), Evidence::Digits)
    },
    Reader {
        joins: |input, best| has_only_counts(input, best) && input.mentions(&["rsrc"]),
        ..reader(Read::Lines(named_values::read), Evidence::RegisterNames)
    },
    reader(Read::Lines(phrases::read), Evidence::Phrases),
    reader(Read::Lines(buffer::read_moves), Evidence::CommonNames),
    reader(Read::Lines(named_values::read_constant), Evidence::Constant),
];

fn is_shader(reading: &Reading) -> bool {
    reading.descriptors[0].layout().row().is_keyed()
}

fn is_dump(_: &Input, reading: &Reading) -> bool {
    matches!(reading.shapes[..], [Shape::Dump(_)])
}

/// Whether it is a report of counts, which a descriptor's words or bytes may follow.
fn has_only_counts(_: &Input, reading: &Reading) -> bool {
    matches!(
        reading.shapes[..],
        [Shape::Remarks | Shape::Table | Shape::Metadata]
    )
}

/// All that a text holds.
pub type Attempt = Result<(Reading, Option<RuntimeLog>), Error>;

fn evidence_of(attempt: &Attempt) -> Option<Evidence> {
    match attempt {
        Ok((reading, _)) => reading.evidence.or(Some(Evidence::Labels)),
        Err(error) => error.evidence,
    }
}

/// Cuts lines into parts, and returns what they hold and the first failure among them.
type ReadParts<'a> = &'a dyn Fn(&Lines) -> Result<(Reading, Option<Error>), Error>;

/// Makes the choices that are about a whole text: its form, and whether it is kdscope's own output.
pub struct TextChooser<'a> {
    /// The target that the options give.
    pub target: Option<Target>,
    /// Whether the text has a sign of a log.
    pub may_be_log: bool,
    pub read_parts: ReadParts<'a>,
}

impl TextChooser<'_> {
    /// Reads a text as it stands, or without the prefixes that a log put before its lines.
    pub fn choose(&self, form: &Form) -> Attempt {
        let read = |form: &Form| self.read_form(form);
        let mut best = read(form);
        for cut in form.prefix_cuts() {
            if best.as_ref().is_err_and(|it| it.kind == ErrorKind::Limit) {
                break;
            }
            let without = read(&cut.form);
            if is_log_prefix(&best, &without, &cut, &read) {
                // What passes for a prefix may be a log's own words, as when each line starts `Memory Fault Error`.
                let log = best.ok().and_then(|it| it.1);
                let is_foreign =
                    cut.is_stamp || cut.covers_all() && !log::may_be_in(cut.first_prefix);
                best = without.map(|(reading, own)| match is_foreign {
                    true => (reading, own.or(log)),
                    false => (reading, log.or(own)),
                });
            }
        }
        best
    }

    fn read_form(&self, form: &Form) -> Attempt {
        let all = &wrapping::strip(form)?;
        let (mut reading, failure) = match self.read_own_output(all) {
            // Its words about a crash are no log.
            Ok(Some(reading)) => return Ok((reading, None)),
            Err(error) if error.kind != ErrorKind::Nothing => return Err(error),
            own => {
                let (reading, failure) = (self.read_parts)(all)?;
                (reading, own.err().or(failure))
            }
        };
        // A log is kept beside whatever else was read. The comments of a packet's export are none.
        let has_packet =
            (reading.descriptors.iter()).any(|it| it.layout() == Layout::DispatchPacket);
        let log = self
            .may_be_log
            .then(|| log::read(all, self.target))
            .flatten();
        let log = log.filter(|it| !has_packet || it.packet.facts.crash.is_some());
        match failure {
            Some(error) if error.kind == ErrorKind::WhichProcessor => return Err(error),
            _ if log.is_some() => reading.recognise(Shape::Log),
            _ if !reading.descriptors.is_empty() => {}
            Some(error) => return Err(error),
            None => return Err(text_kind::no_descriptor(form.is_blank(), &all.lines)),
        }
        Ok((reading, log))
    }

    fn read_own_output(&self, all: &Lines) -> Result<Option<Reading>, Error> {
        let mut explanation = None;
        for read in OWN_OUTPUT_READERS.iter().filter(|_| !all.is_source) {
            match read(&all.lines) {
                Ok(None) => {}
                Ok(Some(Candidate {
                    evidence,
                    mut reading,
                })) => {
                    reading.evidence = Some(evidence);
                    if let Some(chosen) = self.target {
                        reading.overrule_unless_selected(chosen);
                    }
                    return Ok(Some(reading));
                }
                Err(error) if error.kind == ErrorKind::Nothing => {
                    explanation = explanation.or(Some(error))
                }
                Err(error) => return Err(error.with_evidence(Some(Evidence::Syntax))),
            }
        }
        explanation.map_or(Ok(None), Err)
    }
}

/// Whether a shared prefix is a log's, and not a macro's name or a table's first column. It is if the text
/// does not read with it, or if all that is read lies behind it.
fn is_log_prefix(
    whole: &Attempt,
    cut: &Attempt,
    unprefixed: &PrefixCut,
    read: &dyn Fn(&Form) -> Attempt,
) -> bool {
    let count = |attempt: &Attempt| attempt.as_ref().map_or(0, |it| it.0.descriptors.len());
    let part = |had_prefix| evidence_of(&read(&unprefixed.part(had_prefix)));
    let (with, without) = (evidence_of(whole), evidence_of(cut));
    // Line numbers pass for a dump's offsets, and for stray digits.
    let may_be_numbers = with == Some(Evidence::Offsets) && (cut.is_ok() || whole.is_err())
        || with <= Some(Evidence::Constant);
    match with.cmp(&without) {
        Ordering::Less => true,
        _ if with.is_none() || unprefixed.covers_all() && may_be_numbers => true,
        Ordering::Greater => may_be_numbers && part(false).is_none(),
        Ordering::Equal if unprefixed.covers_all() => true,
        Ordering::Equal if whole.is_ok() && count(cut) > count(whole) => true,
        Ordering::Equal => part(true) >= with && (unprefixed.is_stamp || part(false) < with),
    }
}

/// Reads one part. The reading is empty if no reader saw its shape.
///
/// Each hunk of a diff is read by itself, since the lines between two may end one kernel and begin another.
pub fn choose_in_part(input: &Input) -> Result<Reading, Error> {
    if !input.lines.iter().any(|line| line.opens_hunk) {
        return choose_reader(input);
    }
    let (mut results, mut explanation) = (Vec::new(), None);
    for lines in input.lines.split(|line| line.opens_hunk) {
        match choose_reader(&Input { lines, ..*input }) {
            Err(error) if error.kind == ErrorKind::Limit => return Err(error),
            Err(error) if error.kind == ErrorKind::Nothing => {
                explanation = explanation.or(Some(error))
            }
            Err(error) => results.push((error.evidence, Err(error))),
            Ok(reading) if reading.descriptors.is_empty() => {}
            // Each row is a kernel of its own, and needs the header.
            Ok(reading) if reading.shapes == [Shape::Table] => return choose_reader(input),
            Ok(reading) => results.push((reading.evidence, Ok(reading))),
        }
    }
    let Some(strongest) = results.iter().map(|result| result.0).max() else {
        return explanation.map_or(Ok(Reading::default()), Err);
    };
    // A hunk of instructions may have stray numbers in it.
    let least = strongest.min(Some(Evidence::RegisterNames));
    let mut whole = Reading::default();
    for (_, result) in results.into_iter().filter(|result| result.0 >= least) {
        whole.join(result?)?;
    }
    Ok(whole)
}

/// The reading with the strongest evidence, with those that join it.
fn choose_reader(input: &Input) -> Result<Reading, Error> {
    let arena = Bump::new();
    let source = Expanded::of(input, &arena);
    let ask = |reader: &Reader| match reader.read {
        Read::Lines(read) => read(input),
        Read::Assembly(read) => {
            let source = source.as_ref().map_err(Error::clone)?;
            read(
                &Input {
                    lines: &source.lines,
                    ..*input
                },
                source,
            )
        }
    };
    let mut best: Option<(Evidence, Result<Reading, Error>)> = None;
    let mut explanation = None;
    for reader in READERS {
        let (evidence, result) = match &mut best {
            Some((strongest, standing)) if *strongest >= reader.at_best => {
                if let Ok(reading) = standing
                    && (reader.joins)(input, reading)
                {
                    join_weaker(reader, ask(reader), reading)?;
                }
                continue;
            }
            _ => match ask(reader) {
                Ok(None) => continue,
                Ok(Some(Candidate { evidence, reading })) => (evidence, Ok(reading)),
                Err(error) if error.kind == ErrorKind::Limit => return Err(error),
                Err(error) if error.kind == ErrorKind::Nothing => {
                    explanation = explanation.or(Some(error));
                    continue;
                }
                Err(error) => (reader.mistakes, Err(error)),
            },
        };
        if best
            .as_ref()
            .is_none_or(|(strongest, _)| *strongest < evidence)
        {
            best = Some((evidence, result));
        }
    }
    match (best, explanation) {
        (Some((Evidence::Constant, Err(_))) | None, Some(explanation)) => Err(explanation),
        (Some((evidence, Err(error))), _) => Err(error.with_evidence(Some(evidence))),
        (Some((evidence, Ok(mut reading))), _) => {
            reading.evidence = Some(evidence);
            if matches!(reading.shapes[..], [Shape::NamedValues | Shape::Dump(_)]) {
                phrases::note_unused(input, &mut reading.notes);
            }
            Ok(reading)
        }
        (None, None) => Ok(Reading::default()),
    }
}

/// Adds what a weaker reader found, if it has the best evidence that this reader can give.
fn join_weaker(reader: &Reader, outcome: Outcome, reading: &mut Reading) -> Result<(), Error> {
    match outcome {
        Ok(Some(other)) if other.evidence == reader.at_best => reading.join(other.reading),
        Err(error) if error.kind == ErrorKind::Limit => Err(error),
        Err(error) if error.kind == ErrorKind::Mistake && reader.mistakes == Evidence::Offsets => {
            Err(error.with_evidence(Some(Evidence::Offsets)))
        }
        _ => Ok(()),
    }
}
