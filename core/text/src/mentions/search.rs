//! Searches lines for the strongest mentions of processors.

use alloc::vec::Vec;

use kdscope_assembler::scan::has;

use super::ids;
use super::mention::{Mention, Strength};
use super::products::ProductNames;
use crate::error::Error;
use crate::wrapping::Line;

/// The most product names that are looked up. More would settle nothing, and each takes a search.
const MOST_PRODUCT_NAMES: usize = 64;

/// The strongest mentions, without those that repeat the one before. Those in prose become one.
pub fn strongest<'a>(
    lines: &[Line<'a>],
    products: &ProductNames,
    is_ignored: fn(&Line) -> bool,
) -> Result<Vec<Mention<'a>>, Error> {
    let is_source = (lines.iter()).any(|line| {
        line.prefix == 0 && (line.code.starts_with(".amdhsa_") || line.code == ".amd_kernel_code_t")
    });
    let mut found: Vec<Mention> = Vec::new();
    let mut unknown: Option<(Strength, Error)> = None;
    let mut kernels = None;
    let mut product_names = 0;
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !is_ignored(line))
    {
        // A command may go on in the next line.
        let next = (lines.get(index + 1))
            .filter(|next| line.text.ends_with('\\') && has(next.text, "-mattr"));
        let is_incidental = is_source && line.is_comment();
        let text = if is_source && !line.code.is_empty() {
            line.code
        } else {
            line.uncommented()
        };
        let command = next.map_or(text, |next| next.text);
        let mut here = Vec::new();
        match ids::mention(text, command) {
            Ok(mention) => here.extend(mention),
            Err(_) if is_incidental && !ids::is_meant_for_tools(text) => {}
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
        if product_names < MOST_PRODUCT_NAMES && !is_needless {
            let before = here.len();
            here.extend(products.mentions(line, text));
            product_names += here.len() - before;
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
            if is_incidental
                && mention.strength >= Strength::Prose
                && !ids::is_meant_for_tools(text)
            {
                mention.strength = Strength::Incidental;
            } else if is_incidental && mention.strength < Strength::Prose {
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
        Some(last) if matches!(last.strength, Strength::Prose | Strength::Incidental) => {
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
