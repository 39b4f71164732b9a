//! The accesses to memory that may be under way when a wave is at a line.
//!
//! A wave goes on while its accesses complete, and learns of them only by waiting on a counter. The search goes back from the
//! line: a wait for N leaves at most N earlier accesses open, if they complete in order.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::joined::{Joined, Node};
use super::operand_values::origin_of;
use super::{Listing, Origin, Routine};
use crate::dataflow::{self, Analysis, LimitReached, Meeting};
use crate::operation::{Direction, Operation, Unit};
use crate::program::BlockId;
use crate::table::Field;
use crate::values::{self, Machine, Observer, Pool, Space};
use crate::{Instruction, OperandValue, Registers};

/// What an access does. Links keep this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum AccessKind {
    /// It reads.
    Load,
    /// It writes.
    Store,
    /// It does both.
    Atomic,
}

/// What an address is known to count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// Nothing is known.
    Unknown,
    /// The lane's stack.
    Stack,
    /// The code.
    Code,
    /// This value, which is the low half of a pointer.
    Value(Origin),
}

/// An access that may not be complete. LDS is left out, as it has no pages to fault on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PendingAccess {
    /// Its line.
    pub line: usize,
    /// What it does.
    pub kind: AccessKind,
    /// Whether the scalar unit makes it.
    pub is_scalar: bool,
    /// Whether it is complete once the line that was asked about is.
    pub is_awaited: bool,
    /// What its address counts from.
    pub base: Base,
    /// The registers that make its address.
    pub address: Vec<Registers>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Counter {
    VectorLoad,
    VectorStore,
    Scalar,
    /// From gfx12, images that are sampled.
    Sample,
    /// From gfx12, ray intersections.
    Bvh,
    /// Transfers that have waits of their own. Those are not followed, so such an access always may be under way.
    Other,
}

/// How an instruction's access is counted.
struct Counted {
    kind: AccessKind,
    counter: Counter,
    /// Whether it completes after the earlier ones of its counter that do.
    is_in_order: bool,
}

fn counted(instruction: &Instruction) -> Option<Counted> {
    let (major, mnemonic) = (instruction.set.version().0, instruction.mnemonic());
    let has = |part: &str| mnemonic.contains(part);
    let (direction, unit) = match instruction.operation {
        Operation::Memory(it) if it.unit == Unit::Lds => return None,
        Operation::Memory(it) => (it.direction, Some(it.unit)),
        Operation::Send if !has("image_") && !has("tensor_") => return None,
        Operation::Send if has("_store") => (Direction::Store, None),
        Operation::Send if has("_atomic") => (Direction::Atomic, None),
        Operation::Send => (Direction::Load, None),
        _ => return None,
    };
    let returns = direction == Direction::Load || instruction.writes().next().is_some();
    let counter = match unit {
        Some(Unit::Scalar | Unit::ScalarBuffer | Unit::ScalarScratch) => Counter::Scalar,
        _ if has("async") || has("tensor_") => Counter::Other,
        None if major >= 12 && has("_bvh") => Counter::Bvh,
        None if major >= 12 && (has("_sample") || has("_gather") || has("_msaa")) => {
            Counter::Sample
        }
        _ if major >= 10 && !returns => Counter::VectorStore,
        _ => Counter::VectorLoad,
    };
    Some(Counted {
        kind: match direction {
            Direction::Load => AccessKind::Load,
            Direction::Store => AccessKind::Store,
            Direction::Atomic => AccessKind::Atomic,
        },
        counter,
        // A flat access that leads to LDS may overtake the others.
        is_in_order: matches!(unit, Some(Unit::Buffer | Unit::Global | Unit::Scratch)),
    })
}

/// Each counter that an instruction waits on, and the accesses that it leaves open.
fn waits(instruction: &Instruction) -> Vec<(Counter, u8)> {
    use Counter::*;
    let Some(name) = instruction.mnemonic().strip_prefix("s_wait") else {
        return Vec::new();
    };
    let operands = instruction.operands();
    if let (Some(OperandValue::Counters(counters)), "cnt") =
        (operands.first().map(|it| it.value()), name)
    {
        let own = |(name, count)| match name {
            "vmcnt" => Some((VectorLoad, count)),
            "lgkmcnt" => Some((Scalar, count)),
            _ => None,
        };
        return counters.iter().filter_map(own).collect();
    }
    // A count that is partly in a register is not known.
    let counts = operands.iter().filter(|it| !it.is_implicit());
    let count = counts.map(|it| it.integer()).sum::<Option<i64>>();
    let (counter, shift) = match name {
        "_idle" => {
            return [VectorLoad, VectorStore, Scalar, Sample, Bvh, Other]
                .map(|it| (it, 0))
                .into();
        }
        "cnt_vmcnt" | "_loadcnt" => (VectorLoad, 0),
        "cnt_vscnt" | "_storecnt" => (VectorStore, 0),
        "cnt_lgkmcnt" | "_kmcnt" => (Scalar, 0),
        "_loadcnt_dscnt" => (VectorLoad, 8),
        "_storecnt_dscnt" => (VectorStore, 8),
        "_samplecnt" => (Sample, 0),
        "_bvhcnt" => (Bvh, 0),
        _ => return Vec::new(),
    };
    Vec::from_iter(count.map(|it| (counter, (it >> shift) as u8 & 0x3f)))
}

/// For one counter, what may still be open further back.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Window {
    /// How many accesses that complete in order.
    in_order: u8,
    /// Whether any that does not.
    has_others: bool,
}

impl Window {
    const UNBOUNDED: u8 = u8::MAX;
    const OPEN: Self = Self {
        in_order: Self::UNBOUNDED,
        has_others: true,
    };
}

type Windows = [Window; Counter::Other as usize + 1];

struct Search<'a> {
    joined: &'a Joined<'a>,
    line: usize,
    /// Whether the line's own wait is over.
    is_past_line: bool,
    found: BTreeSet<usize>,
}

impl Analysis for Search<'_> {
    type State = Windows;
    const DIRECTION: dataflow::Direction = dataflow::Direction::Backward;

    fn start(&mut self) -> Windows {
        Windows::default()
    }

    fn transfer(&mut self, node: BlockId, windows: &mut Windows) {
        let (routine, block) = match self.joined.nodes[node] {
            Node::Block(routine, block) => (routine, block),
            // The way through the function has its waits.
            Node::Past(_) => return *windows = Windows::default(),
            _ => return,
        };
        for (line, step) in routine.steps_of(block).rev() {
            if line == self.line && self.is_past_line {
                windows.fill(Window::OPEN);
            }
            for (counter, left) in waits(&step.instruction) {
                let window = &mut windows[counter as usize];
                window.in_order = window.in_order.min(left);
                window.has_others &= left > 0;
            }
            if let Some(access) = counted(&step.instruction) {
                let window = &mut windows[access.counter as usize];
                if !access.is_in_order {
                    self.found.extend(window.has_others.then_some(line));
                } else if window.in_order > 0 {
                    self.found.insert(line);
                    window.in_order -= u8::from(window.in_order != Window::UNBOUNDED);
                }
            }
            if line == self.line && !self.is_past_line {
                windows.fill(Window::OPEN);
            }
        }
    }

    fn join(&mut self, into: &mut Windows, other: &Windows, _: Meeting) -> bool {
        let before = *into;
        for (own, other) in into.iter_mut().zip(other) {
            own.in_order = own.in_order.max(other.in_order);
            own.has_others |= other.has_others;
        }
        *into != before
    }
}

/// Notes what the addresses of some lines count from.
struct Bases<'a> {
    routine: &'a Routine,
    wanted: &'a BTreeSet<usize>,
    found: BTreeMap<usize, Base>,
}

impl Observer for Bases<'_> {
    fn observe(&mut self, index: usize, machine: &mut Machine) {
        let line = self.routine.lines[index];
        if !self.wanted.contains(&line) {
            return;
        }
        let base = match machine.address().map(|it| (it.space, it.base)) {
            Some((Space::Stack, _)) => Base::Stack,
            Some((_, Some(values::Base::Code))) => Base::Code,
            Some((Space::Buffer, _)) => machine
                .buffer_base()
                .and_then(origin_of)
                .map_or(Base::Unknown, Base::Value),
            Some((_, Some(base))) => origin_of(base).map_or(Base::Unknown, Base::Value),
            _ => Base::Unknown,
        };
        // A loop is seen several times, and a base counts only if it is the same in all.
        let known = self.found.entry(line).or_insert(base);
        if *known != base {
            *known = Base::Unknown;
        }
    }
}

impl Listing {
    /// The accesses that may be under way when a wave is at a line, the nearest first. An access on the line itself is among them.
    pub fn pending_accesses(&self, line: usize) -> Result<Vec<PendingAccess>, LimitReached> {
        let joined = Joined::of(self);
        let search = |is_past_line| {
            let mut search = Search {
                joined: &joined,
                line,
                is_past_line,
                found: BTreeSet::new(),
            };
            joined.solve(&mut search).map(|()| search.found)
        };
        let (before, after) = (search(false)?, search(true)?);
        let (wanted, mut bases) = (&before | &after, BTreeMap::new());
        for routine in &self.routines {
            let (wanted, found) = (&wanted, bases);
            let mut observer = Bases {
                routine,
                wanted,
                found,
            };
            self.follow_values(routine, &mut Pool::new(), &mut observer)?;
            bases = observer.found;
        }
        let nearest_first = wanted
            .range(..=line)
            .rev()
            .chain(wanted.range(line + 1..).rev());
        let access = |&own: &usize| {
            let access = counted(&self.lines[own].decoded)?;
            Some(PendingAccess {
                line: own,
                kind: access.kind,
                is_scalar: access.counter == Counter::Scalar,
                is_awaited: !after.contains(&own),
                base: bases.get(&own).copied().unwrap_or(Base::Unknown),
                address: self.address_registers(own),
            })
        };
        Ok(nearest_first.filter_map(access).collect())
    }

    /// Whether a line takes its result from memory or LDS.
    pub fn is_load(&self, line: usize) -> bool {
        matches!(self.lines[line].decoded.operation, Operation::Memory(it) if it.direction != Direction::Store)
    }

    /// The registers that hold the pointer of a line's access: the scalar base if it has one, or else the vector address.
    pub fn address_registers(&self, line: usize) -> Vec<Registers> {
        let of = |field| {
            let operands = self.lines[line].decoded.operands().iter();
            let own = operands.filter(move |it| it.slot().field == field);
            Vec::from_iter(own.filter_map(|it| it.registers()))
        };
        Some(of(Field::Base))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| of(Field::Address))
    }
}
