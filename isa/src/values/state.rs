//! What the registers hold at one point of a function.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::inputs::Inputs;
use super::layout::{Layout, SCALARS};
use super::masks::{self, MaskBits, PARTITIONS, Partitions};
use super::pool::Pool;
use super::value::ValueId;
use crate::place::Place;

#[derive(Clone, Debug)]
pub(super) struct State {
    /// The scalar registers by their places, and then the lanes of the VGPRs that hold spilt ones.
    pub scalars: Vec<ValueId>,
    pub masks: Vec<MaskBits>,
    /// A row of columns for each partition, up to the last that was ever present.
    vectors: Vec<ValueId>,
    width: usize,
    pub present: Partitions,
    /// At the end of a block, only partition 0 can be active.
    pub active: Partitions,
    /// For each partition, the offset of the instruction that turned its lanes off.
    pub parked_at: [u32; PARTITIONS],
    /// For each partition, what the comparisons that parted it say of its work-item ids.
    pub guards: [ValueId; PARTITIONS],
    /// Together these have at least one lane, as far as they are present.
    occupied: Partitions,
    /// The operands that `s_set_gpr_idx_on` may have made indexed.
    pub indexed: u8,
    /// The scalar registers that a vector instruction gave a carry or a comparison since lanes were last turned on.
    pub fresh: u128,
}

impl State {
    /// The lanes that are active at the start are partition 0, and the others partition 1.
    pub fn at_start(layout: &Layout) -> Self {
        let mut scalars =
            Vec::from_iter((0..SCALARS as u16).map(|place| ValueId::at_start(Place(place))));
        scalars.resize(layout.scalars(), ValueId::UNKNOWN);
        let mut row = Vec::from_iter(layout.vectors().map(ValueId::at_start));
        row.resize(layout.width(), ValueId::UNKNOWN);
        let mut state = Self {
            masks: vec![MaskBits::UNKNOWN; scalars.len()],
            scalars,
            vectors: row.repeat(2),
            width: row.len(),
            present: 0b11,
            active: 0b01,
            parked_at: [u32::MAX; _],
            guards: [ValueId::UNKNOWN; _],
            occupied: 0b01,
            indexed: 0,
            fresh: 0,
        };
        for half in 0..2 {
            state.set_scalar(
                usize::from(Place::EXEC.0) + half,
                ValueId::UNKNOWN,
                MaskBits::new(half, 0b01, 0b10),
            );
        }
        state
    }

    pub fn set_scalar(&mut self, index: usize, value: ValueId, bits: MaskBits) {
        (self.scalars[index], self.masks[index]) = (value, mask_bits(value, bits));
        self.fresh &= !1u128.unbounded_shl(index as u32);
    }

    pub fn occupied(&self) -> Partitions {
        self.occupied & self.present
    }

    /// Whether EXEC is known not to be 0.
    pub fn is_any_lane_active(&self) -> bool {
        self.occupied() & !self.active == 0
    }

    /// Takes in what a branch on EXEC has shown.
    pub fn assume_any_lane_active(&mut self, is_any: bool) {
        match is_any {
            true => self.occupied = self.active,
            false => (self.present, self.active) = (self.present & !self.active, 0),
        }
    }

    pub fn scc(&self, pool: &Pool) -> Option<bool> {
        let bit = pool
            .bounds(self.scalars[usize::from(Place::SCC.0)])
            .constant()?;
        Some(bit == 1)
    }

    pub fn is_fresh(&self, place: Place, count: u8) -> bool {
        (place.0..place.0 + u16::from(count)).all(|it| it < 128 && self.fresh >> it & 1 == 1)
    }

    pub fn cell(&self, partition: usize, column: usize) -> ValueId {
        self.vectors[partition * self.width + column]
    }

    /// A value that holds in the lanes of all these partitions.
    #[inline]
    pub fn vector(&self, partitions: Partitions, column: usize, pool: &mut Pool) -> ValueId {
        if partitions == 1 {
            return self.vectors[column];
        }
        let each = masks::each(partitions).map(|partition| self.cell(partition, column));
        each.reduce(|a, b| pool.join(a, b))
            .unwrap_or(ValueId::UNKNOWN)
    }

    #[inline]
    pub fn set_vector(&mut self, partitions: Partitions, column: usize, value: ValueId) {
        match partitions {
            1 => self.vectors[column] = value,
            _ => masks::each(partitions)
                .for_each(|it| self.vectors[it * self.width + column] = value),
        }
    }

    fn row(&mut self, partition: usize) -> Range<usize> {
        let end = (partition + 1) * self.width;
        self.vectors
            .resize(self.vectors.len().max(end), ValueId::UNKNOWN);
        end - self.width..end
    }

    /// Adds the lanes of `from` to another partition. They stay in `from` too.
    pub fn merge(&mut self, from: usize, into: usize, pool: &mut Pool) {
        let was_empty = self.present >> into & 1 == 0;
        self.masks
            .iter_mut()
            .for_each(|it| *it = it.merged(from, into, was_empty));
        self.guards[into] = pool.common_guard(
            self.guards[from],
            self.guards[if was_empty { from } else { into }],
        );
        let (source, target) = (self.row(from), self.row(into));
        if was_empty {
            self.vectors.copy_within(source, target.start);
        } else if let Ok([source, target]) = self.vectors.get_disjoint_mut([source, target]) {
            join_rows(target, source, |a, b| pool.join(a, b));
        }
        self.occupied = self.occupied() | (self.occupied() >> from & 1) << into;
        self.present |= 1 << into;
    }

    /// What any register was made from.
    pub fn inputs(&self, pool: &Pool) -> Inputs {
        self.scalars
            .iter()
            .chain(&self.vectors)
            .fold(Inputs::NONE, |all, &it| all | pool[it].inputs)
    }

    /// Adds the paths of `other`, and tells whether that changed anything.
    pub fn join(
        &mut self,
        other: &Self,
        pool: &mut Pool,
        join: impl Fn(&mut Pool, ValueId, ValueId) -> ValueId,
    ) -> bool {
        let mut has_changed = join_rows(&mut self.scalars, &other.scalars, |a, b| join(pool, a, b));
        let mut lost = false;
        for (own, theirs) in self.masks.iter_mut().zip(&other.masks) {
            let joined = own.join(self.present, *theirs, other.present);
            lost |= joined.without(!self.present) != own.without(!self.present);
            *own = joined;
        }
        for partition in masks::each(other.present) {
            let row = self.row(partition);
            if self.present >> partition & 1 == 1 {
                has_changed |= join_rows(
                    &mut self.vectors[row.clone()],
                    &other.vectors[row],
                    |a, b| join(pool, a, b),
                );
                let common = pool.common_guard(self.guards[partition], other.guards[partition]);
                has_changed |= core::mem::replace(&mut self.guards[partition], common) != common;
            } else {
                self.vectors[row.clone()].copy_from_slice(&other.vectors[row]);
                (self.parked_at[partition], self.guards[partition]) =
                    (other.parked_at[partition], other.guards[partition]);
            }
        }
        let flags = |it: &Self| (it.present, it.occupied(), it.indexed, it.fresh);
        let before = flags(self);
        self.occupied = self.occupied() | other.occupied();
        (self.present, self.active) = (self.present | other.present, self.active | other.active);
        (self.indexed, self.fresh) = (self.indexed | other.indexed, self.fresh & other.fresh);
        has_changed || lost || before != flags(self)
    }
}

/// A constant may say more than `bits`.
pub(super) fn mask_bits(value: ValueId, bits: MaskBits) -> MaskBits {
    match value {
        ValueId::ZERO => MaskBits::CLEAR,
        ValueId::ALL_ONES => MaskBits::SET,
        _ => bits,
    }
}

fn join_rows(
    own: &mut [ValueId],
    other: &[ValueId],
    mut join: impl FnMut(ValueId, ValueId) -> ValueId,
) -> bool {
    let mut has_changed = false;
    // Most stretches are equal, which one comparison shows.
    for (own, other) in own.chunks_mut(16).zip(other.chunks(16)) {
        if own
            .iter()
            .zip(other)
            .fold(0, |differing, (a, b)| differing | a.0 ^ b.0)
            == 0
        {
            continue;
        }
        for (own, &other) in own
            .iter_mut()
            .zip(other)
            .filter(|(own, other)| **own != **other)
        {
            let joined = join(*own, other);
            has_changed |= core::mem::replace(own, joined) != joined;
        }
    }
    has_changed
}
