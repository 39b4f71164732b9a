//! Tightens the bounds of a value by working it out for each work-item that can be active.
//!
//! Ranges lose what two parts of an address have in common, and know nothing of the comparisons that turned lanes off.

use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::bounds::Bounds;
use super::inputs::Inputs;
use super::pool::Pool;
use super::value::{Content, Expression, ValueId};
use crate::operation::Binary;
use crate::place::Place;

/// Groups with more ids than this are left to the ranges.
const MOST_ITEMS: usize = 8 << 10;
/// The values that are worked out for one kernel, each counted once for every work-item.
const MOST_WORK: usize = 1 << 19;
/// How deep an expression is followed.
const DEEPEST: usize = 48;

/// v0, v1 and v2, and the fields of v0.
pub(super) fn ids() -> Inputs {
    let field = |first_bit| Inputs::of_field(Place::VGPRS, first_bit);
    field(0)
        | field(10)
        | field(20)
        | Inputs::of(Place::VGPRS.plus(1u8))
        | Inputs::of(Place::VGPRS.plus(2u8))
}

/// A value for each work-item.
type Column = Rc<[u32]>;

pub(crate) struct WorkItems {
    ids: Vec<[u32; 3]>,
    is_packed: bool,
    /// `None` for a value that depends on more than the ids.
    columns: HashMap<ValueId, Option<Column>>,
    work_left: usize,
}

impl WorkItems {
    /// Every id that a group can have. The largest of `sizes` is also the most work-items in all.
    pub fn new(sizes: [u16; 3], is_packed: bool) -> Option<Self> {
        let ([x, y, z], most) = (sizes.map(u32::from), u32::from(sizes.into_iter().max()?));
        let rows = (0..z).flat_map(|z| (0..y.min(most / (z + 1))).map(move |y| (y, z)));
        let all =
            rows.flat_map(|(y, z)| (0..x.min(most / (z + 1) / (y + 1))).map(move |x| [x, y, z]));
        let ids = Vec::from_iter(all.take(MOST_ITEMS + 1));
        (ids.len() <= MOST_ITEMS).then(|| Self {
            ids,
            is_packed,
            columns: HashMap::new(),
            work_left: MOST_WORK,
        })
    }

    /// Whether a value is worked out from the ids.
    pub fn may_bound(pool: &Pool, id: ValueId) -> bool {
        pool[id].expression != Expression::Opaque && pool[id].inputs.intersects(ids())
    }

    fn spend(&mut self) -> Option<()> {
        self.work_left = self.work_left.checked_sub(self.ids.len())?;
        Some(())
    }

    fn column(&mut self, pool: &Pool, id: ValueId, depth: usize) -> Option<Column> {
        if let Some(known) = self.columns.get(&id) {
            return known.clone();
        }
        let column = self.work_out(pool, id, depth.checked_sub(1)?);
        self.columns.insert(id, column.clone());
        column
    }

    fn work_out(&mut self, pool: &Pool, id: ValueId, depth: usize) -> Option<Column> {
        let value = &pool[id];
        match (
            value.content.bounds().constant(),
            value.expression,
            value.content,
        ) {
            (Some(constant), ..) => Some(self.ids.iter().map(|_| constant).collect()),
            (_, Expression::Start(place), Content::Number(_)) => Some(match self.is_packed {
                true => self
                    .ids
                    .iter()
                    .map(|[x, y, z]| x | y << 10 | z << 20)
                    .collect(),
                false => self
                    .ids
                    .iter()
                    .map(|it| it[usize::from(place.0 - Place::VGPRS.0)])
                    .collect(),
            }),
            (_, Expression::Binary(operation, a, b), _) => {
                let (a, b) = (self.column(pool, a, depth)?, self.column(pool, b, depth)?);
                self.spend()?;
                Some(
                    a.iter()
                        .zip(&*b)
                        .map(|(&a, &b)| operation.apply(a, b))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// For each work-item, whether it can have its bit in a mask or pass a guard. `None` if any can.
    fn passing(&mut self, pool: &Pool, mask: ValueId, depth: usize) -> Option<Vec<bool>> {
        let depth = depth.checked_sub(1)?;
        self.spend()?;
        match pool[mask].expression {
            Expression::Guard(a, b) | Expression::Binary(Binary::And, a, b) => {
                let both = [a, b]
                    .map(|it| self.passing(pool, it, depth))
                    .into_iter()
                    .flatten();
                both.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a & b).collect())
            }
            Expression::Binary(Binary::Or, a, b) => {
                let (a, b) = (self.passing(pool, a, depth)?, self.passing(pool, b, depth)?);
                Some(a.iter().zip(b).map(|(a, b)| a | b).collect())
            }
            Expression::Compare(relation, a, b, _) => {
                let [a, b] = [a, b].map(|it| {
                    (
                        self.column(pool, it, depth),
                        relation.range(pool.bounds(it)),
                    )
                });
                let at = |(column, span): &(Option<Column>, (i64, i64)), item: usize| match column {
                    Some(column) if relation.is_signed => {
                        ((column[item] as i32).into(), (column[item] as i32).into())
                    }
                    Some(column) => (column[item].into(), column[item].into()),
                    None => *span,
                };
                Some(
                    (0..self.ids.len())
                        .map(|item| relation.may_hold(at(&a, item), at(&b, item)))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// The bounds of a value in the lanes that passed a guard. `None` if no work-item can.
    pub fn bounds(&mut self, pool: &Pool, id: ValueId, guard: ValueId) -> Option<Bounds> {
        let passing = self
            .passing(pool, guard, DEEPEST)
            .unwrap_or_else(|| alloc::vec![true; self.ids.len()]);
        passing
            .contains(&true)
            .then(|| self.bounds_among(pool, id, &passing, DEEPEST))
    }

    fn bounds_among(&mut self, pool: &Pool, id: ValueId, passing: &[bool], depth: usize) -> Bounds {
        let known = pool.bounds(id);
        if depth == 0 || !pool[id].inputs.intersects(ids()) || self.spend().is_none() {
            return known;
        }
        match (self.column(pool, id, depth), pool[id].expression) {
            (Some(column), _) => {
                let values = column
                    .iter()
                    .zip(passing)
                    .filter(|it| *it.1)
                    .map(|it| *it.0);
                let (min, max, ones) = values
                    .fold((i32::MAX, i32::MIN, 0), |(min, max, ones), it| {
                        (min.min(it as i32), max.max(it as i32), ones | it)
                    });
                Bounds::new(min.into(), max.into(), ones)
            }
            (None, Expression::Binary(operation, a, b)) => {
                let [a, b] = [a, b].map(|it| self.bounds_among(pool, it, passing, depth - 1));
                a.combine(operation, b)
            }
            _ => known,
        }
    }
}
