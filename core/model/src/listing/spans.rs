//! The words of a line's text, each with its kind.

use alloc::vec::Vec;
use core::ops::Range;

use kdscope_isa::{self as isa, Instruction, Registers, TokenKind};

use super::{Line, Listing};

/// A word of a line's [shown text](Line::shown_text). Blanks and commas lie between the spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    /// Its first byte.
    pub start: u16,
    /// The byte behind it.
    pub end: u16,
    /// What it is.
    pub kind: TokenKind,
    /// Whether it is a destination.
    pub is_written: bool,
}

impl Span {
    /// `None` past the bytes that a span can count.
    pub fn new(bytes: Range<usize>, kind: TokenKind) -> Option<Self> {
        let (start, end) = (bytes.start.try_into().ok()?, bytes.end.try_into().ok()?);
        Some(Self {
            start,
            end,
            kind,
            is_written: false,
        })
    }

    /// Its bytes in the text.
    pub fn bytes(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    /// The registers that it names, if any.
    pub fn registers(self) -> Option<Registers> {
        match self.kind {
            TokenKind::Registers(registers) => Some(registers),
            _ => None,
        }
    }
}

impl Listing {
    pub(super) fn add_spans(&mut self, code: &isa::Listing) {
        for (index, line) in code.lines().iter().enumerate() {
            let label = self.lines[index]
                .target
                .filter(|_| self.lines[index].is_branch);
            let label = label.and_then(|it| self.lines[it].label.as_deref());
            let own = line
                .instruction()
                .map(|it| spans_of(it, &self.lines[index], label));
            self.lines[index].spans = own.unwrap_or_default();
        }
    }
}

/// A statement that kept its own text has spans as far as it agrees with the instruction's.
fn spans_of(instruction: &Instruction, line: &Line, label: Option<&str>) -> Vec<Span> {
    let (text, mut spans, mut start) = (line.shown_text(), Vec::new(), 0);
    let mut operands = instruction.operands().iter().filter(|it| !it.is_implicit());
    for token in instruction.tokens() {
        let word = label
            .filter(|_| token.kind == TokenKind::Target)
            .unwrap_or(&token.text);
        let span = Span::new(start..start + word.len(), token.kind);
        let Some(mut span) = span.filter(|it| text.get(it.bytes()) == Some(word)) else {
            break;
        };
        if let Some(registers) = span.registers() {
            let operand = operands.find(|it| it.registers() == Some(registers));
            span.is_written = operand.is_some_and(|it| it.is_written());
        }
        start += word.len();
        spans.extend((token.kind != TokenKind::Punctuation).then_some(span));
    }
    if spans.is_empty() {
        spans.extend(Span::new(0..line.mnemonic().len(), TokenKind::Mnemonic));
    }
    if let Some(operand) = text.rsplit([' ', ',']).next().filter(|_| line.is_branch) {
        let first = text.len() - operand.len();
        spans.retain(|it| it.bytes().end <= first);
        spans.extend(Span::new(first..text.len(), TokenKind::Target));
    }
    spans
}
