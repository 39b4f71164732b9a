//! The registers in LLVM's text, and the parts of a usage that can be compared.

use kdscope_isa::Usage;

/// The registers in a line of assembly, in order, without the names of halves.
pub fn registers(text: &str) -> Vec<&str> {
    const PAIRS: [&str; 6] = ["vcc", "exec", "flat_scratch", "xnack_mask", "tba", "tma"];
    let is_register = |word: &str| {
        let number = ["v", "s", "a", "ttmp"]
            .iter()
            .find_map(|file| word.strip_prefix(file));
        let is_number = |rest: &str| {
            !rest.is_empty()
                && rest
                    .chars()
                    .all(|c| c.is_ascii_digit() || "[:]".contains(c))
        };
        let pair = word.trim_end_matches("_lo").trim_end_matches("_hi");
        number.is_some_and(is_number) || PAIRS.contains(&pair) || word == "m0"
    };
    let mut found = Vec::new();
    // The modifier `a16` looks like an AGPR, but only image instructions have it, and never before a comma.
    let text = match text.starts_with("image_") {
        true => text
            .rsplit_once(" a16")
            .filter(|(_, rest)| !rest.contains(','))
            .map_or(text, |(before, _)| before),
        false => text,
    };
    for word in text.split([' ', ',', '(', ')', '|', '-', '.']) {
        // A list of image addresses has brackets of its own.
        let word = word.trim_start_matches('[');
        let word = &word[..word
            .find(']')
            .map_or(word.len(), |end| end + usize::from(word.contains('[')))];
        if is_register(word) {
            found.push(word);
        }
    }
    if text.starts_with("exp") {
        // A compressed export prints each register twice.
        found.dedup();
    }
    found
}

/// llvm-objdump gives a VGPR past 255 as `v88 /*v600*/`. This keeps the second.
pub fn with_full_numbers(text: &str) -> String {
    let mut pieces = text.split(" /*");
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        whole.truncate(whole.rfind('v').expect("a VGPR before the remark"));
        whole.push_str(&piece.replacen("*/", "", 1));
    }
    whole
}

/// All that a usage says but for where, in which bytes and text differ.
pub fn without_places(usage: &Usage) -> impl PartialEq + std::fmt::Debug + use<> {
    let uses = [
        &usage.vcc,
        &usage.flat_scratch,
        &usage.xnack_mask,
        &usage.scratch,
        &usage.lds,
        &usage.exec32,
        &usage.exec64,
    ];
    let inputs = usage.inputs.iter().map(|it| {
        (
            it.register.to_string(),
            it.first_bit,
            it.role,
            it.need,
            it.after_preload,
        )
    });
    (
        (
            usage.vgprs(),
            usage.agprs(),
            usage.sgprs(),
            usage.named_sgprs,
        ),
        uses.map(|user| u8::from(user.is_some())),
        inputs.collect::<Vec<_>>(),
        usage.gaps.iter().map(|gap| gap.kind).collect::<Vec<_>>(),
    )
}
