//! Tells the descriptors in a dumped section from its constants and code.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::Block;
use crate::descriptor::Descriptor;
use crate::layout::Layout;
use crate::text::reader::{Found, Input};
use crate::text::{Error, ErrorKind};

/// A longer stretch between two descriptors is a table of constants, not damage.
const MOST_DAMAGED_IN_A_ROW: usize = 3;
/// With no good descriptor in it, a longer dump was not aimed at descriptors.
const MOST_TAKEN_ON_TRUST: usize = 8;
const RANGES_LISTED: usize = 8;

/// Whether bytes from a section are more likely a descriptor, even one with a wrong bit, than constants or code.
fn looks_right(block: &Descriptor) -> bool {
    match block.layout() {
        Layout::KernelDescriptor => {
            let reserved = (96..128).chain(192..352).chain(480..512);
            let wrong_bits = reserved.filter(|&bit| block.any_set(bit..bit + 1)).count();
            let has_float_modes = block.any_set(400..408);
            let has_inputs = block.any_set(416..464);
            has_float_modes && wrong_bits <= 2 || has_inputs && wrong_bits == 0
        }
        Layout::AmdKernelCode => block.read(0..32) == Some(1) && block.read(64..80) == Some(1),
        layout => layout == Layout::Registers,
    }
}

fn is_good(block: &Block) -> bool {
    !block.descriptor.facts.name.is_empty() || looks_right(&block.descriptor)
}

/// Drops what else the dumped sections hold, and says where it was. Each run is a stretch without gaps.
pub(super) fn sift(input: &Input, runs: &mut [Vec<Block>], found: &mut Found) -> Result<(), Error> {
    if runs.iter().flatten().any(is_good) {
        let (mut doubtful, mut skipped) = (Ranges::default(), Ranges::default());
        for run in runs.iter_mut() {
            let mut verdicts = verdicts(run).into_iter();
            run.retain(|block| {
                let verdict = verdicts.next();
                match verdict {
                    Some(Verdict::Doubtful) => doubtful.add(block),
                    Some(Verdict::Skipped) => skipped.add(block),
                    _ => {}
                }
                verdict != Some(Verdict::Skipped)
            });
        }
        if let Some(ranges) = doubtful.listed() {
            found.note(&format!(
                "The bytes at {ranges} lie between descriptors and were kept, but are damaged or are other data."
            ));
        }
        if let Some(ranges) = skipped.listed() {
            found.note(&format!(
                "The bytes at {ranges} do not look like a descriptor and were skipped; paste their rows alone to read them."
            ));
        }
    } else if runs.iter().flatten().count() > MOST_TAKEN_ON_TRUST && input.layout.is_none() {
        let message = "no part of this dump looks like a descriptor; dump the .rodata section, or open the file itself";
        return Err(Error::new(ErrorKind::Nothing, message));
    }
    if (runs.iter().flatten()).any(|block| block.descriptor.unknown_mask().is_some()) {
        found.note("The rows cover only part of a descriptor; the rest is unknown.");
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Good,
    /// It looks wrong, but has good descriptors on both sides.
    Doubtful,
    Skipped,
}

fn verdicts(run: &[Block]) -> Vec<Verdict> {
    let mut verdicts = alloc::vec![Verdict::Skipped; run.len()];
    let mut last_good = None;
    for (index, block) in run.iter().enumerate().filter(|(_, block)| is_good(block)) {
        verdicts[index] = Verdict::Good;
        // Between two amd_kernel_code_t headers lies the first one's code.
        let has_neighbours = block.descriptor.layout() == Layout::KernelDescriptor;
        if let Some(last) = last_good.replace(index)
            && has_neighbours
            && index - last - 1 <= MOST_DAMAGED_IN_A_ROW
        {
            verdicts[last + 1..index].fill(Verdict::Doubtful);
        }
    }
    verdicts
}

/// The addresses of some blocks, with neighbours joined.
#[derive(Default)]
struct Ranges(Vec<RangeInclusive<u64>>);

impl Ranges {
    fn add(&mut self, block: &Block) {
        let (start, end) = (*block.dumped.start(), *block.dumped.end());
        match self.0.last_mut() {
            Some(last) if last.end().checked_add(1) == Some(start) => *last = *last.start()..=end,
            _ => self.0.push(start..=end),
        }
    }

    fn listed(&self) -> Option<String> {
        let shown = self.0.iter().take(RANGES_LISTED);
        let shown: Vec<String> = shown
            .map(|range| format!("{:#x}–{:#x}", range.start(), range.end()))
            .collect();
        let more = match self.0.len() - shown.len() {
            0 => String::new(),
            count => format!(" and {count} more places"),
        };
        (!shown.is_empty()).then(|| shown.join(", ") + &more)
    }
}
