//! Holds a decoded instruction against LLVM's text for it, and one usage against another.

use std::collections::BTreeMap;

use kdscope_isa::{Instruction, Usage};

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

/// LLVM lists a run that goes on into VCC, as in `[s104,s105,vcc_lo,vcc_hi]`. This makes that `s[104:107]`.
fn with_runs(text: &str) -> String {
    let mut pieces = text.split(" [s");
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (list, rest) = piece.split_once(']').expect("the end of the list");
        let first: usize = list.split(',').next().unwrap().parse().unwrap();
        whole += &format!(" s[{first}:{}]{rest}", first + list.matches(',').count());
    }
    whole
}

fn mnemonics(text: &str) -> Vec<&str> {
    let suffixes = ["_dpp", "_sdwa", "_e32", "_e64"];
    let names = text
        .split(" :: ")
        .map(|half| half.split(' ').next().unwrap_or_default());
    names
        .map(|name| {
            suffixes
                .iter()
                .fold(name, |name, suffix| name.trim_end_matches(suffix))
        })
        .collect()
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
            it.operand.to_string(),
            it.register.first,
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

/// How our decoding of `bytes` differs from LLVM's text for them.
pub fn difference(bytes: &[u8], theirs: &str, ours: Option<&Instruction>) -> Option<String> {
    let theirs = with_runs(&with_full_numbers(theirs));
    let text = ours.map(Instruction::to_string).unwrap_or_default();
    let length = ours.map_or(0, Instruction::length);
    let agrees = length == bytes.len()
        && mnemonics(&text) == mnemonics(&theirs)
        && registers(&text) == registers(&theirs);
    (!agrees).then(|| format!("{}: ours `{text}` in {length} bytes", hex::encode(bytes)))
}

/// Counts instructions, and keeps an example of each mnemonic that differs.
#[derive(Default)]
pub struct Comparison {
    agreed: usize,
    differences: BTreeMap<String, (usize, String)>,
}

impl Comparison {
    pub fn add(&mut self, processor: &str, theirs: &str, difference: Option<String>) {
        let Some(difference) = difference else {
            return self.agreed += 1;
        };
        let kind = self.differences.entry(mnemonics(theirs)[0].to_owned());
        kind.or_insert((0, format!("{processor} `{theirs}`, {difference}")))
            .0 += 1;
    }

    /// Panics with an example of each difference.
    #[track_caller]
    pub fn assert_agreement(&self, at_least: usize) {
        let examples = self
            .differences
            .values()
            .map(|(count, example)| format!("{count} like {example}\n"));
        let (examples, agreed) = (examples.collect::<String>(), self.agreed);
        assert!(examples.is_empty(), "{agreed} agree, but not:\n{examples}");
        assert!(agreed >= at_least, "only {agreed} were compared");
        println!("{agreed} agree");
    }
}
