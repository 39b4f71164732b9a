//! The processor table against the newest LLVM.

use std::process::Command;

use kdscope_binary as binary;
use kdscope_conformance::{Compiler, LLVM_23, clang_23};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::{Processor, Target};

/// The first kernel of `source`, or clang's complaint.
fn compile(processor: &Processor, language: &str, source: &str) -> Result<Descriptor, String> {
    let cpu = format!("-mcpu={}", processor.name);
    let object = clang_23(&[&cpu, "-c", "-O1", "-x", language], source.as_bytes())?;
    let kernel = binary::read(&object).descriptors().next().cloned();
    kernel.ok_or("the kernel was left out".into())
}

/// The number in clang's "exceeds limit (N)".
fn limit(complaint: &str) -> u32 {
    let (_, rest) = complaint.split_once("exceeds limit (").expect(complaint);
    rest.split(')').next().unwrap().parse().unwrap()
}

#[test]
fn every_processor_of_the_newest_llvm_is_known() {
    let output = Command::new(format!("{LLVM_23}/bin/clang-23"))
        .args([
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            "--print-supported-cpus",
        ])
        .output()
        .expect("clang 23; use `make conformance`");
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let names = text.lines().filter_map(|line| line.strip_prefix('\t'));
    // "generic" and "generic-hsa" stand for no processor, and give no mach value.
    let mut known: Vec<_> = names
        .filter(|name| !name.starts_with("generic"))
        .map(|name| {
            Processor::named(name)
                .unwrap_or_else(|| panic!("{name} is not known"))
                .name
        })
        .collect();
    known.sort_unstable();
    known.dedup();
    assert_eq!(known.len(), Compiler::Clang23.processors().count());
}

#[test]
fn each_wave_size_is_one_that_the_back_end_compiles_with_our_granule() {
    for processor in Compiler::Clang23.processors() {
        for (lanes, other) in [(32, 64), (64, 32)] {
            let source = format!(
                r#"define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="256,256"
                    "target-features"="+wavefrontsize{lanes},-wavefrontsize{other}" {{
                    call void asm sideeffect "", "~{{v20}}"()
                    ret void
                }}"#
            );
            let case = format!("{} wave{lanes}", processor.name);
            let kernel = compile(processor, "ir", &source);
            assert_eq!(
                kernel.is_ok(),
                processor.wave_sizes().contains(&lanes),
                "{case}"
            );
            if let Ok(kernel) = kernel {
                assert_eq!(kernel.target, Target::new(processor), "{case}");
                let field = kernel.get("compute_pgm_rsrc1.granulated_workitem_vgpr_count");
                let granule = processor.vgpr_encoding_granule(lanes);
                assert_eq!(field, Some((20 / granule).into()), "{case}");
            }
        }
    }
}

#[test]
fn the_limits_are_those_that_clang_enforces() {
    let lds = "@l = internal addrspace(3) global [9000000 x i8] poison
        define amdgpu_kernel void @k() {
            store volatile i8 0, ptr addrspace(3) @l
            ret void
        }";
    let scratch = r#"define amdgpu_kernel void @k() {
            %a = alloca [9000000 x i8], addrspace(5)
            call void asm sideeffect "", "v"(ptr addrspace(5) %a)
            ret void
        }"#;
    for processor in Compiler::Clang23.processors() {
        let limits = [lds, scratch].map(|it| limit(&compile(processor, "ir", it).unwrap_err()));
        let per_lane = processor.max_scratch_per_wave() / processor.wave_sizes()[0];
        assert_eq!(
            limits,
            [processor.max_lds(), per_lane],
            "{}",
            processor.name
        );
    }
}
