use std::ops::RangeInclusive;
use std::rc::Rc;

use kdscope_library::{
    self as library, Column, Comparison, Filter, Group, Line, Row, RowTarget, Selection, Sort,
};
use kdscope_present::Labels;
use kdscope_report as report;

use crate::shared::Shared;

const LONG_SYMBOL: usize = 40;

/// What a table is of. The core does the work on either kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Lines {
    Kernels(Shared<Vec<Row>>),
    Changes(Shared<Comparison>),
}

impl Default for Lines {
    fn default() -> Self {
        Self::Kernels(Shared::default())
    }
}

/// Evaluates `$work` with `$slice` as the slice of either kind of line.
macro_rules! with_slice {
    ($lines:expr, $slice:ident => $work:expr) => {
        match $lines {
            Lines::Kernels(rows) => {
                let $slice = &rows[..];
                $work
            }
            Lines::Changes(comparison) => {
                let $slice = &comparison.changes[..];
                $work
            }
        }
    };
}

impl Lines {
    pub fn count(&self) -> usize {
        with_slice!(self, lines => lines.len())
    }

    pub fn get(&self, place: usize) -> &dyn Line {
        with_slice!(self, lines => &lines[place])
    }

    pub fn are_changes(&self) -> bool {
        matches!(self, Self::Changes(_))
    }

    pub fn range(&self, group: &Group, column: &Column) -> Option<RangeInclusive<u32>> {
        with_slice!(self, lines => group.range(lines, column))
    }

    /// By their symbols, as the names may not be demangled yet.
    pub(super) fn has_long_names(&self) -> bool {
        (0..self.count()).any(|place| self.get(place).row().name.symbol().len() > LONG_SYMBOL)
    }

    pub(super) fn has_changed_targets(&self) -> bool {
        let mut pairs = (0..self.count()).filter_map(|place| self.get(place).change()?.rows());
        pairs.any(|[old, new]| old.target != new.target)
    }

    pub(crate) fn labels(&self) -> Shared<Labels> {
        Shared::new(with_slice!(self, lines => Labels::new(lines)))
    }

    pub(super) fn write(&self, table: &report::Table, places: &[usize]) -> String {
        with_slice!(self, lines => places.iter().map(|&it| table.line(&lines[it])).collect())
    }

    pub(super) fn order(&self, sort: Option<Sort>) -> Vec<usize> {
        match sort {
            Some(sort) => with_slice!(self, lines => sort.order(lines)),
            None => (0..self.count()).collect(),
        }
    }

    pub(super) fn select(&self, filter: &Filter, order: &[usize]) -> Selection {
        with_slice!(self, lines => filter.select(lines, order))
    }

    pub(super) fn group(&self, places: &[usize]) -> Vec<Group> {
        with_slice!(self, lines => library::group(lines, places))
    }

    pub(super) fn targets(&self) -> Vec<(RowTarget, usize)> {
        let order = self.order(Column::named("target").ok().map(Sort::by));
        let target = |place| self.get(place).row().target;
        let runs = order.chunk_by(|&a, &b| target(a) == target(b));
        runs.map(|run| (target(run[0]), run.len())).collect()
    }

    /// The filter without its faulty terms, so that one half typed does not empty the table, and
    /// what is wrong with the first of those.
    pub(super) fn parse(&self, text: &str) -> (Filter, Option<Rc<str>>) {
        let parse = match self {
            Self::Kernels(_) => Filter::parse,
            Self::Changes(_) => Filter::parse_for_changes,
        };
        let (mut text, mut mistake) = (text.to_owned(), None);
        loop {
            match parse(&text) {
                Ok(filter) => return (filter, mistake),
                Err(error) => {
                    mistake.get_or_insert(error.message.into());
                    text.replace_range(error.span, " ");
                }
            }
        }
    }
}
