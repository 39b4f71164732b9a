//! What the compilers' assembly uses, against their objects and their own counts.

use kdscope_binary as binary;
use kdscope_conformance::{clang_23, families_in_llvm_22, is_in_llvm_23, llvm};
use kdscope_model::analysis::{Severity, check};
use kdscope_model::target::{Family, Processor};
use kdscope_text::{self as text, Options};

use crate::comparison::without_places;
use crate::usage::against_metadata;

const KERNELS: &[u8] = include_bytes!("kernels.ll");
const BANKS: &[u8] = include_bytes!("banks.ll");
const SHADERS: &[u8] = include_bytes!("../../../core/tests/fixtures/text/source/shaders.ll");
const SHORT_BRANCHES: &str = "-amdgpu-s-branch-bits=6";

/// Compares each kernel or shader of the assembly with the object's, and says how many there were.
fn compare(title: &str, assembly: Vec<u8>, object: &[u8]) -> usize {
    let assembly = String::from_utf8(assembly).unwrap();
    let paste = text::read(&assembly, &Options::default())
        .unwrap_or_else(|error| panic!("{title}: {error}"));
    let object = binary::read(object);
    assert_eq!(paste.descriptors.len(), object.descriptors().count());
    let mut count = 0;
    for theirs in object.descriptors() {
        let title = format!("{title}, {}", theirs.facts.name);
        let ours = paste
            .descriptors
            .iter()
            .find(|it| it.facts.name == theirs.facts.name);
        let [ours, usage] = [ours.expect(&title), theirs].map(|it| it.code().expect(&title));
        count += 1;
        assert_eq!(without_places(ours), without_places(usage), "{title}");
        let may_have_gaps = ["calls_out", "indexes"].contains(&&*theirs.facts.name);
        assert!(
            usage.is_whole() || may_have_gaps,
            "{title}: {:?}",
            usage.gaps
        );
        // Inline assembly claims registers that no instruction names.
        if theirs.facts.name != "calls" {
            assert_eq!(against_metadata(theirs), None, "{title}");
        }
        let findings = check(theirs).into_iter();
        let mut proved =
            findings.filter(|it| it.severity != Severity::Note && !it.instructions.is_empty());
        assert_eq!(proved.next(), None, "{title}");
    }
    count
}

#[test]
fn llc_22() {
    let mut count = 0;
    for processor in families_in_llvm_22() {
        for (os, source) in [
            ("amdhsa", KERNELS),
            ("amdpal", SHADERS),
            ("mesa3d", SHADERS),
        ] {
            let (triple, cpu) = (
                format!("-mtriple=amdgcn-amd-{os}"),
                format!("-mcpu={}", processor.name),
            );
            let run = |kind| {
                llvm(
                    "llc-22",
                    &[&triple, &cpu, SHORT_BRANCHES, kind, "-o", "-"],
                    source,
                )
                .unwrap()
            };
            count += compare(
                &format!("{triple} {cpu}"),
                run("-filetype=asm"),
                &run("-filetype=obj"),
            );
        }
    }
    println!("llc 22: {count} kernels and shaders use the same in assembly and in the object");
}

#[test]
fn clang_23_with_every_wave_size() {
    let typical = Family::ALL.iter().copied().map(Processor::typical);
    let mut count = 0;
    for processor in typical
        .chain(Processor::named("gfx1251"))
        .filter(|it| is_in_llvm_23(it))
    {
        let has_both =
            (10..=12).contains(&processor.isa_version[0]) && !processor.name.starts_with("gfx125");
        let cpu = format!("-mcpu={}", processor.name);
        for wave in ["-w"]
            .into_iter()
            .chain(has_both.then_some("-mwavefrontsize64"))
        {
            let source = if processor.name.starts_with("gfx125") {
                [KERNELS, BANKS].concat()
            } else {
                KERNELS.into()
            };
            let run = |kind| {
                let arguments = [
                    &cpu,
                    wave,
                    "-O2",
                    "-mllvm",
                    SHORT_BRANCHES,
                    kind,
                    "-x",
                    "ir",
                ];
                clang_23(&arguments, &source).unwrap()
            };
            count += compare(&format!("{cpu} {wave}"), run("-S"), &run("-c"));
        }
    }
    println!("clang 23: {count} kernels use the same in assembly and in the object");
}
