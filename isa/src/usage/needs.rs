//! What a function needs of its inputs and of memory, in terms of the registers that it starts with.
//!
//! A caller puts its own values in their place, so a function is read once for all its callers.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::place::Place;
use crate::program::Site;
use crate::values::{Aperture, Base, Inputs, Offset, Space};

/// No LDS, stack or argument lies this far on, so a bound beyond it says nothing.
const FAR: i64 = 1 << 24;

/// What becomes of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// An instruction reads it on every path to that instruction, if only to copy it.
    Read,
    /// The same, where the instruction works with it.
    Used,
    /// The same, where it is multiplied or shifted left, as no half of an address is.
    Scaled,
    /// The same, where it is half of an address.
    Address,
    /// The same, where it is part of a buffer's resource.
    Resource,
    /// On some path, something that was made from it is an address, decides a branch, or is stored as a result.
    Matters,
    /// Such a thing goes where it is not followed, as on the stack, and so may matter.
    Kept,
    /// Such a thing is stored, or is an address that is not followed.
    Lost,
    /// The same, as a flat address.
    LostFlat,
    /// Such a thing is an address on the stack.
    StackAddress,
}

impl Fate {
    pub const ALL: [Self; 10] = [
        Self::Read,
        Self::Used,
        Self::Scaled,
        Self::Address,
        Self::Resource,
        Self::Matters,
        Self::Kept,
        Self::Lost,
        Self::LostFlat,
        Self::StackAddress,
    ];

    /// Whether it is about the input itself, and not about what is made from it.
    pub fn is_direct(self) -> bool {
        self as u8 <= Self::Resource as u8
    }
}

/// Some inputs, each with the first instruction that it was noted for.
#[derive(Clone, Debug, Default)]
pub(super) struct Noted {
    pub inputs: Inputs,
    pub sites: Vec<(Inputs, Site)>,
}

impl Noted {
    pub fn site(&self, input: Inputs) -> Option<Site> {
        self.sites
            .iter()
            .find(|it| it.0.intersects(input))
            .map(|it| it.1)
    }
}

/// The bytes that some accesses reach, counted from one base.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub lowest: i64,
    /// An access that ends here or later whenever it runs.
    pub least: Option<(i64, Site)>,
    /// The bytes of that access.
    pub width: u32,
    /// No access ends later.
    pub most: (i64, Site),
}

impl Span {
    pub fn of(bytes: u32, site: Site) -> Self {
        Self {
            lowest: 0,
            width: bytes,
            least: Some((bytes.into(), site)),
            most: (bytes.into(), site),
        }
    }

    pub fn moved(self, by: Offset) -> Self {
        Self {
            lowest: self.lowest + by.min,
            width: self.width,
            least: self.least.map(|(end, site)| (end + by.min, site)),
            most: (self.most.0 + by.max, self.most.1),
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.lowest = self.lowest.min(other.lowest);
        if other.least.map(|it| it.0) > self.least.map(|it| it.0) {
            (self.least, self.width) = (other.least, other.width);
        }
        self.most = if other.most.0 > self.most.0 {
            other.most
        } else {
            self.most
        };
    }
}

/// Accesses that have no bound: the first, and how many.
pub(super) type Unbounded = Option<(Site, u32)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Needs {
    fates: [Noted; Fate::ALL.len()],
    pub spans: BTreeMap<(Space, Option<Base>), Span>,
    pub unbounded_lds: Unbounded,
    pub unbounded_stack: Unbounded,
    /// A flat access whose address is not known.
    pub flat: Option<Site>,
    /// A call by which a function with a frame comes back to itself.
    pub recursion: Option<Site>,
    /// An instruction that moves the stack pointer by an amount that is not fixed.
    pub alloca: Option<Site>,
}

impl Needs {
    pub fn fate(&self, fate: Fate) -> &Noted {
        &self.fates[fate as usize]
    }

    #[inline]
    pub fn note(&mut self, fate: Fate, inputs: Inputs, site: Site) {
        let new = inputs.without(self.fates[fate as usize].inputs);
        if !new.is_empty() {
            self.note_new(fate, new, site);
        }
    }

    fn note_new(&mut self, fate: Fate, new: Inputs, site: Site) {
        let noted = &mut self.fates[fate as usize];
        noted.inputs = noted.inputs | new;
        noted.sites.push((new, site));
        for (aperture, space) in [
            (Aperture::Shared, Space::Lds),
            (Aperture::Private, Space::Stack),
        ] {
            if matches!(fate, Fate::Lost | Fate::LostFlat)
                && new.intersects(Inputs::of_aperture(aperture))
            {
                self.add_unbounded(space, Inputs::NONE, site, 1);
            }
        }
    }

    /// `inputs` are what the address was made from.
    pub fn add_unbounded(&mut self, space: Space, inputs: Inputs, site: Site, count: u32) {
        let unbounded = match space {
            Space::Lds => &mut self.unbounded_lds,
            Space::Stack => &mut self.unbounded_stack,
            Space::Global { is_flat: true } => {
                self.flat.get_or_insert(site);
                return self.note(Fate::LostFlat, inputs, site);
            }
            Space::Global { .. } | Space::Buffer => return self.note(Fate::Lost, inputs, site),
        };
        let (_, total) = unbounded.get_or_insert((site, 0));
        *total = total.saturating_add(count).max(1);
    }

    /// Adds accesses that reach `span` from an address. One that is not followed counts as lost.
    pub fn add(
        &mut self,
        space: Space,
        (base, offset): (Option<Base>, Offset),
        span: Span,
        inputs: Inputs,
    ) {
        let (site, span) = (span.most.1, span.moved(offset));
        let is_followed = match (space, base) {
            (Space::Lds | Space::Stack, None) | (Space::Stack, Some(Base::Frame)) => true,
            (Space::Buffer, _) => false,
            (_, base) => matches!(base, Some(Base::Start(_))),
        };
        if !is_followed || offset == Offset::ANY || span.most.0 >= FAR || span.lowest <= -FAR {
            // The later turns of a loop have no least, and their instruction was counted in the first.
            return self.add_unbounded(space, inputs, site, span.least.is_some().into());
        }
        self.spans
            .entry((space, base))
            .and_modify(|own| own.absorb(span))
            .or_insert(span);
    }

    /// Allows for functions that lead back to themselves, perhaps by `call`, and so start with any values.
    pub fn close_cycle(&mut self, functions: usize, call: Option<Site>) {
        self.recursion = self.recursion.or(call.filter(|_| self.uses_stack()));
        // It is not known which of them a caller enters.
        for fate in Fate::ALL
            .into_iter()
            .filter(|it| it.is_direct() && functions > 1)
        {
            self.fates[fate as usize] = Noted::default();
        }
        for ((space, base), span) in core::mem::take(&mut self.spans) {
            match base {
                None => _ = self.spans.insert((space, base), span),
                Some(_) => self.add_unbounded(space, Inputs::REGISTERS, span.most.1, 1),
            }
        }
        // An input may come back in another register.
        for fate in Fate::ALL
            .into_iter()
            .filter(|it| !it.is_direct() && *it != Fate::StackAddress)
        {
            let first = self.fate(fate).sites.first().map(|it| it.1);
            first.inspect(|&site| self.note(fate, Inputs::REGISTERS, site));
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        for fate in Fate::ALL {
            other
                .fate(fate)
                .sites
                .iter()
                .for_each(|&(inputs, site)| self.note(fate, inputs, site));
        }
        for (&key, &span) in &other.spans {
            self.spans
                .entry(key)
                .and_modify(|own| own.absorb(span))
                .or_insert(span);
        }
        self.absorb_unplaced(other);
    }

    /// Adds what does not depend on the registers that `other` starts with.
    pub fn absorb_unplaced(&mut self, other: &Self) {
        for (space, unbounded) in [
            (Space::Lds, other.unbounded_lds),
            (Space::Stack, other.unbounded_stack),
        ] {
            unbounded
                .inspect(|&(site, count)| self.add_unbounded(space, Inputs::NONE, site, count));
        }
        self.flat = self.flat.or(other.flat);
        self.recursion = self.recursion.or(other.recursion);
        self.alloca = self.alloca.or(other.alloca);
    }

    fn uses_stack(&self) -> bool {
        self.unbounded_stack.is_some() || self.spans.keys().any(|key| key.0 == Space::Stack)
    }
}

pub(super) fn flat_scratch() -> [Place; 2] {
    [Place::FLAT_SCRATCH, Place::FLAT_SCRATCH.plus(1u8)]
}
