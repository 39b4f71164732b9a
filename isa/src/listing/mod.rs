//! One kernel with the functions that it calls, as lines, and the analyses that can be asked of it.

mod joined;
mod live_ranges;
mod liveness;
mod operand_values;
mod pending;
mod spills;
#[cfg(test)]
mod tests;
mod writers;

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;

pub use self::live_ranges::LiveRange;
pub use self::liveness::LiveCounts;
pub use self::operand_values::{Origin, Value, Values};
pub use self::pending::{AccessKind, Base, PendingAccess};
pub use self::spills::{Spill, SpillHome};
pub use self::writers::LiveValue;
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::{self, Budget, Decoded, Exit, Program, Start, distance};
use crate::usage::CallGraph;
use crate::values::{self, Effect, Observer, Pool};
use crate::{Instruction, LimitReached};

/// The instructions that a kernel can reach. Each analysis runs only when it is asked for, and gives a result for each line.
#[derive(Debug)]
pub struct Listing {
    lines: Vec<Line>,
    functions: Vec<Function>,
    loops: Vec<Loop>,
    /// The kernel's one or two entries come first.
    routines: Vec<Routine>,
    roots: usize,
    places: BTreeMap<Start, usize>,
    of_unknown_function: Effect,
}

/// An instruction of a [`Listing`]. Lines, functions and loops name each other by their places in its lists.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// In the reader's bytes. In assembly, each statement counts four.
    pub position: usize,
    /// In bytes from the kernel's entry.
    pub offset: i64,
    /// In assembly, the number of its line in the text.
    pub source_line: Option<u32>,
    /// Whether a basic block starts here.
    pub starts_block: bool,
    /// The line that it branches to or calls.
    pub target: Option<usize>,
    /// The innermost loop that has it.
    pub innermost_loop: Option<usize>,
    decoded: Rc<Decoded>,
    /// A statement that has labels or words that only its own text can give.
    statement: Option<String>,
}

impl Line {
    /// Its typed operands and modifiers, or `None` for a statement that is not understood.
    pub fn instruction(&self) -> Option<&Instruction> {
        Some(&**self.decoded).filter(|it| it.is_understood())
    }

    /// LLVM's text for it. A statement keeps its own if it names a symbol, or is not wholly understood.
    pub fn text(&self) -> &str {
        self.statement
            .as_deref()
            .unwrap_or_else(|| self.decoded.text())
    }
}

/// The kernel, or a function that it calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its first instruction, which need not be its lowest.
    pub entry: usize,
    /// By rising address. Code that two functions run through is listed with the first.
    pub lines: Range<usize>,
}

/// A cycle of basic blocks, with all the cycles that share its header.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// The line that it is entered by. Of several, the first that a path from the entry meets.
    pub header: usize,
    /// The loop around it.
    pub parent: Option<usize>,
    /// 1 for an outermost loop of its function.
    pub depth: u32,
    /// Whether it can be entered at more than one block.
    pub is_irreducible: bool,
}

/// A function's blocks, with what its callers need to know of it.
#[derive(Debug)]
struct Routine {
    function: program::Function,
    effect: Effect,
    named: PlaceSet,
    /// The line of each step.
    lines: Vec<usize>,
}

impl Listing {
    pub(crate) fn of(
        code: &Program,
        calls: &mut CallGraph,
        roots: &[Start],
        budget: &mut Budget,
    ) -> Self {
        let mut listing = Self {
            lines: Vec::new(),
            functions: Vec::new(),
            loops: Vec::new(),
            routines: Vec::new(),
            roots: 0,
            places: BTreeMap::new(),
            of_unknown_function: Effect::of_unknown_function(),
        };
        for &root in roots {
            // The prologue of a kernel with preloaded arguments usually leads to its second entry.
            let mut steps = listing.routines.iter().flat_map(|it| &it.function.steps);
            if !steps.any(|step| step.offset == root.site.offset) {
                listing.add(
                    calls.reader.read(code, root, false, budget),
                    Effect::default(),
                    PlaceSet::NONE,
                );
            }
        }
        listing.roots = listing.routines.len();
        let mut next = 0;
        while let Some(routine) = listing.routines.get(next) {
            for callee in Vec::from_iter(routine.function.successors()) {
                if !listing.places.contains_key(&callee) {
                    let total = calls.total(code, callee);
                    let (effect, named) = (total.effect.clone(), total.named);
                    listing.places.insert(callee, listing.routines.len());
                    listing.add(
                        calls.reader.read(code, callee, false, budget),
                        effect,
                        named,
                    );
                }
            }
            next += 1;
        }
        listing.make_lines(code, roots[0].site.offset);
        listing
    }

    fn add(&mut self, function: program::Function, effect: Effect, named: PlaceSet) {
        let lines = vec![0; function.steps.len()];
        self.routines.push(Routine {
            function,
            effect,
            named,
            lines,
        });
    }

    fn make_lines(&mut self, code: &Program, entry: usize) {
        let mut order = Vec::from_iter(0..self.routines.len());
        order[self.roots..].sort_by_key(|&it| self.routines[it].function.start);
        let (mut listed, is_alone) = (HashMap::new(), self.routines.len() == 1);
        for &index in &order {
            let (
                Routine {
                    function, lines, ..
                },
                first,
            ) = (&mut self.routines[index], self.lines.len());
            let mut steps = Vec::from_iter(function.steps.iter().enumerate());
            steps.sort_by_key(|(_, step)| step.offset);
            for (place, step) in steps {
                let next = self.lines.len();
                lines[place] = if is_alone {
                    next
                } else {
                    *listed.entry(step.offset).or_insert(next)
                };
                if lines[place] == next {
                    self.lines.push(Line::new(code, step, entry));
                }
            }
            match (self.functions.last_mut(), lines.first()) {
                (Some(kernel), _) if index < self.roots => kernel.lines.end = self.lines.len(),
                (_, Some(&entry)) => self.functions.push(Function {
                    entry,
                    lines: first..self.lines.len(),
                }),
                (_, None) => {}
            }
            self.add_blocks(index, first);
        }
        for routine in &self.routines {
            for block in &routine.function.blocks {
                let target = match (block.exit, block.taken) {
                    (Exit::Call(Some(callee)), _) => {
                        self.routines[self.places[&callee]].lines.first()
                    }
                    (_, taken) => taken
                        .and_then(|it| routine.lines.get(routine.function.blocks[it].steps.start)),
                };
                if let Some(&last) = routine.lines[block.steps.clone()].last() {
                    self.lines[last].target = target.copied();
                }
            }
        }
    }

    /// Notes the blocks and loops of a routine on its own lines, which start at `first`.
    fn add_blocks(&mut self, routine: usize, first: usize) {
        let Routine {
            function, lines, ..
        } = &self.routines[routine];
        let loops = &function.graph.loops;
        let header = |own: usize| lines[function.blocks[loops.all[own].header].steps.start];
        let mut own = Vec::from_iter((0..loops.all.len()).filter(|&it| header(it) >= first));
        own.sort_by_key(|&it| header(it));
        let mut places = vec![None; loops.all.len()];
        own.iter()
            .zip(self.loops.len()..)
            .for_each(|(&own, place)| places[own] = Some(place));
        self.loops.extend(own.into_iter().map(|own| {
            let found = loops.all[own];
            Loop {
                header: header(own),
                parent: found.parent.and_then(|it| places[it]),
                depth: found.depth,
                is_irreducible: found.is_irreducible,
            }
        }));
        for (block, innermost) in function.blocks.iter().zip(&loops.of_block) {
            for (index, &line) in lines[block.steps.clone()]
                .iter()
                .enumerate()
                .filter(|it| *it.1 >= first)
            {
                (
                    self.lines[line].starts_block,
                    self.lines[line].innermost_loop,
                ) = (index == 0, innermost.and_then(|it| places[it]));
            }
        }
    }

    /// The kernel's own first, and then those of each function that it calls.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The kernel, and then the functions that it calls by rising address.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// In the order of their headers' lines.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// For each loop, the sum of what its lines have, those of the loops inside it too.
    pub fn sum_by_loop<T: Clone + Default>(
        &self,
        of_line: impl Fn(usize) -> T,
        add: impl Fn(&mut T, T),
    ) -> Vec<T> {
        let mut sums = vec![T::default(); self.loops.len()];
        for (index, line) in self.lines.iter().enumerate() {
            line.innermost_loop
                .inspect(|&own| add(&mut sums[own], of_line(index)));
        }
        let mut deepest_first = Vec::from_iter(0..self.loops.len());
        deepest_first.sort_by_key(|&it| core::cmp::Reverse(self.loops[it].depth));
        for own in deepest_first {
            let sum = sums[own].clone();
            self.loops[own]
                .parent
                .inspect(|&parent| add(&mut sums[parent], sum));
        }
        sums
    }

    fn follow_values(
        &self,
        routine: &Routine,
        pool: &mut Pool,
        observer: &mut impl Observer,
    ) -> Result<(), LimitReached> {
        let effect_of = |start: Option<Start>| {
            start.map_or(&self.of_unknown_function, |it| {
                &self.routines[self.places[&it]].effect
            })
        };
        values::analyse(&routine.function, pool, &effect_of, observer).map(drop)
    }
}

impl Line {
    fn new(code: &Program, step: &program::Step, entry: usize) -> Self {
        let instruction = &step.instruction;
        let cited = code.statement(step.offset);
        let is_exact = || {
            let has_symbol = instruction
                .operands
                .iter()
                .any(|it| matches!(it.place, Place::LABEL | Place::UNKNOWN));
            instruction.is_understood() && !instruction.has_unknown_modifier && !has_symbol
        };
        Self {
            position: step.offset,
            offset: distance(entry, step.offset),
            source_line: cited.as_ref().and_then(|it| it.line),
            starts_block: false,
            target: None,
            innermost_loop: None,
            decoded: instruction.clone(),
            statement: cited.filter(|_| !is_exact()).map(|it| it.text),
        }
    }
}
