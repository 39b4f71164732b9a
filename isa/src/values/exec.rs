//! How a write of EXEC parts the lanes, and brings them together again.

use super::masks::{self, MaskBits, PARTITIONS, Partitions};
use super::pool::Pool;
use super::state::State;
use super::value::ValueId;
use crate::Wave;
use crate::operation::TruthTable;
use crate::place::Place;

const EXEC: usize = Place::EXEC.0 as usize;

/// The function of two masks that was written to EXEC.
#[derive(Clone, Copy)]
pub(super) struct ExecSources {
    pub table: TruthTable,
    pub sources: [MaskSource; 2],
}

#[derive(Clone, Copy)]
pub(super) struct MaskSource {
    /// Its first register, if that still holds it.
    pub place: Option<Place>,
    pub bits: [MaskBits; 2],
    /// In wave32, it has no high half.
    pub value: (ValueId, Option<ValueId>),
    pub is_fresh: bool,
}

impl State {
    /// Sorts the lanes again after the instruction at `offset` wrote EXEC.
    ///
    /// Code that turns on more lanes only to part them again at once asks to keep them `apart`.
    pub fn exec_changed(
        &mut self,
        wave: Wave,
        offset: usize,
        made_from: Option<ExecSources>,
        apart: bool,
        pool: &mut Pool,
    ) {
        let with_bit = |bit| {
            (0..=wave as usize).fold(self.present, |all, half| {
                all & self.masks[EXEC + half].with_bit(half, bit)
            })
        };
        let (on, off) = (with_bit(true), with_bit(false));
        let unsure = self.present & !on & !off;
        if (on | unsure) & !self.active != 0 {
            // The lanes that come back had no part in a carry or a comparison.
            self.fresh = 0;
        }
        self.active = on;
        if !apart || unsure != 0 {
            self.regroup(offset, unsure, made_from, pool);
        }
    }

    /// Makes partition 0 the only active one.
    pub fn gather_active(&mut self, offset: usize, pool: &mut Pool) {
        if self.active != self.present & 1 {
            self.regroup(offset, 0, None, pool);
        }
    }

    /// The partitions that are `unsure` may have both active and inactive lanes.
    fn regroup(
        &mut self,
        offset: usize,
        unsure: Partitions,
        made_from: Option<ExecSources>,
        pool: &mut Pool,
    ) {
        if self.present & !self.active & 1 == 1 {
            let (into, made_from) = (
                self.parking(offset, pool),
                made_from.filter(|_| unsure & 1 == 1),
            );
            let guard = self.guards[0];
            self.assume_exec(false, made_from, pool);
            self.merge(0, into, pool);
            self.guards[0] = guard;
            self.assume_exec(true, made_from, pool);
            self.present &= unsure | !1;
        }
        for partition in masks::each((self.active | unsure) & !1) {
            self.merge(partition, 0, pool);
        }
        self.present &= !self.active | 1;
        self.active = self.present & 1;
        for half in 0..2 {
            self.masks[EXEC + half] = MaskBits::new(half, 1, !1);
        }
    }

    /// Where the lanes go that the instruction at `offset` turns off. With no room left, they join others.
    fn parking(&mut self, offset: usize, pool: &mut Pool) -> usize {
        const LAST: usize = PARTITIONS - 1;
        let inactive = || masks::each(self.present & !self.active & !1);
        let same = inactive().find(|&it| self.parked_at[it] == offset as u32);
        let partition = same
            .or(masks::each(!self.present & !1).next())
            .or(inactive().last())
            .unwrap_or_else(|| {
                self.merge(LAST, LAST - 1, pool);
                (self.present, self.active) =
                    (self.present & !(1 << LAST), self.active & !(1 << LAST));
                LAST
            });
        self.parked_at[partition] = offset as u32;
        partition
    }

    /// Takes the lanes of partition 0 to have a bit in EXEC, and learns what that says of the masks that it was made from.
    fn assume_exec(&mut self, bit: bool, made_from: Option<ExecSources>, pool: &mut Pool) {
        let Some(ExecSources { table, sources }) = made_from else {
            return;
        };
        for (side, source) in sources.into_iter().enumerate() {
            let [low, high] = [0, 1].map(|half| {
                let may_be = |side: usize, value: bool| {
                    sources[side].bits[half].with_bit(half, !value) & 1 == 0
                };
                let pairs =
                    [[false, false], [false, true], [true, false], [true, true]].into_iter();
                let mut possible =
                    pairs.filter(|&[a, b]| may_be(0, a) && may_be(1, b) && table.of(a, b) == bit);
                let first = possible.next()?[side];
                possible.all(|pair| pair[side] == first).then_some(first)
            });
            for (half, learnt) in [low, high]
                .into_iter()
                .enumerate()
                .take(1 + usize::from(source.value.1.is_some()))
            {
                let Some(place) = source.place else { break };
                let [set, clear] = [true, false].map(|value| u8::from(learnt == Some(value)));
                let mask = &mut self.masks[usize::from(place.0) + half];
                *mask = mask
                    .without(1)
                    .and_also(source.bits[half].without(!1))
                    .and_also(MaskBits::new(half, set, clear));
            }
            if let Some(learnt) = low.filter(|_| source.value.1.is_none() || high == low) {
                self.guards[0] = pool.guard(self.guards[0], source.value, learnt, source.is_fresh);
            }
        }
    }
}
