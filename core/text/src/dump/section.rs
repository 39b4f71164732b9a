//! Tells the descriptors in a dumped section from its constants and code.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;

use super::run::DumpStyle;
use crate::error::Error;
use crate::reading::{Input, Notes};

/// A longer stretch between two descriptors is a table of constants, not damage.
const MOST_DAMAGED_IN_A_ROW: usize = 3;
/// With no good descriptor in it, a longer dump was not aimed at descriptors.
const MOST_TAKEN_ON_TRUST: usize = 8;
const RANGES_LISTED: usize = 8;

/// Bytes of a descriptor's size.
pub struct Block {
    /// The addresses of those of its bytes that the dump has.
    pub dumped: RangeInclusive<u64>,
    pub descriptor: Descriptor,
    /// Whether a `.kd` symbol names it.
    pub is_named: bool,
}

fn is_good(block: &Block) -> bool {
    block.is_named || block.descriptor.is_certain()
}

/// Drops what else the dumped memory holds, and says where it was. Each run is a stretch without gaps.
pub fn keep_descriptors(
    input: &Input,
    runs: &mut [Vec<Block>],
    has_offsets: bool,
    style: DumpStyle,
    notes: &mut Notes,
) -> Result<(), Error> {
    let count = runs.iter().flatten().count();
    let is_few = count <= MOST_TAKEN_ON_TRUST || !has_offsets;
    let has_likeness = || {
        runs.iter()
            .flatten()
            .any(|block| block.descriptor.looks_real())
    };
    // Rows without rsrc1 show nothing but the lack of faults, which much other data has too.
    let lacks_last_row = |block: &Block| {
        block.descriptor.layout() == Layout::KernelDescriptor
            && block.descriptor.read(384..416).is_none()
    };
    let is_elsewhere = || {
        input.mentions(&["section .", "section '"])
            && !input.mentions(&["rodata"])
            && runs.iter().flatten().all(lacks_last_row)
    };
    if has_offsets && runs.iter().flatten().any(is_good) {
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
            notes.add(&format!(
                "The bytes at {ranges} lie between descriptors and were kept, but are damaged or are other data."
            ));
        }
        if let Some(ranges) = skipped.listed() {
            notes.add(&format!(
                "The bytes at {ranges} do not look like a descriptor and were skipped; paste their rows alone to read them."
            ));
        }
    } else if count > 0 && input.layout.is_none() && !(is_few && has_likeness() && !is_elsewhere())
    {
        if count > 1 || !style.stands_alone && input.options.byte_order.is_none() {
            return Err(Error::nothing(
                "no part of this dump looks like a descriptor, so it seems to be of other memory; \
                give the file itself or the output of `llvm-objdump -s -j .rodata FILE`, or choose a layout to read it all the same",
            ));
        }
        notes.add("These bytes do not look like a descriptor, and were read as one only because of their number.");
    }
    if has_offsets && (runs.iter().flatten()).any(|block| block.descriptor.unknown_mask().is_some())
    {
        notes.add("The rows cover only part of a descriptor; the rest is unknown.");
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
