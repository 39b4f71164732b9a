//! How far a kernel's accesses reach in LDS, on the stack, and behind the pointers that it starts with.

use alloc::vec::Vec;

use super::Citation;
use super::needs::{Fate, Needs, Span, Unbounded as Count};
use crate::place::Place;
use crate::program::Site;
use crate::values::{Base, Inputs, Space};

/// The pointers to the dispatch packet, the queue and the arguments lie within these SGPRs.
const POINTER_SGPRS: u16 = 10;

/// What a kernel needs of memory, in the functions that it calls too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Memory {
    /// The work-group's LDS.
    pub lds: Reach,
    /// One lane's stack.
    pub stack: Reach,
    /// The bytes behind each starting pair of SGPRs that is used as an address, with the number of its first SGPR.
    pub pointers: Vec<(u16, Reach)>,
    /// A call by which a function with a frame comes back to itself.
    pub recursion: Option<Citation>,
    /// An instruction that moves the stack pointer by an amount that is not fixed.
    pub alloca: Option<Citation>,
    /// A flat access whose address is not known.
    pub flat: Option<Citation>,
    /// The most work-items in each dimension that the bounds hold for.
    pub work_items: Option<[u16; 3]>,
}

/// How far some accesses reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Reach {
    /// An access that needs so many bytes or more whenever it runs.
    pub least: Option<Counted>,
    /// How many bytes that access takes.
    pub width: u32,
    /// The most bytes that any access with a bound needs.
    pub most: Option<Counted>,
    /// How many accesses have no bound, and the first.
    pub unbounded: Option<Counted>,
}

/// A number, and the instruction that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counted {
    /// The number.
    pub count: u32,
    /// The instruction.
    pub at: Citation,
}

impl Reach {
    /// No access at all.
    pub const NONE: Self = Self {
        least: None,
        width: 0,
        most: None,
        unbounded: None,
    };

    /// Any one of the accesses.
    pub fn any(&self) -> Option<&Citation> {
        self.least
            .as_ref()
            .or(self.most.as_ref())
            .or(self.unbounded.as_ref())
            .map(|it| &it.at)
    }

    fn of(
        spans: impl Iterator<Item = (bool, Span)>,
        mut unbounded: Count,
        cite: &dyn Fn(Site) -> Citation,
    ) -> Self {
        let mut all = None::<Span>;
        for (is_placed, span) in spans {
            if !is_placed || span.lowest < 0 {
                unbounded.get_or_insert((span.most.1, 0)).1 += 1;
            }
            if is_placed {
                all.get_or_insert(span).absorb(span);
            }
        }
        let counted = |(count, site): (i64, Site)| {
            Some(Counted {
                count: count.try_into().ok().filter(|&it| it > 0)?,
                at: cite(site),
            })
        };
        Self {
            least: all.and_then(|it| counted(it.least?)),
            width: all.map_or(0, |it| it.width),
            most: all.and_then(|it| counted(it.most)),
            unbounded: unbounded.and_then(|(site, count)| counted((count.into(), site))),
        }
    }
}

impl Memory {
    /// The bytes behind the pair that starts at an SGPR.
    pub fn behind(&self, sgpr: u16) -> Option<&Reach> {
        self.pointers.iter().find(|it| it.0 == sgpr).map(|it| &it.1)
    }

    pub(super) fn of(
        needs: &Needs,
        work_items: Option<[u16; 3]>,
        cite: &dyn Fn(Site) -> Citation,
    ) -> Self {
        // Nothing gives a kernel an address in LDS or on the stack, so one that counts from a starting register is not known.
        let within = |space: Space, unbounded| {
            let spans = needs.spans.iter().filter(|it| it.0.0 == space);
            Reach::of(
                spans.map(|(key, span)| (key.1.is_none(), *span)),
                unbounded,
                cite,
            )
        };
        let behind = |first: u16| {
            let is_own = |key: &(Space, _)| {
                matches!(key.0, Space::Global { .. }) && key.1 == Some(Base::Start(Place(first)))
            };
            let spans = needs.spans.iter().filter(|it| is_own(it.0));
            // No address can be made without its high half.
            let lost = [Fate::Lost, Fate::LostFlat]
                .into_iter()
                .find_map(|it| needs.fate(it).site(Inputs::of(Place(first + 1))));
            let reach = Reach::of(
                spans.map(|it| (true, *it.1)),
                lost.map(|site| (site, 1)),
                cite,
            );
            reach.any().is_some().then_some((first, reach))
        };
        Self {
            lds: within(Space::Lds, needs.unbounded_lds),
            stack: within(Space::Stack, needs.unbounded_stack),
            pointers: (0..POINTER_SGPRS).step_by(2).filter_map(behind).collect(),
            recursion: needs.recursion.map(cite),
            alloca: needs.alloca.map(cite),
            flat: needs.flat.map(cite),
            work_items,
        }
    }

    pub(super) fn citations(&mut self) -> impl Iterator<Item = &mut Citation> {
        let reaches = [&mut self.lds, &mut self.stack]
            .into_iter()
            .chain(self.pointers.iter_mut().map(|it| &mut it.1));
        let counted = reaches
            .flat_map(|it| [&mut it.least, &mut it.most, &mut it.unbounded])
            .flatten();
        counted.map(|it| &mut it.at).chain(
            [&mut self.recursion, &mut self.alloca, &mut self.flat]
                .into_iter()
                .flatten(),
        )
    }
}
