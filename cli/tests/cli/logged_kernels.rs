//! Which kernels a log selects.

use crate::crashes::{crashed, log_text, with_log};
use crate::*;

fn selected(log: &str) -> Vec<Value> {
    with_log(log, &["list", &crashed("kernels.co"), "--json"])
        .exits(0)
        .column("name")
}

/// For each kernel: the address of its descriptor, its symbol, and LLVM's and GNU's spelling.
fn kernels() -> Vec<[String; 4]> {
    let table = std::fs::read_to_string(crashed("kernels.tsv")).unwrap();
    let cells = |row: &str| Vec::from_iter(row.split('\t').map(String::from));
    table
        .lines()
        .map(|it| cells(it).try_into().unwrap())
        .collect()
}

#[test]
fn a_name_is_found_however_it_was_demangled() {
    for [_, symbol, by_llvm, by_gnu] in kernels().into_iter().filter(|it| it[1] != it[2]) {
        for name in [by_llvm, by_gnu] {
            let listed = run(&["list", &crashed("kernels.co"), "--json", "--kernel", &name]);
            assert_eq!(listed.exits(0).column("name"), [&*symbol]);
            assert_eq!(
                selected(&format!(
                    "ShaderName : {name}\ngrid=[256, 1, 1], workgroup=[256, 1, 1]"
                )),
                [&*symbol]
            );
        }
    }
    // A log's name is whole, so it is no part of another.
    with_log(
        &log_text("hang-named").replace("stage", "sort"),
        &["list", &crashed("kernels.co")],
    )
    .refuses("no kernel has that name");
}

#[test]
fn a_fault_line_selects_its_kernel_and_gives_the_address() {
    let line = log_text("hang-starred").lines().last().unwrap().to_string();
    with_log(&line, &["check", &crashed("kernels.co")])
        .exits(0)
        .prints("1 descriptor checked")
        .prints("in gather: an access at address 0x7f61edc05000");
}

#[test]
fn without_a_name_the_sizes_and_the_address_narrow_the_kernels() {
    assert_eq!(
        selected("private_seg_size=416, group_seg_size=0"),
        ["sort_row"]
    );
    // A launch may add LDS, and never has less than the fixed size.
    let (with_lds, without) = (
        selected("private_seg_size=0, group_seg_size=2048"),
        selected("private_seg_size=0, group_seg_size=0"),
    );
    assert_eq!(
        (with_lds.len(), without.len()),
        (kernels().len() - 1, kernels().len() - 2)
    );
    assert!(!without.contains(&"stage".into()));
    for [address, symbol, ..] in kernels() {
        assert_eq!(
            selected(&format!(
                "workgroup=[64, 1, 1], kernel_obj=0x7f620090{address}, rptr=1"
            )),
            [&*symbol]
        );
    }
    with_log(
        "private_seg_size=8, group_seg_size=0",
        &["list", &crashed("kernels.co")],
    )
    .refuses("no kernel here has the log's sizes");
}

#[test]
fn several_targets_are_asked_about() {
    let (file, question) = (crashed("kernels.hipfb"), "choose one with --target");
    // A launch can be held against each, but an address is another instruction on each.
    let checked = with_log(&log_text("hang-named"), &["check", &file])
        .exits(0)
        .says(question);
    assert!(!checked.out.contains("Give kdscope"), "it has the file");
    checked
        .says("gfx942")
        .says("gfx1100")
        .prints("2 descriptors checked");
    let dump = log_text("agent").replace("size=19216", "size=1");
    with_log(&dump, &["show", &file]).refuses(question);
    with_log(&dump, &["link", &file]).refuses(question);
    run(&["show", &file, "--pc", "0x2c40"]).refuses(question);
    let chosen = with_log(&dump, &["show", &file, "--json", "--target", "gfx942"]);
    let named = with_log(
        &format!("This is on gfx942.\n{dump}"),
        &["show", &file, "--json"],
    );
    for run in [chosen, named] {
        assert_eq!(
            (run.column("processor"), &*run.err),
            (vec!["gfx942".into()], "")
        );
    }
}

#[test]
fn a_crash_is_told_of_no_kernel_that_the_log_does_not_single_out() {
    let file = crashed("kernels.co");
    let crashes = |run: Run| {
        run.column("crash")
            .iter()
            .filter(|it| !it.is_null())
            .count()
    };
    let (unnamed, named) = (log_text("dmesg-gfx11"), log_text("hang-starred"));
    let show = |log: &str, more: &[&str]| {
        with_log(log, &[&["show", &file, "--json"], more].concat()).exits(0)
    };
    assert_eq!(
        crashes(
            show(&unnamed, &[])
                .says("A memory fault: a write")
                .says("which of 9 kernels")
        ),
        0
    );
    assert_eq!(crashes(show(&unnamed, &["--kernel", "stage"])), 1);
    assert_eq!(
        crashes(
            show(&named, &["--kernel", "stage"])
                .says("in gather")
                .says("another kernel")
        ),
        0
    );
    assert_eq!(crashes(show(&named, &["--kernel", "a"])), 1);
}
