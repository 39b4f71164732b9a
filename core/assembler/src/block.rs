//! Assembles a block of either kind, or a fragment of one.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;

use super::amdhsa::{Encoder, PREFIX, forget};
use super::error::Error;
use super::expression::{EvalError, Symbols};
use super::scan::{excerpt, has_any};
use super::{field_names, kernel_code};

/// A directive and its operands, or a key of `.amd_kernel_code_t` and its value.
pub struct Directive<'a> {
    pub line: usize,
    /// Its place among the statements, after expansion.
    pub at: usize,
    pub name: &'a str,
    pub value: &'a str,
}

#[derive(Default)]
pub struct Block<'a> {
    pub name: &'a str,
    pub is_kernel_code: bool,
    pub is_opened: bool,
    /// The line that closes it, and that statement's place.
    pub end: Option<(usize, usize)>,
    /// Whether it follows the label that llvm-objdump gives a descriptor.
    pub is_disassembled: bool,
    /// The comments that have a line to themselves.
    pub comments: Vec<&'a str>,
    /// Whether an ellipsis stands for missing lines.
    pub has_gaps: bool,
    /// Whether it is a test's expectation, which may leave out any line.
    pub is_excerpt: bool,
    pub directives: Vec<Directive<'a>>,
}

impl<'a> Block<'a> {
    fn is_whole(&self) -> bool {
        let gives = |name| {
            self.directives
                .iter()
                .any(|directive| directive.name == name)
        };
        let could_assemble = self.is_kernel_code
            || gives(".amdhsa_next_free_vgpr") && gives(".amdhsa_next_free_sgpr");
        let has_patterns = self.directives.iter().any(is_pattern);
        self.is_opened
            && self.end.is_some()
            && !self.has_gaps
            && (!self.is_excerpt || could_assemble && !has_patterns)
    }

    /// A directive's value, if it is known, and the place of the last statement that it depends on. A fragment may lack the lines that define it.
    fn value(
        directive: &Directive<'a>,
        is_whole: bool,
        symbols: &Symbols<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Option<(i64, usize)>, Error> {
        match symbols.evaluate(directive.value, directive.at) {
            Ok(value) => {
                if value.number().is_none() {
                    notes.push(format!(
                        "{} is unknown: it depends on the size or place of the code. The assembled file has its value.",
                        directive.name
                    ));
                }
                Ok(value.number().map(|number| (number, value.defined_at)))
            }
            Err(_) if !is_whole && is_pattern(directive) => Ok(None),
            Err(problem @ EvalError::Undefined(_)) if !is_whole => {
                notes.push(format!(
                    "{} is unknown: {}.",
                    directive.name,
                    symbols.explain(problem)
                ));
                Ok(None)
            }
            Err(problem) => Err(Error::at(
                directive.line,
                &format!("{}: {}", directive.name, symbols.explain(problem)),
            )),
        }
    }

    pub fn kernel_descriptor(
        &self,
        encoder: &Encoder,
        symbols: &Symbols<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Descriptor, Error> {
        let is_whole = self.is_whole();
        let mut values = vec![None; encoder.directives.len()];
        let mut lines = vec![None; values.len()];
        let mut unknown = Vec::new();
        for directive in &self.directives {
            let name = directive.name.strip_prefix(PREFIX);
            if name.is_none() && !is_whole && !directive.name.starts_with(".amdh") {
                continue;
            }
            let wrong = |why: &str| {
                Err(Error::at(
                    directive.line,
                    &format!("{} {why}", excerpt(directive.name)),
                ))
            };
            let Some(index) = name.and_then(|name| encoder.index(name)) else {
                return wrong(&unknown_directive(directive.name, symbols.processor.name));
            };
            if lines[index].replace(directive.line).is_some() {
                return wrong("is given twice");
            }
            let Some((value, defined_at)) = Self::value(directive, is_whole, symbols, notes)?
            else {
                unknown.push(index);
                continue;
            };
            let needed_by = match encoder.directives[index].0 {
                "wavefront_size32" | "shared_vgpr_count" | "reserve_xnack_mask" => {
                    Some(directive.at)
                }
                "kernarg_size" => self.end.map(|(_, at)| at),
                name => name.starts_with("user_sgpr_").then_some(directive.at),
            };
            if is_whole && needed_by.is_some_and(|at| defined_at > at) {
                return wrong("needs its symbols to be set above it");
            }
            if value < 0 {
                return wrong("cannot be negative");
            }
            if name == Some("named_barrier_count") && value > 7 {
                notes.push("llvm-mc lets .amdhsa_named_barrier_count above 7 spill into the next fields, as shown.".into());
            }
            values[index] = Some(value as u64);
        }
        if !is_whole {
            let lacks = |name| {
                encoder
                    .index(name)
                    .is_some_and(|index| lines[index].is_none())
            };
            let gives = |name| {
                encoder
                    .index(name)
                    .is_some_and(|index| values[index].is_some())
            };
            notes.push("The block is incomplete, so the fields that it leaves out are unknown, not defaults.".into());
            if gives("next_free_vgpr") && lacks("wavefront_size32") {
                notes.push("The VGPR field assumes the assembler's default wave size.".into());
            }
            if gives("next_free_sgpr")
                && symbols.processor.allocates_sgprs()
                && lacks("reserve_flat_scratch")
            {
                notes.push(
                    "The SGPR field assumes the assembler's default of reserving flat scratch."
                        .into(),
                );
            }
        }
        encoder
            .encode_with_unknowns(&values, &unknown, is_whole)
            .map_err(|(index, why)| {
                let line = lines[index].or(self.end.map(|(line, _)| line)).unwrap_or(0);
                Error::at(
                    line,
                    &format!("{PREFIX}{} {why}", encoder.directives[index].0),
                )
            })
    }

    pub fn kernel_code(
        &self,
        target: Target,
        symbols: &Symbols<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Descriptor, Error> {
        let keys = kernel_code::keys();
        let is_whole = self.is_whole();
        let mut given = Descriptor::unknown(Layout::AmdKernelCode, target);
        let mut descriptor = if is_whole {
            kernel_code::defaults(target)
        } else {
            given.clone()
        };
        for directive in &self.directives {
            let wrong = |why: &str| {
                Error::at(
                    directive.line,
                    &format!("{} {why}", excerpt(directive.name)),
                )
            };
            let bits = keys
                .iter()
                .find(|key| key.0 == directive.name)
                .map(|key| key.1.clone());
            let Some(bits) = bits.or_else(|| kernel_code::older_key(directive.name)) else {
                // llvm-mc takes this key and drops its value.
                if directive.name == "max_scratch_backing_memory_byte_size"
                    || !is_whole && !directive.value.starts_with('=')
                {
                    continue;
                }
                let names: Vec<&str> = keys.iter().map(|key| key.0).collect();
                return Err(wrong(&format!(
                    "is not a key of amd_kernel_code_t; did you mean {}?",
                    kdscope_model::names::nearest(directive.name, &names)
                )));
            };
            let value = directive
                .value
                .strip_prefix('=')
                .ok_or_else(|| wrong("needs = before its value"))?;
            let Some((value, _)) = Self::value(
                &Directive {
                    value,
                    ..*directive
                },
                is_whole,
                symbols,
                notes,
            )?
            else {
                forget(&mut descriptor, bits.clone());
                let _ = given.write(bits, 0);
                continue;
            };
            if kernel_code::is_refused(target.processor, directive.name, value as u64) {
                return Err(wrong(&format!(
                    "cannot be {} on {}",
                    value, target.processor.name
                )));
            }
            field_names::write(&mut descriptor, bits.clone(), value).map_err(|why| wrong(&why))?;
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
fn is_pattern(directive: &Directive) -> bool {
    has_any(directive.value, &["{{", "[[", "?"])
}

pub fn unknown_directive(name: &str, processor: &str) -> String {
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
            kdscope_model::names::nearest(name, &all)
        )
    }
}
