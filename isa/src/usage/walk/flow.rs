//! Where a walk goes next: branches, calls, jumps through registers and returns.

use core::cmp::Reverse;
use core::ops::ControlFlow;

use super::{Exit, Start, Walk};
use crate::table::Effect;
use crate::usage::addresses::{Pair, ProgramPoint, ReturnAddress, Step, Target};
use crate::usage::graph::Run;
use crate::usage::register_set::RegisterSet;
use crate::usage::{GapKind, Line};
use crate::{File, Flow, Instruction};

impl Walk<'_> {
    /// Acts on what the instruction does to the flow of control, and breaks if that ends the run.
    pub(super) fn follow(
        &mut self,
        run: &mut Run,
        instruction: &Instruction,
        line: Line,
    ) -> ControlFlow<()> {
        let mut step = Step {
            instruction,
            at: ProgramPoint {
                run: self.graph.runs.len(),
                offset: line.offset,
            },
            relocations: &self.code.relocations,
            claims: &mut self.claims,
        };
        let pair = match instruction.effect {
            Effect::SetPc => run.addresses.pair(0, &mut step),
            Effect::SwapPc => run.addresses.pair(1, &mut step),
            _ => None,
        };
        if instruction.effect == Effect::GetPc || !run.addresses.is_empty() {
            run.addresses.step(&mut step);
        }

        let (length, flow) = (instruction.length() as i64, instruction.flow());
        if matches!(flow, Flow::Jump(_) | Flow::Branch(_) | Flow::IndirectJump) {
            self.may_stop = false;
        }
        let unseen_writes = match flow {
            Flow::Next if instruction.effect >= Effect::Unread => RegisterSet::ALL,
            Flow::Next => match (instruction.indexes(), instruction.vgpr_msb()) {
                (Some(File::Sgpr), _) => RegisterSet::SCALARS,
                (Some(_), _) => RegisterSet::VECTORS,
                (None, Some(vgpr_msb)) if vgpr_msb != line.vgpr_msb => {
                    self.leave(Line { vgpr_msb, ..line }, length);
                    return ControlFlow::Break(());
                }
                (None, _) => return ControlFlow::Continue(()),
            },
            Flow::Call(distance) => {
                self.call(
                    instruction,
                    line,
                    (line.offset as i64).saturating_add(distance),
                );
                RegisterSet::ALL
            }
            Flow::IndirectCall => {
                match self.address(pair, GapKind::IndirectCall, line) {
                    Some(target) => self.call(instruction, line, target),
                    None => self.routine.tally.gap(GapKind::IndirectCall, line),
                }
                RegisterSet::ALL
            }
            Flow::IndirectJump => {
                self.jump_through(pair, line);
                return ControlFlow::Break(());
            }
            Flow::Jump(distance) | Flow::Branch(distance) => {
                if flow == Flow::Branch(distance) {
                    self.leave(line, length);
                }
                self.leave(line, distance);
                return ControlFlow::Break(());
            }
            Flow::End => return ControlFlow::Break(()),
        };
        run.touched.absorb(&unseen_writes);
        run.written.absorb(&unseen_writes);
        ControlFlow::Continue(())
    }

    /// The offset that a pair holds, noting that it has yet to be proved.
    fn address(&mut self, pair: Option<Pair>, gap: GapKind, line: Line) -> Option<i64> {
        let pair = pair?;
        let Target::Address(address) = pair.target else {
            return None;
        };
        self.followed.push((pair, gap, line));
        Some(address)
    }

    /// A long branch, a tail call or a return.
    fn jump_through(&mut self, pair: Option<Pair>, line: Line) {
        let Some(pair) = pair else {
            return self.routine.tally.gap(GapKind::IndirectJump, line);
        };
        self.followed.push((pair, GapKind::IndirectJump, line));
        if let Target::Address(address) = pair.target
            && let Some(target) = self.inside(address, line)
        {
            self.exit_to(target, line);
        }
    }

    fn call(&mut self, instruction: &Instruction, line: Line, target: i64) {
        let Some(link) = instruction
            .writes()
            .find(|registers| registers.file == File::Sgpr)
        else {
            return self.routine.tally.gap(GapKind::IndirectCall, line);
        };
        if let Some(offset) = self.inside(target, line) {
            let (wave, vgpr_msb) = (line.wave, line.vgpr_msb);
            self.routine.callees.push(Start {
                offset,
                wave,
                link: Some(ReturnAddress::pair(link.first)),
                vgpr_msb,
                may_stop: false,
            });
        }
    }

    /// Leaves the run for the instruction `distance` bytes from `line`.
    ///
    /// The end of the function is no instruction of the next one: a compiler's block that is never reached lies there.
    pub(super) fn leave(&mut self, line: Line, distance: i64) {
        match self.inside((line.offset as i64).saturating_add(distance), line) {
            Some(target) if target == self.function.end => {
                self.routine.tally.gap(GapKind::NoEnd, line)
            }
            Some(target) => self.exit_to(target, line),
            None => {}
        }
    }

    fn exit_to(&mut self, target: usize, line: Line) {
        self.exits.push(Reverse(Exit {
            target,
            from: self.graph.runs.len(),
            vgpr_msb: line.vgpr_msb,
            may_stop: self.may_stop,
        }));
    }

    /// The offset, if an instruction can start there. Otherwise `line` is a gap.
    fn inside(&mut self, offset: i64, line: Line) -> Option<usize> {
        let inside = usize::try_from(offset)
            .ok()
            .filter(|&offset| offset < self.code.len && offset % 4 == line.offset % 4);
        if inside.is_none() {
            self.routine.tally.gap(GapKind::Outside, line);
        }
        inside
    }
}
