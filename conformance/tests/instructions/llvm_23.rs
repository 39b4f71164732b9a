//! LLVM 23's disassembler, through the generator's scripts, and its assembler.

use std::io::Write;
use std::process::{Command, Stdio};

use kdscope_conformance::{LLVM_23, llvm};
use kdscope_isa::Wave;

pub const GENERATOR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../isa/generator");

/// An instruction's bytes, with a text for them.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub bytes: Vec<u8>,
    pub text: String,
}

pub fn lanes(wave: Wave) -> &'static str {
    if wave == Wave::Wave32 { "32" } else { "64" }
}

/// Of each word, the bytes that the disassembler takes and its text. It cannot read gfx6 and gfx7.
pub fn disassemble(processor: &str, wave: Wave, words: &[&[u8]]) -> Vec<Sample> {
    let lines = Vec::from_iter(words.iter().map(hex::encode)).join("\n");
    let script = format!("{GENERATOR}/disassemble.py");
    let arguments = ["-B", &script, processor, lanes(wave)];
    let printed = llvm("python3", &arguments, lines.as_bytes()).unwrap();
    let printed = String::from_utf8(printed).unwrap();
    assert_eq!(printed.lines().count(), words.len());
    let sample = |(line, word): (&str, &&[u8])| {
        let (length, text) = line.split_once(' ').unwrap();
        let mut bytes = word.to_vec();
        bytes.resize(length.parse().unwrap(), 0);
        let text = text.into();
        Sample { bytes, text }
    };
    printed.lines().zip(words).map(sample).collect()
}

/// The bytes that the assembler makes of each line and its echo of the line, or `None` where it refuses.
pub fn assemble(processor: &str, wave: Wave, lines: &[&str]) -> Vec<Option<Sample>> {
    let has_wave32 = processor.starts_with("gfx1");
    let wave = match has_wave32 {
        _ if processor.starts_with("gfx125") => Wave::Wave32,
        true => wave,
        false => Wave::Wave64,
    };
    let mut arguments = format!(
        "-cc1as -triple amdgcn-amd-amdhsa -target-cpu {processor} -filetype asm -show-encoding"
    );
    arguments += &format!(" -target-feature +wavefrontsize{}", lanes(wave));
    if has_wave32 && !processor.starts_with("gfx10") {
        arguments += " -target-feature +real-true16";
    }
    let mut file = tempfile::NamedTempFile::new().unwrap();
    // It goes on after an error, and the labels tell which lines it took.
    let labelled = lines.iter().enumerate();
    let source = String::from_iter(labelled.map(|(index, line)| format!("L{index}: {line}\n")));
    file.write_all(source.as_bytes()).unwrap();
    let output = Command::new(format!("{LLVM_23}/bin/clang-23"))
        .args(arguments.split(' '))
        .arg(file.path())
        .stderr(Stdio::null())
        .output()
        .expect("clang 23; use `make conformance`");
    assert!(output.status.code().is_some(), "it crashed on {processor}");
    let (mut answers, mut index) = (vec![None; lines.len()], 0);
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        if let Some(label) = line.strip_prefix('L') {
            index = label.trim_end_matches(':').parse().expect(line);
        } else if let Some((text, list)) = line.split_once("; encoding: [") {
            let bytes = list.trim_end_matches(']').split(',');
            let bytes = bytes.map(|byte| u8::from_str_radix(&byte[2..], 16).expect(line));
            answers[index] = Some(Sample {
                bytes: bytes.collect(),
                text: text.split(';').next().unwrap().trim().replace("  ", " "),
            });
        }
    }
    answers
}
