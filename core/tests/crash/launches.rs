//! Each row of a launch's table, in its three answers.

use kdscope_model::analysis::Answer::{self, Fits, Short, Unknown};
use kdscope_model::analysis::{Aspect, Severity, check, launch_verdicts, resources};
use kdscope_model::descriptor::{Metadata, Packet};
use kdscope_present as present;

use crate::*;

const HEADER: &str = "Dispatch Header = 0xb02 (type=2), setup=3";

/// A kernel under a packet with these members.
fn launched(kernel: &Descriptor, members: &str) -> Descriptor {
    with_log(kernel.clone(), &format!("{members}, rptr=1"))
}

fn with_metadata(mut kernel: Descriptor, change: impl FnOnce(&mut Metadata)) -> Descriptor {
    change(kernel.facts.metadata.get_or_insert_default());
    kernel
}

/// One with no metadata, from these statements and `.amdhsa_` directives.
fn assembled(processor: &str, code: &str, directives: &[&str]) -> Descriptor {
    let directives = String::from_iter(directives.iter().map(|it| format!(".amdhsa_{it}\n")));
    pasted(&format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\nk:\n{code}\ns_endpgm\n.amdhsa_kernel k
        .amdhsa_next_free_sgpr 16\n.amdhsa_float_denorm_mode_32 3\n{directives}.end_amdhsa_kernel\n"
    ))
}

/// Each row is a packet's members, the answer, and the rules that then find fault.
#[track_caller]
fn assert_rows(kernel: &Descriptor, aspect: Aspect, rows: &[(&str, Answer, &[&str])]) {
    for &(members, answer, rules) in rows {
        let kernel = launched(kernel, members);
        let findings = check(&kernel);
        let row = launch_verdicts(&kernel, &findings)
            .into_iter()
            .find(|it| it.aspect == aspect)
            .unwrap();
        let found = findings
            .iter()
            .filter(|it| it.severity > Severity::Note)
            .map(|it| it.id);
        assert_eq!(
            (row.answer, &*Vec::from_iter(found)),
            (answer, rules),
            "{members}: {row:?}"
        );
        assert_eq!(row.reason.is_empty(), answer == Fits);
    }
}

const MISMATCH: &[&str] = &["launch-mismatch"];

#[test]
fn the_work_group_is_held_against_the_largest_and_the_required_size() {
    let bounded = compiled("gather");
    assert_rows(
        &bounded,
        Aspect::Workgroup,
        &[
            ("workgroup=[128, 1, 1]", Fits, &[]),
            ("workgroup=[129, 1, 1]", Short, MISMATCH),
            ("workgroup=[0, 1, 1]", Short, &["invalid-packet"]),
            ("group_seg_size=0", Unknown, &[]),
        ],
    );
    let exact = with_metadata(bounded, |it| {
        (it.required_workgroup, it.required_workgroup_size) = (Some([64, 1, 1]), Some(64))
    });
    assert_rows(
        &exact,
        Aspect::Workgroup,
        &[
            ("workgroup=[64, 1, 1]", Fits, &[]),
            ("workgroup=[32, 1, 1]", Short, MISMATCH),
            ("workgroup=[32, 2, 1]", Short, MISMATCH),
        ],
    );
    let bare = assembled("gfx900", "", &["next_free_vgpr 4"]);
    assert_rows(
        &bare,
        Aspect::Workgroup,
        &[
            ("workgroup=[1024, 1, 1]", Unknown, &[]),
            ("workgroup=[1024, 2, 1]", Short, &["workgroup-too-large"]),
        ],
    );
}

/// Each of gfx900's four SIMDs has 256 VGPRs, and so holds two waves of 128.
#[test]
fn the_waves_of_a_work_group_must_fit_beside_each_other() {
    assert_rows(
        &assembled("gfx900", "", &["next_free_vgpr 128"]),
        Aspect::Registers,
        &[
            ("workgroup=[512, 1, 1]", Fits, &[]),
            ("workgroup=[513, 1, 1]", Short, &["workgroup-too-large"]),
            ("group_seg_size=0", Unknown, &[]),
        ],
    );
}

#[test]
fn lds_is_held_against_the_fixed_size_the_code_and_the_limit() {
    let write = |offset| format!("v_mov_b32 v1, 0\nds_write_b32 v1, v0 offset:{offset}");
    let fixed = ["next_free_vgpr 4", "group_segment_fixed_size 2048"];
    assert_rows(
        &assembled("gfx900", &write(2044), &fixed),
        Aspect::Lds,
        &[
            ("group_seg_size=2048", Fits, &[]),
            ("group_seg_size=65536", Fits, &[]),
            ("group_seg_size=2047", Short, MISMATCH),
            ("group_seg_size=65537", Short, &["resource-limit"]),
            ("workgroup=[64, 1, 1]", Unknown, &[]),
        ],
    );
    let past_fixed = assembled("gfx900", &write(4096), &fixed);
    assert_rows(
        &past_fixed,
        Aspect::Lds,
        &[
            ("group_seg_size=4100", Fits, &[]),
            ("group_seg_size=4096", Short, &["lds-overrun"]),
        ],
    );
    let message = |members| {
        check(&launched(&past_fixed, members))
            .into_iter()
            .find(|it| it.id == "lds-overrun")
            .unwrap()
            .message
    };
    assert!(message("group_seg_size=3072").contains("the launch adds 1024"));
    assert!(message("group_seg_size=512").contains("the launch gives only 512"));
    let unbounded = assembled(
        "gfx900",
        "ds_read_b32 v1, v0\ns_waitcnt lgkmcnt(0)\nds_write_b32 v1, v0",
        &fixed,
    );
    assert_rows(
        &unbounded,
        Aspect::Lds,
        &[("group_seg_size=2048", Unknown, &[])],
    );
}

/// A wave of gfx1100 has at most 2^15 - 1 units of 256 bytes, by the width of TMPRING_SIZE's WAVESIZE.
#[test]
fn scratch_is_held_against_the_fixed_size_and_the_limit() {
    let stack = [
        "next_free_vgpr 4",
        "wavefront_size32 1",
        "enable_private_segment 1",
        "private_segment_fixed_size 16",
    ];
    let store = "scratch_store_b32 off, v0, off offset:12";
    assert_rows(
        &assembled("gfx1100", store, &stack),
        Aspect::Scratch,
        &[
            ("private_seg_size=16", Fits, &[]),
            ("private_seg_size=262112", Fits, &[]),
            ("private_seg_size=12", Short, MISMATCH),
            ("private_seg_size=262144", Short, &["resource-limit"]),
            ("workgroup=[64, 1, 1]", Unknown, &[]),
        ],
    );
    let dynamic = assembled(
        "gfx1100",
        store,
        &[&stack[..], &["uses_dynamic_stack 1"]].concat(),
    );
    assert_rows(
        &dynamic,
        Aspect::Scratch,
        &[
            ("private_seg_size=16", Short, MISMATCH),
            ("private_seg_size=1024", Unknown, &[]),
        ],
    );
}

#[test]
fn a_grid_needs_whole_work_groups_and_an_id_for_each_axis() {
    assert_rows(
        &compiled("gather"),
        Aspect::Grid,
        &[
            ("grid=[256, 1, 1], workgroup=[128, 1, 1]", Fits, &[]),
            ("grid=[200, 1, 1], workgroup=[128, 1, 1]", Short, MISMATCH),
            ("grid=[256, 4, 1], workgroup=[128, 1, 1]", Short, MISMATCH),
            ("grid=[64, 2, 1], workgroup=[64, 2, 1]", Short, MISMATCH),
            (
                "grid=[0, 1, 1], workgroup=[128, 1, 1]",
                Short,
                &["invalid-packet"],
            ),
            ("workgroup=[128, 1, 1]", Unknown, &[]),
        ],
    );
    let by_rows = assembled(
        "gfx900",
        "v_mov_b32 v1, s1\nds_write_b32 v0, v1",
        &["next_free_vgpr 4", "system_sgpr_workgroup_id_y 1"],
    );
    assert_rows(
        &by_rows,
        Aspect::Grid,
        &[
            ("grid=[256, 4, 1], workgroup=[128, 1, 1]", Fits, &[]),
            ("grid=[256, 4, 2], workgroup=[128, 1, 1]", Short, MISMATCH),
            ("grid=[200, 1, 1], workgroup=[128, 1, 1]", Unknown, &[]),
        ],
    );
}

#[test]
fn clusters_need_a_processor_that_has_them_and_the_kernels_own_size() {
    let of = |size| {
        format!("cluster_count=[4, 1, 1], cluster_size=[{size}, 1, 1], workgroup=[64, 1, 1]")
    };
    assert_rows(
        &compiled("gather"),
        Aspect::Clusters,
        &[(&of(1), Fits, &[]), (&of(2), Short, MISMATCH)],
    );
    let bare = assembled("gfx1250", "", &["next_free_vgpr 4"]);
    assert_rows(
        &bare,
        Aspect::Clusters,
        &[(&of(2), Unknown, &[]), (&of(17), Short, MISMATCH)],
    );
    let exact = with_metadata(bare, |it| it.required_cluster = Some([2, 1, 1]));
    assert_rows(
        &exact,
        Aspect::Clusters,
        &[
            (&of(2), Fits, &[]),
            (&of(4), Short, MISMATCH),
            (
                &format!("{HEADER}, grid=[256, 1, 1], workgroup=[64, 1, 1]"),
                Short,
                MISMATCH,
            ),
            ("workgroup=[64, 1, 1]", Unknown, &[]),
        ],
    );
}

#[test]
fn an_edit_of_the_packet_moves_the_findings_and_the_occupancy() {
    let kernel = launched(
        &compiled("stage"),
        &format!("{HEADER}, grid=[1024, 1, 1], workgroup=[256, 1, 1], group_seg_size=512"),
    );
    let mut packet = kernel.launching_packet().unwrap();
    let finding = check(&packet).remove(0);
    assert_eq!(
        (finding.id, finding.field.as_deref()),
        ("launch-mismatch", Some(Packet::LDS))
    );
    finding.fix.unwrap().apply(&mut packet).unwrap();
    assert_eq!(
        (packet.get(Packet::LDS), check(&packet)),
        (Some(2048), vec![])
    );
    // Two work-groups fill a CU's 64 KiB, and each has one wave for each SIMD.
    packet.set(Packet::LDS, 32768).unwrap();
    assert_eq!(
        resources(&packet.launched_kernel().unwrap()).occupancy,
        Some(2)
    );
}

/// ROCr takes a wave's scratch for each of the 32 slots of each CU: 4096 B × 64 × 32 × 304.
#[test]
fn the_devices_scratch_is_given_for_known_products() {
    let sentence =
        present::device_scratch(&launched(&compiled("sort_row"), "private_seg_size=4096")).unwrap();
    assert!(sentence.contains("2.4 GiB on MI300X"), "{sentence}");
    assert_eq!(
        present::device_scratch(&launched(&compiled("gather"), "private_seg_size=0")),
        None
    );
}
