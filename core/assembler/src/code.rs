//! The instructions of a source text, so that its kernels get the checks that their object would.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_isa::{Assembly, EntryPoint, Reader};
use kdscope_model::descriptor::{Descriptor, Extras, abridged};
use kdscope_model::listing::{CodeDetail, CodeFigures, Home, Listing, Outline};

use super::expression::Symbols;
use super::line::Line;
use super::scan::{self, has, has_any, starts_with_any};

/// The directives that add nothing to the code. Any other may be data, or a macro that is not in the text.
#[rustfmt::skip]
const NO_CODE: &[&str] = &[
    ".set", ".equ", ".equiv", ".globl", ".global", ".weak", ".local", ".protected", ".hidden", ".internal", ".type",
    ".loc", ".file", ".ident", ".p2align", ".p2alignl", ".balign", ".align", ".print", ".warning",
];
const NO_CODE_STARTS: &[&str] = &[".amd", ".end_amd", ".hsa_", ".cfi_", ".addrsig"];
const DATA_SECTIONS: &[&str] = &[
    ".rodata",
    ".data",
    ".bss",
    ".amdgpu",
    ".note",
    ".debug",
    ".eh_frame",
];

/// Whether a line stands for others that were left out. A comment that goes on after the dots does not.
pub fn is_ellipsis(text: &str) -> bool {
    matches!(
        text.trim_end_matches(['*', '/', ' ']),
        "..." | "[...]" | "(...)" | "<snip>" | "[snip]" | "…"
    )
}

enum Statement<'a> {
    Label(&'a str),
    Function(&'a str),
    EndOfFunction,
    Padding,
    Instruction(&'a str),
    Unread(&'a str),
}

/// The current section. An excerpt may lack the `.text` after its data, so instructions always join the last code section.
#[derive(Clone, Copy, Default)]
struct Section<'a> {
    /// Empty for `.text`.
    code: &'a str,
    is_data: bool,
}

#[derive(Default)]
pub struct Code<'a> {
    /// Each section's statements that bear on the code, with their line and their place after expansion.
    statements: BTreeMap<&'a str, Vec<(Statement<'a>, usize, usize)>>,
    section: Section<'a>,
    previous: Section<'a>,
    pushed: Vec<[Section<'a>; 2]>,
}

impl<'a> Code<'a> {
    pub fn label(&mut self, name: &'a str, line: &Line<'a>) {
        self.add(Statement::Label(line.as_typed(name)), line, 0);
    }

    fn add(&mut self, statement: Statement<'a>, line: &Line, at: usize) {
        let own = self.statements.entry(self.section.code).or_default();
        own.push((statement, line.number, at));
    }

    /// `None` for a directive that leaves the section as it is.
    fn switch_section(&mut self, directive: &'a str, operands: &'a str) -> Option<()> {
        let name = match directive {
            ".text" | ".hsatext" | ".rodata" | ".data" | ".bss" => directive,
            ".section" | ".pushsection" => scan::before(operands, ",").trim().trim_matches('"'),
            ".previous" => {
                (self.section, self.previous) = (self.previous, self.section);
                return Some(());
            }
            ".popsection" => {
                [self.section, self.previous] = self.pushed.pop()?;
                return Some(());
            }
            _ => return None,
        };
        if directive == ".pushsection" {
            self.pushed.push([self.section, self.previous]);
        }
        self.previous = self.section;
        self.section.is_data = starts_with_any(name, DATA_SECTIONS);
        match name {
            _ if self.section.is_data => {}
            ".text" | ".hsatext" => self.section.code = "",
            name => self.section.code = name,
        }
        Some(())
    }

    /// Takes what follows the line's label, without comments. `is_conditional` says that it may not be assembled.
    pub fn statement(&mut self, text: &'a str, line: &Line<'a>, at: usize, is_conditional: bool) {
        let (name, rest) = scan::symbol(text);
        let (rest, typed) = (scan::skip(rest, ""), line.as_typed(text));
        // A test's expectations may leave out any instruction.
        let is_uncertain = is_conditional || line.is_excerpt;
        let statement = match (name, rest) {
            _ if text.is_empty() && is_ellipsis(line.uncommented()) => Statement::Unread(line.raw),
            _ if text.is_empty() => return,
            _ if self.switch_section(name, rest).is_some() => return,
            (".type", _) if has(rest, "function") => {
                Statement::Function(scan::symbol(line.as_typed(rest)).0)
            }
            _ if rest.starts_with('=') || self.section.is_data && name.starts_with('.') => return,
            (".size", _) => Statement::EndOfFunction,
            (".p2align", "8") | (".balign" | ".align", "256") => Statement::Padding,
            (".fill", _) if has_any(rest, &["0xbf800000", "3212836864"]) => Statement::Padding,
            _ if NO_CODE.contains(&name) || starts_with_any(name, NO_CODE_STARTS) => return,
            _ if is_uncertain || name.starts_with('.') => Statement::Unread(typed),
            _ => Statement::Instruction(typed),
        };
        self.add(statement, line, at);
    }

    /// Gives each descriptor the code under the label of its name. All are for one processor.
    pub fn attach(
        &self,
        symbols: &Symbols<'a>,
        descriptors: &mut [Descriptor],
        detail: CodeDetail,
    ) {
        let Some((set, _)) = descriptors.first().and_then(Descriptor::instruction_set) else {
            return;
        };
        let mut assembly = Assembly::new(set);
        let end = [(Statement::EndOfFunction, 0, 0)];
        let sections = self.statements.values();
        for &(ref statement, line, at) in sections.flat_map(|own| own.iter().chain(&end)) {
            let evaluate = |text| symbols.evaluate(text, at).ok()?.number();
            match *statement {
                Statement::Label(name) => assembly.label(name),
                Statement::Function(name) => assembly.function(name),
                Statement::EndOfFunction => assembly.end_function(),
                Statement::Padding => assembly.padding(),
                Statement::Instruction(text) => assembly.instruction(line as u32, text, &evaluate),
                Statement::Unread(text) => assembly.unread(line as u32, text),
            }
        }
        let (mut reader, names) = (
            assembly.reader(),
            FunctionNames(assembly.functions().collect()),
        );
        for descriptor in descriptors {
            if let Some((_, wave)) = descriptor.instruction_set()
                && let Some(entry) = assembly.entry(&descriptor.facts.name, wave)
            {
                let entry = descriptor.starting(entry);
                let mut code = descriptor.code_with(abridged(reader.usage(entry)));
                if detail > CodeDetail::Usage {
                    let names = (detail == CodeDetail::Listing).then_some(&names);
                    code.extras = extras(&mut reader, entry, descriptor, names);
                }
                descriptor.facts.code = Some(code);
            }
        }
    }
}

/// The figures, and with `names` the listing. Every listing is kept, so all of them together must stay linear.
fn extras(
    reader: &mut Reader,
    entry: EntryPoint,
    descriptor: &Descriptor,
    names: Option<&FunctionNames>,
) -> Extras {
    let code = reader.limited_listing(entry);
    let listing = code.as_ref().zip(names).map(|(code, names)| {
        let mut listing = Listing::new(code, names);
        listing.analyse(code, descriptor);
        listing.add_details(code, descriptor);
        Arc::new(listing)
    });
    let figures = code.map(|code| CodeFigures::of(&code, descriptor));
    Extras {
        figures: Some(figures.unwrap_or_default()),
        outline: listing.as_deref().map(|it| Arc::new(Outline::of(it))),
        listing,
    }
}

/// By their positions.
struct FunctionNames<'a>(BTreeMap<usize, &'a str>);

impl Home for FunctionNames<'_> {
    fn machine_code(&self, _: usize) -> Option<(u64, &[u8])> {
        None
    }

    fn symbol(&self, position: usize) -> Option<&str> {
        self.0.get(&position).copied()
    }
}
