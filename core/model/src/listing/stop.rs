//! From a program counter to its instruction, and from each access that may be under way to the arguments in its address.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use kdscope_isa::{self as isa, Base, LiveRange, PendingAccess, Registers};

use super::{Listing, ValueNames};
use crate::crash::{Access, Miss, Pointer, ProgramCounter, Stop};
use crate::descriptor::Descriptor;

/// A counter holds 63 accesses, and people read the nearest few.
const MOST_ACCESSES: usize = 16;
/// An address that more pointers went into says nothing of any.
const MOST_ARGUMENTS: usize = 3;

impl Listing {
    /// Where a counter stopped. It needs the [details](Self::add_details) and the source lines.
    pub fn stop(
        &self,
        code: &isa::Listing,
        kernel: &Descriptor,
        counter: &ProgramCounter,
    ) -> Result<Stop, Miss> {
        let (index, precision) = counter.line_in(self, kernel)?;
        // A word that is no instruction has a line here, and none in the code.
        let is_aligned = self.lines.len() == code.lines().len();
        let pending = is_aligned
            .then(|| code.pending_accesses(index).ok())
            .flatten();
        let tracer = Tracer::new(self, code, kernel);
        let access = |pending: &PendingAccess| Access {
            at: self.lines[pending.line].citation(),
            source: self.lines[pending.line].source().cloned(),
            kind: pending.kind,
            is_scalar: pending.is_scalar,
            is_awaited: pending.is_awaited,
            pointer: tracer.pointer(pending),
        };
        let mut called = self.functions.iter().skip(1);
        let function = called.find(|it| it.lines.contains(&index));
        let count = pending.as_ref().map_or(0, Vec::len);
        Ok(Stop {
            at: self.lines[index].citation(),
            source: self.lines[index].source().cloned(),
            function: function
                .and_then(|it| it.symbol.clone())
                .unwrap_or_default(),
            precision,
            accesses: pending.map(|all| all.iter().take(MOST_ACCESSES).map(access).collect()),
            more_accesses: count.saturating_sub(MOST_ACCESSES) as u32,
        })
    }
}

/// Follows addresses back to the arguments.
struct Tracer<'a> {
    listing: &'a Listing,
    code: &'a isa::Listing,
    kernel: &'a Descriptor,
    names: ValueNames,
    /// The live ranges that each line reads.
    reads: BTreeMap<usize, Vec<usize>>,
}

/// What went into an address.
#[derive(Default)]
struct Sources {
    arguments: BTreeSet<u32>,
    /// The lines of the loads whose results did.
    loads: BTreeSet<usize>,
}

impl<'a> Tracer<'a> {
    fn new(listing: &'a Listing, code: &'a isa::Listing, kernel: &'a Descriptor) -> Self {
        let mut reads = BTreeMap::<_, Vec<_>>::new();
        for (index, range) in listing.live_ranges.iter().enumerate() {
            for &line in &range.reads {
                reads.entry(line as usize).or_default().push(index);
            }
        }
        Self {
            listing,
            code,
            kernel,
            names: ValueNames::of(kernel),
            reads,
        }
    }

    fn pointer(&self, access: &PendingAccess) -> Pointer {
        // In a called function, values count from that function's start.
        let is_own = self.listing.functions[0].lines.contains(&access.line);
        match access.base {
            Base::Stack => return Pointer::Stack,
            Base::Code => return Pointer::CodeObject,
            Base::Value(origin) if is_own && self.names.is_kernarg_pointer(origin) => {
                return Pointer::Kernarg;
            }
            Base::Value(origin) if is_own && let Some(at) = self.names.argument_of(origin) => {
                return Pointer::Argument(at);
            }
            _ => {}
        }
        let direct = self.sources([(access.line, access.address.clone())]);
        let addresses = direct
            .loads
            .iter()
            .map(|&it| (it, self.code.address_registers(it)));
        let found = match self.pointers(&direct) {
            own if !own.is_empty() => Pointer::MadeFrom(own),
            _ => Pointer::LoadedThrough(self.pointers(&self.sources(addresses))),
        };
        let is_telling = (1..=MOST_ARGUMENTS).contains(&found.arguments().len());
        if is_telling { found } else { Pointer::Unknown }
    }

    /// The starts of those arguments that can be pointers. One is 64 bits, so both its halves went in.
    fn pointers(&self, sources: &Sources) -> Vec<u32> {
        let metadata = self.kernel.facts.metadata.iter();
        let declared = Vec::from_iter(metadata.flat_map(|it| &it.arguments));
        let is_pointer = |&at: &u32| {
            let mut own = declared
                .iter()
                .filter(|it| it.offset <= at && at - it.offset < it.size);
            // A structure may hold pointers, and a number by itself is none.
            let may_be = own
                .next()
                .is_none_or(|it| it.kind != "by_value" || it.size > 8);
            may_be && at % 8 == 0 && sources.arguments.contains(&(at + 4))
        };
        sources
            .arguments
            .iter()
            .copied()
            .filter(is_pointer)
            .collect()
    }

    /// Goes back from these reads through every write, as far as the loads.
    fn sources(&self, reads: impl IntoIterator<Item = (usize, Vec<Registers>)>) -> Sources {
        let ranges = &self.listing.live_ranges;
        let read_by = |line: usize| self.reads.get(&line).into_iter().flatten().copied();
        let (mut found, mut seen, mut waiting) = (Sources::default(), BTreeSet::new(), Vec::new());
        for (line, registers) in reads {
            let named = Vec::from_iter(registers.iter().flat_map(|it| it.each()));
            waiting.extend(read_by(line).filter(|&it| named.contains(&ranges[it].register)));
        }
        while let Some(index) = waiting.pop() {
            if !seen.insert(index) {
                continue;
            }
            let range = &ranges[index];
            let start = isa::Origin::Start(range.register);
            let preloaded = self
                .names
                .argument_of(start)
                .filter(|_| range.is_from_start);
            found.arguments.extend(preloaded);
            for line in range.writes.iter().map(|&it| it as usize) {
                match self.argument_loaded(line, range) {
                    Some(at) => _ = found.arguments.insert(at),
                    None if self.code.is_load(line) => _ = found.loads.insert(line),
                    None => waiting.extend(read_by(line)),
                }
            }
        }
        found
    }

    /// The dword of the arguments that a line puts in a range's register.
    fn argument_loaded(&self, line: usize, range: &LiveRange) -> Option<u32> {
        let bytes = self.listing.lines[line].kernarg.as_ref()?;
        let written = self.code.lines()[line].instruction()?.writes().next()?;
        let nth = written.each().position(|it| it == range.register)?;
        Some(bytes.start + 4 * nth as u32)
    }
}
