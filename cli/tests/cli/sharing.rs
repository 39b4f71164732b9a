//! What `set` says of its edits, the metadata, and bug reports.

use crate::{SGPRS, example, fixture, piped, run};

fn set(file: &str, more: &[&str]) -> crate::Run {
    run(&[&["set", &fixture(file), "--nth", "1", "-o", "-"], more].concat())
}

#[test]
fn set_prints_the_findings_that_it_brings_and_clears_and_still_succeeds() {
    let broken = set(
        "v5.hsaco",
        &["group_segment_fixed_size=128", "--descriptor-only"],
    )
    .exits(0)
    .says("new error [metadata-mismatch] The descriptor has 128 bytes of LDS")
    .says("LDS size stays 256, and HIP goes by that");
    let mend = [
        "set",
        "-",
        "--nth",
        "1",
        "group_segment_fixed_size=256",
        "-o",
        "-",
    ];
    let mended = piped(broken.bytes, &mend).says("cleared error [metadata-mismatch]");
    assert!(!mended.err.contains("new "), "{}", mended.err);
    // A finding that the file had already is no news.
    let unrelated = run(&["set", &example("xnack-bad.o"), "priority=0", "-o", "-"]).exits(0);
    assert!(!unrelated.err.contains("new "), "{}", unrelated.err);
}

#[test]
fn an_edit_that_leads_away_from_the_code_clears_nothing_that_the_code_showed() {
    let (faults, edit) = (fixture("faults.co"), "kernarg_preload_spec_length=1");
    let set = run(&["set", &faults, "--kernel", "too_few", edit, "-o", "-"])
        .says("not checked against the code: with preloaded arguments");
    assert!(!set.err.contains("cleared"), "{}", set.err);
}

#[test]
fn the_metadata_follows_unasked() {
    for (file, edit) in [
        ("v5.hsaco", "group_segment_fixed_size=4096"),
        ("k.co", "group_segment_fixed_size=4096"),
        ("host.so", "group_segment_fixed_size=65536"),
        ("pe.dll", "group_segment_fixed_size=4096"),
        ("gnu.a", "group_segment_fixed_size=4096"),
        ("zstd.kpack", "group_segment_fixed_size=4096"),
        ("ccob3.hipfb", "private_segment_fixed_size=6400"),
        ("weak.co", "kernarg_size=100"),
        ("twins.co", "kernarg_size=100"),
        ("v2.o", "workgroup_group_segment_byte_size=4096"),
    ] {
        for more in [&[][..], &["--code-object"]] {
            let synced = set(file, &[&[edit], more].concat()).exits(0);
            let asked = set(file, &[&[edit, "--sync-metadata"], more].concat());
            assert_eq!(synced.bytes, asked.bytes);
            assert!(!synced.err.contains("metadata-mismatch"), "{}", synced.err);
            let checked = piped(synced.says("metadata ").bytes, &["check", "-"]);
            assert!(
                !checked.out.contains("metadata-mismatch"),
                "{}",
                checked.out
            );
        }
    }
}

#[test]
fn metadata_can_follow_an_earlier_edit() {
    let edit = "group_segment_fixed_size=512";
    let earlier = set("v5.hsaco", &[edit, "--descriptor-only"]).bytes;
    let later = |word| piped(&earlier, &["set", "-", "--nth", "1", word, "-o", "-"]).exits(0);
    for word in ["--sync-metadata", edit] {
        assert_eq!(later(word).bytes, set("v5.hsaco", &[edit]).bytes);
    }
    assert_eq!(later("priority=0").bytes, earlier);
}

#[test]
fn the_dynamic_stack_is_not_said_to_come_from_the_metadata() {
    let set = set("v5.hsaco", &["uses_dynamic_stack=1", "--descriptor-only"])
        .says("the metadata's dynamic stack stays no\n");
    assert!(!set.err.contains("metadata-mismatch"), "{}", set.err);
}

#[test]
fn a_value_that_finds_no_room_is_refused() {
    let mut full = crate::bytes_of(&fixture("v5.o"));
    // The gaps before the code and behind the note.
    full[0x40..0x100].fill(0xff);
    full[0xf6c..0xf70].fill(0xff);
    let edit = [
        "set",
        "-",
        "--kernel",
        "local",
        "group_segment_fixed_size=65536",
        "-o",
        "-",
    ];
    piped(&full, &edit).refuses(
        "no room to store the LDS size of 65536 in the metadata of local on gfx1100; rebuild it, or change only the descriptor, with --descriptor-only",
    );
    piped(&full, &[&edit[..], &["--descriptor-only"]].concat()).exits(0);
    piped(
        crate::descriptor_hex(),
        &["set", "-", "--sync-metadata", "-o", "-"],
    )
    .refuses("no metadata to write");
}

#[test]
fn a_report_has_a_link_that_gives_the_same_report() {
    let [good, bad] = ["xnack-good.o", "xnack-bad.o"].map(example);
    let site = ["--report", "--base-url", "https://example.org/kd/"];
    let report = run(&[&["diff", &good, &bad], &site[..]].concat())
        .exits(1)
        .prints(&format!("| `{SGPRS}` | 2 (24 SGPRs) | 1 (16 SGPRs) |"));
    let (_, link) = report.out.split_once("(<").unwrap();
    let link = link.trim_end().trim_end_matches(">)");
    assert!(link.starts_with("https://example.org/kd/#v1/"));
    assert_eq!(run(&[&["show", link], &site[..]].concat()).out, report.out);
    run(&["diff", &good, &good, "--report"])
        .exits(0)
        .prints("No field differs.");
}

#[test]
fn a_report_on_two_files_covers_each_kernel_that_changed() {
    let edited = set("v5.hsaco", &["group_segment_fixed_size=128"]).bytes;
    let report = piped(edited, &["diff", &fixture("v5.hsaco"), "-", "--report"])
        .exits(1)
        .prints("## 1 changed, 0 removed, 0 added, 1 unchanged\n\n### `scale`");
    assert_eq!(report.out.matches("#### Findings").count(), 1);
}

#[test]
fn a_link_to_loopback_comes_with_advice() {
    let link = |site: &str| run(&["link", &fixture("k.co"), "--base-url", site]).exits(0);
    link("http://localhost:9000/").says("can be pasted into any copy of kdscope");
    assert_eq!(link("https://example.org/").err, "");
}
