//! The part of a listing that leaves the user's machine.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;
use core::ptr;

use super::{Frame, Line, Listing, Omission, Outline, Part, file_name};
use crate::crash::Stop;
use crate::descriptor::{Descriptor, public_statement};

/// Without its function and its folders.
pub fn public_frame(frame: &Frame) -> Frame {
    Frame {
        function: None,
        file: frame.file.as_deref().map(|it| file_name(it).into()),
        ..frame.clone()
    }
}

impl Listing {
    /// These of its lines alone.
    pub fn excerpt(&self, lines: Range<usize>) -> Self {
        let own = |line: &Line| Line {
            target: line
                .target
                .filter(|it| lines.contains(it))
                .map(|it| it - lines.start),
            innermost_loop: None,
            ..line.clone()
        };
        Self {
            lines: self.lines[lines.clone()].iter().map(own).collect(),
            first_line: self.first_line + lines.start,
            shared_frames: self.shared_frames,
            omissions: [Omission::Excerpt].into(),
            ..Self::default()
        }
    }

    /// The instructions that a summary of the code cites, for when nothing has the others.
    pub fn of_citations(descriptor: &Descriptor) -> Option<Self> {
        let mut code = descriptor.code().ok()?.clone();
        let stop = descriptor
            .facts
            .crash
            .iter()
            .flat_map(|it| &it.stop)
            .flatten();
        let mut of_stop = Vec::from_iter(stop.flat_map(Stop::citations).cloned());
        let all = code.citations().chain(&mut of_stop);
        let mut cited = Vec::from_iter(all.filter(|it| !it.text.is_empty()));
        cited.sort_by_key(|it| (it.line, it.offset));
        cited.dedup_by(|a, b| (a.line, a.offset, &a.text) == (b.line, b.offset, &b.text));
        let lines = cited.into_iter().map(|it| Line {
            offset: it.line.is_none().then_some(it.offset),
            number: it.line,
            text: core::mem::take(&mut it.text),
            ..Line::default()
        });
        Some(Self {
            lines: lines.collect(),
            ..Self::default()
        })
    }

    /// Drops the folders of source files, and what a line of assembly may hold beside its instruction.
    pub fn make_public(&mut self) {
        self.omissions
            .retain(|it| !matches!(it, Omission::SourceLines(_)));
        for line in &mut self.lines {
            line.frames = line
                .frames
                .as_ref()
                .map(|it| it.iter().map(public_frame).collect());
            if let Some(public) = line
                .number
                .map(|_| public_statement(&line.text))
                .filter(|it| *it != line.text)
            {
                (line.text, line.spans) = (public, Vec::new());
            }
        }
    }
}

impl Outline {
    /// It with the parts that the words on the kernel rest on, and at most so many others, the heaviest.
    pub fn with_at_most(&self, others: usize) -> Self {
        let needed = [
            self.parts.first(),
            self.heaviest_loop(),
            self.loop_at_peak(),
        ];
        let is_needed = |part: &Part| needed.iter().flatten().any(|&it| ptr::eq(it, part));
        let (mut kept, mut rest): (Vec<_>, Vec<_>) = self
            .parts
            .iter()
            .enumerate()
            .partition(|it| is_needed(it.1));
        rest.sort_by_key(|(_, it)| {
            Reverse((!it.is_loop(), it.vector_spills(), it.peak, it.instructions))
        });
        kept.extend(rest.into_iter().take(others));
        kept.sort_by_key(|it| it.0);
        Self {
            chart: self.chart.clone(),
            parts: kept.into_iter().map(|it| it.1.clone()).collect(),
            total: self.total.clone(),
            ..*self
        }
    }

    /// Only the figures that those words need, with no name of a function or a file.
    pub fn brief(&self) -> Self {
        let mut brief = self.with_at_most(0);
        brief.chart.clear();
        for part in &mut brief.parts {
            (part.symbol, part.mix) = Default::default();
            part.source
                .iter_mut()
                .for_each(|it| (it.function, it.file) = (None, None));
        }
        brief.total.mix = Default::default();
        brief
    }

    /// Drops the folders of source files.
    pub fn make_public(&mut self) {
        self.parts
            .iter_mut()
            .for_each(|it| it.source = it.source.as_ref().map(public_frame));
    }
}
