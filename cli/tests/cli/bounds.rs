//! Occupancy where the launch may give the LDS.

use crate::*;

const BOUND: &str = "occupancy_is_upper_bound";

fn occupancy(name: &str, options: &[&str]) -> (u64, bool) {
    let path = built(name);
    let listed = run(&[
        &["list", &path, "--json", "--columns", "occupancy"],
        options,
    ]
    .concat());
    let line = &listed.exits(0).json()[0];
    let shown = &run(&[&["show", &path, "--json"], options].concat()).json()[0];
    assert_eq!(line[BOUND], shown["resources"][BOUND]);
    (line["occupancy"].as_u64().unwrap(), line[BOUND] == true)
}

#[test]
fn code_that_uses_lds_and_declares_none_has_an_upper_bound() {
    let most = llvm_says("launch-lds", "Occupancy");
    assert_eq!(occupancy("launch-lds", &[]), (most, true));
    let with_64_kib = (llvm_says("fixed-lds", "Occupancy"), false);
    assert_eq!(occupancy("fixed-lds", &[]), with_64_kib);
    assert_eq!(
        occupancy("launch-lds", &["--dynamic-lds", "64 KiB"]),
        with_64_kib
    );
    assert_eq!(
        occupancy("gemm", &[]),
        (llvm_says("gemm", "Occupancy"), false)
    );
}

#[test]
fn every_way_of_printing_it_says_so() {
    let path = built("launch-lds");
    run(&["list", &path]).prints(" ≤16  rotate");
    run(&["list", &path, "--format", "markdown"]).prints("| ≤ 16 |");
    let csv = run(&[
        "list",
        &path,
        "--format",
        "csv",
        "--columns",
        "occupancy,name",
    ]);
    assert_eq!(csv.out, format!("occupancy,name,{BOUND}\n16,rotate,true\n"));
    run(&["show", &path])
        .prints("≤ 16 / 16")
        .prints("the code uses LDS and the kernel declares none");
    let both = ["list", &path, &built("gemm"), "--json", "--where"];
    let bounds = run(&[&both[..], &["occupancy_is_upper_bound=true"]].concat());
    assert_eq!(bounds.column("name"), ["rotate"]);
}

#[test]
fn unread_code_may_use_lds_and_a_paste_is_taken_at_its_word() {
    assert!(occupancy("gemm", &["--no-code"]).1);
    assert!(occupancy("garbage", &[]).1);
    assert!(!occupancy("gemm-lds-8k", &["--no-code"]).1);
    assert!(!occupancy("gemm", &["--no-code", "--dynamic-lds", "0"]).1);
    let is_bound = |text: &str, more: &[&str]| {
        let shown = piped(
            text,
            &[&["show", "-", "--json", "--target", "gfx942"], more].concat(),
        );
        shown.exits(0).json()[0][BOUND] == true
    };
    assert!(is_bound(
        &run(&["link", &built("gemm"), "--no-code"]).out,
        &[]
    ));
    assert!(!is_bound(&run(&["link", &built("gemm")]).out, &[]));
    let directives = run(&["show", &built("gemm"), "--asm"]).out;
    assert!(!is_bound(&directives, &["--no-code"]));
    let with = |instruction| format!("_Z4gemmPfi:\n{instruction}\ns_endpgm\n{directives}");
    assert!(is_bound(&with("ds_write_b32 v0, v0"), &[]));
    assert!(!is_bound(&with("s_nop 0"), &[]));
    assert!(is_bound(&with("s_nop 0"), &["--no-code"]));
}

#[test]
fn advice_says_that_lds_may_undo_it() {
    let set = ["set", &built("launch-lds"), "VGPRS=128 VGPRs", "-o", "-"];
    let file = run(&set).exits(0).bytes;
    piped(&file, &["show", "-"]).prints("The LDS that a launch adds may undo that gain.");
    piped(&file, &["list", "-", "--columns", "advice"]).prints(", if LDS allows");
    let settled = piped(&file, &["show", "-", "--dynamic-lds", "0"]);
    assert!(!settled.out.contains("may undo"));
}

#[test]
fn the_gate_takes_no_bound_for_a_figure() {
    let gate = |a, b, more: &[&str]| {
        run(&[
            &["diff", &built(a), &built(b), "--fail-on", "occupancy"],
            more,
        ]
        .concat())
    };
    let moved = gate("fixed-lds", "launch-lds", &[]);
    assert!(!moved.out.contains("better"));
    moved.exits(2).says("an upper bound in only one build");
    gate("launch-lds", "fixed-lds", &[]).exits(2);
    gate("launch-lds", "launch-lds", &[])
        .exits(0)
        .prints("only upper bounds");
    gate("launch-lds", "fixed-lds", &["--dynamic-lds", "0"]).exits(1);
}

#[test]
fn a_bound_stays_one_when_our_output_is_pasted_back() {
    let file = built("launch-lds");
    let report = run(&["show", "--report", &file]).out;
    let without_link = report.split("[Open in kdscope]").next().unwrap().into();
    let outputs = [
        &["list"][..],
        &["list", "--format", "csv"],
        &["list", "--format", "markdown"],
        &["list", "--json", "--columns", "all"],
        &["show"],
        &["show", "--json"],
    ];
    let outputs = outputs.map(|command| run(&[command, &[&file]].concat()).out);
    let bound = format!("≤{}", llvm_says("launch-lds", "Occupancy"));
    for output in outputs.into_iter().chain([without_link]) {
        piped(&output, &["list", "-"]).prints(&bound);
        let link = piped(&output, &["link", "-"]).out;
        run(&["list", link.trim()]).prints(&bound);
        let settled = piped(&output, &["list", "-", "--dynamic-lds", "0"]).exits(0);
        assert!(!settled.out.contains('≤'), "{}", settled.out);
    }
}
