//! Which kernels of a build a log can be about.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;
use kdscope_binary::CodeObject;
use kdscope_model::analysis::Kernel;
use kdscope_model::crash::{Crash, PAGE_BYTES};
use kdscope_model::descriptor::{Descriptor, NameMatch, Packet, Placement, SoughtName, demangle};
use kdscope_model::layout::Setting;

use super::{Build, KernelKey};

/// A kernel, with where it lies.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// With all that the pass has read of it.
    pub descriptor: &'a Descriptor,
    object: Option<&'a CodeObject>,
    /// That of its descriptor, in a linked file.
    address: Option<u64>,
    code_bytes: Option<u32>,
}

/// The address of a descriptor in a linked file, once its metadata has been read.
pub(super) fn address_of(descriptor: &Descriptor) -> Option<u64> {
    match descriptor.facts.placement {
        Some(Placement::Linked { address, .. }) => Some(address),
        _ => None,
    }
}

impl<'a> Candidate<'a> {
    /// One that was read with its metadata.
    pub fn new(descriptor: &'a Descriptor, object: Option<&'a CodeObject>) -> Self {
        Self {
            descriptor,
            object,
            address: address_of(descriptor),
            code_bytes: descriptor.facts.code_bytes,
        }
    }

    /// The addresses of its own code.
    fn code(self) -> Option<Range<u64>> {
        let entry = self
            .address?
            .wrapping_add(Kernel::new(self.descriptor).raw(Setting::Entry)?);
        Some(entry..entry.saturating_add(self.code_bytes?.into()))
    }
}

/// How well a kernel fits. Earlier members count for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating {
    is_plausible: bool,
    name: NameMatch,
    is_in_object: bool,
    has_objects_size: bool,
    is_for_target: bool,
    holds_counter: bool,
}

/// Keeps the kernels that fit a log best. Every kernel must be [surveyed](Self::survey) before any is [selected](Self::selects).
///
/// A name decides by itself, since a launch that does not suit its kernel is what people look for. Without one, the packet's
/// sizes and its address narrow the kernels down.
pub struct Search {
    packet: Descriptor,
    crash: Crash,
    name: Option<SoughtName>,
    /// A library has each name once for each target, and demangling is slow.
    ratings: HashMap<String, NameMatch>,
    best: Option<Rating>,
}

impl Search {
    /// For the packet of a [log](kdscope_text::RuntimeLog).
    pub fn new(packet: &Descriptor) -> Self {
        let crash = packet.facts.crash.as_deref().cloned().unwrap_or_default();
        let name = Some(packet.subject_name()).filter(|it| !it.is_empty());
        Self {
            name: name.map(SoughtName::new),
            packet: packet.clone(),
            crash,
            ratings: HashMap::new(),
            best: None,
        }
    }

    /// Whether the log has anything to tell one kernel from another by.
    pub fn has_clues(&self) -> bool {
        let sizes = Packet::of(&self.packet).map(|it| it.lds_bytes().or(it.scratch_bytes()));
        let place = self.crash.object_size.or(self.crash.counter.in_object);
        self.name.is_some() || place.is_some() || sizes.flatten().is_some()
    }

    fn rate_name<'a>(
        &mut self,
        symbol: &str,
        demangled: impl FnOnce() -> Cow<'a, str>,
    ) -> NameMatch {
        let rate = || {
            self.name
                .as_ref()
                .map_or(NameMatch::None, |it| it.rate(symbol, demangled))
        };
        let rating = *self.ratings.entry_ref(symbol).or_insert_with(rate);
        if rating > NameMatch::Part {
            rating
        } else {
            NameMatch::None
        }
    }

    /// HIP gives a kernel its fixed scratch, unless its stack is dynamic, and at least its fixed LDS.
    fn suits(&self, candidate: Candidate) -> bool {
        let (Some(packet), kernel) = (Packet::of(&self.packet), Kernel::new(candidate.descriptor))
        else {
            return true;
        };
        let scratch = packet.scratch_bytes().zip(kernel.scratch);
        // Before v5, only the metadata says that the stack is dynamic.
        let may_grow = kernel.has_dynamic_stack()
            || kernel.is_on(Setting::ScratchOn)
                && candidate.descriptor.facts.code_object_version < Some(5);
        let addresses = packet.kernel_address().zip(candidate.address);
        scratch.is_none_or(|(given, fixed)| given == fixed || may_grow && given > fixed)
            && packet
                .lds_bytes()
                .zip(kernel.lds)
                .is_none_or(|(given, fixed)| given >= fixed)
            && addresses.is_none_or(|(loaded, own)| (loaded ^ own).is_multiple_of(PAGE_BYTES))
    }

    fn rate(&mut self, candidate: Candidate, name: NameMatch) -> Option<Rating> {
        let Candidate {
            descriptor, object, ..
        } = candidate;
        let is_unnamed = descriptor.facts.name.is_empty();
        if !descriptor.layout().describes_code()
            || self.is_named() && name == NameMatch::None && !is_unnamed
        {
            return None;
        }
        let range = object.map(|it| &it.location.range);
        let has_objects_size =
            range.is_some_and(|it| Some(it.end - it.start) == self.crash.object_size);
        let holds_counter = (self.crash.counter.in_object)
            .is_some_and(|it| candidate.code().is_some_and(|code| code.contains(&it)));
        // A function that is no kernel's own says nothing, unless its code object does.
        let needs_sign = self.name.is_some() || self.crash.object_size.is_some();
        Some(Rating {
            is_plausible: name > NameMatch::None
                || (has_objects_size || !needs_sign) && self.suits(candidate),
            name,
            is_in_object: has_objects_size && range.map(|it| it.start) == self.crash.object_offset,
            has_objects_size,
            is_for_target: self.packet.stated_processor().is_some()
                && self.packet.target.selects(&descriptor.target),
            holds_counter: holds_counter && name == NameMatch::None,
        })
    }

    fn is_named(&self) -> bool {
        !self.packet.facts.name.is_empty()
    }

    fn rate_whole(&mut self, candidate: Candidate) -> Option<Rating> {
        let symbol = &candidate.descriptor.facts.name;
        let name = self.rate_name(symbol, || demangle(symbol));
        self.rate(candidate, name)
    }

    /// Returns the kernel's rating, if it may turn out to be selected.
    pub fn survey(&mut self, candidate: Candidate) -> Option<Rating> {
        let rating = self.rate_whole(candidate);
        self.best = self.best.max(rating);
        rating.filter(|_| rating == self.best)
    }

    /// The best rating, unless it is only that of the least unlike among several kernels.
    fn accepted(&self) -> Option<Rating> {
        self.best
            .filter(|it| it.is_plausible || self.ratings.len() == 1)
    }

    /// Whether the survey met a kernel to select.
    pub fn has_match(&self) -> bool {
        self.accepted().is_some()
    }

    /// Whether it is among the best.
    pub fn selects(&mut self, candidate: Candidate) -> bool {
        self.has_match() && self.rate_whole(candidate) == self.accepted()
    }

    /// The best of the kernels that some builds have kept, each with the place of its build among them.
    pub fn among<'a>(mut self, builds: impl Iterator<Item = &'a Build>) -> Vec<(usize, KernelKey)> {
        let mut found = Vec::new();
        for (place, kernel) in builds
            .enumerate()
            .flat_map(|(place, it)| it.kernels().map(move |kernel| (place, kernel)))
        {
            let name = self.rate_name(kernel.name().symbol(), || kernel.name().demangled().into());
            if self.is_named() && name == NameMatch::None && !kernel.name().symbol().is_empty() {
                continue;
            }
            let candidate = Candidate {
                descriptor: &kernel.descriptor(),
                object: kernel.code_object(),
                address: kernel.address(),
                code_bytes: kernel.summary().code_bytes(),
            };
            let rating = self.rate(candidate, name);
            if rating > self.best {
                (self.best, found) = (rating, Vec::new());
            }
            found.extend((rating.is_some() && rating == self.best).then_some((place, kernel.key)));
        }
        found.retain(|_| self.has_match());
        found
    }
}
