//! How a write of EXEC parts the lanes, and brings them together again.

use super::masks::{self, MaskBits, PARTITIONS, Partitions};
use super::pool::Pool;
use super::state::State;
use crate::Wave;
use crate::operation::TruthTable;
use crate::place::Place;

const EXEC: usize = Place::EXEC.0 as usize;

/// The function of two masks that was written to EXEC.
#[derive(Clone, Copy)]
pub(super) struct ExecSources {
    pub table: TruthTable,
    /// Each has its place if that still holds it, and the bits of its two halves.
    pub sources: [(Option<Place>, [MaskBits; 2]); 2],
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
        self.is_any_lane_active &= self.active & !on == 0;
        if (on | unsure) & !self.active != 0 {
            // The lanes that come back had no part in a carry.
            while let place @ ..128 = self.carries.trailing_zeros() as usize {
                self.carries &= self.carries - 1;
                self.scalars[place] = pool.without_carry(self.scalars[place]);
            }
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
            self.assume_exec(false, made_from);
            self.merge(0, into, pool);
            self.assume_exec(true, made_from);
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
    fn assume_exec(&mut self, bit: bool, made_from: Option<ExecSources>) {
        let Some(ExecSources { table, sources }) = made_from else {
            return;
        };
        for half in 0..2 {
            let may_be =
                |side: usize, value: bool| sources[side].1[half].with_bit(half, !value) & 1 == 0;
            let pairs = [[false, false], [false, true], [true, false], [true, true]].into_iter();
            let possible =
                pairs.filter(|&[a, b]| may_be(0, a) && may_be(1, b) && table.of(a, b) == bit);
            for (side, (place, before)) in sources.into_iter().enumerate() {
                let Some(place) = place else { continue };
                let is_always = |value| {
                    u8::from(
                        possible.clone().all(|pair| pair[side] == value)
                            && possible.clone().count() > 0,
                    )
                };
                let learnt = before[half].without(!1).and_also(MaskBits::new(
                    half,
                    is_always(true),
                    is_always(false),
                ));
                let mask = &mut self.masks[usize::from(place.0) + half];
                *mask = mask.without(1).and_also(learnt);
            }
        }
    }
}
