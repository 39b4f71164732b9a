use std::collections::BTreeSet;

use kdscope_model::layout::Layout;

use super::*;

/// Each directive, its largest value, and the field that AMDGPUUsage says it sets to that very value.
#[rustfmt::skip]
const DIRECTIVES: &[(&str, u64, &str)] = &[
    ("group_segment_fixed_size", 0xffff_ffff, "group_segment_fixed_size"),
    ("private_segment_fixed_size", 0xffff_ffff, "private_segment_fixed_size"),
    ("kernarg_size", 4096, "kernarg_size"),
    ("user_sgpr_count", 31, "compute_pgm_rsrc2.user_sgpr_count"),
    ("user_sgpr_private_segment_buffer", 1, "kernel_code_properties.enable_sgpr_private_segment_buffer"),
    ("user_sgpr_dispatch_ptr", 1, "kernel_code_properties.enable_sgpr_dispatch_ptr"),
    ("user_sgpr_queue_ptr", 1, "kernel_code_properties.enable_sgpr_queue_ptr"),
    ("user_sgpr_kernarg_segment_ptr", 1, "kernel_code_properties.enable_sgpr_kernarg_segment_ptr"),
    ("user_sgpr_dispatch_id", 1, "kernel_code_properties.enable_sgpr_dispatch_id"),
    ("user_sgpr_flat_scratch_init", 1, "kernel_code_properties.enable_sgpr_flat_scratch_init"),
    ("user_sgpr_private_segment_size", 1, "kernel_code_properties.enable_sgpr_private_segment_size"),
    ("user_sgpr_kernarg_preload_length", 16, "kernarg_preload.kernarg_preload_spec_length"),
    ("user_sgpr_kernarg_preload_offset", 511, "kernarg_preload.kernarg_preload_spec_offset"),
    ("wavefront_size32", 1, "kernel_code_properties.enable_wavefront_size32"),
    ("uses_dynamic_stack", 1, "kernel_code_properties.uses_dynamic_stack"),
    ("enable_private_segment", 1, "compute_pgm_rsrc2.enable_private_segment"),
    ("system_sgpr_private_segment_wavefront_offset", 1, "compute_pgm_rsrc2.enable_private_segment"),
    ("system_sgpr_workgroup_id_x", 1, "compute_pgm_rsrc2.enable_sgpr_workgroup_id_x"),
    ("system_sgpr_workgroup_id_y", 1, "compute_pgm_rsrc2.enable_sgpr_workgroup_id_y"),
    ("system_sgpr_workgroup_id_z", 1, "compute_pgm_rsrc2.enable_sgpr_workgroup_id_z"),
    ("system_sgpr_workgroup_info", 1, "compute_pgm_rsrc2.enable_sgpr_workgroup_info"),
    ("system_vgpr_workitem_id", 3, "compute_pgm_rsrc2.enable_vgpr_workitem_id"),
    ("float_round_mode_32", 3, "compute_pgm_rsrc1.float_round_mode_32"),
    ("float_round_mode_16_64", 3, "compute_pgm_rsrc1.float_round_mode_16_64"),
    ("float_denorm_mode_32", 3, "compute_pgm_rsrc1.float_denorm_mode_32"),
    ("float_denorm_mode_16_64", 3, "compute_pgm_rsrc1.float_denorm_mode_16_64"),
    ("dx10_clamp", 1, "compute_pgm_rsrc1.enable_dx10_clamp"),
    ("ieee_mode", 1, "compute_pgm_rsrc1.enable_ieee_mode"),
    ("round_robin_scheduling", 1, "compute_pgm_rsrc1.wg_rr_en"),
    ("fp16_overflow", 1, "compute_pgm_rsrc1.fp16_ovfl"),
    ("workgroup_processor_mode", 1, "compute_pgm_rsrc1.wgp_mode"),
    ("memory_ordered", 1, "compute_pgm_rsrc1.mem_ordered"),
    ("forward_progress", 1, "compute_pgm_rsrc1.fwd_progress"),
    ("tg_split", 1, "compute_pgm_rsrc3.tg_split"),
    ("shared_vgpr_count", 15, "compute_pgm_rsrc3.shared_vgpr_count"),
    ("inst_pref_size", 63, "compute_pgm_rsrc3.inst_pref_size"),
    ("named_barrier_count", 7, "compute_pgm_rsrc3.named_bar_cnt"),
    ("exception_fp_ieee_invalid_op", 1, "compute_pgm_rsrc2.enable_exception_ieee_754_fp_invalid_operation"),
    ("exception_fp_denorm_src", 1, "compute_pgm_rsrc2.enable_exception_fp_denormal_source"),
    ("exception_fp_ieee_div_zero", 1, "compute_pgm_rsrc2.enable_exception_ieee_754_fp_division_by_zero"),
    ("exception_fp_ieee_overflow", 1, "compute_pgm_rsrc2.enable_exception_ieee_754_fp_overflow"),
    ("exception_fp_ieee_underflow", 1, "compute_pgm_rsrc2.enable_exception_ieee_754_fp_underflow"),
    ("exception_fp_ieee_inexact", 1, "compute_pgm_rsrc2.enable_exception_ieee_754_fp_inexact"),
    ("exception_int_div_zero", 1, "compute_pgm_rsrc2.enable_exception_int_divide_by_zero"),
    ("reserve_vcc", 1, ""),
    ("reserve_flat_scratch", 1, ""),
    ("reserve_xnack_mask", 1, ""),
];

type Lines = Vec<(&'static str, u64)>;

/// The number in one of several spellings.
fn spelt(value: u64, random: &mut fastrand::Rng) -> String {
    let other = random.u64(1..100);
    match random.u8(..8) {
        0 => format!("{value:#x}"),
        1 => format!("{} - {other}", value + other),
        2 => format!("max({value}, -{other}) // comment"),
        3 => format!("({value} << 3 | {}) / 8", other % 8),
        _ => value.to_string(),
    }
}

fn block(index: usize, lines: &Lines, random: &mut fastrand::Rng) -> String {
    let line = |&(name, value): &(&str, u64)| format!(".amdhsa_{name} {}\n", spelt(value, random));
    let lines: String = lines.iter().map(line).collect();
    format!(".rodata\n.amdhsa_kernel k{index}\n{lines}.end_amdhsa_kernel\n")
}

/// Assembles the blocks both ways, and returns the assembler's descriptors.
fn agree(
    tool: &str,
    target: Target,
    all: &[Lines],
    random: &mut fastrand::Rng,
) -> Vec<Option<Descriptor>> {
    let blocks: Vec<String> = all
        .iter()
        .enumerate()
        .map(|(index, lines)| block(index, lines, random))
        .collect();
    let theirs = assemble(tool, &flags(target, "amdhsa"), &blocks);
    for (block, theirs) in blocks.iter().zip(&theirs) {
        let user_sgprs = theirs
            .as_ref()
            .and_then(|theirs| theirs.get("compute_pgm_rsrc2.user_sgpr_count"));
        if tool != NEWEST && user_sgprs > Some(target.processor.max_user_sgprs().into()) {
            // LLVM 23 refuses this, but our exports for LLVM 22 could hold it.
            compare(block, target, None);
            let export = format!("// kdscope: kernel-descriptor for {target}\n{block}");
            compare(&export, target, theirs.as_ref());
        } else {
            compare(block, target, theirs.as_ref());
        }
    }
    theirs
}

/// The count that a field reads as: the 40 of "40 VGPRs".
fn amount(descriptor: &Descriptor, id: &str) -> u64 {
    let meaning = descriptor.meaning(&descriptor.slot(id).unwrap());
    meaning.split(' ').next().unwrap().parse().expect(&meaning)
}

fn assert_fields(descriptor: &Descriptor, lines: &Lines) {
    let processor = descriptor.target.processor;
    for &(name, value) in lines {
        let holds = match name {
            "accum_offset" => amount(descriptor, "compute_pgm_rsrc3.accum_offset") == value,
            "next_free_vgpr" => {
                let granule = processor
                    .vgpr_encoding_granule(descriptor.wave_size())
                    .into();
                amount(
                    descriptor,
                    "compute_pgm_rsrc1.granulated_workitem_vgpr_count",
                ) == value.max(1).next_multiple_of(granule)
            }
            "next_free_sgpr" if processor.allocates_sgprs() && !processor.has_sgpr_init_bug() => {
                let preloads = descriptor
                    .get("kernarg_preload.kernarg_preload_spec_length")
                    .is_some_and(|length| length > 0);
                let user = descriptor
                    .get("compute_pgm_rsrc2.user_sgpr_count")
                    .filter(|_| preloads);
                let least = value.max(user.unwrap_or(0));
                (least..least + 14).contains(&amount(
                    descriptor,
                    "compute_pgm_rsrc1.granulated_wavefront_sgpr_count",
                ))
            }
            "named_barrier_count" if value > 7 => true,
            _ => match DIRECTIVES
                .iter()
                .find(|row| row.0 == name && !row.2.is_empty())
            {
                Some(row) => descriptor.get(row.2) == Some(value),
                None => true,
            },
        };
        assert!(
            holds,
            "{name} {value} on {}: {}",
            descriptor.target,
            descriptor.hex()
        );
    }
}

#[test]
fn random_directives_assemble_and_decode_as_clang_23_has_them() {
    compare_random_directives(NEWEST);
}

#[test]
fn random_directives_assemble_and_decode_as_llvm_mc_22_has_them() {
    compare_random_directives("llvm-mc-22");
}

fn compare_random_directives(tool: &str) {
    let mut random = fastrand::Rng::with_seed(22);
    let (mut accepted, mut refused) = (0, 0);
    for target in targets(tool) {
        let is_unified = target.processor.agprs() == kdscope_model::target::Agprs::Unified;
        let required = |vgprs, sgprs, offset| {
            let lines = [
                ("next_free_vgpr", vgprs),
                ("next_free_sgpr", sgprs),
                ("accum_offset", offset),
            ];
            lines[..2 + usize::from(is_unified)].to_vec()
        };
        // The assembler says which directives the processor has, and where the counts end.
        let alone = |name, value| [required(8, 8, 4), vec![(name, value)]].concat();
        let xnack = u64::from(target.xnack.may_be_on());
        let mut edges: Vec<Lines> = DIRECTIVES
            .iter()
            .map(|row| alone(row.0, if row.0.ends_with("mask") { xnack } else { 1 }))
            .collect();
        edges.extend([
            alone("accum_offset", 4),
            vec![("next_free_vgpr", 1)],
            required(1, 1, 4)[..2].to_vec(),
        ]);
        edges.extend(
            [0, 90, 91, 96, 97, 100, 101, 102, 103, 104, 105].map(|sgprs| required(1, sgprs, 4)),
        );
        edges.extend([0, 256, 257, 512, 513, 1024, 1025].map(|vgprs| required(vgprs, 1, 4)));
        let outcomes = agree(tool, target, &edges, &mut random);
        let supported: Vec<_> = DIRECTIVES
            .iter()
            .zip(&outcomes)
            .filter(|pair| pair.1.is_some())
            .map(|pair| pair.0)
            .collect();

        let mut random_lines = || {
            let vgprs = random.u64(..=260);
            let mut lines = required(vgprs, random.u64(..=104), random.u64(1..=vgprs / 4 + 1) * 4);
            for &&(name, most, _) in &supported {
                let value = match random.u8(..) {
                    0 => most + random.u64(1..=most * 3),
                    1..128 => continue,
                    _ if name.ends_with("mask") => xnack,
                    _ if name == "user_sgpr_count" && random.bool() => 16,
                    _ if name.ends_with("preload_length") && random.bool() => random.u64(..4),
                    _ => random.u64(..=most),
                };
                lines.push((name, value));
            }
            random.shuffle(&mut lines);
            lines
        };
        let all: Vec<Lines> = (0..100).map(|_| random_lines()).collect();
        let theirs = agree(tool, target, &all, &mut random);
        assert!(
            theirs.iter().flatten().count() >= 20,
            "too few blocks are valid on {target}"
        );
        for (theirs, lines) in theirs.iter().zip(&all).chain(outcomes.iter().zip(&edges)) {
            *(if theirs.is_some() {
                &mut accepted
            } else {
                &mut refused
            }) += 1;
            theirs
                .iter()
                .for_each(|descriptor| assert_fields(descriptor, lines));
        }
    }
    println!(
        "{tool}, directives on {} targets: {accepted} blocks identical, {refused} refused by both",
        targets(tool).len()
    );
}

#[test]
fn symbols_and_register_counts_resolve_as_in_llvm() {
    let target = "gfx1010".parse().unwrap();
    let block = |index: usize, line: &str| {
        format!(
            ".amdhsa_kernel k{index}\n{line}\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
        )
    };
    let later = |(index, row): (usize, &(&str, u64, &str))| {
        block(index, &format!(".amdhsa_{} n{index}", row.0)) + &format!(".set n{index}, 1\n")
    };
    let mut blocks: Vec<String> = DIRECTIVES.iter().enumerate().map(later).collect();
    let counted = block(blocks.len(), "").replace("vgpr 1", "vgpr .amdgcn.next_free_vgpr");
    blocks.push(format!(
        "base = 30\nv_mov_b32 v3, 0\nglobal_load_dwordx4 v[base:base+3], v[0:1], off\n{counted}"
    ));
    for tool in ASSEMBLERS {
        let theirs = assemble(tool, &flags(target, "amdhsa"), &blocks);
        for (block, theirs) in blocks.iter().zip(theirs) {
            compare(block, target, theirs.as_ref());
        }
    }
}

#[test]
fn features_on_the_command_line_change_the_defaults() {
    for (processor, feature, line) in [
        ("gfx1030", "+wavefrontsize64", ""),
        ("gfx1100", "+cumode", ""),
        ("gfx90a", "+tgsplit", ".amdhsa_accum_offset 4"),
    ] {
        let flags = [
            "-triple=amdgcn-amd-amdhsa".into(),
            format!("-mcpu={processor}"),
            format!("-mattr={feature}"),
            "-filetype=obj".into(),
        ];
        let for_clang: Vec<String> = flags.iter().flat_map(|flag| clang_flags(flag)).collect();
        for (tool, command) in [
            ("llvm-mc-22", flags.join(" ")),
            (NEWEST, for_clang.join(" ")),
        ] {
            let source = format!(
                "// {tool} {command}\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 33\n.amdhsa_next_free_sgpr 1\n{line}\n.end_amdhsa_kernel\n"
            );
            let theirs = by_name(&run(tool, &flags, &source).unwrap());
            compare(&source, processor.parse().unwrap(), theirs.get("k"));
        }
    }
}

/// The whole strings in LLVM's library, some of which its printer indents or follows with a space.
fn strings_of_newest_llvm(start: &str) -> BTreeSet<String> {
    let library = std::fs::read(format!("{LLVM_23}/lib/libLLVM-23.so")).unwrap();
    let strings = library.split(|&byte| byte == 0).map(<[u8]>::trim_ascii);
    let is_name = |name: &&str| {
        name[1..]
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_.".contains(c))
    };
    strings
        .filter(|string| string.starts_with(start.as_bytes()))
        .filter_map(|string| str::from_utf8(string).ok().filter(is_name))
        .map(String::from)
        .collect()
}

#[test]
fn the_newest_llvm_knows_no_directive_that_we_do_not() {
    let rows = Layout::KernelDescriptor
        .table()
        .iter()
        .flat_map(|word| word.fields);
    let ours: BTreeSet<String> = rows
        .flat_map(|row| row.directives)
        .map(|&name| name.into())
        .collect();
    let mut theirs = strings_of_newest_llvm(".amdhsa_");
    // The library also has the directives around a block, and pieces of names that were compiled into comparisons.
    let target = "gfx1250".parse().unwrap();
    theirs.retain(|name| {
        let is_unknown = |error: String| error.contains("unknown .amdhsa_kernel directive");
        let block = format!(".amdhsa_kernel k\n{name} 1\n.end_amdhsa_kernel\n");
        ours.contains(name) || !run(NEWEST, &flags(target, "amdhsa"), &block).is_err_and(is_unknown)
    });
    assert_eq!(theirs, ours);

    let compared = DIRECTIVES.iter().map(|row| row.0);
    let compared = compared.chain(["next_free_vgpr", "next_free_sgpr", "accum_offset"]);
    assert_eq!(
        theirs,
        compared.map(|name| format!(".amdhsa_{name}")).collect()
    );
}

#[test]
fn every_subarchitecture_in_a_triple_names_clangs_processor() {
    let mut names = strings_of_newest_llvm("amdgpu");
    names.retain(|name| name["amdgpu".len()..].starts_with(|c: char| c.is_ascii_digit()));
    assert!(names.len() > 60);
    for name in names {
        let flag = format!("--target={name}-amd-amdhsa");
        let arguments = [&flag, "-S", "-x", "ir"];
        let assembly = kdscope_conformance::clang_23(&arguments, b"").unwrap();
        let assembly = String::from_utf8(assembly).unwrap();
        let ours = text::read(&format!("clang {flag}\nrsrc1=0x40"), &Options::default());
        let processor = ours.unwrap().descriptors[0].target.processor.name;
        let directive = format!(".amdgcn_target \"{name}-amd-amdhsa-unknown-{processor}\"");
        assert!(assembly.contains(&directive), "{directive}:\n{assembly}");
    }
}
