//! Runs the analyses on a kernel's instructions, and gathers their results by line.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_isa::{self as isa, Citation};

use super::{Function, Line, Listing, Loop, Omission, Spill, ValueNames, figures};
use crate::descriptor::{Descriptor, name_unknown_word};

/// The code object or text that holds the code. It is asked by a line's [position](isa::Line::position).
pub trait Home {
    /// The address and the bytes from there on. Assembly has neither.
    fn machine_code(&self, position: usize) -> Option<(u64, &[u8])>;

    /// The name of the function that starts there.
    fn symbol(&self, position: usize) -> Option<&str>;
}

impl Listing {
    /// The lines, functions and loops of `code`, with no analysis.
    pub fn new(code: &isa::Listing, home: &impl Home) -> Self {
        let line = |line: &isa::Line| {
            let stored = home.machine_code(line.position).zip(line.instruction());
            Line {
                offset: stored.map(|_| line.offset),
                address: stored.map(|((address, _), _)| address),
                number: line.source_line,
                bytes: stored.map_or(Vec::new(), |((_, rest), it)| rest[..it.length()].into()),
                text: line.text().into(),
                target: line.target,
                innermost_loop: line.innermost_loop,
                loop_depth: line.innermost_loop.map_or(0, |it| code.loops()[it].depth),
                ..Line::default()
            }
        };
        let function = |it: &isa::Function| Function {
            symbol: home.symbol(code.lines()[it.entry].position).map(Into::into),
            entry: it.entry,
            lines: it.lines.clone(),
        };
        let sizes = code.sum_by_loop(|_| 1, |sum, more| *sum += more);
        let loops = code.loops().iter().zip(sizes);
        let loops = loops.map(|(it, instructions)| Loop {
            header: it.header,
            parent: it.parent,
            depth: it.depth,
            instructions,
            spills: None,
            reloads: None,
            peak_vgprs: None,
        });
        let mut listing = Self {
            lines: code.lines().iter().map(line).collect(),
            functions: code.functions().iter().map(function).collect(),
            loops: loops.collect(),
            ..Self::default()
        };
        listing.add_labels(code);
        listing
    }

    /// Machine code gets `.L0`, `.L1` and so on, from the top. Assembly keeps the labels that its branches name.
    fn add_labels(&mut self, code: &isa::Listing) {
        let branches = code.lines().iter().enumerate().filter_map(|(index, line)| {
            let (target, instruction) = (line.target?, line.instruction()?);
            let is_branch = instruction.mnemonic().contains("branch");
            is_branch.then_some((target, index, instruction))
        });
        let mut branches = Vec::from_iter(branches);
        branches.sort_by_key(|&(target, ..)| target);
        for (number, own) in branches.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let (target, first, _) = own[0];
            own.iter().for_each(|it| self.lines[it.1].is_branch = true);
            if self.lines[first].number.is_some() {
                self.lines[target].label = Some(label_in(&self.lines[first].text).into());
                continue;
            }
            let label = format!(".L{number}");
            for &(_, index, instruction) in own {
                let text = self.lines[index].labelled_text.insert(String::new());
                // Writing to a string cannot fail.
                _ = instruction.write_with_target(text, &label);
            }
            self.lines[target].label = Some(label);
        }
    }

    /// Adds the live registers and the spills. `code` is what it was made of.
    pub fn analyse(&mut self, code: &isa::Listing, descriptor: &Descriptor) {
        match code.live_counts() {
            Err(_) => self.omissions.push(Omission::Liveness),
            Ok(counts) => {
                for (line, live) in self.lines.iter_mut().zip(&counts) {
                    line.live_vgprs = Some(live.vector());
                }
                let peaks = code.sum_by_loop(|it| counts[it].vector(), |a, b| *a = b.max(*a));
                for (own, peak) in self.loops.iter_mut().zip(peaks) {
                    own.peak_vgprs = Some(peak);
                }
            }
        }
        let Ok(spills) = figures::spills(code, descriptor) else {
            return self.omissions.push(Omission::Spills);
        };
        for (line, spill) in self.lines.iter_mut().zip(spills) {
            line.spill = spill.map(|it| match it.is_reload {
                true => Spill::Load,
                false => Spill::Store,
            });
        }
        let [stores, loads] = [Spill::Store, Spill::Load].map(|way| {
            let count = |it: usize| u32::from(self.lines[it].spill == Some(way));
            code.sum_by_loop(count, |sum, more| *sum += more)
        });
        for (own, (stores, loads)) in self.loops.iter_mut().zip(stores.into_iter().zip(loads)) {
            (own.spills, own.reloads) = (Some(stores), Some(loads));
        }
    }

    /// Adds the arguments that the kernel's own scalar loads read. This follows every value, which is slow.
    pub fn follow_arguments(&mut self, code: &isa::Listing, descriptor: &Descriptor) {
        let Ok(values) = code.values() else {
            return self.omissions.push(Omission::Values);
        };
        let names = ValueNames::of(descriptor);
        for index in code
            .functions()
            .iter()
            .take(1)
            .flat_map(|it| it.lines.clone())
        {
            let instruction = code.lines()[index].instruction();
            self.lines[index].kernarg =
                instruction.and_then(|it| names.kernarg_load(it, |read| values.of(index, read)));
        }
    }

    /// Adds all that a page needs to colour the code, and to follow a register through it.
    pub fn add_details(&mut self, code: &isa::Listing, descriptor: &Descriptor) {
        self.follow_arguments(code, descriptor);
        self.add_spans(code);
        match code.live_ranges() {
            Ok(ranges) => self.live_ranges = ranges,
            Err(_) => self.omissions.push(Omission::LiveRanges),
        }
        self.live_ranges.sort_by_key(|it| it.register.first);
    }

    /// Puts in a word that is no instruction, behind the nearest line below its address. No analysis may follow.
    pub fn add_unknown_word(&mut self, mut word: Citation, address: u64) {
        name_unknown_word(&mut word);
        let lines = self.lines.iter().enumerate();
        let below = lines.filter(|(_, line)| line.offset < Some(word.offset));
        let at = (below.max_by_key(|(_, line)| line.offset)).map_or(0, |(index, _)| index + 1);
        let moved = |index: &mut usize| *index += usize::from(*index >= at);
        let targets = self.lines.iter_mut().filter_map(|it| it.target.as_mut());
        targets.for_each(moved);
        self.loops.iter_mut().for_each(|it| moved(&mut it.header));
        for range in &mut self.live_ranges {
            let ends = range
                .lines
                .iter_mut()
                .flat_map(|it| [&mut it.start, &mut it.end]);
            let lines = ends.chain(&mut range.writes).chain(&mut range.reads);
            lines.for_each(|line| *line += u32::from(*line as usize >= at));
        }
        for (number, function) in self.functions.iter_mut().enumerate() {
            moved(&mut function.entry);
            moved(&mut function.lines.end);
            if number > 0 {
                moved(&mut function.lines.start);
            }
        }
        let line = Line {
            offset: Some(word.offset),
            address: Some(address),
            bytes: word.bytes,
            text: word.text,
            ..Line::default()
        };
        self.lines.insert(at, line);
    }
}

/// The label that a branch names. `1f` and `1b` both name a `1`.
fn label_in(statement: &str) -> &str {
    let operand = statement.rsplit([' ', ',']).next().unwrap_or_default();
    let local = operand.strip_suffix(['f', 'b']);
    local
        .filter(|it| it.parse::<u64>().is_ok())
        .unwrap_or(operand)
}
