//! `diff` on whole builds, and as a gate.

use crate::folders::folder;
use crate::*;

const GATE: &str = "vgpr_spills,scratch_bytes,occupancy";

/// The fixture with one field of `scale` changed.
fn build(assignment: &str) -> Vec<u8> {
    let set = [
        "set",
        &fixture("v5.hsaco"),
        "--kernel",
        "scale",
        assignment,
        "-o",
        "-",
    ];
    run(&set).exits(0).bytes
}

pub fn baseline(input: &str) -> String {
    run(&["list", input, "--json", "--columns", "all"])
        .exits(0)
        .out
}

fn gate(baseline: impl AsRef<[u8]>, build: &[u8], more: &[&str]) -> Run {
    let (_folder, root) = folder(&[("lib/k.so", build), ("notes.txt", b"hi")]);
    piped(
        baseline,
        &[&["diff", "-", &root, "--fail-on"], more].concat(),
    )
}

#[test]
fn the_gate_fails_only_for_the_columns_that_it_names() {
    let before = baseline(&fixture("v5.hsaco"));
    let (more_lds, much_more) = (
        build("group_segment_fixed_size=512"),
        build("group_segment_fixed_size=65536"),
    );
    gate(&before, &more_lds, &[GATE]).exits(0).prints("Passed");
    gate(&before, &more_lds, &["lds"])
        .exits(1)
        .prints("LDS 256 → 512");
    gate(&before, &more_lds, &["errors"]).exits(0);
    let fewer_sgprs = build("compute_pgm_rsrc2.user_sgpr_count=0");
    gate(&before, &fewer_sgprs, &["errors"])
        .exits(1)
        .prints("new errors");
    gate(&before, &much_more, &[GATE])
        .exits(1)
        .prints("Failed: occupancy got worse in 1 kernel.");
    gate(&before, &much_more, &[GATE, "--format", "markdown"])
        .exits(1)
        .prints("**Failed: occupancy")
        .prints("| worse | `scale` |");
    let (_folder, worse) = folder(&[("k.so", &much_more)]);
    run(&["diff", &worse, &fixture("v5.hsaco"), "--fail-on", GATE]).exits(0);
    run(&["diff", &worse, &fixture("v5.hsaco")])
        .exits(1)
        .prints("better scale");
}

#[test]
fn a_baseline_equals_its_build_whatever_it_holds() {
    for name in [
        "v2.o",
        "pal.o",
        "pal-v3.o",
        "mesa.o",
        "twins.co",
        "faults.co",
        "wheel.whl",
    ] {
        let path = fixture(name);
        piped(baseline(&path), &["diff", "-", &path])
            .exits(0)
            .prints("\n0 changed, 0 removed, 0 added");
    }
    let mut unknown = bytes_of(&fixture("v5.hsaco"));
    unknown[48] = 0x7e;
    let recorded = piped(&unknown, &["list", "-", "--json", "--columns", "all"]).out;
    gate(recorded, &unknown, &[GATE])
        .exits(2)
        .prints("2 the same")
        .says("unknown processor");
}

#[test]
fn a_baseline_is_read_as_it_may_be_saved() {
    let (text, same) = (
        baseline(&fixture("v5.hsaco")),
        bytes_of(&fixture("v5.hsaco")),
    );
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    gate(&windows, &same, &[GATE]).exits(0);
    gate(
        Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)),
        &same,
        &[GATE],
    )
    .exits(0);
    gate(&text[..text.len() - 9], &same, &[GATE]).refuses("line 2 of this baseline");
}

#[test]
fn a_gate_that_could_not_look_does_not_pass() {
    let (path, same) = (fixture("v5.hsaco"), bytes_of(&fixture("v5.hsaco")));
    let partial = run(&["list", &path, "--json", "--columns", "vgprs"]).out;
    gate(partial, &same, &[GATE])
        .exits(2)
        .says("only one build gives");
    gate(baseline(&fixture("k.co")), &same, &[GATE])
        .exits(2)
        .says("no kernel and target in common");
    gate("", &same, &["wave_size"]).refuses("cannot get worse");
    let damaged = replaced(&same, b"\xaeamdhsa.kernels", b"\xc1amdhsa.kernels");
    gate(baseline(&path), &damaged, &["lds"])
        .exits(2)
        .prints("Undecided: part of a build")
        .says("metadata is damaged");
    let (_folder, half_read) = folder(&[("a.so", &same), ("b.so", &same[..900])]);
    let diff = [
        "diff",
        &path,
        &half_read,
        "--fail-on",
        GATE,
        "--format",
        "markdown",
    ];
    run(&diff).exits(2).prints("**Undecided: part of a build");
    run(&["diff", &path, &fixture("missing.o"), "--fail-on", "errors"])
        .exits(2)
        .says("a kernel has lost its descriptor");
    let other = bytes_of(&fixture("k.co"));
    let (_folder, whole) = folder(&[("a/b.co", &same), ("b/b.co", &other)]);
    let (_folder, emptied) = folder(&[("a/b.co", &same), ("b/b.co", b"")]);
    let (_folder, without) = folder(&[("a/b.co", &same), ("c/b.co", b"")]);
    run(&["diff", &whole, &emptied, "--fail-on", "lds"])
        .exits(2)
        .says("b.co had kernels");
    run(&["diff", &whole, &without, "--fail-on", "lds"]).exits(2);
    let bare = fixture("faults.co");
    run(&["diff", &bare, &bare, "--fail-on", "vgpr_spills"])
        .exits(2)
        .says("neither build gives vgpr_spills");
}

#[test]
fn an_error_that_takes_the_place_of_another_is_new() {
    let bad = example("xnack-bad.o");
    let (mend, damage) = (format!("{SGPRS}=2"), "group_segment_fixed_size=4");
    let other = run(&["set", &bad, &mend, damage, "--descriptor-only", "-o", "-"])
        .says("cleared error [xnack-sgpr-margin]")
        .says("new error [metadata-mismatch]");
    for before in [bytes_of(&bad), baseline(&bad).into()] {
        gate(&before, &other.bytes, &["errors"])
            .exits(1)
            .prints("new errors");
        gate(&before, &bytes_of(&bad), &["errors"]).exits(0);
    }
}

#[test]
fn errors_are_not_compared_where_only_one_side_has_the_code_that_shows_them() {
    let bad = example("xnack-bad.o");
    let link = run(&["link", "--no-code", &bad]).out;
    run(&["diff", link.trim(), &bad, "--fail-on", "errors"])
        .exits(2)
        .says("only one build gives errors, or the metadata and code behind them");
}

#[test]
fn json_has_a_line_for_each_kernel_that_is_not_the_same() {
    let after = replaced(&build("private_segment_fixed_size=16"), b"local", b"other");
    let diff = piped(after, &["diff", &fixture("v5.hsaco"), "-", "--json"]).exits(1);
    assert_eq!(diff.column("name"), ["scale", "local", "other"]);
    assert_eq!(diff.column("verdict"), ["worse", "removed", "added"]);
    let lines = diff.json();
    assert_eq!(
        [
            &lines[0]["before"]["scratch_bytes"],
            &lines[0]["after"]["scratch_bytes"]
        ],
        [0, 16]
    );
    assert!(lines[1]["after"].is_null() && lines[2]["before"].is_null());
}

#[test]
fn one_target_is_matched_with_another() {
    let library = example("library.so");
    run(&[
        "diff",
        &library,
        &library,
        "--target",
        "gfx90a",
        "--target-b",
        "gfx942",
    ])
    .exits(1)
    .prints("gfx90a with gfx942")
    .prints(" 0 removed, 0 added");
}

#[test]
fn bytes_without_their_metadata_are_no_change() {
    let bad = example("xnack-bad.o");
    let dump = run(&["show", &bad, "--hex"]).out;
    piped(dump, &["diff", "-", &bad, "--target", "gfx90a"]).exits(0);
}
