//! `check` and the gate pass only what they looked at.

use crate::builds::build;
use crate::folders::folder;
use crate::gate::baseline;
use crate::*;

#[test]
fn undecodable_code_is_no_pass() {
    let garbage = built("garbage");
    run(&["check", &garbage])
        .exits(2)
        .says("\".long 0xffffffff\" at");
    run(&[
        "diff",
        &built("gemm"),
        &garbage,
        "--fail-on",
        "scratch_bytes",
    ])
    .exits(2);
    run(&["check", &garbage, "--no-code"]).exits(0);
}

#[test]
fn a_limit_that_was_reached_is_no_pass() {
    // The section table ends the file. It gets eight more sections, empty and of the type SHT_NOTE.
    let mut file = bytes_of(&built("gemm"));
    let mut section = [0; 64];
    section[4] = 7;
    file.extend(section.repeat(8));
    file[0x3c] += 8;
    let gate = ["diff", &built("gemm"), "-", "--fail-on", "scratch_bytes"];
    for arguments in [&["check", "-"][..], &gate] {
        piped(&file, arguments)
            .exits(2)
            .says("more than 8 note sections");
    }

    let arguments = "      - .size: 1\n".repeat(16_385);
    let text = format!(
        "amdhsa.kernels:\n  - .name: k\n    .vgpr_count: 4\n    .sgpr_count: 4\n    .args:\n{arguments}"
    );
    piped(text, &["check", "-", "--target", "gfx90a"])
        .exits(2)
        .says("more than 16384 arguments");
}

#[test]
fn indexing_and_indirect_calls_are_a_stated_lower_bound() {
    let directives = run(&["show", &built("gemm"), "--asm"]).out;
    for instruction in [
        "s_set_gpr_idx_on s0, gpr_idx(SRC0)",
        "s_swappc_b64 s[2:3], s[0:1]",
    ] {
        let text = format!("_Z4gemmPfi:\n{instruction}\ns_endpgm\n{directives}");
        piped(text, &["check", "-"])
            .exits(0)
            .prints("read only in part");
    }
}

#[test]
fn code_that_has_no_descriptors_here_is_never_counted_as_no_code() {
    let good = bytes_of(&built("gemm"));
    let bitcode = b"BC\xc0\xde\x35\x14\0\0".to_vec();
    let named = [
        ("rdc.o", "bitcode"),
        ("rdc-new.o", "bitcode"),
        ("kpack-stub.o", "kpack archive"),
    ];
    let files = named.map(|(name, cause)| (bytes_of(&fixture(name)), cause));
    for (file, cause) in files.into_iter().chain([(bitcode, "bitcode")]) {
        let (_folder, root) = folder(&[("a.co", &good), ("b.o", &file)]);
        let [a, b] = ["a.co", "b.o"].map(|name| format!("{root}/{name}"));
        let calls = [
            &["check", &b][..],
            &["check", &a, &b],
            &["check", &root],
            &["diff", &a, &root, "--fail-on", "lds"],
        ];
        for call in calls {
            assert!(
                !run(call)
                    .exits(2)
                    .says(cause)
                    .err
                    .contains("no AMDGPU code")
            );
        }
        run(&["list", &root]).exits(0).says(cause);
    }
    run(&["check", &fixture("wheel.whl")])
        .exits(2)
        .says("rdc.o")
        .says("bitcode");
    run(&["check", &fixture("spirv.hipfb")]).exits(0);
}

#[test]
fn one_wrong_byte_does_not_turn_a_code_object_into_data() {
    let good = bytes_of(&built("gemm"));
    for at in [0, 1, 2, 3, 4, 5, 6, 18, 19] {
        let mut bad = good.clone();
        bad[at] ^= 4;
        let (_folder, root) = folder(&[("a.co", &good), ("b.co", &bad)]);
        run(&["check", &root]).exits(2).says("b.co: damaged");
    }
}

#[test]
fn a_damaged_member_of_a_wheel_is_named() {
    let wheel = bytes_of(&fixture("../builds/old.whl"));
    run(&["check", &fixture("../builds/old.whl")]).exits(0);
    let at = wheel.windows(4).position(|it| it == b"\x7fELF").unwrap();
    let mut bad = wheel.clone();
    bad[at..at + 4].copy_from_slice(b"data");
    piped(bad, &["check", "-"])
        .exits(2)
        .says("p/a.co")
        .says("checksum");
}

/// Flips a bit, overwrites a stretch, removes one, or cuts the end off.
fn damaged(random: &mut fastrand::Rng, whole: &[u8]) -> Vec<u8> {
    let (mut bytes, at) = (whole.to_vec(), random.usize(..whole.len()));
    let stretch = at..whole.len().min(at + random.usize(1..64));
    match random.u8(..5) {
        0 | 1 => bytes[at] ^= 1 << random.u8(..8),
        2 => bytes[stretch].fill(0),
        3 => drop(bytes.drain(stretch)),
        _ => bytes.truncate(at),
    }
    bytes
}

#[test]
fn no_damage_hides_a_regression_from_the_gate() {
    const GATE: [&str; 2] = ["--fail-on", "scratch_bytes"];
    let (_old, old) = build(&[("p/a.co", "other"), ("p/b.co", "gemm")]);
    let (_new, new) = build(&[("p/a.co", "other"), ("p/b.co", "gemm-stack")]);
    let (recorded, other) = (baseline(&old), bytes_of(&built("other")));
    let worse = bytes_of(&built("gemm-stack"));
    let wheels =
        ["new.whl", "new-deflated.whl"].map(|it| bytes_of(&fixture(&format!("../builds/{it}"))));
    let mut random = fastrand::Rng::with_seed(20);
    let rounds = std::env::var("KDSCOPE_ROUNDS").map_or(120, |it| it.parse().unwrap());
    for round in 0..rounds {
        let check = |run: Run| assert!(matches!(run.code, 1 | 2), "round {round}: {run:?}");
        check(piped(
            damaged(&mut random, recorded.as_bytes()),
            &[&["diff", "-", &new], &GATE[..]].concat(),
        ));
        check(piped(
            damaged(&mut random, &wheels[round % 2]),
            &[&["diff", &old, "-"], &GATE[..]].concat(),
        ));
        let (_folder, root) = folder(&[
            ("p/a.co", &other),
            ("p/b.co", &damaged(&mut random, &worse)),
        ]);
        check(piped(
            &recorded,
            &[&["diff", "-", &root], &GATE[..]].concat(),
        ));
    }
}
