//! Assembly text, as something that a [`Reader`] can follow.

mod attempt;
mod constants;
mod labels;
mod numbers;
mod operands;
mod statement;
#[cfg(test)]
pub(crate) mod tests;

use alloc::string::String;
use alloc::vec::Vec;

use self::constants::Reference;
use self::labels::Labels;
use crate::operation::Operation;
use crate::place::Place;
use crate::set::PRELOAD_PROLOGUE;
use crate::table::OpcodeRow;
use crate::{Citation, EntryPoint, Instruction, InstructionSet, Reader, Wave};

/// A reader counts in bytes, and takes each statement to have this many.
const STRIDE: usize = 4;
/// The bytes of a statement that a citation keeps.
const CITED_BYTES: usize = 200;

/// The labels and instructions of a source text, given in order, with macros already expanded.
///
/// ```
/// use kdscope_isa::{Assembly, InstructionSet, Wave};
///
/// let base = |text: &str| (text == "base+1").then_some(13);
/// let mut assembly = Assembly::new(InstructionSet::of("gfx942").unwrap());
/// assembly.label("k");
/// assembly.instruction(2, "v_mov_b32 v[base+1], s20", &base);
/// assembly.instruction(3, "s_endpgm", &base);
///
/// let usage = assembly.reader().usage(assembly.entry("k", Wave::Wave64).unwrap());
/// assert_eq!((usage.vgprs(), usage.sgprs()), (14, 21));
/// assert_eq!(usage.inputs[0].at.line, Some(2));
/// ```
#[derive(Debug)]
pub struct Assembly<'a> {
    set: InstructionSet,
    statements: Vec<Statement<'a>>,
    labels: Labels<'a>,
    functions: Vec<&'a str>,
    /// Offsets, rising.
    function_ends: Vec<usize>,
    paddings: Vec<usize>,
}

#[derive(Debug)]
struct Statement<'a> {
    line: u32,
    text: &'a str,
    /// `None` if it is not understood.
    instruction: Option<Instruction>,
    /// With the label's number.
    reference: Option<(Reference, usize)>,
}

impl<'a> Assembly<'a> {
    /// An empty text for `set`.
    pub fn new(set: InstructionSet) -> Self {
        Self {
            set,
            statements: Vec::new(),
            labels: Labels::default(),
            functions: Vec::new(),
            function_ends: Vec::new(),
            paddings: Vec::new(),
        }
    }

    fn len(&self) -> usize {
        self.statements.len() * STRIDE
    }

    /// Labels the next statement. A number is a local label, which `1f` and `1b` refer to.
    pub fn label(&mut self, name: &'a str) {
        self.labels.define(name, self.len());
    }

    /// Says that a label, above or below, starts a kernel or a function.
    pub fn function(&mut self, name: &'a str) {
        self.functions.push(name);
    }

    /// Says that the function above ends here.
    pub fn end_function(&mut self) {
        self.function_ends.push(self.len());
    }

    /// Notes an alignment to 256 bytes or a run of `s_nop`, as ends the prologue of a kernel with preloaded arguments.
    pub fn padding(&mut self) {
        self.paddings.push(self.len());
    }

    /// Adds an instruction. `evaluate` gives the value of an expression. What cannot be read becomes [`Self::unread`].
    pub fn instruction(
        &mut self,
        line: u32,
        text: &'a str,
        evaluate: &dyn Fn(&'a str) -> Option<i64>,
    ) {
        let Some((instruction, reference)) = statement::parse(self.set, text, evaluate) else {
            return self.unread(line, text);
        };
        self.statements.push(Statement {
            line,
            text,
            instruction: Some(instruction),
            reference: reference.map(|(kind, name)| (kind, self.labels.refer(name))),
        });
    }

    /// Adds what may stand for any instructions, such as data or an ellipsis. On a kernel's path, it is a gap.
    pub fn unread(&mut self, line: u32, text: &'a str) {
        self.statements.push(Statement {
            line,
            text,
            instruction: None,
            reference: None,
        });
    }

    /// The kernel at a label, unless the text has that label twice, or no instruction under it.
    pub fn entry(&self, label: &str, wave: Wave) -> Option<EntryPoint> {
        let offset = self.labels.named(label)?;
        let statements = self.statements[offset / STRIDE..].iter();
        let mut first = statements.take(PRELOAD_PROLOGUE / STRIDE);
        let has_code = first.any(|statement| statement.instruction.is_some());
        has_code.then(|| EntryPoint::new(offset, wave))
    }

    /// The kernels and functions, each with the [position](crate::Line::position) of its label.
    pub fn functions(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let names = self.functions.iter();
        names.filter_map(|&name| Some((self.labels.named(name)?, name)))
    }

    /// A reader of the kernels, whose citations have lines and no bytes.
    pub fn reader(&self) -> Reader<'_> {
        let starts = self
            .functions
            .iter()
            .filter_map(|name| self.labels.named(name));
        let borders = starts.chain(self.function_ends.iter().copied());
        Reader::of_assembly(self.set, self, self.len()).with_functions(borders.collect())
    }

    pub(crate) fn fetch(&self, offset: usize, wave: Wave, vgpr_msb: u8) -> Option<Instruction> {
        let statement = self.statements.get(offset / STRIDE)?;
        let Some(mut instruction) = statement.instruction.clone() else {
            let unread = Instruction::new(self.set, OpcodeRow::default());
            return Some(Instruction {
                operation: Operation::Unread,
                ..unread
            });
        };
        instruction.set_wave(wave);
        instruction.apply_banks(vgpr_msb);
        if let Some((reference, label)) = statement.reference {
            let target = self.labels.offset(label);
            for operand in instruction
                .operands
                .iter_mut()
                .filter(|it| it.place == Place::LABEL)
            {
                match target {
                    Some(target) => operand.number = target as i64 - offset as i64,
                    None => operand.place = Place::UNKNOWN,
                }
            }
            match (target, reference) {
                (None, Reference::Target) => instruction.operation = Operation::UnknownTarget,
                (None, Reference::Value) => instruction.operation = Operation::Unread,
                _ => {}
            }
        }
        Some(instruction)
    }

    /// The first padding ends the prologue, if few enough instructions come before it.
    pub(crate) fn behind_prologue(&self, entry: usize) -> Option<usize> {
        let next = self.paddings.partition_point(|&offset| offset <= entry);
        let padding = self.paddings.get(next).copied();
        padding.filter(|&offset| offset - entry <= PRELOAD_PROLOGUE && offset < self.len())
    }

    pub(crate) fn cite(&self, offset: usize) -> Citation {
        let mut citation = Citation::new(0, Vec::new(), String::new());
        if let Some(Statement { line, text, .. }) = self.statements.get(offset / STRIDE) {
            citation.line = Some(*line);
            for word in text[..text.floor_char_boundary(CITED_BYTES)].split_whitespace() {
                citation.text.extend([word, " "]);
            }
            citation.text.pop();
            citation
                .text
                .extend((text.len() > CITED_BYTES).then_some('…'));
        }
        citation
    }
}

impl Instruction {
    /// The instruction that a line of assembly stands for, if it names no label. `evaluate` gives the value of an expression.
    pub fn parse<'a>(
        set: InstructionSet,
        text: &'a str,
        wave: Wave,
        evaluate: &dyn Fn(&'a str) -> Option<i64>,
    ) -> Option<Self> {
        let (mut instruction, named) = statement::parse(set, text, evaluate)?;
        instruction.set_wave(set.wave(wave));
        named.is_none().then_some(instruction)
    }
}
