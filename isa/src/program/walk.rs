//! Finds a function's instructions by following every path from its start, and cuts them into basic blocks.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::cache::DecodeCache;
use super::{Block, Exit, Function, Graph, Program, Site, Start, Step};
use crate::operation::{Binary, Control, Operation};
use crate::{Flow, GapKind};

/// These bound the memory that one function takes.
const MOST_RUNS: usize = 1 << 17;
const MOST_STEPS: usize = 1 << 21;
/// Shared code is cut at its branches and at each multiple of this many bytes, so that all walks stop at the same places.
const CUT_BYTES: usize = 32;
/// The bytes in which compilers get from `s_getpc` to the call. An address does not cross a cut.
const CALL_BYTES: usize = 64;

/// The instructions that may still be read.
#[derive(Debug)]
pub(crate) struct Budget(pub usize);

impl Budget {
    /// Enough to read every instruction several times over: real kernels share little but the functions that they call.
    pub fn for_code(bytes: usize) -> Self {
        Self(bytes.saturating_mul(6).saturating_add(1 << 16))
    }

    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

/// What the walks of one program share.
#[derive(Debug)]
pub(crate) struct Walker {
    cache: DecodeCache,
    /// For each dword of the code, one more than the index of this walk's step that starts there, or 0.
    steps_at: Vec<u32>,
    /// For each dword, whether an earlier function has it.
    is_read: Vec<bool>,
}

impl Walker {
    pub fn new(code: &Program) -> Self {
        Self {
            cache: DecodeCache::for_program(code),
            steps_at: vec![0; code.len / 4 + 1],
            is_read: vec![false; code.len / 4 + 1],
        }
    }

    /// `jumps` has the targets of jumps through registers that an earlier walk missed.
    /// If it `shares`, it leaves code that an earlier function has to tails.
    pub fn walk(
        &mut self,
        code: &Program,
        start: Start,
        jumps: &BTreeMap<usize, i64>,
        shares: bool,
        budget: &mut Budget,
    ) -> Function {
        let mut walk = Walk {
            walker: self,
            code,
            start,
            jumps,
            shares,
            budget,
            symbol: 0..0,
            open: BinaryHeap::new(),
            steps: Vec::new(),
            runs: Vec::new(),
            edges: Vec::new(),
            tails: Vec::new(),
            gaps: Vec::new(),
        };
        walk.run(start.site, start.may_stop);
        while let Some(Reverse(edge)) = walk.open.pop() {
            walk.take(edge);
        }
        walk.finish()
    }

    pub fn mark_as_read(&mut self, function: &Function) {
        function
            .steps
            .iter()
            .for_each(|step| self.is_read[step.offset / 4] = true);
    }
}

/// Instructions that follow one another with no branch out, under one `s_set_vgpr_msb` setting. A branch may lead into the middle.
struct Run {
    steps: Range<usize>,
    site: Site,
    exit: Exit,
}

/// A way out of a run. The lowest target is taken first, so code is read much as it is listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    target: Site,
    from: usize,
    is_taken: bool,
    /// Whether the last instructions were a trap or a call, and what may follow one that does not come back.
    may_stop: bool,
}

struct Walk<'a> {
    walker: &'a mut Walker,
    code: &'a Program<'a>,
    start: Start,
    jumps: &'a BTreeMap<usize, i64>,
    shares: bool,
    budget: &'a mut Budget,
    /// The bytes of the symbol that the run lies in.
    symbol: Range<usize>,
    open: BinaryHeap<Reverse<Edge>>,
    steps: Vec<Step>,
    runs: Vec<Run>,
    edges: Vec<Edge>,
    tails: Vec<Edge>,
    gaps: Vec<(GapKind, Site)>,
}

impl Walk<'_> {
    fn gap(&mut self, kind: GapKind, site: Site) {
        if self.gaps.iter().all(|gap| gap.0 != kind) {
            self.gaps.push((kind, site));
        }
    }

    fn step_at(&self, offset: usize) -> Option<usize> {
        (*self.walker.steps_at.get(offset / 4)? as usize).checked_sub(1)
    }

    fn is_shared(&self, offset: usize) -> bool {
        self.shares && self.walker.is_read[offset / 4]
    }

    fn take(&mut self, edge: Edge) {
        match self.step_at(edge.target.offset) {
            Some(step) => {
                let run = &self.runs[self.runs.partition_point(|run| run.steps.end <= step)];
                if run.site.vgpr_msb != edge.target.vgpr_msb {
                    self.gap(GapKind::VgprBanksDiffer, edge.target);
                }
            }
            None if self.is_shared(edge.target.offset) => return self.tails.push(edge),
            None if self.runs.len() == MOST_RUNS => return self.gap(GapKind::Limit, edge.target),
            None => self.run(edge.target, edge.may_stop),
        }
        self.edges.push(edge);
    }

    /// Reads the run that starts at `first`.
    fn run(&mut self, first: Site, mut may_stop: bool) {
        if !self.symbol.contains(&first.offset) {
            self.symbol = self.code.function_around(first.offset);
        }
        let (start, mut site, mut exit) = (self.steps.len(), first, Exit::None);
        let cut = (first.offset + 1).next_multiple_of(CUT_BYTES);
        let mut next_cut = cut;
        loop {
            if self.steps.len() == MOST_STEPS || self.budget.spend(1).is_none() {
                break self.gap(GapKind::Limit, site);
            }
            let Some(instruction) = self.walker.cache.fetch(self.code, site) else {
                break self.gap(self.code.why_not_decoded(site), site);
            };
            let (operation, next) = (instruction.operation, site.offset + instruction.length());
            // Behind a trap or a call that does not come back, compilers at most restore scalars.
            may_stop &= operation == Operation::ReadLane || !instruction.footprint.names_vgprs();
            self.steps.push(Step {
                offset: site.offset,
                instruction,
            });
            self.walker.steps_at[site.offset / 4] = self.steps.len() as u32;
            match operation {
                Operation::Control(control) => {
                    break exit = self.leave_by(control, start, site, may_stop);
                }
                Operation::Trap => may_stop = true,
                Operation::GetPc if site.offset < cut + 4 * CALL_BYTES => {
                    next_cut = next_cut.max(site.offset + CALL_BYTES)
                }
                Operation::SetVgprMsb | Operation::SetRegister => {
                    let banks = self.steps[self.steps.len() - 1].instruction.vgpr_msb();
                    if let Some(vgpr_msb) = banks.filter(|&it| it != site.vgpr_msb) {
                        break self.fall_through(Site { vgpr_msb, ..site }, next, may_stop);
                    }
                }
                _ => {}
            }
            if next >= self.symbol.end
                || self.step_at(next).is_some()
                || next >= next_cut && self.is_shared(next)
            {
                break self.fall_through(site, next, may_stop);
            }
            site.offset = next;
        }
        self.runs.push(Run {
            steps: start..self.steps.len(),
            site: first,
            exit,
        });
    }

    /// Follows the last instruction of the run whose first step is `start`.
    fn leave_by(&mut self, control: Control, start: usize, site: Site, may_stop: bool) -> Exit {
        let instruction = &self.steps[self.steps.len() - 1].instruction;
        let (flow, next) = (instruction.flow(), site.offset + instruction.length());
        let target = |distance: i64| (site.offset as i64).saturating_add(distance);
        match flow {
            Flow::End if control == Control::Padding && !may_stop => self.gap(GapKind::NoEnd, site),
            Flow::End | Flow::Next => {}
            Flow::Jump(distance) => self.branch(site, target(distance), true, false),
            Flow::Branch(distance) => {
                self.branch(site, next as i64, false, false);
                self.branch(site, target(distance), true, false);
            }
            Flow::Call(distance) => {
                self.fall_through(site, next, true);
                let callee = self.inside(target(distance), site);
                return Exit::Call(callee.map(Start::at));
            }
            Flow::IndirectCall => {
                self.fall_through(site, next, true);
                return Exit::Call(None);
            }
            Flow::IndirectJump => {
                let known = self.jumps.get(&site.offset).copied();
                let likely = known
                    .or_else(|| self.long_branch(start))
                    .filter(|_| control == Control::SetPc);
                let target = likely.and_then(|offset| self.code.inside(offset, site.offset));
                if let Some(offset) = target {
                    self.open_edge(Site { offset, ..site }, true, false);
                }
                return Exit::IndirectJump(target);
            }
        }
        Exit::None
    }

    /// The likely target of the run's jump, if the run makes the address as compilers do. The values will prove or refute it.
    fn long_branch(&self, start: usize) -> Option<i64> {
        let (jump, earlier) = self.steps[start..].split_last()?;
        let pair = jump.instruction.operands.first()?.place;
        let mut writing = earlier.iter().rev().filter(|it| {
            it.instruction
                .operands
                .first()
                .is_some_and(|it| it.place == pair)
        });
        let (sum, origin) = (writing.next()?, writing.next()?);
        let from = (origin.instruction.operation == Operation::GetPc)
            .then_some(origin.offset as i64 + 4)?;
        match (
            sum.instruction.operation,
            sum.instruction.label(),
            self.code.relocations.of(sum),
        ) {
            (_, Some(distance), _) => Some(sum.offset as i64 + distance),
            (_, _, Some(relocation)) => relocation.target?.try_into().ok(),
            _ if self.code.is_text() => None,
            (Operation::Carrying(Binary::Subtract, _), ..) => {
                from.checked_sub(sum.instruction.constant(2)?)
            }
            _ => from.checked_add(sum.instruction.constant(2)?),
        }
    }

    fn fall_through(&mut self, site: Site, next: usize, may_stop: bool) {
        if !(may_stop && self.code.starts_function(next)) {
            self.branch(site, next as i64, false, may_stop);
        }
    }

    /// The end of the symbol is no instruction of the next one: a compiler's block that is never reached lies there.
    fn branch(&mut self, site: Site, target: i64, is_taken: bool, may_stop: bool) {
        match self.inside(target, site) {
            Some(target) if target.offset == self.symbol.end => self.gap(GapKind::NoEnd, site),
            Some(target) => self.open_edge(target, is_taken, may_stop),
            None => {}
        }
    }

    fn open_edge(&mut self, target: Site, is_taken: bool, may_stop: bool) {
        self.open.push(Reverse(Edge {
            target,
            from: self.runs.len(),
            is_taken,
            may_stop,
        }));
    }

    /// The site at an offset, if an instruction can start there. Otherwise `from` is a gap.
    fn inside(&mut self, offset: i64, from: Site) -> Option<Site> {
        let inside = self.code.inside(offset, from.offset);
        if inside.is_none() {
            self.gap(GapKind::Outside, from);
        }
        inside.map(|offset| Site { offset, ..from })
    }

    /// Cuts the runs wherever an edge leads into one.
    fn finish(self) -> Function {
        let targets = Vec::from_iter(
            self.edges
                .iter()
                .map(|edge| self.step_at(edge.target.offset)),
        );
        let mut firsts = Vec::from_iter(targets.iter().flatten().copied());
        firsts.extend(
            self.runs
                .iter()
                .filter(|run| !run.steps.is_empty())
                .map(|run| run.steps.start),
        );
        firsts.sort_unstable();
        firsts.dedup();
        self.steps
            .iter()
            .for_each(|step| self.walker.steps_at[step.offset / 4] = 0);

        let (mut blocks, mut edges) = (Vec::with_capacity(firsts.len()), Vec::new());
        let mut runs = self.runs.iter().peekable();
        for (index, &first) in firsts.iter().enumerate() {
            while runs.next_if(|run| run.steps.end <= first).is_some() {}
            let Some(run) = runs.peek() else { break };
            let end = firsts.get(index + 1).map_or(self.steps.len(), |&next| next);
            let exit = if end == run.steps.end {
                run.exit
            } else {
                Exit::None
            };
            edges.extend((end < run.steps.end).then_some((index, index + 1)));
            blocks.push(Block {
                steps: first..end,
                vgpr_msb: run.site.vgpr_msb,
                taken: None,
                exit,
            });
        }
        let block_of = |step: usize| firsts.partition_point(|&first| first <= step) - 1;
        let empty = |exit| Block {
            steps: 0..0,
            vgpr_msb: 0,
            taken: None,
            exit,
        };
        let mut link = |blocks: &mut Vec<Block>, edge: &Edge, to| {
            let from = block_of(self.runs[edge.from].steps.end - 1);
            edges.push((from, to));
            if edge.is_taken {
                blocks[from].taken = Some(to);
            }
        };
        for (edge, target) in self.edges.iter().zip(targets) {
            target.inspect(|&step| link(&mut blocks, edge, block_of(step)));
        }
        for edge in &self.tails {
            blocks.push(empty(Exit::Tail(Start {
                may_stop: edge.may_stop,
                ..Start::at(edge.target)
            })));
            let tail = blocks.len() - 1;
            link(&mut blocks, edge, tail);
        }
        if blocks.is_empty() {
            blocks.push(empty(Exit::None));
        }
        let graph = Graph::new(blocks.len(), 0, &edges);
        Function {
            set: self.code.set,
            is_text: self.code.is_text(),
            relocations: self.code.relocations.clone(),
            start: self.start,
            steps: self.steps,
            blocks,
            graph,
            gaps: self.gaps,
        }
    }
}
