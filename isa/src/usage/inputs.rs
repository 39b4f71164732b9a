//! Which reads come before any write, and how sure that is.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::Need;
use crate::dataflow::{self, Analysis, Direction, LimitReached, Meeting};
use crate::operation::Operation;
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::{BlockId, Exit, Function, Site, Start};
use crate::table::Field;

/// The registers that can start with a value: the SGPRs, the TTMPs and the first 256 VGPRs.
const STARTING: [PlaceSet; 3] = [
    PlaceSet::between(Place(0)..Place::VCC),
    PlaceSet::between(Place::TTMPS..Place::M0),
    PlaceSet::between(Place::VGPRS..Place(Place::VGPRS.0 + 256)),
];

/// An [`Input`](super::Input) without its text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Read {
    pub register: Place,
    /// The first register of the operand, and how many it has.
    pub operand: (Place, u8),
    pub need: Need,
    pub site: Site,
    pub is_address: bool,
}

impl Read {
    /// The register's bit among those of its operand.
    pub fn bit(&self) -> u32 {
        1 << (self.register.0 - self.operand.0.0)
    }

    /// A bit for each register of the operand that is in the set.
    pub fn operand_in(&self, set: &PlaceSet) -> u32 {
        set.run(self.operand.0, self.operand.1)
    }

    /// Lowers the need, given a bit for each register of the operand that a path may write first.
    pub fn after_writes(self, written: u32) -> Self {
        let need = if self.is_address && written & self.bit() == 0 {
            Need::Register
        } else if written == 0 {
            Need::PartOfOperand
        } else {
            Need::Perhaps
        };
        Self {
            need: need.min(self.need),
            ..self
        }
    }
}

/// For each need, the registers that have a read with it.
pub(super) struct ReadsByNeed([PlaceSet; Need::Register as usize + 1]);

impl ReadsByNeed {
    pub const NONE: Self = Self([PlaceSet::NONE; _]);

    /// Adds a read, unless its register has one that shows as much.
    pub fn insert(&mut self, read: &Read) -> bool {
        let sets = &mut self.0[read.need as usize..];
        let is_new = !sets.iter().any(|set| set.contains(read.register));
        if is_new {
            sets[0].insert(read.register);
        }
        is_new
    }
}

/// Code that a function goes on into, and that is read as a function of its own.
#[derive(Debug)]
pub(super) struct Tail {
    pub start: Start,
    /// What any path writes before it.
    pub written: PlaceSet,
}

#[derive(Debug, Default)]
pub(super) struct FirstReads {
    /// The first read of each register, and later ones that show more.
    pub reads: Vec<Read>,
    pub tails: Vec<Tail>,
    /// All that the function may write.
    pub written: PlaceSet,
}

/// The registers that some path has written. A read counts if no path does so without going round a loop.
struct Written<'a> {
    function: &'a Function,
    /// For a block that was visited, what was written by its end then, and its places in `found.reads`.
    visited: Vec<Option<(PlaceSet, Range<usize>)>>,
    found: FirstReads,
}

/// Where paths were lost, only the reads of the first block are sure.
pub(super) fn first_reads(
    function: &Function,
    has_lost_paths: bool,
) -> Result<FirstReads, LimitReached> {
    let mut written = Written {
        function,
        visited: vec![None; function.blocks.len()],
        found: FirstReads::default(),
    };
    dataflow::solve(&function.graph, function.steps.len(), &mut written)?;
    let (mut found, mut listed) = (written.found, ReadsByNeed::NONE);
    let sure = written.visited[function.graph.entry]
        .take()
        .map_or(0, |it| it.1.end);
    for read in found.reads.iter_mut().skip(sure).filter(|_| has_lost_paths) {
        read.need = Need::Perhaps;
    }
    found.reads.retain(|read| listed.insert(read));
    Ok(found)
}

impl Written<'_> {
    fn first_visit(&mut self, block: BlockId, written: &mut PlaceSet) {
        for step in self.function.steps_of(block) {
            let operands = step.instruction.operands();
            for operand in operands.iter().filter(|it| it.is_read()) {
                for register in operand.places().filter(|&it| !written.contains(it)) {
                    let read = Read {
                        register,
                        operand: (operand.place, operand.count),
                        need: Need::Register,
                        site: self.function.site(block, step),
                        is_address: operand.slot().field == Field::Base,
                    };
                    self.found
                        .reads
                        .push(read.after_writes(read.operand_in(written)));
                }
            }
            operands
                .iter()
                .filter(|it| it.is_written())
                .for_each(|it| written.insert_operand(it));
            match step.instruction.operation {
                Operation::IndexVgprs | Operation::StartIndexing => {
                    _ = written.absorb(&PlaceSet::VECTORS)
                }
                Operation::IndexSgprs => _ = written.absorb(&PlaceSet::SCALARS),
                Operation::Unread | Operation::UnknownTarget => *written = PlaceSet::ALL,
                _ => {}
            }
        }
        match self.function.blocks[block].exit {
            Exit::Call(_) => *written = PlaceSet::ALL,
            Exit::Tail(start) => self.found.tails.push(Tail {
                start,
                written: *written,
            }),
            _ => {}
        }
    }
}

impl Analysis for Written<'_> {
    type State = PlaceSet;
    const DIRECTION: Direction = Direction::Forward;

    fn start(&mut self) -> PlaceSet {
        STARTING
            .iter()
            .fold(PlaceSet::ALL, |rest, starting| rest.without(starting))
    }

    fn transfer(&mut self, block: BlockId, written: &mut PlaceSet) {
        if let Some((own, reads)) = &self.visited[block] {
            for read in &mut self.found.reads[reads.clone()] {
                *read = read.after_writes(read.operand_in(written));
            }
            written.absorb(own);
        } else {
            let first = self.found.reads.len();
            self.first_visit(block, written);
            self.visited[block] = Some((*written, first..self.found.reads.len()));
        }
        self.found.written.absorb(written);
    }

    fn join(&mut self, into: &mut PlaceSet, other: &PlaceSet, _: Meeting) -> bool {
        into.absorb(other)
    }
}
