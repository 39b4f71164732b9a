//! A place where a text names a processor, and how firmly it does.

use alloc::vec::Vec;

use kdscope_model::target::{Processor, Target};

/// The other targets that are kept to be offered.
pub const MOST_ALTERNATIVES: usize = 8;

/// A place where the text names a target.
#[derive(Clone)]
pub struct Mention<'a> {
    /// The index of the first line that it is about.
    pub index: usize,
    /// At least one. More where the text names several together, or one name covers several.
    pub targets: Vec<Target>,
    /// The line, which may hold an `-mattr`.
    pub line: &'a str,
    /// A name as it was typed, where the user should see what was made of it. Else empty.
    pub name: &'a str,
    pub strength: Strength,
}

impl Mention<'_> {
    /// For lines that name no processor, in a text that names these elsewhere.
    pub fn incidental(index: usize, targets: &[Target]) -> Self {
        Self {
            index,
            targets: targets.into(),
            line: "",
            name: "",
            strength: Strength::Incidental,
        }
    }

    /// Whether the text says that it is not about this processor.
    pub fn excludes(&self, processor: &Processor) -> bool {
        self.strength > Strength::Generation && !self.has(processor)
    }

    pub fn has(&self, processor: &Processor) -> bool {
        self.targets
            .iter()
            .any(|target| target.processor == processor)
    }

    pub fn add(&mut self, targets: &[Target]) {
        for &target in targets {
            if !self.has(target.processor) && self.targets.len() <= MOST_ALTERNATIVES {
                self.targets.push(target);
            }
        }
    }
}

/// Only the strongest mentions of a text count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// In a comment of assembly source, or in another part of a log. It decides nothing.
    Incidental,
    /// `gfx11`, which narrows the guess.
    Generation,
    /// A name such as RDNA3, about which the user is asked.
    Several,
    Prose,
    /// At the start of a line, as a label or umr's prefix.
    Heading,
    Command,
    /// After a triple, or in the header of our exports.
    Declared,
    /// `.amdgcn_target` or `.hsa_code_object_isa`.
    Directive,
}
