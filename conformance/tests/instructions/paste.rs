//! The compiler's assembly, as plain statements.

use kdscope_isa::{Assembly, InstructionSet};

/// The value of a number as LLVM prints it.
pub fn evaluate(text: &str) -> Option<i64> {
    match (text.strip_prefix('-'), text.strip_prefix("0x")) {
        (Some(rest), _) => evaluate(rest).map(i64::wrapping_neg),
        (_, Some(digits)) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        _ => text.parse().ok(),
    }
}

/// The instruction on a line, without its comment.
pub fn statement(line: &str) -> Option<&str> {
    let text = line.strip_prefix('\t')?.split(';').next()?.trim();
    text.starts_with(char::is_alphabetic).then_some(text)
}

/// The lines are numbered from 0.
pub fn assembly(set: InstructionSet, text: &str) -> Assembly<'_> {
    let mut assembly = Assembly::new(set);
    for (number, line) in (0..).zip(text.lines()) {
        let first_word = line.split(' ').next().unwrap_or_default();
        if let Some(statement) = statement(line) {
            assembly.instruction(number, statement, &evaluate);
        } else if let Some(label) = first_word.strip_suffix(':') {
            assembly.label(label);
        }
    }
    assembly
}
