//! What a code object was built for, and by what.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::ProcessorSource;
use kdscope_model::target::{ElfFlags, Target};
use object::LittleEndian as LE;

use super::notes::{NoteKind, RawNote};
use crate::Elf;
use crate::elf::ElfFile;
use crate::region::{label_at, text};

pub(super) fn identify(file: &ElfFile) -> Elf {
    let ident = &file.header.e_ident;
    let (os_abi, abi_version) = (ident.os_abi.0, ident.abi_version);
    let version = (os_abi == Elf::HSA).then_some(abi_version.saturating_add(2));
    Elf {
        flags: ElfFlags::new(file.header.e_flags.get(LE).0, version),
        os_abi,
        abi_version,
        relocatable: file.is_relocatable(),
        producer: None,
        notes: Vec::new(),
    }
}

pub(super) fn target(flags: ElfFlags, notes: &[RawNote]) -> (Target, ProcessorSource) {
    let noted = |kind| {
        notes
            .iter()
            .filter(|note| note.kind() == kind)
            .find_map(RawNote::target)
    };
    match (flags.target(), flags.mach()) {
        (Some(target), _) => (target, ProcessorSource::Stated),
        (None, Some(mach)) => (Target::default(), ProcessorSource::Unknown(mach)),
        (None, None) => match noted(NoteKind::IsaVersion).or_else(|| noted(NoteKind::IsaName)) {
            Some(target) => (target, ProcessorSource::Stated),
            None => (Target::default(), ProcessorSource::Assumed),
        },
    }
}

/// Enough to show that objects from several compilers were linked.
const COMPILERS_KEPT: usize = 4;

/// The compilers among the strings of `.comment`, which also names the linker.
pub(super) fn producer(comment: &[u8]) -> Option<String> {
    let strings = || {
        comment
            .split(|&byte| byte == 0)
            .filter(|string| !string.is_empty())
    };
    let label = |string| text(label_at(string, 0));
    let is_clang = |string: &&[u8]| memchr::memmem::find(string, b"clang version").is_some();
    let mut compilers = Vec::new();
    for compiler in strings().filter(is_clang).map(label) {
        if compilers.len() < COMPILERS_KEPT && !compilers.contains(&compiler) {
            compilers.push(compiler);
        }
    }
    if compilers.is_empty() {
        let other = strings().find(|string| !string.starts_with(b"Linker:"));
        return other.or_else(|| strings().next()).map(label);
    }
    Some(compilers.join("; "))
}
