//! What LLVM prints about an object, against the object.

use std::process::Command;

use kdscope_conformance::families_in_llvm_22;
use kdscope_model::analysis::resources;

use super::*;

const KERNELS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../core/tests/fixtures/text/source/counts.cl"
);

fn read(text: &str, target: Target) -> Vec<Descriptor> {
    let mut options = Options::default();
    options.target = Some(target);
    let paste = text::read(text, &options);
    paste
        .unwrap_or_else(|error| panic!("{target}: {error}\n{text}"))
        .descriptors
}

/// The object, and the remarks.
fn compile(clang: &str, target: Target) -> (Vec<u8>, String) {
    let output = Command::new(clang)
        .args([
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            "-w",
            "-O2",
            "-c",
            "-o",
            "-",
            KERNELS,
        ])
        .args([
            &format!("-mcpu={target}"),
            "-Rpass-analysis=kernel-resource-usage",
        ])
        .output()
        .unwrap();
    let remarks = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{remarks}");
    (output.stdout, remarks)
}

fn printed(tool: &str, flags: &[&str], object: &[u8]) -> String {
    String::from_utf8(llvm(tool, flags, object).unwrap()).unwrap()
}

#[test]
fn remarks_and_notes_give_the_objects_counts_and_the_compilers_occupancy() {
    let counts = |it: &Descriptor| {
        let counts = it.facts.metadata.as_ref().unwrap();
        (
            it.facts.name.clone(),
            [
                counts.vgprs,
                counts.sgprs,
                counts.lds_bytes,
                counts.scratch_bytes,
            ],
        )
    };
    let mut kernels = 0;
    for target in families_in_llvm_22().map(Target::new) {
        let (object, remarks) = compile(&format!("{LLVM_23}/bin/{NEWEST}"), target);
        let expected = by_name(&object);
        for text in [remarks, printed("llvm-readelf-22", &["--notes"], &object)] {
            let entries = read(&text, target);
            assert_eq!(entries.len(), expected.len(), "{text}");
            for entry in entries {
                assert_eq!(
                    counts(&entry),
                    counts(&expected[&entry.facts.name]),
                    "{target}"
                );
                let reported = entry.facts.metadata.as_ref().unwrap().reported_occupancy;
                let waves = reported.or(resources(&expected[&entry.facts.name]).occupancy);
                assert_eq!(
                    resources(&entry).occupancy,
                    waves,
                    "{target} {}",
                    entry.facts.name
                );
                kernels += 1;
            }
        }
    }
    println!("remarks and notes: {kernels} entries with the object's counts");
}

/// It prints neither the user SGPR count nor the entry offset, and cannot disassemble for gfx6 and gfx7.
#[test]
fn llvm_objdumps_directives_give_the_bytes_that_it_read() {
    let mut kernels = 0;
    for processor in families_in_llvm_22().filter(|it| it.family >= Family::Gfx8) {
        let target = Target::new(processor);
        let (object, _) = compile("clang-22", target);
        let expected = by_name(&object);
        let entries = read(
            &printed("llvm-objdump-22", &["-d", "-j", ".rodata"], &object),
            target,
        );
        assert_eq!(entries.len(), expected.len(), "{target}");
        for entry in entries {
            for slot in entry.slots().iter().filter(|slot| !entry.is_default(slot)) {
                assert_eq!(
                    entry.value(slot),
                    expected[&entry.facts.name].value(slot),
                    "{target} {}",
                    slot.id()
                );
            }
            kernels += 1;
        }
    }
    println!("llvm-objdump's directives: {kernels} descriptors with the bytes that it read");
}
