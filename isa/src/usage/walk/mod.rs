//! Follows one routine, a kernel or a function, decoding each of its instructions once.

mod flow;
mod tails;

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

pub(super) use self::tails::Tail;
use super::addresses::{Addresses, Claims, Pair, ReturnAddress};
use super::decode_cache::DecodeCache;
use super::graph::{Budget, Edge, Graph, Run};
use super::inputs::{self, EarlyRead, Read};
use super::program::Program;
use super::register_set::{PlaceSet, RegisterSet, Span};
use super::tally::Tally;
use super::{GapKind, Line};
use crate::table::{Effect, Kind};
use crate::{Instruction, Wave};

/// Bounds the memory that one routine takes, to some tens of megabytes.
const MOST_RUNS: usize = 1 << 17;

/// Where a routine starts, and all else that its reading depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Start {
    pub offset: usize,
    pub wave: Wave,
    /// For a function, where its return address is.
    pub link: Option<ReturnAddress>,
    pub vgpr_msb: u8,
    /// For a tail, whether it follows a trap or a call that may not come back.
    pub may_stop: bool,
}

impl Start {
    pub fn line(self) -> Line {
        Line {
            offset: self.offset,
            wave: self.wave,
            vgpr_msb: self.vgpr_msb,
        }
    }
}

/// What a routine's own instructions use.
#[derive(Debug, Default)]
pub(super) struct Routine {
    pub tally: Tally,
    pub reads: Vec<Read>,
    pub callees: Vec<Start>,
    pub tails: Vec<Tail>,
    /// All that it may write.
    pub written: RegisterSet,
    /// The bytes that were decoded, with their `s_set_vgpr_msb` setting.
    pub stretches: Vec<(Range<usize>, u8)>,
}

/// A way out of a run that is yet to be taken. The lowest target comes first, so code is read much as it is listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    target: usize,
    from: usize,
    vgpr_msb: u8,
    may_stop: bool,
}

pub(super) struct Walk<'a> {
    code: &'a Program<'a>,
    start: Start,
    budget: &'a mut Budget,
    /// For each dword of the code, one more than the index of the run that has an instruction starting there, or 0.
    owners: &'a mut [u32],
    /// For each dword, whether to leave it to a [`Tail`]. Empty while routines are read to their ends.
    shared: &'a [bool],
    /// The exits that lead to tails.
    left: Vec<Exit>,
    /// Whether the last instructions were a trap or a call, and what may follow one that does not come back.
    may_stop: bool,
    /// The operands that the tally has seen.
    named: PlaceSet,
    /// The function of the run being read.
    function: Range<usize>,
    graph: Graph,
    exits: BinaryHeap<Reverse<Exit>>,
    early_reads: Vec<EarlyRead>,
    claims: Claims,
    /// Calls and jumps that were followed through registers, and the gap that each is if its claims fail.
    followed: Vec<(Pair, GapKind, Line)>,
    routine: Routine,
}

fn names_vgprs(instruction: &Instruction) -> bool {
    instruction.operands().iter().any(|it| it.place.is_vgpr())
}

impl<'a> Walk<'a> {
    /// `owners` is all zeros, and is left so.
    pub fn routine(
        code: &'a Program<'a>,
        start: Start,
        budget: &'a mut Budget,
        owners: &'a mut [u32],
        shared: &'a [bool],
        cache: &mut DecodeCache,
    ) -> Routine {
        let mut walk = Self {
            code,
            start,
            budget,
            owners,
            shared,
            left: Vec::new(),
            may_stop: start.may_stop,
            named: PlaceSet::NONE,
            function: 0..0,
            graph: Graph::default(),
            exits: BinaryHeap::new(),
            early_reads: Vec::new(),
            claims: Claims::default(),
            followed: Vec::new(),
            routine: Routine::default(),
        };
        if start.offset < code.len {
            let addresses = start.link.map(Addresses::called);
            // Only a kernel's inputs are of interest.
            let touched = start.link.map(|_| RegisterSet::ALL);
            walk.run(
                start.line(),
                touched.unwrap_or(RegisterSet::OTHERS),
                addresses.unwrap_or_default(),
                cache,
            );
        } else {
            walk.routine.tally.gap(GapKind::Outside, start.line());
        }
        while let Some(Reverse(exit)) = walk.exits.pop() {
            walk.take(exit, cache);
        }
        walk.finish()
    }

    fn take(&mut self, exit: Exit, cache: &mut DecodeCache) {
        let line = Line {
            offset: exit.target,
            wave: self.start.wave,
            vgpr_msb: exit.vgpr_msb,
        };
        let to = match self.owners[exit.target / 4] as usize {
            0 if self.is_shared(exit.target) => return self.left.push(exit),
            0 if self.graph.runs.len() == MOST_RUNS => {
                return self.routine.tally.gap(GapKind::Limit, line);
            }
            0 => {
                let from = &self.graph.runs[exit.from];
                self.may_stop = exit.may_stop;
                self.run(line, from.touched, from.addresses.clone(), cache);
                self.graph.runs.len() - 1
            }
            owner => owner - 1,
        };
        if self.graph.runs[to].vgpr_msb != exit.vgpr_msb {
            self.routine.tally.gap(GapKind::VgprBanksDiffer, line);
        }
        self.graph.edges.push(Edge {
            from: exit.from,
            to,
            target: exit.target,
        });
    }

    /// Reads the run that starts at `line`, and adds it to the graph.
    fn run(
        &mut self,
        mut line: Line,
        touched: RegisterSet,
        addresses: Addresses,
        cache: &mut DecodeCache,
    ) {
        let mut run = Run {
            bytes: line.offset..line.offset,
            vgpr_msb: line.vgpr_msb,
            touched,
            written: RegisterSet::OTHERS,
            addresses,
        };
        let owner = self.graph.runs.len() as u32 + 1;
        if !self.function.contains(&line.offset) {
            self.function = self.code.function_around(line.offset);
        }
        let end = self.function.end;
        let mut cut = self.next_cut(line.offset);
        loop {
            if self.budget.spend(1).is_none() {
                break self.routine.tally.gap(GapKind::Limit, line);
            }
            let Some(instruction) = cache.fetch(self.code, line) else {
                break self
                    .routine
                    .tally
                    .gap(self.code.why_not_decoded(line), line);
            };
            self.owners[line.offset / 4] = owner;
            run.bytes.end = line.offset + instruction.length();
            if self
                .note_familiar_registers(&mut run, instruction)
                .is_none()
            {
                self.note_registers(&mut run, instruction, line);
            }
            if instruction.effect != Effect::Plain || instruction.accesses_lds {
                self.routine.tally.note_effects(instruction, line);
            }
            // Behind a trap or a call that does not come back, compilers at most restore scalars.
            if self.may_stop && instruction.effect == Effect::Plain {
                self.may_stop = !names_vgprs(instruction);
            }
            let has_addresses = !run.addresses.is_empty();
            let least_to_follow = if has_addresses {
                Effect::Add
            } else {
                Effect::GetPc
            };
            if instruction.effect >= least_to_follow {
                self.may_stop |= matches!(
                    instruction.effect,
                    Effect::Trap | Effect::Call | Effect::SwapPc
                );
                if instruction.effect == Effect::Padding && !self.may_stop {
                    self.routine.tally.gap(GapKind::NoEnd, line);
                }
                if self.follow(&mut run, instruction, line).is_break() {
                    break;
                }
                cut.put_off(instruction, line);
            } else if has_addresses {
                run.addresses.forget_overwritten(instruction);
            }
            if run.bytes.end >= end
                || self.owners[run.bytes.end / 4] != 0
                || self.is_cut(&cut, run.bytes.end)
            {
                if !(self.may_stop && self.code.starts_function(run.bytes.end)) {
                    self.leave(line, instruction.length() as i64);
                }
                break;
            }
            line.offset = run.bytes.end;
        }
        self.graph.runs.push(run);
    }

    /// The short way for most instructions, which name nothing new and read nothing untouched. Gives up on the others.
    fn note_familiar_registers(&self, run: &mut Run, instruction: &Instruction) -> Option<()> {
        // Backwards, the reads come before the writes.
        for operand in instruction.operands().iter().rev() {
            let (word, bits) = Span::of(operand).in_one_word()?;
            let read = bits * u64::from(operand.is_read());
            let written = bits * u64::from(operand.is_written());
            if bits & !self.named.word(word) | read & !run.touched.word(word) != 0 {
                return None;
            }
            run.touched.insert_in_word(word, written);
            run.written.insert_in_word(word, written);
        }
        Some(())
    }

    #[inline(never)]
    fn note_registers(&mut self, run: &mut Run, instruction: &Instruction, line: Line) {
        for operand in instruction.operands() {
            let span = Span::of(operand);
            let is_named = self.named.get(span) == span.all();
            let untouched = if operand.is_read() {
                span.all() & !run.touched.get(span)
            } else {
                0
            };
            if is_named && untouched == 0 {
                continue;
            }
            self.named.insert(span, span.all());
            let Some(registers) = operand.registers() else {
                continue;
            };
            self.routine.tally.name(registers, line);
            if untouched != 0 {
                run.touched.insert(span, untouched);
                self.early_reads.push(EarlyRead {
                    line,
                    run: self.graph.runs.len(),
                    operand: registers,
                    span,
                    is_address: operand.role.kind == Kind::Address,
                    untouched,
                    written: run.written.get(span),
                });
            }
        }
        for operand in instruction.operands().iter().filter(|it| it.is_written()) {
            let span = Span::of(operand);
            run.touched.insert(span, span.all());
            run.written.insert(span, span.all());
        }
    }

    fn finish(self) -> Routine {
        let Self {
            budget,
            mut graph,
            mut routine,
            ..
        } = self;
        for run in graph.runs.iter().filter(|run| !run.bytes.is_empty()) {
            self.owners[run.bytes.start / 4..run.bytes.end / 4].fill(0);
            routine.written.absorb(&run.written);
            match routine.stretches.last_mut() {
                Some((bytes, vgpr_msb))
                    if bytes.end == run.bytes.start && *vgpr_msb == run.vgpr_msb =>
                {
                    bytes.end = run.bytes.end;
                }
                _ => routine.stretches.push((run.bytes.clone(), run.vgpr_msb)),
            }
        }

        graph.edges.sort_unstable_by_key(|edge| edge.to);
        for (pair, gap, line) in self.followed {
            for claim in pair.claims {
                match self.claims.holds_on_every_path(claim, &mut graph, budget) {
                    Some(true) => {}
                    Some(false) => routine.tally.gap(gap, line),
                    None => routine.tally.gap(GapKind::Limit, line),
                }
            }
        }
        let needs_writes = !self.early_reads.is_empty() || !self.left.is_empty();
        let is_settled = needs_writes && graph.spread_writes(budget).is_some();
        routine.reads = inputs::judge(
            &self.early_reads,
            &graph,
            is_settled,
            routine.tally.has_lost_paths(),
            budget,
        );
        // Without steps left, no read can be shown to come before every write.
        if needs_writes && budget.0 == 0 {
            routine.tally.gap(GapKind::Limit, self.start.line());
        }
        for exit in &self.left {
            let link =
                (self.start.link).map(|_| self.claims.link_after(exit.from, &mut graph, budget));
            let start = Start {
                offset: exit.target,
                link,
                vgpr_msb: exit.vgpr_msb,
                may_stop: exit.may_stop,
                ..self.start
            };
            routine
                .tails
                .push(Tail::new(start, &graph.runs[exit.from], is_settled));
        }
        routine.callees.dedup();
        routine
    }
}
