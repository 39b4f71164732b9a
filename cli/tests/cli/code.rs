//! Machine code. `core/tests/fixtures/sources/faults.s` holds the instructions.

use serde_json::json;

use crate::*;

fn on(kernel: &str, arguments: &[&str]) -> Run {
    run(&[arguments, &[&fixture("faults.co"), "--kernel", kernel]].concat())
}

#[test]
fn check_proves_a_shortfall_and_says_what_it_read() {
    on("too_few", &["check"])
        .exits(1)
        .prints("\"v_mov_b32_e32 v13, s20\" at +0x4 names v13")
        .prints("The code was read whole.");
    on("too_few", &["check", "--no-code"])
        .exits(0)
        .prints("The code was not read.");
    on("unset", &["check"])
        .exits(1)
        .prints("Inputs                 0     1      0");
    run(&["check", &fixture("faults.co")])
        .prints("The code was read whole for 7 and read only in part for 1.");
}

#[test]
fn json_has_the_counts_and_the_instructions_of_findings() {
    for command in ["show", "check"] {
        let line = on("too_few", &[command, "--json"]).json().remove(0);
        let counts = json!({"vgprs": 14, "agprs": 0, "sgprs": 21, "complete": true, "kernarg_bytes": 0, "lds_bytes": 0, "scratch_bytes": 0});
        assert_eq!(line["code"], counts);
        let verdicts = json!({"vgprs": "short", "sgprs": "short", "kernarg": "fits", "lds": "fits", "scratch": "fits", "inputs": "fits", "wave_size": "fits"});
        assert_eq!(line["verdicts"], verdicts);
        let cited = json!([{"offset": 4, "text": "v_mov_b32_e32 v13, s20"}]);
        assert_eq!(line["findings"][0]["instructions"], cited);
        let line = on("indexed", &[command, "--json"]).json().remove(0);
        assert_eq!(line["code"]["complete"], false);
        let line = on("too_few", &[command, "--json", "--no-code"])
            .json()
            .remove(0);
        assert_eq!(line.get("code"), Some(&Value::Null));
    }
    assert_eq!(on("sound", &["list", "--json"]).json()[0].get("code"), None);
}

#[test]
fn show_lists_the_instructions_with_their_landmarks() {
    // The words are those of `llvm-objdump -d`.
    on("sound", &["show", "--code"])
        .exits(0)
        .prints("; entry\n    +0x0  C0060100 00000000    1  s_load_dwordx2 s[4:5], s[0:1]")
        .prints("; highest SGPR, s5; first use of s[0:1]")
        .prints("+0x18  BF810000             0  s_endpgm\n");
    on("caller", &["show", "--code"]).prints("v_mov_b32_e32 v7, 0");
    piped(descriptor_hex(), &["show", "--code", "-"]).refuses("no machine code to list");
}

#[test]
fn a_link_gives_the_findings_that_the_file_gave() {
    let link = on("too_few", &["link"]).exits(0).out;
    let findings = |run: Run| run.exits(1).column("findings");
    assert_eq!(
        findings(run(&["check", "--json", link.trim()])),
        findings(on("too_few", &["check", "--json"]))
    );
    run(&["check", "--no-code", link.trim()]).exits(0);
}
