use kdscope_model::descriptor::ProcessorSource;

use super::*;

fn block(lines: &str) -> String {
    format!(
        ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n{lines}\n.end_amdhsa_kernel\n"
    )
}

#[test]
fn a_block_gives_llvm_mcs_bytes_and_marks_its_defaults() {
    let descriptor = one(DEMO_SOURCE);
    assert_eq!(
        (descriptor.bytes(), &*descriptor.facts.name),
        (DEMO, "demo")
    );
    assert_eq!(descriptor.target.to_string(), "gfx942:xnack-");
    let is_default = |id| descriptor.is_default(&descriptor.slot(id).unwrap());
    assert!(
        is_default("compute_pgm_rsrc1.enable_ieee_mode")
            && is_default("compute_pgm_rsrc2.user_sgpr_count")
    );
    assert!(!is_default("compute_pgm_rsrc1.float_denorm_mode_32") && !is_default(SGPRS));
}

#[test]
fn whole_files_equal_the_objects_that_llc_writes() {
    let kernels = in_object(include_bytes!("../fixtures/text/kernels.o"));
    let read = paste(fixture!("kernels.s")).descriptors;
    assert_eq!(read.len(), 2);
    for (read, kernel) in read.iter().zip(&kernels) {
        assert_eq!(
            (read.hex(), read.target, &read.facts.name),
            (kernel.hex(), kernel.target, &kernel.facts.name)
        );
        assert_eq!(read.facts.metadata, kernel.facts.metadata);
        assert_eq!(
            read.facts.code_object_version,
            kernel.facts.code_object_version
        );
    }
    let (read, header) = (
        one(fixture!("v2.s")),
        &in_object(include_bytes!("../fixtures/text/v2.o"))[0],
    );
    assert_eq!(
        (read.hex(), read.target, &*read.facts.name),
        (header.hex(), header.target, "old")
    );
}

#[test]
fn fragments_leave_the_rest_unknown() {
    let lines: Vec<&str> = DEMO_SOURCE.lines().collect();
    let gap = DEMO_SOURCE.replace("  .amdhsa_kernarg_size 280", "  ...");
    for text in [
        lines[..14].join("\n"),
        lines[7..].join("\n"),
        lines[11..14].join("\n"),
        format!("k.s:12:{}\n13 | {}", lines[11], lines[12]),
        gap.replace("...", "// ..."),
        gap,
    ] {
        let fragment = one_with(&text, &on("gfx942"));
        assert_eq!(
            (fragment.get(VGPRS), fragment.get(SGPRS)),
            (Some(4), Some(2)),
            "{text}"
        );
        assert_eq!(
            fragment.get("compute_pgm_rsrc1.enable_ieee_mode"),
            None,
            "{text}"
        );
    }
    let symbolic = paste(".amdhsa_kernarg_size 8\n.amdhsa_next_free_vgpr max(k.num_vgpr, 1)");
    assert_eq!(
        (
            symbolic.descriptors[0].get("kernarg_size"),
            symbolic.descriptors[0].get(VGPRS)
        ),
        (Some(8), None)
    );
    assert!(symbolic.notes[0].contains("k.num_vgpr is not defined"));
    assert_eq!(
        paste(".amdhsa_kernarg_size 8\n.amdhsa_kernarg_size 16")
            .descriptors
            .len(),
        2
    );

    let checked = one(
        "; CHECK: .amdhsa_kernel k\n; CHECK: .amdhsa_kernarg_size 8\n; CHECK: .amdhsa_next_free_vgpr {{[0-9]+}}\n; CHECK: .end_amdhsa_kernel",
    );
    assert_eq!(
        (checked.get("kernarg_size"), checked.get(VGPRS)),
        (Some(8), None)
    );

    let old = one("float_mode = 240\nworkitem_vgpr_count = 7\ncall_convention = -1");
    assert_eq!(
        (
            old.get("workitem_vgpr_count"),
            old.get("call_convention"),
            old.get("wavefront_size")
        ),
        (Some(7), Some(0xffff_ffff), None)
    );
}

#[test]
fn directives_steer_the_assumed_processor() {
    for (lines, target) in [
        (".amdhsa_accum_offset 4", "gfx90a"),
        (
            ".amdhsa_accum_offset 4\n.amdhsa_reserve_xnack_mask 0",
            "gfx90a:xnack-",
        ),
        (
            ".amdhsa_accum_offset 4\n.amdhsa_enable_private_segment 0",
            "gfx942",
        ),
        ("", "gfx900"),
        (".amdhsa_wavefront_size32 1", "gfx1030"),
        (".amdhsa_named_barrier_count 1", "gfx1250"),
    ] {
        let descriptor = one(&block(lines));
        assert_eq!(
            (descriptor.target.to_string(), descriptor.facts.processor),
            (target.into(), ProcessorSource::Assumed)
        );
    }
    assert!(paste(fixture!("objdump-directives.txt")).notes[0].contains("do not always assemble"));
}

/// The values are llvm-mc 22's, on gfx900.
#[test]
fn expressions_follow_the_assemblers_rules() {
    #[rustfmt::skip]
    let cases = [
        ("1+2<<3", 17), ("1|2+4", 7), ("6&3*2", 6), ("(1<2)&7", 7), ("(1==1)+2", 1), ("1&&2", 1), ("-8>>60", 15), ("7/2", 3),
        ("7%4", 3), ("1!2&255", 253), ("010", 8), ("0b11", 3), ("'a'", 97), ("!0", 1), ("3^1", 2), ("4ULL", 4), ("max(-1,2)", 2),
        ("or(1,4)", 5), ("alignto(5, 4)", 8), ("extrasgprs(1,0,1)", 4), ("totalnumvgprs(3,5)", 5), ("[3]", 3),
        (".amdgcn.gfx_generation_number", 9), ("above + below", 12), ("2 /* two */ + 1", 3), ("n", 1), ("N", 2),
    ];
    for (expression, value) in cases {
        let block = block(&format!(".amdhsa_group_segment_fixed_size {expression}"));
        let text = format!(
            ".set x, 1\n.set above, x+1\n.set x, 5\nn = 1\n.equ N, 2\n{block}.set below, x*2\n.set above, 9"
        );
        assert_eq!(
            one_with(&text, &on("gfx900")).get("group_segment_fixed_size"),
            Some(value),
            "{expression}"
        );
    }
}

#[test]
fn the_assembler_counts_the_registers_that_instructions_name() {
    let kernel = ".amdhsa_kernel k\n.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr\n.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr\n.end_amdhsa_kernel";
    let text = format!(
        ".set base, 10\ns_load_dwordx2 s[base:base+1], s[0:1], 0\nv_mov_b32 v8, s0 ; v99\n{kernel}\n.set .amdgcn.next_free_vgpr, 0\nv_mov_b32 v1, 0\n{kernel}"
    );
    let counts = paste_with(&text, &on("gfx900")).descriptors;
    assert_eq!(
        counts
            .iter()
            .map(|each| (each.get(VGPRS), each.get(SGPRS)))
            .collect::<Vec<_>>(),
        [(Some(2), Some(2)), (Some(0), Some(2))]
    );
}

#[test]
fn mistakes_give_their_line_and_cause() {
    for (from, to, message) in [
        (
            "kernarg_size",
            "kernarg_sise",
            "line 7: .amdhsa_kernarg_sise is not a descriptor directive; did you mean .amdhsa_kernarg_size?",
        ),
        (
            ".amdhsa_kernarg",
            ".amdhas_kernarg",
            "did you mean .amdhsa_kernarg_size?",
        ),
        (
            "kernarg_size 280",
            "wavefront_size32 1",
            "line 7: .amdhsa_wavefront_size32 is not supported on gfx942",
        ),
        (
            "kernarg_size 280",
            "accum_offset 4",
            "line 14: .amdhsa_accum_offset is given twice",
        ),
        (
            "size 280",
            "size",
            "line 7: .amdhsa_kernarg_size: the value is missing",
        ),
        (
            "280",
            "2 80",
            "line 7: .amdhsa_kernarg_size: cannot read the value at \"80\"",
        ),
        ("280", "1/0", "divides by zero"),
        (
            ".amdhsa_kernarg",
            "!.amdhsa_kernarg",
            "line 7: !.amdhsa_kernarg_size 280 is not a descriptor directive",
        ),
        ("280", "-1", "cannot be negative"),
        (
            "280",
            "size",
            "line 7: .amdhsa_kernarg_size: size is not defined",
        ),
        (
            "mode_32 3",
            "mode_32 4",
            "line 11: .amdhsa_float_denorm_mode_32 must be 0 to 3",
        ),
        (
            "vgpr 40",
            "vgpr 513",
            "line 12: .amdhsa_next_free_vgpr must be 0 to 512",
        ),
        (
            "offset 24",
            "offset 44",
            "line 14: .amdhsa_accum_offset lies past",
        ),
        (
            "  .amdhsa_accum_offset 24",
            "",
            "line 15: .amdhsa_accum_offset is required on gfx942",
        ),
        (
            "kernarg_size 280",
            "reserve_xnack_mask 1",
            "must be 0 on gfx942:xnack-",
        ),
        (
            "kernarg_size 280",
            "user_sgpr_count 1",
            "below the 2 user SGPRs",
        ),
    ] {
        assert_refused(&DEMO_SOURCE.replace(from, to), message);
    }
    assert_refused(
        &block(".amdhsa_wavefront_size32 1\n.amdhsa_ieee 1"),
        "line 5: .amdhsa_ieee is not a descriptor directive",
    );
    assert_refused(
        &format!(
            ".if WIDE\n.set n, 8\n.else\n.set n, 16\n.endif\n{}",
            block(".amdhsa_kernarg_size n")
        ),
        "n depends on .if",
    );
    assert_refused(
        &fixture!("v2.s").replace("float_mode", "flaot_mode"),
        "did you mean float_mode?",
    );
    assert_refused(
        &fixture!("v2.s").replace("= 240", "= 256"),
        "float_mode must be 0 to 255",
    );
}

#[test]
fn a_hand_written_file_keeps_its_comments_and_gives_its_metadata() {
    let comments: String = (0..40)
        .map(|n| format!("// STEP{n}: size = {n}\n"))
        .collect();
    let source = DEMO_SOURCE.replace(
        ".rodata",
        &format!(".file \"k-amdgcn-amd-amdhsa--gfx90a.hip\"\nsize = 280\n{comments}"),
    );
    let metadata = ".amdgpu_metadata\n---\namdhsa.kernels:\n  - .name: demo\n    .symbol: 'demo.kd'\n    .args:\n      - { .name: Out, .size: 8, .offset: 16 }\n    .reqd_workgroup_size: [64, 4, 1]\n    .vgpr_count: 40\n...\n.end_amdgpu_metadata";
    let descriptor = one(&(source
        .replace("kernarg_size 280", "kernarg_size size\n; HACK: keep this")
        + metadata));
    assert_eq!(
        (descriptor.bytes(), descriptor.target.processor.name),
        (DEMO, "gfx942")
    );
    let metadata = descriptor.facts.metadata.unwrap();
    assert_eq!(
        (metadata.vgprs, metadata.required_workgroup_size),
        (Some(40), Some(256))
    );
    let argument = &metadata.arguments[0];
    assert_eq!(
        (&*argument.name, argument.size, argument.offset),
        ("Out", 8, 16)
    );
}
