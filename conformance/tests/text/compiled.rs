use super::*;

pub const KERNELS: &str = include_str!("../../../core/tests/fixtures/text/source/kernels.ll");
const SHADERS: &str = include_str!("../../../core/tests/fixtures/text/source/shaders.ll");

pub fn llc_flags(target: Target, os: &str) -> Vec<String> {
    let mut flags = flags(target, os);
    flags[0] = flags[0].replace("-triple", "-mtriple");
    flags
}

/// Reads llc's assembly with no options, and compares it with an object made of the same code.
fn assert_same(source: &str, object: &[u8]) -> usize {
    let mut ours = text::read(source, &Options::default())
        .unwrap_or_else(|error| panic!("{error}:\n{source}"))
        .descriptors;
    let mut theirs: Vec<Descriptor> = binary::read(object).descriptors().cloned().collect();
    let summary = |all: &mut Vec<Descriptor>| {
        all.sort_by_key(|each| (each.facts.name.clone(), each.layout()));
        all.iter()
            .map(|each| {
                (
                    each.facts.name.clone(),
                    each.hex(),
                    each.target.processor.name,
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(summary(&mut ours), summary(&mut theirs), "{source}");
    ours.len()
}

#[test]
fn whole_files_of_kernels_read_as_llvm_mc_assembles_them() {
    let mut count = 0;
    for target in targets() {
        let source =
            String::from_utf8(run("llc-22", &llc_flags(target, "amdhsa")[..3], KERNELS).unwrap())
                .unwrap();
        let object = run("llvm-mc-22", &flags(target, "amdhsa"), &source)
            .unwrap_or_else(|error| panic!("{target}: {error}"));
        count += assert_same(&source, &object);
    }
    println!("llc's assembly: {count} kernels identical");
}

#[test]
fn whole_files_of_shaders_read_as_llc_writes_their_objects() {
    let mut count = 0;
    for processor in kdscope_conformance::families_in_llvm_22() {
        for os in ["amdpal", "mesa3d"] {
            let flags = llc_flags(Target::new(processor), os);
            let source = String::from_utf8(run("llc-22", &flags[..3], SHADERS).unwrap()).unwrap();
            count += assert_same(&source, &run("llc-22", &flags, SHADERS).unwrap());
        }
    }
    println!("llc's assembly: {count} shaders identical");
}
