use kdscope_model::analysis::{Severity, missing_descriptor, rules};
use kdscope_model::descriptor::{Placement, ProcessorSource};

use crate::*;

fn example(id: &str) -> Descriptor {
    rules()
        .iter()
        .find(|rule| rule.id == id)
        .unwrap()
        .bad
        .descriptor()
        .unwrap()
}

fn message(descriptor: &Descriptor) -> String {
    check(descriptor).remove(0).message
}

#[test]
fn each_bad_example_raises_its_rule_alone_and_each_good_one_nothing() {
    for rule in rules()
        .iter()
        .filter(|rule| rule.id != "missing-descriptor")
    {
        let (bad, good) = (
            rule.bad.descriptor().unwrap(),
            rule.good.descriptor().unwrap(),
        );
        assert_eq!((found(&bad), found(&good)), (vec![rule.id], vec![]));
        let finding = check(&bad).remove(0);
        assert!(finding.severity <= rule.severity, "{}", rule.id);
        // Its faults lie in the file, not in a field.
        if rule.id == "unloadable" {
            continue;
        }
        assert!(!finding.bits.is_empty(), "{}", rule.id);
        assert!(bad.slot(&finding.field.unwrap()).is_some(), "{}", rule.id);
        if finding.fix.is_some() {
            assert!(found(&fixed(&bad)).is_empty(), "{}", rule.id);
        }
    }
}

#[test]
fn a_symbol_that_the_file_lacks_is_an_error() {
    let contents = binary::read(include_bytes!("../fixtures/binaries/missing.o"));
    let finding = missing_descriptor(&contents.objects[0].missing[0]);
    assert_eq!(
        (finding.id, finding.severity),
        ("missing-descriptor", Severity::Error)
    );
    assert!(
        missing_descriptor("a\u{1b}[2J.kd")
            .message
            .contains("names a\\u{1b}[2J.kd,")
    );
}

#[test]
fn what_compilers_normally_write_raises_nothing() {
    let mut larger = edited("gfx900", &[(VGPRS, 21), (SGPRS, 12)]);
    (
        metadata(&mut larger).vgprs,
        metadata(&mut larger).sgprs,
        metadata(&mut larger).kernarg_bytes,
    ) = (Some(4), Some(4), Some(56));
    let padded = edited(
        "gfx1100",
        &[
            (WAVE32, 1),
            ("compute_pgm_rsrc2.user_sgpr_count", 15),
            ("compute_pgm_rsrc1.fwd_progress", 1),
        ],
    );
    let inputs_past_the_count = kernel("gfx900", "4000af00 9c130000 3f000000");
    let mut relocatable = edited(
        "gfx1100",
        &[(LDS, 4096), ("compute_pgm_rsrc3.inst_pref_size", 63)],
    );
    relocatable.facts.placement = Some(Placement::Relocated);
    let mesa_kernel = first_in(include_bytes!("../fixtures/binaries/mesa-kernel.o"));
    for descriptor in [
        larger,
        padded,
        inputs_past_the_count,
        relocatable,
        mesa_kernel,
    ] {
        assert_eq!(check(&descriptor), [], "{}", descriptor.target);
    }
}

#[test]
fn the_xnack_warning_needs_an_old_clang_and_xnack_any() {
    let fires = |target: &str, producer: &str, used| {
        let mut descriptor = edited(target, &[(SGPRS, 1)]);
        metadata(&mut descriptor).sgprs = Some(used);
        descriptor.facts.producer = Some(producer.into());
        found(&descriptor) == ["xnack-sgpr-margin"]
    };
    assert!(
        fires("gfx900", "AMD clang version 16.0.0 (roc-5.6.0)", 13)
            && fires("gfx801", "clang version 9.0.1", 16)
    );
    assert!(!fires("gfx900", "clang version 16.0.0", 12));
    assert!(
        !fires("gfx900", "clang version 17.0.0", 15) && !fires("gfx900", "Linker: LLD 14.0.6", 15)
    );
    for target in ["gfx900:xnack-", "gfx900:xnack+", "gfx803", "gfx942"] {
        assert!(!fires(target, "clang version 14.0.6", 15), "{target}");
    }
}

#[test]
fn before_clang_13_the_v3_flag_meant_on_and_was_counted() {
    let mut descriptor = example("xnack-sgpr-margin");
    (descriptor.facts.code, descriptor.facts.code_object_version) = (None, Some(3));
    assert_eq!(found(&descriptor), ["xnack-sgpr-margin"]);
    descriptor.facts.producer = Some("clang version 12.0.0".into());
    assert!(found(&descriptor).is_empty());
}

#[test]
fn a_prefetch_may_finish_the_codes_last_line() {
    let mut descriptor = example("prefetch-past-code");
    if let Some(Placement::Linked { code, .. }) = &mut descriptor.facts.placement {
        code[0].end += 4;
    }
    for (lines, findings) in [(9, 0), (10, 1)] {
        descriptor
            .set("compute_pgm_rsrc3.inst_pref_size", lines)
            .unwrap();
        assert_eq!(found(&descriptor).len(), findings);
    }
}

#[test]
fn preload_past_the_allocation_is_an_error() {
    let findings = check(&kernel("gfx942", "4000af00 a0030000 08000e00"));
    assert_eq!(
        (findings[0].id, findings[0].severity),
        ("preload-overflow", Severity::Error)
    );
}

#[test]
fn a_work_group_that_is_too_large_names_the_largest_that_fits() {
    assert!(message(&example("workgroup-too-large")).contains("the largest that fits is 512"));
    let mut descriptor = edited("gfx1030", &[(WAVE32, 1), (VGPRS, 15)]);
    metadata(&mut descriptor).max_workgroup_size = Some(1024);
    assert!(message(&descriptor).contains("the largest that fits is 512"));
    descriptor.set("compute_pgm_rsrc1.wgp_mode", 1).unwrap();
    assert!(found(&descriptor).is_empty());
    descriptor.facts.launch.workgroup_size = Some(2048);
    assert!(message(&descriptor).contains("the largest on any processor is 1024"));
}

#[test]
fn each_limit_of_the_processor_is_held() {
    let mut dynamic = edited("gfx90a", &[(LDS, 60_000)]);
    dynamic.facts.launch.dynamic_lds = Some(10_000);
    for (descriptor, expected) in [
        (
            edited("gfx1030", &[(WAVE32, 1), (VGPRS, 63)]),
            "512 VGPRs, but a wave on gfx1030 can have 256",
        ),
        (
            edited(
                "gfx1030",
                &[(VGPRS, 63), ("compute_pgm_rsrc3.shared_vgpr_count", 1)],
            ),
            "and 8 shared ones",
        ),
        (
            edited(
                "gfx1030",
                &[(WAVE32, 1), ("compute_pgm_rsrc3.shared_vgpr_count", 1)],
            ),
            "shared VGPRs in wave32",
        ),
        (
            edited("gfx90a", &[("compute_pgm_rsrc3.accum_offset", 2)]),
            "register 12, past the 8",
        ),
        (edited("gfx600", &[(LDS, 32769)]), "gfx600 allows 32768"),
        (dynamic, "70000 bytes of LDS, 10000 of them from the launch"),
        (
            edited(
                "gfx900",
                &[
                    ("private_segment_fixed_size", 131_057),
                    ("compute_pgm_rsrc2.enable_private_segment", 1),
                ],
            ),
            "can give it 131056",
        ),
        (edited("gfx1250", &[]), "waves of 64 lanes"),
        (
            kernel("gfx900", "00000f00 84000000 08040000"),
            "waves of 32 lanes",
        ),
    ] {
        assert_eq!(found(&descriptor)[0], "resource-limit", "{expected}");
        assert!(
            message(&descriptor).contains(expected),
            "{}",
            message(&descriptor)
        );
    }
}

#[test]
fn accum_offset_must_leave_room_on_both_sides() {
    // 10 VGPRs and 21 AGPRs: llc writes offset 12, and 33 in all.
    for (offset, is_sound) in [(1, false), (2, true), (3, true), (4, false)] {
        let mut descriptor = edited(
            "gfx90a",
            &[(VGPRS, 4), ("compute_pgm_rsrc3.accum_offset", offset)],
        );
        (
            metadata(&mut descriptor).vgprs,
            metadata(&mut descriptor).agprs,
        ) = (Some(33), Some(21));
        assert_eq!(found(&descriptor).is_empty(), is_sound, "{offset}");
        assert!(is_sound || fixed(&descriptor).get("compute_pgm_rsrc3.accum_offset") == Some(2));
    }
}

#[test]
fn a_reserved_bit_names_the_processors_that_use_it() {
    assert!(
        message(&example("reserved-bits"))
            .ends_with("The set bits are wgp_mode on gfx10.1 – gfx13.")
    );
    for (descriptor, expected) in [
        (
            edited("gfx90a", &[("compute_pgm_rsrc2.granulated_lds_size", 8)]),
            "fills it in at dispatch",
        ),
        (
            edited("gfx1200", &[("compute_pgm_rsrc1.disable_perf", 1)]),
            "enable_ieee_mode on gfx6 – gfx11.5",
        ),
        (
            kernel("gfx942", "00000f00 88000000 01000000"),
            "sets up scratch itself",
        ),
        (
            edited(
                "gfx90a",
                &[("compute_pgm_rsrc2.enable_vgpr_workitem_id", 3)],
            ),
            "which no processor defines",
        ),
        (
            edited("gfx90a", &[("reserved_0x18", 1)]),
            "reserved_0x18 is not zero",
        ),
    ] {
        assert_eq!(found(&descriptor), ["reserved-bits"], "{expected}");
        assert!(
            message(&descriptor).contains(expected),
            "{}",
            message(&descriptor)
        );
    }
}

#[test]
fn an_entry_outside_the_code_is_an_error() {
    let mut descriptor = example("entry-point");
    for offset in [0x40, u64::MAX - 0x4bf, 0x1440] {
        descriptor.set(ENTRY, offset).unwrap();
        assert!(message(&descriptor).contains("not in executable code"));
    }
}

#[test]
fn the_wrong_wave_size_is_mended_before_the_vgprs() {
    let mut descriptor = example("vgpr-shortfall");
    metadata(&mut descriptor).wave_size = Some(32);
    let findings = check(&descriptor);
    assert_eq!(
        (found(&descriptor), &findings[0].fix),
        (vec!["vgpr-shortfall", "metadata-mismatch"], &None)
    );
    findings[1]
        .fix
        .as_ref()
        .unwrap()
        .apply(&mut descriptor)
        .unwrap();
    assert!(found(&descriptor).is_empty());
}

#[test]
fn nothing_rests_on_a_placeholder_processor() {
    let mut kept = Vec::new();
    for mut descriptor in rules().iter().filter_map(|rule| rule.bad.descriptor()) {
        descriptor.facts.processor = ProcessorSource::Unknown(0x7e);
        kept.extend(found(&descriptor));
        let figures = kdscope_model::analysis::resources(&descriptor);
        assert_eq!(
            (figures.vgprs, figures.sgprs, figures.occupancy),
            (None, None, None)
        );
    }
    assert_eq!(
        kept,
        [
            "metadata-mismatch",
            "scratch-disabled",
            "entry-point",
            "dynamic-stack",
            "denormals-flushed",
            "unloadable",
            "launch-mismatch",
            "invalid-packet"
        ]
    );
}

#[test]
fn too_small_an_accum_offset_warns_even_with_no_agprs() {
    let mut descriptor = edited("gfx942", &[(VGPRS, 17)]);
    let recorded = metadata(&mut descriptor);
    (recorded.vgprs, recorded.agprs) = (Some(141), Some(0));
    let findings = check(&descriptor);
    assert_eq!(
        (findings[0].id, findings[0].severity),
        ("vgpr-shortfall", Severity::Warning)
    );
    assert_eq!(
        fixed(&descriptor).get("compute_pgm_rsrc3.accum_offset"),
        Some(35)
    );
}

#[test]
fn an_old_clang_among_several_is_named_with_doubt() {
    let mut descriptor = first_in(include_bytes!("../../../static/examples/xnack-bad.o"));
    descriptor.facts.code = None;
    let old = descriptor.facts.producer.take().unwrap();
    descriptor.facts.producer = Some(format!("clang version 22.1.8; {old}"));
    assert!(
        check(&descriptor)[0]
            .message
            .starts_with("clang 14, if it is the one")
    );
}

/// gfx1100 hands out VGPRs in 24s in wave32, and gfx900 SGPRs in 16s.
#[test]
fn a_count_that_only_the_allocation_covers_is_a_warning() {
    let worst = |descriptor: &Descriptor| check(descriptor).first().map(|finding| finding.severity);
    let mut vector = edited("gfx1100", &[(WAVE32, 1), (VGPRS, 3)]);
    let mut scalar = edited("gfx900", &[(SGPRS, 2)]);
    for (vgprs, sgprs, severity) in [
        (32, 24, None),
        (48, 32, Some(Severity::Warning)),
        (49, 33, Some(Severity::Error)),
    ] {
        metadata(&mut vector).vgprs = Some(vgprs);
        metadata(&mut scalar).sgprs = Some(sgprs);
        assert_eq!([worst(&vector), worst(&scalar)], [severity; 2]);
    }
    for kernel in [vector, scalar] {
        assert!(
            check(&kernel)[0]
                .message
                .contains("the metadata says that the code uses")
        );
    }
}

/// clang 23 refuses `.amdhsa_dx10_clamp` and `.amdhsa_ieee_mode` from gfx1170, and has nothing else there before gfx12.
#[test]
fn gfx11_7_reserves_the_clamp_and_ieee_bits() {
    let as_for_gfx11 = "0000afe0 84000000 08040000";
    assert_eq!(found(&kernel("gfx1153", as_for_gfx11)), [""; 0]);
    let bits: Vec<_> = (check(&kernel("gfx1170", as_for_gfx11)).into_iter())
        .map(|finding| (finding.id, finding.bits[0].start - 48 * 8))
        .collect();
    assert_eq!(bits, [("reserved-bits", 21), ("reserved-bits", 23)]);
}

#[test]
fn a_dynamic_stack_counts_only_in_the_descriptor() {
    const BIT: &str = "kernel_code_properties.uses_dynamic_stack";
    for (bit, in_metadata, version, expected) in [
        (0, true, 5, &["metadata-mismatch"][..]),
        (0, true, 4, &[]),
        (1, false, 5, &["dynamic-stack"]),
        (1, true, 5, &["dynamic-stack"]),
    ] {
        let mut descriptor = example("dynamic-stack");
        descriptor.set(BIT, bit).unwrap();
        descriptor.facts.code_object_version = Some(version);
        metadata(&mut descriptor).dynamic_stack = Some(in_metadata);
        assert_eq!(found(&descriptor), expected);
    }
}
