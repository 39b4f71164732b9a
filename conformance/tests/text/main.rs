//! Our assembler and our assembly exports against LLVM 23, 22 and 14.

mod compiled;
mod directives;
mod expressions;
mod kernel_code;
mod macros;
mod reports;
mod round_trip;

use std::collections::BTreeMap;

use kdscope_binary as binary;
use kdscope_conformance::{LLVM_23, is_in_llvm_22, is_in_llvm_23, llvm};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::{Family, Feature, Processor, Target};
use kdscope_text::{self as text, Error, Options};

/// The assembler that we follow. It has no llvm-mc, so [`run`] turns llvm-mc's flags into clang's.
const NEWEST: &str = "clang-23";
const ASSEMBLERS: [&str; 2] = [NEWEST, "llvm-mc-22"];

/// Every processor that a tool of LLVM 22 or 23 knows, with each XNACK setting that it has.
fn targets(tool: &str) -> Vec<Target> {
    let is_known = if tool == NEWEST {
        is_in_llvm_23
    } else {
        is_in_llvm_22
    };
    let settings = |processor| {
        [Feature::Any, Feature::On, Feature::Off]
            .map(|xnack| Target::with_features(processor, xnack, Feature::Any))
    };
    let known = Processor::all()
        .iter()
        .filter(|processor| is_known(processor));
    let mut all: Vec<Target> = known.flat_map(settings).collect();
    all.dedup();
    // LLVM 23 has XNACK always on there.
    let is_fixed = |target: &Target| tool == NEWEST && target.processor.family == Family::Gfx125;
    all.retain(|target| !is_fixed(target) || target.xnack == Feature::Any);
    all
}

fn xnack_feature(target: Target) -> &'static str {
    match target.xnack {
        Feature::On => "+xnack",
        Feature::Off => "-xnack",
        _ => "",
    }
}

fn flags(target: Target, os: &str) -> Vec<String> {
    vec![
        format!("-triple=amdgcn-amd-{os}"),
        format!("-mcpu={}", target.processor.name),
        format!("-mattr={}", xnack_feature(target)),
        "-filetype=obj".into(),
    ]
}

fn clang_flags(llvm_mc_flag: &str) -> Vec<String> {
    let feature = |feature: &str| match feature.split_at(1) {
        ("+", name) => format!("-m{name}"),
        (_, name) => format!("-mno-{name}"),
    };
    match llvm_mc_flag.split_once('=') {
        Some(("-triple", triple)) => vec![format!("--target={triple}")],
        Some(("-mattr", list)) => list.split_terminator(',').map(feature).collect(),
        Some(("-filetype", _)) => vec!["-c".into(), "-xassembler".into()],
        _ => vec![llvm_mc_flag.into()],
    }
}

fn run(tool: &str, flags: &[String], source: &str) -> Result<Vec<u8>, String> {
    let (tool, flags) = match tool {
        NEWEST => (
            format!("{LLVM_23}/bin/{tool}"),
            flags.iter().flat_map(|flag| clang_flags(flag)).collect(),
        ),
        _ => (tool.into(), flags.to_vec()),
    };
    let flags: Vec<&str> = (flags.iter().map(String::as_str))
        .chain(["-o", "-"])
        .collect();
    llvm(&tool, &flags, source.as_bytes())
}

fn by_name(object: &[u8]) -> BTreeMap<String, Descriptor> {
    let contents = binary::read(object);
    contents
        .descriptors()
        .map(|each| (each.facts.name.clone(), each.clone()))
        .collect()
}

/// What the assembler makes of each block, or `None` where it refuses. Block N defines the kernel `kN`.
fn assemble(tool: &str, flags: &[String], blocks: &[String]) -> Vec<Option<Descriptor>> {
    let mut is_accepted = vec![true; blocks.len()];
    loop {
        let accepted = || {
            blocks
                .iter()
                .enumerate()
                .filter(|block| is_accepted[block.0])
        };
        let owners: Vec<usize> = accepted()
            .flat_map(|(index, block)| block.lines().map(move |_| index))
            .collect();
        let source: String = accepted().map(|block| block.1.as_str()).collect();
        match run(tool, flags, &source) {
            Ok(object) => {
                let mut found = by_name(&object);
                let each = |index: usize| {
                    is_accepted[index].then(|| {
                        found
                            .remove(&format!("k{index}"))
                            .expect("an accepted kernel")
                    })
                };
                return (0..blocks.len()).map(each).collect();
            }
            Err(errors) => {
                let line = |error: &str| error.split(':').nth(1)?.parse::<usize>().ok();
                let lines: Vec<usize> = errors
                    .lines()
                    .filter(|error| error.contains("error:"))
                    .filter_map(line)
                    .collect();
                assert!(!lines.is_empty(), "{flags:?}: {errors}");
                lines
                    .iter()
                    .for_each(|line| is_accepted[owners[line - 1]] = false);
            }
        }
    }
}

fn ours(source: &str, target: Target) -> Result<Descriptor, Error> {
    let mut options = Options::default();
    options.target = Some(target);
    text::read(source, &options).map(|mut paste| paste.descriptors.remove(0))
}

/// Asserts that we refuse what the assembler refuses and otherwise write its bytes.
fn compare(source: &str, target: Target, theirs: Option<&Descriptor>) {
    let ours = ours(source, target);
    let hex = ours.as_ref().ok().map(Descriptor::hex);
    assert_eq!(
        hex,
        theirs.map(Descriptor::hex),
        "{target}, {:?}:\n{source}",
        ours.err()
    );
}
