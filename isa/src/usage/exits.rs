//! Finds where calls and jumps through registers lead, and proves it once the called functions are known.

use alloc::collections::BTreeMap;

use super::GapKind;
use super::tally::Tally;
use crate::dataflow::LimitReached;
use crate::operation::Operation;
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::{Budget, Exit, Function, Program, Site, Start, Walker};
use crate::values::{self, Effect, Outcome, Pool, Target};

/// How often a function is walked again for jumps that only its values give.
const MOST_WALKS: usize = 4;

/// What reads the functions of one program.
#[derive(Debug)]
pub(crate) struct FunctionReader {
    pub walker: Walker,
    pub pool: Pool,
}

impl FunctionReader {
    /// The function at `start`, with the targets that it has if its calls change no register.
    pub fn read(
        &mut self,
        code: &Program,
        start: Start,
        shares: bool,
        budget: &mut Budget,
    ) -> Function {
        let (mut jumps, harmless) = (BTreeMap::new(), Effect::default());
        let mut walks = 0;
        loop {
            let mut function = self.walker.walk(code, start, &jumps, shares, budget);
            // Only s_getpc makes an address in the code.
            let has_open_exit = function
                .blocks
                .iter()
                .any(|it| matches!(it.exit, Exit::Call(None) | Exit::IndirectJump(None)));
            let may_lead_on = has_open_exit
                && function
                    .steps
                    .iter()
                    .any(|it| it.instruction.operation == Operation::GetPc);
            let outcome = may_lead_on
                .then(|| values::analyse(&function, &mut self.pool, &|_| &harmless, &mut ()));
            let known = jumps.len();
            for (block, target) in outcome
                .into_iter()
                .flatten()
                .flat_map(|it| it.targets)
                .enumerate()
            {
                let site = function.last_site(block);
                let Some(Target::Code(offset)) = target else {
                    continue;
                };
                match (
                    &mut function.blocks[block].exit,
                    code.inside(offset, site.offset),
                ) {
                    (Exit::Call(callee), Some(offset)) => {
                        *callee = Some(Start::at(Site { offset, ..site }))
                    }
                    (Exit::IndirectJump(None), Some(_)) => _ = jumps.insert(site.offset, offset),
                    _ => {}
                }
            }
            walks += 1;
            if jumps.len() == known || walks == MOST_WALKS {
                return function;
            }
        }
    }
}

/// Adds what a function does to `effect`, and to `tally` each way out of it that is not proved.
pub(super) fn prove<'a>(
    function: &Function,
    outcome: Result<Outcome, LimitReached>,
    effect_of: &dyn Fn(Option<Start>) -> &'a Effect,
    effect: &mut Effect,
    tally: &mut Tally,
) {
    let Ok(outcome) = outcome else {
        effect.changed = PlaceSet::ALL;
        return tally.gap(GapKind::Limit, function.start.site);
    };
    effect.changed.absorb(&outcome.effect.changed);
    for (place, inputs) in outcome.effect.results {
        let own = effect.results.entry(place).or_default();
        *own = *own | inputs;
    }
    for (block, target) in outcome.targets.into_iter().enumerate() {
        let site = function.last_site(block);
        let is_at = |offset: usize| target == Some(Target::Code(offset as i64));
        let jump = match function.blocks[block].exit {
            Exit::None => continue,
            Exit::Call(callee) => {
                let link = function
                    .steps_of(block)
                    .last()
                    .and_then(|it| it.instruction.operands.first())
                    .map(|it| it.place);
                match (callee, target) {
                    (None, Some(Target::Code(_))) => tally.gap(GapKind::Outside, site),
                    (None, Some(_)) => tally.gap(GapKind::IndirectCall, site),
                    (Some(callee), Some(_)) if !is_at(callee.site.offset) => {
                        tally.gap(GapKind::IndirectCall, site)
                    }
                    _ => {}
                }
                let returns_by = effect_of(callee).returns_by;
                returns_by
                    .filter(|it| Some(it.0) != link)
                    .inspect(|it| tally.gap(GapKind::IndirectJump, it.1));
                continue;
            }
            Exit::IndirectJump(Some(offset)) if is_at(offset) => continue,
            Exit::IndirectJump(_) => site,
            Exit::Tail(tail) => match effect_of(Some(tail)).returns_by {
                Some((_, jump)) => jump,
                None => continue,
            },
        };
        let is_return = |pair: Place, effect: &mut Effect| {
            effect.returns_by.get_or_insert((pair, jump)).0 == pair
        };
        match target {
            Some(Target::Start(pair)) if is_return(pair, effect) => {}
            _ => {
                tally.gap(GapKind::IndirectJump, jump);
                effect.changed.absorb(&effect_of(None).changed);
            }
        }
    }
}
