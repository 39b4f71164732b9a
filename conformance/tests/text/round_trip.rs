use std::collections::BTreeSet;

use kdscope_conformance::corpus_folder;
use kdscope_export::{self as export, Format};
use kdscope_model::layout::{Layout, Role};

use super::*;

/// How many descriptors came back identical, and how many were declared inexact for each reason.
#[derive(Debug, Default)]
struct Tally {
    identical: usize,
    inexact: BTreeMap<String, usize>,
}

/// The flags of the command that the export gives in a comment.
fn command(export: &str) -> Vec<String> {
    let line = export
        .lines()
        .find_map(|line| line.strip_prefix("// llvm-mc "))
        .unwrap();
    line.split(' ').map(String::from).collect()
}

/// Exports descriptors of one target and layout, and has them assembled all at once.
fn round_trip(tool: &str, mut all: Vec<Descriptor>, tally: &mut Tally) {
    let is_header = all[0].layout() == Layout::AmdKernelCode;
    let mut by_command = BTreeMap::<Vec<String>, String>::new();
    for (index, descriptor) in all.iter_mut().enumerate() {
        descriptor.facts.name = format!("k{index}");
        let export = export::to_text(descriptor, Format::Assembly);
        let marks = if is_header {
            format!(".amdgpu_hsa_kernel k{index}\n.size k{index}, 256\n")
        } else {
            String::new()
        };
        *by_command.entry(command(&export)).or_default() += &(export + &marks);
    }
    let mut back = BTreeMap::new();
    for (flags, source) in by_command {
        let object =
            run(tool, &flags, &source).unwrap_or_else(|error| panic!("{flags:?}: {error}"));
        let found = by_name(&object);
        // Without a reserve_ directive, the feature flags only set the object's target id.
        let plain: Vec<String> = flags
            .iter()
            .filter(|flag| !flag.starts_with("-mattr"))
            .cloned()
            .collect();
        if plain != flags && !is_header {
            let same = by_name(&run(tool, &plain, &source).unwrap());
            for export in source
                .split("// kdscope:")
                .skip(1)
                .filter(|export| !export.contains("reserve_"))
            {
                let name = export.split('"').nth(1).unwrap();
                assert_eq!(same[name].bytes(), found[name].bytes(), "{export}");
            }
        }
        back.extend(found);
    }
    for descriptor in &all {
        let (assembly, back) = (export::assembly(descriptor), &back[&descriptor.facts.name]);
        let mut changed = descriptor.slots();
        changed.retain(|slot| match slot.max() {
            Some(_) => descriptor.value(slot) != back.value(slot),
            None => descriptor.bytes()[slot.word.bytes()] != back.bytes()[slot.word.bytes()],
        });
        let mut changed: Vec<String> = changed.iter().map(|slot| slot.id()).collect();
        changed.retain(|id| is_header || id != "kernel_code_entry_byte_offset");
        assert_eq!(
            assembly.exact,
            changed.is_empty(),
            "{changed:?}\n{}",
            assembly.text()
        );
        // From gfx10 on llvm-mc 22 spoils this bit of every header, which the caveat says.
        changed.retain(|id| {
            !is_header || id != "compute_pgm_rsrc2.reserved_31" || assembly.lost.contains(id)
        });
        assert_eq!(assembly.lost, changed, "{}", assembly.text());
        if assembly.exact {
            tally.identical += 1;
        } else {
            *tally.inexact.entry(changed.join(" ")).or_default() += 1;
        }
    }
}

fn random_descriptor(layout: Layout, target: Target, random: &mut fastrand::Rng) -> Descriptor {
    let mut descriptor = Descriptor::new(layout, target, vec![0; layout.size().unwrap()]).unwrap();
    for slot in descriptor.slots() {
        let is_usual = slot.field.role == Role::Compiler
            && (!slot.field.directives.is_empty() || layout == Layout::AmdKernelCode);
        if let Some(max) = slot
            .max()
            .filter(|_| random.u8(..) < if is_usual { 128 } else { 3 })
        {
            descriptor.write(slot.bits(), random.u64(..=max)).unwrap();
        }
    }
    descriptor
}

#[test]
fn random_descriptors_come_back_identical_or_were_declared_inexact() {
    ASSEMBLERS.into_iter().for_each(random_round_trips);
}

fn random_round_trips(tool: &str) {
    let mut random = fastrand::Rng::with_seed(9);
    let mut tally = Tally::default();
    for target in targets(tool) {
        round_trip(
            tool,
            (0..60)
                .map(|_| random_descriptor(Layout::KernelDescriptor, target, &mut random))
                .collect(),
            &mut tally,
        );
        if !target.processor.wave_sizes().contains(&32) && target == Target::new(target.processor) {
            round_trip(
                tool,
                (0..20)
                    .map(|_| random_descriptor(Layout::AmdKernelCode, target, &mut random))
                    .collect(),
                &mut tally,
            );
        }
    }
    let inexact: usize = tally.inexact.values().sum();
    assert!(tally.identical > 500 && inexact > 500);
    println!(
        "{tool}, random descriptors: {} identical, {inexact} declared inexact",
        tally.identical
    );
}

#[test]
fn compiled_kernels_come_back_identical() {
    for tool in ASSEMBLERS {
        let mut tally = Tally::default();
        for target in targets(tool) {
            let object = compiled::compile(tool, target, "amdhsa", compiled::KERNELS).1;
            round_trip(tool, by_name(&object).into_values().collect(), &mut tally);
        }
        assert_eq!(tally.inexact, BTreeMap::new());
        println!("{tool}, compiled kernels: {} identical", tally.identical);
    }
}

#[test]
fn released_descriptors_come_back_identical_or_were_declared_inexact() {
    let mut groups = BTreeMap::<(String, Layout), Vec<Descriptor>>::new();
    let mut seen = BTreeSet::new();
    let mut files = 0;
    for entry in std::fs::read_dir(corpus_folder()).unwrap() {
        let Ok(file) = std::fs::read(entry.unwrap().path()) else {
            continue;
        };
        let objects = binary::Scan::new(file.len() as u64, binary::Detail::Names)
            .over(&file)
            .filter_map(|item| match item {
                binary::Item::Object(object) => Some(object),
                _ => None,
            });
        let mut found = false;
        for kernel in objects.flat_map(|object| object.kernels) {
            let (mut descriptor, key) = (
                kernel.descriptor.clone(),
                (
                    kernel.descriptor.target.to_string(),
                    kernel.descriptor.layout(),
                ),
            );
            if key.1 == Layout::KernelDescriptor {
                descriptor.set("kernel_code_entry_byte_offset", 0).unwrap();
            }
            if seen.insert((key.clone(), descriptor.hex())) {
                groups.entry(key).or_default().push(descriptor);
            }
            found = true;
        }
        files += usize::from(found);
    }
    assert!(files >= 6);
    for tool in ASSEMBLERS {
        let mut tally = Tally::default();
        for group in groups.values() {
            round_trip(tool, group.clone(), &mut tally);
        }
        println!(
            "{tool}, {files} released libraries, {} distinct descriptors: {tally:?}",
            seen.len()
        );
    }
}

#[test]
fn data_directives_and_register_lists_assemble_to_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(5);
    let target = "gfx1100".parse().unwrap();
    let bytes = (0..64).map(|_| random.u8(..)).collect();
    let mut descriptor = Descriptor::new(Layout::KernelDescriptor, target, bytes).unwrap();
    descriptor.facts.name = "a \"name\"\n*/ <b>".into();
    let assembled = |descriptor: &Descriptor, format, os| {
        let object = run(
            "llvm-mc-22",
            &flags(target, os),
            &export::to_text(descriptor, format),
        )
        .unwrap();
        by_name(&object)
            .into_values()
            .map(|each| each.hex())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        assembled(&descriptor, Format::Data, "amdhsa"),
        [descriptor.hex()]
    );
    assert_eq!(assembled(&descriptor, Format::Assembly, "amdhsa").len(), 1);
    for (source, format, os) in [
        ("11274: 5\n11275: 1024", Format::PalMetadata, "amdpal"),
        (".long 45100, 1024, 8, 0", Format::LongPairs, "mesa3d"),
    ] {
        let shader = ours(source, target).unwrap();
        assert_eq!(assembled(&shader, format, os), [shader.hex()]);
    }
}

#[test]
fn filecheck_lines_match_llvm_objdump_and_the_c_array_compiles() {
    let source = include_str!("../../../core/tests/fixtures/text/source/demo.s");
    let target = "gfx942:xnack-".parse().unwrap();
    let object = run("llvm-mc-22", &flags(target, "amdhsa"), source).unwrap();
    let rows = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &rows,
        llvm("llvm-objdump-22", &["-s", "-j", ".rodata"], &object).unwrap(),
    )
    .unwrap();
    let check = |text| {
        let lines = export::to_text(&ours(text, target).unwrap(), Format::FileCheck);
        llvm(
            "FileCheck-22",
            &["--input-file", rows.path().to_str().unwrap()],
            lines.as_bytes(),
        )
        .is_ok()
    };
    assert_eq!(
        [source, "rsrc1=0xaf0084", "rsrc1=0xaf0085"].map(check),
        [true, true, false]
    );
    let array = export::to_text(&ours(source, target).unwrap(), Format::CArray);
    llvm("clang-22", &["-fsyntax-only", "-x", "c"], array.as_bytes()).unwrap();
}
