//! What a reader is given, and what it gives back.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use kdscope_assembler::scan::has_any;
use kdscope_assembler::{ExpansionSize, Features};
use kdscope_model::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_model::layout::Layout;
use kdscope_model::limits;
use kdscope_model::target::Target;

use super::error::Error;
use super::evidence::Evidence;
use super::options::{ByteOrder, Options};
use super::wrapping::Line;

/// Some lines, to be read for one target.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub lines: &'a [Line<'a>],
    pub options: &'a Options,
    pub target: Target,
    /// The layout that the user or the header of an export gave.
    pub layout: Option<Layout>,
    /// Whether the text has the header of an export, and so holds one descriptor.
    pub is_export: bool,
    pub features: Features,
    /// What macros have expanded to so far. The limit is on the whole text, however many parts it has.
    pub expanded: &'a Cell<ExpansionSize>,
}

impl Input<'_> {
    /// Whether the text has so few lines that every number in it is meant.
    pub fn is_hand_written(&self) -> bool {
        self.lines.len() <= 3
    }

    pub fn mentions(&self, parts: &[&str]) -> bool {
        self.lines.iter().any(|line| has_any(line.text, parts))
    }
}

/// What a text was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Directives,
    KernelCodeBlock,
    DataDirectives,
    PalMetadata,
    /// Rows or digits, with the name of their style, such as "xxd rows".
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

/// What was skipped or assumed, a sentence each.
#[derive(Clone, Default)]
pub struct Notes {
    kept: Vec<String>,
    /// How many notes were dropped because the list was full.
    more: usize,
}

impl Notes {
    const KEPT: usize = 100;

    pub fn add(&mut self, note: &str) {
        let note = printable(note);
        match self.kept.len() {
            _ if self.has(&note) => {}
            Self::KEPT.. => self.more += 1,
            _ => self.kept.push(note.into()),
        }
    }

    pub fn has(&self, note: &str) -> bool {
        self.kept.iter().any(|seen| seen == note)
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.kept.iter()
    }

    pub fn join(&mut self, other: &Self) {
        other.iter().for_each(|note| self.add(note));
        self.more += other.more;
    }

    pub fn into_sentences(mut self) -> Vec<String> {
        if self.more > 0 {
            self.kept
                .push(format!("{} more notes are not shown.", self.more));
        }
        self.kept
    }
}

/// What was made of some lines.
#[derive(Clone, Default)]
pub struct Reading {
    pub descriptors: Vec<Descriptor>,
    pub shapes: Vec<Shape>,
    pub notes: Notes,
    /// How many rows or parts may hold a kernel, and could not be read.
    pub unread: usize,
    /// The strongest evidence on which any part of it was chosen.
    pub evidence: Option<Evidence>,
    pub byte_order: Option<ByteOrder>,
    pub byte_order_guessed: bool,
    pub guessed_radix: Option<u32>,
    /// How many things the text gives that the target lacks.
    pub unsupported: usize,
    /// Whether each descriptor came with its target, whatever the lines were read for.
    pub has_own_targets: bool,
    /// Whether the options chose another processor than the text names.
    pub is_overruled: bool,
}

/// A reader's offer.
pub struct Candidate {
    pub evidence: Evidence,
    pub reading: Reading,
}

/// A candidate; `None` without a sign of the reader's shape; or an error.
///
/// An error of the kind `Nothing` says why lines of this shape hold no descriptor, and lets other readers try.
pub type Outcome = Result<Option<Candidate>, Error>;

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
        self.notes.join(&other.notes);
        self.unread += other.unread;
        self.evidence = self.evidence.max(other.evidence);
        self.byte_order = self.byte_order.or(other.byte_order);
        self.byte_order_guessed |= other.byte_order_guessed;
        self.guessed_radix = self.guessed_radix.or(other.guessed_radix);
        self.unsupported += other.unsupported;
        self.has_own_targets |= other.has_own_targets;
        self.is_overruled |= other.is_overruled;
        Error::check(
            self.descriptors.len(),
            limits::TEXT_DESCRIPTORS,
            "descriptors",
        )
    }

    /// Records that the options chose another processor than the text names.
    pub fn note_overruled(&mut self, named: Target, chosen: Target) {
        self.is_overruled = true;
        (self.notes).add(&format!(
            "The text names {named}, but was read for {chosen}."
        ));
    }

    /// Gives every descriptor the chosen target, unless some have it already. The choice then only selects those.
    pub fn overrule_unless_selected(&mut self, chosen: Target) {
        let is_selected = (self.descriptors.iter()).any(|it| chosen.selects(&it.target));
        if let Some(first) = self.descriptors.first().filter(|_| !is_selected) {
            self.note_overruled(first.target, chosen);
            for descriptor in &mut self.descriptors {
                (descriptor.target, descriptor.facts.processor) = (chosen, ProcessorSource::Stated);
            }
        }
    }

    /// Offers the reading, or else says why all that the reader saw was skipped.
    pub fn offer_or_explain(self, evidence: Evidence) -> Outcome {
        if self.descriptors.is_empty() && self.notes.iter().next().is_some() {
            let causes = Vec::from_iter(self.notes.iter().take(3).map(String::as_str));
            return Err(Error::nothing(&causes.join(" ")));
        }
        self.offer(evidence)
    }

    /// Offers the reading, if it has a descriptor.
    pub fn offer(self, evidence: Evidence) -> Outcome {
        Ok((!self.descriptors.is_empty()).then_some(Candidate {
            evidence,
            reading: self,
        }))
    }
}
