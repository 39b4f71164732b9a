//! Sets of registers, a bit for each [`Place`].

use core::ops::Range;

use crate::Operand;
use crate::place::Place;

const WORDS: usize = Place::CONSTANTS.0 as usize / 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlaceSet([u64; WORDS]);

/// The bits of a word that stand for places before this one.
const fn below(place: Place, word: usize) -> u64 {
    match (place.0 as usize).saturating_sub(word * 64) {
        count @ ..64 => (1 << count) - 1,
        _ => !0,
    }
}

impl Default for PlaceSet {
    fn default() -> Self {
        Self::NONE
    }
}

impl PlaceSet {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([!0; WORDS]);
    pub const VECTORS: Self = Self::between(Place::VGPRS..Place::CONSTANTS);

    pub const fn between(places: Range<Place>) -> Self {
        let (mut set, mut index) = (Self::NONE, 0);
        while index < WORDS {
            set.0[index] = below(places.end, index) & !below(places.start, index);
            index += 1;
        }
        set
    }

    pub fn contains(&self, place: Place) -> bool {
        self.0[usize::from(place.0 / 64)] >> (place.0 % 64) & 1 == 1
    }

    pub fn insert(&mut self, place: Place) {
        self.0[usize::from(place.0 / 64)] |= 1 << (place.0 % 64);
    }

    pub fn remove(&mut self, place: Place) {
        self.0[usize::from(place.0 / 64)] &= !(1 << (place.0 % 64));
    }

    pub fn insert_operand(&mut self, operand: &Operand) {
        operand.places().for_each(|place| self.insert(place));
    }

    /// Adds `other`, and tells whether that changed anything.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let mut added = 0;
        for (own, other) in self.0.iter_mut().zip(other.0) {
            added |= other & !*own;
            *own |= other;
        }
        added != 0
    }

    pub fn union(mut self, other: &Self) -> Self {
        self.absorb(other);
        self
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(core::array::from_fn(|index| {
            self.0[index] & !other.0[index]
        }))
    }

    pub fn count_between(&self, places: Range<Place>) -> u16 {
        let words = usize::from(places.start.0 / 64)..usize::from(places.end.0.div_ceil(64));
        let own = words
            .map(|index| self.0[index] & below(places.end, index) & !below(places.start, index));
        own.filter(|&word| word != 0)
            .map(|word| word.count_ones() as u16)
            .sum()
    }

    pub fn iter(self) -> impl Iterator<Item = Place> {
        (0..).zip(self.0).flat_map(|(index, word)| {
            let rests =
                core::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| Place(index * 64 + rest.trailing_zeros() as u16))
        })
    }
}
