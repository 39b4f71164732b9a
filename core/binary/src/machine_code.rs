//! The machine code that a scan keeps of a code object.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_isa::{InstructionSet, Reader, Relocation};
use kdscope_model::listing::Home;

/// A code object's executable sections, as one run of bytes. All offsets count from its start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct MachineCode {
    pub bytes: Vec<u8>,
    /// Where functions start and sections end: no path may run on across these.
    pub boundaries: Vec<usize>,
    /// The literals that a linker has yet to fill with the address of something else.
    pub unresolved: Vec<usize>,
    /// The address of the first byte. In a relocatable file, its offset stands in for that.
    pub base: u64,
    /// In a relocatable file, where each section starts, in order. Tools count addresses from there.
    pub sections: Vec<usize>,
    /// The names of the functions, by where their code starts.
    pub symbols: BTreeMap<usize, String>,
    pub dwarf: Dwarf,
}

/// The sections that give source lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Dwarf {
    /// The file has none, or they were not asked for.
    #[default]
    None,
    /// By name, decompressed and relocated.
    Sections(BTreeMap<&'static str, Vec<u8>>),
    /// The cause.
    Unreadable(String),
}

impl Home for MachineCode {
    fn machine_code(&self, position: usize) -> Option<(u64, &[u8])> {
        let before = self.sections.partition_point(|&start| start <= position);
        let address = match self.sections[..before].last() {
            Some(start) => (position - start) as u64,
            None => self.base.wrapping_add(position as u64),
        };
        Some((address, self.bytes.get(position..)?))
    }

    fn symbol(&self, position: usize) -> Option<&str> {
        self.symbols.get(&position).map(String::as_str)
    }
}

impl MachineCode {
    pub fn reader(&self, set: InstructionSet) -> Reader<'_> {
        let unresolved = self.unresolved.iter().map(|&at| Relocation::new(at, None));
        Reader::new(set, &self.bytes)
            .with_functions(self.boundaries.clone())
            .with_relocations(unresolved.collect())
    }
}
