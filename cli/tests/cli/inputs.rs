use std::io::Read;

use serde_json::json;

use crate::{
    SGPRS, bytes_of, command, descriptor_hex, example, field, fixture, piped, replaced, run,
};

#[test]
fn every_kind_of_input_gives_the_same_descriptor() {
    let hex = descriptor_hex();
    let utf16: Vec<u8> = format!("\u{feff}{hex}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let link = piped(&hex, &["link", "-"]).exits(0).out;
    let object = bytes_of(&example("xnack-bad.o"));
    for input in [
        hex.as_bytes(),
        &utf16,
        &hex::decode(&hex).unwrap(),
        link.as_bytes(),
        &object,
    ] {
        assert_eq!(
            piped(input, &["list", "--json", "-"])
                .exits(0)
                .column("bytes"),
            [hex.as_str()]
        );
    }
    assert_eq!(run(&["show", "--hex", link.trim()]).out, hex + "\n");
}

#[test]
fn an_assumed_processor_is_said_and_can_be_given() {
    for input in [
        descriptor_hex().into_bytes(),
        hex::decode(descriptor_hex()).unwrap(),
    ] {
        let assumed =
            piped(&input, &["list", "--json", "-"]).says("gfx90a is assumed; choose with --target");
        assert_eq!(
            assumed.column("assumptions"),
            [json!(["no processor is named, so gfx90a is assumed"])]
        );
        let given = piped(&input, &["list", "--json", "-", "--target", "kaveri"]);
        assert_eq!(
            (
                given.column("processor"),
                given.column("assumptions"),
                &*given.err
            ),
            (vec![json!("gfx700")], vec![json!([])], "")
        );
    }
}

#[test]
fn an_unknown_processor_is_not_passed_off_as_a_known_one() {
    let mut object = bytes_of(&fixture("k.co"));
    object[48] = 0xee;
    piped(&object, &["check", "-"])
        .exits(2)
        .says("could not run");
    assert_eq!(
        piped(&object, &["list", "--json", "-"])
            .exits(0)
            .says("0xee is unknown")
            .column("processor"),
        [json!(null)]
    );
    assert_eq!(
        piped(&object, &["list", "--json", "-", "--target", "gfx942"]).column("processor"),
        ["gfx942"]
    );
}

#[test]
fn a_shader_takes_its_wave_size_from_the_user() {
    let shader = example("pixel-mesa-gfx1100.o");
    let assumed = run(&["show", "--json", &shader])
        .says("wave32 is assumed; choose with --wave-size")
        .json()
        .remove(0);
    assert_eq!(
        (
            &assumed["resources"]["vgprs"],
            &assumed["resources"]["lds_bytes"]
        ),
        (&json!(8), &json!(4096))
    );
    assert_eq!(
        run(&["show", "--json", &shader, "--wave-size", "64"]).json()[0]["resources"]["vgprs"],
        4
    );
}

#[test]
fn byte_order_and_register_can_be_named() {
    let words = "00000000 ".repeat(12) + "00af0040 00000088 00000001 00000000";
    assert_eq!(
        piped(words, &["show", "--hex", "--byte-order", "value", "-"]).out,
        descriptor_hex() + "\n"
    );
    piped("0x00af0040", &["show", "-"]).refuses("--register");
    let shown = piped(
        "0x00af0040",
        &["show", "--json", "--register", "COMPUTE_PGM_RSRC1", "-"],
    )
    .json()
    .remove(0);
    assert_eq!(
        (
            &field(&shown, SGPRS)["value"],
            &field(&shown, "kernarg_size")["value"]
        ),
        (&json!(1), &json!(null))
    );
}

#[test]
fn an_exact_name_wins_over_a_substring() {
    let library = example("library.so");
    let count = |options: &[&str]| {
        run(&[&["list", "--json", &library], options].concat())
            .exits(0)
            .json()
            .len()
    };
    assert_eq!(count(&[]), 18);
    assert_eq!(count(&["--kernel", "axpy"]), 3);
    assert_eq!(
        count(&["--kernel", "reduce_sum<double", "--target", "gfx942"]),
        1
    );
    assert_eq!(count(&["--kernel", "axpy", "--nth", "3"]), 1);
    let object = replaced(&bytes_of(&fixture("v5.o")), b"local.kd\0", b"cal.kd\0");
    assert_eq!(
        piped(&object, &["list", "--json", "-", "--kernel", "cal"]).column("name"),
        ["cal"]
    );
    assert_eq!(
        piped(&object, &["list", "--json", "-", "--kernel", "al"]).column("name"),
        ["scale", "cal"]
    );
    assert_eq!(
        run(&[
            "list",
            "--json",
            &fixture("mesa-kernel.o"),
            "--layout",
            "registers"
        ])
        .column("layout"),
        ["registers"]
    );
}

#[test]
fn a_selection_of_nothing_says_what_there_is() {
    let library = example("library.so");
    run(&["list", &library, "--target", "gfx803"]).refuses("it holds gfx1100, gfx90a, gfx942");
    run(&["list", &library, "--kernel", "nothing"])
        .refuses("no kernel's name contains \"nothing\"");
    run(&["list", &library, "--nth", "19"]).refuses("past the last of the 18");
    run(&["list", &fixture("v4.o"), "--target", "gfx90a:xnack+"]).refuses("it holds gfx90a:xnack-");
}

#[test]
fn bad_input_exits_2_with_its_cause() {
    run(&["list", &fixture("empty.o")]).refuses("x86-64 with no AMDGPU code");
    run(&["check", &fixture("rdc.o"), "--kernel", "k"]).refuses("bitcode");
    piped(&bytes_of(&fixture("k.co"))[..999], &["list", "-"]).refuses("truncated");
    piped("00".repeat(63), &["show", "-"]).refuses("63 bytes");
    piped("", &["list", "-"]).refuses("empty");
    run(&["list", "no-such-file"]).refuses("no-such-file: ");
    run(&["show", env!("CARGO_MANIFEST_DIR")]).refuses("folder");
    run(&["show", "http://localhost/#v1/AAAA"]).refuses("cut off");
    run(&["list", "-", "--target", "gfx9999"]).refuses("unknown processor");
    run(&["show", "-", "--json", "--asm"]).refuses("cannot be used with");
}

#[test]
fn a_damaged_entry_spares_a_listing_but_fails_a_gate() {
    let mut bundle = bytes_of(&fixture("plain.hipfb"));
    bundle[4096] = 0;
    let listed = piped(&bundle, &["list", "--json", "-"])
        .exits(0)
        .says("gfx1100: damaged")
        .says("offset 0x1000");
    assert_eq!(listed.column("processor"), ["gfx90a"]);
    piped(&bundle, &["check", "-"]).exits(2).says("incomplete");
}

#[test]
fn damaged_metadata_lists_but_does_not_pass_the_check() {
    let object = replaced(
        &bytes_of(&fixture("v5.o")),
        b"\xaeamdhsa.kernels",
        b"\xc1amdhsa.kernels",
    );
    piped(&object, &["list", "-"]).exits(0);
    piped(&object, &["check", "-"])
        .exits(2)
        .says("metadata is damaged");
}

#[test]
fn several_kernels_of_two_targets_are_not_called_added_and_removed() {
    let library = fixture("host.so");
    let arguments = [
        "diff",
        "-",
        &library,
        "--target",
        "gfx90a",
        "--target-b",
        "gfx1100",
    ];
    piped(bytes_of(&library), &arguments)
        .exits(1)
        .prints("neutral b on gfx1100\n")
        .prints("1 changed, 1 removed, 0 added");
}

#[test]
fn hostile_names_stay_text() {
    let name = "\u{1b}\n\"\u{9b}";
    let object = replaced(&bytes_of(&fixture("v5.o")), b"scale", name.as_bytes());
    assert_eq!(
        piped(&object, &["list", "--json", "-"]).column("name")[0],
        name
    );
    let other = fixture("v5.o");
    for arguments in [
        &["list", "-"][..],
        &["show", "-"],
        &["show", "--asm", "-"],
        &["show", "--json", "-"],
        &["link", "-"],
        &["diff", "-", &other],
    ] {
        let run = piped(&object, arguments);
        let all = run.out + &run.err;
        assert!(
            !all.contains(['\u{1b}', '\u{9b}']) && !all.contains("\n\""),
            "{arguments:?}: {all}"
        );
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    for (arguments, code) in [
        (["show", &example("library.so")], 0),
        (["check", &fixture("missing.o")], 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&arguments).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(code), &b""[..])
        );
    }
}

#[test]
fn a_file_that_shrinks_while_it_is_read_is_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes_of(&fixture("plain.hipfb")).repeat(200)).unwrap();
    let mut child = command(&["show", "--json", file.path().to_str().unwrap()])
        .spawn()
        .unwrap();
    // It has started, and cannot finish while the pipe is full.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    file.as_file().set_len(100).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("changed on disk"));
}

#[test]
fn a_missing_file_that_starts_like_a_link_is_a_missing_file() {
    for path in ["v1/x.so", "v2/lib/x", "v1/libfoo", "v1/", "build#v1/x.so"] {
        let run = run(&["list", path])
            .exits(2)
            .says(path)
            .says("No such file");
        assert!(!run.err.contains("link"), "{}", run.err);
    }
    let url = run(&["link", &fixture("k.co")]).exits(0).out;
    let fragment = url.trim().split_once('#').unwrap().1;
    run(&["list", fragment]).exits(0).prints("gfx90a");
    run(&["list", &fragment[..fragment.len() - 3]]).refuses("cut off or damaged");
}

const TILE: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"
.amdhsa_kernel tile
 .amdhsa_group_segment_fixed_size 40960
 .amdhsa_next_free_vgpr 16
 .amdhsa_next_free_sgpr 10
.end_amdhsa_kernel
";

/// The runtime's `group_seg_size` is the dispatch packet's: fixed and dynamic LDS together.
#[test]
fn a_logged_lds_size_includes_the_fixed_size() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log").to_str().unwrap().to_string();
    let write_log = |name: &str, lds: u32| {
        let text = format!(
            "ShaderName : {name}\ngrid=[4096, 1, 1], workgroup=[256, 1, 1], private_seg_size=0, group_seg_size={lds}\n"
        );
        std::fs::write(&log, text).unwrap();
    };
    write_log("tile", 40960);
    run(&["check", &log]).refuses("this log as --log FILE");
    piped(TILE, &["check", "-", "--log", &log]).exits(0);
    let shown = piped(TILE, &["show", "-", "--log", &log]).prints("40960 B");
    assert!(!shown.out.contains("at launch"), "{}", shown.out);

    write_log("tile", 65540);
    piped(TILE, &["show", "-", "--log", &log]).prints("+ 24580 B at launch");
    piped(TILE, &["check", "-", "--log", &log]).exits(1);
    piped(
        TILE,
        &["check", "-", "--log", &log, "--dynamic-lds", "24 KiB"],
    )
    .exits(0);

    write_log("other", 65540);
    piped(TILE, &["check", "-", "--log", &log]).refuses("the log is of \"other\"");
    piped(TILE, &["check", "-", "--log", &log, "--kernel", "tile"]).exits(1);
    run(&["check", &fixture("k.co"), "--log", &fixture("k.co")]).refuses("not a log");
}
