//! Live ranges: the writes and reads that belong to one value of a register, and the lines where it is live.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::Listing;
use super::joined::Joined;
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::{BlockId, Exit};
use crate::{Access, Half, LimitReached, Operand, Registers};

/// Each block has a piece for each register that is live into it, so this bounds the memory.
const MOST_PIECES: usize = 1 << 22;

/// Writes of one register that may reach a common read, with all that they reach. An accumulator keeps its range.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LiveRange {
    /// One register, which is neither EXEC nor SCC.
    pub register: Registers,
    /// The lines before which it is live, in order.
    pub lines: Vec<Range<u32>>,
    /// The lines that write it, in order.
    pub writes: Vec<u32>,
    /// The lines that read it, in order.
    pub reads: Vec<u32>,
    /// Whether it may be as the wave started.
    pub is_from_start: bool,
}

/// The part of a range that lies in one block.
struct Piece {
    place: Place,
    lines: Range<u32>,
    /// A piece of the same range. The first of a range has itself.
    link: u32,
}

/// The piece of each register that is live at a block's start or end, by rising place.
type Border = Vec<(Place, u32)>;

#[derive(Default)]
struct Pieces {
    all: Vec<Piece>,
    /// A piece, a line, and whether that writes it.
    uses: Vec<(u32, u32, bool)>,
    /// By the first and by the last line of each block.
    entries: BTreeMap<usize, Border>,
    exits: BTreeMap<usize, Border>,
}

fn is_followed(place: &Place) -> bool {
    !(Place::SCC..Place::FLAT_SCRATCH).contains(place)
}

impl Pieces {
    fn add(&mut self, place: Place, line: u32) -> u32 {
        let (link, lines) = (self.all.len() as u32, line..line);
        self.all.push(Piece { place, lines, link });
        link
    }

    fn first(&mut self, mut piece: u32) -> u32 {
        while let link = self.all[piece as usize].link
            && link != piece
        {
            self.all[piece as usize].link = self.all[link as usize].link;
            piece = link;
        }
        piece
    }

    fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.first(a), self.first(b));
        self.all[a.max(b) as usize].link = a.min(b);
    }

    /// Joins the pieces on both sides of an edge, for the registers that `crosses` accepts.
    fn connect(&mut self, exit: &Border, entry: &Border, crosses: impl Fn(Place) -> bool) {
        for &(place, piece) in entry.iter().filter(|it| crosses(it.0)) {
            if let Ok(found) = exit.binary_search_by_key(&place, |it| it.0) {
                self.unite(exit[found].1, piece);
            }
        }
    }

    /// `live` has the registers that are live before each line.
    fn add_block(&mut self, listing: &Listing, lines: Range<usize>, live: &[PlaceSet]) {
        let starting = live[lines.start].iter().filter(is_followed);
        let entry = Vec::from_iter(starting.map(|it| (it, self.add(it, lines.start as u32))));
        let mut open = BTreeMap::from_iter(entry.iter().copied());
        for index in lines.clone() {
            let (line, operands) = (index as u32, listing.lines[index].decoded.operands());
            let places = |operand: &Operand| operand.places().filter(is_followed);
            for place in operands.iter().filter(|it| it.is_read()).flat_map(places) {
                let piece = *open
                    .entry(place)
                    .or_insert_with(|| self.add(place, line + 1));
                self.uses.push((piece, line, false));
            }
            for operand in operands.iter().filter(|it| it.is_written()) {
                let replaces = operand.access == Access::Write && operand.half == Half::Whole;
                for place in places(operand) {
                    if replaces && let Some(old) = open.remove(&place) {
                        self.all[old as usize].lines.end = line + 1;
                    }
                    let piece = *open
                        .entry(place)
                        .or_insert_with(|| self.add(place, line + 1));
                    self.uses.push((piece, line, true));
                }
            }
            let is_dead =
                |place: &Place| index + 1 < lines.end && !live[index + 1].contains(*place);
            for place in operands.iter().flat_map(places).filter(is_dead) {
                open.remove(&place)
                    .inspect(|&it| self.all[it as usize].lines.end = line + 1);
            }
        }
        open.values()
            .for_each(|&it| self.all[it as usize].lines.end = lines.end as u32);
        self.entries.insert(lines.start, entry);
        self.exits.insert(lines.end - 1, open.into_iter().collect());
    }

    fn add_edges(&mut self, listing: &Listing) {
        let (entries, exits) = (
            core::mem::take(&mut self.entries),
            core::mem::take(&mut self.exits),
        );
        let own_lines = |routine: usize, block: BlockId| {
            let routine = &listing.routines[routine];
            &routine.lines[routine.function.blocks[block].steps.clone()]
        };
        let entry = |routine, block| entries.get(own_lines(routine, block).first()?);
        let exit = |routine, block| exits.get(own_lines(routine, block).last()?);
        // What a function returns with is joined once, however many calls it has.
        let mut returns = Vec::new();
        for (routine, own) in listing.routines.iter().enumerate() {
            let (mut joined, blocks) = (BTreeMap::new(), own.function.blocks.iter().enumerate());
            let returning = blocks.filter(|it| it.1.exit == Exit::IndirectJump(None));
            for &(place, piece) in returning.filter_map(|it| exit(routine, it.0)).flatten() {
                if own.effect.changed.contains(place) {
                    self.unite(*joined.entry(place).or_insert(piece), piece);
                }
            }
            returns.push(Vec::from_iter(joined));
        }
        for (routine, own) in listing.routines.iter().enumerate() {
            for (block, it) in own.function.blocks.iter().enumerate() {
                let Some(exit) = exit(routine, block) else {
                    continue;
                };
                let (callee, changed) = match it.exit {
                    Exit::Call(Some(callee)) => {
                        let callee = listing.places[&callee];
                        (Some(callee), &listing.routines[callee].effect.changed)
                    }
                    Exit::Call(None) => (None, &listing.of_unknown_function.changed),
                    _ => (None, &PlaceSet::NONE),
                };
                callee
                    .and_then(|it| entry(it, 0))
                    .inspect(|it| self.connect(exit, it, |_| true));
                let successors = own.function.graph.successors.of(block).iter();
                for next in successors.filter_map(|&it| entry(routine, it)) {
                    self.connect(exit, next, |place| !changed.contains(place));
                    callee.inspect(|&it| self.connect(&returns[it], next, |_| true));
                }
            }
        }
        self.entries = entries;
    }

    /// `entry` is the kernel's first line.
    fn into_ranges(mut self, entry: Option<usize>) -> Vec<LiveRange> {
        let (mut ranges, mut places) = (Vec::<LiveRange>::new(), vec![0; self.all.len()]);
        for index in 0..self.all.len() {
            let first = self.first(index as u32) as usize;
            let Piece { place, lines, .. } = &self.all[index];
            if first == index {
                places[index] = ranges.len();
                ranges.push(LiveRange {
                    register: place.registers(1).expect("an operand names it"),
                    lines: Vec::new(),
                    writes: Vec::new(),
                    reads: Vec::new(),
                    is_from_start: false,
                });
            }
            places[index] = places[first];
            let own = &mut ranges[places[index]].lines;
            match own.last_mut() {
                _ if lines.is_empty() => {}
                Some(last) if last.end == lines.start => last.end = lines.end,
                _ => own.push(lines.clone()),
            }
        }
        for (piece, line, is_write) in self.uses {
            let range = &mut ranges[places[piece as usize]];
            let lines = if is_write {
                &mut range.writes
            } else {
                &mut range.reads
            };
            lines.extend((lines.last() != Some(&line)).then_some(line));
        }
        for &(_, piece) in entry
            .and_then(|it| self.entries.get(&it))
            .into_iter()
            .flatten()
        {
            ranges[places[piece as usize]].is_from_start = true;
        }
        ranges
    }
}

impl Listing {
    /// The live ranges of all registers, in the order of their first lines.
    pub fn live_ranges(&self) -> Result<Vec<LiveRange>, LimitReached> {
        let mut live = vec![PlaceSet::NONE; self.lines.len()];
        Joined::of(self)
            .visit_live(|line, halves, _| _ = live[line].absorb(&halves.registers()))?;
        let (mut pieces, mut start) = (Pieces::default(), 0);
        for block in self.lines.chunk_by(|_, next| !next.starts_block) {
            pieces.add_block(self, start..start + block.len(), &live);
            start += block.len();
            if pieces.all.len() > MOST_PIECES {
                return Err(LimitReached);
            }
        }
        pieces.add_edges(self);
        Ok(pieces.into_ranges(self.functions.first().map(|it| it.entry)))
    }
}
