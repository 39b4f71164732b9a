//! Signs that a code object has lost a kernel or shader, for when its symbols and its metadata differ in number.
//!
//! Symbols, notes and code repeat one another, so damage to one of them shows in the others.

use alloc::collections::BTreeSet;
use alloc::format;

use super::notes::{NoteKind, RawNote};
use super::orphans;
use super::symbols::{self, KernelSymbol};
use crate::elf::ElfFile;
use crate::msgpack::Value;
use crate::region::{Parsed, recover};
use crate::{Elf, Kernel, Notice, NoticeKind};

/// The first sign. `kernels` are those that `symbols` name, and the shaders.
pub(super) fn find(
    file: &ElfFile,
    symbols: &[KernelSymbol],
    kernels: &[Kernel],
    notes: &[RawNote],
) -> Parsed<Option<Notice>> {
    let os = file.header.e_ident.os_abi.0;
    let (offset, message) = if let Some(offset) = orphans::find(file, symbols)? {
        (
            offset,
            "damaged or stripped: a kernel's descriptor has no symbol, so it is not listed",
        )
    } else if let Some(offset) = symbols::first_damaged(file)? {
        (offset, "damaged: a symbol has lost its name or its section")
    } else if os == Elf::HSA {
        return Ok(None);
    } else if let Some(note) = notes.iter().find(|note| ends_early(note)) {
        (
            note.offset,
            "damaged: the metadata ends before its note does",
        )
    } else if os == Elf::MESA && kernels.iter().any(repeats_a_register) {
        (
            0,
            "damaged: the register lists of two functions run together",
        )
    } else {
        return undescribed_functions(file, kernels, notes);
    };
    Ok(Some(file.region.notice(
        NoticeKind::Unreadable,
        offset,
        message,
    )))
}

fn ends_early(note: &RawNote) -> bool {
    const PADDING: usize = 3;
    note.kind() == NoteKind::MessagePack
        && Value::parse(note.contents).is_some_and(|root| root.bytes_after() > PADDING)
}

fn repeats_a_register(kernel: &Kernel) -> bool {
    let mut keys = BTreeSet::new();
    let mut pairs = kernel.descriptor.bytes().chunks_exact(8);
    kernel.offset().is_none() && !pairs.all(|pair| keys.insert(&pair[..4]))
}

/// A compiler describes every function for Mesa and PAL. Hand-written code may not, so this is no proof of damage.
fn undescribed_functions(
    file: &ElfFile,
    kernels: &[Kernel],
    notes: &[RawNote],
) -> Parsed<Option<Notice>> {
    let is_shader = |kernel: &&Kernel| {
        let descriptor = &kernel.descriptor;
        match file.header.e_ident.os_abi.0 {
            Elf::MESA => kernel.offset().is_none(),
            // The registers of no stage are listed together.
            Elf::PAL => descriptor.stage().is_some() || descriptor.facts.metadata.is_some(),
            _ => true,
        }
    };
    let described = kernels.iter().filter(is_shader).count();
    // PAL's legacy note has no place for callable functions.
    let is_legacy = described > 0
        && notes
            .iter()
            .any(|note| note.kind() == NoteKind::PalRegisters);
    let exported = recover(symbols::exported_functions(file))?.unwrap_or(0);
    Ok((described < exported && !is_legacy).then(|| {
        let message = format!(
            "it exports more functions ({exported}) than it has registers or metadata for ({described})"
        );
        file.region.notice(NoticeKind::NoDescriptors, 0, message)
    }))
}
