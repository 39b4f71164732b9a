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
        json!({"id": SGPRS, "bit": 390, "width": 4, "value": 1, "value_hex": "0x1", "meaning": "16 SGPRs"})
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
        json!({"wave_size": 64, "vgprs": 8, "sgprs": 16, "lds_bytes": 0, "scratch_bytes": 0, "occupancy": 8,
               "resident_waves": 8, "occupancy_is_upper_bound": false})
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
        .exits(1)
        .prints("error [xnack-sgpr-margin]");
    run(&["check", "--no-code", &bad])
        .exits(0)
        .prints("warning [xnack-sgpr-margin]");
    run(&["check", "--no-code", "--strict", &bad]).exits(1);
    run(&["check", "--strict", &example("xnack-good.o")])
        .exits(0)
        .prints("no findings");
    let launch = run(&[
        "check",
        "--json",
        &example("xnack-good.o"),
        "--dynamic-lds",
        "70000",
    ])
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
fn check_fails_what_will_not_load_and_show_says_what_needs_linking() {
    for file in ["local-kd.co", "undefined.co"] {
        run(&["check", &fixture(file)])
            .exits(1)
            .prints("[unloadable]");
    }
    run(&["check", "--strict", &fixture("unlinked.o")]).exits(0);
    run(&["show", &fixture("unlinked.o")]).prints("must be linked before it is loaded");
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
        [
            &*format!("  {SGPRS}  1 (16 SGPRs)  ->  2 (24 SGPRs)"),
            "  occupancy   8     ->  8",
            "  code_bytes  12 B  ->  12 B"
        ]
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
    // Both kernels move. Only the internal one changes, as it is unloadable once it is linked.
    run(&["diff", &object, &linked])
        .exits(1)
        .prints("worse local on gfx1100")
        .prints("1 changed, 0 removed, 0 added, 1 unchanged");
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

/// Python's `2**64 - 257`, which a double would round to 2^64.
#[test]
fn a_value_past_a_double_has_an_exact_form() {
    let entry = "kernel_code_entry_byte_offset";
    let set = ["set", "-", &format!("{entry}=-257"), "--raw", "-o", "-"];
    let bytes = piped(crate::descriptor_hex(), &set).exits(0).bytes;
    let shown = field(&piped(bytes, &["show", "-", "--json"]).json()[0], entry);
    assert_eq!(shown["value"], 18_446_744_073_709_551_359_u64);
    assert_eq!(shown["value_hex"], "0xfffffffffffffeff");
}

/// A work-group of 384 is six waves. Four SIMDs of four waves hold two whole ones, which is three waves each.
#[test]
fn resources_have_the_resident_waves() {
    let kernel = ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 128\n.amdhsa_accum_offset 128\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n";
    let show = [
        "show",
        "-",
        "--json",
        "--target",
        "gfx942",
        "--workgroup-size",
        "384",
    ];
    let resources = &piped(kernel, &show).exits(0).column("resources")[0];
    assert_eq!(
        [&resources["occupancy"], &resources["resident_waves"]],
        [4, 3]
    );
    assert_eq!(resources["occupancy_is_upper_bound"], false);
}

#[test]
fn occupancy_is_an_upper_bound_until_dynamic_lds_is_given() {
    let file = fixture("dynamic-lds.o");
    let resources = |extra: &[&str]| {
        let show = run(&[&["show", &file, "--json"], extra].concat());
        show.column("resources")[0]["occupancy_is_upper_bound"].clone()
    };
    assert_eq!(
        [resources(&[]), resources(&["--dynamic-lds", "0"])],
        [true, false]
    );
    run(&["list", &file]).exits(0).says("upper bound");
    assert_eq!(run(&["list", &file, "--dynamic-lds", "1 KiB"]).err, "");
}

#[test]
fn every_command_reports_a_lost_kernel() {
    let (missing, whole) = (fixture("missing.o"), fixture("v5.o"));
    for command in [
        &["list", &missing][..],
        &["list", &missing, "--json"],
        &["list", &missing, "--json", "--kernel", "l"],
        &["show", &missing],
        &["link", &missing],
        &["diff", &whole, &missing],
    ] {
        run(command).says("names local.kd");
    }
    run(&["check", &missing])
        .exits(1)
        .prints("[missing-descriptor]");

    // With no metadata, the descriptor itself gives the count.
    let nameless = replaced(&bytes_of(&fixture("stripped.co")), b"other.kd", b"other.xx");
    for (command, code) in [
        (&["list", "-"][..], 0),
        (&["list", "-", "--json"], 0),
        (&["check", "-"], 2),
    ] {
        piped(&nameless, command).exits(code).says("has no symbol");
    }
}
