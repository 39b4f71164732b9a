//! Conditions whose outcome is known: SCC, and the lane masks that choose between two sources.

use super::bounds::Bounds;
use super::execute::Results;
use super::machine::Machine;
use super::value::{Content, ValueId};
use crate::Operand;
use crate::operation::Relation;
use crate::place::Place;

impl Machine<'_> {
    /// `unknown` has what the instruction's results were made from.
    fn set_scc(&mut self, bit: bool, unknown: ValueId, results: &mut Results) -> Option<()> {
        let operands = self.step.instruction.operands();
        let scc = (operands.iter()).find(|it| it.place == Place::SCC && it.is_written())?;
        let content = Content::Number(Bounds::exactly(bit.into()));
        let value = self.pool.opaque(content, self.pool[unknown].inputs);
        results.set(scc, 0, value);
        Some(())
    }

    pub(super) fn scalar_comparison(
        &mut self,
        relation: Relation,
        sources: [&Operand; 2],
        unknown: ValueId,
        results: &mut Results,
    ) -> Option<()> {
        let [a, b] = sources.map(|source| match source.place {
            Place::IMMEDIATE if !relation.is_signed => {
                Bounds::exactly((source.number as u16).into())
            }
            _ => {
                let value = self.source(source, 0);
                self.pool.bounds(value)
            }
        });
        let [a, b] = [a, b].map(|it| relation.range(it));
        let [may_hold, may_fail] = [relation, relation.negated()].map(|it| it.may_hold(a, b));
        (may_hold != may_fail).then(|| self.set_scc(may_hold, unknown, results))?
    }

    /// Scalar shifts and bitwise operations set SCC if their result, which is all that `results` has, is not 0.
    pub(super) fn test_result(&mut self, unknown: ValueId, results: &mut Results) -> Option<()> {
        let writes = &results.writes;
        writes.first().filter(|it| it.0.is_scalar())?;
        let ranges = || writes.iter().map(|it| self.pool.bounds(it.1).unsigned());
        let occupied = self.state.occupied();
        let has_a_lane = writes.len() == 1 + self.layout.wave as usize
            && (writes.iter().enumerate())
                .all(|(half, it)| occupied & !it.2.with_bit(half, true) == 0);
        let bit = has_a_lane || ranges().any(|(min, _)| min > 0);
        (bit || ranges().all(|(_, max)| max == 0)).then(|| self.set_scc(bit, unknown, results))?
    }

    /// Whether a selection takes its first source, if it takes the same one in every active lane.
    pub(super) fn takes_first(&mut self, condition: &Operand) -> Option<bool> {
        if self.step.instruction.operands[0].place.is_scalar() {
            return self.state.scc(self.pool);
        }
        [true, false].into_iter().find(|&first| {
            (0..=self.layout.wave as u8).all(|half| {
                let bits = self.mask(condition, half);
                self.state.active & !bits.with_bit(half.into(), !first) == 0
            })
        })
    }
}
