//! The CLI gives the answers that the engine alone and the page give.

#[path = "../../../core/tests/engine/cases.rs"]
mod cases;

use cases::Listing;

use crate::folders::folder;
use crate::*;

#[test]
fn on_a_folder_and_on_a_damaged_one() {
    for (files, expected) in [
        cases::folder(),
        cases::damaged_folder(),
        cases::folder_for_an_unknown_processor(),
    ] {
        let (_folder, root) = folder(&files);
        let listed = run(&["list", &root, "--json", "--columns", "file,scratch_bytes"]);
        let kernel = |line: &Value| {
            let file = &line["file"].as_str().unwrap()[root.len() + 1..];
            (file.into(), line["scratch_bytes"].as_u64().unwrap() as u32)
        };
        let census = |count: &usize| listed.err.contains(&format!("{count} of 4 files hold no"));
        let listing = Listing {
            kernels: listed.json().iter().map(kernel).collect(),
            files_without_code: (0..4).find(census).unwrap(),
            is_final: run(&["check", &root]).code != 2,
        };
        assert_eq!(listing, expected);
    }
}

/// The second input never ends, so the run is always under way.
#[test]
#[cfg(unix)]
fn on_a_cancel() {
    use rustix::process::{Pid, Signal, kill_process};
    let (_folder, root) = folder(&cases::folder().0);
    let mut child = command(&["check", &root, "-"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so this returns only once the program is reading.
    input.write_all(&vec![b' '; 1 << 20]).unwrap();
    // A background job inherits SIGINT as ignored.
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(!output.status.success());
    assert!(!String::from_utf8_lossy(&output.stdout).contains("checked"));
}

#[test]
fn on_a_comparison() {
    let (_folder, root) = folder(&[cases::old_folder(), cases::folder().0].concat());
    let [old, new] = ["old", "new"].map(|side| format!("{root}/{side}"));
    let (verdicts, same) = cases::CHANGES;
    assert_eq!(
        run(&["diff", &old, &new, "--json"]).column("verdict"),
        verdicts
    );
    assert_eq!(
        piped(
            cases::BASELINE,
            &["diff", "-", &new, "--json", "--target", "gfx942"]
        )
        .column("verdict"),
        verdicts
    );
    run(&["diff", &old, &new, "--fail-on", "scratch_bytes"])
        .exits(1)
        .prints(&format!("{same} unchanged"));
}
