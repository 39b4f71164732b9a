//! Assembly source: one pass sorts its statements, and then blocks and data are assembled.

pub(super) mod amdhsa;
mod block;
mod code;
mod data;
mod expression;
pub(super) mod kernel_code;
mod metadata;
mod value;

use alloc::vec::Vec;

use self::amdhsa::{Assembler, PREFIX};
use self::block::{Block, Entry};
use self::code::Code;
use self::expression::Symbols;
use super::dump::{self, Style};
use super::reader::{Found, Input};
use super::scan::{self, after, before, has, skip, span, starts_with_any};
use super::wrapping::Line;
use super::{ByteOrder, Error};
use crate::descriptor::Descriptor;
use crate::layout::Layout;
use crate::limits;

const NEXT_FREE: [&str; 2] = [".amdgcn.next_free_vgpr", ".amdgcn.next_free_sgpr"];

/// Data directives in a row.
#[derive(Default)]
struct Data<'a> {
    name: &'a str,
    /// Known from a `.kd` label or the `.AMDGPU.config` section.
    layout: Option<Layout>,
    entries: Vec<Entry<'a>>,
}

enum Item<'a> {
    Block(Block<'a>),
    Data(Data<'a>),
}

pub(super) struct Source<'a> {
    symbols: Symbols<'a>,
    instructions: Code<'a>,
    items: Vec<Item<'a>>,
    /// The block or data that the next statement may continue.
    current: Option<Item<'a>>,
    label: &'a str,
    /// How many `.if`, `.macro` and `.rept` are open.
    nesting: usize,
    in_comment: bool,
    in_metadata: bool,
    has_instructions: bool,
    counts_registers: bool,
    code_object_version: Option<u8>,
}

impl<'a> Source<'a> {
    fn scan(input: &Input<'a>) -> Result<Self, Error> {
        let mut source = Self {
            symbols: Symbols::new(input.target.processor),
            instructions: Code::default(),
            items: Vec::new(),
            current: None,
            label: "",
            nesting: 0,
            in_comment: false,
            in_metadata: false,
            has_instructions: false,
            counts_registers: input.mentions(&[".amdgcn.next_free_"]),
            code_object_version: None,
        };
        for name in NEXT_FREE {
            source.symbols.define(name, "0", 0, false, false);
        }
        for line in input.lines {
            source.statement(line);
            Error::check(source.items.len(), limits::TEXT_DESCRIPTORS, "blocks")?;
        }
        source.begin(None);
        source.symbols.settle();
        Ok(source)
    }

    /// Gives kernels and shaders that were found in the same lines their code.
    pub fn attach_code(&self, descriptors: &mut [Descriptor]) {
        if self.has_instructions {
            self.instructions.attach(&self.symbols, descriptors);
        }
    }

    fn begin(&mut self, next: Option<Item<'a>>) {
        match core::mem::replace(&mut self.current, next) {
            Some(Item::Data(data)) if data.entries.is_empty() => {}
            Some(Item::Block(block))
                if block.entries.is_empty() && !(block.is_opened && block.end.is_some()) => {}
            finished => self.items.extend(finished),
        }
    }

    fn begin_data(&mut self, name: &'a str, layout: Option<Layout>) {
        self.begin(Some(Item::Data(Data {
            name,
            layout,
            entries: Vec::new(),
        })));
    }

    /// The line without comments.
    fn code(&mut self, mut text: &'a str) -> &'a str {
        if self.in_comment || text.starts_with("/*") {
            let rest = after(text, "*/");
            self.in_comment = rest.is_none();
            text = skip(rest.unwrap_or(""), "");
        }
        let (mut is_quoted, mut at) = (false, 0);
        while let [byte, rest @ ..] = &text.as_bytes()[at..] {
            is_quoted ^= *byte == b'"';
            match (byte, rest.first()) {
                _ if is_quoted => {}
                (b';', _) | (b'/', Some(b'/')) => break,
                (b'#', _) if at == 0 => break,
                // Expressions skip a comment that ends on its line.
                (b'/', Some(b'*')) => match scan::find(&text[at..], "*/") {
                    Some(length) => at += length + 1,
                    None => {
                        self.in_comment = text[..at].ends_with([' ', '\t']);
                        break;
                    }
                },
                _ => {}
            }
            at += 1;
        }
        text[..at].trim_end()
    }

    fn statement(&mut self, line: &Line<'a>) {
        if let Some(rest) = line.text.strip_prefix("; error decoding ") {
            return self.begin_data(
                line.as_typed(before(rest, ".kd")),
                Some(Layout::KernelDescriptor),
            );
        }
        let mut code = self.code(line.text);
        let (mut name, mut rest) = scan::symbol(code);
        if self.in_metadata
            || name.starts_with(".amd") && name.ends_with("_metadata") && rest.is_empty()
        {
            self.in_metadata = !name.starts_with(".end_amd");
            return;
        }
        if let Some(statement) = rest.strip_prefix(':') {
            self.label(name, line);
            code = skip(statement, "");
            (name, rest) = scan::symbol(code);
        }
        if !matches!(&self.current, Some(Item::Block(block)) if block.is_opened) {
            self.instructions.statement(code, line, self.nesting > 0);
        }
        rest = skip(rest, "");
        let entry = Entry {
            line: line.number,
            name,
            value: line.as_typed(rest),
        };
        let open = |name, is_kernel_code| {
            Some(Item::Block(Block {
                name,
                is_kernel_code,
                is_opened: true,
                is_checked: line.prefix != 0,
                ..Block::default()
            }))
        };
        match (name, &mut self.current) {
            ("", Some(Item::Block(block)))
                if starts_with_any(line.uncommented(), &["...", "[...", "<snip", "(..."]) =>
            {
                block.has_gaps = true
            }
            ("..." | "…" | "@@", Some(Item::Block(block))) => block.has_gaps = true,
            ("", Some(Item::Block(block))) if block.is_opened && !rest.is_empty() => {
                block.entries.push(Entry {
                    name: rest,
                    ..entry
                })
            }
            ("", _) => {}
            (".amdhsa_kernel", _) => {
                let kernel = scan::symbol(entry.value).0;
                self.symbols.add_label(kernel);
                self.begin(open(kernel, false));
            }
            (".amd_kernel_code_t", _) => self.begin(open(self.label, true)),
            (".end_amdhsa_kernel" | ".end_amd_kernel_code_t", Some(Item::Block(block))) => {
                block.end = Some(line.number);
                self.begin(None);
            }
            (".amdhsa_code_object_version" | ".hsa_code_object_version", _) => {
                self.code_object_version =
                    scan::number(before(rest, ",")).and_then(|version| version.try_into().ok());
            }
            (".set" | ".equ" | ".equiv", _) => {
                let (symbol, value) = scan::symbol(entry.value);
                self.symbols.define(
                    symbol,
                    skip(value, ","),
                    line.number,
                    false,
                    self.nesting > 0,
                );
            }
            (_, Some(Item::Block(block))) if block.is_opened => block.entries.push(entry),
            (_, Some(Item::Block(block)))
                if name.starts_with(PREFIX)
                    && block.entries.len() < 64
                    && block.entries.iter().all(|seen| seen.name != name) =>
            {
                block.entries.push(entry);
            }
            _ if name.starts_with(PREFIX) => {
                self.begin(Some(Item::Block(Block {
                    entries: alloc::vec![entry],
                    ..Block::default()
                })));
            }
            (_, Some(Item::Data(data))) if data::size(name).is_some() => data.entries.push(entry),
            _ if data::size(name).is_some() => {
                self.begin(Some(Item::Data(Data {
                    name: self.label,
                    layout: None,
                    entries: alloc::vec![entry],
                })));
            }
            (".section", _) if has(rest, ".amdgpu.config") => {
                self.begin_data("", Some(Layout::Registers))
            }
            (".section" | ".text" | ".data" | ".rodata", Some(Item::Data(_))) => self.begin(None),
            (".macro" | ".rept" | ".irp" | ".irpc", _) => self.nesting += 1,
            (".endm" | ".endmacro" | ".endr" | ".endif", _) => {
                self.nesting = self.nesting.saturating_sub(1)
            }
            _ if name.starts_with(".if") => self.nesting += 1,
            _ if rest.starts_with('=') => {
                self.symbols.define(
                    line.as_typed(name),
                    &entry.value[1..],
                    line.number,
                    false,
                    self.nesting > 0,
                );
            }
            _ if !name.starts_with('.') && has(name, "_") => self.instruction(rest, line),
            _ => {}
        }
    }

    fn label(&mut self, name: &'a str, line: &Line<'a>) {
        self.symbols.add_label(line.as_typed(name));
        self.instructions.label(name, line);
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
                line.number,
                true,
                self.nesting > 0,
            );
        }
    }
}

pub(super) fn read<'a>(input: &Input<'a>, found: &mut Found) -> Result<Source<'a>, Error> {
    let source = Source::scan(input)?;
    if source.items.is_empty() {
        return Ok(source);
    }
    let mut assembler = Assembler::new(input.target, input.modes);
    // Exports that were written for LLVM 22 can have more.
    assembler.limits_user_sgprs = !input.is_export;
    // Beside code or labelled descriptors, other data is the program's own.
    let is_plain = |item: &Item| matches!(item, Item::Data(Data { layout: None, .. }));
    let only_data = !source.has_instructions && source.items.iter().all(is_plain);
    let is_for_hsa = input.mentions(&["-amdhsa", "_hsa_metadata"]);
    let mut dumped = 0;
    for item in &source.items {
        match item {
            Item::Block(block) => {
                let (mut descriptor, what) = if block.is_kernel_code {
                    (
                        block.kernel_code(input.target, &source.symbols, found)?,
                        "an .amd_kernel_code_t block",
                    )
                } else {
                    (
                        block.kernel_descriptor(&assembler, &source.symbols, found)?,
                        ".amdhsa_ directives",
                    )
                };
                descriptor.facts.name = scan::unescaped(block.name);
                descriptor.facts.code_object_version = source
                    .code_object_version
                    .filter(|version| (2..=6).contains(version))
                    .or((block.is_kernel_code && is_for_hsa).then_some(2));
                found.add(descriptor, what)?;
            }
            Item::Data(data) if data.layout.is_some() || only_data => {
                let mut run = data::assemble(&data.entries, &source.symbols, dumped)?;
                dumped += run.len();
                run.names.push((0, scan::unescaped(data.name)));
                let input = Input {
                    layout: data.layout.or(input.layout),
                    ..*input
                };
                if run.len() > 0 {
                    dump::decode(
                        &input,
                        &[run],
                        Style::certain("data directives", ByteOrder::Memory),
                        found,
                    )?;
                    found.paste.byte_order = None;
                }
            }
            Item::Data(_) => {}
        }
    }
    if !found.is_empty() && input.mentions(&["disassembly of section"]) {
        found.note("llvm-objdump's directives do not always assemble to the bytes that it read; its -s rows are exact.");
    }
    if source.counts_registers && !source.has_instructions {
        found.note("The text has no instructions, so .amdgcn.next_free_vgpr and .amdgcn.next_free_sgpr count nothing.");
    }
    metadata::attach(input.lines, found.paste.descriptors.iter_mut());
    Ok(source)
}
