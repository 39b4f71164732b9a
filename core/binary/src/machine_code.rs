//! The machine code that a scan keeps of a code object.

use alloc::vec::Vec;

use kdscope_isa::{InstructionSet, Reader, Relocation};

/// A code object's executable sections, as one run of bytes. All offsets count from its start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct MachineCode {
    pub bytes: Vec<u8>,
    /// Where functions start and sections end: no path may run on across these.
    pub boundaries: Vec<usize>,
    /// The literals that a linker has yet to fill with the address of something else.
    pub unresolved: Vec<usize>,
}

impl MachineCode {
    pub fn reader(&self, set: InstructionSet) -> Reader<'_> {
        let unresolved = self.unresolved.iter().map(|&at| Relocation::new(at, None));
        Reader::new(set, &self.bytes)
            .with_functions(self.boundaries.clone())
            .with_relocations(unresolved.collect())
    }
}
