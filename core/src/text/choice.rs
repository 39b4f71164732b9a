//! The readers, and the one place that chooses among their candidates.

use super::hunks::read_each;
use super::reading::{Candidate, Evidence, Input, Outcome, Reading, Shape};
use super::{Error, ErrorKind, buffer, counts, dump, fields, source};
use crate::layout::Layout;

struct Reader {
    read: fn(&Input) -> Outcome,
    /// The strongest evidence that it gives. It is not asked once a candidate has as much.
    at_best: Evidence,
    /// The evidence that one of its mistakes stands on: only a stronger candidate sets the mistake aside.
    mistakes: Evidence,
    /// Whether what it finds is kept beside a stronger reading of the same lines.
    joins: fn(&Input, &Reading) -> bool,
}

const fn reader(read: fn(&Input) -> Outcome, at_best: Evidence) -> Reader {
    Reader {
        read,
        at_best,
        mistakes: at_best,
        joins: |_, _| false,
    }
}

/// By falling evidence.
const READERS: &[Reader] = &[
    reader(source::read, Evidence::Syntax),
    Reader {
        // A test often checks the directives under one prefix and their bytes under another.
        joins: |input, best| input.lines.iter().any(|line| line.prefix != 0) && !is_shader(best),
        ..reader(dump::read_rows, Evidence::Places)
    },
    Reader {
        // A driver's log can hold a shader's registers and the buffers in its SGPRs.
        joins: |_, best| is_shader(best),
        ..reader(buffer::read_sgprs, Evidence::Places)
    },
    reader(|it| read_each(it, counts::read_metadata), Evidence::Labels),
    reader(|it| read_each(it, counts::read_comments), Evidence::Labels),
    Reader {
        joins: is_dump,
        ..reader(|it| read_each(it, counts::read_remarks), Evidence::Labels)
    },
    Reader {
        joins: is_dump,
        ..reader(
            |it| read_each(it, counts::read_statistics),
            Evidence::Labels,
        )
    },
    reader(counts::read_table, Evidence::Labels),
    Reader {
        // Stray numbers beside anything else are no mistake.
        mistakes: Evidence::Constant,
        joins: has_only_counts,
        ..reader(dump::read_bare, Evidence::Digits)
    },
    Reader {
        joins: |input, best| has_only_counts(input, best) && input.mentions(&["rsrc"]),
        ..reader(fields::read, Evidence::RegisterNames)
    },
    reader(counts::read_phrases, Evidence::Phrases),
    reader(buffer::read_moves, Evidence::CommonNames),
    reader(fields::read_constant, Evidence::Constant),
];

fn is_shader(reading: &Reading) -> bool {
    reading.descriptors[0].layout() == Layout::Registers
}

fn is_dump(_: &Input, reading: &Reading) -> bool {
    matches!(reading.shapes[..], [Shape::Dump(_)])
}

/// Such a report may go on to give a descriptor's words.
fn has_only_counts(_: &Input, reading: &Reading) -> bool {
    matches!(
        reading.shapes[..],
        [Shape::Remarks | Shape::Table | Shape::Metadata]
    )
}

/// The reading with the strongest evidence, with those that join it. It is empty if no reader saw its shape.
pub(super) fn choose(input: &Input) -> Result<Reading, Error> {
    let mut best: Option<(Evidence, Result<Reading, Error>)> = None;
    let mut explanation = None;
    for reader in READERS {
        let (evidence, result) = match &mut best {
            Some((strongest, standing)) if *strongest >= reader.at_best => {
                if let Ok(reading) = standing {
                    accompany(reader, input, reading)?;
                }
                continue;
            }
            _ => match (reader.read)(input) {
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
        (Some((_, result)), _) => result,
        (None, None) => Ok(Reading::default()),
    }
}

fn accompany(reader: &Reader, input: &Input, reading: &mut Reading) -> Result<(), Error> {
    if !(reader.joins)(input, reading) {
        return Ok(());
    }
    match (reader.read)(input) {
        Ok(Some(other)) if other.evidence == reader.at_best => reading.join(other.reading),
        Err(error) if error.kind == ErrorKind::Limit => Err(error),
        Err(error) if error.kind == ErrorKind::Mistake && reader.mistakes == Evidence::Places => {
            Err(error)
        }
        _ => Ok(()),
    }
}
