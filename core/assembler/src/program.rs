//! A whole source: one pass expands its macros and sorts its statements, and then blocks and data are assembled.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell};

use bumpalo::Bump;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::listing::CodeDetail;
use kdscope_model::target::Target;

use super::amdhsa::{Encoder, Features};
use super::block::Block;
use super::error::Error;
use super::expand::{self, ExpansionSize};
use super::line::Line;
use super::scan::{self, excerpt, has_any};
use super::statements::{Data, Item, Statements};
use super::{data, demangled, disassembled};

/// What a block, or a run of data directives, assembles to.
pub enum Output {
    /// With a note on each value that is unknown or assumed.
    Descriptor(Box<Descriptor>, Vec<String>),
    Data(DataBytes),
}

/// The bytes of data directives in a row.
pub struct DataBytes {
    /// The label above them, which may be empty.
    pub name: String,
    /// Known from a `.kd` label or the `.AMDGPU.config` section.
    pub layout: Option<Layout>,
    /// `None` for a byte that only the linker knows.
    pub bytes: Vec<Option<u8>>,
    /// How many directives gave them.
    pub directives: usize,
}

/// A source after expansion, with its symbols evaluated.
pub struct Program<'a> {
    target: Target,
    statements: Statements<'a>,
}

impl<'a> Program<'a> {
    /// `arena` holds the lines that expansion makes, and `expanded` counts them against the limits.
    pub fn parse(
        lines: &'a [Line<'a>],
        target: Target,
        arena: &'a Bump,
        expanded: &'a Cell<ExpansionSize>,
    ) -> Result<Self, Error> {
        let mut statements = Statements::new(lines, target.processor);
        let quoted = demangled::quote_names(lines, arena);
        let lines = quoted.map_or(lines, |lines| arena.alloc_slice_copy(&lines));
        expand::expand(lines, &mut statements, arena, expanded)?;
        statements.finish();
        Ok(Self { target, statements })
    }

    /// The lines after expansion, without the instructions. Metadata is among them.
    pub fn lines(&self) -> &[Line<'a>] {
        &self.statements.lines
    }

    /// The first file that `.include` names. It is not followed.
    pub fn included_file(&self) -> Option<&'a str> {
        self.statements.symbols.included
    }

    /// A macro that holds a block and is never called.
    pub fn uncalled_macro(&self) -> Option<&'a str> {
        self.statements.uncalled_macro
    }

    /// Assembles each block, and the data that may be a descriptor, in the order of the source.
    ///
    /// `limits_user_sgprs` refuses more user SGPRs than the processor has, as LLVM does from 23 on.
    pub fn assemble(
        &self,
        features: Features,
        limits_user_sgprs: bool,
    ) -> impl Iterator<Item = Result<Output, Error>> {
        let Statements { items, symbols, .. } = &self.statements;
        // Beside code or labelled descriptors, unlabelled data is the program's own.
        let is_unlabelled = |item: &Item| matches!(item, Item::Data(Data { layout: None, .. }));
        let only_data = !self.statements.has_instructions && items.iter().all(is_unlabelled);
        // Most texts have no block, and these two are slow to work out.
        let (encoder, is_for_hsa) = (OnceCell::new(), OnceCell::new());
        let mut size = 0;
        items.iter().filter_map(move |item| match item {
            Item::Block(block) => {
                let encoder = encoder.get_or_init(|| {
                    let mut encoder = Encoder::new(self.target, features);
                    encoder.limits_user_sgprs = limits_user_sgprs;
                    encoder
                });
                let is_v2 = block.is_kernel_code && *is_for_hsa.get_or_init(|| self.is_for_hsa());
                Some(self.assemble_block(block, encoder, is_v2))
            }
            Item::Data(data) if data.layout.is_some() || only_data => Some(
                data::assemble(&data.directives, symbols, size).map(|bytes| {
                    size += bytes.len();
                    Output::Data(DataBytes {
                        name: scan::unescaped(data.name),
                        layout: data.layout,
                        bytes,
                        directives: data.directives.len(),
                    })
                }),
            ),
            Item::Data(_) => None,
        })
    }

    fn is_for_hsa(&self) -> bool {
        (self.lines().iter()).any(|line| has_any(line.text, &["-amdhsa", "_hsa_metadata"]))
    }

    fn assemble_block(
        &self,
        block: &Block<'a>,
        encoder: &Encoder,
        is_v2: bool,
    ) -> Result<Output, Error> {
        let (symbols, mut notes) = (&self.statements.symbols, Vec::new());
        let mut descriptor = if block.is_kernel_code {
            block.kernel_code(self.target, symbols, &mut notes)?
        } else if block.is_disassembled || disassembled::has_objdump_order(block) {
            disassembled::kernel_descriptor(block, encoder, &mut notes)?
        } else {
            block.kernel_descriptor(encoder, symbols, &mut notes)?
        };
        descriptor.facts.name = scan::unescaped(block.name);
        descriptor.facts.code_object_version = (self.statements.code_object_version)
            .filter(|version| (2..=6).contains(version))
            .or(is_v2.then_some(2));
        Ok(Output::Descriptor(descriptor.into(), notes))
    }

    /// What the source as a whole leaves open, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(missing) = self.statements.undecided.map(excerpt) {
            notes.push(format!("A condition needs {missing}, which the text does not give, so a block was read that may not be assembled."));
        }
        if self.statements.counts_registers && !self.statements.has_instructions {
            notes.push("The text has no instructions, so .amdgcn.next_free_vgpr and .amdgcn.next_free_sgpr count nothing.".into());
        }
        notes
    }

    /// Gives each descriptor the summary of the code under the label of its name.
    pub fn attach_code(&self, descriptors: &mut [Descriptor], detail: CodeDetail) {
        if self.statements.has_instructions {
            (self.statements.code).attach(&self.statements.symbols, descriptors, detail);
        }
    }
}
