//! Our assembler and our assembly exports against llvm-mc and llc.

mod compiled;
mod directives;
mod kernel_code;
mod round_trip;

use std::collections::BTreeMap;

use kdscope_conformance::llvm;
use kdscope_core::binary;
use kdscope_core::descriptor::Descriptor;
use kdscope_core::target::{Feature, Processor, Target};
use kdscope_core::text::{self, Error, Options};

/// Every processor of LLVM 22, with each XNACK setting that it has.
fn targets() -> Vec<Target> {
    let known = |processor: &&Processor| kdscope_conformance::is_in_llvm_22(processor);
    let settings = |processor| {
        [Feature::Any, Feature::On, Feature::Off]
            .map(|xnack| Target::with_features(processor, xnack, Feature::Any))
    };
    let mut all: Vec<Target> = Processor::all()
        .iter()
        .filter(known)
        .flat_map(settings)
        .collect();
    all.dedup();
    all
}

fn flags(target: Target, os: &str) -> Vec<String> {
    let xnack = match target.xnack {
        Feature::On => "+xnack",
        Feature::Off => "-xnack",
        _ => "",
    };
    vec![
        format!("-triple=amdgcn-amd-{os}"),
        format!("-mcpu={}", target.processor.name),
        format!("-mattr={xnack}"),
        "-filetype=obj".into(),
    ]
}

fn run(tool: &str, flags: &[String], source: &str) -> Result<Vec<u8>, String> {
    let flags: Vec<&str> = flags
        .iter()
        .map(String::as_str)
        .chain(["-o", "-"])
        .collect();
    llvm(tool, &flags, source.as_bytes())
}

fn by_name(object: &[u8]) -> BTreeMap<String, Descriptor> {
    let contents = binary::read(object);
    contents
        .descriptors()
        .map(|each| (each.facts.name.clone(), each.clone()))
        .collect()
}

/// What llvm-mc makes of each block, or `None` where it refuses. Block N defines the kernel `kN`.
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

/// Asserts that we refuse what llvm-mc refuses and otherwise write its bytes.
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
