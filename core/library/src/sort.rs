//! The order of a table.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::str::FromStr;

use super::column::{Cell, Unit};
use super::name::ByAddress;
use super::{Column, Line, Row, UnknownColumn};

/// An order by one column. It parses from `vgprs`, `vgprs:asc` or `vgprs:desc`.
///
/// Unknown figures go last either way, and equal ones keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sort {
    /// What to sort by.
    pub column: &'static Column,
    /// Whether the least comes first.
    pub ascends: bool,
}

impl Sort {
    /// The worst case first; text from A to Z. In a comparison, the worst change first.
    pub fn by(column: &'static Column) -> Self {
        let ascends = matches!(column.unit(), None | Some(Unit::Waves));
        Self { column, ascends }
    }

    /// The other way round.
    pub fn reversed(self) -> Self {
        let ascends = !self.ascends;
        Self { ascends, ..self }
    }

    /// The places of all the lines, in this order.
    pub fn order(&self, lines: &[impl Line]) -> Vec<usize> {
        let rows = lines.iter().map(Line::row);
        let each = |key: fn(&Row) -> Option<u32>| {
            let keys = rows.clone().map(|row| key(row).map(i64::from));
            keys.collect()
        };
        let keys: Vec<Option<i64>> = match self.column.source {
            Cell::File => ranks(rows.map(|row| &row.file), |file| file),
            Cell::Symbol => ranks(rows.map(|row| &row.name), |name| name.symbol()),
            Cell::Demangled => ranks(rows.map(|row| &row.name), |name| name.shown()),
            Cell::Target => each(|row| Some(row.target.key())),
            Cell::Limiter | Cell::Advice => each(advice_key),
            Cell::IsUpperBound => each(|row| {
                let resources = &row.summary.resources;
                (resources.occupancy).map(|_| (!resources.occupancy_is_upper_bound).into())
            }),
            Cell::Figure(_) => lines.iter().map(|line| self.figure_key(line)).collect(),
        };
        let directed = |key: i64| if self.ascends { key } else { -key };
        let keys = keys.into_iter().map(|key| key.map_or(i64::MAX, directed));
        let mut keyed: Vec<(i64, usize)> = keys.zip(0..).collect();
        keyed.sort_by_key(|&(key, _)| key);
        keyed.into_iter().map(|(_, place)| place).collect()
    }

    /// The growth in a comparison, then the figure itself.
    fn figure_key(&self, line: &impl Line) -> Option<i64> {
        const HALF: i64 = 1 << 29;
        let figure = i64::from(self.column.number(&line.row().summary)?);
        let shift = line.change().and_then(|change| change.shift(self.column));
        let growth = shift.map_or(0, |shift| figure - i64::from(shift.before));
        Some((growth.clamp(-HALF, HALF) << 32) + figure)
    }
}

/// Kernels with the same limit together, the nearest to another wave first, and those at full occupancy last.
fn advice_key(row: &Row) -> Option<u32> {
    let limit = row.summary.limits?.iter().next()?;
    let excesses = row.summary.next_wave.iter().flat_map(|it| it.excesses());
    let excess = excesses.map(|(_, excess)| excess).max().unwrap_or(0);
    Some((limit as u32) << 24 | excess.min(0xff_ffff))
}

/// Each value's place in the alphabet. Long names are compared once, however many rows share them.
fn ranks<'a, T: ?Sized + 'a>(
    values: impl Iterator<Item = &'a Arc<T>>,
    text: fn(&T) -> &str,
) -> Vec<Option<i64>> {
    let (mut seen, mut distinct) = (ByAddress::new(), Vec::new());
    let number = |value: &'a Arc<T>| {
        seen.get(value, || {
            distinct.push((text(value), distinct.len()));
            distinct.len() - 1
        })
    };
    let numbers: Vec<usize> = values.map(number).collect();
    distinct.sort_unstable();
    let mut ranks = vec![0; distinct.len()];
    for (rank, equals) in (0..).zip(distinct.chunk_by(|a, b| a.0 == b.0)) {
        equals.iter().for_each(|&(_, number)| ranks[number] = rank);
    }
    numbers.iter().map(|&number| Some(ranks[number])).collect()
}

impl FromStr for Sort {
    type Err = UnknownColumn;

    fn from_str(text: &str) -> Result<Self, UnknownColumn> {
        let (id, ascends) = match text.rsplit_once(':') {
            Some((id, "asc")) => (id, true),
            Some((id, "desc")) => (id, false),
            _ => return Column::named(text).map(Self::by),
        };
        let column = Column::named(id)?;
        Ok(Self { column, ascends })
    }
}
