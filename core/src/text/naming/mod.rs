//! Finds the processors that a text names.

mod exact;
mod features;
mod popular;

use alloc::vec::Vec;

pub(super) use features::Modes;

use super::Error;
use super::scan::has;
use super::wrapping::Line;
use crate::target::{Processor, Target};

/// The other targets that are kept to be offered.
pub(super) const MOST_RIVALS: usize = 8;

/// More of them would settle nothing, and each takes a search.
const MOST_POPULAR_NAMES: usize = 64;

/// A place where the text names a target.
pub(super) struct Mention<'a> {
    /// The index of the first line that it is about.
    pub index: usize,
    /// At least one. More where the text names several in one breath, or one name covers several.
    pub targets: Vec<Target>,
    /// The line, which may hold an `-mattr`.
    pub line: &'a str,
    /// A name as it was typed, where the user should see what was made of it. Else empty.
    pub name: &'a str,
    pub strength: Strength,
}

impl Mention<'_> {
    /// Whether the text says that it is not about this processor.
    pub fn excludes(&self, processor: &Processor) -> bool {
        self.strength > Strength::Generation && !self.has(processor)
    }

    fn has(&self, processor: &Processor) -> bool {
        self.targets
            .iter()
            .any(|target| target.processor == processor)
    }

    fn add(&mut self, targets: &[Target]) {
        for &target in targets {
            if !self.has(target.processor) && self.targets.len() <= MOST_RIVALS {
                self.targets.push(target);
            }
        }
    }
}

/// Only the strongest mentions of a text count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// In a comment of assembly source, which decides nothing.
    Aside,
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

/// The strongest mentions, without those that repeat the one before. Those in prose become one.
pub(super) fn mentions<'a>(lines: &[Line<'a>]) -> Result<Vec<Mention<'a>>, Error> {
    let is_source = (lines.iter()).any(|line| {
        line.prefix == 0 && (line.code.starts_with(".amdhsa_") || line.code == ".amd_kernel_code_t")
    });
    let mut found: Vec<Mention> = Vec::new();
    let mut unknown: Option<(Strength, Error)> = None;
    let mut kernels = None;
    let (popular, mut popular_names) = (popular::Finder::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        // A command may go on in the next line.
        let next = (lines.get(index + 1))
            .filter(|next| line.text.ends_with('\\') && has(next.text, "-mattr"));
        let is_aside = is_source && line.is_comment();
        let text = if is_source && !line.code.is_empty() {
            line.code
        } else {
            line.uncommented()
        };
        let command = next.map_or(text, |next| next.text);
        let mut here = Vec::new();
        match exact::mention(text, command) {
            Ok(mention) => here.extend(mention),
            Err(_) if is_aside && !exact::is_meant_for_tools(text) => {}
            Err((strength, why)) if unknown.as_ref().is_none_or(|first| first.0 < strength) => {
                unknown = Some((strength, Error::at(line.number, &why)));
            }
            Err(_) => {}
        }
        let is_settled = |mentions: &[Mention]| {
            mentions
                .last()
                .is_some_and(|it| it.strength > Strength::Prose)
        };
        let is_needless =
            is_settled(&found) || is_settled(&here) || (is_source && line.is_statement());
        if popular_names < MOST_POPULAR_NAMES && !is_needless {
            let before = here.len();
            here.extend(popular.mentions(line, text));
            popular_names += here.len() - before;
            here.sort_by_key(|mention| mention.index);
        }
        if text == "amdhsa.kernels:" {
            kernels = Some(index);
        }
        for mut mention in here {
            // The metadata gives its target after its kernels.
            let start = kernels.take_if(|_| text.starts_with("amdhsa.target:"));
            mention.index = start
                .unwrap_or(index)
                .max(found.last().map_or(0, |last| last.index));
            if is_aside && mention.strength >= Strength::Prose && !exact::is_meant_for_tools(text) {
                mention.strength = Strength::Aside;
            } else if is_aside && mention.strength < Strength::Prose {
                continue;
            }
            keep(&mut found, mention);
        }
    }
    match unknown {
        Some((strength, error)) if found.last().is_none_or(|it| it.strength <= strength) => {
            Err(error)
        }
        _ => Ok(found),
    }
}

fn keep<'a>(found: &mut Vec<Mention<'a>>, mention: Mention<'a>) {
    match found.last_mut() {
        Some(last) if last.strength < mention.strength => found.clear(),
        Some(last) if last.strength > mention.strength || last.targets == mention.targets => return,
        Some(last) if matches!(last.strength, Strength::Prose | Strength::Aside) => {
            if mention.name.is_empty() && mention.has(last.targets[0].processor) {
                last.name = "";
            }
            return last.add(&mention.targets);
        }
        Some(last) if last.strength < Strength::Prose => return,
        _ => {}
    }
    found.push(mention);
}
