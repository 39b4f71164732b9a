//! Reading the instructions of a code object's kernels.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use kdscope_isa::{EntryPoint, InstructionSet};
use kdscope_model::descriptor::{Code, abridged};
use kdscope_model::listing::{CodeDetail, CodeFigures};

use super::item::{CodeObject, Kernel};

impl Kernel {
    /// Its instruction set, and where and how it starts.
    pub(super) fn start(&self) -> Option<(InstructionSet, usize, EntryPoint)> {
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
        self.read_code_in_detail(indices, CodeDetail::Usage);
    }

    /// The same, with the figures that need a listing if `detail` asks for them.
    #[doc(hidden)]
    pub fn read_code_in_detail(
        &mut self,
        indices: impl IntoIterator<Item = usize>,
        detail: CodeDetail,
    ) {
        for (index, code) in self.code_in_detail(indices, detail) {
            self.kernels[index].descriptor.facts.code = Some(code);
        }
    }

    /// What [`read_code`](Self::read_code) would add to each kernel's facts, so that threads can share the work.
    pub fn code_of(&self, indices: impl IntoIterator<Item = usize>) -> Vec<(usize, Code)> {
        self.code_in_detail(indices, CodeDetail::Usage)
    }

    /// The same, with the figures that need a listing if `detail` asks for them.
    #[doc(hidden)]
    pub fn code_in_detail(
        &self,
        indices: impl IntoIterator<Item = usize>,
        detail: CodeDetail,
    ) -> Vec<(usize, Code)> {
        let mut reader = None;
        let (mut read, mut measured) = (BTreeMap::new(), BTreeMap::new());
        let code_at = |index: usize| {
            let kernel = self.kernels.get(index)?;
            let ((set, _, entry), descriptor) = (kernel.start()?, &kernel.descriptor);
            let reader = reader.get_or_insert_with(|| self.code.reader(set));
            let usage = read
                .entry(entry)
                .or_insert_with(|| abridged(reader.usage(entry)));
            let mut code = descriptor.code_with(usage.clone());
            code.extras.figures = (detail >= CodeDetail::Figures).then(|| {
                let spilt = descriptor.facts.metadata.as_ref().map(|it| it.vgpr_spills);
                *(measured.entry((entry, spilt)))
                    .or_insert_with(|| CodeFigures::read(reader, entry, descriptor))
            });
            Some((index, code))
        };
        indices.into_iter().filter_map(code_at).collect()
    }
}
