//! Occupancy and starting registers against what llc says of its own kernels.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use kdscope_conformance::llvm;
use kdscope_core::analysis::{Severity, check, occupancy, resources, starting_registers};
use kdscope_core::binary;
use kdscope_core::descriptor::Descriptor;
use kdscope_core::target::{Agprs, Family, Processor};

const KERNELS_A_CONFIGURATION: usize = 16;

/// Each processor that LLVM 22 knows, in each wave size and in both WGP and CU mode.
fn configurations() -> Vec<(&'static Processor, u32, bool)> {
    let mut all = Vec::new();
    for processor in Processor::all()
        .iter()
        .filter(|p| kdscope_conformance::is_in_llvm_22(p))
    {
        for &lanes in processor.wave_sizes() {
            all.push((processor, lanes, false));
            if processor.has_wgp_mode() {
                all.push((processor, lanes, true));
            }
        }
    }
    all
}

/// The assembly text, and the descriptors of the object file in the order of the kernels `k0`, `k1` and so on.
fn compile(
    (processor, lanes, cu_mode): (&Processor, u32, bool),
    source: &str,
) -> (String, Vec<Descriptor>) {
    let cpu = format!("-mcpu={}", processor.name);
    let features = format!(
        "-mattr=+wavefrontsize{lanes}{}",
        if cu_mode { ",+cumode" } else { "" }
    );
    let run = |kind| {
        let arguments = [
            "-mtriple=amdgcn-amd-amdhsa",
            &cpu,
            &features,
            kind,
            "-o",
            "-",
        ];
        llvm("llc-22", &arguments, source.as_bytes())
            .unwrap_or_else(|error| panic!("{cpu}: {error}\n{source}"))
    };
    let mut descriptors: Vec<_> = binary::read(&run("-filetype=obj"))
        .descriptors()
        .cloned()
        .collect();
    descriptors.sort_by_key(|descriptor| descriptor.facts.name[1..].parse::<usize>().unwrap());
    (
        String::from_utf8(run("-filetype=asm")).unwrap(),
        descriptors,
    )
}

fn random_kernel(random: &mut Rng, index: usize, processor: &Processor, lanes: u32) -> String {
    let size = match random.u8(..3) {
        0 => random.u32(1..=1024),
        1 => lanes << random.u32(..5),
        _ => lanes * random.u32(1..=8),
    };
    // Room for the work-group even on two SIMDs, so that llc need not refuse the registers.
    let granule = processor.vgpr_allocation_granule(lanes);
    let simds = if processor.has_wgp_mode() { 2 } else { 4 };
    let room =
        processor.total_vgprs(lanes) / size.div_ceil(lanes).div_ceil(simds) / granule * granule;
    let has_agprs = processor.agprs() != Agprs::None && random.bool();
    let most = (if has_agprs { room / 2 } else { room }).min(256) >> random.u32(..3);
    let mut clobbers = format!(
        "~{{v{}}},~{{s{}}}",
        random.u32(..most),
        random.u32(..88) + random.u32(..3) * 4
    );
    if processor.has_sgpr_init_bug() {
        clobbers = format!("~{{v{}}}", random.u32(..most));
    }
    if has_agprs {
        write!(clobbers, ",~{{a{}}}", random.u32(..most)).unwrap();
    }
    let (mut table, mut store) = (String::new(), String::new());
    if random.bool() {
        let bytes = random.u32(1..=processor.max_lds() >> random.clone().u32(..6));
        table = format!("@lds{index} = internal addrspace(3) global [{bytes} x i8] poison\n");
        store = format!("store volatile i8 0, ptr addrspace(3) @lds{index}\n");
    }
    format!(
        "{table}define amdgpu_kernel void @k{index}() \"amdgpu-flat-work-group-size\"=\"{size},{size}\" {{\n\
        {store}call void asm sideeffect \"\", \"{clobbers}\"()\nret void\n}}\n"
    )
}

#[test]
fn occupancy_equals_llcs() {
    let mut random = Rng::with_seed(145_401);
    let (mut compared, mut families, mut limits) = (0, BTreeSet::new(), BTreeSet::new());
    for configuration @ (processor, lanes, _) in configurations() {
        let kernels: Vec<String> = (0..KERNELS_A_CONFIGURATION)
            .map(|index| random_kernel(&mut random, index, processor, lanes))
            .collect();
        let (assembly, descriptors) = compile(configuration, &kernels.concat());
        let expected: Vec<u32> = assembly
            .lines()
            .filter_map(|line| line.strip_prefix("; Occupancy: ")?.parse().ok())
            .collect();
        assert_eq!(
            (descriptors.len(), expected.len()),
            (kernels.len(), kernels.len()),
            "{configuration:?}"
        );
        for ((descriptor, waves), source) in descriptors.iter().zip(expected).zip(&kernels) {
            assert_eq!(
                resources(descriptor).occupancy,
                Some(waves),
                "{configuration:?}\n{source}"
            );
            let findings = check(descriptor);
            assert!(
                findings
                    .iter()
                    .all(|finding| finding.severity == Severity::Note),
                "{configuration:?}\n{source}{findings:?}"
            );
            limits.extend(
                occupancy(descriptor)
                    .unwrap()
                    .limits
                    .iter()
                    .map(|limit| limit.name()),
            );
            families.insert(processor.family);
            compared += 1;
        }
    }
    println!(
        "{compared} kernels in {} configurations",
        configurations().len()
    );
    assert!(compared >= 1000);
    assert_eq!((families.len(), limits.len()), (Family::ALL.len() - 2, 4));
}

/// An intrinsic that reads a starting register, its type, and what the map calls the register.
const INPUTS: [(&str, &str, &str); 6] = [
    (
        "dispatch.ptr",
        "ptr addrspace(4)",
        "dispatch packet address",
    ),
    ("dispatch.id", "i64", "dispatch id"),
    ("workgroup.id.x", "i32", "work-group id X"),
    ("workgroup.id.y", "i32", "work-group id Y"),
    ("workgroup.id.z", "i32", "work-group id Z"),
    (
        "kernarg.segment.ptr",
        "ptr addrspace(4)",
        "kernarg segment address",
    ),
];

#[test]
fn llcs_code_reads_each_input_where_the_map_puts_it() {
    let kernel = |(index, (intrinsic, kind, _)): (usize, &(&str, &str, &str))| {
        format!(
            "define amdgpu_kernel void @k{index}(i32 %n) {{\n%input = call {kind} @llvm.amdgcn.{intrinsic}()\n\
            call void asm sideeffect \"; input $0\", \"s\"({kind} %input)\nret void\n}}\n"
        )
    };
    let source: String = INPUTS.iter().enumerate().map(kernel).collect();
    for configuration in configurations()
        .into_iter()
        .filter(|&(processor, _, cu_mode)| {
            !cu_mode && processor == Processor::typical(processor.family)
        })
    {
        let (assembly, descriptors) = compile(configuration, &source);
        assert_eq!(descriptors.len(), INPUTS.len());
        for ((code, descriptor), (.., holds)) in assembly
            .split("; -- Begin function")
            .skip(1)
            .zip(&descriptors)
            .zip(INPUTS)
        {
            let map = starting_registers(descriptor);
            let register = &map
                .iter()
                .find(|row| row.holds.starts_with(holds))
                .unwrap()
                .register;
            // A trap temporary is copied or taken apart first; an SGPR is used where it lies.
            let expected = match register.starts_with("ttmp") {
                true => register[..5].to_string(),
                false => format!("; input {register}\n"),
            };
            assert!(
                code.contains(&expected),
                "{holds} is not in {register} on {configuration:?}:\n{code}"
            );
        }
    }
}
