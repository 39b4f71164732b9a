use core::cmp::Ordering;
use core::fmt;

/// Processors that share every field layout. They are ordered as in [`Family::ALL`].
// A variant's number is public, so new ones go last here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx90a,
    Gfx94,
    Gfx10,
    Gfx103,
    Gfx11,
    Gfx115,
    Gfx12,
    Gfx125,
    Gfx117,
    Gfx13,
}

impl Ord for Family {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place().cmp(&other.place())
    }
}

impl PartialOrd for Family {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Family {
    /// Every family, oldest first.
    pub const ALL: &'static [Family] = {
        use Family::*;
        &[
            Gfx6, Gfx7, Gfx8, Gfx9, Gfx90a, Gfx94, Gfx10, Gfx103, Gfx11, Gfx115, Gfx117, Gfx12,
            Gfx125, Gfx13,
        ]
    };

    /// Its place in [`Self::ALL`].
    #[doc(hidden)]
    pub const fn place(self) -> u32 {
        const PLACES: [u32; Family::ALL.len()] = {
            let mut places = [0; Family::ALL.len()];
            let mut place = 0;
            while place < places.len() {
                places[Family::ALL[place] as usize] = place as u32;
                place += 1;
            }
            places
        };
        PLACES[self as usize]
    }

    /// The name people write, such as `gfx10.3`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gfx6 => "gfx6",
            Self::Gfx7 => "gfx7",
            Self::Gfx8 => "gfx8",
            Self::Gfx9 => "gfx9",
            Self::Gfx90a => "gfx90a",
            Self::Gfx94 => "gfx9.4",
            Self::Gfx10 => "gfx10.1",
            Self::Gfx103 => "gfx10.3",
            Self::Gfx11 => "gfx11",
            Self::Gfx115 => "gfx11.5",
            Self::Gfx117 => "gfx11.7",
            Self::Gfx12 => "gfx12",
            Self::Gfx125 => "gfx12.5",
            Self::Gfx13 => "gfx13",
        }
    }
}

/// A set of families. It displays as runs: `gfx6 – gfx9, gfx11`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Families(u32);

impl Families {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::since(Family::Gfx6);

    pub const fn only(family: Family) -> Self {
        Self::span(family, family)
    }

    /// `first`, `last` and everything between them in [`Family::ALL`].
    pub(crate) const fn span(first: Family, last: Family) -> Self {
        Self((2 << last.place()) - (1 << first.place()))
    }

    pub(crate) const fn since(first: Family) -> Self {
        Self::span(first, Family::ALL[Family::ALL.len() - 1])
    }

    pub(crate) const fn until(last: Family) -> Self {
        Self::span(Family::Gfx6, last)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether `family` is in the set.
    pub const fn contains(self, family: Family) -> bool {
        self.0 & (1 << family.place()) != 0
    }

    /// The members, oldest first.
    pub fn iter(self) -> impl Iterator<Item = Family> {
        Family::ALL
            .iter()
            .copied()
            .filter(move |&family| self.contains(family))
    }
}

impl fmt::Display for Families {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::ALL {
            return f.write_str("all processors");
        }
        let runs = Family::ALL.split(|&family| !self.contains(family));
        for (index, run) in runs.filter(|run| !run.is_empty()).enumerate() {
            let (first, last) = (run[0].name(), run[run.len() - 1].name());
            let comma = if index == 0 { "" } else { ", " };
            match run.len() {
                1 => write!(f, "{comma}{first}")?,
                2 => write!(f, "{comma}{first}, {last}")?,
                _ => write!(f, "{comma}{first} – {last}")?,
            }
        }
        Ok(())
    }
}
