//! Occupancy and starting registers against what LLVM says of its own kernels.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use kdscope_binary as binary;
use kdscope_conformance::Compiler;
use kdscope_model::analysis::{Occupancy, Severity, check, occupancy, starting_registers};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::{Agprs, Family, Processor};

const KERNELS_A_CONFIGURATION: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Configuration {
    compiler: Compiler,
    os: &'static str,
    processor: &'static Processor,
    lanes: u32,
    cu_mode: bool,
}

/// Each processor that the compiler knows, in each wave size and in both WGP and CU mode.
fn configurations(compiler: Compiler, os: &'static str) -> Vec<Configuration> {
    let mut all = Vec::new();
    for processor in compiler.processors() {
        // clang refuses wave64 on gfx13, though its back end has it; see `processors.rs`.
        let sizes = if processor.family == Family::Gfx13 {
            &[32]
        } else {
            processor.wave_sizes()
        };
        for &lanes in sizes {
            let usual = Configuration {
                compiler,
                os,
                processor,
                lanes,
                cu_mode: false,
            };
            all.push(usual);
            // Nothing in a file for gfx13 shows CU mode.
            if processor.has_wgp_mode() && processor.family != Family::Gfx13 {
                all.push(Configuration {
                    cu_mode: true,
                    ..usual
                });
            }
        }
    }
    all
}

/// The assembly text, and the descriptors of the object file in the order of the kernels `k0`, `k1` and so on.
fn compile(configuration: Configuration, source: &str) -> (String, Vec<Descriptor>) {
    let Configuration {
        compiler,
        os,
        processor,
        lanes,
        cu_mode,
    } = configuration;
    let mode = if cu_mode { ",+cumode" } else { "" };
    let features = format!("+wavefrontsize{lanes}{mode}");
    let (assembly, object) = compiler.compile(os, processor, &features, source);
    let contents = binary::read(&object);
    // Mesa gets each kernel's registers as a list too.
    let kernels = contents
        .descriptors()
        .filter(|it| it.layout().size().is_some());
    let mut descriptors: Vec<_> = kernels.cloned().collect();
    descriptors.sort_by_key(|descriptor| descriptor.facts.name[1..].parse::<usize>().unwrap());
    (assembly, descriptors)
}

/// A kernel's source, and its work-group size.
fn random_kernel(
    random: &mut Rng,
    index: usize,
    processor: &Processor,
    lanes: u32,
) -> (String, u32) {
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
    let source = format!(
        "{table}define amdgpu_kernel void @k{index}() \"amdgpu-flat-work-group-size\"=\"{size},{size}\" {{\n\
        {store}call void asm sideeffect \"\", \"{clobbers}\"()\nret void\n}}\n"
    );
    (source, size)
}

/// Holds `figure` against the compiler's comment on random kernels. Returns our results.
fn compare(configurations: &[Configuration], figure: fn(&Occupancy) -> u32) -> Vec<Occupancy> {
    let mut random = Rng::with_seed(145_401);
    let mut results = Vec::new();
    for &configuration in configurations {
        let Configuration {
            processor, lanes, ..
        } = configuration;
        let (kernels, sizes): (Vec<String>, Vec<u32>) = (0..KERNELS_A_CONFIGURATION)
            .map(|index| random_kernel(&mut random, index, processor, lanes))
            .collect();
        let (assembly, mut descriptors) = compile(configuration, &kernels.concat());
        for (descriptor, size) in descriptors.iter_mut().zip(sizes) {
            // Without metadata, nothing in the file gives the size.
            let facts = &mut descriptor.facts;
            facts.launch.workgroup_size = facts.metadata.is_none().then_some(size);
        }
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
            let result = occupancy(descriptor).unwrap();
            assert_eq!(figure(&result), waves, "{configuration:?}\n{source}");
            let findings = check(descriptor);
            assert!(
                findings
                    .iter()
                    .all(|finding| finding.severity == Severity::Note),
                "{configuration:?}\n{source}{findings:?}"
            );
            results.push(result);
        }
    }
    println!(
        "{} kernels in {} configurations",
        results.len(),
        configurations.len()
    );
    results
}

#[test]
fn occupancy_equals_clang_23s() {
    let results = compare(&configurations(Compiler::Clang23, "amdhsa"), |it| it.waves);
    let limits = results.iter().flat_map(|result| &result.limits);
    let limits: BTreeSet<_> = limits.map(|limit| limit.name()).collect();
    assert!(results.len() >= 1000 && limits.len() == 4);
}

#[test]
fn mesas_kernels_have_no_trap_handler() {
    let mut configurations = configurations(Compiler::Clang23, "mesa3d");
    configurations
        .retain(|it| it.processor.family <= Family::Gfx9 && it.processor.agprs() == Agprs::None);
    assert!(compare(&configurations, |it| it.waves).len() > 100);
}

#[test]
fn the_older_figure_equals_llc_22s() {
    let older = |it: &Occupancy| it.older_llvm_waves.unwrap_or(it.waves);
    let results = compare(&configurations(Compiler::Llc22, "amdhsa"), older);
    let differing = results
        .iter()
        .filter(|it| it.older_llvm_waves.is_some())
        .count();
    println!("{differing} differ from LLVM 23's");
    assert!(results.len() >= 1000 && differing > 0);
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
fn compiled_code_reads_each_input_where_the_map_puts_it() {
    let kernel = |(index, (intrinsic, kind, _)): (usize, &(&str, &str, &str))| {
        format!(
            "define amdgpu_kernel void @k{index}(i32 %n) {{\n%input = call {kind} @llvm.amdgcn.{intrinsic}()\n\
            call void asm sideeffect \"; input $0\", \"s\"({kind} %input)\nret void\n}}\n"
        )
    };
    let source: String = INPUTS.iter().enumerate().map(kernel).collect();
    let mut all = [Compiler::Llc22, Compiler::Clang23]
        .map(|it| configurations(it, "amdhsa"))
        .concat();
    all.retain(|it| !it.cu_mode && it.processor == Processor::typical(it.processor.family));
    for configuration in all {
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
