//! What a reader is given, and what it gives back.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use super::naming::Modes;
use super::scan::has_any;
use super::wrapping::Line;
use super::{ByteOrder, Error, Options};
use crate::descriptor::{Descriptor, printable};
use crate::layout::Layout;
use crate::limits;
use crate::target::Target;

/// Some lines, to be read for one target.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub lines: &'a [Line<'a>],
    pub options: &'a Options,
    pub target: Target,
    /// The layout that the user or the header of an export gave.
    pub layout: Option<Layout>,
    /// Whether the text has the header of an export, and so holds one descriptor.
    pub is_export: bool,
    pub modes: Modes,
    /// What macros have expanded to so far. The limit is on the whole text, however many parts it has.
    pub expanded: &'a Cell<Expansion>,
}

/// How much text macros and repeats have made.
#[derive(Clone, Copy, Default)]
pub(super) struct Expansion {
    pub lines: usize,
    pub bytes: usize,
}

impl Input<'_> {
    pub fn mentions(&self, parts: &[&str]) -> bool {
        self.lines.iter().any(|line| has_any(line.text, parts))
    }
}

/// Why a reader takes a text for its shape, from the weakest sign to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// A number that could be a register's value.
    Constant,
    /// The names of fields that other things are called too, such as `kernarg_size`.
    CommonNames,
    /// Counts beside words such as "VGPRs".
    Phrases,
    /// The names of registers, or of their fields.
    RegisterNames,
    /// Digits without offsets that look like a descriptor, or that are all there is.
    Digits,
    /// The labels that one tool gives its counts.
    Labels,
    /// Values at offsets, or in numbered registers, that look like a descriptor.
    Places,
    /// The assembler's directives, or PAL's metadata.
    Syntax,
}

/// What a text was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Directives,
    KernelCodeBlock,
    DataDirectives,
    PalMetadata,
    /// With the name of its style.
    Dump(&'static str),
    Sgprs,
    Move,
    NamedValues,
    OneRegister,
    Metadata,
    Remarks,
    Comments,
    Statistics,
    Table,
    Phrases,
    Json,
    Links,
    Report,
    Listing,
    Log,
}

impl Shape {
    pub fn title(self) -> &'static str {
        match self {
            Self::Directives => ".amdhsa_ directives",
            Self::KernelCodeBlock => "an .amd_kernel_code_t block",
            Self::DataDirectives => "data directives",
            Self::PalMetadata => "PAL metadata",
            Self::Dump(style) => style,
            Self::Sgprs => "SGPR values",
            Self::Move => "a constant moved into word 3",
            Self::NamedValues => "named words and fields",
            Self::OneRegister => "one register's value",
            Self::Metadata => "kernel metadata without descriptors",
            Self::Remarks => "a compiler's resource remarks",
            Self::Comments => "a compiler's comments",
            Self::Statistics => "Mesa's shader statistics",
            Self::Table => "a table of counts",
            Self::Phrases => "counts",
            Self::Json => "kdscope's JSON",
            Self::Links => "kdscope links",
            Self::Report => "kdscope's bug report",
            Self::Listing => "kdscope's list of fields",
            Self::Log => "a runtime log",
        }
    }
}

/// What was skipped or assumed: the first few sentences, once each.
#[derive(Clone, Default)]
pub(super) struct Notes(pub Vec<String>);

impl Notes {
    const KEPT: usize = 8;

    pub fn add(&mut self, note: &str) {
        let note = printable(note);
        if self.0.len() < Self::KEPT && !self.0.iter().any(|seen| *seen == note) {
            self.0.push(note.into());
        }
    }
}

/// What was made of some lines.
#[derive(Clone, Default)]
pub(super) struct Reading {
    pub descriptors: Vec<Descriptor>,
    pub shapes: Vec<Shape>,
    pub notes: Notes,
    pub byte_order: Option<ByteOrder>,
    pub byte_order_guessed: bool,
    pub guessed_radix: Option<u32>,
    /// How many things the text gives that the target lacks.
    pub misfits: usize,
    /// Whether each descriptor came with its target, whatever the lines were read for.
    pub has_own_targets: bool,
    /// Whether the options chose another processor than the text names.
    pub is_overruled: bool,
}

/// A reader's offer.
pub(super) struct Candidate {
    pub evidence: Evidence,
    pub reading: Reading,
}

/// A candidate; `None` without a sign of the reader's shape; or an error.
///
/// An error of the kind `Nothing` says why lines of this shape hold no descriptor, and lets other readers try.
pub(super) type Outcome = Result<Option<Candidate>, Error>;

impl Reading {
    pub fn add(&mut self, descriptor: Descriptor, shape: Shape) -> Result<(), Error> {
        self.recognise(shape);
        self.descriptors.push(descriptor);
        Error::check(
            self.descriptors.len(),
            limits::TEXT_DESCRIPTORS,
            "descriptors",
        )
    }

    pub fn recognise(&mut self, shape: Shape) {
        if !self.shapes.contains(&shape) {
            self.shapes.push(shape);
        }
    }

    /// Appends the reading of other lines.
    pub fn join(&mut self, other: Self) -> Result<(), Error> {
        self.descriptors.extend(other.descriptors);
        other
            .shapes
            .into_iter()
            .for_each(|shape| self.recognise(shape));
        other.notes.0.iter().for_each(|note| self.notes.add(note));
        self.byte_order = self.byte_order.or(other.byte_order);
        self.byte_order_guessed |= other.byte_order_guessed;
        self.guessed_radix = self.guessed_radix.or(other.guessed_radix);
        self.misfits += other.misfits;
        self.has_own_targets |= other.has_own_targets;
        self.is_overruled |= other.is_overruled;
        Error::check(
            self.descriptors.len(),
            limits::TEXT_DESCRIPTORS,
            "descriptors",
        )
    }

    /// Offers the reading, if it has a descriptor.
    pub fn on(self, evidence: Evidence) -> Outcome {
        Ok((!self.descriptors.is_empty()).then_some(Candidate {
            evidence,
            reading: self,
        }))
    }
}
