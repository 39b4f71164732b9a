//! Made-up words of every opcode, against LLVM 23's disassembler, or for gfx6 and gfx7 its assembler.

use std::process::Command;

use kdscope_isa::{Decoder, Flow, Instruction, InstructionSet, Wave};
use kdscope_model::target::Processor;
use rayon::prelude::*;

use crate::llvm_23::{GENERATOR, Sample, lanes};
use crate::paste::evaluate;
use crate::tally::Tally;
use crate::texts::{Text, compare, our_text};

fn run(script: &str, argument: &str) -> String {
    let arguments = ["-B", &format!("{GENERATOR}/{script}"), argument];
    let output = Command::new("python3").args(arguments).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{script} {argument}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

fn samples(printed: &str, wave: Wave) -> impl Iterator<Item = Sample> {
    printed.lines().filter_map(move |line| {
        let (bytes, text) = line.strip_prefix(lanes(wave))?.trim().split_once('\t')?;
        Some(Sample {
            bytes: hex::decode(bytes).unwrap(),
            text: text.into(),
        })
    })
}

/// How LLVM's text, read as assembly, compares with the word that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Parsed {
    Equal,
    /// The text is the same, but not the operands or the modifiers.
    OtherValues,
    OtherText,
    Unread,
}

fn typed(instruction: &Instruction) -> impl PartialEq + std::fmt::Debug {
    let operands = instruction.operands().iter().map(|it| {
        let signs = [it.is_negated(), it.is_absolute(), it.is_sign_extended()];
        (it.value(), it.access(), it.half(), it.is_implicit(), signs)
    });
    let modifiers = instruction.modifiers().iter();
    (
        Vec::from_iter(operands),
        Vec::from_iter(modifiers.map(|it| (it.kind(), it.value()))),
        instruction.accesses_lds(),
    )
}

/// Takes the words that the assembler makes of the texts. A branch in assembly needs a label, so `compiled` has those.
fn parse(set: InstructionSet, wave: Wave, spelt: &[Sample]) -> Tally<Parsed> {
    let (decoder, mut tally) = (Decoder::new(set), Tally::default());
    for Sample { bytes, text } in spelt {
        let decoded = decoder.decode(bytes, wave).unwrap();
        if matches!(
            decoded.flow(),
            Flow::Jump(_) | Flow::Branch(_) | Flow::Call(_)
        ) {
            continue;
        }
        let parsed = Instruction::parse(set, text, wave, &evaluate);
        let kind = match &parsed {
            None => Parsed::Unread,
            Some(parsed) if parsed.to_string() != *text => Parsed::OtherText,
            Some(parsed) if typed(parsed) != typed(&decoded) => Parsed::OtherValues,
            Some(_) => Parsed::Equal,
        };
        tally.add(kind, || {
            let ours = parsed.map(|it| format!("{it} | {:?}", typed(&it)));
            let (processor, ours) = (set.processors()[0], ours.unwrap_or_default());
            format!("{processor} {text} | {ours} | {:?}", typed(&decoded))
        });
    }
    tally
}

type Tallies = (Tally<Text>, Tally<Parsed>);

fn join(a: Tallies, b: Tallies) -> Tallies {
    (a.0.join(b.0), a.1.join(b.1))
}

fn words_of(set: InstructionSet) -> Tallies {
    let (printed, decoder) = (run("seeded.py", set.processors()[0]), Decoder::new(set));
    let [narrow, wide] = [Wave::Wave32, Wave::Wave64].map(|wave| {
        let samples = Vec::from_iter(samples(&printed, wave).map(|theirs| {
            let ours = our_text(&decoder, wave, &theirs.bytes);
            (theirs, ours)
        }));
        let (texts, spelt) = compare(set, wave, &samples);
        (texts, parse(set, wave, &spelt))
    });
    join(narrow, wide)
}

#[test]
fn words_of_every_opcode() {
    let sets = Vec::from_iter(InstructionSet::all()).into_par_iter();
    let (texts, parsed) = sets.map(words_of).reduce(Default::default, join);
    let bounds = [
        (Text::Exact, 430_000..=usize::MAX),
        (Text::ExactButUnusedSource, 0..=15_000),
        (Text::EqualButRefused, 0..=52_000),
        (Text::EqualButOtherBits, 0..=205_000),
        (Text::BothExact, 0..=40),
        (Text::OnlyOursExact, 0..=120),
        (Text::Unknown, 0..=3_100),
        (Text::TheirsWithoutHalves, 0..=1_100),
        (Text::TheirsRefused, 0..=3_600),
        (Text::TheirsOfOtherBits, 0..=500),
        (Text::TheirsOfOtherWord, 0..=5),
    ];
    texts.assert_within("texts", &bounds);
    // The values differ in the bit of `op_sel_hi` for the third source that `v_mfma_scale_*` lacks, and where
    // the assembler makes a literal of an inline constant.
    let bounds = [
        (Parsed::Equal, 600_000..=usize::MAX),
        (Parsed::OtherValues, 0..=60),
    ];
    parsed.assert_within("parsed", &bounds);
}

#[test]
fn the_table_is_not_stale() {
    run("generate.py", "--check");
}

#[test]
fn every_processor_has_an_instruction_set() {
    for processor in Processor::all() {
        assert!(
            InstructionSet::of(processor.name).is_some(),
            "{}",
            processor.name
        );
    }
}
