//! The instruction at a program counter, and the accesses that may be behind a fault there.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

pub use kdscope_isa::AccessKind;

use super::ProgramCounter;
use crate::descriptor::{Citation, Descriptor, NameMatch, Placement, SoughtName, demangle};
use crate::listing::{Frame, Function, Line, Listing, file_name, without_encoding};

/// Code objects are loaded at multiples of this.
pub const PAGE_BYTES: u64 = 4096;

/// The instruction at which a wave stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stop {
    pub at: Citation,
    pub source: Option<Frame>,
    /// The symbol of the called function that it lies in; empty in the kernel's own code.
    pub function: String,
    pub precision: Precision,
    /// The accesses that may not be complete, the nearest first. `None` where the analysis reached its limit.
    pub accesses: Option<Vec<Access>>,
    /// How many more there are.
    pub more_accesses: u32,
}

/// How a stop was found. Links keep this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Precision {
    /// By its offset or its address in the code object.
    Exact,
    /// The same, but the text has another instruction or address there.
    Contradicted,
    /// It is the only one at the counter's place in a page.
    ByPage,
    /// It is the first of the source line.
    BySourceLine,
}

/// Why a counter leads to no instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Miss {
    /// No instruction that the kernel can reach is there.
    Outside,
    /// It points into the middle of this one.
    Inside(Citation),
    /// The text does not say where the code was loaded, and no single instruction fits.
    Unplaced,
}

/// An access to memory that may be under way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Access {
    pub at: Citation,
    pub source: Option<Frame>,
    pub kind: AccessKind,
    pub is_scalar: bool,
    /// Whether the instruction of the stop waits for it.
    pub is_awaited: bool,
    pub pointer: Pointer,
}

/// Where an address comes from. Arguments go by their offsets in the kernarg segment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Pointer {
    Unknown,
    /// It lies in the kernarg segment.
    Kernarg,
    Stack,
    /// It lies in the code object, as a constant or a global variable does.
    CodeObject,
    /// It is this argument plus an offset, on every path.
    Argument(u32),
    /// These arguments went into it.
    MadeFrom(Vec<u32>),
    /// It was itself loaded from memory, through these.
    LoadedThrough(Vec<u32>),
}

impl Pointer {
    /// Those that it names.
    pub fn arguments(&self) -> &[u32] {
        match self {
            Self::Argument(only) => core::slice::from_ref(only),
            Self::MadeFrom(all) | Self::LoadedThrough(all) => all,
            _ => &[],
        }
    }
}

impl Stop {
    /// It and its accesses.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        let accesses = self.accesses.iter().flatten().map(|it| &it.at);
        [&self.at].into_iter().chain(accesses)
    }
}

impl Descriptor {
    /// Where its crash stopped, once that is found.
    #[doc(hidden)]
    pub fn stop(&self) -> Option<&Stop> {
        self.facts.crash.as_ref()?.stop.as_ref()?.as_ref().ok()
    }

    /// The counter of its crash, while the code has yet to be searched for that.
    #[doc(hidden)]
    pub fn awaited_counter(&self) -> Option<&ProgramCounter> {
        let crash = self.facts.crash.as_ref()?;
        (crash.stop.is_none() && crash.counter.is_given()).then_some(&crash.counter)
    }

    /// Records what that search came to.
    #[doc(hidden)]
    pub fn set_stop(&mut self, stop: Result<Stop, Miss>) {
        if let Some(crash) = &mut self.facts.crash {
            Arc::make_mut(crash).stop = Some(stop);
        }
    }
}

impl ProgramCounter {
    /// The line of a kernel's whole listing that it points at.
    pub(crate) fn line_in(
        &self,
        listing: &Listing,
        kernel: &Descriptor,
    ) -> Result<(usize, Precision), Miss> {
        let (lines, function) = (&listing.lines, self.function_in(listing));
        let in_function = || {
            lines[function?.entry]
                .offset?
                .checked_add(self.in_function?)
        };
        let in_object = || {
            let first = lines.first()?;
            let distance = self.in_object?.wrapping_sub(first.address?) as i64;
            first.offset?.checked_add(distance)
        };
        let offsets = [self.in_kernel, in_function(), in_object()];
        let mut offsets = offsets.into_iter().flatten().chain(self.past_entry(kernel));
        let Some(offset) = offsets.next() else {
            return self.likely_line_in(listing, function.map(|it| it.lines.clone()));
        };
        let holds = |line: &Line| {
            let within = line.offset.and_then(|own| offset.checked_sub(own));
            within.is_some_and(|it| (0..line.bytes.len() as i64).contains(&it))
        };
        let index = lines.iter().position(holds).ok_or(Miss::Outside)?;
        if lines[index].offset != Some(offset) {
            return Err(Miss::Inside(lines[index].citation()));
        }
        Ok(
            match offsets.all(|it| it == offset) && self.may_be(&lines[index]) {
                true => (index, Precision::Exact),
                false => (index, Precision::Contradicted),
            },
        )
    }

    fn function_in<'a>(&self, listing: &'a Listing) -> Option<&'a Function> {
        let sought = SoughtName::new(&self.function);
        let rated = listing.functions.iter().filter_map(|function| {
            let symbol = function.symbol.as_deref()?;
            let rating = sought.rate(symbol, || demangle(symbol));
            (rating > NameMatch::Part).then_some((rating, function))
        });
        let best = rated.rev().max_by_key(|it| it.0);
        best.map(|it| it.1).filter(|_| !self.function.is_empty())
    }

    /// The packet says where the descriptor lay, and that says where the code did.
    fn past_entry(&self, kernel: &Descriptor) -> Option<i64> {
        let descriptor = kernel.facts.launch.packet()?.kernel_address()?;
        let Some(Placement::Linked { address, .. }) = kernel.facts.placement else {
            return None;
        };
        let entry = descriptor.wrapping_add(kernel.entry_offset()?);
        let is_own = (descriptor ^ address).is_multiple_of(PAGE_BYTES);
        is_own.then_some(self.in_memory?.wrapping_sub(entry) as i64)
    }

    /// Disassemblers differ in whether they print the encoding.
    fn may_be(&self, line: &Line) -> bool {
        let own = self.instruction.split_whitespace().next();
        own.is_none_or(|it| without_encoding(it) == line.operation())
    }

    fn likely_line_in(
        &self,
        listing: &Listing,
        within: Option<Range<usize>>,
    ) -> Result<(usize, Precision), Miss> {
        let is_of_source = |line: &Line| {
            let (Some((file, number)), Some(frames)) = (&self.source, &line.frames) else {
                return false;
            };
            let mut places = frames.iter().map(|it| (it.file.as_deref(), it.line));
            places.any(|(own, line)| own.map(file_name) == Some(file) && line == Some(*number))
        };
        let is_in_place = |line: &Line| {
            let both = line.address.zip(self.in_memory);
            both.is_some_and(|(own, counter)| (own ^ counter).is_multiple_of(PAGE_BYTES))
        };
        let lines = || within.clone().unwrap_or(0..listing.lines.len());
        let placed = lines().filter(|&it| is_in_place(&listing.lines[it]));
        let mut placed = Vec::from_iter(placed.filter(|&it| self.may_be(&listing.lines[it])));
        if placed.len() > 1 {
            placed.retain(|&it| is_of_source(&listing.lines[it]));
        }
        match placed[..] {
            [only] => Ok((only, Precision::ByPage)),
            _ => (lines().find(|&it| is_of_source(&listing.lines[it])))
                .map(|first| (first, Precision::BySourceLine))
                .ok_or(Miss::Unplaced),
        }
    }
}
