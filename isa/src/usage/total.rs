//! What a function uses together with all that it leads to.

use core::ops::Range;

use super::needs::Needs;
use super::tally::Tally;
use crate::place_set::PlaceSet;
use crate::program::Function;
use crate::values::Effect;

/// The sum of one function, or of several that lead to one another.
#[derive(Debug, Default)]
pub(crate) struct Total {
    pub(super) tally: Tally,
    pub(super) needs: Needs,
    pub effect: Effect,
    /// The registers that it names. This is left empty for a kernel.
    pub named: PlaceSet,
    /// Without called functions.
    pub(super) extent: Option<Range<usize>>,
}

impl Total {
    pub(super) fn cover(&mut self, bytes: &Range<usize>) {
        let extent = self.extent.get_or_insert(bytes.clone());
        *extent = extent.start.min(bytes.start)..extent.end.max(bytes.end);
    }

    /// Adds the place and the registers of one of its own functions.
    pub(super) fn add_code(&mut self, function: &Function) {
        for steps in (0..function.blocks.len()).map(|block| function.steps_of(block)) {
            if let Some((first, last)) = steps.first().zip(steps.last()) {
                self.cover(&(first.offset..last.offset + last.instruction.length()));
            }
        }
        if function.start.work_items.is_none() {
            let operands = function
                .steps
                .iter()
                .flat_map(|it| it.instruction.operands());
            operands.for_each(|it| self.named.insert_operand(it));
        }
    }
}
