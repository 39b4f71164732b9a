//! Words and conditions that choose among the lines of a table. `docs/library.md` has the language.

mod parse;
mod terms;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::analysis::{Limit, Severity};
use kdscope_model::descriptor::{NameMatch, SoughtName};
use kdscope_model::target::Target;
use memchr::memmem::Finder;

use super::column::Cell;
use super::name::ByAddress;
use super::{Cause, Column, Line, Row, Stage, Value, Verdict};

/// Words and conditions, all of which a line has to meet: `attn vgpr_spills>0 occupancy<=2`.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    words: Vec<Word>,
    conditions: Vec<Condition>,
}

/// A mistake in a filter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FilterError {
    /// The bytes of the term at fault.
    pub span: Range<usize>,
    /// What is wrong, and what to write.
    pub message: String,
}

/// What a filter let through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The places of the lines that match.
    pub places: Vec<usize>,
    /// How many others may yet match, once their columns have been read. While there are any, "no match" would be a lie.
    pub undecided: usize,
}

#[derive(Clone, Debug)]
struct Word {
    /// In lower case.
    finder: Finder<'static>,
    /// For a word of C++, which another demangler may have spelt.
    name: Option<SoughtName>,
    is_negated: bool,
}

#[derive(Clone, Debug)]
struct Condition {
    /// Any of them will do.
    tests: Vec<Test>,
    is_negated: bool,
}

#[derive(Clone, Debug)]
enum Test {
    Number(&'static Column, Range<u64>),
    /// In lower case.
    Contains(&'static Column, String),
    Flag(&'static Column, bool),
    Target(Target),
    /// `None` for full occupancy.
    Limiter(Option<Limit>),
    Rule(&'static str),
    Edited,
    Close,
    Flagged,
    Verdict(Verdict),
    Cause(Cause),
    /// The column, and whether it got worse rather than better.
    Moved(&'static Column, bool),
}

impl Test {
    fn stage(&self) -> Stage {
        match self {
            Self::Number(column, _) | Self::Contains(column, _) | Self::Flag(column, _) => {
                column.stage
            }
            Self::Limiter(_) | Self::Close | Self::Cause(_) => Stage::Metadata,
            Self::Rule(_) | Self::Flagged => Stage::Complete,
            Self::Target(_) | Self::Edited | Self::Verdict(_) | Self::Moved(..) => {
                Stage::Descriptor
            }
        }
    }

    /// `None` where the line has no such value.
    fn holds(&self, line: &impl Line, seen: &mut ByAddress<bool>) -> Option<bool> {
        let row = line.row();
        let summary = &row.summary;
        Some(match *self {
            Self::Number(column, ref range) => range.contains(&column.number(summary)?.into()),
            Self::Contains(column, ref part) => {
                let has_part = || match column.value(row) {
                    Value::Text(text) => text.to_ascii_lowercase().contains(part),
                    _ => false,
                };
                match column.source {
                    Cell::File => seen.get(&row.file, has_part),
                    Cell::Symbol | Cell::Demangled => seen.get(&row.name, has_part),
                    _ => has_part(),
                }
            }
            Self::Flag(column, wanted) => match column.value(row) {
                Value::Flag(flag) => flag == wanted,
                _ => return None,
            },
            Self::Target(target) => row.target.known().is_some_and(|own| target.selects(&own)),
            Self::Limiter(Some(limit)) => summary.limits?.has(limit),
            Self::Limiter(None) => summary.limits?.iter().next().is_none(),
            Self::Rule(id) => summary.findings?.has(id),
            Self::Edited => row.is_edited,
            Self::Close => summary.is_close_to_another_wave(),
            Self::Flagged => summary.findings?.worst() > Some(Severity::Note),
            Self::Verdict(verdict) => line.change()?.verdict == verdict,
            Self::Cause(cause) => line.change()?.cause() == Some(cause),
            Self::Moved(column, is_worse) => {
                (line.change()?.shift(column)).is_some_and(|shift| shift.is_worse() == is_worse)
            }
        })
    }
}

impl Filter {
    /// Reads a filter for rows.
    pub fn parse(text: &str) -> Result<Self, FilterError> {
        parse::filter(text, false)
    }

    /// Reads a filter for the lines of a comparison, which also knows `verdict=`, `cause=`, `worse=` and `better=`.
    pub fn parse_for_changes(text: &str) -> Result<Self, FilterError> {
        parse::filter(text, true)
    }

    /// Whether a filter's text has this term, so that the count or bar that stands for it is drawn as chosen.
    pub fn has_term(text: &str, term: &str) -> bool {
        terms::split(text).any(|own| own.is_spelt(term))
    }

    /// A filter's text after a click on the count or bar that stands for `term`: without the term if
    /// it is there, else with it in place of any other on the same column.
    pub fn toggle_term(text: &str, term: &str) -> String {
        let subject = terms::split(term).next().and_then(|it| it.subject());
        let is_replaced = |own: &terms::Term| {
            own.is_spelt(term) || (subject.is_some() && own.subject() == subject)
        };
        let others = terms::split(text).filter(|own| !is_replaced(own));
        let mut kept = Vec::from_iter(others.map(|own| &text[own.span]));
        if !Self::has_term(text, term) {
            kept.push(term);
        }
        kept.join(" ")
    }

    /// How far a file has to be read for it.
    pub fn stage(&self) -> Stage {
        let tests = self.conditions.iter().flat_map(|it| &it.tests);
        tests.map(Test::stage).max().unwrap_or(Stage::Descriptor)
    }

    /// Whether it asks about the [occupancy](Column::depends_on_occupancy).
    pub fn depends_on_occupancy(&self) -> bool {
        let mut tests = self.conditions.iter().flat_map(|it| &it.tests);
        tests.any(|test| match test {
            Test::Number(column, _) | Test::Contains(column, _) | Test::Flag(column, _) => {
                column.depends_on_occupancy()
            }
            _ => false,
        })
    }

    /// The columns of numbers that its conditions are about.
    pub fn columns(&self) -> impl Iterator<Item = &'static Column> {
        let tests = self.conditions.iter().flat_map(|it| &it.tests);
        tests.filter_map(|test| match test {
            Test::Number(column, _) => Some(*column),
            _ => None,
        })
    }

    /// Whether one line matches.
    pub fn admits(&self, line: &impl Line) -> bool {
        Search::new(self).judge(line) == Some(true)
    }

    /// Those of `order` whose lines match.
    pub fn select(&self, lines: &[impl Line], order: &[usize]) -> Selection {
        let mut search = Search::new(self);
        // In the order of memory, which is several times faster than that of a sort.
        let answers = Vec::from_iter(lines.iter().map(|line| search.judge(line)));
        let with = |answer| {
            let answers = &answers;
            order.iter().filter(move |&&place| answers[place] == answer)
        };
        Selection {
            places: with(Some(true)).copied().collect(),
            undecided: with(None).count(),
        }
    }
}

/// One run of a filter, which searches each distinct name once.
struct Search<'a> {
    filter: &'a Filter,
    /// A bit for each word that a name or a file's name has.
    words_in: ByAddress<u64>,
    /// For each test of each condition.
    seen: Vec<Vec<ByAddress<bool>>>,
}

impl<'a> Search<'a> {
    fn new(filter: &'a Filter) -> Self {
        let empty = |it: &Condition| it.tests.iter().map(|_| ByAddress::new()).collect();
        Self {
            filter,
            words_in: ByAddress::new(),
            seen: filter.conditions.iter().map(empty).collect(),
        }
    }

    /// `None` while that depends on a column that is still being read.
    fn judge(&mut self, line: &impl Line) -> Option<bool> {
        let row = line.row();
        let mut is_decided = true;
        for (condition, seen) in self.filter.conditions.iter().zip(&mut self.seen) {
            let answers = condition.tests.iter().zip(seen);
            let any = answers.fold(None, |any, (test, seen)| any.max(test.holds(line, seen)));
            if any != Some(!condition.is_negated) {
                let is_pending = |test: &Test| row.summary.stage < test.stage();
                if !condition.tests.iter().any(is_pending) {
                    return Some(false);
                }
                is_decided = false;
            }
        }
        match self.has_words(row) {
            true => is_decided.then_some(true),
            false => Some(false),
        }
    }

    fn has_words(&mut self, row: &Row) -> bool {
        let words = &self.filter.words;
        if words.is_empty() {
            return true;
        }
        let bits = |has: &dyn Fn(&Word) -> bool| {
            (words.iter()).fold(0, |bits, word| bits << 1 | u64::from(has(word)))
        };
        let within = |text: &str| bits(&|word| word.finder.find(text.as_bytes()).is_some());
        let respelt = |word: &Word| {
            (word.name.as_ref()).is_some_and(|it| row.name.rate(it) > NameMatch::None)
        };
        let in_name =
            (self.words_in).get(&row.name, || within(row.name.searchable()) | bits(&respelt));
        let in_file = (self.words_in).get(&row.file, || within(&row.file.to_ascii_lowercase()));
        in_name | in_file == bits(&|word| !word.is_negated)
    }
}
