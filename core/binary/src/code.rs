//! Reading the instructions of a code object's kernels.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use kdscope_isa::{EntryPoint, GapKind, InstructionSet};
use kdscope_model::descriptor::{Citation, Code, abridged, name_unknown_word};

use super::item::{CodeObject, Kernel};

impl Kernel {
    /// Its instruction set, and where and how it starts.
    fn start(&self) -> Option<(InstructionSet, usize, EntryPoint)> {
        let (offset, (set, wave)) = self.entry.zip(self.descriptor.instruction_set())?;
        Some((
            set,
            offset,
            self.descriptor.starting(EntryPoint::new(offset, wave)),
        ))
    }
}

impl CodeObject {
    /// The bytes of code that a scan [`with_code`](super::Scan::with_code) kept.
    pub fn code_size(&self) -> usize {
        self.code.bytes.len()
    }

    /// Follows the code of the kernels at these indices, and adds what it uses to their facts.
    ///
    /// This needs a scan [`with_code`](super::Scan::with_code). Kernels that are read in one call share the work.
    pub fn read_code(&mut self, indices: impl IntoIterator<Item = usize>) {
        for (index, code) in self.code_of(indices) {
            self.kernels[index].descriptor.facts.code = Some(code);
        }
    }

    /// What [`read_code`](Self::read_code) would add to each kernel's facts, so that threads can share the work.
    pub fn code_of(&self, indices: impl IntoIterator<Item = usize>) -> Vec<(usize, Code)> {
        let mut reader = None;
        let mut read = BTreeMap::new();
        let code_at = |index: usize| {
            let kernel = self.kernels.get(index)?;
            let (set, _, entry) = kernel.start()?;
            let reader = reader.get_or_insert_with(|| self.code.reader(set));
            let usage = read
                .entry(entry)
                .or_insert_with(|| abridged(reader.usage(entry)));
            Some((index, kernel.descriptor.code_with(usage.clone())))
        };
        indices.into_iter().filter_map(code_at).collect()
    }

    /// The instructions that a kernel can reach, those of the functions that it calls too, in the order of their bytes.
    ///
    /// This needs a scan [`with_code`](super::Scan::with_code), and is empty where there is no code to read.
    pub fn instructions(&self, index: usize) -> Vec<Citation> {
        let Some((set, start, entry)) = self.kernels.get(index).and_then(Kernel::start) else {
            return Vec::new();
        };
        let mut reader = self.code.reader(set);
        let listing = reader.listing(entry);
        let cited = listing.lines().iter().filter_map(|line| {
            let bytes = &self.code.bytes[line.position..][..line.instruction()?.length()];
            Some(Citation::new(
                line.position as i64 - start as i64,
                bytes.to_vec(),
                line.text().into(),
            ))
        });
        let mut all = Vec::from_iter(cited);
        all.sort_by_key(|it| it.offset);
        let gaps = reader.usage(entry).gaps.into_iter();
        for mut gap in gaps.filter(|gap| gap.kind == GapKind::UnknownWord) {
            name_unknown_word(&mut gap.at);
            all.insert(all.partition_point(|it| it.offset < gap.at.offset), gap.at);
        }
        all
    }
}
