//! A diff or a test can hold several texts in one. This picks the lines of each.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use alloc::{format, vec};

use kdscope_assembler::scan::{self, has, pieces};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::limits;

use super::line::{Line, Lines};

/// One way to read the lines.
pub struct Variant<'a> {
    /// The prefix that sets it apart, or empty.
    pub label: &'a str,
    /// A bit for each prefix that takes part.
    prefixes: u32,
    /// The numbers of the first and last line of its RUN command.
    command: Option<(usize, usize)>,
}

impl<'a> Variant<'a> {
    /// Its lines, without those on the `hidden` side of a diff.
    pub fn select(&self, all: &[Line<'a>], hidden: u8) -> Vec<Line<'a>> {
        let takes_part = |line: &&Line| match self.command {
            Some((first, last)) if line.prefix == 0 => (first..=last).contains(&line.number),
            _ => self.prefixes >> line.prefix & 1 == 1,
        };
        let shown = all.iter().filter(|line| line.side != hidden);
        shown.filter(takes_part).copied().collect()
    }
}

/// The name of each side of a diff, and the mark of the lines that it lacks.
pub fn sides(lines: &[Line]) -> &'static [(&'static str, u8)] {
    let occurs = |side| lines.iter().any(|line| line.side == side);
    if occurs(b'+') && occurs(b'-') {
        &[("before", b'+'), ("after", b'-')]
    } else {
        &[("", b' ')]
    }
}

pub fn variants<'a>(all: &Lines<'a>) -> Vec<Variant<'a>> {
    let variant = |label, prefixes| Variant {
        label,
        prefixes,
        command: None,
    };
    if all.prefixes.len() == 1 {
        return vec![variant("", 1)];
    }
    let mut variants = commands(all);
    if !variants.is_empty() {
        let used = (variants.iter()).fold(0, |used, variant| used | variant.prefixes);
        variants.push(variant("", !used));
        return variants;
    }
    // Prefixes that give the same row or directive are alternatives. The others are common to all.
    let mut first_to_give = BTreeMap::<&str, usize>::new();
    let mut alternatives = 0u32;
    for line in &all.lines {
        let (key, value) = scan::first_word(line.uncommented());
        let is_item = key.starts_with(|c: char| c == '.' || c.is_ascii_digit()) || has(key, "_");
        let prefix = usize::from(line.prefix);
        if is_item && !value.is_empty() {
            let first = *first_to_give.entry(key).or_insert(prefix);
            if first != prefix {
                alternatives |= 1 << first | 1 << prefix;
            }
        }
    }
    for (index, prefix) in all.prefixes.iter().enumerate() {
        alternatives |= u32::from(prefix.starts_with("GFX")) << index;
    }
    for (index, prefix) in all.prefixes.iter().enumerate() {
        if alternatives >> index & 1 == 1 {
            variants.push(variant(prefix, !alternatives | 1 << index));
        }
    }
    if variants.is_empty() {
        variants.push(variant("", !0));
    }
    variants
}

/// A variant for each RUN command, with the prefixes that it passes to FileCheck.
fn commands<'a>(all: &Lines<'a>) -> Vec<Variant<'a>> {
    let mut variants = Vec::new();
    let (mut first, mut prefixes, mut label) = (None, 0, "");
    for line in all
        .lines
        .iter()
        .filter(|line| line.uncommented().starts_with("run:"))
    {
        let start = *first.get_or_insert(line.number);
        let mut names = pieces(line.raw, ",=");
        if has(line.text, "filecheck")
            && !has(line.text, "-check-prefix")
            && !line.text.ends_with('\\')
        {
            names.push("CHECK");
        }
        for name in names {
            if let Some(index) = all.prefixes.iter().position(|&prefix| prefix == name) {
                prefixes |= 1 << index;
                label = name;
            }
        }
        if !line.text.ends_with('\\') {
            if prefixes != 0 && variants.len() < limits::CHECK_PREFIXES {
                variants.push(Variant {
                    label,
                    prefixes,
                    command: Some((start, line.number)),
                });
            }
            (first, prefixes) = (None, 0);
        }
    }
    variants
}

/// Adds a variant's label to a descriptor's name, since another variant may have the same name.
pub fn label(descriptor: &mut Descriptor, label: &str) {
    let name = &mut descriptor.facts.name;
    *name = match name.is_empty() {
        true => label.into(),
        false => format!("{name} ({label})"),
    };
}
