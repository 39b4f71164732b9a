//! A launch from a log, a packet's bytes or Triton's JSON, held against its kernel.

use crate::crashes::{crashed, log, log_text, with_log};
use crate::folders::folder;
use crate::*;

#[test]
fn a_launch_that_does_not_suit_its_kernel_fails_the_check() {
    let file = crashed("kernels.co");
    let (fitting, check) = (log_text("hang-named"), ["check", &file]);
    with_log(&fitting, &check).exits(0);
    for (old, new, aspect, words) in [
        (
            "workgroup=[256",
            "workgroup=[512",
            "workgroup",
            "512 work-items, but the kernel was built for at most 256",
        ),
        (
            "group_seg_size=2048",
            "group_seg_size=512",
            "lds",
            "512 bytes of LDS, but the kernel's fixed size is 2048",
        ),
    ] {
        let text = fitting.replace(old, new);
        with_log(&text, &check)
            .exits(1)
            .prints("[launch-mismatch]")
            .prints(words);
        with_log(
            &text,
            &["check", &file, "--allow", "launch-mismatch,lds-overrun"],
        )
        .exits(0);
        let shown = with_log(&text, &["show", &file, "--json"]).exits(0).json();
        assert_eq!(shown[0]["launch"]["verdicts"][aspect], "short");
    }
    run(&["check", &file, "--log", &log("launch-bound")])
        .exits(1)
        .prints("at most 128");
}

#[test]
fn a_packets_bytes_are_an_input_and_a_log() {
    let packet = "020b01000001010001000000000400000100000001000000000000000002000080198000627f00000001e000627f000000000000000000000000000000000000";
    assert_eq!(
        piped(packet, &["show", "-", "--json"])
            .exits(0)
            .column("layout"),
        ["dispatch-packet"]
    );
    piped(packet, &["check", "-"]).exits(0);
    with_log(
        packet,
        &["check", &crashed("kernels.co"), "--kernel", "stage"],
    )
    .exits(1)
    .prints("512 bytes of LDS");
}

/// LLVM gives the occupancy of the same kernel with those 64 KiB fixed.
#[test]
fn tritons_json_gives_the_true_occupancy() {
    let figures = |run: Run| {
        let run = run.exits(0);
        Vec::from_iter(
            run.column("occupancy")
                .into_iter()
                .zip(run.column("occupancy_is_upper_bound")),
        )
    };
    let exact = (llvm_says("fixed-lds", "Occupancy").into(), false.into());
    let bound = (llvm_says("launch-lds", "Occupancy").into(), true.into());
    let (object, json) = (bytes_of(&built("launch-lds")), log_text("triton"));
    let list = |input: &str| run(&["list", input, "--json", "--columns", "occupancy"]);
    let by_option = with_log(
        &json,
        &[
            "list",
            &built("launch-lds"),
            "--json",
            "--columns",
            "occupancy",
        ],
    );
    let (_folder, root) = folder(&[
        ("a/rotate.hsaco", &object),
        ("a/rotate.json", json.as_bytes()),
        ("a/__grp__rotate.json", b"{\"child_paths\": {}}"),
        ("b/rotate.hsaco", &object),
        ("c/rotate.hsaco", &object),
        ("c/rotate.json", &json.as_bytes()[..60]),
        ("d/rotate.hsaco", &object),
        ("d/rotate.json", json.replace("rotate", "other").as_bytes()),
    ]);
    assert_eq!(
        figures(list(&root)),
        [&exact, &bound, &bound, &bound].map(Clone::clone)
    );
    assert_eq!(figures(by_option), [exact]);
}

#[test]
fn two_triton_caches_compare_each_by_its_own_launch() {
    let (object, json) = (bytes_of(&built("launch-lds")), log_text("triton"));
    let (_folder, root) = folder(&[
        ("old/rotate.hsaco", &object),
        ("old/rotate.json", json.replace("65536", "16384").as_bytes()),
        ("new/rotate.hsaco", &object),
        ("new/rotate.json", json.as_bytes()),
    ]);
    let [old, new] = ["old", "new"].map(|it| format!("{root}/{it}"));
    run(&["diff", "--fail-on", "occupancy", &old, &new]).exits(1);
    run(&["diff", "--fail-on", "occupancy", &new, &old]).exits(0);
}

#[test]
fn what_is_printed_of_a_packet_pastes_back() {
    let show = |options: &[&str]| run(&[&["show", &log("hang-named")], options].concat()).exits(0);
    let (own, report) = (show(&["--json"]), show(&["--report"]).out);
    for printed in [
        &show(&[]).out,
        &own.out,
        &report,
        report.split("[Open in").next().unwrap(),
    ] {
        let back = piped(printed, &["show", "-", "--json"]).exits(0);
        for key in ["name", "layout", "bytes", "target_assumed"] {
            assert_eq!(back.column(key), own.column(key), "{printed}");
        }
    }
}
