use serde_json::json;

use crate::{
    SGPRS, bytes_of, command, descriptor_hex, example, field, fixture, piped, replaced, run,
};

#[test]
fn list_has_the_stable_keys_and_readable_rows() {
    let listed = run(&["list", "--json", &example("xnack-bad.o")])
        .json()
        .remove(0);
    for (key, value) in [
        ("name", "edge"),
        ("processor", "gfx90a"),
        ("layout", "kernel-descriptor"),
        ("bytes", &descriptor_hex()),
    ] {
        assert_eq!(listed[key], value);
    }
    let rows = run(&["list", &example("library.so")])
        .exits(0)
        .prints("void linalg::axpy<float>(int, float")
        .out;
    assert_eq!(rows.lines().count(), 1 + 18);
}

#[test]
fn show_covers_every_bit() {
    let shown = piped(
        descriptor_hex(),
        &["show", "--json", "--target", "gfx90a", "-"],
    )
    .json()
    .remove(0);
    assert_eq!(
        field(&shown, SGPRS),
        json!({"id": SGPRS, "bit": 390, "width": 4, "value": 1, "meaning": "16 SGPRs"})
    );
    assert_eq!(
        field(&shown, "compute_pgm_rsrc2.user_sgpr_count")["value"],
        4
    );
    assert_eq!(field(&shown, "reserved_0x18")["value"], json!(null));
    let end = shown["fields"]
        .as_array()
        .unwrap()
        .iter()
        .fold(0, |bit, field| {
            assert_eq!(field["bit"], bit);
            bit + field["width"].as_u64().unwrap()
        });
    assert_eq!(end, 512);
    assert_eq!(
        shown["resources"],
        json!({"wave_size": 64, "vgprs": 8, "sgprs": 16, "lds_bytes": 0, "scratch_bytes": 0, "occupancy": 8})
    );
    assert_eq!(shown["findings"], json!([]));
}

#[test]
fn show_reads_the_long_header() {
    let shown = run(&["show", "--json", &example("kaveri-v2.o")])
        .json()
        .remove(0);
    assert_eq!(field(&shown, "wavefront_size")["meaning"], "64 lanes");
    assert_eq!(field(&shown, "call_convention")["meaning"], "-1");
    run(&["show", &example("kaveri-v2.o")])
        .exits(0)
        .prints("64 lanes")
        .prints("global_buffer");
}

#[test]
fn directives_read_back_as_the_same_bytes() {
    let directives = run(&["show", "--asm", &example("xnack-bad.o")])
        .prints(".amdhsa_kernel edge")
        .out;
    assert_eq!(
        piped(directives, &["show", "--hex", "-"]).out,
        descriptor_hex() + "\n"
    );
}

#[test]
fn check_exits_1_for_errors_only_unless_strict() {
    let bad = example("xnack-bad.o");
    run(&["check", &bad])
        .exits(0)
        .prints("warning [xnack-sgpr-margin]");
    run(&["check", "--strict", &bad]).exits(1);
    run(&["check", "--strict", &example("xnack-good.o")])
        .exits(0)
        .prints("no findings");
    let launch = run(&["check", "--json", &bad, "--dynamic-lds", "70000"])
        .exits(1)
        .json()
        .remove(0);
    assert_eq!(
        (
            &launch["findings"][0]["id"],
            &launch["findings"][0]["severity"]
        ),
        (&json!("resource-limit"), &json!("error"))
    );
}

#[test]
fn check_reports_a_missing_descriptor() {
    let checked = run(&["check", "--json", &fixture("missing.o")])
        .exits(1)
        .json();
    assert_eq!(
        (&checked[1]["name"], &checked[1]["findings"][0]["id"]),
        (&json!("local"), &json!("missing-descriptor"))
    );
    run(&["check", &fixture("missing.o"), "--kernel", "local"])
        .exits(1)
        .prints("local.kd");
    run(&["check", &fixture("missing.o"), "--kernel", "scale"]).exits(0);
}

#[test]
fn diff_of_two_descriptors_shows_the_one_field() {
    let (bad, good) = (example("xnack-bad.o"), example("xnack-good.o"));
    let differences = run(&["diff", &bad, &good]).exits(1).out;
    assert_eq!(
        differences.lines().skip(2).collect::<Vec<_>>(),
        [format!("  {SGPRS}  1 (16 SGPRs)  ->  2 (24 SGPRs)")]
    );
    run(&["diff", &bad, &bad]).exits(0);
    let library = example("library.so");
    run(&[
        "diff",
        &library,
        &library,
        "--kernel",
        "axpy",
        "--kernel-b",
        "top_k",
        "--target",
        "gfx90a",
    ])
    .exits(1)
    .prints("private_segment_fixed_size");
}

#[test]
fn diff_of_two_files_matches_by_name_and_ignores_moved_code() {
    let (object, linked) = (fixture("v5.o"), fixture("v5.hsaco"));
    run(&["diff", &object, &linked])
        .exits(0)
        .prints("2 unchanged");
    let edited = run(&[
        "set",
        &linked,
        "--kernel",
        "scale",
        "group_segment_fixed_size=512",
        "-o",
        "-",
    ])
    .bytes;
    let renamed = replaced(&edited, b"local", b"other");
    piped(renamed, &["diff", &object, "-"])
        .exits(1)
        .prints("LDS 256 → 512")
        .prints("removed local")
        .prints("added other")
        .prints("1 changed");
}

#[test]
fn a_link_carries_the_findings_under_the_base_url() {
    let bad = example("xnack-bad.o");
    let link = run(&["link", &bad, "--base-url", "https://example.org/kd/#old"])
        .exits(0)
        .out;
    assert!(link.starts_with("https://example.org/kd/#v1/"));
    assert_eq!(
        run(&["check", "--json", link.trim()]).column("findings"),
        run(&["check", "--json", &bad]).column("findings")
    );
    let from_environment = command(&["link", &bad])
        .env("KDSCOPE_URL", "https://example.org/kd/")
        .output()
        .unwrap();
    assert_eq!(from_environment.stdout, link.as_bytes());
    piped(bytes_of(&fixture("v5.o")), &["link", "-"]).refuses("2 descriptors are selected");
}
