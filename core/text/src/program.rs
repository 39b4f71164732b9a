//! A part of a text after the assembler has expanded it. The chooser makes this once for the readers of assembly.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bumpalo::Bump;
use kdscope_assembler::scan::excerpt;
use kdscope_assembler::{self as assembler, Program};
use kdscope_model::listing::CodeDetail;

use super::error::Error;
use super::evidence::Evidence;
use super::reading::{Input, Outcome, Reading};
use super::wrapping::Line;

pub struct Expanded<'a> {
    pub program: Program<'a>,
    /// The program's lines, each with the indentation and the marks that it had in the text.
    pub lines: Vec<Line<'a>>,
    detail: CodeDetail,
}

impl<'a> Expanded<'a> {
    pub fn of(input: &Input<'a>, arena: &'a Bump) -> Result<Self, Error> {
        let unmarked = |(index, line): (usize, &Line<'a>)| assembler::Line {
            index,
            number: line.number,
            text: line.text,
            raw: line.raw,
            code: line.code,
            is_excerpt: line.prefix != 0,
        };
        let lines = arena.alloc_slice_fill_iter(input.lines.iter().enumerate().map(unmarked));
        let program = Program::parse(lines, input.target, arena, input.expanded)?;
        let marked = |line: &assembler::Line<'a>| Line {
            text: line.text,
            raw: line.raw,
            code: line.code,
            ..input.lines[line.index]
        };
        let lines = program.lines().iter().map(marked).collect();
        Ok(Self {
            program,
            lines,
            detail: input.options.code_detail,
        })
    }

    /// What to do about an `.include`, if the source has one.
    pub fn include_advice(&self) -> Option<String> {
        let file = excerpt(self.program.included_file()?);
        Some(format!(
            ".include is not followed; put the text of {file} in its place"
        ))
    }

    /// Gives the descriptors their code, and offers them.
    pub fn offer(&self, mut reading: Reading) -> Outcome {
        self.program
            .attach_code(&mut reading.descriptors, self.detail);
        if let Some(advice) = self.include_advice() {
            (reading.notes).add(&format!("{advice} if it bears on the descriptor."));
        }
        reading.offer(Evidence::Syntax)
    }
}
