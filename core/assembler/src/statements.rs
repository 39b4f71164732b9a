//! Sorts the statements of a source into blocks, data, symbols and instructions.

use alloc::format;
use alloc::vec::Vec;

use kdscope_model::layout::Layout;
use kdscope_model::limits;
use kdscope_model::target::Processor;

use super::amdhsa::PREFIX;
use super::block::{Block, Directive};
use super::code::{Code, is_ellipsis};
use super::data;
use super::error::Error;
use super::expression::{Symbols, Unresolved};
use super::line::Line;
use super::scan::{self, after, before, excerpt, has, skip, span};

const NEXT_FREE: [&str; 2] = [".amdgcn.next_free_vgpr", ".amdgcn.next_free_sgpr"];

/// Data directives in a row.
#[derive(Default)]
pub struct Data<'a> {
    pub name: &'a str,
    /// Known from a `.kd` label or the `.AMDGPU.config` section.
    pub layout: Option<Layout>,
    pub directives: Vec<Directive<'a>>,
}

pub enum Item<'a> {
    Block(Block<'a>),
    Data(Data<'a>),
}

pub struct Statements<'a> {
    pub symbols: Symbols<'a>,
    pub items: Vec<Item<'a>>,
    pub code: Code<'a>,
    /// The lines after expansion, without the instructions.
    pub lines: Vec<Line<'a>>,
    pub has_instructions: bool,
    pub counts_registers: bool,
    pub code_object_version: Option<u8>,
    /// What is missing to decide whether one of the blocks is assembled.
    pub undecided: Option<Unresolved<'a>>,
    /// A macro that holds a block and is never called.
    pub uncalled_macro: Option<&'a str>,
    /// The place of the current statement, counted after expansion.
    pub at: usize,
    /// What is missing to decide whether that statement is assembled.
    pub unresolved: Option<Unresolved<'a>>,
    /// The block or data that the next statement may continue.
    current: Option<Item<'a>>,
    label: &'a str,
    in_metadata: bool,
}

impl<'a> Statements<'a> {
    /// An empty list for these lines, with the symbols that are defined before the first of them.
    pub fn new(lines: &[Line<'a>], processor: &'static Processor) -> Self {
        let mut statements = Self {
            symbols: Symbols::new(processor),
            items: Vec::new(),
            code: Code::default(),
            lines: Vec::new(),
            has_instructions: false,
            counts_registers: lines
                .iter()
                .any(|line| has(line.code, ".amdgcn.next_free_")),
            code_object_version: None,
            undecided: None,
            uncalled_macro: None,
            at: 0,
            unresolved: None,
            current: None,
            label: "",
            in_metadata: false,
        };
        for name in NEXT_FREE {
            statements.symbols.define(name, "0", 0, false, None);
        }
        statements.define_by_flags(lines);
        statements
    }

    /// Closes the last block, and evaluates the symbols.
    pub fn finish(&mut self) {
        self.begin(None);
        self.symbols.settle();
    }

    /// `--defsym NAME=VALUE` on the assembler's command line.
    fn define_by_flags(&mut self, lines: &[Line<'a>]) {
        let is_command = |line: &&Line| {
            scan::has_any(line.text, &["llvm-mc", "-wa,"]) && has(line.text, "-defsym")
        };
        for line in lines.iter().filter(is_command).take(1) {
            for flag in line.text.split("-defsym").skip(1) {
                let (name, rest) = scan::symbol(line.as_typed(skip(flag, ",=")));
                if let Some(value) = rest.strip_prefix('=') {
                    let value = span(value, |c| scan::in_word(c) || c == '-').0;
                    self.symbols.define(name, value, 0, false, None);
                }
            }
        }
    }

    fn begin(&mut self, next: Option<Item<'a>>) {
        match core::mem::replace(&mut self.current, next) {
            Some(Item::Data(data)) if data.directives.is_empty() => {}
            Some(Item::Block(block))
                if block.directives.is_empty() && !(block.is_opened && block.end.is_some()) => {}
            finished => self.items.extend(finished),
        }
    }

    fn begin_data(&mut self, name: &'a str, layout: Option<Layout>) {
        self.begin(Some(Item::Data(Data {
            name,
            layout,
            directives: Vec::new(),
        })));
    }

    /// Takes a line if it lies between `.amdgpu_metadata` and its end, or the like, where nothing is a directive.
    pub fn takes_as_metadata(&mut self, line: &Line<'a>) -> bool {
        let (name, rest) = scan::symbol(line.code);
        let is_metadata = self.in_metadata
            || name.starts_with(".amd") && name.ends_with("_metadata") && rest.is_empty();
        if is_metadata {
            self.in_metadata = !name.starts_with(".end_amd");
            self.lines.push(*line);
        }
        is_metadata
    }

    /// Refuses an undecided `.if` or `.else` inside a block.
    pub fn check_condition(
        &self,
        unresolved: Option<Unresolved>,
        line: &Line,
    ) -> Result<(), Error> {
        match (unresolved, &self.current) {
            (Some(unresolved), Some(Item::Block(block)))
                if block.is_opened && self.unresolved.is_none() =>
            {
                Err(Error::at(
                    line.number,
                    &format!(
                        "this condition within a block needs {}, which the text does not give",
                        excerpt(unresolved)
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    /// Takes what follows a line's labels.
    pub fn statement(&mut self, code: &'a str, line: &Line<'a>) -> Result<(), Error> {
        if !scan::is_instruction(code) {
            self.lines.push(*line);
        }
        if !matches!(&self.current, Some(Item::Block(block)) if block.is_opened) {
            self.code
                .statement(code, line, self.at, self.unresolved.is_some());
        }
        match refused_by_objdump(line) {
            Some((name, layout)) if !matches!(self.current, Some(Item::Block(_))) => {
                self.begin_data(name, Some(layout))
            }
            _ => self.classify(code, line),
        }
        Error::check(self.items.len(), limits::TEXT_DESCRIPTORS, "blocks")
    }

    fn classify(&mut self, code: &'a str, line: &Line<'a>) {
        let (name, rest) = scan::symbol(code);
        let rest = skip(rest, "");
        let directive = Directive {
            line: line.number,
            at: self.at,
            name,
            value: line.as_typed(rest),
        };
        let is_disassembled = self
            .lines
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|line| scan::is_descriptor_heading(line.text));
        let open = |name, is_kernel_code| {
            Some(Item::Block(Block {
                name,
                is_kernel_code,
                is_opened: true,
                is_excerpt: line.is_excerpt,
                is_disassembled,
                ..Block::default()
            }))
        };
        match (name, &mut self.current) {
            ("", Some(Item::Block(block))) if is_ellipsis(line.uncommented()) => {
                block.has_gaps = true
            }
            ("", Some(Item::Block(block))) if code.is_empty() && block.comments.len() < 64 => {
                block.comments.push(line.uncommented())
            }
            ("..." | "…", Some(Item::Block(block))) => block.has_gaps = true,
            ("", Some(Item::Block(block))) if block.is_opened && !rest.is_empty() => {
                block.directives.push(Directive {
                    name: rest,
                    ..directive
                })
            }
            ("", _) => {}
            (".amdhsa_kernel", _) => {
                let kernel = scan::symbol(directive.value).0;
                self.symbols.add_label(kernel);
                self.undecided = self.undecided.or(self.unresolved);
                self.begin(open(kernel, false));
            }
            (".amd_kernel_code_t", _) => {
                self.undecided = self.undecided.or(self.unresolved);
                self.begin(open(self.label, true));
            }
            (".include", _) => _ = self.symbols.included.get_or_insert(directive.value),
            (".end_amdhsa_kernel" | ".end_amd_kernel_code_t", Some(Item::Block(block))) => {
                block.end = Some((line.number, self.at));
                self.begin(None);
            }
            (".amdhsa_code_object_version" | ".hsa_code_object_version", _) => {
                self.code_object_version =
                    scan::number(before(rest, ",")).and_then(|version| version.try_into().ok());
            }
            (".set" | ".equ" | ".equiv" | ".eqv", _) => {
                let (symbol, value) = scan::symbol(directive.value);
                self.symbols
                    .define(symbol, skip(value, ","), self.at, false, self.unresolved);
            }
            (_, Some(Item::Block(block))) if block.is_opened => block.directives.push(directive),
            (_, Some(Item::Block(block)))
                if name.starts_with(PREFIX)
                    && block.directives.len() < 64
                    && block.directives.iter().all(|seen| seen.name != name) =>
            {
                block.directives.push(directive);
            }
            _ if name.starts_with(PREFIX) => {
                self.begin(Some(Item::Block(Block {
                    directives: alloc::vec![directive],
                    ..Block::default()
                })));
            }
            (_, Some(Item::Data(data))) if data::size(name).is_some() => {
                data.directives.push(directive)
            }
            _ if data::size(name).is_some() => {
                self.begin(Some(Item::Data(Data {
                    name: self.label,
                    layout: None,
                    directives: alloc::vec![directive],
                })));
            }
            (".section", _) if has(rest, ".amdgpu.config") => {
                self.begin_data("", Some(Layout::Registers))
            }
            (".section" | ".text" | ".data" | ".rodata", Some(Item::Data(_))) => self.begin(None),
            _ if rest.starts_with('=') => {
                self.symbols.define(
                    line.as_typed(name),
                    &directive.value[1..],
                    self.at,
                    false,
                    self.unresolved,
                );
            }
            _ if !name.starts_with('.') && has(name, "_") => self.instruction(rest, line),
            _ => {}
        }
    }

    pub fn label(&mut self, name: &'a str, line: &Line<'a>) {
        self.symbols.add_label(line.as_typed(name));
        self.code.label(name, line);
        if name.is_empty() || name.starts_with(".l") {
            return;
        }
        self.label = line.as_typed(name);
        if let Some(kernel) = name.strip_suffix(".kd") {
            return self.begin_data(line.as_typed(kernel), Some(Layout::KernelDescriptor));
        }
        if matches!(self.current, Some(Item::Data(_))) {
            self.begin(None);
        }
        // Mesa's registers come before the function that they describe.
        if let Some(Item::Data(Data {
            name: name @ "",
            layout: Some(Layout::Registers),
            ..
        })) = self.items.last_mut()
        {
            *name = self.label;
        }
    }

    /// The assembler keeps count of the highest registers that instructions name.
    fn instruction(&mut self, mut operands: &'a str, line: &Line<'a>) {
        self.has_instructions = true;
        while self.counts_registers && !operands.is_empty() {
            let (word, rest) = span(span(operands, |c| !scan::in_symbol(c)).1, scan::in_symbol);
            operands = rest;
            let index = match word.as_bytes() {
                [b'v' | b's'] if rest.starts_with('[') => {
                    let range;
                    (range, operands) = span(&rest[1..], |c| c != ']');
                    after(range, ":").unwrap_or(range)
                }
                [b'v' | b's', ..] if scan::in_radix(&word[1..], 10).is_some() => &word[1..],
                _ => continue,
            };
            let counter = NEXT_FREE[usize::from(word.starts_with('s'))];
            self.symbols.define(
                counter,
                line.as_typed(index),
                self.at,
                true,
                self.unresolved,
            );
        }
    }
}

/// The symbol whose bytes follow, where llvm-objdump says that it cannot decode them.
fn refused_by_objdump<'a>(line: &Line<'a>) -> Option<(&'a str, Layout)> {
    let rest = (line.text.strip_prefix("; error decoding "))
        .or(line.text.strip_prefix("// error in decoding "))?;
    let name = before(rest, ":").trim_end();
    match name.strip_suffix(".kd") {
        Some(kernel) => Some((line.as_typed(kernel), Layout::KernelDescriptor)),
        None => has(rest, "v2").then(|| (line.as_typed(name), Layout::AmdKernelCode)),
    }
}
