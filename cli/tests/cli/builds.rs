//! The gate on builds whose kernels and files come, go and change their names.

use crate::folders::folder;
use crate::gate::baseline;
use crate::*;

/// Paths, and the fixtures that lie there.
type Files<'a> = &'a [(&'a str, &'a str)];

pub fn build(files: Files) -> (tempfile::TempDir, String) {
    let contents = Vec::from_iter(files.iter().map(|(_, name)| bytes_of(&built(name))));
    let paths = files.iter().map(|&(path, _)| path);
    folder(&Vec::from_iter(
        paths.zip(contents.iter().map(Vec::as_slice)),
    ))
}

/// The gate's answer, which must be the same from the older build and from its baseline.
fn gate(before: Files, after: Files, columns: &str) -> Run {
    let [(_old, old), (_new, new)] = [before, after].map(build);
    let recorded = piped(baseline(&old), &["diff", "-", &new, "--fail-on", columns]);
    let direct = run(&["diff", &old, &new, "--fail-on", columns]);
    assert_eq!((recorded.code, &recorded.out), (direct.code, &direct.out));
    direct
}

const OLD: Files = &[("a.co", "other"), ("b.co", "gemm")];

#[test]
fn a_new_kernel_is_held_against_zero_and_named() {
    let scratch = llvm_says("renamed-stack", "ScratchSize");
    gate(OLD, &[OLD[0], ("b.co", "renamed-stack")], "scratch_bytes")
        .exits(1)
        .prints("removed gemm(float*, int) on gfx942")
        .prints(&format!(
            "added renamed(float*, int) on gfx942\n  scratch_bytes is {scratch}"
        ))
        .prints("Failed: scratch_bytes is above zero in 1 new kernel.");
    gate(
        OLD,
        &[OLD[0], ("b.co", "renamed")],
        "scratch_bytes,errors,vgpr_spills",
    )
    .exits(0)
    .prints("removed gemm(")
    .prints("added renamed(");
    // A baseline that was cut off may lack a whole target.
    let old = [("c.co", "fixed-lds")];
    gate(&old, &[old[0], ("b.co", "gemm-stack")], "scratch_bytes")
        .exits(1)
        .prints("added gemm(");
}

#[test]
fn a_file_or_target_that_lost_all_its_kernels_leaves_the_gate_undecided() {
    gate(OLD, &OLD[..1], "scratch_bytes")
        .exits(2)
        .says("b.co had kernels");
    let (_old, old) = build(OLD);
    let (other, host) = (bytes_of(&built("other")), bytes_of(&fixture("empty.o")));
    let (_new, emptied) = folder(&[("a.co", &other), ("b.co", &host)]);
    piped(
        baseline(&old),
        &["diff", "-", &emptied, "--fail-on", "scratch_bytes"],
    )
    .exits(2)
    .prints("Undecided: ")
    .says("b.co had kernels");
    let library = example("library.so");
    let one_target = run(&[
        "list",
        &library,
        "--json",
        "--columns",
        "all",
        "--target",
        "gfx942",
    ]);
    piped(one_target.out, &["diff", &library, "-", "--fail-on", "lds"])
        .exits(2)
        .says("gfx90a had kernels");
    gate(OLD, &[OLD[0], ("moved/c.co", "gemm")], "scratch_bytes").exits(0);
}

#[test]
fn kernels_match_across_hashes_and_parameters() {
    let one = |name| [("a.co", "other"), ("b.co", name)];
    let fewer = llvm_says("unit-b-lds", "Occupancy");
    gate(&one("unit-a"), &one("unit-b"), "occupancy")
        .exits(0)
        .prints("0 changed, 0 removed, 0 added");
    for [old, new] in [["unit-a", "unit-b-lds"], ["gemm", "gemm-long-lds"]] {
        gate(&one(old), &one(new), "occupancy")
            .exits(1)
            .prints(&format!("Occupancy 8 → {fewer}"));
    }
    gate(&one("gemm"), &one("gemm-long"), "occupancy")
        .exits(0)
        .prints("1 changed, 0 removed");
    let overloads = [OLD[0], ("b.co", "gemm-long"), ("c.co", "gemm-short")];
    gate(OLD, &overloads, "occupancy").prints("0 changed, 1 removed, 2 added");
}

#[test]
fn namesakes_in_hashed_folders_match_by_content() {
    assert!(llvm_says("gemm-64-lds-7k", "Occupancy") < llvm_says("gemm-lds-8k", "Occupancy"));
    let old = [
        ("1F3A/k.co", "gemm-lds-8k"),
        ("9C0E/k.co", "gemm-64-lds-8k"),
    ];
    let new = [
        ("27B1/k.co", "gemm-64-lds-7k"),
        ("E4D2/k.co", "gemm-lds-7k"),
    ];
    gate(&old, &new, "occupancy")
        .exits(0)
        .prints("0 worse, 1 better, 1 neutral");
    let worse = [
        ("27B1/k.co", "gemm-64-lds-7k"),
        ("E4D2/k.co", "gemm-lds-32k"),
    ];
    gate(&old, &worse, "occupancy")
        .exits(1)
        .prints("Occupancy 8 → 4");
}

#[test]
fn figures_for_another_launch_or_without_the_code_are_not_compared() {
    let (old, new) = (built("gemm-lds-8k"), built("gemm-lds-32k"));
    let record = |option: &[&str]| {
        run(&[&["list", &old, "--json", "--columns", "all"], option].concat()).out
    };
    let gate = |baseline: &str, columns, option: &[&str]| {
        piped(
            baseline,
            &[&["diff", "-", &new, "--fail-on", columns], option].concat(),
        )
    };
    let small_groups = ["--workgroup-size", "64"];
    gate(&record(&small_groups), "occupancy", &[])
        .exits(2)
        .prints("0 worse, 0 better")
        .says("different launches");
    gate(&record(&small_groups), "occupancy", &small_groups).exits(1);
    gate(&record(&small_groups), "scratch_bytes", &[]).exits(0);
    gate(&record(&[]), "occupancy", &["--dynamic-lds", "1024"]).exits(2);
    gate(&record(&[]), "errors", &["--no-code"])
        .exits(2)
        .says("the same `--no-code`");
}

#[test]
fn no_figure_is_made_up_from_a_plain_listing() {
    let path = built("gemm-64-lds-8k");
    let plain = run(&["list", &path, "--json"]).out;
    piped(&plain, &["diff", "-", &path]).exits(0);
    piped(&plain, &["diff", "-", &path, "--fail-on", "lds"]).exits(0);
    let (_folder, root) = folder(&[("plain.jsonl", plain.as_bytes())]);
    for other in [path.clone(), format!("{root}/plain.jsonl")] {
        piped(&plain, &["diff", "-", &other, "--fail-on", "occupancy"]).exits(2);
    }
    let hex = run(&["show", &path, "--hex"]).out;
    piped(hex, &["diff", "-", &path, "--target", "gfx942"])
        .exits(0)
        .prints("work-group size");
}

#[test]
fn a_bad_line_anywhere_in_a_baseline_is_an_error() {
    let (_old, old) = build(&[OLD[0], OLD[1], ("c.co", "renamed")]);
    let text = baseline(&old);
    for (number, line) in (1..).zip(text.lines()) {
        for damaged in [
            &line[9..],
            "<<<<<<< HEAD",
            &line.replace("\"bytes\"", "\"bytez\""),
        ] {
            piped(
                text.replace(line, damaged),
                &["diff", "-", &old, "--fail-on", "lds"],
            )
            .refuses(&format!("line {number} of this baseline"));
        }
    }
}

/// These files are as the release dbc6fe0 wrote them.
#[test]
fn released_baselines_still_gate() {
    let gate = |baseline: &str, first: &str| {
        let files = [
            ("gemm-lds-8k.co", first),
            ("other.co", "other"),
            ("launch-lds.co", "launch-lds"),
        ];
        let (_new, new) = build(&files);
        let baseline = fixture(&format!("../builds/{baseline}.jsonl"));
        run(&[
            "diff",
            &baseline,
            &new,
            "--fail-on",
            "occupancy,scratch_bytes,vgpr_spills,errors",
        ])
    };
    gate("released", "gemm-lds-8k")
        .exits(0)
        .prints("3 the same");
    gate("released", "gemm-lds-7k").exits(0);
    gate("released", "gemm-lds-32k")
        .exits(1)
        .prints("Occupancy 8 → 4");
    gate("released-launch", "gemm-lds-32k")
        .exits(2)
        .says("Record it again");
}
