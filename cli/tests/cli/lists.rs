//! Columns, conditions, order and formats.

use serde_json::json;

use crate::*;

/// `scale` has 256 bytes of LDS and 76 of code; `local` has 4 of code.
fn object() -> String {
    fixture("v5.o")
}

fn list(arguments: &[&str]) -> Run {
    run(&[&["list", &object()], arguments].concat())
}

#[test]
fn columns_are_chosen_filtered_and_sorted() {
    let csv = |more: &[&str]| {
        list(
            &[
                &["--format", "csv", "--columns", "name,code_bytes,lds"],
                more,
            ]
            .concat(),
        )
        .exits(0)
        .out
    };
    assert_eq!(
        csv(&[]),
        "name,code_bytes,lds_bytes\nscale,76,256\nlocal,4,0\n"
    );
    assert!(csv(&["--sort", "name"]).ends_with("\nlocal,4,0\nscale,76,256\n"));
    assert!(csv(&["--where", "code_bytes<76 vgpr_spills=0"]).ends_with("bytes\nlocal,4,0\n"));
    assert!(csv(&["--where", "-loc"]).ends_with("bytes\nscale,76,256\n"));
    assert_eq!(
        list(&["--columns", "name,code_bytes,limiter"]).out,
        "SYMBOL   CODE  LIMITER\nscale      76  none\nlocal       4  none\n"
    );
    list(&["--format", "markdown", "--columns", "name,lds"]).prints("| `scale` | 256 B |\n");
}

#[test]
fn a_column_that_is_asked_about_is_shown() {
    list(&["--where", "vgpr_spills=0"]).prints("OCCUPANCY VGPR_SPILLS  NAME\n");
    list(&["--where", "vgpr_spills>0"])
        .exits(0)
        .says("none of the 2 kernels matches");
}

#[test]
fn json_gains_the_columns_as_keys() {
    let plain = list(&["--json"]).json().remove(0);
    let all = list(&["--json", "--columns", "all"]).json().remove(0);
    let shown = run(&["show", &object(), "--json"]).json().remove(0);
    assert!(plain.get("vgprs").is_none());
    assert!(
        plain
            .as_object()
            .unwrap()
            .iter()
            .all(|(key, value)| all[key] == *value)
    );
    assert!(
        all.as_object()
            .unwrap()
            .iter()
            .all(|(key, value)| shown[key] == *value)
    );
    assert_eq!(
        [
            &all["file"],
            &all["code_bytes"],
            &all["limiter"],
            &all["errors"]
        ],
        [&json!(object()), &json!(76), &json!([]), &json!(0)]
    );
    assert_eq!(
        list(&["--json", "--sort", "lds:asc"]).column("name"),
        ["local", "scale"]
    );
}

#[test]
fn show_has_in_json_all_that_it_prints() {
    let show = |more: &[&str]| run(&[&["show", &object(), "--kernel", "scale"], more].concat());
    let (text, shown) = (show(&[]), show(&["--json"]).json().remove(0));
    assert_eq!(shown["metadata"]["arguments"][0]["kind"], "global_buffer");
    assert_eq!(shown["metadata"]["lds_bytes"], 256);
    for pointer in [
        "/starting_registers/0/holds",
        "/occupancy_details/workgroup",
        "/summary/0/detail",
        "/coverage/0",
        "/witnesses/0/label",
    ] {
        let words = shown.pointer(pointer).unwrap().as_str().unwrap();
        assert!(!words.is_empty() && text.out.contains(words), "{pointer}");
    }
}

#[test]
fn a_wrong_column_or_condition_is_explained() {
    list(&["--columns", "name,spills"]).refuses("vgpr_spills or sgpr_spills");
    list(&["--sort", "ocupancy"]).refuses("did you mean occupancy");
    list(&["--where", "vgprs=>3"]).refuses("=> is no comparison");
    list(&["--json", "--format", "csv"]).refuses("cannot be used with");
}

#[test]
fn a_known_finding_can_be_allowed() {
    let bad = example("xnack-bad.o");
    let findings = run(&["check", &bad, "--json"]).exits(1).column("findings");
    let ids = findings[0]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["id"].as_str().unwrap());
    let ids = Vec::from_iter(ids).join(",");
    run(&["check", &bad, "--strict", "--allow", &ids])
        .exits(0)
        .prints(", allowed");
    let allowed = run(&["check", &bad, "--json", "--allow", &ids]).exits(0);
    assert_eq!(allowed.column("findings")[0][0]["allowed"], true);
    run(&["check", &bad, "--allow", "entry-point"]).exits(1);
    run(&["check", &bad, "--allow", "entry-pont"]).refuses("entry-point");
}

#[test]
fn shells_get_completions() {
    for shell in ["bash", "zsh", "fish"] {
        run(&["completions", shell]).exits(0).prints("fail-on");
    }
}
