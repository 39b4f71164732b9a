//! Made-up words of every opcode, against LLVM 23's disassembler, or for gfx6 and gfx7 its assembler.

use std::collections::HashSet;
use std::process::Command;

use kdscope_conformance::{LLVM_23, llvm};
use kdscope_isa::{Assembly, Decoder, EntryPoint, Flow, InstructionSet, Reader, Wave};
use kdscope_model::target::Processor;

use crate::comparison::{Comparison, difference, without_places};

const GENERATOR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../isa/generator");

fn run(script: &str, argument: &str) -> String {
    let arguments = ["-B", &format!("{GENERATOR}/{script}"), argument];
    let output = Command::new("python3").args(arguments).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{script} {argument}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

struct Sample<'a> {
    wave: Wave,
    bytes: Vec<u8>,
    text: &'a str,
}

fn samples(printed: &str) -> impl Iterator<Item = Sample<'_>> {
    printed.lines().map(|line| {
        let [lanes, bytes, text] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let wave = if lanes == "32" {
            Wave::Wave32
        } else {
            Wave::Wave64
        };
        Sample {
            wave,
            bytes: hex::decode(bytes).unwrap(),
            text,
        }
    })
}

/// A sample, and how we differ on it.
type Outcome<'a> = (&'a Sample<'a>, Option<String>);

/// Makes a kernel of each sample, once from its bytes and once from LLVM's text, and compares what they use.
fn compare_with_text<'a>(set: InstructionSet, samples: &[&'a Sample<'a>]) -> Vec<Outcome<'a>> {
    let is_gfx11_or_12 = ["gfx11", "gfx12"]
        .iter()
        .any(|it| set.processors()[0].starts_with(it));
    let s_endpgm: u32 = if is_gfx11_or_12 {
        0xbfb0_0000
    } else {
        0xbf81_0000
    };
    let evaluate = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    };
    let labels: Vec<_> = (0..samples.len()).map(|it| format!("k{it}")).collect();
    let (mut code, mut offsets, mut assembly) = (Vec::new(), Vec::new(), Assembly::new(set));
    for (sample, label) in samples.iter().zip(&labels) {
        offsets.push(code.len());
        code.extend(sample.bytes.iter().chain(&s_endpgm.to_le_bytes()));
        assembly.label(label);
        assembly.instruction(1, sample.text, &evaluate);
        assembly.instruction(2, "s_endpgm", &evaluate);
    }
    let (mut of_bytes, mut of_text) = (Reader::new(set, &code), assembly.reader());
    let compare = |((&sample, label), offset): ((&&'a Sample, &String), usize)| {
        let expected = without_places(&of_bytes.usage(EntryPoint::new(offset, sample.wave)));
        let found = assembly
            .entry(label, sample.wave)
            .map(|entry| without_places(&of_text.usage(entry)));
        let differs = found.as_ref() != Some(&expected);
        (
            sample,
            differs.then(|| format!("bytes {expected:?}, text {found:?}")),
        )
    };
    samples
        .iter()
        .zip(&labels)
        .zip(offsets)
        .map(compare)
        .collect()
}

/// The bytes that LLVM's assembler makes of each line, or `None` where it refuses.
fn assemble(processor: &str, wave: Wave, lines: &[&str]) -> Vec<Option<Vec<u8>>> {
    let has_wave32 = processor.starts_with("gfx1");
    let is_wave32 = processor.starts_with("gfx125") || has_wave32 && wave == Wave::Wave32;
    let lanes = if is_wave32 { 32 } else { 64 };
    let mut arguments = format!(
        "-cc1as -triple amdgcn-amd-amdhsa -target-cpu {processor} -filetype asm -show-encoding"
    );
    arguments += &format!(" -target-feature +wavefrontsize{lanes}");
    if has_wave32 && !processor.starts_with("gfx10") {
        arguments += " -target-feature +real-true16";
    }
    let run = |lines: Vec<&str>| {
        let arguments: Vec<_> = arguments.split(' ').collect();
        llvm(
            &format!("{LLVM_23}/bin/clang-23"),
            &arguments,
            lines.join("\n").as_bytes(),
        )
    };
    let errors = run(lines.to_vec()).err().unwrap_or_default();
    let errors = errors.lines().filter(|line| line.contains(": error: "));
    let refused: HashSet<usize> = errors
        .map(|line| line.split(':').nth(1).unwrap().parse().expect(line))
        .collect();
    let accepted = (1..).zip(lines).filter(|it| !refused.contains(&it.0));
    let printed = String::from_utf8(run(accepted.map(|it| *it.1).collect()).unwrap()).unwrap();
    let mut encodings = printed.split("; encoding: [").skip(1).map(|rest| {
        hex::decode(
            rest.split_once(']')
                .unwrap()
                .0
                .replace("0x", "")
                .replace(',', ""),
        )
        .unwrap()
    });
    (1..=lines.len())
        .map(|line| (!refused.contains(&line)).then(|| encodings.next().unwrap()))
        .collect()
}

/// A comparison that excuses differences on what LLVM's disassembler prints though it is no instruction.
#[derive(Default)]
struct Tally {
    comparison: Comparison,
    /// Its assembler refuses the text, such as `null` on gfx8.
    refused: usize,
    /// Its assembler writes other bytes for the text, and on those we agree.
    stray_bits: usize,
}

impl Tally {
    fn add(&mut self, processor: &str, outcomes: Vec<Outcome>, agrees: impl Fn(&Sample) -> bool) {
        let (agreed, differing): (Vec<_>, Vec<_>) =
            outcomes.into_iter().partition(|it| it.1.is_none());
        agreed
            .iter()
            .for_each(|it| self.comparison.add(processor, it.0.text, None));
        for wave in [Wave::Wave32, Wave::Wave64] {
            let own = differing.iter().filter(|it| it.0.wave == wave);
            let encodings = assemble(
                processor,
                wave,
                &Vec::from_iter(own.clone().map(|it| it.0.text)),
            );
            for ((sample, difference), bytes) in own.zip(encodings) {
                match bytes.map(|bytes| Sample { bytes, ..**sample }) {
                    None => self.refused += 1,
                    Some(again) if agrees(&again) => self.stray_bits += 1,
                    Some(_) => self
                        .comparison
                        .add(processor, sample.text, difference.clone()),
                }
            }
        }
    }

    #[track_caller]
    fn assert_agreement(&self, most_excused: usize) {
        println!(
            "excused: {} refused, {} with stray bits",
            self.refused, self.stray_bits
        );
        self.comparison.assert_agreement(600_000);
        assert!(self.refused + self.stray_bits <= most_excused);
    }
}

#[test]
fn words_of_every_opcode() {
    let (mut decoded, mut parsed) = (Tally::default(), Tally::default());
    for set in InstructionSet::all() {
        let (processor, decoder) = (set.processors()[0], Decoder::new(set));
        let printed = run("seeded.py", processor);
        let samples: Vec<_> = samples(&printed).collect();
        let (mut outcomes, mut straight) = (Vec::new(), Vec::new());
        for sample in &samples {
            let ours = decoder.decode(&sample.bytes, sample.wave);
            let difference = difference(&sample.bytes, sample.text, ours.as_ref());
            if difference.is_none() && ours.is_some_and(|it| it.flow() == Flow::Next) {
                straight.push(sample);
            }
            outcomes.push((sample, difference));
        }
        decoded.add(processor, outcomes, |Sample { wave, bytes, text }| {
            difference(bytes, text, decoder.decode(bytes, *wave).as_ref()).is_none()
        });
        parsed.add(processor, compare_with_text(set, &straight), |_| false);
    }
    decoded.assert_agreement(6_000);
    parsed.assert_agreement(1_000);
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
