//! Assembly text, as something that a [`Reader`] can follow.

mod labels;
mod operands;
mod statement;
#[cfg(test)]
pub(crate) mod tests;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use self::labels::Labels;
use self::statement::Reference;
use crate::operand::Place;
use crate::set::PRELOAD_PROLOGUE;
use crate::table::Effect;
use crate::{Citation, EntryPoint, Instruction, InstructionSet, Operand, Reader, Wave};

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
    operands: Vec<Operand>,
    labels: Labels<'a>,
    functions: Vec<&'a str>,
    /// Offsets, rising.
    function_ends: Vec<usize>,
    paddings: Vec<usize>,
}

/// As much of an [`Instruction`] as a reader asks for.
#[derive(Debug)]
struct Statement<'a> {
    line: u32,
    text: &'a str,
    effect: Effect,
    accesses_lds: bool,
    immediate: i32,
    literal: u64,
    operands: Range<usize>,
    /// With the label's number.
    reference: Option<(Reference, usize)>,
}

impl<'a> Assembly<'a> {
    /// An empty text for `set`.
    pub fn new(set: InstructionSet) -> Self {
        Self {
            set,
            statements: Vec::new(),
            operands: Vec::new(),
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
        let start = self.operands.len();
        self.operands.extend(instruction.operands());
        self.statements.push(Statement {
            line,
            text,
            effect: instruction.effect,
            accesses_lds: instruction.accesses_lds,
            immediate: instruction.immediate,
            literal: instruction.literal,
            operands: start..self.operands.len(),
            reference: reference.map(|(kind, name)| (kind, self.labels.refer(name))),
        });
    }

    /// Adds what may stand for any instructions, such as data or an ellipsis. On a kernel's path, it is a gap.
    pub fn unread(&mut self, line: u32, text: &'a str) {
        self.statements.push(Statement {
            line,
            text,
            effect: Effect::Unread,
            accesses_lds: false,
            immediate: 0,
            literal: 0,
            operands: 0..0,
            reference: None,
        });
    }

    /// The kernel at a label, unless the text has that label twice, or no instruction under it.
    pub fn entry(&self, label: &str, wave: Wave) -> Option<EntryPoint> {
        let offset = self.labels.named(label)?;
        let statements = self.statements[offset / STRIDE..].iter();
        let mut first = statements.take(PRELOAD_PROLOGUE / STRIDE);
        let has_code = first.any(|statement| statement.effect != Effect::Unread);
        has_code.then(|| EntryPoint::new(offset, wave))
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

    pub(crate) fn fetch(&self, into: &mut Instruction, offset: usize, vgpr_msb: u8) -> Option<()> {
        let statement = self.statements.get(offset / STRIDE)?;
        (into.effect, into.accesses_lds) = (statement.effect, statement.accesses_lds);
        (into.immediate, into.literal) = (statement.immediate, statement.literal);
        (into.length, into.operand_count) = (STRIDE as u8, statement.operands.len() as u8);
        let operands = &mut into.operands[..statement.operands.len()];
        operands.copy_from_slice(&self.operands[statement.operands.clone()]);
        operands.iter_mut().for_each(|it| it.apply_banks(vgpr_msb));
        let Some((reference, label)) = statement.reference else {
            return Some(());
        };
        match (self.labels.offset(label), reference) {
            (Some(target), _) => into.literal = (target as u64).wrapping_sub(offset as u64),
            (None, Reference::Target) => into.effect = Effect::UnknownTarget,
            (None, Reference::Value) => into.effect = Effect::Unread,
            (None, Reference::Address) => {
                let labels = operands.iter_mut().filter(|it| it.place == Place::LABEL);
                labels.for_each(|it| it.place = Place::NULL);
            }
        }
        Some(())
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
        }
        citation
    }
}
