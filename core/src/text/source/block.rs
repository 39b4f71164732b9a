//! Assembles a block of either kind, or a fragment of one.

use alloc::vec::Vec;
use alloc::{format, vec};

use super::amdhsa::{Assembler, PREFIX, forget};
use super::expression::{Problem, Symbols};
use super::kernel_code;
use crate::descriptor::Descriptor;
use crate::layout::Layout;
use crate::target::Target;
use crate::text::reading::Notes;
use crate::text::scan::{excerpt, has_any};
use crate::text::{Error, names};

/// A line of a block.
pub(super) struct Entry<'a> {
    pub line: usize,
    /// Its place among the statements, after expansion.
    pub at: usize,
    pub name: &'a str,
    pub value: &'a str,
}

#[derive(Default)]
pub(super) struct Block<'a> {
    pub name: &'a str,
    pub is_kernel_code: bool,
    pub is_opened: bool,
    /// The line that closes it, and that statement's place.
    pub end: Option<(usize, usize)>,
    /// Whether it follows the label that llvm-objdump gives a descriptor.
    pub is_listed: bool,
    /// The comments that have a line to themselves.
    pub comments: Vec<&'a str>,
    /// Whether an ellipsis or a diff's hunk header stands for missing lines.
    pub has_gaps: bool,
    /// Whether it is a test's expectation, which may leave out any line.
    pub is_checked: bool,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Block<'a> {
    fn is_whole(&self) -> bool {
        let gives = |name| self.entries.iter().any(|entry| entry.name == name);
        let could_assemble = self.is_kernel_code
            || gives(".amdhsa_next_free_vgpr") && gives(".amdhsa_next_free_sgpr");
        let has_patterns = self.entries.iter().any(is_pattern);
        self.is_opened
            && self.end.is_some()
            && !self.has_gaps
            && (!self.is_checked || could_assemble && !has_patterns)
    }

    /// An entry's value and the last place that it depends on, if it is known. A fragment may lack the lines that define it.
    fn value(
        entry: &Entry<'a>,
        is_whole: bool,
        symbols: &Symbols<'a>,
        notes: &mut Notes,
    ) -> Result<Option<(i64, usize)>, Error> {
        match symbols.evaluate(entry.value, entry.at) {
            Ok(value) => {
                if value.number().is_none() {
                    notes.add(&format!(
                        "{} is unknown: it depends on the size or place of the code. The assembled file has its value.",
                        entry.name
                    ));
                }
                Ok(value.number().map(|number| (number, value.known_from)))
            }
            Err(_) if !is_whole && is_pattern(entry) => Ok(None),
            Err(problem @ Problem::Undefined(_)) if !is_whole => {
                notes.add(&format!(
                    "{} is unknown: {}.",
                    entry.name,
                    symbols.explain(problem)
                ));
                Ok(None)
            }
            Err(problem) => Err(Error::at(
                entry.line,
                &format!("{}: {}", entry.name, symbols.explain(problem)),
            )),
        }
    }

    pub fn kernel_descriptor(
        &self,
        assembler: &Assembler,
        symbols: &Symbols<'a>,
        notes: &mut Notes,
    ) -> Result<Descriptor, Error> {
        let is_whole = self.is_whole();
        let mut values = vec![None; assembler.directives.len()];
        let mut lines = vec![None; values.len()];
        let mut unknown = Vec::new();
        for entry in &self.entries {
            let name = entry.name.strip_prefix(PREFIX);
            if name.is_none() && !is_whole && !entry.name.starts_with(".amdh") {
                continue;
            }
            let wrong = |why: &str| {
                Err(Error::at(
                    entry.line,
                    &format!("{} {why}", excerpt(entry.name)),
                ))
            };
            let Some(index) = name.and_then(|name| assembler.index(name)) else {
                return wrong(&unknown_directive(entry.name, symbols.processor.name));
            };
            if lines[index].replace(entry.line).is_some() {
                return wrong("is given twice");
            }
            let Some((value, known_from)) = Self::value(entry, is_whole, symbols, notes)? else {
                unknown.push(index);
                continue;
            };
            let needed_by = match assembler.directives[index].0 {
                "wavefront_size32" | "shared_vgpr_count" | "reserve_xnack_mask" => Some(entry.at),
                "kernarg_size" => self.end.map(|(_, at)| at),
                name => name.starts_with("user_sgpr_").then_some(entry.at),
            };
            if is_whole && needed_by.is_some_and(|at| known_from > at) {
                return wrong("needs its symbols to be set above it");
            }
            if value < 0 {
                return wrong("cannot be negative");
            }
            if name == Some("named_barrier_count") && value > 7 {
                notes.add("llvm-mc lets .amdhsa_named_barrier_count above 7 spill into the next fields, as shown.");
            }
            values[index] = Some(value as u64);
        }
        if !is_whole {
            let lacks = |name| {
                assembler
                    .index(name)
                    .is_some_and(|index| lines[index].is_none())
            };
            let gives = |name| {
                assembler
                    .index(name)
                    .is_some_and(|index| values[index].is_some())
            };
            notes.add("The block is incomplete, so the fields that it leaves out are unknown, not defaults.");
            if gives("next_free_vgpr") && lacks("wavefront_size32") {
                notes.add("The VGPR field assumes the assembler's default wave size.");
            }
            if gives("next_free_sgpr")
                && symbols.processor.allocates_sgprs()
                && lacks("reserve_flat_scratch")
            {
                notes.add(
                    "The SGPR field assumes the assembler's default of reserving flat scratch.",
                );
            }
        }
        assembler
            .encode_around(&values, &unknown, is_whole)
            .map_err(|(index, why)| {
                let line = lines[index].or(self.end.map(|(line, _)| line)).unwrap_or(0);
                Error::at(
                    line,
                    &format!("{PREFIX}{} {why}", assembler.directives[index].0),
                )
            })
    }

    pub fn kernel_code(
        &self,
        target: Target,
        symbols: &Symbols<'a>,
        notes: &mut Notes,
    ) -> Result<Descriptor, Error> {
        let keys = kernel_code::keys();
        let is_whole = self.is_whole();
        let mut given = Descriptor::unknown(Layout::AmdKernelCode, target);
        let mut descriptor = if is_whole {
            kernel_code::defaults(target)
        } else {
            given.clone()
        };
        for entry in &self.entries {
            let wrong =
                |why: &str| Error::at(entry.line, &format!("{} {why}", excerpt(entry.name)));
            let bits = keys
                .iter()
                .find(|key| key.0 == entry.name)
                .map(|key| key.1.clone());
            let Some(bits) = bits.or_else(|| kernel_code::older_key(entry.name)) else {
                // llvm-mc takes this key and drops its value.
                if entry.name == "max_scratch_backing_memory_byte_size"
                    || !is_whole && !entry.value.starts_with('=')
                {
                    continue;
                }
                let names: Vec<&str> = keys.iter().map(|key| key.0).collect();
                return Err(wrong(&format!(
                    "is not a key of amd_kernel_code_t; did you mean {}?",
                    crate::names::nearest(entry.name, &names)
                )));
            };
            let value = entry
                .value
                .strip_prefix('=')
                .ok_or_else(|| wrong("needs = before its value"))?;
            let Some((value, _)) =
                Self::value(&Entry { value, ..*entry }, is_whole, symbols, notes)?
            else {
                forget(&mut descriptor, bits.clone());
                let _ = given.write(bits, 0);
                continue;
            };
            if kernel_code::is_refused(target.processor, entry.name, value as u64) {
                return Err(wrong(&format!(
                    "cannot be {} on {}",
                    value, target.processor.name
                )));
            }
            names::write(&mut descriptor, bits.clone(), value).map_err(|why| wrong(&why))?;
            let _ = given.write(bits, 0);
        }
        if is_whole {
            let mut defaults = Descriptor::unknown(Layout::AmdKernelCode, target);
            for (_, bits) in keys
                .into_iter()
                .filter(|key| given.read(key.1.clone()).is_none())
            {
                let _ = defaults.write(bits.clone(), u64::MAX >> (64 - bits.len()));
            }
            if defaults.any_set(0..2048) {
                descriptor.facts.defaults = defaults.bytes().into();
            }
        }
        Ok(descriptor)
    }
}

/// Whether FileCheck would match several values.
fn is_pattern(entry: &Entry) -> bool {
    has_any(entry.value, &["{{", "[[", "?"])
}

pub(super) fn unknown_directive(name: &str, processor: &str) -> alloc::string::String {
    let rows = Layout::KernelDescriptor
        .table()
        .iter()
        .flat_map(|word| word.fields);
    let mut all = vec![".end_amdhsa_kernel", ".amdhsa_kernel"];
    rows.for_each(|row| all.extend(row.directives));
    if all[2..].contains(&name) {
        format!("is not supported on {processor}")
    } else {
        format!(
            "is not a descriptor directive; did you mean {}?",
            crate::names::nearest(name, &all)
        )
    }
}
