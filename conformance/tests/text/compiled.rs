//! Whole assembly files, as compilers write them, against their objects.

use kdscope_conformance::Compiler;

use super::*;

pub const KERNELS: &str = include_str!("../../../core/tests/fixtures/text/source/kernels.ll");
const SHADERS: &str = include_str!("../../../core/tests/fixtures/text/source/shaders.ll");
const PREFETCH: &str = "compute_pgm_rsrc3.inst_pref_size";

/// The assembly and the object from the compiler of that assembler's LLVM.
pub fn compile(assembler: &str, target: Target, os: &str, source: &str) -> (String, Vec<u8>) {
    let compiler = if assembler == NEWEST {
        Compiler::Clang23
    } else {
        Compiler::Llc22
    };
    compiler.compile(os, target.processor, xnack_feature(target), source)
}

/// Reads the assembly with no options, and compares it with an object made of the same code.
///
/// Returns the number of descriptors, and of those whose prefetch size the text leaves to the assembler.
fn assert_same(source: &str, object: &[u8]) -> (usize, usize) {
    let mut ours = text::read(source, &Options::default())
        .unwrap_or_else(|error| panic!("{error}:\n{source}"))
        .descriptors;
    let mut theirs: Vec<Descriptor> = binary::read(object).descriptors().cloned().collect();
    for all in [&mut ours, &mut theirs] {
        all.sort_by_key(|each| (each.facts.name.clone(), each.layout()));
    }
    let mut partly_known = 0;
    for (ours, theirs) in ours.iter_mut().zip(&theirs) {
        if let (None, Some(size)) = (ours.get(PREFETCH), theirs.get(PREFETCH)) {
            assert!(source.contains("instprefsize("));
            ours.set(PREFETCH, size).unwrap();
            partly_known += 1;
        }
    }
    let summary = |each: &Descriptor| {
        let facts = each.facts.clone();
        (
            facts.name,
            each.hex(),
            each.target.processor.name,
            facts.wave_size,
            facts.metadata,
        )
    };
    assert_eq!(
        ours.iter().map(summary).collect::<Vec<_>>(),
        theirs.iter().map(summary).collect::<Vec<_>>(),
        "{source}"
    );
    (ours.len(), partly_known)
}

#[test]
fn whole_files_of_kernels_read_as_they_assemble() {
    for tool in ASSEMBLERS {
        let (mut count, mut partly_known) = (0, 0);
        for target in targets(tool) {
            let source = compile(tool, target, "amdhsa", KERNELS).0;
            // clang 23 writes this instruction for gfx13, and then refuses to assemble it.
            let source = source.replace("s_wait_bvhcnt", "s_nop");
            let object = run(tool, &flags(target, "amdhsa"), &source)
                .unwrap_or_else(|error| panic!("{target}: {error}"));
            let counts = assert_same(&source, &object);
            (count, partly_known) = (count + counts.0, partly_known + counts.1);
        }
        println!(
            "{tool}, whole files: {count} kernels identical, {partly_known} of them but for an unknown prefetch size"
        );
    }
}

#[test]
fn whole_files_of_shaders_read_as_the_compiler_writes_their_objects() {
    let with_note = |name, note| format!("{SHADERS}!{name} = !{{!0}}\n!0 = !{{{note}}}\n");
    let legacy = with_note("amdgpu.pal.metadata", "i32 11274, i32 0");
    let named = with_note(
        "amdgpu.pal.metadata.msgpack",
        r#"!"\82\B0amdpal.pipelines\91\80\AEamdpal.version\92\03\00""#,
    );
    let sources = [
        ("mesa3d", SHADERS),
        ("amdpal", SHADERS),
        ("amdpal", &legacy),
        ("amdpal", &named),
        ("amdpal", KERNELS),
    ];
    for tool in ASSEMBLERS {
        let mut count = 0;
        let typical = Family::ALL
            .iter()
            .map(|&family| Target::new(Processor::typical(family)));
        for target in typical.filter(|target| targets(tool).contains(target)) {
            for (os, source) in sources {
                let (assembly, object) = compile(tool, target, os, source);
                count += assert_same(&assembly, &object).0;
            }
        }
        println!("{tool}, whole files: {count} shaders identical");
    }
}
