//! A build log with resource remarks has a part for each compilation, and each part may name its own processor.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_assembler::scan::{self, after, before, has, has_any};
use kdscope_model::target::Target;

use super::ids;
use super::mention::{Mention, Strength};
use super::products::ProductNames;
use super::search::strongest;
use crate::dump;
use crate::error::Error;
use crate::wrapping::Line;

/// The source file of a remark, or of the command that compiles it, without its folders.
fn file_name(word: &str) -> &str {
    let path = word.trim_matches(['"', '\'']);
    before(path.rsplit(['/', '\\']).next().unwrap_or(path), ":")
}

fn is_command(line: &Line) -> bool {
    let mention = ids::mention(line.text, line.text).ok().flatten();
    mention.is_some_and(|it| it.strength == Strength::Command)
}

/// Moves the lines of a parallel build behind their own commands. `None` unless a command names the file of every remark.
pub fn in_order_of_commands<'a>(lines: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    lines.iter().find(|line| line.is_resource_remark())?;
    let mut commands = BTreeMap::new();
    let (mut owner, mut owned) = (0, Vec::new());
    for line in lines {
        if line.is_resource_remark() {
            owner = *commands.get(file_name(line.source_location()))?;
        } else if is_command(line) {
            owner = line.number;
            commands.extend(
                line.text
                    .split_whitespace()
                    .map(|word| (file_name(word), owner)),
            );
        }
        owned.push((owner, *line));
    }
    owned.sort_by_key(|(owner, _)| *owner);
    Some(owned.into_iter().map(|(_, line)| line).collect())
}

/// A mention for each part of the log.
pub fn mentions<'a>(
    lines: &[Line<'a>],
    products: &ProductNames,
) -> Result<Vec<Mention<'a>>, Error> {
    let mut headed = headed_parts(lines, products)?;
    let closed = closed_parts(lines);
    let Some((_, first)) = closed.first() else {
        return Ok(headed);
    };
    if headed.is_empty() {
        headed.push(Mention::incidental(0, &[*first]));
    }
    for mention in headed
        .iter_mut()
        .filter(|it| it.strength == Strength::Incidental)
    {
        closed
            .iter()
            .for_each(|(_, target)| mention.add(&[*target]));
    }
    let mut headed = headed.into_iter().peekable();
    let mut all = Vec::from_iter(headed.next().map(|first| Mention { index: 0, ..first }));
    for (range, target) in closed {
        all.extend(core::iter::from_fn(|| {
            headed.next_if(|it| it.index <= range.start)
        }));
        let mut outer = all[all.len() - 1].clone();
        // The command may give the features too.
        let given = outer
            .targets
            .iter()
            .find(|it| it.processor == target.processor);
        all.push(Mention {
            strength: Strength::Declared,
            ..Mention::incidental(range.start, &[*given.unwrap_or(&target)])
        });
        while let Some(later) = headed.next_if(|it| it.index <= range.end) {
            outer = later;
        }
        all.push(Mention {
            index: range.end,
            ..outer
        });
    }
    all.extend(headed);
    Ok(all)
}

/// What clang compiled for, in the line with which it ends a compilation that had warnings or errors.
fn summary<'a>(line: &Line<'a>) -> Option<&'a str> {
    after(line.text, " generated when compiling for ").map(|rest| rest.trim_end_matches('.'))
}

/// The remarks that each such line is about, and its processor.
fn closed_parts(lines: &[Line]) -> Vec<(Range<usize>, Target)> {
    let (mut parts, mut floor) = (Vec::new(), 0);
    for (end, last) in lines.iter().enumerate() {
        let Some(name) = summary(last) else { continue };
        let count = before(last.text, " warning").rsplit(' ').next();
        let mut warnings = count.and_then(scan::number).unwrap_or(u64::MAX);
        // A compilation without warnings has no such line, and may come just before this one.
        // So go back only to this one's first warning, or until a function repeats.
        let (mut start, mut functions) = (end, BTreeSet::new());
        for (index, line) in lines.iter().enumerate().take(end).skip(floor).rev() {
            warnings = warnings.saturating_sub(has(line.text, "warning: ").into());
            let function = after(line.text, "function name:");
            let is_repeat =
                function.is_some_and(|it| !functions.insert((line.source_location(), it)));
            if is_repeat || warnings == 0 && start < end || is_command(line) {
                break;
            }
            if function.is_some() {
                start = index;
            }
        }
        parts.extend(
            name.parse()
                .ok()
                .filter(|_| start < end)
                .map(|it| (start..end, it)),
        );
        floor = end + 1;
    }
    parts
}

/// Whether a line between remarks names a processor for what follows. A diagnostic and the source that it quotes do not.
fn is_heading(line: &Line, products: &ProductNames) -> bool {
    let is_quoted_source = scan::skip(line.text, "0123456789").starts_with('|');
    if is_quoted_source || has_any(line.text, &["remark:", "warning:", "error:", "note:"]) {
        return false;
    }
    let is_plain = |it: &Mention| it.strength == Strength::Prose && it.name.is_empty();
    !matches!(ids::mention(line.text, line.text), Ok(None))
        || products.mentions(line, line.text).iter().any(is_plain)
}

/// The mentions of each part that starts with a command or a heading.
fn headed_parts<'a>(
    lines: &[Line<'a>],
    products: &ProductNames,
) -> Result<Vec<Mention<'a>>, Error> {
    let is_ignored = |line: &Line| summary(line).is_some() || dump::has_text_column(line);
    let (mut starts, mut has_remarks) = (alloc::vec![0], false);
    for (index, line) in lines.iter().enumerate() {
        if line.is_resource_remark() {
            has_remarks = true;
        } else if has_remarks && !is_ignored(line) && is_heading(line, products) {
            starts.push(index);
            has_remarks = false;
        }
    }
    let mut all: Vec<Mention> = Vec::new();
    let mut command: Option<Mention> = None;
    for (&start, &end) in starts.iter().zip(starts[1..].iter().chain([&lines.len()])) {
        for (place, mut mention) in strongest(&lines[start..end], products, is_ignored)?
            .into_iter()
            .enumerate()
        {
            mention.index = start + if place == 0 { 0 } else { mention.index };
            match &command {
                _ if mention.strength >= Strength::Command => command = Some(mention.clone()),
                // The command may still be running.
                Some(command) if !command.has(mention.targets[0].processor) => {
                    mention.add(&command.targets)
                }
                _ => {}
            }
            all.push(mention);
        }
    }
    if all.first().is_some_and(|first| first.index > 0) {
        name_first_part(&mut all, has_remarks);
    }
    Ok(all)
}

/// No name stands above the first remarks. Either each name follows its part, or the first part has none.
fn name_first_part(all: &mut Vec<Mention>, ends_with_remarks: bool) {
    let has_commands = all.len() > 1 && all.iter().any(|it| it.strength >= Strength::Command);
    if ends_with_remarks || has_commands {
        return all.insert(0, Mention::incidental(0, &all[0].targets));
    }
    let mut start = 0;
    for mention in all {
        start = core::mem::replace(&mut mention.index, start);
    }
}
