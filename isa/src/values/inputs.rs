//! The starting registers that a value was made from.

use core::ops::BitOr;

use super::value::Aperture;
use crate::place::Place;

/// The first place of each run of registers that a kernel or a function can be given, and how many it has.
const RUNS: [(Place, u16); 4] = [
    (Place(0), 40),
    (TTMP6, 4),
    (Place::VGPRS, 32),
    (Place::FLAT_SCRATCH, 2),
];
const TTMP6: Place = Place(Place::TTMPS.0 + 6);
const TTMP7: Place = Place(Place::TTMPS.0 + 7);
/// A function gets the work-item ids here.
const V31: Place = Place(Place::VGPRS.0 + 31);
const FIRST_FIELD: u32 = 80;
/// The ids that share a register with a lower one, by their first bit.
const FIELDS: [(Place, u8); 5] = [
    (Place::VGPRS, 10),
    (Place::VGPRS, 20),
    (V31, 10),
    (V31, 20),
    (TTMP7, 16),
];

/// A bit for each of those registers and fields, and for a few other origins that matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Inputs(u128);

impl Inputs {
    pub const NONE: Self = Self(0);
    pub const REGISTERS: Self = Self((1 << 88) - 1);
    /// The constant that a kernel starts its stack pointer with.
    pub const STACK_POINTER: Self = Self(1 << 90);

    pub fn of(place: Place) -> Self {
        let mut before = 0;
        for (first, count) in RUNS {
            if let Some(index) = place.0.checked_sub(first.0).filter(|&it| it < count) {
                return Self(1 << (before + index));
            }
            before += count;
        }
        Self::NONE
    }

    pub fn of_aperture(aperture: Aperture) -> Self {
        Self(1 << (88 + aperture as u32))
    }

    /// The id that starts at a bit of a register.
    pub fn of_field(place: Place, first_bit: u8) -> Self {
        let field = FIELDS.iter().position(|&it| it == (place, first_bit));
        field.map_or(Self::of(place), |index| {
            Self(1 << (FIRST_FIELD + index as u32))
        })
    }

    /// The first bit of each id that a register packs, from the lowest.
    pub fn fields_of(place: Place) -> impl Iterator<Item = u8> + Clone {
        core::iter::once(0).chain(
            FIELDS
                .into_iter()
                .filter(move |it| it.0 == place)
                .map(|it| it.1),
        )
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The first member alone. Of the ids in one register, that is the one in the lowest bits.
    pub fn lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// Each member by itself.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let rests = core::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(|rest| Self(1 << rest.trailing_zeros()))
    }

    /// The register and the first bit of its lowest member, if that is one.
    pub fn field(self) -> Option<(Place, u8)> {
        let mut bit = self.0.trailing_zeros() as u16;
        if let Some(index) = bit.checked_sub(FIRST_FIELD as u16) {
            return FIELDS.get(usize::from(index)).copied();
        }
        for (first, count) in RUNS {
            if bit < count {
                return Some((first.plus(bit), 0));
            }
            bit -= count;
        }
        None
    }

    pub fn places(self) -> impl Iterator<Item = Place> {
        self.each().filter_map(Self::field).map(|it| it.0)
    }
}

impl BitOr for Inputs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
