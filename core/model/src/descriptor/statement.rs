//! A line of assembly as evidence, without its strings and comments.

use alloc::string::String;

/// Stands for text that was left out.
pub const HIDDEN: &str = "…";

/// How the mnemonics of instructions start.
#[rustfmt::skip]
const MNEMONICS: &[&str] = &[
    "s_", "v_", "ds_", "lds_", "buffer_", "tbuffer_", "flat_", "global_", "scratch_", "image_", "tensor_", "cluster_",
];
const REGISTERS: &[&str] = &[
    "v", "s", "a", "acc", "ttmp", "m", "vcc", "vcc_lo", "vcc_hi", "exec", "exec_lo", "exec_hi",
    "off",
];
const RELOCATIONS: &[&str] = &[
    "rel32",
    "rel64",
    "abs32",
    "abs64",
    "gotpcrel",
    "gotpcrel32",
    "lo",
    "hi",
];
/// What may stand between the names and numbers of operands.
const PUNCTUATION: &str = ",:[]()+-*|&<>=!^%@";

/// The statement as far as it is known to be safe.
///
/// An instruction keeps its operands. A directive, a macro or a line of other text keeps its name, registers and numbers.
pub fn public_statement(text: &str) -> String {
    let (name, operands) = text.split_at(text.find([' ', '"']).unwrap_or(text.len()));
    if !is_identifier(name.strip_prefix('.').unwrap_or(name)) {
        return if is_ellipsis(text) { text } else { HIDDEN }.into();
    }
    let mnemonic = name.to_ascii_lowercase();
    let is_instruction = MNEMONICS.iter().any(|start| mnemonic.starts_with(start))
        || matches!(&*mnemonic, "exp" | "export");
    let mut public = String::from(name);
    for word in operands.split_whitespace() {
        if !is_safe(word, is_instruction) {
            public.extend([" ", HIDDEN]);
            break;
        }
        public.extend([" ", word]);
    }
    public
}

fn is_ellipsis(text: &str) -> bool {
    text.chars().all(|c| ".;/*#[]() ".contains(c))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"_$".contains(&it))
}

fn is_safe(word: &str, is_instruction: bool) -> bool {
    let pieces = |text| str::split(text, |c| PUNCTUATION.contains(c));
    let is_relocation = |rest| {
        pieces(rest)
            .next()
            .is_some_and(|it| RELOCATIONS.contains(&it))
    };
    let is_known = |piece: &str| {
        piece.is_empty()
            || is_number(piece)
            || is_register(piece)
            || is_instruction && is_symbol(piece)
    };
    // A slash divides only before a number.
    let is_quotient = |piece: &str| {
        let mut parts = piece.split('/');
        parts.next().is_some_and(is_known) && parts.all(is_number)
    };
    pieces(word).all(is_quotient) && word.split('@').skip(1).all(is_relocation)
}

fn is_number(text: &str) -> bool {
    match text.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|it| it.is_ascii_hexdigit()),
        None => text.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok(),
    }
}

fn is_register(text: &str) -> bool {
    REGISTERS.contains(&text.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// A dot within a name could be a file's or a host's, so it counts only before a half or a component.
fn is_symbol(text: &str) -> bool {
    let text = text.strip_prefix('.').unwrap_or(text);
    let (name, part) = text.split_once('.').unwrap_or((text, "x"));
    is_identifier(name) && matches!(part, "l" | "h" | "x" | "y" | "z" | "w")
}
